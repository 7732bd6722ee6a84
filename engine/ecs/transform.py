"""The `transform` component: where an entity is, and what it hangs from."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, Protocol, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import PlainSerializer, PlainValidator, WithJsonSchema, model_validator

from engine.config.schema import Config
from engine.config.values import MAX_MAGNITUDE, Name, Scale, Vector3, expected, is_number, read_list, read_number
from engine.core import quat, rotations
from engine.core.arrays import Floats, Record
from engine.core.errors import DataError, located
from engine.ecs.copied import copied
from engine.ecs.fields import link, state
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.rows import NO_ROW, RowBacked, Rows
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
        self._links: dict[tuple[Rows, str], None] = {}
        self._has_stale_links = False

    def matrices(self, blend: float = 1.0) -> Floats:
        """World matrices by row, [rows, 3, 4], `blend` of the way from the previous tick to the latest."""
        matrices = np.zeros((len(self.data), 3, 4), np.float32)
        drawn_matrices(self.data, float(blend), matrices)
        return matrices

    def row_of(self, entity: Entity | None) -> int:
        return NO_ROW if entity is None else entity[Transform].row

    def watch_links(self, rows: Rows, column: str) -> None:
        """That column holds rows of this table, and is set to -1 where they are freed."""
        self._links[rows, column] = None

    def cut_stale_links(self) -> None:
        """In one pass for all that have gone: before a tick, and before a freed row is used again."""
        if self._has_stale_links:
            self._has_stale_links = False
            for rows, column in self._links:
                links = rows.data[column]
                links[~self.data["alive"][links]] = NO_ROW

    def add(self, **fields: Any) -> int:
        self.cut_stale_links()
        return super().add(**fields)

    def remove(self, row: int) -> None:
        super().remove(row)
        del self.entities[row]
        self.data["parent"][row], self._has_stale_links = NO_ROW, True  # as its own parent, row 0 would hang a kernel


class Driver(Protocol):
    """What sets a transform on every tick, and so must hear of anything else that does."""

    def moved(self, is_local: bool) -> None: ...

    def reparenting(self) -> None: ...

    def offset(self) -> Record | None:
        """Its `position` and `rotation` stand in for the transform's local ones."""


