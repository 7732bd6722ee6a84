"""Seeded square fields that wrap at their edges."""

import numpy as np

from engine.core.arrays import Floats, Ints


def clouds(rng: np.random.Generator, size: int, feature: float, stretch: float = 1.0) -> Floats:
    """Smooth noise of mean 0 and deviation 1, in blobs about `feature` samples wide and `stretch` times as tall."""
    rows, columns = np.fft.fftfreq(size)[:, None] * stretch, np.fft.rfftfreq(size)
    spectrum = np.fft.rfft2(rng.standard_normal((size, size))) * np.exp(-(rows**2 + columns**2) * feature**2)
    field = np.fft.irfft2(spectrum, (size, size))
    return np.asarray((field - field.mean()) / field.std())


def fractal(rng: np.random.Generator, size: int, feature: float, octaves: int, gain: float = 0.5) -> Floats:
    field = np.sum([gain**octave * clouds(rng, size, feature / 2**octave) for octave in range(octaves)], axis=0)
    return np.asarray(field / field.std())


def cells(rng: np.random.Generator, size: int, across: int, rows: int, wobble: float) -> tuple[Ints, Floats, Floats]:
    """Voronoi cells on a shaken grid. For each sample: its cell, and its distance to the border and offset from
    the middle, in cell widths."""
    from scipy.spatial import KDTree

    box = np.array([rows, across])
    grid = np.indices((rows, across)).reshape(2, -1).T
    middles = (grid + np.outer(grid[:, 0] % 2, (0, 0.5)) + rng.uniform(-0.42, 0.42, grid.shape)) % box
    shake = np.stack([clouds(rng, size, size / across / 1.5) for _ in box], axis=-1)
    samples = (np.moveaxis(np.indices((size, size)), 0, -1) / size * box + wobble * shake) % box
    distance, nearest = KDTree(middles, boxsize=box).query(samples, 3)
    # A soft minimum over two neighbours rounds the corners where three cells meet.
    border = -np.log(np.exp(-7 * (distance[..., 1:] - distance[..., :1])).sum(axis=-1)) / 14
    return nearest[..., 0], border, (samples - middles[nearest[..., 0]] + box / 2) % box - box / 2
