"""The land that a new game starts with: a gentle floor inside a ring of fells, cut by water and then weathered."""

import numpy as np

from engine.core.arrays import Floats, Ints
from tools.art.noise import clouds, fractal
from tools.art.shapes import bump, ramp

SAMPLES = 257
"""One a metre."""
HEIGHT = 48.0
"""Metres from the lowest sample to the highest."""
_FELLS = (  # x, z, radius, height
    (-18, 112, 44, 1.0),
    (70, 96, 38, 0.72),
    (116, 22, 40, 0.86),
    (98, -78, 42, 0.66),
    (14, -118, 40, 0.8),
    (-84, -92, 44, 0.95),
    (-120, -6, 36, 0.62),
    (-98, 78, 38, 0.76),
)
_NEIGHBOURS = [(row, column) for row in (-1, 0, 1) for column in (-1, 0, 1) if row or column]


def fell(seed: int = 7) -> Floats:
    """Heights from 0 to 1; rows run along +Z and columns along +X."""
    from scipy.ndimage import gaussian_filter

    rng = np.random.default_rng(seed)
    z, x = np.indices((SAMPLES, SAMPLES)) - SAMPLES // 2 + 6 * np.array([fractal(rng, SAMPLES, 60, 3) for _ in "zx"])
    peaks = [height * bump(np.hypot(x - px, z - pz) ** 0.9, 0, radius**0.9) for px, pz, radius, height in _FELLS]
    upland = np.linalg.norm(peaks, 3, axis=0) * ramp(np.hypot(x, z), 30, 95) + 0.2 * ramp(np.hypot(x, z), 55, 135)
    crags = np.sum([-np.abs(clouds(rng, SAMPLES, 56 / 2**octave)) / 2**octave for octave in range(4)], axis=0)
    metres = eroded(upland * (60 + 7.5 * crags))
    metres += (gaussian_filter(metres, 2) - metres) * ramp(upland, 0.15, 0.02)  # silt on the valley floor
    metres += 1.25 * fractal(rng, SAMPLES, 46, 3, gain=0.33) * (0.4 + 0.6 * ramp(np.hypot(x, z), 5, 30))  # knolls
    metres += _ledges(metres + 3 * fractal(rng, SAMPLES, 30, 3)) * ramp(metres, 9, 22)
    return np.asarray((metres - metres.min()) / np.ptp(metres))


def _ledges(metres: Floats, step: float = 8.0) -> Floats:
    """What to add so that an even slope breaks into crags and shelves, `step` metres apart."""
    return np.asarray(0.11 * step * np.sin(2 * np.pi * metres / step))


def eroded(metres: Floats, passes: int = 24) -> Floats:
    """Stream-power erosion: ground wears by its slope and by how much land drains through it; banks then slump."""
    from scipy.ndimage import gaussian_filter

    for _ in range(passes):
        below, slope = _downhill(metres)
        wear = np.minimum(0.045 * _catchment(below).reshape(metres.shape) ** 0.55, 0.9) * slope
        metres = metres - gaussian_filter(wear, 0.9)
        metres += 0.22 * (gaussian_filter(metres, 1, mode="nearest") - metres)
    return metres


def _downhill(metres: Floats) -> tuple[Ints, Floats]:
    """Each sample's steepest lower neighbour as a flat index (itself, in a hollow), and the slope to it."""
    rows, columns = metres.shape
    padded = np.pad(metres, 1, constant_values=np.inf)
    slopes = [(metres - padded[1 + r : 1 + r + rows, 1 + c : 1 + c + columns]) / np.hypot(r, c) for r, c in _NEIGHBOURS]
    slope = np.maximum(np.max(slopes, axis=0), 0)
    steps = (np.array(_NEIGHBOURS) @ (columns, 1))[np.argmax(slopes, axis=0)] * (slope > 0)
    return np.arange(metres.size) + steps.ravel(), slope


def _catchment(below: Ints) -> Floats:
    """How many samples drain through each one: a drop starts on every sample, and all roll until they stop."""
    total, drops = np.ones(len(below)), np.arange(len(below))
    while len(drops := below[drops[below[drops] != drops]]):
        total += np.bincount(drops, minlength=len(below))
    return total
