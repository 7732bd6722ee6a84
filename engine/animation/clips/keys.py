"""Baking: one list of key times for all of a clip's channels, and a whole pose at each.

The times are the clip's own, halved wherever a straight blend between neighbours would stray from the exact curve.
A step is two keys at one time. That is exact at every original key, and smaller than resampling at a high rate.
"""

import math
from collections.abc import Sequence

import numpy as np

from engine.animation.evaluator.tables import MORPHS, ROTATION, SCALE, TRANSLATION
from engine.assets.clip import Channel, Clip
from engine.assets.model import Model
from engine.assets.skeleton import LocalPoses
from engine.core import rotations
from engine.core.arrays import Bools, Floats
from engine.core.errors import DataError
from engine.core.files import MEGABYTE

MAX_BAKED_BYTES = 512 * MEGABYTE
LANE_MULTIPLE = 8
TOLERANCE = 2e-5
"""In quaternion components, or as a share of a channel's largest value."""
_CACHE_LINE = 64
_MAX_HALVINGS = 6
_MAX_KEYS_PER_SECOND = 480
_SAME_TIME = 1e-6
_PROBES = np.array([0.21, 0.5, 0.79])  # where a cubic's odd and even errors, and normalised lerp's, are largest


def pose_shape(model: Model) -> tuple[int, int]:
    """[channels, lanes]: a lane for each node, and as many further channels as the morph weights fill."""
    lanes = max(1, -(-len(model.skeleton.names) // LANE_MULTIPLE)) * LANE_MULTIPLE
    return MORPHS + -(-len(model.morph_names) // lanes), lanes


def aligned_poses(*shape: int) -> Floats:
    """Zeros that start on a cache line. NumPy's own may not, and then every other vector load straddles two."""
    size = math.prod(shape)
    storage = np.zeros(size + _CACHE_LINE // 4, np.float32)
    return storage[-storage.ctypes.data % _CACHE_LINE // 4 :][:size].reshape(shape)


def stacked(poses: Sequence[Floats]) -> Floats:
    """Arrays of poses end to end, aligned."""
    return np.concatenate(poses, out=aligned_poses(sum(map(len, poses)), *poses[0].shape[1:]))


def key_poses(model: Model, clip: Clip) -> tuple[Floats, LocalPoses]:
    """At least two key times, from 0 to the clip's duration, and the exact pose at each."""
    moving = [channel for channel in clip.channels if np.ptp(channel.values, axis=0).any()]
    times = _own_times(moving, clip.duration)
    curved = [c for c in moving if c.interpolation == "cubic" or (c.path, c.interpolation) == ("rotation", "linear")]
    _check_size(model, clip, len(times))
    times = _refined(times, curved)
    steps = _distinct(np.concatenate([[], *(_jumps(channel) for channel in moving)]))
    steps = steps[(steps > _SAME_TIME) & (steps < clip.duration + _SAME_TIME)]
    times = times[~_is_near(times, steps)]
    _check_size(model, clip, len(times) + 2 * len(steps))
    moments = np.sort(np.concatenate([times, steps - _SAME_TIME, steps + _SAME_TIME]))
    return np.sort(np.concatenate([times, steps, steps])).clip(0, clip.duration), model.sample(clip, moments)


def pack(model: Model, poses: LocalPoses) -> Floats:
    """[keys, channels, lanes], with each rotation on the same side as the one before, so that keys blend directly."""
    channels, lanes = pose_shape(model)
    count, nodes = poses.translations.shape[:2]
    flips = np.where(np.vecdot(poses.rotations[1:], poses.rotations[:-1]) < 0, -1.0, 1.0)
    sides = np.cumprod(np.concatenate([np.ones((1, nodes)), flips]), axis=0)
    packed = np.zeros((count, channels, lanes), np.float32)
    packed[:, ROTATION + 3 : MORPHS] = 1  # spare lanes hold the identity
    packed[:, TRANSLATION:ROTATION, :nodes] = poses.translations.swapaxes(1, 2)
    packed[:, ROTATION:SCALE, :nodes] = (poses.rotations * sides[..., None]).swapaxes(1, 2)
    packed[:, SCALE:MORPHS, :nodes] = poses.scales.swapaxes(1, 2)
    packed.reshape(count, -1)[:, MORPHS * lanes :][:, : poses.morphs.shape[1]] = poses.morphs
    return packed


def difference(poses: LocalPoses, reference: LocalPoses) -> LocalPoses:
    """What an additive layer must add to the one pose in `reference` to reach each of `poses`."""
    flat = np.abs(reference.scales) < 1e-9
    return LocalPoses(
        poses.translations - reference.translations,
        rotations.multiply(rotations.inverse(reference.rotations), poses.rotations),
        np.where(flat, 1.0, poses.scales / np.where(flat, 1.0, reference.scales)),
        poses.morphs - reference.morphs,
    )


def _own_times(channels: list[Channel], duration: float) -> Floats:
    times = _distinct(np.concatenate([[], *(channel.times for channel in channels)]))
    inner = times[(times > 2 * _SAME_TIME) & (times < duration - 2 * _SAME_TIME)]
    if len(inner) > (most := int(duration * _MAX_KEYS_PER_SECOND) + 64):  # channels keyed with no common frame rate
        return np.linspace(0, duration, most)
    return np.concatenate([[0.0], inner, [duration]])


def _refined(times: Floats, channels: list[Channel]) -> Floats:
    starts, ends = times[:-1], times[1:]
    added = [times]
    for _ in range(_MAX_HALVINGS):
        rough = np.zeros(len(starts), bool)
        for channel in channels:
            rough |= _blend_error(channel, starts, ends) > TOLERANCE
        if not rough.any():
            break
        middles = (starts[rough] + ends[rough]) / 2
        added.append(middles)
        starts, ends = np.concatenate([starts[rough], middles]), np.concatenate([middles, ends[rough]])
    return np.sort(np.concatenate(added))


def _blend_error(channel: Channel, starts: Floats, ends: Floats) -> Floats:
    shares = np.concatenate([[0], _PROBES, [1]])[:, None]
    exact = channel.sample((starts + (ends - starts) * shares).ravel()).reshape(len(shares), len(starts), -1)
    if channel.path == "rotation":
        exact = exact * np.where(np.vecdot(exact, exact[0]) < 0, -1.0, 1.0)[..., None]
    blend = exact[0] + (exact[-1] - exact[0]) * shares[..., None]
    if channel.path == "rotation":
        blend = rotations.unit(blend)
    return np.asarray(np.abs(blend - exact).max(axis=(0, 2)) / max(np.abs(exact).max(), 1e-9))


def _jumps(channel: Channel) -> Floats:
    changes = np.diff(channel.values, axis=0).reshape(len(channel.times) - 1, -1).any(axis=1)
    sudden = (np.diff(channel.times) < _SAME_TIME) | (channel.interpolation == "step")
    return np.asarray(channel.times[1:][changes & sudden])


def _distinct(times: Floats) -> Floats:
    times = np.sort(times)
    return np.asarray(times[np.diff(times, prepend=-np.inf) > 2 * _SAME_TIME])


def _is_near(times: Floats, marks: Floats) -> Bools:
    return np.asarray(np.searchsorted(marks, times - 2 * _SAME_TIME) < np.searchsorted(marks, times + 2 * _SAME_TIME))


def _check_size(model: Model, clip: Clip, keys: int) -> None:
    if keys * int(np.prod(pose_shape(model))) * 4 > MAX_BAKED_BYTES:
        message = f"the clip `{clip.name}` would bake to more than the limit of {MAX_BAKED_BYTES // MEGABYTE} MB"
        raise DataError(message, hint="keep a part of it with `range`")
