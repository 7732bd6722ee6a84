"""The left eye: a ball on its own joint, lids that close over it, and a brow."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.figure import skull
from tools.art.figure.build import Build
from tools.art.mesh import Mesh, join
from tools.art.shapes import fan, loft, ramp, turns, vectors

MIDDLE = np.array([23.5, -4.0, 0.0])
REACH = np.array([16.5, 16.0])
"""Half the width and height of the hole in the skin that the lids fill."""
_RADIUS = 0.046
_SUNK = 0.0035
"""How far the ball lies under the skin: enough for a lid to pass over it in a straight line."""
PIVOT = skull.point(MIDDLE) - skull.normal(MIDDLE) * (_RADIUS + _SUNK)
_GAZE = rotations.facing(skull.point(MIDDLE + np.array([-1.2, 0.2, 0])) - PIVOT)


def lids(shape: Mapping[str, float]) -> Floats:
    """Rings of spots, from the socket's wall out over the lashes to the rim of the hole."""
    x, y = np.cos(turns(16)), np.sin(turns(16)).round(9)
    upper, lower = np.maximum(y, 0), np.maximum(-y, 0)
    corners = -1.5 + 0.6 * x
    height = corners + 10.4 * upper**0.8 - 7.8 * lower**0.85
    shut = corners - 4.2 * y**2 + 5.2 * lower  # the lids overlap by enough to close a wide eye too
    move = (shut - height) * shape["eyeBlink"]
    move += (3.4 * upper - 1.6 * lower) * shape["eyeWide"]
    move += (4.0 * lower - 1.8 * upper) * shape["eyeSquint"] + 3.6 * lower**1.5 * shape["cheekSquint"]
    move -= 2.6 * upper * (1 - 0.8 * x) * shape["browDown"]
    # The upper lid closes in front of the lower, so that a blink on top of a squint still shows its lashes.
    lift = 0.0008 + (0.0024 * upper**0.5 - 0.0012 * lower**0.5) * shape["eyeBlink"]
    edge = vectors(10.6 * x, height + move, lift)
    thickness = 0.25 + ramp(y + 0.35 * x, -0.3, 0.5) * (2.0 + 0.6 * x)
    lashes = edge + vectors(x * thickness, (y + 0.3 * np.maximum(x, 0)) * thickness, 0)
    rim = vectors(REACH[0] * x, REACH[1] * y, 0)
    fold = vectors(14.2 * x, 0.45 * height + 0.55 * rim[:, 1] + 0.5 * upper + 0.55 * move, lift)
    wall = vectors(11.5 * x, height + move + y, -0.017)
    return np.asarray(MIDDLE + np.stack([wall, edge, lashes, fold, rim]))


def lid_colors(build: Build) -> Floats:
    return np.array([palette.IVORY * 0.8, palette.LASH, build.colors.skin, build.colors.skin])


def brow(build: Build, shape: Mapping[str, float]) -> Floats:
    """Three-sided rings of spots, from the nose outward."""
    t = np.linspace(0, 1, 7)
    up = 14.5 + 3.0 * np.sin(t * 2.5) - 2.0 * t
    up += 7.5 * (1 - t) ** 1.5 * shape["browInnerUp"] + (1.0 + 6 * t) * shape["browOuterUp"]
    up -= (7.5 - 6.5 * t) * shape["browDown"] + 2.0 * (1 - t) * shape["noseSneer"]
    around = 12.5 + 22 * t - 2.5 * (1 - t) * shape["browDown"]
    half = np.interp(t, (0, 0.15, 0.6, 1), (1.1, 1.9, 1.6, 0.5)) * (2.1 if build.old else 1)
    return np.stack(
        [
            vectors(around, up + half, 0),
            vectors(around, up, 0.012 if build.old else 0.005),
            vectors(around, up - half, 0),
        ],
        axis=1,
    )


def eyeball(build: Build, side: str) -> Mesh:
    """Both glints lie on the same side, as from one light; so the right eye is no plain mirror of the left."""
    iris, toward = build.colors.eyes, 1 if side == "left" else -1
    rings = [_circle(angle, 16) for angle in (68, 27.5, 24.5, 15.5, 0)]
    ball = loft(rings, [palette.IVORY, iris * 0.12, iris, palette.LASH], closed=False)
    ball = ball.shaded(1 - 0.6 * ramp(ball.positions[:, 1], -0.3, 0.3) * (ball.colors == iris).all(axis=1))
    ball = join([ball, _glint(6, (-9, 9 * toward)), _glint(2.2, (11, -10 * toward))]).placed(PIVOT, _GAZE, _RADIUS)
    flat = replace(ball, normals=np.zeros_like(ball.normals) + skull.normal(MIDDLE)).bound("left_eye")
    return flat if side == "left" else flat.mirrored()


def _circle(degrees: float, sides: int) -> Floats:
    """On the unit sphere around +Z, a little taller than wide."""
    spread, around = np.radians(degrees), turns(sides)
    return rotations.unit(
        vectors(0.92 * np.sin(spread) * np.cos(around), 1.06 * np.sin(spread) * np.sin(around), np.cos(spread))
    )


def _glint(degrees: float, pitch_yaw: tuple[float, float]) -> Mesh:
    disc = Mesh.of(_circle(degrees, 8), fan(8), (1, 1, 1))
    return disc.placed(turn=rotations.from_euler((*pitch_yaw, 0)), scale=1.012)
