"""The `rigid_body` component: a collider that falls, tumbles and can be thrown."""

from collections.abc import Collection, Iterator
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from engine.config.schema import Config
from engine.config.values import Boolean, Fraction, Names, Number, Vector3, read_vector
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.dynamics.parts import Part, part_at
from engine.dynamics.settings import MAX_SPEED, MAX_SPIN, Damping, Density, Friction, Spin, Velocity, require_rapier
from engine.dynamics.stepping import Dynamics
from engine.ecs.copied import copied
from engine.ecs.fields import scratch, setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.transform import Transform
from engine.ecs.transform_kernels import world_pose
from engine.ecs.world import Entity, World
from engine.physics.character import Character
from engine.physics.collider import Collider
from engine.physics.layers import CHARACTERS, CollisionLayers
from engine.terrain.terrain import Terrain
from engine.voxels.voxels import Voxels

MIN_MASS, MAX_MASS = 1e-6, 1e12
MAX_REACH = 10_000.0
SHARED_LAYER = 1 << 31
"""Rapier has 32 groups, so this layer and all that follow it share the last."""
REFIT, MOTION, SLEEP, WAKE = 1, 2, 4, 32
"""What Rapier has yet to hear of: settings or parts; a velocity; `sleeping`; a reload."""

Mass: TypeAlias = Annotated[Number, Field(ge=MIN_MASS, le=MAX_MASS)]


class Ignoring(Config):
    """What rigid and soft bodies share."""

    ignore: Names = ()
    """The layers of the colliders that it passes through, or `terrain`, `voxels` or `trunks`."""

    def ignored_layers(self, world: World) -> int:
        layers = world.resource(CollisionLayers).reserve(self.ignore)
        if layers & CHARACTERS:
            hint = "give its collider a `layer`, and have the character `ignore` that"
            raise DataError("characters choose what they pass through", self.where("ignore"), hint)
        if layers >= SHARED_LAYER:
            raise DataError("a body can ignore only the first 31 layers that a scene names", self.where("ignore"))
        return layers


class RigidBodyKeys(Ignoring):
    """Gives weight to the entity's `collider` and those of its children; a mesh counts as its convex hull.

    It emits `collided`, with the `other` entity, the `point`, the `normal`, the `impulse` and the closing `speed`.
    """

    @model_validator(mode="after")
    def _one_weight(self) -> Self:
        if {"mass", "density"} <= self.model_fields_set:
            raise DataError("give `mass` or `density`, not both", self.where("density"))
        return self


