"""The sRGB transfer function. People write sRGB; light is added and averaged in linear."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats


def to_linear(srgb: ArrayLike) -> Floats:
    c = np.asarray(srgb)
    return np.asarray(np.where(c <= 0.04045, c / 12.92, ((np.maximum(c, 0) + 0.055) / 1.055) ** 2.4))


def to_srgb(linear: ArrayLike) -> Floats:
    c = np.asarray(linear)
    return np.asarray(np.where(c <= 0.0031308, c * 12.92, 1.055 * np.maximum(c, 0) ** (1 / 2.4) - 0.055))


def linear_rgba(color: ArrayLike) -> Floats:
    """sRGB [..., 4] to linear light; alpha is linear already."""
    color = np.asarray(color, float)
    return np.concatenate([to_linear(color[..., :3]), color[..., 3:]], axis=-1)
