"""Lips that part, with teeth and a tongue behind them."""

from collections.abc import Mapping

import numpy as np

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.figure.build import Build
from tools.art.shapes import mix, ramp, turns, vectors

MIDDLE = np.array([0.0, -32.0, 0.0])
REACH = np.array([23.0, 10.0])
"""Half the width and height of the hole in the skin that the lips fill."""
_JAW_DROP = 13.0


def jaw_share(spots: Floats) -> Floats:
    """How much of the jaw's movement the skin at each spot takes."""
    around, up = np.abs(spots[..., 0]), spots[..., 1] - MIDDLE[1]
    blur = 7 + 0.3 * around
    return ramp(up, blur - 3, -blur - 3) * ramp(around, 95, 20) * ramp(up, -56, -28)


def open_jaw(spots: Floats, share: Floats) -> Floats:
    """The chin drops straight down, so the head grows longer as well."""
    return spots + np.multiply.outer(share, (0, -_JAW_DROP * 0.75, 0.013))


def lips(shape: Mapping[str, float]) -> Floats:
    """Rings of spots, from the back of the mouth out over the lips to the rim of the hole."""
    x, y = np.cos(turns(20)), np.sin(turns(20)).round(9)
    upper, lower = np.maximum(y, 0), np.maximum(-y, 0)

    def sided(name: str) -> Floats:
        return shape[f"{name}Right"] + (shape[f"{name}Left"] - shape[f"{name}Right"]) * ramp(x, -0.7, 0.7)

    funnel, pucker, press = shape["mouthFunnel"], shape["mouthPucker"], sided("mouthPress")
    width = 12.5 - 3.8 * funnel - 5.6 * pucker + 1.6 * press - 1.2 * shape["jawOpen"]
    line = (2.4 * x**2 - 0.6) * (1 - 0.9 * funnel - 0.9 * pucker - 0.8 * press - 0.5 * shape["jawOpen"])
    gap = upper * (3.0 * sided("mouthUpperUp") + 3.0 * funnel + 1.2 * pucker + 1.4 * shape["jawOpen"])
    gap -= lower * (4.0 * sided("mouthLowerDown") + 3.4 * funnel + 1.2 * pucker + 1.2 * sided("mouthStretch"))
    gap -= 2.4 * lower**0.7 * sided("mouthSmile")
    gap -= 1.4 * upper * shape["mouthClose"]
    edge = vectors(width * x, line + gap, 0.005 * funnel + 0.008 * pucker - 0.002 * press)
    seam = edge + vectors(1.0 * x, 0.65 * np.sign(y), 0.0004)
    rim = vectors(REACH[0] * x, REACH[1] * y, 0)
    lip = edge + vectors(2.2 * x, (2.0 * upper - 2.8 * lower) * (1 - 0.5 * press + 0.5 * pucker), 0.0008)
    cavity = mix(edge, rim, 0.7) + np.array([0, 0, -0.014])
    rings = MIDDLE + np.stack([vectors(0 * x, 0, -0.06), cavity, edge, seam, lip, rim])

    parted = 0.25 * (1 - upper) ** 2 + 0.75 * lower**0.8
    share = parted + (jaw_share(rings) - parted) * np.array([[0], [0.6], [0], [0], [0.15], [1]])
    sealed = (0.35 - parted) * np.array([[0], [0.3], [1], [1], [0.85], [0]])
    return open_jaw(rings, share * shape["jawOpen"] + sealed * shape["mouthClose"])


def lip_colors(build: Build) -> Floats:
    skin = build.colors.skin
    return np.array([palette.MOUTH, palette.MOUTH, palette.MOUTH, mix(skin, skin * palette.BLUSH, 0.25), skin])


def teeth(shape: Mapping[str, float]) -> Floats:
    """The upper row as one plate: a ring of spots around a point. Rounded lips hide it."""
    x, y = np.cos(turns(10)), np.sin(turns(10))
    plate = vectors(15 * x, 0.2 + 4.8 * np.sign(y.round(9)) * np.abs(y) ** 0.6 + 1.5 * x**2, -0.006)
    middle = MIDDLE + vectors(0, 5 * shape["mouthPucker"] + 4 * shape["mouthFunnel"], -0.003 * shape["mouthPucker"])
    return np.asarray(middle + np.stack([vectors(0 * x, 0.5, -0.0055), plate]))


def tongue(shape: Mapping[str, float]) -> Floats:
    x, y = np.cos(turns(10)), np.sin(turns(10))
    rings = MIDDLE + np.stack([vectors(0 * x, -4, -0.012), vectors(9.5 * x, -4 + 4.0 * y, -0.016)])
    return open_jaw(rings, np.full(rings.shape[:2], 0.8 * shape["jawOpen"]))
