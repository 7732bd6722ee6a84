"""`Solids`: queries against everything solid in a world."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats, Ints, Records
from engine.ecs.rows import NO_ROW
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import BodyView
from engine.physics.layers import (
    EVERY_LAYER,
    NOT_SOLID,
    SOLID,
    TERRAIN,
    VOXELS,
    CollisionLayers,
    Filter,
    LayerNames,
    passes,
)
from engine.physics.query_kernels import cast_at_voxels, overlap_bodies, sweep_at_bodies, sweep_at_ground
from engine.physics.scenery import Scenery
from engine.terrain.casting import cast_many_at_ground
from engine.terrain.rays import HIT, NO_ENTITY, Hits, prepare_rays
from engine.terrain.surface import Ground
from engine.terrain.terrain import Terrains, ground_height
from engine.voxels.cells import VoxelView
from engine.voxels.store import Volumes

__all__ = ["Hits", "Overlaps", "Solids"]

MAX_RADIUS = 1e6
_MISS = np.array((False, NO_ENTITY, math.inf, math.nan, math.nan), HIT)
_NO_REACH = np.zeros(1)


class Overlaps(Hits):
    """A row for each entity that each query overlaps, by query and then deepest first.

    `distance` is minus the depth, `normal` is the way out, and `point` is on the entity.
    """

    def __init__(self, records: Records, query: Ints, queries: int) -> None:
        self.records, self.shape = records, (len(records),)
        self.query = query
        """Which of the centres each row is for, counted through the whole batch."""
        self.counts = np.bincount(query, minlength=queries)
        """For each centre, how many entities it overlaps."""

    def __len__(self) -> int:
        return len(self.records)


class Caster(NamedTuple):
    """All that a query looks in, until anything moves. Threads may share one. A None spares a kernel that part."""

    chosen: Filter
    ground: Ground
    voxels: VoxelView | None
    bodies: BodyView | None

    def cast(self, starts: Floats, ways: Floats, limits: Floats, hits: Records) -> None:
        """The arrays are as `prepare_rays` gives them."""
        chosen, ground, voxels, bodies = self
        if len(ground.patches):
            cast_many_at_ground(ground, starts, ways, limits, hits)
        else:
            hits[:] = _MISS
        if voxels:
            cast_at_voxels(voxels, chosen[2], starts, ways, limits, hits)
        if bodies:
            sweep_at_bodies(bodies, chosen, 0.0, 0.0, starts, ways, limits, hits)


class Solids:
    """A resource: `world.resource(Solids)`. Queries are in world space, and see things where they are now.

    Each looks in `layers`, by default all but `characters` and `triggers`, less those in `ignore`. It passes through
    the entity `exclude` and, if that has no parent, through all that hangs from it.
    """

    def __init__(self, world: World) -> None:
        self._world, self.terrains = world, world.resource(Terrains)
        self.volumes = world.resource(Volumes)
        self.bodies = world.resource(Bodies)
        self._layers, self._scenery = world.resource(CollisionLayers), world.resource(Scenery)
        self._still = False
        self._view: BodyView | None = None
        self._casters: dict[tuple[Filter, bool], Caster] = {}

    def raycast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike = math.inf,
        out: Hits | None = None,
        *,
        layers: LayerNames | None = None,
        ignore: LayerNames = (),
        exclude: Entity | None = None,
    ) -> Hits:
        """The first solid along each ray. Origins and directions are [..., 3], and broadcast; `out` is reused."""
        starts, ways, limits, hits = prepare_rays(origins, directions, max_distance, out)
        self.caster(self.filter(layers, ignore, exclude)).cast(starts, ways, limits, hits.records)
        return hits

    def sphere_cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        radius: float,
        max_distance: ArrayLike = math.inf,
        out: Hits | None = None,
        *,
        height: float = 0.0,
        layers: LayerNames | None = None,
        ignore: LayerNames = (),
        exclude: Entity | None = None,
    ) -> Hits:
        """How far each sphere's centre goes before it touches, and where. With a `height`, an upright capsule's."""
        half, radius = _capsule(radius, height)
        starts, ways, limits, hits = prepare_rays(origins, directions, max_distance, out)
        chosen, ground, voxels, bodies = self.caster(self.filter(layers, ignore, exclude), for_shapes=True)
        hits.records[:] = _MISS
        if len(ground.patches):
            sweep_at_ground(ground, half, radius, starts, ways, limits, hits.records)
            np.maximum(hits.records["distance"], 0.0, out=hits.records["distance"])
        if bodies:
            sweep_at_bodies(bodies, chosen, half, radius, starts, ways, limits, hits.records)
        if voxels:  # for one that starts buried
            cast_at_voxels(voxels, chosen[2], starts, ways, np.minimum(limits, 0.0), hits.records)
        return hits

    def overlap(
        self,
        centers: ArrayLike,
        radius: float,
        *,
        height: float = 0.0,
        layers: LayerNames | None = None,
        ignore: LayerNames = (),
        exclude: Entity | None = None,
    ) -> Overlaps:
        """Everything that spheres at `centers`, [..., 3], reach into. With a `height`, they are upright capsules."""
        half, radius = _capsule(radius, height)
        starts, ways, _, _ = prepare_rays(centers, (0, -1, 0), 0.0, None)
        chosen, ground, voxels, bodies = self.caster(self.filter(layers, ignore, exclude), for_shapes=True)
        buried, each = np.full(len(starts), _MISS), np.arange(len(starts))
        if voxels:
            cast_at_voxels(voxels, chosen[2], starts, ways, _NO_REACH, buried)
        buried["distance"][buried["hit"]] = -radius
        found: list[tuple[Records, Ints]] = [(buried, each)]
        for row in np.flatnonzero(ground.patches["alive"]):
            found.append((np.full(len(starts), _MISS), each))
            alone = Ground(ground.patches[row : row + 1], ground.samples)
            sweep_at_ground(alone, half, radius, starts, ways, _NO_REACH, found[-1][0])
        if bodies:
            found.append(_overlap_bodies(bodies, chosen, half, radius, starts))
        hits, queries = map(np.concatenate, zip(*found, strict=True))
        return _one_for_each_entity(hits, queries, len(starts))

    def ground_height(self, x: ArrayLike, z: ArrayLike) -> Any:
        """Of the highest terrain there or, off every map, of the nearest edge. With no terrain it is -inf."""
        return ground_height(self.terrains.view(), x, z)

    @contextmanager
    def standing_still(self) -> Iterator[None]:
        """A promise that no body moves, comes or goes within the block, so that only its first query checks."""
        outer, self._still = self._still, True
        try:
            yield
        finally:
            self._still, self._view, self._casters = outer, None, {}

    def view(self, chosen: Filter) -> BodyView | None:
        """The broad phase for kernels, or None if nothing in it passes the filter."""
        live = self.bodies.live
        self._scenery.update_trunks()
        if passes(VOXELS, chosen):
            self._scenery.update_voxels()
        else:
            self._scenery.forget_deleted_voxels()
        if not self.bodies.has_any(chosen):
            return None
        view = self._view if self._view and live == self.bodies.live else self.bodies.view()
        self._view = view if self._still else None
        return view

    def caster(self, chosen: Filter = SOLID, for_shapes: bool = False) -> Caster:
        """For a kernel that makes its own queries. Rays walk the cells of voxels; shapes need their surfaces too."""
        if self._still and (caster := self._casters.get((chosen, for_shapes))):
            return caster
        voxels = self.volumes.view() if self.volumes.live and passes(VOXELS, chosen) else None
        of_bodies = chosen if for_shapes else (chosen[0], chosen[1] | VOXELS, chosen[2])
        caster = Caster(of_bodies, self._ground(chosen), voxels, self.view(of_bodies))
        if self._still:
            self._casters[chosen, for_shapes] = caster
        return caster

    def filter(
        self, layers: LayerNames | None = None, ignore: LayerNames = (), exclude: Entity | None = None
    ) -> Filter:
        """A query's keywords, as `caster` and `view` take them."""
        if exclude is not None:
            self._world.check_own(exclude)
        skipped, own = self._layers.mask(ignore) if ignore else 0, exclude[Transform].row if exclude else NO_ROW
        return (EVERY_LAYER, skipped | NOT_SOLID, own) if layers is None else (self._layers.mask(layers), skipped, own)

    def _ground(self, chosen: Filter) -> Ground:
        patches, samples = ground = self.terrains.view()
        if not (self.terrains.live and passes(TERRAIN, chosen)):
            return Ground(patches[:0], samples)
        if chosen[2] == NO_ROW or chosen[2] not in (transforms := self.terrains.columns["transform"]).tolist():
            return ground
        return Ground(patches[transforms != chosen[2]], samples)


