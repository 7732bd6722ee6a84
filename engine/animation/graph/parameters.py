"""A graph's parameters, and where each lives in an instance's array of values."""

import keyword
import unicodedata
from dataclasses import dataclass

from engine.animation.evaluator.tables import FIRST_PARAMETER
from engine.animation.graph.values import Default, Kind
from engine.core.errors import DataError, Location

RESERVED_NAMES = ("time", "finished", "true", "false")


@dataclass(frozen=True)
class Declared:
    name: str
    kind: Kind
    slots: slice
    location: Location | None


class Parameters:
    def __init__(self) -> None:
        self.by_name: dict[str, Declared] = {}
        self.defaults: list[float] = [0.0] * FIRST_PARAMETER
        self.used: set[str] = set()

    def declare(self, name: str, default: Default, location: Location | None) -> None:
        """The first declaration gives the default. A sub-graph may repeat it, with the same kind."""
        is_plain = name.isidentifier() and unicodedata.normalize("NFKC", name) == name
        if not is_plain or keyword.iskeyword(name) or name in RESERVED_NAMES:
            hint = f"use letters, digits and `_`, and none of {', '.join(RESERVED_NAMES)} or Python's keywords"
            raise DataError(f"`{name}` cannot be a parameter's name", location, hint)
        if earlier := self.by_name.get(name):
            if (earlier.kind, len(self.defaults[earlier.slots])) != (default.kind, len(default.value)):
                hint = f"see {earlier.location}"
                raise DataError(f"`{name}` is declared differently by the graph that uses this one", location, hint)
            return
        first = len(self.defaults)
        self.defaults += default.value
        self.by_name[name] = Declared(name, default.kind, slice(first, len(self.defaults)), location)

    def slots_of(self, kind: Kind) -> list[int]:
        return [declared.slots.start for declared in self.by_name.values() if declared.kind is kind]
