"""Which speeds and turns some takes cover, and what a character asks for that they lack."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from engine.animation.matching.tables import FASTEST_PLAYBACK, FRAME_RATE, SLOWEST_PLAYBACK, STANDING
from engine.core.arrays import Bools, Floats

TURNING = 45.0
"""Degrees a second."""
_TURN_BANDS = (15.0, TURNING, 90.0, 180.0)
_SPEED_BAND = 0.5
_ENOUGH = 0.3 * FRAME_RATE  # frames
_STEADY = 0.25  # the share by which a speed may change in `_STEADY_FRAMES`
_STEADY_FRAMES = 10
_SIDEWAYS = np.radians(45)


class Coverage:
    def __init__(self, takes: Sequence[Floats]) -> None:
        """Each take's velocities, as [frames, (x, radians a second about Y, z)]."""
        by_take = [np.linalg.norm(take[:, ::2], axis=1) for take in takes]
        x, turns, z = np.concatenate(takes).T
        self.speeds, self.turns = np.concatenate(by_take), np.degrees(np.abs(turns))
        moving = self.speeds > STANDING
        self._steady = np.sort(self.speeds[moving & np.concatenate(list(map(_is_steady, by_take)))])
        bearings = np.abs(np.arctan2(x, z))[self.speeds > 2 * STANDING]
        self.has = {
            "standing": bool((~moving).any()),
            "starts": any(map(starts, by_take)),
            "stops": any(starts(speeds[::-1]) for speeds in by_take),
            "turns": _is_enough(self.turns > TURNING),
            "sideways": _is_enough(np.abs(bearings - np.pi / 2) < _SIDEWAYS),
            "backwards": _is_enough(bearings > np.pi - _SIDEWAYS),
        }

    def has_speed(self, speed: float) -> bool:
        """Whether they hold it for a while, once they are slowed down or sped up."""
        low, high = np.searchsorted(self._steady, (speed / FASTEST_PLAYBACK, speed / SLOWEST_PLAYBACK))
        return speed <= STANDING or bool(high - low >= _ENOUGH)

    def speed_ranges(self) -> list[tuple[float, float]]:
        """Those for which `has_speed` holds, to a tenth."""
        tenths = np.arange(round(10 * STANDING) + 1, min(10 * FASTEST_PLAYBACK * self.speeds.max(), 1000) + 1)
        edges = np.flatnonzero(np.diff([self.has_speed(each / 10) for each in tenths], prepend=False, append=False))
        return [(float(tenths[low]) / 10, float(tenths[end - 1]) / 10) for low, end in edges.reshape(-1, 2)]

    def table(self) -> Iterator[dict[str, Any]]:
        """For each band of speed that they have, the seconds in each band of turning."""
        bands = np.where(self.speeds > STANDING, self.speeds // _SPEED_BAND, -1)
        names = [f"under {_TURN_BANDS[0]:g}", *(f"from {edge:g}" for edge in _TURN_BANDS)]
        for band in np.unique(bands).tolist():
            counts = np.bincount(np.digitize(self.turns[bands == band], _TURN_BANDS), minlength=len(names))
            speeds = [0.0, STANDING] if band < 0 else [max(band * _SPEED_BAND, STANDING), (band + 1) * _SPEED_BAND]
            yield {"speed": speeds, "seconds": dict(zip(names, (counts / FRAME_RATE).round(2).tolist(), strict=True))}


def starts(speeds: Floats) -> bool:
    """Whether it is under way at some time after it has been at rest."""
    return bool((np.logical_or.accumulate(speeds < STANDING) & (speeds > 3 * STANDING)).any())


def ranges_text(ranges: Sequence[Sequence[float]]) -> str:
    return ", ".join(f"{low:.1f} to {high:.1f} m/s" for low, high in ranges) or "no steady speed"


def _is_steady(speeds: Floats) -> Bools:
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(speeds, _STEADY_FRAMES // 2, "edge"), _STEADY_FRAMES + 1)
    return np.asarray(np.ptp(windows, axis=1) < _STEADY * speeds)


def _is_enough(frames: Bools) -> bool:
    return bool(np.count_nonzero(frames) >= _ENOUGH)
