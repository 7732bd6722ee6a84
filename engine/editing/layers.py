"""Where a value is written: in which included file, prefab or file of its own, and what lies over what."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args, get_origin

from engine.config.family import Family
from engine.config.schema import MAX_FILE_DEPTH, Config
from engine.config.values import listed
from engine.core.errors import DataError, unknown
from engine.ecs.plugins import Registry
from engine.editing.files import Files
from engine.editing.outline import Steps
from engine.editing.rewriting import ABSENT, value_at
from engine.scene.blueprints import MAX_NESTING
from engine.scene.copies import CopiesConfig
from engine.scene.includes import JOINED_LISTS, TABLES
from engine.scene.portable import portable, relative

Key: TypeAlias = str | Sequence[str | int]
"""A dotted path, as for `--set`; or its steps, for names that hold dots."""
Level: TypeAlias = Literal["scene", "table", "entity", "children", "joined", "value"]

YAML_SUFFIXES = (".yaml", ".yml")


@dataclass(frozen=True)
class Spot:
    """The place of a value in one layer, whether or not that layer has it."""

    file: Path
    steps: Steps
    value: Any
    is_shared: bool = False
    """Whether it lies in a prefab that the entity is made from."""
    missing: int = 0
    """How many of the last steps are not written."""
    short_forms: tuple[tuple[int, str], ...] = ()
    """How far down the text has a bare value for a mapping, and the key that it stands for: `model`'s is `file`."""
    drops: tuple[str, ...] = ()
    """What its `without` takes from the layers beneath."""

    @property
    def steps_as_written(self) -> Steps:
        return tuple(step for at, step in enumerate(self.steps) if (at, step) not in self.short_forms)

    def below(self, step: str | int) -> "Spot":
        step = int(step) if isinstance(self.value, list) and str(step).isdecimal() else str(step)
        value = value_at(self.value, (step,))
        return replace(self, steps=(*self.steps, step), value=value, missing=self.missing + (value is ABSENT), drops=())


@dataclass(frozen=True)
class Stack:
    """One value through all of its layers, the lowest first. Those that a higher one hides are left out."""

    spots: list[Spot]
    level: Level
    annotation: Any = None
    key: Steps = ()
    above: "Stack | None" = field(default=None, repr=False)

    @property
    def written(self) -> list[Spot]:
        return [spot for spot in self.spots if spot.value is not ABSENT]

    @property
    def top(self) -> Any:
        return written[-1].value if (written := self.written) else ABSENT


