"""A character's capsule against bodies: moving until it touches, sliding along them, and getting out of them."""

import math
from typing import NamedTuple

from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import BodyView
from engine.physics.contact import SLOPE_TOLERANCE, TOUCHING, above_terrain, level, slide_along_terrain, stop_against
from engine.physics.convex import MAY_LEAVE, MAY_NOT_LEAVE, Capsule
from engine.physics.layers import EVERY_LAYER, NOT_SOLID, Filter
from engine.physics.sweeps import sweep
from engine.terrain.surface import Ground

SKIN = 1e-3
"""A capsule this much thinner decides what is hit, so that the seams of a floor or wall that it touches never are."""
SLIDE_ATTEMPTS = 5
PUSH_ATTEMPTS = 12
ESCAPE_ATTEMPTS = 250
_ESCAPES = ((1.0, 0.0, 0.0), (-1.0, 0.0, 0.0), (0.0, 0.0, 1.0), (0.0, 0.0, -1.0), (0.0, 1.0, 0.0))


class Advance(NamedTuple):
    """A straight move, in the world."""

    feet: Vec
    """Where it ends."""
    share: float
    """Of the move, at which something was touched; inf if nothing was. The rest describe that touch."""
    normal: Vec
    point: Vec
    body: int


class Slide(NamedTuple):
    feet: Vec
    """Where it ends, in the world."""
    blocked: bool
    """Whether a wall was in the way."""


@inline
def solid_to(body: Record, passed: int) -> Filter:
    return EVERY_LAYER, body.skipped | NOT_SOLID, passed


@inline
def capsule_at(body: Record, feet: Vec, thinner: float) -> Capsule:
    half = max(body.height * 0.5 - body.radius, 0.0)
    return Capsule((feet[0], feet[1] + half + body.radius, feet[2]), half, body.radius - thinner)


@inline
def is_walkable(body: Record, normal: Vec) -> bool:
    return bool(math.hypot(normal[0], normal[2]) <= (body.max_rise + SLOPE_TOLERANCE) * normal[1])


@inline
def advance(view: BodyView, body: Record, passed: int, feet: Vec, step: Vec) -> Advance:
    """A straight `step` from `feet`, both in the world, through all but the bodies of the transform `passed`."""
    length, direction, skin = vec.length(step), vec.unit(step, vec.Y), min(SKIN, body.radius * 0.01)
    thin = capsule_at(body, feet, skin)
    distance, normal, point, row = sweep(view, solid_to(body, passed), thin, direction, length + 4.0 * skin, MAY_LEAVE)
    if distance < math.inf:
        distance = max(distance + skin / min(vec.dot(direction, normal), -vec.TINY), 0.0)
    if distance >= length:
        return Advance(vec.add(feet, step), math.inf, normal, point, row)
    return Advance(vec.along(feet, direction, distance), distance / length, normal, point, row)


@kernel
def slide(ground: Ground, view: BodyView, body: Record, feet: Vec, wanted: Vec) -> Slide:
    """A level step in the world, up ramps and along walls."""
    start, step, blocked = feet, wanted, False
    for _ in range(SLIDE_ATTEMPTS):
        if vec.dot(step, wanted) <= vec.TINY**2:
            break
        feet, share, normal, _, _ = advance(view, body, body.transform, feet, step)
        if share == math.inf:
            break
        step = vec.scale(level(step), 1.0 - share)
        if is_walkable(body, normal):
            step = step[0], max(-vec.dot(step, normal) / normal[1], 0.0), step[2]
        else:
            wall, blocked = vec.unit(level(normal), vec.scale(vec.unit(step, vec.X), -1.0)), True
            step = vec.reject(step, wall)
            if not body.grounded:
                stop_against(body, wall)
    taken = level(vec.sub(feet, start))
    if blocked and slide_along_terrain(ground, body, start, taken) != taken:
        return Slide(start, blocked)  # in a corner between a wall and the terrain
    return Slide(feet, blocked)


@inline
def push_out(ground: Ground, view: BodyView, body: Record, start: Vec) -> Vec:
    """Out of whatever has moved into it, by the shortest way. If it is crushed, to the nearest free place."""
    feet, chosen = start, solid_to(body, body.transform)
    for attempt in range(PUSH_ATTEMPTS + ESCAPE_ATTEMPTS):
        gap, normal, _, _ = sweep(view, chosen, capsule_at(body, feet, 0.0), vec.ZERO, 0.0, MAY_NOT_LEAVE)
        if gap > (-1e-6 if attempt < PUSH_ATTEMPTS - 1 else -SKIN):
            body.displaced |= vec.distance(feet, start) > TOUCHING
            return feet
        if attempt < PUSH_ATTEMPTS:
            feet = vec.along(feet, normal, -gap)
        else:
            tried = attempt - PUSH_ATTEMPTS
            feet = vec.along(start, _ESCAPES[tried % 5], TOUCHING * math.exp(0.22 * (tried // 5)))
        feet = above_terrain(ground, feet)
    return start
