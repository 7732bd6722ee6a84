"""Instances as flat arrays, culled and sorted into batches by one kernel call."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.render.frame import Frame
from engine.render.meshes import kernels
from engine.render.meshes.cache import LodChain, Submesh
from engine.render.meshes.kernels import CLUSTER, RECORD_ROWS


@dataclass(slots=True)
class Batch:
    """Instances at the same level of the same model, the nearest first."""

    submeshes: tuple[Submesh, ...]
    mirrored: bool
    records: Floats
    distances: Ints
    """In the steps of a sort key."""

    @property
    def metres(self) -> Floats:
        return np.asarray((self.distances / kernels.DISTANCE_STEPS) ** 2)

    @property
    def nearest(self) -> float:
        """Metres."""
        return (int(self.distances[0]) / kernels.DISTANCE_STEPS) ** 2


class Viewpoint(NamedTuple):
    """What levels of detail are chosen for."""

    eye: Floats
    pixels_per_metre: float


class InstanceTable:
    def __init__(self, count: int) -> None:
        """Fill in `records` and `local_spheres`, then `set_chains` and `place`."""
        self.records = np.zeros((count, RECORD_ROWS, 4), np.float32)
        self.local_spheres = np.zeros((count, 4), np.float32)
        self.spheres = np.zeros((count, 4), np.float32)
        self.shown = np.ones(count, bool)
        self.styles = np.zeros(count, np.int64)
        """The number of each one's material, or 0."""
        self.farthest = math.inf
        self.casts_shadows = True
        self._scales = np.zeros(count, np.float32)
        self._clusters = np.zeros((0, 4), np.float32)
        self._keys = np.zeros(count, np.int64)

    @property
    def owners(self) -> Floats:
        """In the table of entities, the transform's row of each."""
        return self.records[:, 4, 3]

    def set_chains(self, chains: Sequence[LodChain], chain_of: Ints) -> None:
        """Instance i is drawn with `chains[chain_of[i]]`."""
        self.chains, self.chain_of = chains, chain_of
        deforms = [
            any(each.poses or each.geometry.is_streamed or each.material.shader_cuts for each in chain[0].submeshes)
            for chain in chains
        ]
        self.is_posed = np.array(deforms, bool)[chain_of]
        """Whether its shape may change while it stands still."""
        self._levels = [level for chain in chains for level in chain]
        self.submeshes = [submesh for level in self._levels for submesh in level.submeshes]
        rows = [(level.until, level.next_error, level is chain[-1]) for chain in chains for level in chain]
        self._level_rows = np.array(rows, float).reshape(-1, 3)
        self._first_levels = np.cumsum([0, *map(len, chains)], dtype=np.int64)[chain_of]
        self._runs = np.zeros((2 * len(self._levels), 3), np.int64)

    def place(self) -> None:
        kernels.place_spheres(self.records, self.local_spheres, self.spheres, self._scales)

    def bound_clusters(self) -> None:
        """For instances that will not move, and whose neighbours in the table are neighbours in the world."""
        whole = self.spheres[: len(self.spheres) // CLUSTER * CLUSTER].reshape(-1, CLUSTER, 4)
        centers = (whole[..., :3].min(axis=1) + whole[..., :3].max(axis=1)) / 2
        radii = (np.linalg.norm(whole[..., :3] - centers[:, None], axis=-1) + whole[..., 3]).max(axis=1)
        self._clusters = np.column_stack([centers, radii]).astype(np.float32)

    def batches(
        self, frame: Frame, planes: Floats, among: Bools | None = None, viewpoint: Viewpoint | None = None
    ) -> list[Batch]:
        """What lies inside `planes`, at the level of detail that `viewpoint` or the frame's camera calls for."""
        if not len(self.records):
            return []
        eye, pixels_per_metre = viewpoint or (np.ascontiguousarray(frame.view.eye), frame.pixels_per_metre)
        metres_per_error = pixels_per_metre / max(frame.quality.lod_error, 1e-9)
        shown = self.shown if among is None else self.shown & among
        instances = self._clusters, self.spheres, self._scales, shown, self._first_levels, self._level_rows
        count = kernels.cull(*instances, planes, eye, float(self.farthest), metres_per_error, self._keys)
        if not count:
            return []
        self._keys[:count].sort()
        records, distances = np.empty((count, RECORD_ROWS, 4), np.float32), np.empty(count, np.int64)
        found = kernels.gather(self._keys, self.records, records, distances, self._runs)
        return [
            Batch(self._levels[number // 2].submeshes, bool(number % 2), records[start:end], distances[start:end])
            for number, start, end in self._runs[:found].tolist()
        ]
