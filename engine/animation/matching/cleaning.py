"""Raw capture jitters, and a lost marker can flip a joint for a few frames. Both would show as pops."""

import numpy as np

from engine.animation.matching.tables import FRAME_RATE
from engine.assets.clip import Channel, Clip, unit_rotations
from engine.core.arrays import Floats

KEY_RATE = 2 * FRAME_RATE

_JITTER_SECONDS = 0.012  # a Gaussian that halves what shakes at 15 Hz
_MOST_ACCELERATION = 330.0  # radians a second squared: about a sprinter's knee
_MOST_ROUNDS = 200


def cleaned(clip: Clip, start: float, frames: int) -> Clip:
    """So many frames of it from `start`, with a key between each two."""
    times, finer = np.arange(2 * frames + 1) / KEY_RATE, start + np.arange(4 * frames + 1) / (2 * KEY_RATE)
    channels = []
    for channel in clip.channels:
        values = channel.sample(finer)
        if channel.path == "rotation":
            values = _without_flips(smoothed(_on_one_side(values), _JITTER_SECONDS * 2 * KEY_RATE)[::2])
        else:
            values = values[::2]
        channels.append(Channel(channel.node, channel.path, times, values))
    return Clip(clip.name, frames / FRAME_RATE, tuple(channels))


def smoothed(values: Floats, samples: float) -> Floats:
    """By a Gaussian of so many, along the first axis. Past each end they are turned about it, which keeps a slope."""
    radius = round(3 * samples)
    window = np.exp(-0.5 * (np.arange(-radius, radius + 1) / samples) ** 2)
    padded = np.pad(values, [(radius, radius)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    return np.asarray(np.lib.stride_tricks.sliding_window_view(padded, len(window), axis=0) @ (window / window.sum()))


def _on_one_side(turns: Floats) -> Floats:
    sides = np.cumprod(np.where(np.vecdot(turns[1:], turns[:-1]) < 0, -1.0, 1.0))
    return np.asarray(turns * np.append(1.0, sides)[:, None])


def _without_flips(turns: Floats) -> Floats:
    """Smooths only around the keys at which a joint speeds up faster than a body can, until it no longer does."""
    turns = unit_rotations(turns)
    for _ in range(_MOST_ROUNDS):
        bends = np.diff(turns, 2, axis=0)
        is_sharp = 2 * np.linalg.norm(bends, axis=1) * KEY_RATE**2 > _MOST_ACCELERATION
        if not is_sharp.any():
            break
        turns[1:-1] += bends / 4 * (np.convolve(is_sharp, np.ones(3), "same") > 0)[:, None]
        turns = unit_rotations(turns)
    return turns