class RigidBody(RowComponent):
    """Vectors are in world space. Assigning to its `Transform` puts it there, with the velocity that it had."""

    schema = RigidBodyKeys

    _mass: Mass = setting(None, unit="kg")
    """Kilograms; by default its volume times `density`."""
    _density: Density = setting(500.0, unit="kg/m³")
    """Kilograms in a cubic metre. The default is wood's, and water's is 1,000."""
    friction: Friction = setting(0.5)
    """It slides on a slope whose tangent is more than this. Between two bodies the lesser counts."""
    bounce: Fraction = setting(0.0)
    """The share of its speed with which it rebounds. Between two bodies the greater counts."""
    damping: Damping = setting(0.0, unit="1/s")
    """The rate at which it loses speed, as in air."""
    angular_damping: Damping = setting(0.05, unit="1/s")
    """The rate at which it loses spin. Raise it for a ball that should stop rolling."""
    gravity_scale: Annotated[Number, Field(ge=-100, le=100)] = setting(1.0)
    """Multiplies the scene's gravity."""
    velocity: Velocity = setting((0.0, 0.0, 0.0), unit="m/s")
    """Metres a second, of its centre of mass."""
    angular_velocity: Spin = setting((0.0, 0.0, 0.0), unit="°/s")
    """Degrees a second about the world's x, y and z."""
    sleeping: Boolean = setting(False)
    """A body at rest sleeps, and costs nothing until something touches, pushes or moves it."""
    kinematic: Boolean = setting(False)
    """While true only its `Transform` moves it, as when it is carried. Let go, it keeps the velocity that it had."""
    lock_rotation: Boolean = setting(False)
    """While true nothing turns it."""

    _force: Vector3 = state()  # these two wait for the next step
    _torque: Vector3 = state()
    _displaced: float = state()  # cubic metres of water, as it was last awake

    _ignored: int = scratch()
    _news: int = scratch(REFIT)
    _position: Vector3 = scratch()  # these two are where Rapier has it, in the world
    _rotation: Floats = scratch(dtype="4f8")
    _center: Vector3 = scratch()  # of mass, along its own axes
    _reach: float = scratch()
    _is_bullet: bool = scratch()
    _weight: float = scratch()  # kilograms, however they were given

    def __init__(self, entity: Entity, config: RigidBodyKeys) -> None:
        require_rapier()
        if Character in entity:
            raise DataError("a `character` cannot be a rigid body too", config.where(), "see `ragdoll`")
        super().__init__(entity, config, ignored=config.ignored_layers(entity.world))
        self._starts_asleep = self.sleeping
        if self.sleeping and self._is_moving():
            raise DataError("a body that is `sleeping` has no velocity", config.where("sleeping"))
        self._dynamics = entity.world.resource(Dynamics)
        self._dynamics.join(self)

    @property
    def mass(self) -> float:
        """Kilograms. Until it is given, it follows the body's size."""
        return self._mass or min(max(self._density * self.volume, MIN_MASS), MAX_MASS)

    @mass.setter
    def mass(self, kilograms: float) -> None:
        self._write({self.fields["mass"]: self.fields["mass"].checked(kilograms)})

    @property
    def density(self) -> float:
        """Kilograms in a cubic metre. Assigning it changes the mass."""
        return self._mass / volume if self._mass and (volume := self.volume) else self._density

    @density.setter
    def density(self, density: float) -> None:
        self._write({self.fields["density"]: self.fields["density"].checked(density)})
        if self._mass:
            self.mass = self._density * self.volume

    @property
    def volume(self) -> float:
        """Cubic metres: the sum of its colliders'."""
        return sum(part.volume for _, part in self._parts())

    def apply_impulse(self, impulse: ArrayLike, at: ArrayLike | None = None) -> None:
        """A blow of so many newton seconds, now. One that is `at` a point in the world spins it too."""
        blow = _vector(impulse)
        if at is not None:
            self.apply_angular_impulse(np.cross(_vector(at) - self.center_of_mass, blow))
        if not self.kinematic:
            self.velocity = np.clip(self.velocity + blow / self.mass, -MAX_SPEED, MAX_SPEED)

    def apply_angular_impulse(self, impulse: ArrayLike) -> None:
        """Newton metre seconds about the world's axes, now."""
        turn = self._dynamics.space.bodies.spin_from(self, _vector(impulse))
        if not (self.kinematic or self.lock_rotation):
            self.angular_velocity = np.clip(self.angular_velocity + turn, -MAX_SPIN, MAX_SPIN)

    def apply_force(self, force: ArrayLike, at: ArrayLike | None = None) -> None:
        """Newtons, for one tick: call it on every tick for a steady push."""
        push = _vector(force)
        if at is not None:
            self.apply_torque(np.cross(_vector(at) - self.center_of_mass, push))
        self._force, self.sleeping = self._force + push, self.sleeping and not push.any()

    def apply_torque(self, torque: ArrayLike) -> None:
        """Newton metres about the world's axes, for one tick."""
        twist = _vector(torque)
        self._torque, self.sleeping = self._torque + twist, self.sleeping and not twist.any()

    @property
    def center_of_mass(self) -> Floats:
        """In the world."""
        return copied(self._dynamics.space.bodies.center_of(self), "center_of_mass")

    def changed(self, keys: Collection[str]) -> None:
        record = self.record
        if "sleeping" in keys:
            record["news"] |= SLEEP
            if record["sleeping"]:
                record["velocity"] = record["angular_velocity"] = 0.0
        if "velocity" in keys or "angular_velocity" in keys:
            record["news"] |= MOTION
            record["sleeping"] &= not self._is_moving()
        if not _OF_MOTION.issuperset(keys):
            record["news"] |= REFIT

    def after_edit(self, before: Any) -> None:
        """What it rests on may have been edited too."""
        if not self._starts_asleep:
            self._news |= WAKE

    def detach(self) -> None:
        self._dynamics.leave(self)
        super().detach()

    def _is_moving(self) -> bool:
        record = self.record
        return bool(record["velocity"].any() or record["angular_velocity"].any())

    def _family(self) -> list[Transform]:
        family = [self.transform]
        for transform in family:
            family += [child for child in transform.children if RigidBody not in child.entity]
        return family

    def _parts(self) -> Iterator[tuple[Entity, Part]]:
        for transform in self._family():
            if collider := transform.entity.get(Collider):
                scale = np.array(world_pose(self._transforms.data, transform.row)[2])
                yield transform.entity, part_at(self._world, collider.row, scale)


RigidBodies = RigidBody.table
_OF_MOTION = {"velocity", "angular_velocity", "sleeping", "force", "torque", "displaced"}


def body_above(entity: Entity) -> RigidBody | None:
    """The entity's own, or else that of the nearest entity that it hangs from."""
    transform = entity.get(Transform)
    while transform and RigidBody not in transform.entity:
        transform = transform.parent
    return transform.entity[RigidBody] if transform else None


def _vector(value: ArrayLike) -> Any:
    return np.array(read_vector(3)(value))


def check_parts(entity: Entity, config: Config) -> None:
    """Once every body of the batch exists, since a child with a body of its own is no part."""
    for member in entity[RigidBody]._family():
        if Terrain in member.entity or Voxels in member.entity:
            raise DataError(f"the ground `{member.entity.name}` cannot be part of a body", config.where())
    parts = list(entity[RigidBody]._parts())
    if not parts:
        entity.require(Collider, "collider")
    if [owner for owner, _ in parts] == [entity]:
        entity.world.dependents.add(entity, Collider, entity, RigidBody)
    for owner, part in parts:
        if not part.volume:
            hint = "give it a `box`, `sphere` or `capsule` with some thickness"
            raise DataError(f"the collider of `{owner.name}` is flat, so it has no mass", config.where(), hint)
        if part.reach > MAX_REACH:
            raise DataError(
                f"the collider of `{owner.name}` is past a body's limit of {MAX_REACH:,.0f} m", config.where()
            )
