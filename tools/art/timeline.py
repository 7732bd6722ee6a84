"""The frames of a clip that is being authored, and curves over them."""

from collections import defaultdict

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from tools.art.gltf import Skeleton
from tools.art.shapes import vectors


class Timeline:
    """Every value is a number, or an array with one for each of `times`."""

    def __init__(self, skeleton: Skeleton, seconds: float, rate: int) -> None:
        self.skeleton = skeleton
        self.times = np.linspace(0, seconds, round(seconds * rate) + 1)
        self.phase = self.times / seconds
        self._angles: dict[str, Floats] = defaultdict(lambda: np.zeros((len(self.times), 3)))

    def wave(self, cycles: int = 1, peak: float = 0.0) -> Floats:
        """A cosine that fits the clip `cycles` times and is highest at the phase `peak`."""
        return np.cos(2 * np.pi * cycles * (self.phase - peak))

    def keys(self, *pairs: tuple[float, float]) -> Floats:
        """A curve through (phase, value) pairs that starts and ends at rest and never overshoots."""
        from scipy.interpolate import PchipInterpolator

        padded = [(pairs[0][0] - 1, pairs[0][1]), *pairs, (pairs[-1][0] + 1, pairs[-1][1])]
        return np.asarray(PchipInterpolator(*zip(*padded, strict=True))(self.phase))

    def add_turns(self, other: "Timeline", weights: Floats) -> None:
        """Adds so much of every angle of another with the same frames."""
        for joint, angles in other._angles.items():
            self._angles[joint] += angles * weights[:, None]

    def turn(self, joint: str, pitch: ArrayLike = 0, yaw: ArrayLike = 0, roll: ArrayLike = 0) -> None:
        """Adds degrees: pitch tips an upright joint forward, yaw turns it left, roll tips it right."""
        self._angles[joint] += vectors(pitch, yaw, roll)
