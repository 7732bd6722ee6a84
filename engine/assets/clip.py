"""Animation clips with their exact keys."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats

ChannelPath: TypeAlias = Literal["translation", "rotation", "scale", "weights"]
Interpolation: TypeAlias = Literal["step", "linear", "cubic"]


@dataclass(frozen=True, eq=False)
class Channel:
    """The keys of one property of one node."""

    node: int
    """Its index in the skeleton. For "weights", a node that has a `Part`."""
    path: ChannelPath
    times: Floats
    """[keys] in seconds, never falling."""
    values: Floats
    """[keys, width]; for "cubic", [keys, 3, width] holding in-tangent, value and out-tangent."""
    interpolation: Interpolation = "linear"

    def sample(self, times: Floats) -> Floats:
        """[times, width]. The first and last keys hold before and after."""
        last = len(self.times) - 1
        before = np.maximum(self.times.searchsorted(times, side="right") - 1, 0)
        if self.interpolation == "step" or (last == 0 and self.interpolation == "linear"):
            return self.values[before]
        after = np.minimum(before + 1, last)
        span = self.times[after] - (since := self.times[before])
        share = np.minimum(np.maximum(times - since, 0), span) / np.where(span > 0, span, 1)
        start, end = self.values[before], self.values[after]
        if self.interpolation == "cubic":
            curve = _hermite(start, end, share[:, None], span[:, None])
            return unit_rotations(curve) if self.path == "rotation" else curve
        if self.path == "rotation":
            return rotations.slerp(start, end, share)
        return np.asarray(start + (end - start) * share[:, None])


@dataclass(frozen=True, eq=False)
class Clip:
    """Channels on one timeline, from 0 to `duration` seconds. What no channel moves stays at rest."""

    name: str
    duration: float
    channels: tuple[Channel, ...]


def unit_rotations(quaternions: Floats) -> Floats:
    """Normalised; one of no length becomes no rotation."""
    lengths = np.linalg.norm(quaternions, axis=-1, keepdims=True)
    return np.where(lengths > 1e-12, quaternions / np.maximum(lengths, 1e-12), (0.0, 0.0, 0.0, 1.0))


def _hermite(start: Floats, end: Floats, t: Floats, span: Floats) -> Floats:
    ease = t * t * (3 - 2 * t)
    slopes = t * (1 - t) ** 2 * start[:, 2] - t * t * (1 - t) * end[:, 0]
    return np.asarray((1 - ease) * start[:, 1] + ease * end[:, 1] + span * slopes)