class SceneLayers:
    def __init__(self, files: Files, path: Path, kind: Any, registry: Registry) -> None:
        """`kind` is "scene", "entity" for a prefab's file, or the file's `Config`."""
        self.files, self.path, self.kind, self.registry = files, path, kind, registry

    def root(self) -> Stack:
        if self.kind == "scene":
            return Stack([self._whole(path) for path in self._included(self.path, {})], "scene")
        spots = [self._whole(self.path)]
        return Stack(self._with_prefabs(spots), "entity") if self.kind == "entity" else Stack(spots, "value", self.kind)

    def find(self, key: Key) -> Stack:
        stack = self.root()
        if not isinstance(key, str):
            for step in key:
                stack = self.step(stack, step)
            return stack
        while key:
            marks, names = "./" if stack.level in ("table", "children") else ".", self.keys(stack)
            ends = [at for at, letter in enumerate(f"{key}.") if letter in marks]
            end = next((at for at in reversed(ends) if key[:at] in names), ends[0])  # "lamp.001" may be one name
            stack = self.step(stack, key[:end])
            key = f"children.{key[end + 1 :]}" if key[end : end + 1] == "/" else key[end + 1 :]
        return stack

    def step(self, stack: Stack, step: str | int) -> Stack:
        name, key = str(step), (*stack.key, step)
        if stack.level == "entity" and not stack.written and stack.above:
            noun = {"entities": "entity", "prefabs": "prefab"}.get(str(stack.above.key[-1]), "child")
            raise unknown(noun, str(stack.key[-1]), self.keys(stack.above), self.path)
        spots = self.opened(stack, name)
        if stack.level == "joined" and name.isdecimal() and len(stack.written) > 1:
            return Stack([self._joined_item(stack, int(name))], "value", self._inner(stack, spots, name), key, stack)
        self._check_step(stack, spots, name)
        level = self._level(stack.level, name)
        if stack.level == "scene" and name in ("include", "version"):
            spots = spots[-1:]
        found: list[Spot] = []
        for spot in spots:
            inner = spot.below(name)
            is_whole = not isinstance(inner.value, dict) and (inner.value is not None or stack.level == "value")
            if name in spot.drops or (level == "value" and inner.value is not ABSENT and is_whole):
                found.clear()
            found.append(replace(inner, drops=spot.drops) if level == "children" else inner)
        if level == "entity":
            found = self._with_prefabs(found)
        return Stack(found, level, self._inner(stack, spots, name), key, stack)

    def keys(self, stack: Stack) -> list[str]:
        """Those that are written under it, in any layer."""
        found: dict[str, None] = {}
        for spot in self.opened(stack):
            found = {key: None for key in found if key not in spot.drops}
            found |= dict.fromkeys(spot.value if isinstance(spot.value, dict) else ())
        return list(found)

    def merged(self, stack: Stack) -> Any:
        """What the layers say together, with paths from the folder of the file that was opened."""
        written = [spot for spot in stack.written if spot.value is not None] or stack.written
        if not written or (stack.top is None and len(stack.written) == 1):
            return stack.top
        if stack.level == "joined" and len(written) > 1:
            return [item for spot in written for item in listed(self._from_here(spot))]
        if (len(written) == 1 and stack.level == "value") or not isinstance(written[-1].value, dict):
            return self._from_here(written[-1])
        if isinstance(items := written[0].value, list) and all(map(str.isdecimal, written[-1].value)):
            return [self.merged(self.step(stack, index)) for index in range(len(items))]
        return {key: self.merged(self.step(stack, key)) for key in self.keys(stack)}

    def schema(self, stack: Stack, also: str = "") -> type[Config] | None:
        """The class that reads the mapping there."""
        kind = config_in(stack.annotation)
        if kind and issubclass(kind, Family):
            members = kind.members()
            return next((members[key] for key in (*self.keys(stack), also) if key in members), kind)
        return kind

    def opened(self, stack: Stack, step: str = "") -> list[Spot]:
        """Its spots, with each short form as the mapping that it stands for, and each file's name as that file."""
        kind, spots = config_in(stack.annotation), []
        for spot in stack.spots:
            value = spot.value
            if kind and kind.has_own_files and isinstance(value, str) and kind._is_file(value):
                spot = self._whole(named_file(spot.file, value), spot.is_shared)
            elif (
                kind
                and kind.shorthand
                and isinstance(value, str | list)
                and not (isinstance(value, list) and step.isdecimal())
            ):
                spot = replace(
                    spot,
                    value={kind.shorthand: value},
                    short_forms=(*spot.short_forms, (len(spot.steps), kind.shorthand)),
                )
            spots.append(spot)
        return spots

    def entities(self) -> Iterator[tuple[str, Stack]]:
        """Each that is written, children too, by its name in the world."""
        table = self.find(("entities",))
        waiting = [(name, self.step(table, name)) for name in self.keys(table)]
        for name, stack in waiting:
            yield name, stack
            children = self.step(stack, "children")
            waiting += [(f"{name}/{child}", self.step(children, child)) for child in self.keys(children)]

    def _from_here(self, spot: Spot) -> Any:
        return rebased(spot.value, spot.file.parent, self.path.parent)

    def _whole(self, path: Path, is_shared: bool = False) -> Spot:
        return Spot(path, (), self.files.data(path), is_shared)

    def _included(self, path: Path, seen: dict[Path, None], depth: int = 0) -> list[Path]:
        if path in seen or depth > MAX_FILE_DEPTH:
            return []
        seen[path] = None
        names = listed(value_at(self.files.data(path), ("include",)) or [])
        paths = [named for name in names if isinstance(name, str) and (named := named_file(path, name)).is_file()]
        return [*(inner for named in paths for inner in self._included(named, seen, depth + 1)), path]

    def _with_prefabs(self, spots: list[Spot], chain: tuple[object, ...] = ()) -> list[Spot]:
        found = []
        for spot in spots:
            name = value_at(spot.value, ("prefab",))
            if isinstance(name, str) and name not in chain and len(chain) < MAX_NESTING:
                if not name.lower().endswith(YAML_SUFFIXES):
                    tables = self.root().spots if self.kind == "scene" else []
                    beneath = [replace(each.below("prefabs").below(name), is_shared=True) for each in tables]
                else:
                    beneath = [self._whole(path, True)] if (path := named_file(spot.file, name)).is_file() else []
                found += self._with_prefabs([each for each in beneath if each.value is not ABSENT], (*chain, name))
            found.append(replace(spot, drops=tuple(map(str, listed(value_at(spot.value, ("without",)) or [])))))
        return found

    def _joined_item(self, stack: Stack, index: int) -> Spot:
        for spot in stack.written:
            count = len(listed(spot.value or []))
            if index < count or (spot is stack.written[-1] and index == count and isinstance(spot.value, list)):
                return spot.below(index) if isinstance(spot.value, list) else spot
            index -= count
        raise DataError(f"`{dotted(stack.key)}` has no such item", self.path)

    def _check_step(self, stack: Stack, spots: list[Spot], name: str) -> None:
        for spot in spots:
            if isinstance(spot.value, list) and not (name.isdecimal() and int(name) <= len(spot.value)):
                raise DataError(
                    f"`{name}` is not an index into the list of {len(spot.value)} at `{dotted(stack.key)}`", spot.file
                )
            if isinstance(spot.value, str):
                raise DataError(
                    f"`{dotted(stack.key)}` is one value, with no `{name}` in it", spot.file, "set it whole"
                )

    def _level(self, above: Level, name: str) -> Level:
        if above == "scene":
            return "table" if name in TABLES else "joined" if name in JOINED_LISTS else "value"
        if above == "entity" and name == "children":
            return "children"
        return "entity" if above in ("table", "children") else "value"

    def _inner(self, stack: Stack, spots: list[Spot], name: str) -> Any:
        if stack.level == "scene":
            return section.schema if (section := self.registry.sections.get(name)) else None
        if stack.level == "entity":
            return CopiesConfig if name == "copies" else self.registry.components.get(name)
        if kind := self.schema(stack, name):
            is_item = name.isdecimal() and kind.shorthand is not None
            own = kind.shorthand if is_item else name
            known = next((each for key, each in kind.model_fields.items() if (each.alias or key) == own), None)
            return known and (item_type(known.annotation) if is_item else known.annotation)
        return item_type(stack.annotation)


