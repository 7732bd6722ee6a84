"""Python values as JSON, in one canonical form, and back with the types that they had."""

import base64
import dataclasses
import hashlib
import json
import math
import zlib
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable
from enum import Enum, Flag
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from engine.core.errors import warn
from engine.core.files import MEGABYTE
from engine.ecs.handle import Handle
from engine.ecs.world import Entity, is_built_in
from engine.scene.built import Ledger
from engine.scene.portable import relative

MAX_LISTED = 64
"""A larger array is packed."""
MAX_UNPACKED_BYTES = 2048 * MEGABYTE
MAX_DEPTH = 64

_ATOMS = frozenset({type(None), bool, int, float, str})
_NUMBER_TYPES = {np.dtype(code).name: np.dtype(code).newbyteorder("<") for code in "?bBhHiIqQefdFD"}
_NAMES_OF_TYPES = {np.dtype(name): name for name in _NUMBER_TYPES}
_SEQUENCES: dict[str, type] = {"$tuple": tuple, "$set": set, "$frozenset": frozenset}
_MAPPINGS: dict[str, type] = {"$counter": Counter, "$ordered": OrderedDict}
_TAGS = {kind: tag for tag, kind in (_SEQUENCES | _MAPPINGS).items()}
_FACTORIES = {kind.__name__: kind for kind in (int, float, bool, str, list, tuple, set, dict, Counter, deque)}
_BASES = (Counter, OrderedDict, dict, list, tuple, set, frozenset, deque, str, int, float)
_GENERATORS = {"PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64"}


class NotPlainError(TypeError):
    pass


def canonical(encoded: Any) -> str:
    """Tells 1 from 1.0 and True, and 0.0 from -0.0, as `==` does not."""
    return json.dumps(encoded, sort_keys=True, separators=(",", ":"), check_circular=False)


class Encoder:
    """With `digests`, an array stands as a digest of itself: quick to hash or compare, but not to be decoded."""

    def __init__(self, ledger: Ledger, digests: bool = False) -> None:
        self._ledger, self._digests = ledger, digests

    def __call__(self, value: Any, depth: int = 0) -> Any:
        """Raises `NotPlainError`."""
        if (kind := type(value)) in _ATOMS:
            return value
        if depth > MAX_DEPTH:
            raise NotPlainError("it holds itself, or is nested too deeply")
        if kind is list:
            return [item if type(item) in _ATOMS else self(item, depth + 1) for item in value]
        if kind is dict:
            if all(type(key) is str and key[:1] != "$" for key in value):
                return {key: item if type(item) in _ATOMS else self(item, depth + 1) for key, item in value.items()}
            if any(isinstance(key, str) and type(key) is not str and is_built_in(type(key)) for key in value):
                return self({str(key) if isinstance(key, str) else key: item for key, item in value.items()}, depth)
            return {"$pairs": [self([key, item], depth) for key, item in value.items()]}
        if kind is Entity:
            return {"$entity" if value.alive and value.world is self._ledger.world else "$deleted": value.name}
        if tag := _TAGS.get(kind):
            items = self(dict(value) if tag in _MAPPINGS else list(value), depth)
            return {tag: sorted(items, key=canonical) if isinstance(value, set | frozenset) else items}
        if isinstance(value, np.ndarray | np.generic):
            return self._numbers(value, depth)
        return self._other(value, depth + 1)

    def _other(self, value: Any, depth: int) -> Any:
        kind, name = type(value), self._ledger.classes.name
        match value:
            case Enum():
                return {"$enum": name(kind), **_member(value)}
            case Handle() if "entity" in vars(value):
                return None if value._gone else {"$component": [value.entity.name, self._ledger.key_of(kind)]}  # type: ignore[attr-defined]
            case defaultdict():
                factory = value.default_factory
                known = factory.__name__ if factory in _FACTORIES.values() else factory and "?"  # type: ignore[union-attr]
                own = name(factory) if isinstance(factory, type) and known == "?" else known
                return {"$defaultdict": self(dict(value), depth), "factory": own}
            case deque() if kind is deque:
                return {"$deque": self(list(value), depth), "longest": value.maxlen}
            case bytes():
                return {"$bytes": base64.b64encode(value).decode()}
            case PurePath():
                return {"$path": _portable_path(Path(value), self._ledger.root)}
            case np.random.Generator():
                return {"$random": self(dict(value.bit_generator.state), depth)}
            case tuple() if hasattr(value, "_asdict"):
                return {"$class": name(kind), "fields": self(value._asdict(), depth)}
            case _ if dataclasses.is_dataclass(kind):
                fields = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(kind)}
                return {"$class": name(kind), "fields": self(fields, depth)}
        if base := next((base for base in _BASES if isinstance(value, base)), None):
            plain = self(str.__str__(value) + "" if base is str else base(value), depth)
            return plain if is_built_in(kind) else {"$subclass": name(kind), "value": plain}
        raise NotPlainError(f"a {kind.__name__} is not plain data")

    def _numbers(self, value: Any, depth: int) -> Any:
        if names := value.dtype.names:
            rows = value[value["alive"]] if self._digests and "alive" in names and value.ndim else value
            return {
                "$records": {name: self._numbers(np.asarray(rows[name]), depth) for name in names},
                "axes": rows.ndim,
            }
        if (name := _NAMES_OF_TYPES.get(value.dtype)) is None:
            if value.dtype.kind == "U" and not value.shape:
                return str(value)
            raise NotPlainError(f"an array of {value.dtype} is not plain data")
        if isinstance(value, np.generic):
            return value.item() if name in ("float64", "bool") else {"$number": self._numbers(np.array(value), depth)}
        head = {"$array": name, "shape": list(value.shape)}
        if self._digests:
            return head | {"digest": hashlib.blake2b(value.tobytes(), digest_size=12).hexdigest()}
        if value.size <= MAX_LISTED and value.dtype.kind != "c" and not np.isnan(value).any():
            return head | {"values": value.ravel().tolist()}
        return head | {"zlib": base64.b64encode(zlib.compress(value.astype(_NUMBER_TYPES[name]).tobytes(), 1)).decode()}


