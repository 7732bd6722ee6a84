"""YAML text to nodes. PyYAML supplies parse events; building the tree here lets us set limits before they bite."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from engine.config import typos
from engine.config.nodes import Mapping, Node, Sequence, Source, Text, copy_tree
from engine.config.versions import absolute, note
from engine.core.errors import DataError, Location, Problems
from engine.core.files import MEGABYTE, read_text

MAX_BYTES = 32 * MEGABYTE
MAX_DEPTH = 100
MAX_ALIASED_VALUES = 500_000

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
NULLS = {"", "~", "null", "Null", "NULL"}
_STANDARD_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "map", "seq", "null")}
Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(path: Path) -> Any:
    note(absolute(path))
    return parse_yaml(read_text(path, MAX_BYTES), path, path.absolute().parent)


def parse_yaml(text: str, name: Path | str, folder: Path, skipped_lines: int = 0) -> Any:
    """The one document in `text`, or None if it is empty."""
    source = Source(name, folder, text.split("\n"), skipped_lines)
    try:
        return _TreeBuilder(source, yaml.parse(text, Loader)).document()
    except yaml.YAMLError as error:
        explained = typos.explain_syntax_error(error, source)
        if "nesting depth" in str(error):  # the scanner reads ahead, so it can meet its own limit before ours
            raise DataError(_TOO_DEEP, explained.problems[0].location) from None
        raise explained from None


class _TreeBuilder:
    def __init__(self, source: Source, events: Iterator[Any]) -> None:
        self.source = source
        self.events = events
        self.problems = Problems()
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # value, count of values in it, and its height
        self.values = 0
        self.aliased_values = 0
        self.deepest = 0

    def document(self) -> Any:
        root = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(next(self.events), depth=0)
                if root is None:
                    root = value
                elif value is not None:
                    self.problems.add("a second document starts here", self._location(event), "remove this `---`")
        self.problems.raise_if_any()
        return root

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        self._reach(depth, event)
        if event.tag is not None and event.tag not in _STANDARD_TAGS:
            self.problems.add("YAML reads `!` as a type tag", self._location(event), typos.BANG_HINT)
        if event.anchor is None:
            return self._content(event, depth)
        values_before, deepest_before, self.deepest = self.values, self.deepest, depth
        self.anchors.pop(event.anchor, None)
        value = self._content(event, depth)
        self.anchors[event.anchor] = value, self.values - values_before, self.deepest - depth
        self.deepest = max(self.deepest, deepest_before)
        return value

    def _content(self, event: Any, depth: int) -> Any:
        self.values += 1
        if isinstance(event, yaml.ScalarEvent):
            return self._scalar(event)
        if isinstance(event, yaml.MappingStartEvent):
            return self._mapping(event, depth)
        items = Sequence(self._value(item, depth + 1) for item in self._until(yaml.SequenceEndEvent))
        return self._place(items, event)

    def _scalar(self, event: Any) -> Text | None:
        if event.style or event.value not in NULLS:
            return self._place(Text(event.value), event)  # type: ignore[no-any-return]
        with self.problems.collect():
            typos.refuse_unquoted_color(self._location(event))
        return None

    def _mapping(self, start: Any, depth: int) -> Mapping:
        mapping: Mapping = self._place(Mapping(), start)
        keys: dict[str, Text] = {}
        merged: list[Any] = []
        for event in self._until(yaml.MappingEndEvent):
            key = self._key(event, depth)
            value = self._value(next(self.events), depth + 1)
            if key == "<<":
                merged += [(key, part) for part in (value if isinstance(value, list) else [value])]
            elif key in keys:
                first = keys[key].location
                self.problems.add(f"`{key}` is written twice: first on line {first.line}", key.location, f"see {first}")
            else:
                keys[key], mapping[key] = key, value
        for key, part in merged:
            if not isinstance(part, Mapping):
                raise DataError("`<<` can merge only mappings", key.location)
            mapping.update({name: value for name, value in part.items() if name not in mapping})
        return mapping

    def _key(self, event: Any, depth: int) -> Text:
        is_name = isinstance(event, yaml.ScalarEvent) and event.anchor is None
        key = self._place(Text(event.value), event) if is_name else self._value(event, depth + 1)
        if not isinstance(key, Text):
            raise DataError("a key must be a name", self._location(event), "check the braces and brackets here")
        return key

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self.anchors:
            message = f"`*{event.anchor}` refers to an anchor that is unknown, or that contains it"
            raise DataError(message, self._location(event), f"finish `&{event.anchor}` first: cycles are not allowed")
        value, count, height = self.anchors[event.anchor]
        self._reach(depth + height, event)
        self.values += count
        self.aliased_values += count
        if self.aliased_values > MAX_ALIASED_VALUES:
            raise DataError(f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values", self._location(event))
        return copy_tree(value)

    def _reach(self, depth: int, event: Any) -> None:
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise DataError(_TOO_DEEP, self._location(event))

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event

    def _place(self, node: Node, event: Any) -> Any:
        return node.at(self.source, event.start_mark.line + 1, event.start_mark.column + 1)

    def _location(self, event: Any) -> Location:
        return self._place(Node(), event).location  # type: ignore[no-any-return]
