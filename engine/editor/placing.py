"""Where things go: moves that are shown before they are written, and setting an entity on what lies beneath it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from engine.assets.loading import MODEL_SUFFIXES
from engine.core import rotations
from engine.core.arrays import Floats
from engine.ecs.rows import NO_ROW
from engine.ecs.transform import Transform
from engine.ecs.transform_kernels import set_world_pose
from engine.ecs.world import Entity
from engine.editing.scene_editor import RESERVED, SceneEditor, from_ground, rounded
from engine.inspector.picking import cast, drawn_triangles
from engine.physics.queries import Solids
from engine.render.frame import Frame
from engine.terrain.terrain import Terrain
from engine.visuals.shape import Shape

FOUNDATION = 0.35
"""A model that reaches below its origin by less than this share of its height is meant to sink in so far."""
MEASURED = 200
"""Of the entities that hang from one, so many count towards its bounds."""

_DOWN = np.array([0.0, -1.0, 0.0])
_WORLD = np.eye(4)
_POSE = ("position", "rotation", "scale")


def family(entities: Iterable[Entity]) -> list[Entity]:
    """With all that hangs from them."""
    found = [entity[Transform] for entity in entities]
    for transform in found:
        found += transform.children
    return [transform.entity for transform in found]


def topmost(entities: Sequence[Entity]) -> list[Entity]:
    """Without those that another of them carries."""
    carried = set(family(child.entity for entity in entities for child in entity[Transform].children))
    return [entity for entity in entities if entity not in carried]


def bounds_of(entities: Sequence[Entity], space: Floats = _WORLD) -> Floats:
    """[2, 3], of what is drawn of them; of their origins, if that is nothing. `space` is a matrix from the world."""
    points = []
    for entity in family(entities)[:MEASURED]:
        matrix, own = space @ entity[Transform].matrix, drawn_triangles(entity).reshape(-1, 3)
        if terrain := entity.get(Terrain):
            (x, z), low, high = np.divide(terrain.size, 2), terrain.heights.min(), terrain.heights.max()
            own = np.array([(-x, low, -z), (x, high, z), (x, low, -z), (-x, high, z)])
        points.append(own @ matrix[:3, :3].T + matrix[:3, 3])
    corners = np.concatenate(points)
    corners = corners if len(corners) else np.array([space[:3] @ entity[Transform].matrix[:, 3] for entity in entities])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def clearance(entity: Entity) -> float:
    """How far above a surface its origin is when it rests there."""
    (_, low, _), (_, high, _) = bounds_of([entity])
    below = float(entity[Transform].position[1] - low)
    return 0.0 if Shape not in entity and below < FOUNDATION * (high - low) else max(below, 0.0)


def drop_to_surface(editor: SceneEditor, frame: Frame, entities: Sequence[Entity]) -> None:
    """Each comes to rest on the first thing below its top, or on the terrain if it is under that."""
    places, ignored = {}, set(family(entities))
    for entity in topmost(entities):
        x, _, z = entity[Transform].position
        top = bounds_of([entity])[1, 1] + 1e-3
        ground = entity.world.resource(Solids).ground_height(x, z)
        level = max(top - cast(frame, np.array([x, top, z]), _DOWN, ignored)[1], ground)
        if np.isfinite(level) and Terrain not in entity:
            places[entity.name] = x, level + clearance(entity), z
    for name, position in places.items():
        editor.place(name, position)


def entity_for(file: Path) -> tuple[str, dict[str, Any]]:
    """A name and the components for a model's or a prefab's file."""
    name = file.name.partition(".")[0].lstrip("$") or "entity"
    return name + "_1" * (name in RESERVED), {"model" if file.suffix.lower() in MODEL_SUFFIXES else "prefab": file}


def add_at(editor: SceneEditor, name: str, components: Mapping[str, Any], point: Floats, on_ground: bool) -> str:
    """A new entity that rests there. On the terrain its height is written from the `ground`. Returns its name."""
    (x, y, z), rest = rounded(point), dict(components)
    height = rest.pop("height", None)

    def position(lift: float) -> list[Any]:
        return [x, from_ground(lift) if on_ground else round(y + lift, 3), z]

    first = {"prefab": rest.pop("prefab")} if "prefab" in rest else {}
    name = editor.add(name, first | {"transform": {"position": position(height or 0)}} | rest)
    if height is None and not editor.problems:
        editor.set((*editor.key_of(name), "transform", "position"), position(clearance(editor.simulation[name])))
    return name


@dataclass(frozen=True)
class _Start:
    name: str
    position: Floats
    quaternion: Floats
    scale: Floats
    local: list[Floats]
    follows_ground: bool


class Move:
    """A drag of the gizmo. It shows in the world at once, and is written as one edit when it ends."""

    def __init__(self, editor: SceneEditor, entities: Sequence[Entity], pivot: Floats) -> None:
        self.editor, self.pivot, self._world = editor, pivot, entities[0].world
        self._transforms = [entity[Transform] for entity in topmost(entities)]
        self._starts = [
            _Start(
                each.entity.name,
                np.array(each.position),
                np.array(each.quaternion),
                np.array(each.scale),
                [each.record[key].copy() for key in _POSE],
                editor.stands_on_ground(each.entity.name),
            )
            for each in self._transforms
        ]
        self._goals: dict[str, dict[str, Floats]] = {}

    def show(self, shift: Floats, turn: Floats, factors: Floats, axes: Floats) -> None:
        """Since the drag began. The turn and the factors are about the pivot, and the factors along `axes`."""
        ground = self._world.resource(Solids).ground_height
        for transform, start in zip(self._transforms, self._starts, strict=True):
            offset = axes @ (factors * (axes.T @ (start.position - self.pivot)))
            position = self.pivot + rotations.rotate(turn, offset) + shift
            if start.follows_ground:
                position[1] += ground(*position[::2]) - ground(*start.position[::2])
            quaternion, goal = rotations.multiply(turn, start.quaternion), dict[str, Floats]()
            if np.abs(position - start.position).max() > 1e-4:
                goal["position"] = position
            if np.abs(turn[:3]).max() > 1e-5:
                goal["rotation"] = rotations.to_euler(quaternion)
            if np.abs(factors - 1).max() > 1e-4:
                goal["scale"] = start.scale * factors
            self._goals[start.name] = goal
            if Terrain not in transform.entity or np.abs(turn[[0, 2]]).max() < 1e-5:  # a tilted one cannot be drawn
                set_world_pose(transform.rows.data, transform.row, tuple(position.tolist()), tuple(quaternion.tolist()))
                transform.record["scale"] = start.scale * factors

    def cancel(self) -> None:
        """The world is as the files say again."""
        for transform, start in zip(self._transforms, self._starts, strict=True):
            if not self._world.store.closed and transform.row != NO_ROW:
                for key, value in zip(_POSE, start.local, strict=True):
                    transform.record[key] = value

    def write(self) -> None:
        self.cancel()
        with self.editor.step():
            for name, goal in self._goals.items():
                if goal:
                    self.editor.place(name, **goal)