def _capsule(radius: float, height: float) -> tuple[float, float]:
    """Half its axis, and its radius."""
    if not (0 <= radius <= MAX_RADIUS and 0 <= height <= MAX_RADIUS):
        raise ValueError(f"radius and height are from 0 to {MAX_RADIUS:,.0f} m, not {radius} and {height}")
    return float(max(height / 2 - radius, 0)), float(radius)


def _overlap_bodies(
    view: BodyView, chosen: Filter, half: float, radius: float, centers: Floats
) -> tuple[Records, Ints]:
    room = 64 + 2 * len(centers)
    while True:
        hits, queries = np.empty(room, HIT), np.empty(room, np.int64)
        room = overlap_bodies(view, chosen, half, radius, centers, hits, queries)
        if room <= len(hits):
            return hits[:room], queries[:room]


def _one_for_each_entity(hits: Records, queries: Ints, count: int) -> Overlaps:
    rows = np.flatnonzero(hits["hit"] & np.signbit(hits["distance"]))
    rows = rows[np.lexsort((hits["entity"][rows], hits["distance"][rows], queries[rows]))]
    pairs = queries[rows] * (hits["entity"].max(initial=0) + 1) + hits["entity"][rows]
    rows = rows[np.sort(np.unique(pairs, return_index=True)[1])]
    return Overlaps(hits[rows].astype(HIT), queries[rows], count)
