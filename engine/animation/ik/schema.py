"""The entries of a graph's `ik` list."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema, model_validator

from engine.animation.graph.values import Expression
from engine.config.family import Family
from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import (
    Boolean,
    Fraction,
    Integer,
    Name,
    Names,
    NonNegative,
    Number,
    Positive,
    Vector2,
    Vector3,
    listed,
    read_name,
    read_vector,
)

MAX_EFFECTORS = 16


def _read_limits(value: Any) -> Any:
    return {"all": value} if isinstance(value, str) else value


def _read_pole(value: Any) -> Any:
    return read_vector(3)(value) if isinstance(value, list | tuple) else read_name(value)


class Limit(Config):
    """How far a joint may turn from its rest pose. Axes are in the entity's space at rest, and angles in degrees."""

    shorthand = "preset"

    preset: Literal["none", "human"] = "none"
    """`human` takes the limit from the joint's humanoid role."""
    hinge: Vector3 | None = None
    """The one axis that it bends about."""
    range: Vector2 = (-180.0, 180.0)
    """A hinge's least and greatest angle, anticlockwise about its axis."""
    cone: Annotated[NonNegative, Field(le=180)] = 180.0
    """How far the bone may swing from `axis`."""
    axis: Vector3 | None = None
    """The middle of the cone; by default, the bone at rest."""
    twist: Vector2 | None = None
    """The least and greatest turn about the bone. By default a hinge has none, and a cone any."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        given = self.model_fields_set
        if self.preset != "none" and len(given) > 1:
            raise ValueError("a `preset` stands alone")
        if given & ({"cone", "axis"} if self.hinge else {"range"}):
            raise ValueError("a limit is a `hinge` with a `range`, or a `cone` with an `axis`")
        if any(axis is not None and not any(axis) for axis in (self.hinge, self.axis)):
            raise ValueError("an axis needs a direction")
        if not all(-360 <= low <= high <= 360 for low, high in (self.range, self.twist or (0, 0))):
            raise ValueError("angles are [least, greatest], within 360 degrees of rest")
        return self


Limits: TypeAlias = Annotated[
    dict[Name, Limit], BeforeValidator(_read_limits, json_schema_input_type=str | dict[str, Limit])
]
Pole: TypeAlias = Annotated[
    str | tuple[float, ...], PlainValidator(_read_pole), WithJsonSchema({"type": ["string", "array"]})
]
Legs: TypeAlias = Annotated[
    list[Annotated[Names, Field(min_length=1, max_length=3)]],
    Field(min_length=1, max_length=MAX_EFFECTORS),
    BeforeValidator(listed, json_schema_input_type=str | list[str | list[str]]),
]


class SolverConfig(Family):
    """One modifier of the pose. A target is a vector parameter in world space, or an entity's name."""

    noun = "modifier"

    weight: Expression = "1.0"
    """From 0, the animated pose, to 1."""
    damping: NonNegative = 0.0
    """Seconds in which the weight closes 63% of the gap to a new value."""
    tolerance: Positive = 0.001
    """Metres within which a target counts as reached."""


class TwoBoneConfig(SolverConfig):
    """An arm or a leg, solved exactly."""

    kind = "two_bone"

    two_bone: tuple[Name, Name]
    """The chain's first and last joint."""
    target: Name
    """Where the last joint goes."""
    middle: Name | None = None
    """The joint that bends; by default the elbow or knee. The chain's other joints are carried rigidly."""
    pole: Pole | None = None
    """What the middle joint points at: a target, or a direction in the entity's space. By default, as animated."""
    soft: Fraction = 0.0
    """The last share of its reach, over which the limb slows so that it never snaps straight."""


class IterativeConfig(SolverConfig):
    iterations: Annotated[Integer, Field(ge=1, le=10_000)] = 100
    """The most that it takes."""
    limits: Limits = Field(default_factory=dict)
    """`human`, or joints with a limit for each; the key `all` covers those not named."""


class CcdConfig(IterativeConfig):
    """Cyclic coordinate descent: each joint in turn swings the tip at the target, curling it like a neck."""

    kind = "ccd"

    ccd: tuple[Name, Name]
    """The chain's first and last joint."""
    target: Name
    """Where the last joint goes."""
    max_step: Annotated[Positive, Field(le=180)] = 20.0
    """The most degrees that a joint turns in one step. Less spreads the bend more evenly."""


class FabrikConfig(IterativeConfig):
    """Forward and backward reaching: the chain is dragged to the target and back, like a rope or a tail."""

    kind = "fabrik"

    fabrik: tuple[Name, Name]
    """The chain's first and last joint."""
    target: Name
    """Where the last joint goes."""


class JacobianConfig(IterativeConfig):
    """Damped least squares, for one effector or for several that share joints."""

    kind = "jacobian"

    jacobian: Annotated[Names, Field(min_length=1, max_length=2)]
    """The first joint, with `targets`; or the chain's first and last, with `target`."""
    target: Name | None = None
    """Where the last joint goes."""
    targets: dict[Name, Name] = Field(default_factory=dict, max_length=MAX_EFFECTORS)
    """Joints below the first, and where each goes."""
    shift: NonNegative = 0.0
    """How many metres the first joint may also move."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if (bool(self.target), bool(self.targets)) != (len(self.jacobian) == 2, len(self.jacobian) == 1):
            raise ValueError("write `{jacobian: [first, last], target: a}` or `{jacobian: first, targets: {last: a}}`")
        return self


class LookAtConfig(SolverConfig):
    """Turns the gaze to a target. The gaze is the way that the head faces at rest: the entity's +Z."""

    kind = "look_at"

    look_at: Annotated[Names, Field(min_length=1)]
    """`auto` for a humanoid's spine, chest, neck, head and eyes; or the joints that share the turn, the head last."""
    target: Name
    """What to look at."""
    max_angle: Annotated[Positive, Field(le=180)] = 100.0
    """The most degrees that the gaze turns. It gives up on what is nearly behind."""


class FeetConfig(SolverConfig):
    """Plants feet on whatever is solid below them."""

    kind = "feet"

    feet: Legs
    """`auto`, or the legs: each a foot, [first joint, foot] or [first joint, knee, foot]."""
    lock: Boolean = True
    """Whether a planted foot stays where it landed until it lifts."""
    stair_cadence: Annotated[Number, Field(ge=1, le=2), Needs("no lock: false")] = 1.7
    """How many times faster a walk or a run may play on stairs, so that its steps fit the treads. 1 for never."""
