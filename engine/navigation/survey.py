"""What it costs a walker of some size to stand at each of many places."""

import math
from typing import NamedTuple

import numpy as np

from engine.atmosphere.water import Waters, footprint
from engine.core.arrays import Floats, Ints, Pixels, Records
from engine.core.kernel import kernel
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import World
from engine.navigation.config import NavigationConfig
from engine.navigation.lattice import BLOCKED, PLAIN
from engine.physics.queries import Solids
from engine.terrain.surface import Ground, ground_at

STEEP, WET = 3, 3
"""What a metre is worth near the slope limit, where feet may slip, and in water that can be waded."""
NEAR_LIMIT = 0.8
_SIZE_STEPS = np.array([0.05, 0.25, -0.01])


class Walker(NamedTuple):
    """All who round to the same one share a grid."""

    radius: float
    height: float
    max_rise: float
    """The tangent of the slope limit."""


def rounded_sizes(sizes: Floats) -> Floats:
    """[..., fields of `Walker`], each rounded to the safe side."""
    return np.asarray(np.ceil(sizes / _SIZE_STEPS - 1e-6) * _SIZE_STEPS)


def walker_sizes(characters: Records, rows: Ints) -> Floats:
    return rounded_sizes(np.array([characters[name][rows] for name in Walker._fields]).T)


def water_bodies(world: World) -> Floats:
    """[bodies, 8]: x, level, z, sine and cosine of the yaw, half the size each way, and depth."""
    owners, bodies = world.resource(Transforms).entities, []
    for water in world.resource(Waters).data:
        if water["alive"]:
            (x, level, z), turn, half = footprint(water, owners[water["transform"]][Transform].matrix)
            bodies.append((x, round(level, 1), z, *turn, *half, water["depth"]))  # a tide is not news on every tick
    return np.array(bodies, float).reshape(-1, 8)


@kernel
def _sound_ground(ground: Ground, xs: Floats, zs: Floats, reach: float, floors: Floats, rises: Floats) -> None:
    """Heights, and slopes across a footprint as a character judges them; off the map, the slope is inf."""
    for i in range(len(xs)):
        floors[i], _, outside = ground_at(ground, xs[i], zs[i])
        east = ground_at(ground, xs[i] + reach, zs[i])[0] - ground_at(ground, xs[i] - reach, zs[i])[0]
        south = ground_at(ground, xs[i], zs[i] + reach)[0] - ground_at(ground, xs[i], zs[i] - reach)[0]
        rises[i] = math.inf if outside > 0.0 else math.sqrt(east * east + south * south) / (2.0 * reach)


def survey(world: World, walker: Walker, cell: float, xs: Floats, zs: Floats) -> tuple[Pixels, Floats]:
    """The cost and the height of the floor at each (x, z)."""
    # Footprints that touch leave no gap between nodes in which a thin wall could hide.
    reach = max(walker.radius, 0.51 * cell)
    floors, rises = np.empty(len(xs)), np.empty(len(xs))
    _sound_ground(world.resource(Solids).terrains.view(), xs, zs, reach, floors, rises)
    depths = _water_depths(water_bodies(world), xs, floors, zs)
    costs = np.full(len(xs), PLAIN, np.uint8)
    costs[rises > NEAR_LIMIT * walker.max_rise] = STEEP
    costs[depths > 0] = WET
    costs[(rises > walker.max_rise + 1e-4) | (depths > world.setting(NavigationConfig).wade)] = BLOCKED
    return costs, floors


def _water_depths(bodies: Floats, xs: Floats, floors: Floats, zs: Floats) -> Floats:
    depths = np.zeros(len(xs))
    for x, level, z, sine, cosine, half_x, half_z, depth in bodies:
        across, along = (xs - x) * cosine - (zs - z) * sine, (xs - x) * sine + (zs - z) * cosine
        within = (abs(across) <= half_x) & (abs(along) <= half_z) & (floors >= level - depth)
        np.maximum(depths, level - floors, out=depths, where=within)
    return depths
