"""What a file puts on its nodes besides meshes. A `level` turns these into components."""

from dataclasses import dataclass
from typing import Literal

from engine.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Lamp:
    kind: Literal["point", "spot", "sun"]
    color: tuple[float, ...]
    """Linear."""
    intensity: float
    """What a white matte surface shows when it faces the lamp from one metre, or faces the sun."""
    range: float | None = None
    """Metres."""
    cone: tuple[float, float] = (0.0, 90.0)
    """A spot's full angles in degrees: where it starts to fade, and where it ends."""
    shadows: bool | None = None
    """None where the format does not say."""
    turn: Floats | None = None
    """[3, 3], a quarter turn or two, from a space in which it shines along -Z to its node's. None if they are one."""


@dataclass(frozen=True, eq=False)
class Lens:
    fov: float | None
    """Degrees from the bottom of the picture to the top. None for an orthographic camera."""
    near: float | None = None
    """Metres, as is `far`."""
    far: float | None = None
    turn: Floats | None = None
    """As a lamp's."""


@dataclass(frozen=True)
class Convention:
    """The units and axes that a file says it is in."""

    units: float
    """Metres."""
    up: str
    facing: str
    is_left_handed: bool = False
