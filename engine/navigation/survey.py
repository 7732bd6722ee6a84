"""Where a walker of some size can stand, on what, and at what cost."""

import math

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, Pixels, Records
from engine.core.kernel import kernel
from engine.ecs.rows import NO_ROW
from engine.ecs.world import World
from engine.navigation.config import NavigationConfig
from engine.navigation.lattice import BLOCKED, PLAIN
from engine.navigation.walker import Walker
from engine.navigation.water import water_bodies, water_depths
from engine.physics.layers import EVERY_LAYER, NOT_SOLID, Layers
from engine.physics.queries import Solids
from engine.terrain.surface import Ground, ground_at

STEEP, WET = 3, 3
"""What a metre is worth near the slope limit, where feet may slip, and in water that can be waded."""
NEAR_LIMIT = 0.8
MAX_STOREYS = 32
_SKIN = 0.005
_DOWN = (0.0, -1.0, 0.0)


def obstacles(world: World) -> tuple[Records, Bools]:
    """Every body of the broad phase, where it is now, and which of them paths must heed."""
    solids, skipped = world.resource(Solids), world.resource(Layers).mask(world.setting(NavigationConfig).ignore)
    skipped |= NOT_SOLID
    solids.view((EVERY_LAYER, skipped, NO_ROW))
    layers = solids.bodies.data["layers"]
    return solids.bodies.data, (layers != 0) & (layers & skipped == 0)


@kernel
def _sound_ground(ground: Ground, feet: Floats, reach: float, rises: Floats) -> None:
    """Set the y of `feet`, and the slope across a footprint as a character judges it; off the map, that is inf."""
    for i in range(len(feet)):
        x, z = feet[i, 0], feet[i, 2]
        feet[i, 1], _, outside = ground_at(ground, x, z)
        east = ground_at(ground, x + reach, z).height - ground_at(ground, x - reach, z).height
        south = ground_at(ground, x, z + reach).height - ground_at(ground, x, z - reach).height
        rises[i] = math.inf if outside > 0.0 else math.sqrt(east * east + south * south) / (2.0 * reach)


class Survey:
    """A node has one floor: the lowest that the walker can stand on, or the lowest that is not under a bridge."""

    def __init__(self, world: World, walker: Walker, cell: float) -> None:
        self._solids, self._config = world.resource(Solids), world.setting(NavigationConfig)
        self._walker, self._cell, self._waters = walker, cell, water_bodies(world)
        # Footprints that touch leave no gap between nodes in which a thin wall could hide.
        self._reach = max(walker.radius, 0.51 * cell)
        self._unseen = ("terrain", *self._config.ignore)
        bodies, heeded = obstacles(world)
        self._has_obstacles = bool(heeded.any())
        self._sky = float(bodies["high"][heeded, 1].max(initial=0.0)) + 1.0

    def over(self, xs: Floats, zs: Floats) -> tuple[Pixels, Floats]:
        """Costs and floor heights at [rows, columns] of neighbouring nodes, less the outermost all round."""
        feet, rises = np.column_stack([xs.ravel(), np.zeros(xs.size), zs.ravel()]), np.empty(xs.size)
        _sound_ground(self._solids.terrains.view(), feet, self._reach, rises)
        costs, on_map = self._costs(feet, rises), np.isfinite(rises) | (not self._solids.terrains.live)
        ground = feet[:, 1].copy()
        if self._has_obstacles:
            with self._solids.standing_still():
                lowest = self._lowest_floors(feet)
                costs[lowest > ground] = BLOCKED
                self._block_crowded(costs, feet)
                self._stand_on_solids(costs, feet, np.flatnonzero((costs == BLOCKED) & on_map), lowest)
            floors = feet[:, 1].reshape(xs.shape)
            self._block_ledges(costs.reshape(xs.shape), floors, floors > ground.reshape(xs.shape))
        return costs.reshape(xs.shape)[1:-1, 1:-1], feet[:, 1].reshape(xs.shape)[1:-1, 1:-1]

    def _costs(self, feet: Floats, rises: Floats) -> Pixels:
        depths, costs = water_depths(self._waters, feet), np.full(len(feet), PLAIN, np.uint8)
        costs[rises > NEAR_LIMIT * self._walker.max_rise] = STEEP
        costs[depths > 0] = WET
        costs[(rises > self._walker.max_rise + 1e-4) | (depths > self._config.wade)] = BLOCKED
        return costs

    def _above_all(self, feet: Floats) -> Floats:
        return np.column_stack([feet[:, 0], np.full(len(feet), self._sky), feet[:, 2]])

    def _lowest_floors(self, feet: Floats) -> Floats:
        if not self._config.bridges:
            return feet[:, 1].copy()
        decks = self._solids.raycast(self._above_all(feet), _DOWN, layers=self._config.bridges)
        return np.asarray(np.fmax(feet[:, 1], decks.point[:, 1] - _SKIN))

    def _block_crowded(self, costs: Pixels, feet: Floats) -> None:
        """Where there is no room for the walker's capsule, above what it can step over."""
        _, height, _, step = self._walker
        nodes, span = np.flatnonzero(costs), max(height - step, 2 * self._reach) - 2 * _SKIN
        centers = feet[nodes] + (0, step + _SKIN + span / 2, 0)
        crowded = self._solids.overlap(centers, self._reach - _SKIN, height=span, ignore=self._unseen).query
        costs[nodes[crowded]] = BLOCKED

    def _stand_on_solids(self, costs: Pixels, feet: Floats, nodes: Ints, lowest: Floats) -> None:
        """Work down through whatever is over those `nodes`, keeping the last floor that will do."""
        tops = self._above_all(feet[nodes])
        for _ in range(MAX_STOREYS):
            hits = self._solids.raycast(tops, _DOWN, tops[:, 1] - lowest[nodes], ignore=(*self._unseen, "trunks"))
            nodes, tops, normals = nodes[hits.hit], hits.point[hits.hit], hits.normal[hits.hit]
            if not len(nodes):
                return
            found = self._costs(tops, np.hypot(normals[:, 0], normals[:, 2]) / np.maximum(normals[:, 1], 1e-9))
            found[(hits.distance[hits.hit] == 0) | (normals[:, 1] <= 0)] = BLOCKED
            self._block_crowded(found, tops)
            self._block_brinks(found, tops)
            fit = found != BLOCKED
            costs[nodes[fit]], feet[nodes[fit]] = found[fit], tops[fit]
            tops[:, 1] -= self._walker.height

    def _block_brinks(self, costs: Pixels, feet: Floats) -> None:
        """Where part of the footprint is over a drop."""
        give = max(self._walker.step_height, self._reach * self._walker.max_rise) + _SKIN
        for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            nodes = np.flatnonzero(costs)
            starts = feet[nodes] + (x * self._reach, give, z * self._reach)
            costs[nodes[~self._solids.raycast(starts, _DOWN, 2 * give, ignore=self._config.ignore).hit]] = BLOCKED

    def _block_ledges(self, costs: Pixels, floors: Floats, raised: Bools) -> None:
        """Where neighbours have chosen different storeys, the raised one gives way."""
        climb = self._walker.step_height + self._walker.max_rise * self._cell
        heights, ledges = np.where(costs != BLOCKED, floors, np.nan), np.zeros(costs.shape, bool)
        for axis in (0, 1):
            steep = abs(np.diff(heights, axis=axis, prepend=np.nan, append=np.nan)) > climb
            ledges |= np.delete(steep, 0, axis) | np.delete(steep, -1, axis)
        costs[ledges & raised] = BLOCKED
