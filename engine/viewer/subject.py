"""The model that is being viewed: its clips, its bones, and how much room each clip needs."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from engine.animation.clips.library import load_take
from engine.animation.clips.schema import ClipConfig
from engine.assets.clip import Clip
from engine.assets.rig import Rig, RigConfig, load_rig
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError

MEASURED_POSES = 7
TRAVEL_SAMPLES = 32
TRAVELING = 0.5
"""A clip whose root strays further than this share of the model's size is kept over the middle of the floor."""


@dataclass(frozen=True)
class Motion:
    """A clip on the model's own skeleton, or None for the rest pose. Places are in the entity's space."""

    clip: Clip | None
    follows: int | None = None
    """The node that is kept over the origin."""

    @property
    def duration(self) -> float:
        return self.clip.duration if self.clip else 0.0


class Subject:
    def __init__(self, file: Path, clips_from: Path | None) -> None:
        self.rig: Rig = load_rig(RigConfig.parse(file))
        self.model, self._clips_from = self.rig.model, clips_from
        self._source = load_rig(RigConfig.parse(clips_from)).model if clips_from else self.model
        if clips_from and not self._source.clips:
            raise DataError("this file has no clips", clips_from)
        names = [clip.name[:200] for clip in self._source.clips]
        self.clip_names = [name or f"Clip {index}" for index, name in enumerate(names)]
        self.motion = lru_cache(None)(self._motion)
        self.bounds = lru_cache(None)(self._bounds)

    def clip_index(self, name: str) -> int:
        """By name, or by number."""
        return self._source.clips.index(self._source.find_clip(name))

    @cached_property
    def joints(self) -> list[int]:
        """Those of its skins or, with no skin, every node."""
        skinned = {int(joint) for skin in self.model.skins for joint in skin.joints}
        return sorted(skinned) or list(range(len(self.model.skeleton.names)))

    @cached_property
    def bones(self) -> Ints:
        """[count, 2]: each joint after the nearest joint above it, or after itself."""
        joints, lineage = set(self.joints), self.model.skeleton.lineage
        above = [next((node for node in lineage(joint)[-2::-1] if node in joints), joint) for joint in self.joints]
        return np.array([above, self.joints], np.int64).T

    def pose(self, motion: Motion, time: float) -> tuple[Floats, Floats]:
        """Matrices [nodes, 4, 4] and morph weights, from the clip's exact keys."""
        pose = self.model.pose(motion.clip, time)
        matrices = self.rig.root @ pose.matrices
        if motion.follows is not None:
            matrices[:, ::2, 3] -= matrices[motion.follows, ::2, 3]
        return matrices, pose.morphs

    def _motion(self, index: int | None) -> Motion:
        if index is None:
            return Motion(None)
        clip = self._source.clips[index]
        if self._clips_from:
            # A number is read as a name first, so a clip goes by its name wherever that finds it.
            by_name = clip.name and self._source.find_clip(clip.name) is clip
            config = ClipConfig.parse({"file": self._clips_from, "clip": clip.name if by_name else index})
            clip = load_take(self.clip_names[index], config, self.rig).clip
        if not self.joints or not (self.model.skins or self.model.is_capture or self.rig.is_humanoid):
            return Motion(clip)
        root = self.rig.roles.get("hips", self.joints[0])
        path = self.rig.root @ self.model.trace(clip, np.linspace(0, clip.duration, TRAVEL_SAMPLES), [root])[:, 0]
        size = np.ptp(self._points(Motion(clip), 0.0), axis=0).max()
        return Motion(clip, root if np.abs(path[:, ::2, 3]).max() > TRAVELING * size else None)

    def _bounds(self, motion: Motion) -> Floats:
        """[2, 3]: the least and greatest corners over the clip."""
        times = np.linspace(0, motion.duration, MEASURED_POSES if motion.duration else 1)
        points = np.concatenate([self._points(motion, time) for time in times])
        return np.array([points.min(axis=0), points.max(axis=0)])

    def _points(self, motion: Motion, time: float) -> Floats:
        """Its vertices or, with none, its joints."""
        matrices, morphs = self.pose(motion, time)
        meshes = [part.deform(mesh, matrices, morphs) for part in self.model.parts for mesh in part.primitives]
        points = np.concatenate(meshes) if meshes else matrices[:, :3, 3]
        points = points[np.isfinite(points).all(axis=1)]
        return points if len(points) else np.zeros((1, 3))
