"""How loud a sound is at the listener, and from which side."""

import numpy as np

from engine.core.arrays import Floats

WIDEST_PAN = 0.85
"""One ear is never wholly deaf to a sound on the other side."""


def distance_gain(distance: Floats, near: Floats, far: Floats) -> Floats:
    """The inverse of distance beyond `near`, lowered so as to reach 0 at `far`."""
    return np.asarray((near / np.clip(distance, near, far) - near / far) / (1 - near / far))


def pan_of(offsets: Floats, right: Floats, near: Floats) -> Floats:
    """From -1 on the left to 1 on the right. Within `near` it narrows, so that walking through a sound is smooth."""
    return np.asarray(WIDEST_PAN * (offsets @ right) / np.maximum(np.linalg.norm(offsets, axis=-1), near))


def ear_gains(pan: float) -> tuple[float, float]:
    """Left and right: both 1 in the centre, and the far ear falls along a quarter cosine."""
    far_ear = float(np.cos(pan * np.pi / 2))
    return (far_ear, 1.0) if pan > 0 else (1.0, far_ear)
