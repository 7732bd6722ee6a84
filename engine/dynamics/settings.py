"""The `dynamics` section of a scene, and the limits that everything with weight keeps to."""

from functools import cache
from importlib.util import find_spec
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field, WithJsonSchema

from engine.config.schema import Config
from engine.config.values import Integer, NonNegative, Number, is_number, read_number, read_vector
from engine.core.errors import DataError

MAX_SPEED = 1000.0
"""Metres a second along each axis."""
MAX_SPIN = 100_000.0
"""Degrees a second about each axis."""
MAX_GRAVITY = 1000.0
FASTEST_CARRY = 100.0
"""Metres a second. A platform that goes faster has been put somewhere, and throws nothing."""

_Speed: TypeAlias = Annotated[float, Field(ge=-MAX_SPEED, le=MAX_SPEED)]
_Spin: TypeAlias = Annotated[float, Field(ge=-MAX_SPIN, le=MAX_SPIN)]
Velocity: TypeAlias = Annotated[tuple[_Speed, _Speed, _Speed], BeforeValidator(read_vector(3))]
Spin: TypeAlias = Annotated[tuple[_Spin, _Spin, _Spin], BeforeValidator(read_vector(3))]
Density: TypeAlias = Annotated[Number, Field(ge=0.01, le=1e6)]
Friction: TypeAlias = Annotated[NonNegative, Field(le=100)]
Damping: TypeAlias = Annotated[NonNegative, Field(le=1000)]


def _read_gravity(value: Any) -> tuple[float, ...]:
    gravity = (0.0, -read_number(value), 0.0) if is_number(value) else read_vector(3)(value)
    if max(map(abs, gravity)) > MAX_GRAVITY:
        raise ValueError(f"gravity is past the limit of {MAX_GRAVITY:g} m/s²")
    return gravity


_NUMBER_OR_VECTOR = {
    "anyOf": [{"type": "number"}, {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}]
}
Gravity: TypeAlias = Annotated[
    tuple[float, float, float], BeforeValidator(_read_gravity), WithJsonSchema(_NUMBER_OR_VECTOR)
]


class DynamicsSettings(Config):
    """What rigid bodies, ragdolls and soft bodies share. Characters and particles have their own gravity."""

    gravity: Gravity = (0.0, -9.81, 0.0)
    """Metres a second squared: one number for straight down, or a vector."""
    substeps: Annotated[Integer, Field(ge=1, le=64)] = 4
    """Solver steps in a tick. More hold long chains and heavy loads on light bodies better, and cost in proportion."""
    wave_range: NonNegative = 60.0
    """Metres from the active camera. Beyond it, rigid bodies float as on calm water, so that they can sleep."""


@cache
def require_rapier() -> None:
    if not find_spec("rapier3d"):
        hint = "`pip install rapier3d`; it has no wheel for Intel Macs, where pip builds it with Rust"
        raise DataError("dynamics need the package rapier3d", hint=hint)
