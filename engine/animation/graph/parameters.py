"""A graph's parameters, and where each lives in an instance's array of values."""

import keyword
import unicodedata
from collections.abc import Container
from dataclasses import dataclass

from engine.animation.evaluator.tables import FIRST_PARAMETER, NONE
from engine.animation.evaluator.triggers import TRIGGER_SLOTS
from engine.animation.evaluator.windows import WINDOW_SLOTS
from engine.animation.graph.schema import GraphConfig
from engine.animation.graph.values import Default, Kind
from engine.core.errors import DataError, Location, Problems

RESERVED_NAMES = ("time", "finished", "true", "false")


@dataclass(frozen=True)
class Declared:
    name: str
    kind: Kind
    slots: slice
    location: Location | None
    wait: float = 0.0
    """Of a trigger. One that waits has `TRIGGER_SLOTS` values from the start of `slots`."""


class Parameters:
    def __init__(self) -> None:
        self.by_name: dict[str, Declared] = {}
        self.windows: dict[str, int] = {}
        """Each window's first slot."""
        self.reserved: dict[str, slice] = {}
        """The values that the evaluator keeps for itself, by a label."""
        self.defaults: list[float] = [0.0] * FIRST_PARAMETER
        self.used: set[str] = set()

    def declare_all(self, graph: GraphConfig, problems: Problems) -> None:
        for name, default in graph.parameters.items():
            with problems.collect():
                self._declare(name, default, graph.where("parameters", name))
        for clip in graph.clips.values():
            for name in clip.windows:
                with problems.collect():
                    self._declare_window(name, clip.where("windows", name))

    def reserve(self, label: str, count: int) -> int:
        """The first of so many new slots."""
        first = len(self.defaults)
        self.defaults += [0.0] * count
        self.reserved[label] = slice(first, len(self.defaults))
        return first

    def point_slot(self, name: str, location: Location | None) -> int:
        """For a target: its parameter's first slot, or `NONE` if it must be an entity."""
        declared = self.by_name.get(name)
        if declared and (declared.kind is not Kind.VECTOR or declared.slots.stop - declared.slots.start != 3):
            raise DataError(f"the target `{name}` is not a point", location, f"declare it as `{name}: [0, 0, 0]`")
        self.used.add(name)
        return declared.slots.start if declared else NONE

    def triggers(self, waiting: bool) -> list[Declared]:
        return [each for each in self.by_name.values() if each.kind is Kind.TRIGGER and bool(each.wait) == waiting]

    def _declare(self, name: str, default: Default, location: Location | None) -> None:
        """The first declaration gives the default. A sub-graph may repeat it, with the same kind."""
        _check_name(name, "parameter", self.windows, location)
        if earlier := self.by_name.get(name):
            if (earlier.kind, len(self.defaults[earlier.slots])) != (default.kind, len(default.value)):
                hint = f"see {earlier.location}"
                raise DataError(f"`{name}` is declared differently by the graph that uses this one", location, hint)
            return
        first = len(self.defaults)
        self.defaults += default.value
        self.by_name[name] = Declared(name, default.kind, slice(first, len(self.defaults)), location, default.wait)
        if default.wait:
            self.reserve(f"trigger {name}", TRIGGER_SLOTS - 1)

    def _declare_window(self, name: str, location: Location | None) -> None:
        _check_name(name, "window", self.by_name, location)
        if name not in self.windows:
            self.windows[name] = self.reserve(f"window {name}", WINDOW_SLOTS)


def _check_name(name: str, noun: str, of_other_kind: Container[str], location: Location | None) -> None:
    is_plain = name.isidentifier() and unicodedata.normalize("NFKC", name) == name
    if not is_plain or keyword.iskeyword(name) or name in RESERVED_NAMES:
        hint = f"use letters, digits and `_`, and none of {', '.join(RESERVED_NAMES)} or Python's keywords"
        raise DataError(f"`{name}` cannot be a {noun}'s name", location, hint)
    if name in of_other_kind:
        raise DataError(f"`{name}` is both a parameter and a window", location, "conditions name both, so rename one")
