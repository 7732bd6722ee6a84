"""A character against terrain: what it can stand on, and what stops it."""

import math
from typing import NamedTuple

from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.terrain.surface import Ground, ground_at, ground_level

SLOPE_TOLERANCE = 1e-4
"""So that rounding never makes a slope of exactly the limit too steep."""
NO_PLATFORM = -1
TOUCHING = 0.01
"""Metres over the ground that count as on it."""
SNAP = 0.25
"""Metres that the ground may drop in one step, beyond the slope limit, with the character staying on it."""
SLIDE_ATTEMPTS = 3
_EDGE_PROBE = 1e-4


class Floor(NamedTuple):
    """The terrain at one place, in the world."""

    height: float
    normal: Vec


@inline
def level(v: Vec) -> Vec:
    return v[0], 0.0, v[2]


@inline
def stop_against(body: Record, normal: Vec) -> None:
    """Takes out of its motion whatever goes into a surface."""
    motion = vec.load(body.motion)
    vec.store(body.motion, vec.along(motion, normal, -min(vec.dot(motion, normal), 0.0)))


@inline
def floor_under(ground: Ground, feet: Vec) -> Floor:
    """What feet at that place in the world would rest on. Terrain is solid all the way down."""
    height, normal, _ = ground_at(ground, feet[0], feet[2])
    return Floor(height, normal)


@inline
def height_under(ground: Ground, feet: Vec) -> float:
    """That of `floor_under`."""
    return ground_level(ground, feet[0], feet[2])[0]


@inline
def above_terrain(ground: Ground, feet: Vec) -> Vec:
    """A place in the world, raised to the terrain if it is under it."""
    return feet[0], max(feet[1], height_under(ground, feet)), feet[2]


@inline
def _off_map(ground: Ground, x: float, z: float) -> float:
    """Metres to the nearest terrain, on the level."""
    return ground_level(ground, x, z)[1]


@kernel
def mean_slope(ground: Ground, feet: Vec, radius: float) -> Vec:
    """The level vector of rise per metre across a footprint, in which smaller bumps average out."""
    x, _, z = feet
    east, west = ground_level(ground, x + radius, z)[0], ground_level(ground, x - radius, z)[0]
    south, north = ground_level(ground, x, z + radius)[0], ground_level(ground, x, z - radius)[0]
    if not math.isfinite(east + west + south + north):
        return vec.ZERO
    return (east - west) / (2.0 * radius), 0.0, (south - north) / (2.0 * radius)


@inline
def is_slippery(ground: Ground, body: Record, feet: Vec, normal: Vec) -> bool:
    """Whether both the triangle and the whole footprint are past the slope limit, with somewhere lower to slide to."""
    limit: float = body.max_rise + SLOPE_TOLERANCE
    if body.wedged or vec.length(level(normal)) <= limit * normal[1]:
        return False
    slope = mean_slope(ground, feet, body.radius)
    below = height_under(ground, vec.along(feet, vec.unit(slope, vec.ZERO), -body.radius))
    drop: float = body.radius * limit * 0.5
    return vec.length(slope) > limit and height_under(ground, feet) - below > drop


@inline
def _past_edge(ground: Ground, feet: Vec, to: Vec) -> Vec:
    """The level direction off the map if going `to` there leads further from all terrain, or else zero."""
    x, _, z = to
    outside = _off_map(ground, x, z)
    if not 0.0 < outside < math.inf or outside <= _off_map(ground, feet[0], feet[2]) + 1e-9:
        return vec.ZERO
    probe = min(_EDGE_PROBE, outside)
    along_x, along_z = _off_map(ground, x + probe, z), _off_map(ground, x, z + probe)
    return vec.unit(((along_x - outside) / probe, 0.0, (along_z - outside) / probe), vec.ZERO)


@inline
def _obstacle(ground: Ground, body: Record, feet: Vec, step: Vec) -> Vec:
    """The level unit direction into whatever stops a short level `step`, or zero if nothing does."""
    to = vec.add(feet, step)
    edge = _past_edge(ground, feet, to)
    if edge != vec.ZERO and body.platform == NO_PLATFORM:
        return edge
    slope, limit = mean_slope(ground, to, body.radius), body.max_rise + SLOPE_TOLERANCE
    if vec.length(slope) <= limit:
        return vec.ZERO
    uphill = vec.unit(slope, vec.ZERO)
    # The top of a cliff is steep on average too, but there the ground ahead is no higher than the feet.
    looms = height_under(ground, vec.along(to, uphill, body.radius)) - feet[1] > body.radius * limit
    return uphill if looms and vec.dot(step, uphill) > 1e-4 * vec.length(step) else vec.ZERO


@kernel
def slide_along_terrain(ground: Ground, body: Record, feet: Vec, step: Vec) -> Vec:
    """What is left of a level `step`."""
    wanted = step
    for _ in range(SLIDE_ATTEMPTS):
        if vec.dot(step, wanted) <= vec.TINY**2:
            break
        into = _obstacle(ground, body, feet, step)
        if into == vec.ZERO:
            return step
        step = vec.reject(step, into)
        # On the ground the motion is kept, so that the speed along a wall does not depend on the acceleration.
        if not body.grounded:
            stop_against(body, vec.scale(into, -1.0))
    return vec.ZERO
