"""Which numbers of a pose a graph can change. Most clips only turn joints, and leave many of those alone."""

import weakref
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.animation.clips.keys import aligned_poses
from engine.animation.clips.library import BakedClip
from engine.animation.evaluator.tables import MORPHS, ROTATION, SCALE, TRANSLATION, Sections
from engine.core.arrays import Bools, Floats, Ints
from engine.core.simd import WIDTH

_NOISE = 4e-6
"""A spread that only a file's rounding made, as a share of the joint's translation, rotation or scale."""
_PROPERTIES = slice(TRANSLATION, ROTATION), slice(ROTATION, SCALE), slice(SCALE, MORPHS)


@dataclass(frozen=True, eq=False)
class Packing:
    clips: tuple[BakedClip, ...]
    sections: Sections
    slots: Ints
    """Where each number of a packed pose stands in a whole one."""
    fixed: Floats
    """A whole pose, for all the other numbers."""

    @cached_property
    def keys(self) -> Floats:
        """Of all its clips, end to end."""
        return self.packed(*(clip.keys for clip in self.clips))

    def packed(self, *wholes: Floats) -> Floats:
        """Arrays of whole poses, end to end."""
        parts = [poses.reshape(len(poses), self.fixed.size).take(self.slots, axis=1) for poses in wholes]
        return np.concatenate(parts, out=aligned_poses(sum(map(len, parts)), len(self.slots)))

    def lay_over(self, wholes: Floats, packed: Floats) -> None:
        wholes.reshape(len(wholes), self.fixed.size)[:, self.slots] = packed


_shared: weakref.WeakValueDictionary[object, Packing] = weakref.WeakValueDictionary()
"""Keys are nearly all of a graph's memory, so graphs that play the same clips share them."""


def packing_for(clips: tuple[BakedClip, ...], plain: frozenset[BakedClip], added: frozenset[BakedClip]) -> Packing:
    """A number is fixed where the `plain` clips all agree on it, and the `added` ones leave it alone."""
    if (packing := _shared.get((clips, plain, added))) is None:
        bounds = np.concatenate([clip.bounds for clip in plain])
        fixed = (bounds.min(axis=0) + bounds.max(axis=0)) / 2
        differences = np.concatenate([no_difference(fixed)[None], *(clip.bounds for clip in added)])
        varies = np.maximum(np.ptp(bounds, axis=0), np.ptp(differences, axis=0)) > _NOISE * _sizes(fixed)
        packing = _shared[clips, plain, added] = Packing(clips, *_slots(varies), fixed)
    return packing


def no_difference(like: Floats) -> Floats:
    """The whole pose that changes nothing when it is added."""
    pose = np.zeros_like(like)
    pose[ROTATION + 3 : MORPHS] = 1
    return pose


def _sizes(pose: Floats) -> Floats:
    sizes = np.abs(pose)
    for channels in _PROPERTIES:
        sizes[channels] = sizes[channels].max(axis=0)
    sizes[SCALE:MORPHS] = np.minimum(np.abs(pose[SCALE:MORPHS]), 1)  # as a difference, a scale is a ratio
    return sizes


def _slots(varies: Bools) -> tuple[Sections, Ints]:
    lanes, found = varies.shape[1], np.flatnonzero(varies)
    turning = _filled_out(np.flatnonzero(varies[ROTATION:SCALE].any(axis=0)))
    scales = _filled_out(found[(found >= SCALE * lanes) & (found < MORPHS * lanes)])
    offsets = _filled_out(found[(found < ROTATION * lanes) | (found >= MORPHS * lanes)])
    slots = np.concatenate([*(channel * lanes + turning for channel in range(ROTATION, SCALE)), scales, offsets])
    return Sections(len(turning), len(slots) - len(offsets)), slots.astype(np.int64)


def _filled_out(indices: Ints) -> Ints:
    return np.resize(indices, -(-len(indices) // WIDTH) * WIDTH)
