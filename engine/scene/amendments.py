"""Overrides, for a scene whose entities may come from includes and prefabs."""

import re
from collections.abc import Mapping as AnyMapping
from typing import Any

from engine.config.nodes import Mapping, Node, Sequence, Source, Text
from engine.config.overrides import apply_overrides
from engine.config.values import listed
from engine.core.errors import DataError, Problems, suggest
from engine.scene.includes import TABLES, Sources

_NUMBERED = re.compile(r"\.\d+(?![^./])")
"""As in `Cube.001`, which is one name: no component is a number."""


class Amendment(Mapping):
    """A child that an override only passed through. Unless a prefab supplies it, the override has missed."""


def read_sources(document: Mapping, overrides: AnyMapping[str, Any]) -> Sources:
    """The scene with its includes, and then its overrides."""
    first = {path: value for path, value in overrides.items() if path.partition(".")[0] == "include"}
    apply_overrides(document, first)
    sources, problems = Sources(document), Problems()
    entered = {path.partition(".")[0] for path in overrides if "." in path}
    for path, value in overrides.items():
        if path not in first:
            with problems.collect():
                _amend(sources, path, value, is_final=path in TABLES and path not in entered)
    problems.raise_if_any()
    return sources


def _amend(sources: Sources, path: str, value: Any, is_final: bool) -> None:
    document = sources.document
    table, _, rest = path.partition(".")
    if table not in TABLES or not rest or not isinstance(document[table], Mapping):
        if path in TABLES:
            sources.beneath[path].clear()
        apply_overrides(document, {path: value}, is_final)
        return
    place = Node().at(Source(f"override {path}", document.source.folder, []), 0, 0)
    name, rest = _split(rest, document[table])
    if not rest and (name in document[table] or isinstance(value, AnyMapping)):
        sources.beneath[table].pop(name, None)
    elif name not in document[table]:
        noun = "entity" if table == "entities" else "prefab"
        hint = f"{suggest(name, document[table])} (to add one, give it whole: {table}.{name}={{...}})"
        raise DataError(f"unknown {noun} `{name}`", place.location, hint)
    else:
        _prepare(document[table], name, rest, value, place)
    apply_overrides(document, {".".join(filter(None, (table, name, rest))): value})


def _split(path: str, names: Mapping) -> tuple[str, str]:
    """The name that `path` starts with, and what follows it. `lamp/bulb` is short for `lamp.children.bulb`."""
    ends = [index for index, letter in enumerate(path + ".") if letter in "./"]
    ends = [end for end in ends if path[:end] in names or not _NUMBERED.match(path, end)]
    end = next((end for end in reversed(ends) if path[:end] in names), ends[0])
    rest = path[end + 1 :]
    return path[:end], f"children.{rest.replace('/', '.children.')}" if path[end : end + 1] == "/" else rest


def _prepare(holder: Mapping, name: str, path: str, value: Any, place: Node) -> None:
    """Mark the children on the way, and let a whole mapping replace what a prefab has there, as it would in place."""
    if holder[name] is None:
        holder[name] = Mapping().placed_like(place)
    if not isinstance(entity := holder[name], Mapping):
        return
    key, _, rest = path.partition(".")
    if key == "children" and rest:
        if entity.get(key) is None:
            entity[key] = Mapping().placed_like(place)
        if isinstance(children := entity[key], Mapping):
            child, rest = _split(rest, children)
            if rest:
                children.setdefault(Text(child).placed_like(place), Amendment().placed_like(place))
                _prepare(children, child, rest, value, place)
    elif not rest and key != "children" and isinstance(value, AnyMapping):
        dropped = [*listed(entity.get("without") or []), Text(key).placed_like(place)]
        entity["without"] = Sequence(dropped).placed_like(place)
