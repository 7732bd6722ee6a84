"""Writes arrays as PNG files."""

import io

import numpy as np
from PIL import Image

from engine.core.arrays import Floats
from engine.core.color import to_srgb


def encode(shares: Floats, depth: type[np.uint8 | np.uint16] = np.uint8) -> bytes:
    """Numbers from 0 to 1, stored as they are."""
    file = io.BytesIO()
    Image.fromarray(np.round(shares.clip(0, 1) * np.iinfo(depth).max).astype(depth)).save(file, "PNG")
    return file.getvalue()


def heightmap(shares: Floats) -> bytes:
    return encode(shares, np.uint16)


def texture(linear: Floats) -> bytes:
    return encode(to_srgb(linear.clip(0, 1)))
