"""The objects of an FBX file, with their properties and the connections that make a scene of them."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.assets import limits
from engine.assets.fbx.records import Record
from engine.assets.text import as_text
from engine.core.errors import DataError

_FIRST_VALUE = 4
"""A property is its name, two names of its type, its flags, and then its values."""
_OLD_TICKS, _NEW_TICKS = 46_186_158_000, 141_120_000
_OLD_TIME_CODE = 127
_HEADER_WITH_TIME_CODE = 1004


class Properties:
    """A record's own, over those of its kind's template."""

    def __init__(self, record: Record | None, template: "Properties | None" = None) -> None:
        table = record and record.by_name.get(b"Properties70")
        self.own: dict[bytes, Record] = table.by_first_value() if table else {}
        self._record, self._template = record, template
        self._read: dict[bytes, Sequence[Any]] = {}

    def is_of(self, subkind: bytes) -> bool:
        """For a template, which is named after a class, as in `FbxLight`."""
        names = self._record.values[:1] if self._record else ()
        return any(isinstance(name, bytes) and name.endswith(subkind) for name in names)

    def values(self, name: bytes) -> Sequence[Any]:
        if name not in self.own:
            return self._template.values(name) if self._template else ()
        if name not in self._read:
            self._read[name] = self.own[name].values[_FIRST_VALUE:]
        return self._read[name]

    def numbers(self, name: bytes, default: tuple[float, ...]) -> Sequence[float]:
        """As many as `default` has."""
        if name not in self.own:
            return self._template.numbers(name, default) if self._template else default
        values = self.values(name)[: len(default)]
        for value in values:
            if not (isinstance(value, int | float) and abs(value) <= limits.MAX_MAGNITUDE):
                limit = f"within the limit of ±{limits.MAX_MAGNITUDE:g}"
                raise self.own[name].error(f"`{as_text(name)}` should hold finite numbers, {limit}")
        return values if len(values) == len(default) else default

    def number(self, name: bytes, default: float) -> float:
        return self.numbers(name, (default,))[0]

    def ticks(self, name: bytes) -> int:
        values = self.values(name)
        return values[0] if values and isinstance(values[0], int) else 0

    def text(self, name: bytes) -> str:
        return "".join(map(as_text, self.values(name)[:1]))

    def custom(self) -> dict[str, Any]:
        """Those that the artist added."""
        found = {}
        for name, record in self.own.items():
            if name not in _STANDARD and len(all_ := record.values) > _FIRST_VALUE and "U" in as_text(all_[3]):
                values = [as_text(value) if isinstance(value, bytes) else value for value in all_[_FIRST_VALUE:]]
                is_vector = len(values) > 2 and as_text(all_[1]).lower().startswith(("vector", "color"))
                found[as_text(name)] = values if is_vector else values[0]
        return found


_STANDARD = frozenset(
    (b"Lcl Translation", b"Lcl Rotation", b"Lcl Scaling", b"PreRotation", b"RotationActive", b"InheritType")
) | {b"ScalingMax", b"DefaultAttributeIndex", b"currentUVSet", b"lockInfluenceWeights", b"MaxHandle", b"filmboxTypeID"}


class FbxObject:
    def __init__(self, record: Record, label: bytes, subkind: bytes, template: Properties | None) -> None:
        self.record, self.kind, self.subkind = record, record.name, subkind
        self._label, self._template = label, template
        self.sources: list[tuple[FbxObject, bytes]] = []
        """What is connected to it, in the file's order, each with the property that it feeds, if any."""
        self.targets: list[tuple[FbxObject, bytes]] = []

    @cached_property
    def name(self) -> str:
        """With its namespace, as in `mixamorig:Hips`, but without its class."""
        binary, is_binary, _ = self._label.partition(b"\0\1")
        return as_text(binary if is_binary else self._label.split(b"::", 1)[-1])

    @cached_property
    def properties(self) -> Properties:
        return Properties(self.record, self._template)

    def attached(self, kind: bytes, subkind: bytes | None = None) -> list["FbxObject"]:
        return [each for each, _ in self.sources if each.kind == kind and subkind in (None, each.subkind)]

    def error(self, message: str, hint: str | None = None) -> DataError:
        return self.record.error(f"`{self.name[:60]}`: {message}" if self.name else message, hint)


class Document:
    def __init__(self, root: Record, path: Path, budget: limits.Budget) -> None:
        self.root, self.path, self.budget = root, path, budget
        if not {b"Objects", b"Connections"} <= root.by_name.keys():
            raise DataError("the file has no objects or no connections", path, "is it cut off?")
        self.settings = Properties(root.by_name.get(b"GlobalSettings"))
        self.undrawn: list[str] = []
        header = root.by_name.get(b"FBXHeaderExtension") or root
        self.is_from_blender = "Blender" in header.text(b"Creator") + root.text(b"Creator")
        flags = (
            header.by_name.get(b"OtherFlags") if header.integer(b"FBXHeaderVersion") >= _HEADER_WITH_TIME_CODE else None
        )
        is_old = not flags or flags.integer(b"TCDefinition", _OLD_TIME_CODE) == _OLD_TIME_CODE
        self.ticks_per_second = _OLD_TICKS if is_old else _NEW_TICKS
        self._objects = self._read_objects()
        self._connect()

    def all(self, kind: bytes) -> list[FbxObject]:
        return [each for each in self._objects.values() if each.kind == kind]

    def _read_objects(self) -> dict[object, FbxObject]:
        kinds = (each for each in self.root.under(b"Definitions") if each.name == b"ObjectType" and each.values)
        templates = {kind.values[0]: Properties(kind.by_name.get(b"PropertyTemplate")) for kind in kinds}
        objects = {}
        for record in self.root.under(b"Objects"):
            if len(values := record.values) >= 3 and isinstance(values[1], bytes) and isinstance(values[2], bytes):
                template = templates.get(record.name)
                if template and record.name == b"NodeAttribute" and not template.is_of(values[2]):
                    template = None  # lights, cameras and empties are one kind, with a template for only one of them
                objects[values[0]] = FbxObject(record, values[1], values[2], template)
        return objects

    def _connect(self) -> None:
        """One to the scene's root, or to an object that is not there, is passed over."""
        find = self._objects.get
        for record in self.root.under(b"Connections"):
            values = record.values
            is_plain = len(values) >= 3 and values[0] in (b"OO", b"OP")
            if is_plain and (source := find(values[1])) and (target := find(values[2])):
                fed = values[3] if len(values) > 3 and isinstance(values[3], bytes) else b""
                target.sources.append((source, fed))
                source.targets.append((target, fed))
