"""The scene's `environment` section: sun, sky, air and wind."""

import math
from typing import Annotated

from pydantic import AfterValidator, Field

from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import Boolean, Fraction, NonNegative, OpaqueColor, Vector2, Vector3
from engine.core.errors import warn
from engine.ecs.world import World
from engine.visuals.fog import FogConfig
from engine.visuals.material_config import Brightness


def _has_length(direction: tuple[float, ...]) -> tuple[float, ...]:
    if math.hypot(*direction) < 1e-9:
        raise ValueError("a direction cannot be [0, 0, 0]")
    return direction


class SunConfig(Config):
    """The one distant light."""

    direction: Annotated[Vector3, AfterValidator(_has_length)] = (-0.5, -0.7, -0.5)
    """The way that its light travels."""
    color: OpaqueColor | None = None
    """By default it follows the sun's height: near white at noon, orange at dusk and dark once it has set."""
    intensity: Brightness = 1.0
    """What a white matte surface shows when it faces a white sun."""
    shadows: Boolean = True
    """Whether it casts shadows."""


class SkyConfig(Config):
    """A gradient with the sun, clouds and stars in it. A colour that is left out follows the sun's height."""

    zenith: OpaqueColor | None = None
    """The colour overhead."""
    horizon: OpaqueColor | None = None
    """The colour at eye level."""
    ground: OpaqueColor | None = None
    """The colour below the horizon, which is also the light that the ground throws up."""
    clouds: Fraction = 0.35
    """The share of the sky that they cover."""
    haze: Annotated[NonNegative, Field(le=100)] = 1.0
    """The strength of the glow around the sun."""
    stars: Fraction | None = None
    """Their brightness. By default they come out at dusk."""


class Environment(Config):
    """What surrounds the entities."""

    background: OpaqueColor | None = None
    """A plain colour to show in place of the sky, which still gives its light."""
    sun: SunConfig = Field(default_factory=lambda: SunConfig.parse({}))
    """The sun."""
    sky: SkyConfig = Field(default_factory=lambda: SkyConfig.parse({}))
    """The sky."""
    ambient: Brightness = 1.0
    """Multiplies the light that the sky casts on everything."""
    indoor_ambient: Fraction = 0.04
    """The share of that light which is left in a closed room. At 1, roofs shut none of it out."""
    fog: FogConfig = Field(default_factory=lambda: FogConfig.parse({}))
    """Fog that fills the scene."""
    wind: Vector2 = (3.0, 1.0)
    """Metres a second along x and z. It sways what is scattered, and drives the clouds."""


_SOME_FOG = Needs("density", "height_density")
_FOG_NEEDS = {
    **dict.fromkeys(("color", "sun_scatter"), _SOME_FOG),
    **dict.fromkeys(("height", "height_falloff"), Needs("height_density")),
    "sky_depth": Needs("density"),
    "aerial_color": Needs("aerial"),
}


def check_environment(world: World, environment: Environment) -> None:
    """Only a scene's own: a game may keep others that are changes to lay over it."""
    fog, sky = environment.fog, environment.sky
    for key, needs in _FOG_NEEDS.items():
        if key in fog.model_fields_set and not needs.is_met(fog):
            warn(f"`{key}` {needs}", fog.where(key))
    for key in ("clouds", "haze", "stars") if environment.background else ():
        if key in sky.model_fields_set and getattr(sky, key):
            warn(f"`{key}` does nothing with a `background`, which hides the sky", sky.where(key))
