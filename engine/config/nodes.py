"""Parsed YAML: ordinary dicts, lists and strings that know where they were written.

Every scalar stays text. The schema decides whether `no` is a name or a boolean, and `010` a name or ten.
"""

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
        lines = self.source.lines
        return Location(
            self.source.name, self.line, self.column, lines[self.line - 1] if 0 < self.line <= len(lines) else ""
        )


class Text(str, Node):
    pass


class Sequence(list[Any], Node):
    pass


class Mapping(dict[str, Any], Node):
    short_form: Any = None
    """The scalar that stood here before an override reached inside it; the schema knows what it was short for."""


def location_of(value: object, *path: str | int) -> Location | None:
    """Where the value at `path` was written or, if it is absent, the nearest thing that would hold it."""
    found = value.location if isinstance(value, Node) else None
    for step in path:
        if isinstance(value, dict) and step in value:
            key = next(key for key in value if key == step)
            value = value[step]
            found = location_of(value) or location_of(key) or found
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
