"""Which of its material's layers cover a terrain where: the sums of `render/terrain/layers.glsl`, with no graphics."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.noise import tiling_noise
from engine.visuals.material_config import Channel, LayerConfig, MaterialConfig
from engine.visuals.textures import picture

NOISE_SIDE = 256
NOISE_REACH = 2.5
"""Deviations at which the noise is cut off."""
EVERYWHERE = (-1e9, 1e9)


@cache
def default_material() -> MaterialConfig:
    grass = {"name": "grass", "color": "#7d9a5b"}
    rock = {"name": "rock", "color": "#8b857a", "slope": [32, 90], "ragged": 0.6}
    return MaterialConfig.parse({"layers": [grass, rock]})


@cache
def edge_noise() -> Floats:
    """What makes layers `ragged`: a value for each sample of the heights, repeating."""
    return np.clip(tiling_noise(NOISE_SIDE, longest=40, falloff=1.7), -NOISE_REACH, NOISE_REACH)


def name_of(layer: LayerConfig, number: int) -> str:
    return layer.name or (Path(layer.texture).stem if layer.texture else str(number))


def slope_band(layer: LayerConfig) -> tuple[float, float]:
    """A band that reaches level or sheer ground has nothing to fade into there."""
    least, most = layer.slope or EVERYWHERE
    return least if least > 0 else EVERYWHERE[0], most if most < 90 else EVERYWHERE[1]


def layer_weights(
    style: MaterialConfig, heights: Floats, size: tuple[float, float], matrix: Floats, points: Floats
) -> Floats:
    """[count, layers] at `points` [count, 3] on the ground, for a terrain that `matrix` [4, 4] places."""
    last = np.array(heights.shape[::-1]) - 1
    inverse = np.linalg.inv(matrix)
    uv = np.clip((points @ inverse[:3, :3].T + inverse[:3, 3])[:, ::2] / size + 0.5, 0, 1)
    surface = _bilinear(lambda column, row: _normal_and_noise(heights, size, column, row), uv * last, last)
    normal = surface[:, :3] @ inverse[:3, :3]
    slope = np.degrees(np.arctan2(np.hypot(normal[:, 0], normal[:, 2]), normal[:, 1]))
    weights = np.zeros((len(points), len(style.layers)))
    left, whole = np.ones((2, len(points)))
    splat = _splat(style.splat, uv) if style.splat else None
    for number, layer in list(enumerate(style.layers))[:0:-1]:
        shift = surface[:, 3] * layer.ragged
        cover = _within(points[:, 1], layer.height or EVERYWHERE, layer.height_blend, shift)
        cover *= _within(slope, slope_band(layer), layer.slope_blend, shift)
        if layer.splat and splat is not None:
            weights[:, number] = np.minimum(cover * splat[:, get_args(Channel).index(layer.splat)] * whole, left)
        else:
            weights[:, number] = cover * left
            whole *= 1 - cover
        left -= weights[:, number]
    weights[:, :1] = left[:, None]
    return weights


def _within(values: Floats, band: tuple[float, float], blend: float, shift: Floats) -> Floats:
    blend = max(blend, 1e-4)
    t = np.clip(np.minimum((values - band[0]) / blend + shift, (band[1] - values) / blend - shift) + 0.5, 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def _normal_and_noise(heights: Floats, size: tuple[float, float], column: Ints, row: Ints) -> Floats:
    """[..., 4]: the smooth normal at each sample, by central differences, and its noise, rounded as for drawing."""
    rows, columns = heights.shape
    west, east = np.maximum(column - 1, 0), np.minimum(column + 1, columns - 1)
    north, south = np.maximum(row - 1, 0), np.minimum(row + 1, rows - 1)
    dx = (heights[row, east] - heights[row, west]) / ((east - west) * size[0] / (columns - 1))
    dz = (heights[south, column] - heights[north, column]) / ((south - north) * size[1] / (rows - 1))
    up = 1 / np.sqrt(dx * dx + dz * dz + 1)
    noise = edge_noise()[row % NOISE_SIDE, column % NOISE_SIDE] / NOISE_REACH
    texels = np.stack([-dx * up, up, -dz * up, noise], axis=-1)
    return np.asarray(np.rint(texels * 127) / 127 * (1, 1, 1, NOISE_REACH))


def _splat(file: Path | str, uv: Floats) -> Floats:
    pixels = picture(file).pixels
    size = np.array(pixels.shape[1::-1])
    return _bilinear(lambda column, row: pixels[row, column] / 255, np.clip(uv * size - 0.5, 0, size - 1), size - 1)


def _bilinear(texels: Callable[[Ints, Ints], Floats], places: Floats, last: Ints) -> Floats:
    """[count, channels] at `places` [count, 2], each a column and a row from 0 to `last`."""
    first = places.astype(np.int64)
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])[:, None]
    shares = np.where(corners, places - first, 1 - (places - first)).prod(axis=-1, keepdims=True)
    at = np.minimum(first + corners, last)
    return np.asarray((texels(at[..., 0], at[..., 1]) * shares).sum(axis=0))
