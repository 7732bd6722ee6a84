"""YAML as it stands in its text: the span of each value, with aliases and merges left as they were written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Literal, TypeAlias

import yaml

from engine.config.reader import NULLS, Loader
from engine.config.values import listed
from engine.editing.literals import MERGE, Bare

Steps: TypeAlias = tuple[str | int, ...]
"""A way down from the top of a document: keys, and indices into lists."""

GAP = re.compile(r"(?:\s|#.*)*")
_PROPERTIES = re.compile(r"(?:[&!][^\s\[\]{},]*(?:\s|#.*)*)*")


@dataclass(eq=False)
class Part:
    kind: Literal["scalar", "alias", "mapping", "list"]
    start: int
    """Of its anchor or tag, if it has one."""
    body: int
    end: int
    anchor: str | None = None
    style: str = ""
    """A scalar's quote, `|` or `>`; `flow` for a collection in brackets."""
    text: str = ""
    entries: list["Entry"] = field(default_factory=list)
    target: "Part | None" = None
    """An alias's."""
    aliases: list["Part"] = field(default_factory=list)

    @property
    def is_block(self) -> bool:
        return self.kind in ("mapping", "list") and self.style != "flow"

    @cached_property
    def data(self) -> Any:
        """What it means, as the engine's reader has it. Aliases share objects, so do not change it."""
        if self.target:
            return self.target.data
        if self.kind == "scalar":
            return self.text if self.style else None if self.text in NULLS else Bare(self.text)
        if self.kind == "list":
            return [entry.value.data for entry in self.entries]
        own = {entry.name: entry.value.data for entry in self.entries if entry.name != MERGE}
        return own | {key: value for key, value in self.merged.items() if key not in own}

    @cached_property
    def merged(self) -> dict[str, Any]:
        """What `<<` brings in, whether or not a key of its own hides it."""
        found: dict[str, Any] = {}
        for entry in self.entries:
            for source in listed(entry.value.data) if entry.name == MERGE else ():
                if not isinstance(source, dict):
                    raise yaml.YAMLError("only mappings can be merged")
                found |= {key: value for key, value in source.items() if key not in found}
        return found

    def entry(self, step: str | int) -> "Entry | None":
        """One that is written here, and not merged in."""
        if self.kind == "list":
            return self.entries[step] if isinstance(step, int) and step < len(self.entries) else None
        return next((entry for entry in self.entries if entry.name == step), None)

    def walk(self, steps: Steps = ()) -> Iterator[tuple[Steps, "Part"]]:
        """Itself and all that is written in it."""
        yield steps, self
        for index, entry in enumerate(self.entries):
            yield from entry.value.walk((*steps, entry.name if entry.key else index))


@dataclass(eq=False)
class Entry:
    holder: Part
    start: int
    """Of its key, or its dash."""
    key: Part | None
    value: Part

    @property
    def name(self) -> str:
        return (self.key.target or self.key).text if self.key else ""

    @property
    def end(self) -> int:
        return self.value.end


@lru_cache(64)
def outline(text: str) -> Part:
    """Of the first document. Lines end in line feeds, and the engine's reader has checked its size and depth."""
    events: Iterator[Any] = yaml.parse(text, Loader)
    anchors: dict[str, Part] = {}

    def read(event: Any) -> Part:
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            name = str(event.anchor)
            alias = Part("alias", start, start, end, text=name, target=anchors[name])
            anchors[name].aliases.append(alias)
            return alias
        body = after(_PROPERTIES, text, start) if event.anchor or event.tag else start
        if isinstance(event, yaml.ScalarEvent):
            end = start + len(text[start:end].rstrip()) if event.style in ("|", ">") else end
            part = Part("scalar", start, min(body, end), end, event.anchor, event.style or "", event.value)
        else:
            kind: Any = "mapping" if isinstance(event, yaml.MappingStartEvent) else "list"
            part = Part(kind, start, body, body, event.anchor, "flow" if event.flow_style else "")
            while not isinstance(inner := next(events), yaml.CollectionEndEvent):
                first = read(inner)
                if kind == "mapping":
                    part.entries.append(Entry(part, first.start, first, read(next(events))))
                else:
                    part.entries.append(
                        Entry(part, first.start if part.style else after(GAP, text, part.end), None, first)
                    )
                part.end = part.entries[-1].end
            part.end = inner.end_mark.index if inner.end_mark and part.style and text[body] in "[{" else part.end
        if event.anchor:
            anchors[event.anchor] = part
        return part

    for event in events:
        if isinstance(event, yaml.DocumentStartEvent):
            return read(next(events))
    return Part("scalar", len(text), len(text), len(text))


def after(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)
