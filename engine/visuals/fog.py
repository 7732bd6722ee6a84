"""`environment.fog`: the air of the whole scene."""

from typing import Annotated, TypeAlias

from pydantic import BeforeValidator, Field

from engine.config.schema import Config
from engine.config.values import NonNegative, Number, OpaqueColor, read_number

MAX_DENSITY = 1000.0
MAX_SUN_SCATTER = 100.0

Density: TypeAlias = Annotated[float, Field(ge=0, le=MAX_DENSITY), BeforeValidator(read_number)]
"""Per metre: fog lets exp(-density x metres) of the light through."""
SunScatter: TypeAlias = Annotated[float, Field(ge=0, le=MAX_SUN_SCATTER), BeforeValidator(read_number)]


class FogConfig(Config):
    """Fog that fills the scene. Its three parts add up, and each is off until it has a density."""

    color: OpaqueColor = (0.725, 0.776, 0.827, 1.0)
    """What things fade to, in uniform fog and in height fog."""
    density: Density = 0.0
    """Uniform fog, per metre: 0.01 hides 63% of what is 100 m away."""
    sky_depth: NonNegative = 50.0
    """Metres of uniform fog between the camera and the sky overhead. Toward the horizon there is ever more."""
    height_density: Density = 0.0
    """Height fog, per metre at `height`. It thins above and thickens below."""
    height: Number = 0.0
    """The y at which height fog has `height_density`."""
    height_falloff: Annotated[float, Field(ge=0.01), BeforeValidator(read_number)] = 10.0
    """Metres of climb over which height fog thins to 37%."""
    sun_scatter: SunScatter = 0.0
    """The share of the sun's colour that the fog adds when looking straight at the sun."""
    aerial: Density = 0.0
    """Aerial perspective, per metre for green light. Blue fades faster and red more slowly, as in clear air."""
    aerial_color: OpaqueColor = (0.62, 0.72, 0.86, 1.0)
    """What aerial perspective fades distant things to."""