class Transform(RowBacked):
    """Position and rotation are in world space. Arrays are copies: assign one to change it."""

    schema, dtype = TransformConfig, TRANSFORM
    holds_all = True
    rows: Transforms

    _position: Vector3 = state(unit="m")
    _rotation: tuple[float, float, float, float] = state()
    _scale: Scale = state()
    _parent: Entity | None = link()

    def __init__(self, entity: Entity) -> None:
        entity.world.check_living(entity)
        self.rows = self._transforms = entity.world.resource(Transforms)
        self.row = self.rows.add(parent=NO_ROW, rotation=quat.IDENTITY, scale=1.0)
        self.rows.entities[self.row] = entity
        super().__init__(entity)
        self.children: list[Transform] = []
        self.looks_backward = False
        """True for a camera, which looks along its -Z."""
        self._above: Transform | None = None
        self._driver: Driver | None = None

    @property
    def position(self) -> Floats:
        return copied(self._world_pose()[0], "position")

    @position.setter
    def position(self, point: ArrayLike) -> None:
        set_world_pose(self.rows.data, self.row, _numbers(point, 3, "position"), self._world_pose()[1])
        self._moved()

    @property
    def quaternion(self) -> Floats:
        """(x, y, z, w)."""
        return copied(self._world_pose()[1], "quaternion")

    @quaternion.setter
    def quaternion(self, rotation: ArrayLike) -> None:
        set_world_pose(self.rows.data, self.row, self._world_pose()[0], _turn(rotation))
        self._moved()

    @property
    def rotation(self) -> Floats:
        """Degrees of [pitch, yaw, roll]."""
        return copied(rotations.to_one_euler(self._world_pose()[1]), "rotation")

    @rotation.setter
    def rotation(self, degrees: ArrayLike) -> None:
        self.quaternion = rotations.from_one_euler(_numbers(degrees, 3, "rotation"))

    @property
    def local_position(self) -> Floats:
        """Relative to the parent, as in a scene. With a `socket`, relative to the joint."""
        return copied(self._local()["position"], "local_position")

    @local_position.setter
    def local_position(self, point: ArrayLike) -> None:
        self._set_local("position", _numbers(point, 3, "local_position"))

    @property
    def local_rotation(self) -> Floats:
        """Degrees of [pitch, yaw, roll], relative to the same."""
        return copied(rotations.to_one_euler(self._local()["rotation"]), "local_rotation")

    @local_rotation.setter
    def local_rotation(self, degrees: ArrayLike) -> None:
        self._set_local("rotation", rotations.from_one_euler(_numbers(degrees, 3, "local_rotation")))

    @property
    def scale(self) -> Floats:
        """Relative to the parent."""
        return self._scale  # type: ignore[return-value]

    @scale.setter
    def scale(self, factors: ArrayLike) -> None:
        self._write({self.fields["scale"]: _numbers(factors if np.ndim(factors) else np.full(3, factors), 3, "scale")})

    @property
    def forward(self) -> Floats:
        """The way it faces: its +Z, or a camera's -Z."""
        return copied(quat.rotate(self._world_pose()[1], (0.0, 0.0, -1.0 if self.looks_backward else 1.0)), "forward")

    @property
    def matrix(self) -> Floats:
        """4 x 4, from its own space to the world."""
        matrix = np.eye(4)
        write_world_matrix(self.rows.data, self.checked_row, matrix)
        return copied(matrix, "matrix")

    @property
    def parent(self) -> "Transform | None":
        return self._above

    def attach(self, parent: "Transform | None", keep_world_pose: bool = True) -> None:
        """Hang from `parent`, or from nothing."""
        if parent is not None:
            self._world.check_living(parent.entity)
        above = parent
        while above is not None:
            if above is self:
                raise DataError(f"`{self.entity.name}` would be its own parent: these entities form a cycle")
            above = above.parent
        pose = self._world_pose()[:2] if keep_world_pose else None
        if self._driver and parent is not self._above:
            self._driver.reparenting()
        if self._above is not None:
            self._above.children.remove(self)
        self._above, self.record.parent = parent, NO_ROW if parent is None else parent.row
        if parent is not None:
            parent.children.append(self)
        if pose:
            set_world_pose(self.rows.data, self.row, *pose)

    def look_at(self, point: ArrayLike) -> None:
        direction = np.subtract(_numbers(point, 3, "a point"), self.position)
        self.quaternion = rotations.facing(-direction if self.looks_backward else direction)

    def teleport(self, point: ArrayLike) -> None:
        """Move there with no frame drawn on the way."""
        self.position = point
        moved = [self]
        for transform in moved:
            transform.record.has_previous = False
            moved += transform.children

    def restore(self, saved: Saved) -> None:
        if "parent" in saved and (parent := self.fields["parent"].fitted(saved["parent"], self)) != self._parent:
            self.attach(parent and parent[Transform], keep_world_pose=False)
        super().restore({key: value for key, value in saved.items() if key != "parent"})

    def changed(self, keys: Collection[str]) -> None:
        if "scale" in keys and not self.record["scale"].all():
            raise DataError("scale must not be 0")
        if "rotation" in keys:
            _turn(self.record["rotation"])

    def overruled_by(self, edited: set[str]) -> set[str]:
        return edited | ({"position", "rotation", "scale"} if "parent" in edited else set())

    def detach(self) -> None:
        for child in list(self.children):
            child.attach(None)
            self._world.delete(child.entity)
        self.attach(None, keep_world_pose=False)
        super().detach()

    def _local(self) -> Record:
        offset = self._driver.offset() if self._driver else None
        return self.record if offset is None else offset

    def _set_local(self, key: str, value: Any) -> None:
        self._local()[key] = value
        self._moved(is_local=True)

    def _moved(self, is_local: bool = False) -> None:
        if self._driver:
            self._driver.moved(is_local)

    def _world_pose(self) -> tuple[Any, Any, Any]:
        return world_pose(self.rows.data, self.row if self.row != NO_ROW else self.checked_row)


def _numbers(values: ArrayLike, count: int, name: str) -> Any:
    array = np.asarray(values, float)
    if array.shape != (count,):
        raise DataError(f"{name} takes {count} numbers, not {values!r}")
    numbers = tuple(array.tolist())
    for number in numbers:
        if not abs(number) <= MAX_MAGNITUDE:
            raise DataError(f"{name} must be finite, and within ±{MAX_MAGNITUDE:g}, not {numbers}")
    return numbers


def _turn(quaternion: ArrayLike) -> Any:
    if not any(numbers := _numbers(quaternion, 4, "quaternion")):
        raise DataError("a quaternion of zeros is no rotation")
    return numbers


def build_transform(entity: Entity, config: TransformConfig) -> Transform:
    """A reload keeps the transform that an entity has, since other rows link to it."""
    if transform := entity.get(Transform):
        transform.attach(None, keep_world_pose=False)
        transform.looks_backward = False
    transform = transform or Transform(entity)
    transform._position, transform._scale = config.position.point, config.scale
    transform._rotation = quat.IDENTITY if config.rotation is None else rotations.from_one_euler(config.rotation)
    return transform


def link_parent(entity: Entity, config: TransformConfig) -> None:
    if config.parent is not None:
        with located(config.where("parent")):
            entity[Transform].attach(entity.world.find(config.parent).get(Transform), keep_world_pose=False)


def remember_transforms(world: World) -> None:
    transforms = world.resource(Transforms)
    transforms.cut_stale_links()
    remember_poses(transforms.data)


def plugin(registry: Registry) -> None:
    """`ground` and `look_at` need the terrain and cameras, so `physics.placement` applies them later."""
    registry.component("transform", TransformConfig, build_transform)
    registry.build_step("transform", link_parent)
    registry.system(Phase.INPUT, remember_transforms, in_pause=True)
