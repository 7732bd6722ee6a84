"""Finding takes, trimming them, and the path along which each carries its body."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from engine.animation.gait.cycle import usable_span
from engine.animation.gait.measure import Gait
from engine.animation.matching.cleaning import cleaned, smoothed
from engine.animation.matching.tables import FRAME_RATE
from engine.assets.clip import Clip
from engine.assets.humanoid.figure import arms_of, legs_of
from engine.assets.loading import MODEL_SUFFIXES
from engine.assets.rig import Rig
from engine.config.versions import note
from engine.core.arrays import Floats
from engine.core.errors import DataError

MAX_FILES = 4096
SHORTEST_TAKE = 0.4
"""Seconds."""

_SUFFIXES = tuple(suffix for suffix in MODEL_SUFFIXES if suffix != ".obj")  # which holds no motion
_PLACE_SMOOTHING, _HEADING_SMOOTHING = 0.1, 0.15  # seconds: enough to take out the sway of a step, but not a turn
_ARMS_OUT, _ARMS_DOWN = 0.88, 0.65  # how far a hand is out to the side, as a share of its arm
_LONGEST_LOWERING = 1.0  # seconds
_IN_PLACE = 0.3  # of the speed of its steps


def take_files(path: Path) -> list[Path]:
    """The file itself, or those in and below a folder, in an order that is the same everywhere."""
    if not path.is_dir():
        return [path]
    files: list[Path] = []
    for file in _files_below(path):
        files.append(file)
        if len(files) > MAX_FILES:
            raise DataError(f"the folder `{path.name}` is past the limit of {MAX_FILES:,} files of takes")
    if not files:
        raise DataError(f"the folder `{path.name}` has no takes", hint=f"a take is one of {', '.join(_SUFFIXES)}")
    return sorted(files, key=lambda file: file.parts)


def _files_below(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        note(Path(folder))  # so that a new take counts as an edit
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, n) for n in names if n.lower().endswith(_SUFFIXES) and not n.startswith("."))


def check_humanoid(rig: Rig) -> None:
    if not rig.is_humanoid:
        hint = "only humanoids are matched; if it is one, name its joints under `roles`"
        raise DataError(f"{rig.model.path.name} is not a humanoid", hint=hint)


def kept_span(rig: Rig, clip: Clip) -> tuple[float, float]:
    """Without a T pose at either end: a converter's single frame, or one that the actor holds and then drops."""
    if not clip.channels or clip.duration < SHORTEST_TAKE:
        return 0.0, 0.0
    keys = max((channel.times for channel in clip.channels), key=len)
    start = max(usable_span(rig, clip).start, float(keys[0]))
    times = np.unique(np.concatenate([keys[(keys > start) & (keys < clip.duration)], [start, clip.duration]]))
    spread = _arm_spread(rig, clip, times)
    return _past_t_pose(times, spread), -_past_t_pose(-times[::-1], spread[::-1])


def _past_t_pose(times: Floats, spread: Floats) -> float:
    if spread[0] < _ARMS_OUT:
        return float(times[0])
    held = int(np.argmax(np.append(spread, 0) < _ARMS_OUT))
    if held == len(times):
        return float(times[-1])
    is_down = (spread[held:] < _ARMS_DOWN) & (times[held:] < times[held] + _LONGEST_LOWERING)
    return float(times[held + int(is_down.argmax())])


def _arm_spread(rig: Rig, clip: Clip, times: Floats) -> Floats:
    """[times]: 1 when both arms point straight out to the sides."""
    joints = [node for arm in arms_of(rig.roles) or () for node in (arm.upper, arm.end or arm.lower or arm.upper)]
    left, left_hand, right, right_hand = _places(rig, clip, times, joints).swapaxes(0, 1)
    across = (left - right) / np.maximum(np.linalg.norm(left - right, axis=1, keepdims=True), 1e-9)
    arms = np.array([left_hand - left, right - right_hand])
    lengths = np.maximum(np.linalg.norm(arms, axis=2).max(axis=1, keepdims=True), 1e-9)
    return np.asarray((np.vecdot(arms, across) / lengths).min(axis=0))


def excerpt(clip: Clip, span: tuple[float, float]) -> Clip | None:
    """Cleaned, and a whole number of frames long. None if too little is left."""
    frames = int((min(span[1], clip.duration) - span[0]) * FRAME_RATE + 1e-3)
    return cleaned(clip, span[0], frames) if frames >= SHORTEST_TAKE * FRAME_RATE and clip.channels else None


def frame_times(clip: Clip) -> Floats:
    return np.arange(round(clip.duration * FRAME_RATE) + 1) / FRAME_RATE


def body_path(rig: Rig, clip: Clip) -> Floats:
    """[frames, (x, z, yaw)]: under the hips, facing as the hips and shoulders do, without their sway."""
    joints = [limb.upper for limbs in (legs_of(rig.roles), arms_of(rig.roles)) for limb in limbs or ()]
    places = _places(rig, clip, frame_times(clip), joints)[..., ::2]
    across = places[:, ::2] - places[:, 1::2]
    left = (across / np.maximum(np.linalg.norm(across, axis=2, keepdims=True), 1e-9)).sum(axis=1)
    yaw = smoothed(np.unwrap(np.arctan2(-left[:, 1], left[:, 0])), _HEADING_SMOOTHING * FRAME_RATE)
    return np.column_stack([smoothed(places[:, :2].mean(axis=1), _PLACE_SMOOTHING * FRAME_RATE), yaw])


def treadmill_travel(path: Floats, gait: Gait) -> Floats:
    """What to add to the path of a take that steps in place, so that its feet stand still. Else it is zero."""
    times = np.arange(len(path)) / FRAME_RATE
    is_in_place = np.ptp(path[:, :2], axis=0).max() < _IN_PLACE * gait.speed * times[-1]
    return np.outer(times * is_in_place, (*gait.velocity, 0.0))


def body_velocities(path: Floats) -> Floats:
    """[frames, (x, radians a second about Y, z)], each in its own frame."""
    rates = np.gradient(path, 1 / FRAME_RATE, axis=0)
    return np.insert(seen_from(path[:, 2], rates[:, :2]), 1, rates[:, 2], axis=1)


def seen_from(yaw: Floats, level: Floats) -> Floats:
    """Vectors of (x, z), in the frame of what faces that way."""
    sine, cosine, x, z = np.sin(yaw), np.cos(yaw), level[..., 0], level[..., 1]
    return np.stack([x * cosine - z * sine, x * sine + z * cosine], axis=-1)


def _places(rig: Rig, clip: Clip, times: Floats, joints: list[int]) -> Floats:
    return np.asarray((rig.root @ rig.model.trace(clip, times, joints))[..., :3, 3])
