"""The `transform` component: where an entity is, and what it hangs from."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema, model_validator

from engine.config.schema import Config
from engine.config.values import Name, Scale, Vector3, expected, is_number, read_list, read_number
from engine.core import quat, rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError, located
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.rows import NO_ROW, RowHandle, Rows, finite
from engine.ecs.saving import Saved
from engine.ecs.transform_kernels import (
    TRANSFORM,
    drawn_matrices,
    remember_poses,
    set_world_pose,
    world_pose,
    write_world_matrix,
)
from engine.ecs.world import Entity, World

_GROUND = re.compile(r"ground\s*(?:([-+])\s*(\S+))?", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    """A point whose y may be measured from the ground."""

    point: tuple[float, float, float] = (0.0, 0.0, 0.0)
    from_ground: bool = False

    @classmethod
    def read(cls, value: Any) -> "Place":
        if isinstance(value, Place):
            return value
        x, y, z = read_list(value, 3, "a list of 3 numbers")
        ground = _GROUND.fullmatch(y) if isinstance(y, str) else None
        height = f"{ground[1] or ''}{ground[2] or 0}" if ground else y
        if not is_number(height):
            raise expected("a number, `ground` or `ground+3`", y)
        return cls((read_number(x), read_number(height), read_number(z)), ground is not None)

    def written(self) -> list[float | str]:
        x, y, z = self.point
        return [x, f"ground{y:+}" if self.from_ground else y, z]


Point: TypeAlias = Annotated[
    Place,
    PlainValidator(Place.read),
    PlainSerializer(Place.written),
    WithJsonSchema({"type": "array", "items": {"type": ["number", "string"]}, "minItems": 3, "maxItems": 3}),
]


class TransformConfig(Config):
    """Where the entity stands. With a `parent`, position, rotation and scale are relative to it."""

    position: Point = Place()
    """Metres. For y, `ground` means on the terrain and `ground+3` three metres above it."""
    rotation: Vector3 | None = None
    """Degrees of [pitch, yaw, roll]; roll applies first and yaw last."""
    look_at: Point | None = None
    """A point in the world to face, in place of `rotation`: with -Z for a camera, and +Z for anything else."""
    scale: Scale = (1.0, 1.0, 1.0)
    """One factor, or one for each axis."""
    parent: Name | None = None
    """The entity that this one moves with, and is deleted with."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.rotation is not None and self.look_at is not None:
            raise ValueError("give `rotation` or `look_at`, not both")
        if 0 in self.scale:
            raise ValueError("a `scale` of 0 leaves nothing to place")
        return self


class Transforms(Rows):
    """Every transform of a world."""

    def __init__(self, world: World) -> None:
        super().__init__(TRANSFORM)
        self.entities: dict[int, Entity] = {}
        """The owner of each row."""

    def matrices(self, blend: float = 1.0) -> Floats:
        """World matrices by row, [rows, 3, 4], `blend` of the way from the previous tick to the latest."""
        matrices = np.zeros((len(self.data), 3, 4), np.float32)
        drawn_matrices(self.data, float(blend), matrices)
        return matrices

    def state(self) -> dict[str, Any]:
        return {"rows": self.data[["alive", "parent", "position", "rotation", "scale"]]}


