"""Chance that belongs to a cell, so that it does not depend on the order of edits."""

import numpy as np

from engine.core.arrays import Floats, Ints


def cell_noise(x: Ints, y: Ints, z: Ints, salt: int) -> Floats:
    """From 0 up to 1, for coordinates that broadcast."""
    mixed = (x * 0x2545F491 + y * 0x4F6CDD1D + z * 0x61C88647 + salt % 2**32).astype(np.uint32)
    for multiplier in (0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F):
        mixed = (mixed ^ mixed >> 15) * np.uint32(multiplier)
    return np.asarray(mixed / 2.0**32)