def _member(value: Enum) -> dict[str, Any]:
    """By name, which outlives a renumbering. A mixture of flags has the names of its parts, and any bits left over."""
    if not isinstance(value, Flag) or value.name in type(value).__members__:
        return {"name": value.name}
    return {"names": [part.name for part in value], "bits": value.value & ~sum(part.value for part in value)}


def _portable_path(path: Path, root: Path) -> list[Any]:
    """From the project's folder, unless it was relative already or has no folder in common with that."""
    is_near = path.is_absolute() and path.resolve().parts[:2] == root.resolve().parts[:2]
    return [relative(path, root) if is_near else path.as_posix(), is_near]


class Decoder:
    """Raises `ValueError`, `KeyError` or `TypeError` for what an `Encoder` could not have written."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._classes = ledger, ledger.classes
        self._room = MAX_UNPACKED_BYTES

    def __call__(self, value: Any, like: Any = None) -> Any:
        """`like` is what the value replaces, which may have a function that no save could name."""
        if isinstance(value, list):
            return [self(item) for item in value]
        if not isinstance(value, dict):
            return value
        if (tag := next((key for key in value if key[:1] == "$"), None)) is None:
            return {key: self(item, like.get(key) if type(like) is dict else None) for key, item in value.items()}
        if kind := _SEQUENCES.get(tag) or _MAPPINGS.get(tag):
            return kind(self(value[tag]))
        return getattr(self, f"_read_{tag[1:]}")(value[tag], value, like)

    def make(self, kind: Any, fields: dict[str, Any], like: Any = None) -> Any:
        """A dataclass or a named tuple, with its defaults for the fields that are missing."""
        if issubclass(kind, tuple):
            return kind(**self({name: value for name, value in fields.items() if name in kind._fields}))
        values = self._fields(kind, fields, like)
        made = kind(**{field.name: values[field.name] for field in _among(kind, values) if field.init})
        for name, value in values.items():
            object.__setattr__(made, name, value)
        return made

    def _fields(self, kind: type, fields: dict[str, Any], like: Any) -> dict[str, Any]:
        def model(field: dataclasses.Field[Any]) -> Any:
            wants_factory = isinstance(fields[field.name], dict) and fields[field.name].get("factory") == "?"
            fresh = field.default_factory() if wants_factory and callable(field.default_factory) else None
            return getattr(like, field.name, fresh)

        return {field.name: self(fields[field.name], model(field)) for field in _among(kind, fields)}

    def _read_entity(self, name: str, *_: Any) -> Entity:
        return self._ledger.world.names.get(name) or self._read_deleted(name)

    def _read_deleted(self, name: str, *_: Any) -> Entity:
        return Entity(self._ledger.world, -1, str(name))

    def _read_component(self, place: list[str], *_: Any) -> Any:
        entity = self._ledger.world.names.get(place[0])
        return entity and self._ledger.component(entity, place[1])

    def _read_pairs(self, pairs: Any, *_: Any) -> dict[Any, Any]:
        return dict(self(pairs))

    def _read_enum(self, name: str, value: Any, _: Any) -> Enum:
        kind: Any = self._classes[name]
        if "name" in value:
            return kind.__members__[value["name"]]  # type: ignore[no-any-return]
        return kind(sum(kind.__members__[part].value for part in value["names"]) | value["bits"])  # type: ignore[no-any-return]

    def _read_class(self, name: str, value: Any, like: Any) -> Any:
        return self.make(self._classes[name], value["fields"], like)

    def _read_subclass(self, name: str, value: Any, _: Any) -> Any:
        plain, kind = self(value["value"]), self._classes[name]
        if not issubclass(kind, type(plain)):
            raise TypeError(f"{name} is no {type(plain).__name__}")
        return kind(plain)

    def _read_defaultdict(self, items: Any, value: Any, like: Any) -> defaultdict[Any, Any]:
        if (name := value["factory"]) != "?":
            return defaultdict(name and (_FACTORIES.get(name) or self._classes[name]), self(items))
        if not isinstance(like, defaultdict):
            warn("a defaultdict has come back without its function", hint="give it a class, or make it a field")
        return defaultdict(getattr(like, "default_factory", None), self(items))

    def _read_deque(self, items: Any, value: Any, _: Any) -> deque[Any]:
        return deque(self(items), value["longest"])

    def _read_bytes(self, text: str, *_: Any) -> bytes:
        return base64.b64decode(text)

    def _read_path(self, written: list[Any], *_: Any) -> Path:
        return (self._ledger.root / written[0]).resolve() if written[1] else Path(written[0])

    def _read_random(self, written: Any, *_: Any) -> np.random.Generator:
        if (state := self(written))["bit_generator"] not in _GENERATORS:
            raise ValueError("this is no random generator")
        generator = np.random.Generator(getattr(np.random, state["bit_generator"])(0))
        generator.bit_generator.state = state
        return generator

    def _read_number(self, array: Any, *_: Any) -> Any:
        return self(array)[()]

    def _read_records(self, written: Any, value: Any, _: Any) -> Any:
        columns, axes = {name: self(column) for name, column in written.items()}, int(value["axes"])
        dtype = [(name, column.dtype, column.shape[axes:]) for name, column in columns.items()]
        records = np.zeros(next(iter(columns.values())).shape[:axes], dtype)
        for name, column in columns.items():
            records[name] = column
        return records

    def _read_array(self, name: str, value: Any, _: Any) -> Any:
        dtype, shape = _NUMBER_TYPES[name], [int(side) for side in value["shape"]]
        size = math.prod(shape) * dtype.itemsize
        if not 0 <= size <= self._room:
            raise ValueError(f"its arrays are past the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB")
        self._room -= size
        if "values" in value:
            return np.array(value["values"], name).reshape(shape)
        try:
            content = zlib.decompressobj().decompress(base64.b64decode(value["zlib"]), size + 1)
        except zlib.error as error:
            raise ValueError(str(error)) from None
        return np.frombuffer(content, dtype).reshape(shape).astype(name)


def _among(kind: type, names: Iterable[str]) -> list[dataclasses.Field[Any]]:
    return [field for field in dataclasses.fields(kind) if field.name in names]
