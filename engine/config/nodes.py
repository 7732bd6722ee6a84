"""Parsed YAML: ordinary dicts, lists and strings that know where they were written.

Every scalar stays text. The schema decides whether `no` is a name or a boolean, and `010` a name or ten.
"""

import operator
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from engine.core.errors import Location


@dataclass(frozen=True, slots=True)
class Source:
    """A document: its `name` in messages, and the `folder` that its paths are relative to."""

    name: Path | str
    folder: Path
    lines: list[str]
    skipped: int = 0
    """Lines of the file before these."""

    def __hash__(self) -> int:
        return hash(self.name)


class Node:
    source: Source
    line: int
    column: int

    def at(self, source: Source, line: int, column: int) -> Self:
        self.source, self.line, self.column = source, line, column
        return self

    def placed_like(self, other: "Node") -> Self:
        return self.at(other.source, other.line, other.column)

    @property
    def location(self) -> Location:
        source = self.source
        text = source.lines[self.line - 1] if 0 < self.line <= len(source.lines) else ""
        return Location(source.name, self.line + source.skipped, self.column, text)


# A `__dict__` would triple a node's size. Python allows no slots on a base that is mixed with `str`, `list` or `dict`.
class Text(str, Node):
    __slots__ = ("column", "line", "source")


class Sequence(list[Any], Node):
    __slots__ = ("column", "line", "source")


class Mapping(dict[str, Any], Node):
    __slots__ = ("column", "line", "short_form", "source")

    def __init__(self, items: Any = ()) -> None:
        super().__init__(items)
        self.short_form: Any = None
        """The scalar that stood here before an override reached inside it; the schema knows what it was short for."""


def location_of(value: object, *path: str | int) -> Location | None:
    """Where the value at `path` was written or, if it is absent, the nearest thing that would hold it."""
    found = value.location if isinstance(value, Node) else None
    for step in path:
        if isinstance(value, dict) and step in value:
            keys, value = (key for key in value if key == step), value[step]
            found = location_of(value) or location_of(next(keys)) or found
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
            found = location_of(value) or found
    return found


def copy_tree(value: Any) -> Any:
    """A copy that shares no dict or list with the original."""
    if not isinstance(value, Mapping | Sequence):
        return value
    if isinstance(value, Sequence):
        return Sequence(map(copy_tree, value)).placed_like(value)
    copy = Mapping((key, copy_tree(item)) for key, item in value.items()).placed_like(value)
    copy.short_form = value.short_form
    return copy


def fingerprint(value: Any) -> Hashable:
    """Equal for trees that say the same, in the same order and at the same places, while their sources live."""
    place = (id(value.source), value.line, value.column) if isinstance(value, Node) else None
    if isinstance(value, dict):
        short_form = fingerprint(getattr(value, "short_form", None))
        return dict, place, short_form, *map(fingerprint, value), *map(fingerprint, value.values())
    if isinstance(value, list | tuple):
        return list, place, *map(fingerprint, value)
    # `repr` tells 1 from True and "1". What is not a plain scalar equals nothing.
    return (place, repr(value)) if isinstance(value, str | int | float | Path | None) else object()


def is_same_tree(old: Any, new: Any) -> bool:
    """Whether they say the same in the same order, wherever that is."""
    if old is new:
        return True
    if isinstance(old, dict) and isinstance(new, dict):
        short_forms = (getattr(mapping, "short_form", None) for mapping in (old, new))
        return (
            list(old) == list(new) and is_same_tree(*short_forms) and all(map(is_same_tree, old.values(), new.values()))
        )
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(is_same_tree, old, new))
    return type(old) is type(new) and isinstance(old, str | int | float | Path) and old == new


def graft(old: Any, new: Any) -> Any:
    """`new`, with each part that `old` has at the same path taken from that, and moved to where it now stands."""
    if type(old) is not type(new) or not isinstance(new, Node):
        return new
    if isinstance(new, Mapping):
        new.update({key: graft(old.get(key), value) for key, value in new.items()})
        is_kept = list(old) == list(new) and old.short_form is None and all(old[key] is new[key] for key in new)
        for old_key, new_key in zip(old, new, strict=True) if is_kept else ():
            graft(old_key, new_key)
    elif isinstance(new, Sequence):
        new[: len(old)] = list(map(graft, old, new))
        is_kept = len(old) == len(new) and all(map(operator.is_, old, new))
    else:
        is_kept = old == new
    return old.placed_like(new) if is_kept else new
