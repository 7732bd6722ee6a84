"""Instances as flat arrays, culled and sorted into batches by one kernel call."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.render.frame import Frame
from engine.render.light.zones import NOWHERE
from engine.render.meshes import kernels
from engine.render.meshes.cache import LodChain, Submesh
from engine.render.meshes.kernels import CLUSTER, RECORD_ROWS

LARGE_RADIUS = 2.5
"""Metres. What is posed and this large may be a house with a door."""


class Level(NamedTuple):
    """The submeshes of one level of detail, by the pass that draws them."""

    opaque: list[Submesh]
    blended: list[Submesh]
    casters: list[Submesh]


class Selection(NamedTuple):
    """The instances of a table that one view sees, batch by batch."""

    records: Floats
    distances: Ints
    """In the steps of a sort key."""
    batches: list[tuple[int, Level, bool, int, int, int]]
    """Each is one level of one model, the nearest first: that one's distance, whether mirrored, a start, an end, and
    the tier of lighting that it needs."""


class Viewpoint(NamedTuple):
    """What levels of detail are chosen for."""

    eye: Floats
    pixels_per_metre: float
    unseen_metres: float = 0.0
    """An error that does not show however near it is, as within a texel of the sun's shadows."""
    zones: Floats = NOWHERE
    """The spheres of `Zones`."""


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

    @property
    def is_figure(self) -> Bools:
        """Whether its shape may change, and it is too small to be a building."""
        return np.asarray(self.is_posed & (self.spheres[:, 3] < LARGE_RADIUS))

    def set_chains(self, chains: Sequence[LodChain], chain_of: Ints) -> None:
        """Instance i is drawn with `chains[chain_of[i]]`."""
        self.chains, self.chain_of = chains, chain_of
        deforms = [
            any(each.poses or each.geometry.is_streamed or each.material.shader_cuts for each in chain[0].submeshes)
            for chain in chains
        ]
        self.is_posed = np.array(deforms, bool)[chain_of]
        """Whether its shape may change while it stands still."""
        levels = [level for chain in chains for level in chain]
        self._levels = [_by_pass(level.submeshes) for level in levels]
        self.submeshes = [submesh for level in levels for submesh in level.submeshes]
        rows = [(level.until, level.next_error, level is chain[-1]) for chain in chains for level in chain]
        self._level_rows = np.array(rows, float).reshape(-1, 3)
        self._first_levels = np.cumsum([0, *map(len, chains)], dtype=np.int64)[chain_of]
        self._runs = np.zeros((2 * len(self._levels), 5), np.int64)

    def place(self) -> None:
        kernels.place_spheres(self.records, self.local_spheres, self.spheres, self._scales)

    def bound_clusters(self) -> None:
        """For instances that will not move, and whose neighbours in the table are neighbours in the world."""
        whole = self.spheres[: len(self.spheres) // CLUSTER * CLUSTER].reshape(-1, CLUSTER, 4)
        centers = (whole[..., :3].min(axis=1) + whole[..., :3].max(axis=1)) / 2
        radii = (np.linalg.norm(whole[..., :3] - centers[:, None], axis=-1) + whole[..., 3]).max(axis=1)
        self._clusters = np.column_stack([centers, radii]).astype(np.float32)

    def select(self, frame: Frame, planes: Floats, viewpoint: Viewpoint, among: Bools | None = None) -> list[Selection]:
        """What lies inside `planes`, if anything does, at the level of detail that `viewpoint` calls for."""
        if not len(self.records):
            return []
        eye, pixels_per_metre, unseen_metres, zones = viewpoint
        detail = float(self.farthest), pixels_per_metre / max(frame.quality.lod_error, 1e-9), unseen_metres
        shown = self.shown if among is None else self.shown & among
        instances = self._clusters, self.spheres, self._scales, shown, self._first_levels, self._level_rows
        if not (count := kernels.cull(*instances, planes, eye, *detail, self._keys)):
            return []
        self._keys[:count].sort()
        records, distances = np.empty((count, RECORD_ROWS, 4), np.float32), np.empty(count, np.int64)
        found = kernels.gather(self._keys, self.records, self.spheres, zones, records, distances, self._runs)
        batches = [
            (nearest, self._levels[number >> 1], number & 1 == 1, start, end, tier)
            for number, start, end, nearest, tier in self._runs[:found].tolist()
        ]
        return [Selection(records, distances, batches)]


def _by_pass(submeshes: tuple[Submesh, ...]) -> Level:
    return Level(
        [each for each in submeshes if each.material.look.alpha != "blend"],
        [each for each in submeshes if each.material.look.alpha == "blend"],
        [each for each in submeshes if each.casts],
    )
