"""What `saved()` returns, as JSON and back. Reading only ever makes classes that the game's plugins define."""

import base64
import contextlib
import dataclasses
import math
import sys
import zlib
from collections.abc import Iterable
from enum import Enum
from typing import Any

import numpy as np

from engine.core.files import MEGABYTE
from engine.ecs.plugins import Plugin
from engine.ecs.saving import Saveable
from engine.ecs.world import Entity, World

MAX_LISTED = 64
"""A larger array is packed."""
MAX_UNPACKED_BYTES = 2048 * MEGABYTE
MAX_DEPTH = 64

_NUMBER_TYPES = {
    name: np.dtype(name).newbyteorder("<")
    for name in (
        "bool",
        *(f"{kind}{bits}" for kind in ("int", "uint", "float") for bits in (16, 32, 64)),
        "int8",
        "uint8",
    )
}
_COLLECTIONS: dict[str, type] = {"$tuple": tuple, "$set": set, "$frozenset": frozenset}


class NotPlainError(TypeError):
    pass


def saved_name(kind: type) -> str:
    return getattr(kind, "saved_as", kind.__name__)


def known_classes(plugins: Iterable[Plugin]) -> dict[str, type]:
    """The dataclasses, enums and saveable classes of the plugins' own modules and packages."""
    spaces = [getattr(plugin, "__globals__", {}) for plugin in plugins]
    packages = {space.get("__name__", "").partition(".")[0] for space in spaces}
    modules = [vars(module) for name, module in list(sys.modules.items()) if name.partition(".")[0] in packages]
    kinds = {value: None for space in (*modules, *spaces) for value in space.values() if isinstance(value, type)}
    # The engine's come first, so that a game's class of the same name wins.
    return {saved_name(kind): kind for kind in sorted(kinds, key=is_built_in, reverse=True) if _may_be_made(kind)}


def is_built_in(kind: type) -> bool:
    return kind.__module__.startswith("engine.")


def _may_be_made(kind: type) -> bool:
    return dataclasses.is_dataclass(kind) or issubclass(kind, Enum) or issubclass(kind, Saveable)


def encode(value: Any, depth: int = 0) -> Any:
    """Raises `NotPlainError`."""
    if depth > MAX_DEPTH:
        raise NotPlainError("it holds itself, or is nested too deeply")
    if isinstance(value, Enum):
        return {"$enum": saved_name(type(value)), "name": value.name}
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, np.ndarray | np.generic) and value.dtype.name in _NUMBER_TYPES:
        return _encode_array(value) if isinstance(value, np.ndarray) else value.item()
    if isinstance(value, Entity):
        return {"$entity" if value.alive else "$deleted": value.name}
    if isinstance(value, list):
        return [encode(item, depth + 1) for item in value]
    for tag, kind in _COLLECTIONS.items():
        if isinstance(value, kind):
            items = [encode(item, depth + 1) for item in value]  # type: ignore[attr-defined]
            return {tag: items if kind is tuple else sorted(items, key=str)}
    if isinstance(value, dict):
        if all(type(key) is str and not key.startswith("$") for key in value):
            return {key: encode(item, depth + 1) for key, item in value.items()}
        return {"$pairs": [encode([key, item], depth) for key, item in value.items()]}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = {field.name: encode(getattr(value, field.name), depth + 1) for field in dataclasses.fields(value)}
        return {"$class": saved_name(type(value)), "fields": fields}
    raise NotPlainError(f"a {type(value).__name__} is not plain data")


def encode_fields(component: Any) -> dict[str, Any]:
    """Those of a dataclass's fields that are plain data. The others, such as a config or a handle, are rebuilt."""
    fields = {}
    for field in dataclasses.fields(component):
        with contextlib.suppress(NotPlainError):
            fields[field.name] = encode(getattr(component, field.name))
    return fields


def _encode_array(array: Any) -> dict[str, Any]:
    head = {"$array": array.dtype.name, "shape": list(array.shape)}
    if array.size <= MAX_LISTED:
        return head | {"values": array.ravel().tolist()}
    packed = zlib.compress(array.astype(_NUMBER_TYPES[array.dtype.name]).tobytes(), 1)
    return head | {"zlib": base64.b64encode(packed).decode()}


class Decoder:
    """Raises `ValueError`, `KeyError` or `TypeError` for what `encode` could not have written."""

    def __init__(self, world: World, classes: dict[str, type]) -> None:
        self.world, self.classes = world, classes
        self._room = MAX_UNPACKED_BYTES

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        match tag := next((key for key in value if key.startswith("$")), None):
            case None:
                return {key: self.decode(item) for key, item in value.items()}
            case "$entity" | "$deleted":
                living = self.world.names.get(value[tag]) if tag == "$entity" else None
                return living or Entity(self.world, -1, str(value[tag]))
            case "$array":
                return self._array(value)
            case "$pairs":
                return dict(self.decode(value[tag]))
            case "$enum":
                return vars(self.classes[value[tag]]).get("_member_map_", {})[value["name"]]
            case "$class":
                return self.make(self.classes[value[tag]], value["fields"])
        return _COLLECTIONS[tag](self.decode(value[tag]))

    def make(self, kind: type, fields: dict[str, Any]) -> Any:
        """A dataclass, with its defaults for the fields that are missing."""
        known = {field.name: field for field in dataclasses.fields(kind) if field.name in fields}
        made = kind(**{name: self.decode(fields[name]) for name, field in known.items() if field.init})
        self.fill(made, fields)
        return made

    def fill(self, component: Any, fields: dict[str, Any]) -> None:
        for field in dataclasses.fields(component):
            if field.name in fields:
                object.__setattr__(component, field.name, self.decode(fields[field.name]))

    def _array(self, value: dict[str, Any]) -> Any:
        dtype, shape = _NUMBER_TYPES[value["$array"]], [int(side) for side in value["shape"]]
        size = math.prod(shape) * dtype.itemsize
        if not 0 <= size <= self._room:
            raise ValueError(f"its arrays are past the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
        self._room -= size
        if "values" in value:
            return np.array(value["values"], dtype.name).reshape(shape)
        try:
            content = zlib.decompressobj().decompress(base64.b64decode(value["zlib"]), size + 1)
        except zlib.error as error:
            raise ValueError(str(error)) from None
        return np.frombuffer(content, dtype).reshape(shape).astype(dtype.name)
