"""A node's custom properties as the keys of an entity."""

import difflib
import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.assets.neighbours import locate
from engine.config.nodes import Node
from engine.config.reader import MAX_DEPTH, parse_yaml
from engine.config.values import listed, read_boolean
from engine.core.errors import DataError, located, warn

SWITCHES = ("solid", "visible")

_TRIGGER_SHAPES = {"box", "sphere", "capsule"}
_NEARLY = 0.85


@dataclass
class Properties:
    components: dict[str, Any] = field(default_factory=dict)
    """With `prefab`, `children` and `without`, as a scene would write them."""
    solid: bool | None = None
    visible: bool | None = None
    needs_trigger_shape: bool = False


def read_properties(given: Mapping[str, Any], keys: Collection[str], path: Path, at: Node) -> Properties:
    """Those that are none of `keys` are the game's own, or an exporter's, and are passed over."""
    found = Properties()
    written: dict[str, Any] = {}
    with located(at.location):
        for name, value in sorted(given.items(), key=lambda item: "." in item[0]):
            key, *steps = name.split(".")
            if key == "plugins":
                raise DataError("a level cannot name `plugins`", hint="list them in the scene")
            if key in keys or name in SWITCHES:
                _assign(written, [key, *steps], _plain(_parsed(value, at), MAX_DEPTH))
            elif near := difflib.get_close_matches(key[:100].lower(), [*keys, *SWITCHES], 1, _NEARLY):
                warn(
                    f"the property `{name}` is no component, and does nothing",
                    at.location,
                    f"did you mean `{near[0]}`?",
                )
        found.solid, found.visible = (_switch(written.pop(key, None)) for key in SWITCHES)
        for text in _texts(written):
            if os.path.isfile(path.parent / text.replace("\\", "/")):  # noqa: PTH113 - Path.is_file raises for a long name
                locate(path, text)
    if dropped := [key for key, value in written.items() if _is_switch(value, False)]:
        written["without"] = [*listed(written.get("without", [])), *dropped]
    found.components = {key: {} if _is_switch(v, True) else v for key, v in written.items() if key not in dropped}
    trigger = found.components.get("trigger")
    found.needs_trigger_shape = isinstance(trigger, dict) and not (_TRIGGER_SHAPES & {*trigger} or "shape" in written)
    return found


def _parsed(value: Any, at: Node) -> Any:
    """Blender's panel makes no mappings, so text that opens like one, or like a list, is read as YAML."""
    is_yaml = isinstance(value, str) and value.lstrip().startswith(("{", "["))
    return parse_yaml(value, at.source.name, at.source.folder) if is_yaml else value


def _plain(value: Any, depth: int) -> Any:
    """A copy that knows no lines: the whole node is its place."""
    if depth < 0:
        raise DataError(f"a property is nested deeper than the limit of {MAX_DEPTH}")
    if isinstance(value, dict):
        return {str(key): _plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value]
    return str(value) if isinstance(value, str) else value


def _assign(holder: dict[str, Any], steps: list[str], value: Any) -> None:
    if len(steps) > MAX_DEPTH:
        raise DataError(f"a property is nested deeper than the limit of {MAX_DEPTH}")
    for step in steps[:-1]:
        if _is_switch(holder.get(step, True), True):
            holder[step] = {}
        if not isinstance(holder := holder[step], dict):
            raise DataError(f"`{'.'.join(steps)}` lies inside `{step}`, which is no mapping")
    holder[steps[-1]] = value


def _switch(value: Any) -> bool | None:
    return None if value is None else bool(value) if value in (0, 1) else read_boolean(value)


def _is_switch(value: Any, state: bool) -> bool:
    """An FBX file's switches are numbers."""
    words = ("", "true") if state else ("false",)
    return value.lower() in words if isinstance(value, str) else isinstance(value, int) and value == state


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, str):
        yield value
