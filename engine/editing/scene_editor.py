"""`SceneEditor`: every change that the editor's window can make to a scene, with no window."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.config.values import read_vector
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError, unknown
from engine.ecs.transform import Transform, TransformConfig
from engine.editing import rewriting
from engine.editing.document import Document
from engine.editing.layers import Spot, Stack, rebased
from engine.editing.outline import Steps
from engine.editing.references import Mention, mentions
from engine.physics.queries import Solids
from engine.scene.simulation import Simulation

DIGITS = 3
"""Positions are written to the millimetre, and angles to a hundredth of a degree."""

RESERVED = ("self", "parent", "any", "world")


class SceneEditor(Document):
    """Edits a scene's YAML as a person would, with the fewest changes to its text. Keys are those of `--set`.

    Edits stay in memory until `save`. One that would keep the scene from loading raises `DataError`, and changes
    nothing. A graph, a prefab or any other of the engine's YAML files can be opened too, to `set` and `remove` values.
    """

    @property
    def simulation(self) -> Simulation:
        """The scene as it is edited, or as it last loaded. It is for looking at: do not step or change it."""
        problems = self.problems
        if self._checker.simulation is None:
            raise DataError.of(problems) if problems else DataError("this file is not a scene", self.path)
        return self._checker.simulation

    def key_of(self, name: str) -> Steps:
        """Of an entity, by its name in the world: `lamp/bulb` is ("entities", "lamp", "children", "bulb")."""
        return self._entity(name).key

    def owner_of(self, name: str) -> str | None:
        """That entity if it is written; for a copy, or what a builder made, the one that it came from."""
        layers, found = self.layers, None
        stack = layers.find(("entities",))
        for step in [name] if name in layers.keys(stack) else name.split("/"):
            if step not in layers.keys(stack):
                break
            found, stack = f"{found}/{step}" if found else step, layers.step(layers.step(stack, step), "children")
        return found

    def add(self, name: str, entity: Mapping[str, Any] | None = None, *, parent: str | None = None) -> str:
        """A new entity, or a child of `parent`. Returns its name, which is numbered if `name` is taken."""
        table = (*self.key_of(parent), "children") if parent else ("entities",)
        name = self._free_name(table, _checked_name(name))
        self.set((*table, name), entity or {})
        return f"{parent}/{name}" if parent else name

    def duplicate(self, name: str) -> str:
        """Its text again, just below it, and that of all that hangs from it. Returns the copy's name."""
        return self.duplicate_all([name])[0]

    def duplicate_all(self, names: Sequence[str]) -> list[str]:
        """Where these name each other or themselves, their copies name the copies."""
        with self.step():
            copies = {name: self._copy(name) for name in self._with_what_hangs(names)}
            spots = [spot for copy in copies.values() for spot in self._own_entries(self._entity(copy)) or ()]
            found = [
                mention
                for name, copy in copies.items()
                for mention in mentions(self.layers, name, copy)
                if mention.is_sure and any(map(mention.is_within, spots))
            ]
            self._rewrite(found, shared=False)
        return [copies[old] + name[len(old) :] for name in names for old in copies if f"{name}/".startswith(f"{old}/")]

    def rename(self, name: str, new: str) -> str:
        """With all that names it in the scene's files. Of a child, `new` is the last part. Returns the whole name."""
        stack = self._entity(name)
        if _checked_name(new) == stack.key[-1]:
            return name
        if new in self.layers.keys(self.layers.find(stack.key[:-1])):
            raise DataError(f"the name `{new}` is taken", self.path)
        if (own := self._own_entries(stack)) is None:
            raise DataError(f"`{name}` is named by its prefab", stack.written[0].file, "rename it there")
        with self.step():
            whole = name.removesuffix(str(stack.key[-1])) + new
            found, start = list(mentions(self.layers, name, whole)), dict(self.files.drafts)
            chosen = [mention for mention in found if mention.is_sure]
            while True:  # a plugin's key shows that it names an entity by failing without it
                self._rewrite(chosen)
                for spot in own:
                    self.files.put_text(spot.file, rewriting.with_key(self.files.text(spot.file), spot.steps, new))
                now = {(m.file, m.steps): m for m in mentions(self.layers, name, whole)} if self.problems else {}
                blamed = [
                    m
                    for m in found
                    if m not in chosen and any(map(now.get((m.file, m.steps), m).is_blamed_by, self.problems))
                ]
                if not blamed:
                    break
                chosen += blamed
                self.files.roll_back(start)
        return whole

    def delete(self, *names: str) -> None:
        """With all that hangs from them."""
        with self.step():
            for name in self._with_what_hangs(names):
                self.remove(self.key_of(name))

    def reparent(self, name: str, parent: str | None) -> str:
        """It stays where it is in the world. Returns its name, which changes if it leaves an entity's `children`."""
        transform, key = self._transform(name), (*self.key_of(name), "transform")
        above = None if parent is None else self._transform(parent)
        if above is transform.parent:
            return name
        scale = _world_scale(transform) / _world_scale(above)
        pose = self._local_pose(name, above, transform.position, transform.quaternion, scale)
        with self.step():
            self._write_pose(key, pose)
            is_child = len(key) > 3
            can_leave = parent is None or (self._own_entries(self._entity(name)) and name.rpartition("/")[0] != parent)
            if is_child and can_leave:
                name = self._lift(name)
            if parent is not None:
                self.set((*self.key_of(name), "transform", "parent"), parent)
            elif not is_child:
                self.clear((*key, "parent"))
        return name

    def place(
        self,
        name: str,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> None:
        """Its position and degrees of rotation in the world, and its own scale. `ground` stays `ground`."""
        transform = self._transform(name)
        position = None if position is None else read_vector(3)(position)
        turn = None if rotation is None else rotations.from_euler(read_vector(3)(rotation))
        with self.step():
            pose = self._local_pose(name, transform.parent, position, turn, scale)
            self._write_pose((*self.key_of(name), "transform"), pose)

    def stands_on_ground(self, name: str) -> bool:
        """Whether its height is written from the `ground`."""
        configs = self.simulation.scene.entities.get(name, {})
        return isinstance(config := configs.get("transform"), TransformConfig) and config.position.from_ground

    def _entity(self, name: str) -> Stack:
        layers = self.layers
        if self.owner_of(name) != name:
            raise unknown("entity", name, (known for known, _ in layers.entities()), self.path)
        table = layers.find(("entities",))
        steps = (
            [name]
            if name in layers.keys(table)
            else [step for part in name.split("/") for step in ("children", part)][1:]
        )
        return layers.find(("entities", *steps))

    def _transform(self, name: str) -> Transform:
        """As of the last step that was checked: within a step, reloading for each entity would be slow."""
        simulation = self._checker.simulation if self._depth else None
        if simulation is None or name not in simulation:
            simulation = self.simulation
        return simulation.world.find(name)[Transform]

    def _own_entries(self, stack: Stack) -> list[Spot] | None:
        """None if a prefab has it too."""
        entries = [spot for spot in stack.written if self._is_entry(stack, spot)]
        return None if any(spot.is_shared for spot in entries) else entries

    def _free_name(self, table: Steps, name: str) -> str:
        taken = set(self.layers.keys(self.layers.find(table)))
        numbered = re.fullmatch(r"(.*?\D)(\d{1,9})", name)
        stem, number = (numbered[1], int(numbered[2])) if numbered else (f"{name}_", 1)
        digits = len(numbered[2]) if numbered else 1
        while name in taken:
            number += 1
            name = f"{stem}{number:0{digits}}"
        return name

    def _with_what_hangs(self, names: Sequence[str]) -> list[str]:
        """As far as it is written, and without the `children` of those that are among it."""
        found, living = dict.fromkeys(names), self.simulation.world.names if not self.problems else {}
        waiting = [living[name][Transform] for name in names if name in living]
        for transform in waiting:
            waiting += transform.children
            found[transform.entity.name] = None
        return [
            name
            for name in found
            if not any(name[:at] in found for at, letter in enumerate(name) if letter == "/")
            and (name in names or self.owner_of(name) == name)
        ]

    def _copy(self, name: str) -> str:
        stack = self._entity(name)
        copy = self._free_name(stack.key[:-1], str(stack.key[-1]))
        if (own := self._own_entries(stack)) is None:
            self.set((*stack.key[:-1], copy), self.layers.merged(stack))
        for spot in own or ():
            self.files.put_text(spot.file, rewriting.with_key(self.files.text(spot.file), spot.steps, copy, True))
        return name.removesuffix(str(stack.key[-1])) + copy

    def _rewrite(self, found: Iterable[Mention], shared: bool = True) -> None:
        for each in found:
            self.files.put_text(
                each.file, rewriting.with_value(self.files.text(each.file), each.steps, each.renamed, shared)
            )

    def _lift(self, name: str) -> str:
        """Out of its entity's `children`, to be one of the scene's own. What names it follows."""
        new = self._free_name(("entities",), name.rpartition("/")[2])
        self._rewrite([mention for mention in mentions(self.layers, name, new) if mention.is_sure])
        stack = self._entity(name)
        if len(own := self._own_entries(stack) or []) == 1 and isinstance(own[0].value, dict):
            written = rebased(own[0].value, own[0].file.parent, self.path.parent)  # its prefab's values stay there
        else:
            written = dict(self.layers.merged(stack) or {})
        if transform := {key: value for key, value in (written.get("transform") or {}).items() if key != "parent"}:
            written["transform"] = transform
        else:
            written.pop("transform", None)
        self.remove(stack.key)
        if self.get(stack.key[:-1]) == {}:
            self.remove(stack.key[:-1])
        return self.add(new, written)

    def _local_pose(
        self,
        name: str,
        parent: Transform | None,
        position: ArrayLike | None,
        turn: Floats | None,
        scale: ArrayLike | None,
    ) -> dict[str, Any]:
        transform, pose = self._transform(name), dict[str, Any]()
        frame, frame_turn = (
            (parent.matrix, parent.quaternion) if parent else (np.eye(4), rotations.from_euler((0, 0, 0)))
        )
        if parent is transform.parent and transform._driver and transform._driver.offset() is not None:  # on a joint
            own_turn = rotations.from_euler(transform.local_rotation)
            frame = transform.matrix @ np.linalg.inv(
                rotations.compose(transform.local_position, own_turn, transform.scale)
            )
            frame_turn = rotations.multiply(transform.quaternion, rotations.inverse(own_turn))
        if position is not None:
            x, y, z = point = np.asarray(position, float)
            pose["position"] = rounded(np.linalg.solve(frame, (*point, 1))[:3])
            config = self._checker.simulation and self._checker.simulation.scene.entities[name]["transform"]
            if isinstance(config, TransformConfig) and config.position.from_ground:
                level = rounded(np.linalg.lstsq(frame[::2, :3:2], point[::2] - frame[::2, 3])[0])
                height = y - transform.entity.world.resource(Solids).ground_height(x, z)
                pose["position"] = [level[0], from_ground(height), level[1]]
        if turn is not None:
            pose["rotation"] = rounded(rotations.to_euler(rotations.multiply(rotations.inverse(frame_turn), turn)), 2)
        if scale is not None:
            factors = rounded(np.broadcast_to(scale, 3))
            pose["scale"] = factors[0] if len(set(factors)) == 1 else factors
        return pose

    def _write_pose(self, key: Steps, pose: dict[str, Any]) -> None:
        defaults = {"position": [0, 0, 0], "rotation": [0, 0, 0], "scale": 1}
        if "rotation" in pose and self.get((*key, "look_at")) is not None:
            self.clear((*key, "look_at"))
        for name, value in pose.items():
            old = self.get((*key, name), defaults[name])
            if name == "scale" and isinstance(old, list) and not isinstance(value, list):
                value = [value] * 3
            if name == "rotation" and old is not None:  # the same turn may be written as 270 or as -90
                value = [
                    was if round(was - now, 2) % 360 == 0 else now
                    for was, now in zip(map(float, old), value, strict=True)
                ]
            if value != old:
                self.set((*key, name), value)


def rounded(numbers: ArrayLike, digits: int = DIGITS) -> list[float]:
    return [round(float(number), digits) + 0.0 for number in np.ravel(numbers)]


def from_ground(height: float) -> str:
    """A `position`'s y, so far above the terrain."""
    height = round(float(height), DIGITS)
    return f"ground{np.format_float_positional(height, trim='-', sign=True)}" if height else "ground"


def _world_scale(transform: Transform | None) -> Floats:
    return np.ones(3) if transform is None else transform.scale * _world_scale(transform.parent)


def _checked_name(name: str) -> str:
    if not (isinstance(name, str) and name.strip()) or "/" in name or name in RESERVED or name.startswith("$"):
        hint = f"a name has no `/`, does not start with `$`, and is not {', '.join(RESERVED)}"
        raise DataError(f"`{name}` cannot be the name of an entity", hint=hint)
    return name