class Transform(RowHandle):
    """Position and rotation are in world space. Arrays are copies: assign one to change it."""

    rows: Transforms

    def __init__(self, entity: Entity) -> None:
        rows = entity.world.resource(Transforms)
        super().__init__(rows, rows.add(parent=NO_ROW, rotation=quat.IDENTITY, scale=1.0))
        rows.entities[self.row] = self.entity = entity
        self.children: list[Transform] = []
        self.looks_backward = False
        """True for a camera, which looks along its -Z."""
        self._parent: Transform | None = None

    @property
    def position(self) -> Floats:
        return np.array(self._world()[0])

    @position.setter
    def position(self, point: ArrayLike) -> None:
        set_world_pose(self.rows.data, self.row, _numbers(point, 3, "position"), self._world()[1])

    @property
    def quaternion(self) -> Floats:
        """(x, y, z, w)."""
        return np.array(self._world()[1])

    @quaternion.setter
    def quaternion(self, rotation: ArrayLike) -> None:
        set_world_pose(self.rows.data, self.row, self._world()[0], _numbers(rotation, 4, "quaternion"))

    @property
    def rotation(self) -> Floats:
        """Degrees of [pitch, yaw, roll]."""
        return rotations.to_euler(self.quaternion)

    @rotation.setter
    def rotation(self, degrees: ArrayLike) -> None:
        self.quaternion = rotations.from_euler(_numbers(degrees, 3, "rotation"))

    @property
    def scale(self) -> Floats:
        """Relative to the parent."""
        return np.array(self.record.scale)

    @scale.setter
    def scale(self, factors: ArrayLike) -> None:
        if not np.all(factors):
            raise ValueError("scale must not be 0")
        self.record.scale = finite(factors, "scale")

    @property
    def forward(self) -> Floats:
        """The way it faces: its +Z, or a camera's -Z."""
        return np.array(quat.rotate(self._world()[1], (0.0, 0.0, -1.0 if self.looks_backward else 1.0)))

    @property
    def matrix(self) -> Floats:
        """4 x 4, from its own space to the world."""
        matrix = np.eye(4)
        write_world_matrix(self.rows.data, self.checked_row, matrix)
        return matrix

    @property
    def parent(self) -> "Transform | None":
        return self._parent

    def attach(self, parent: "Transform | None", keep_world_pose: bool = True) -> None:
        """Hang from `parent`, or from nothing."""
        above = parent
        while above is not None:
            if above is self:
                raise DataError(f"`{self.entity.name}` would be its own parent: these entities form a cycle")
            above = above.parent
        pose = self._world()[:2] if keep_world_pose else None
        if self._parent is not None:
            self._parent.children.remove(self)
        self._parent, self.record.parent = parent, NO_ROW if parent is None else parent.row
        if parent is not None:
            parent.children.append(self)
        if pose:
            set_world_pose(self.rows.data, self.row, *pose)

    def look_at(self, point: ArrayLike) -> None:
        direction = np.subtract(point, self.position)
        self.quaternion = rotations.facing(-direction if self.looks_backward else direction)

    def teleport(self, point: ArrayLike) -> None:
        """Move there with no frame drawn on the way."""
        self.position = point
        moved = [self]
        for transform in moved:
            transform.record.has_previous = False
            moved += transform.children

    def saved(self) -> Saved:
        saved = {name: value for name, value in super().saved().items() if name in ("position", "rotation", "scale")}
        built, above = self.rows.as_built, int(self.record.parent)
        are_original = max(self.row, above) < len(built) and built[self.row].alive
        if not (are_original and built[self.row].parent == above and (above == NO_ROW or built[above].alive)):
            saved["parent"] = self._parent and self._parent.entity
        return saved

    def restore(self, saved: Saved) -> None:
        if "parent" in saved and (parent := saved["parent"]) != (self._parent and self._parent.entity):
            self.attach(parent and parent[Transform], keep_world_pose=False)
        super().restore(saved)

    def detach(self) -> None:
        for child in list(self.children):
            child.attach(None)
            self.entity.world.delete(child.entity)
        self.attach(None, keep_world_pose=False)
        del self.rows.entities[self.row]
        super().detach()

    def _world(self) -> tuple[Any, Any, Any]:
        return world_pose(self.rows.data, self.checked_row)


def _numbers(values: ArrayLike, count: int, name: str) -> Any:
    array = finite(np.asarray(values, float), name)
    if array.shape != (count,):
        raise ValueError(f"{name} takes {count} numbers, not {values!r}")
    return tuple(array.tolist())


def build_transform(entity: Entity, config: TransformConfig) -> Transform:
    transform = Transform(entity)
    transform.record.position, transform.record.scale = config.position.point, config.scale
    if config.rotation is not None:
        transform.record.rotation = rotations.from_euler(config.rotation)
    return transform


def link_parent(entity: Entity, config: TransformConfig) -> None:
    if config.parent is not None:
        with located(config.where("parent")):
            entity[Transform].attach(entity.world.find(config.parent).get(Transform), keep_world_pose=False)


def remember_transforms(world: World) -> None:
    remember_poses(world.resource(Transforms).data)


def plugin(registry: Registry) -> None:
    """`ground` and `look_at` need the terrain and cameras, so `physics.placement` applies them later."""
    registry.component("transform", TransformConfig, build_transform)
    registry.build_step("transform", link_parent)
    registry.system(Phase.INPUT, remember_transforms, in_pause=True)
