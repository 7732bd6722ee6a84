"""The `joint` component: what holds a rigid body to another, or to the world."""

import math
from collections.abc import Collection
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import Field, model_validator

from engine.config.schema import Config
from engine.config.values import Boolean, Name, NonNegative, Number, Positive, Vector2, Vector3
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.dynamics.rigid_body import RigidBody, body_above
from engine.dynamics.stepping import Dynamics
from engine.ecs.component import Component
from engine.ecs.fields import link, setting, state
from engine.ecs.transform import Transform
from engine.ecs.world import Entity

Pose: TypeAlias = tuple[float, float, float, float, float, float, float]
"""A position, and then a quaternion."""

_KEYS_OF = {
    "hinge": {"axis", "limits", "motor_speed", "motor_target", "motor_force", "stiffness", "damping"},
    "slider": {"axis", "limits", "motor_speed", "motor_target", "motor_force", "stiffness", "damping"},
    "ball": {"axis", "limits", "swing"},
    "fixed": set(),
    "spring": {"other_at", "length", "max_length", "stiffness", "damping"},
}
_PARTICULAR = set().union(*_KEYS_OF.values())
_AT_ORIGIN: Pose = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)
SPRING_STIFFNESS, SPRING_DAMPING = 500.0, 5.0


class JointKeys(Config):
    """Holds the entity's rigid body, or the one that it hangs from, to another entity or to `world`, as they stand.

    It emits `joint_broke`, with the `other` entity and the `force`.
    """

    hinge: Name | None = None
    """It turns about `axis`, against this."""
    ball: Name | None = None
    """It turns every way."""
    slider: Name | None = None
    """It slides along `axis`, and does not turn."""
    fixed: Name | None = None
    """It neither turns nor slides."""
    spring: Name | None = None
    """It is pulled toward `length` from this."""
    at: Vector3 | None = None
    """The pivot, in the entity's space. By default its origin, or that of an other which is no body, such as a hook."""
    axis: Vector3 = (0.0, 1.0, 0.0)
    """In the entity's space. For a ball, the middle of its `swing`."""
    other_at: Vector3 | None = None
    """A spring's far end, in the other's space. By default its origin or, for `world`, where the near end is."""

    @property
    def kind(self) -> str:
        return next(kind for kind in _KEYS_OF if getattr(self, kind) is not None)

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(getattr(self, kind) is not None for kind in _KEYS_OF) != 1:
            raise DataError(f"a joint is exactly one of {', '.join(_KEYS_OF)}", hint="write `joint: {hinge: world}`")
        for key in sorted(self.model_fields_set & _PARTICULAR - _KEYS_OF[self.kind]):
            raise DataError(f"a {self.kind} joint has no `{key}`", self.where(key))
        if math.hypot(*self.axis) < 1e-9:
            raise DataError("`axis` needs a direction", self.where("axis"))
        return self


