"""The entries of a graph's `ik` list that have no target."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, PlainValidator, WithJsonSchema, model_validator

from engine.animation.ik.schema import SolverConfig
from engine.config.needs import Needs
from engine.config.values import (
    Boolean,
    Fraction,
    Name,
    Names,
    NonNegative,
    Number,
    Positive,
    read_keyword,
    read_vector,
)

_OWN_FORCES = ("stiffness", "drag", "gravity", "radius", "max_angle")


def _read_wind(value: Any) -> Any:
    return read_keyword(value, ("scene",)) if isinstance(value, str) else read_vector(3)(value)


Wind: TypeAlias = Annotated[
    str | tuple[float, ...], PlainValidator(_read_wind), WithJsonSchema({"type": ["string", "array"]})
]


class SpringConfig(SolverConfig):
    """A chain that swings: hair, a tail or a strip of a cape."""

    kind = "spring"

    spring: Annotated[Names, Field(min_length=1, max_length=2)]
    """The chain's first and last joint; or `auto` for a VRM's own spring bones, which otherwise run last."""
    stiffness: Annotated[NonNegative, Field(le=10)] = 1.5
    """How many times a second a bone would swing about its animated direction. With 0, the chain hangs like rope."""
    drag: Annotated[NonNegative, Field(le=1000)] = 2.0
    """The rate, for each second, at which it takes on the air's velocity. More makes it stream out further."""
    gravity: Annotated[Number, Field(ge=-1000, le=1000)] = 9.81
    """Metres a second squared, downwards."""
    wind: Wind = (0.0, 0.0, 0.0)
    """The air's velocity in the world, or `scene` for the `wind` of its `environment`. It acts through `drag`."""
    gusts: Annotated[Fraction, Needs("wind")] = 0.5
    """The share of the wind by which it rises and falls."""
    radius: Annotated[NonNegative, Field(le=1000), Needs("no collide: false")] = 0.02
    """Metres that it keeps from the body."""
    collide: Boolean = True
    """Whether it keeps out of the body's capsules and above its soles, or out of a VRM's own colliders."""
    max_angle: Annotated[Positive, Field(le=180)] = 180.0
    """The most degrees that a bone swings from its animated direction, unless the body pushes it further."""

    @property
    def is_auto(self) -> bool:
        return len(self.spring) == 1

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if self.is_auto and self.spring[0].lower() != "auto":
            raise ValueError("write `spring: [first, last]`, which may be the same joint, or `spring: auto`")
        if self.is_auto and (given := [key for key in _OWN_FORCES if key in self.model_fields_set]):
            raise ValueError(f"a VRM's spring bones bring their own `{given[0]}`: name a chain to give it another")
        if not self.drag and (isinstance(self.wind, str) or any(self.wind)):
            raise ValueError("`wind` acts through `drag`, which is 0")
        return self


class AvoidConfig(SolverConfig):
    """Keeps a humanoid's hands and arms out of its own trunk, head and legs. List it after what moves them."""

    kind = "avoid"

    avoid: Literal["auto", "left", "right"]
    """`auto` for both arms, or the one arm."""
    margin: Annotated[Number, Field(ge=-1, le=1)] = 0.0
    """Metres that hands and forearms keep from the body's capsules. Below 0, they may press into them."""


class BalanceConfig(SolverConfig):
    """Leans a humanoid into starts, stops and turns, and keeps its centre of mass over its feet. It runs first."""

    kind = "balance"

    balance: Literal["auto"]
    """Always `auto`."""
    lean: Annotated[NonNegative, Field(le=10)] = 0.5
    """The share that it takes of the tilt at which gravity would balance its acceleration."""
    max_angle: Annotated[Positive, Field(le=60)] = 15.0
    """The degrees at which the lean levels off."""
    shift: Fraction = 0.45
    """The furthest that its hips shift, as a share of a leg's length."""


class TwistConfig(SolverConfig):
    """Shares each wrist's twist among the twist bones of its forearm. List it after what turns the hands."""

    kind = "twist"

    twist: Literal["auto"]
    """Always `auto`."""


class CustomConfig(SolverConfig):
    """A game's own modifier, which reads and writes joints in local space."""

    kind = "modifier"

    modifier: Name
    """The name that a plugin gave it with `registry.modifier`."""
    options: Annotated[Any, WithJsonSchema({"type": "object"})] = Field(None, alias="with")
    """The keys of its own `Config`."""
