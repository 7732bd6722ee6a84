"""The first stage of a tick for every character: where it is, and how it wants to move."""

import math

from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose
from engine.physics.contact import NO_PLATFORM, SNAP, TOUCHING, floor_under, level
from engine.terrain.surface import Ground

TELEPORT = 1.0
"""Being put further away than this is a fresh start; anything less is a nudge, which keeps its motion."""


@inline
def _notice_being_moved(ground: Ground, body: Record, transform: Record, feet: Vec) -> Vec:
    """Takes in what was done to the character, or to the terrain under it, since its last tick."""
    moved, (floor, normal) = vec.sub(feet, vec.load(body.left_at)), floor_under(ground, feet)
    if vec.length(moved) > TELEPORT:
        _come_to_rest(body)
        body.grounded, transform.has_previous = feet[1] - floor <= TOUCHING, False
    elif body.platform != NO_PLATFORM:
        body.unsettled |= moved[1] > 1e-6
    elif feet[1] - floor > (TOUCHING if moved[1] > 1e-6 or body.unsettled else SNAP):
        body.grounded = False
    if not body.grounded or body.platform != NO_PLATFORM:
        return feet[0], max(feet[1], floor), feet[2]
    body.floor_height = floor
    vec.store(body.floor_normal, normal)
    return feet[0], floor, feet[2]


@inline
def _come_to_rest(body: Record) -> None:
    for axis in range(3):
        body.motion[axis] = body.drift[axis] = body.velocity[axis] = 0.0
    body.sliding, body.coyote_left, body.platform, body.unsettled = False, 0.0, NO_PLATFORM, True


@inline
def _steer(body: Record, seconds: float) -> None:
    if body.root_driven and not body.sliding:
        body.motion[0], body.motion[2] = body.root_step[0] / seconds, body.root_step[2] / seconds
    elif not body.sliding:
        pace, current = body.run_speed if body.running else body.walk_speed, level(vec.load(body.motion))
        wanted = vec.scale(vec.load(body.wish), pace)
        speed = vec.length(current)
        if speed > body.walk_speed + 1e-9:
            pace = max(pace, body.run_speed, speed)
        change = pace * seconds / max(body.acceleration_time, 1e-9) * (1.0 if body.grounded else body.air_control)
        gap = vec.distance(wanted, current)
        body.motion[0], _, body.motion[2] = wanted if gap <= change else vec.lerp(current, wanted, change / gap)


@inline
def _jump(body: Record, seconds: float) -> None:
    can_jump = body.grounded or body.coyote_left > 1e-9
    body.jumped = body.jump_asked > 0.0 and can_jump and body.jump_height > 0.0
    body.coyote_left = body.coyote_time if body.grounded else max(body.coyote_left - seconds, 0.0)
    body.jump_asked = max(body.jump_asked - seconds, 0.0)
    if body.jumped:
        body.motion[1] = math.sqrt(2.0 * body.gravity * body.jump_height)
        body.grounded, body.sliding, body.jump_asked, body.coyote_left = False, False, 0.0, 0.0


@kernel
def steer_characters(characters: Records, transforms: Records, ground: Ground, seconds: float) -> None:
    for row in range(len(characters)):
        body = characters[row]
        if not body.alive:
            continue
        if not (body.enabled and math.isfinite(body.root_step[0] + body.root_step[2] + body.root_turn)):
            body.root_step[0] = body.root_step[2] = body.root_turn = 0.0
        feet, _, _ = world_pose(transforms, body.transform)
        body.jumped = body.landed = False
        if body.enabled:
            feet = _notice_being_moved(ground, body, transforms[body.transform], feet)
            _steer(body, seconds)
            _jump(body, seconds)
        else:
            _come_to_rest(body)
            body.jump_asked = 0.0
        for axis in range(3):
            body.feet[axis], body.shove[axis] = feet[axis], 0.0