def config_in(annotation: Any) -> type[Config] | None:
    """The `Config` that an annotation is, or may be."""
    if get_origin(annotation) is None:
        if isinstance(annotation, type) and issubclass(annotation, Config):
            annotation.model_rebuild()  # or a field that names a later class is not known yet
            return annotation
        return None
    if get_origin(annotation) in (list, tuple, dict, Literal):
        return None
    return next(filter(None, map(config_in, get_args(annotation))), None)


def item_type(annotation: Any) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (list, tuple, dict):
        return arguments[-1] if origin is dict else next(iter(arguments), None)
    return next(filter(None, map(item_type, arguments)), None) if origin is not Literal else None


def rebased(value: Any, folder: Path, new_folder: Path) -> Any:
    """Text that names a file from one folder comes to name it from the other, and so does a `Path`."""
    if isinstance(value, dict):
        return {key: rebased(item, folder, new_folder) for key, item in value.items()}
    if isinstance(value, list):
        return [rebased(item, folder, new_folder) for item in value]
    if isinstance(value, Path):
        return relative(folder / value, new_folder)
    if isinstance(value, str) and folder != new_folder and not Path(value).is_absolute():
        return value if (moved := portable(value, folder, new_folder)) == value else moved
    return value


def named_file(document: Path, name: str) -> Path:
    return (document.parent / name.replace("\\", "/").replace("\0", "")).resolve()


def dotted(key: Steps) -> str:
    return ".".join(map(str, key))