class Joint(Component):
    """Angles are in degrees and distances in metres, from where it was made. For more joints, add child entities."""

    schema = JointKeys

    limits: Vector2 | None = setting(None)
    """[least, most]: a hinge's angle, a slider's travel, or a ball's twist about its axis."""
    swing: Annotated[Number, Field(gt=0, lt=180)] | None = setting(None, unit="°")
    """Degrees by which a ball's axis may lean."""
    motor_speed: Annotated[Number, Field(ge=-1e5, le=1e5)] | None = setting(None)
    """Degrees or metres a second at which a hinge or a slider is driven. 0 is a brake."""
    motor_target: Number | None = setting(None)
    """An angle or a travel to drive to and hold, at `motor_speed`: by default 180 degrees or 1 m a second."""
    motor_force: NonNegative | None = setting(None)
    """The most that the motor gives: newton metres for a hinge, newtons for a slider. By default, whatever it takes."""
    stiffness: NonNegative | None = setting(None)
    """Newtons a metre, 500 by default for a spring. A slider or a hinge (newton metres a degree) springs back to 0."""
    damping: NonNegative | None = setting(None)
    """Likewise, against speed: newton seconds a metre, 5 by default for a spring."""
    length: NonNegative | None = setting(None, unit="m")
    """A spring's, at rest. By default, as it was made."""
    max_length: Positive | None = setting(None, unit="m")
    """The furthest that a spring's ends can part. With a `stiffness` and `damping` of 0, it is a rope."""
    break_force: Positive | None = setting(None, unit="N")
    """Newtons of pull or shear, or of a blow over a tick, at which it breaks."""
    collide: Boolean = setting(False)
    """Whether the two still collide with each other."""

    broken: Boolean = state(False)
    """Assign it to let go, or to take hold again."""
    other: Entity | None = link(readonly=True)
    """None for the world. A joint whose other is deleted holds nothing."""
    _frame: Pose = state(_AT_ORIGIN)  # these two are along each entity's axes, with x on the joint's
    _other_frame: Pose = state(_AT_ORIGIN)

    def __init__(self, entity: Entity, config: JointKeys) -> None:
        super().__init__(entity, config)
        self._kind, name = config.kind, getattr(config, config.kind)
        self._to_world, self._has_news = name == "world", True
        other = None if self._to_world else entity.find(name, config.where(self._kind))
        self.fields["other"].store(self, other)
        if not (body := body_above(entity)):
            body = entity.require(RigidBody, "rigid_body")
        if other and body_above(other) is body:
            raise DataError(f"`{other.name}` is part of the same body", config.where(self._kind))
        self._place(config, other)
        if self._kind == "spring":
            for key, first in {
                "stiffness": SPRING_STIFFNESS,
                "damping": SPRING_DAMPING,
                "length": self.distance,
            }.items():
                self.fields[key].store(self, first if getattr(self, key) is None else getattr(self, key))
        self.changed(config.model_fields_set)
        self._dynamics = entity.world.resource(Dynamics)
        self._dynamics.join(self)

    @property
    def angle(self) -> float:
        """Degrees about its axis, from -180 to 180."""
        (_, own), (_, other) = self.ends()
        x, _, _, w = rotations.multiply(rotations.inverse(other), own).tolist()
        return math.remainder(math.degrees(2 * math.atan2(x, w)), 360)

    @property
    def distance(self) -> float:
        """A slider's travel along its axis; for any other, the metres between its ends."""
        (own, _), (other, turn) = self.ends()
        if self._kind == "slider":
            return float((own - other) @ rotations.rotate(turn, (1, 0, 0)))
        return math.dist(own, other)

    def ends(self) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
        """Its own end and the other's, in the world: a position, and a quaternion that turns x to its axis."""
        own = _in_world(self.entity, self._frame)
        return own, _in_world(self.other, self._other_frame) if self.other or self._to_world else own

    def changed(self, keys: Collection[str]) -> None:
        for key in _PARTICULAR.intersection(keys, self.fields) - _KEYS_OF[self._kind]:
            if getattr(self, key) is not None:
                raise DataError(f"a {self._kind} joint has no `{key}`")
        if self.limits is not None:
            if self.limits[0] > self.limits[1]:
                raise DataError("`limits` are the least and then the most")
            if self._kind != "slider" and max(map(abs, self.limits)) > 180:
                raise DataError("the `limits` of an angle are from -180 to 180")
        if (self.stiffness or self.damping) and (self.motor_speed, self.motor_target) != (None, None):
            raise DataError("a joint has a motor or a spring, not both")
        if not (any(self._frame[3:]) and any(self._other_frame[3:])):
            raise DataError("a quaternion of zeros is no rotation")
        self._has_news |= bool(keys)

    def detach(self) -> None:
        self._dynamics.leave(self)

    def _place(self, config: JointKeys, other: Entity | None) -> None:
        own, far = self.entity[Transform], other[Transform] if other else None
        point = far_point = (own.matrix @ (*(config.at or (0, 0, 0)), 1))[:3]
        if self._kind == "spring":
            if far or config.other_at:
                far_point = ((far.matrix if far else np.eye(4)) @ (*(config.other_at or (0, 0, 0)), 1))[:3]
        elif far and config.at is None and self._kind != "slider" and not body_above(far.entity):
            point = far_point = far.position if self._kind != "fixed" else point
        turn = rotations.multiply(own.quaternion, rotations.between((1, 0, 0), rotations.unit(config.axis)))
        self._frame, self._other_frame = along_axes(self.entity, point, turn), along_axes(other, far_point, turn)


def along_axes(entity: Entity | None, position: Floats, rotation: Floats) -> Any:
    """A pose in the world, as a `Pose` along the entity's axes."""
    if entity:
        back = rotations.inverse(entity[Transform].quaternion)
        position = rotations.rotate(back, position - entity[Transform].position)
        rotation = rotations.multiply(back, rotation)
    return (*position.tolist(), *rotation.tolist())


def _in_world(entity: Entity | None, pose: Pose) -> tuple[Floats, Floats]:
    if entity is None:
        return np.array(pose[:3]), np.array(pose[3:])
    turn = entity[Transform].quaternion
    return np.asarray(entity[Transform].position + rotations.rotate(turn, pose[:3])), rotations.multiply(turn, pose[3:])
