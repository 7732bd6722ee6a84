"""An agent on a link. Jumps and drops are flown by its character, and a ladder carries it."""

import math

from engine.core import quat, vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline
from engine.core.vec import Vec
from engine.ecs.transform_kernels import set_world_pose
from engine.navigation.orders import JUMP, LADDER

CLEARANCE, LOFT = 0.3, 0.12
"""A jump peaks that many metres over its higher end, and that share of its length more."""
LANDED = 0.5
"""Metres from the end of a link that count as there."""
TIME_LIMIT = 4.0
"""Seconds that it keeps at a jump or a drop, beyond the time to walk that far."""


@inline
def _level_way(start: Vec, end: Vec) -> Vec:
    return end[0] - start[0], 0.0, end[2] - start[2]


@inline
def _climb(agent: Record, body: Record, transforms: Records, seconds: float) -> bool:
    """Across to the ladder, up or down it, and across to the end. `crossed` is in metres."""
    start, end = vec.load(agent.cross_from), vec.load(agent.cross_to)
    low, high = (start, end) if start[1] < end[1] else (end, start)
    agent.crossed += agent.climb_speed * seconds
    feet, left = start, agent.crossed
    for corner in ((low[0], start[1], low[2]), (low[0], end[1], low[2]), end):
        length = vec.distance(feet, corner)
        feet, left = vec.lerp(feet, corner, vec.clamp(left / max(length, vec.TINY), 0.0, 1.0)), left - length
    x, _, z = _level_way(low, high)
    set_world_pose(transforms, agent.transform, feet, quat.about(vec.Y, math.atan2(x, z)))
    body.enabled = left >= 0.0
    return bool(body.enabled)


@inline
def _fly(agent: Record, body: Record, feet: Vec, seconds: float) -> bool:
    """In the air it keeps the level speed that brings it down on the end. `crossed` is in seconds."""
    end, gravity = vec.load(agent.cross_to), max(body.gravity, vec.TINY)
    way, is_jump = _level_way(feet, end), agent.crossing == JUMP
    if is_jump and agent.crossed == 0.0:
        rise = max(end[1] - feet[1], 0.0) + CLEARANCE + LOFT * vec.length(way)
        body.motion[1], body.grounded, body.coyote_left = math.sqrt(2.0 * gravity * rise), False, 0.0
    agent.crossed += seconds
    is_there = vec.distance(feet, end) < LANDED
    is_down = body.grounded and (is_jump or is_there or feet[1] < 0.5 * (agent.cross_from[1] + end[1]))
    if is_down or agent.crossed > TIME_LIMIT + vec.distance(vec.load(agent.cross_from), end) / max(
        body.walk_speed, 0.1
    ):
        agent.setbacks += 0 if is_there else 1
        agent.asking |= agent.traveling and not is_there
        brake = min(body.walk_speed / max(math.hypot(body.motion[0], body.motion[2]), vec.TINY), 1.0)
        body.motion[0], body.motion[2] = body.motion[0] * brake, body.motion[2] * brake
        return True
    velocity = vec.scale(vec.unit(way, vec.ZERO), body.walk_speed)
    if not body.grounded:
        fall = math.sqrt(max(body.motion[1] ** 2 + 2.0 * gravity * (feet[1] - end[1]), 0.0))
        velocity = vec.scale(way, 1.0 / max((body.motion[1] + fall) / gravity, 0.1))
        body.motion[0], body.motion[2] = velocity[0], velocity[2]
    vec.store(body.wish, vec.scale(velocity, 1.0 / max(body.walk_speed, 1e-3)))
    return False


@inline
def cross(agent: Record, body: Record, transforms: Records, feet: Vec, seconds: float) -> None:
    if _climb(agent, body, transforms, seconds) if agent.crossing == LADDER else _fly(agent, body, feet, seconds):
        agent.left_link, agent.crossing, agent.watched, agent.meant = agent.crossing, 0, 0.0, 0.0
        agent.watched_from[0], agent.watched_from[1] = feet[0], feet[2]
