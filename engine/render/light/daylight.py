"""The colours of sun and sky for a height of the sun, and the ambient light that such a sky gives."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.config.values import read_color
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.color import to_linear
from engine.visuals.environment import Environment

AMBIENT_SATURATION = 0.6
"""Clouds, and light that has bounced, make shade less blue than the sky."""

# By the sun's elevation in degrees: its own colour, the zenith, the horizon and the ground.
_PALETTE = {
    -14: ("#000000", "#0b1228", "#1d2848", "#0d111c"),
    -4: ("#000000", "#27345f", "#9a6c74", "#25242f"),
    2: ("#ff9550", "#42578f", "#f0ac80", "#4a403f"),
    12: ("#ffd2a0", "#4d78bb", "#ebd3ba", "#6d6458"),
    30: ("#fff6e6", "#4a84d4", "#c6daee", "#858272"),
}


@dataclass(frozen=True, eq=False)
class Daylight:
    """Colours are linear."""

    to_sun: Floats
    sun: Floats
    zenith: Floats
    horizon: Floats
    ground: Floats
    stars: float
    ambient: Floats
    """[3, 4]: `ambient @ (*normal, 1)` is what a white matte surface shows under the sky alone."""


@lru_cache(8)
def daylight(environment: Environment) -> Daylight:
    sun, sky = environment.sun, environment.sky
    to_sun = -rotations.unit(sun.direction)
    elevation = np.degrees(np.arcsin(np.clip(to_sun[1], -1, 1)))
    table = np.array([[read_color(color)[:3] for color in row] for row in _PALETTE.values()])
    natural = np.apply_along_axis(lambda column: np.interp(elevation, list(_PALETTE), column), 0, table)
    chosen = (sun.color, sky.zenith, sky.horizon, sky.ground)
    light, *colors = (to_linear(own[:3] if own else usual) for own, usual in zip(chosen, natural, strict=True))
    stars = float(np.interp(elevation, (-10, 2), (1, 0))) if sky.stars is None else sky.stars
    zenith, horizon, ground = colors
    ambient = _ambient(zenith, horizon, ground) * environment.ambient
    return Daylight(to_sun, light * sun.intensity, zenith, horizon, ground, stars, ambient)


def _ambient(zenith: Floats, horizon: Floats, ground: Floats) -> Floats:
    """The first two spherical-harmonic bands of `sky_gradient` in gradient.glsl, convolved with the cosine."""
    y = ((np.arange(64) + 0.5) / 32 - 1)[:, None]  # equal steps in y are equal areas of the sphere
    level = 1 - np.abs(y)
    sky = np.where(y > 0, zenith + (horizon - zenith) * level**4, ground + (horizon - ground) * level**10)
    terms = np.zeros((3, 4))
    terms[:, 1], terms[:, 3] = 2 * (sky * y).mean(axis=0), sky.mean(axis=0)
    grey = terms.mean(axis=0)
    return np.asarray(grey + (terms - grey) * AMBIENT_SATURATION)
