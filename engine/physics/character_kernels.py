"""One tick of every character: steer, jump, move through the solids, turn."""

import math

from engine.core import quat, vec
from engine.core.arrays import Record, Records
from engine.core.kernel import kernel, part
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import set_world_pose, world_pose
from engine.physics.contact import floor_under, is_slippery, obstacle
from engine.physics.query_kernels import SolidView

TOUCHING = 0.01
"""Metres over the ground that count as on it."""
SNAP = 0.25
"""Metres that the ground may drop in one step, beyond the slope limit, with the character staying on it."""
TELEPORT = 1.0
"""Being put further away than this is a fresh start; anything less is a nudge, which keeps its motion."""
TERMINAL_SPEED = 55.0
TURN_EASING = 0.05
"""Seconds: the time constant with which a turn ends."""
MAX_SUBSTEPS = 64
SLIDE_ATTEMPTS = 3
STALL = 0.2
"""Metres that a slide must keep covering to count as one."""


@part
def _level(v: Vec) -> Vec:
    return v[0], 0.0, v[2]


@part
def _notice_being_moved(solids: SolidView, body: Record, transform: Record, feet: Vec) -> Vec:
    """Takes in what was done to the character, or to the ground under it, since its last tick."""
    moved, floor = vec.sub(feet, vec.load(body.left_at)), floor_under(solids, feet)[0]
    if vec.length(moved) > TELEPORT:
        vec.store(body.motion, vec.ZERO)
        body.grounded, body.sliding, body.coyote_left = feet[1] - floor <= TOUCHING, False, 0.0
        transform.has_previous = False
    elif feet[1] - floor > (TOUCHING if moved[1] > 1e-6 else SNAP):
        body.grounded = False
    return feet[0], floor if body.grounded else max(feet[1], floor), feet[2]


@part
def _steer(body: Record, seconds: float) -> None:
    if body.root_driven and not body.sliding:
        body.motion[0], body.motion[2] = body.root_step[0] / seconds, body.root_step[2] / seconds
    elif not body.sliding:
        pace, current = body.run_speed if body.running else body.walk_speed, _level(vec.load(body.motion))
        wanted = vec.scale(vec.load(body.wish), pace)
        speed = vec.length(current)
        if speed > body.walk_speed + 1e-9:
            pace = max(pace, body.run_speed, speed)
        change = pace * seconds / max(body.acceleration_time, 1e-9) * (1.0 if body.grounded else body.air_control)
        gap = vec.distance(wanted, current)
        body.motion[0], _, body.motion[2] = wanted if gap <= change else vec.lerp(current, wanted, change / gap)


@part
def _jump(body: Record, seconds: float) -> None:
    can_jump = body.grounded or body.coyote_left > 1e-9
    body.jumped = body.jump_asked > 0.0 and can_jump and body.jump_height > 0.0
    body.coyote_left = body.coyote_time if body.grounded else max(body.coyote_left - seconds, 0.0)
    body.jump_asked = max(body.jump_asked - seconds, 0.0)
    if body.jumped:
        body.motion[1] = math.sqrt(2.0 * body.gravity * body.jump_height)
        body.grounded, body.sliding, body.jump_asked, body.coyote_left = False, False, 0.0, 0.0


@part
def _slide_along_obstacles(solids: SolidView, body: Record, feet: Vec, step: Vec) -> Vec:
    """What is left of a level `step`."""
    wanted = step
    for _ in range(SLIDE_ATTEMPTS):
        if vec.dot(step, wanted) <= vec.TINY**2:
            break
        into = obstacle(solids, body, feet, step)
        if into == vec.ZERO:
            return step
        step = vec.reject(step, into)
        # On the ground the motion is kept, so that the speed along a wall does not depend on the acceleration.
        if not body.grounded:
            motion = vec.load(body.motion)
            vec.store(body.motion, vec.along(motion, into, -max(vec.dot(motion, into), 0.0)))
    return vec.ZERO


@part
def _along_slope(solids: SolidView, body: Record, feet: Vec, step: Vec) -> Vec:
    """A level `step` shortened so that its length is measured along the ground."""
    normal = floor_under(solids, feet)[1]
    rise = min(abs(vec.dot(step, normal)) / normal[1], body.max_rise * vec.length(step))
    return vec.scale(step, vec.length(step) / math.hypot(vec.length(step), rise)) if rise > 0.0 else step


@part
def _stay_on_ground(solids: SolidView, body: Record, feet: Vec, stride: float) -> Vec:
    floor, normal = floor_under(solids, feet)
    if feet[1] - floor > SNAP + stride * body.max_rise or is_slippery(solids, body, feet, normal):
        body.grounded = False
        return feet[0], max(feet[1], floor), feet[2]
    return feet[0], floor, feet[2]


@part
def _fall(solids: SolidView, body: Record, feet: Vec, seconds: float) -> Vec:
    before = body.motion[1]
    body.motion[1] = max(before - body.gravity * seconds, -TERMINAL_SPEED)
    y = feet[1] + (before + body.motion[1]) * 0.5 * seconds  # the mean speed makes the arc exact
    floor, normal = floor_under(solids, feet)
    if y > floor:
        body.sliding = body.sliding and y - floor < SNAP and is_slippery(solids, body, feet, normal)
        return feet[0], y, feet[2]
    body.sliding = is_slippery(solids, body, feet, normal)
    if body.sliding:
        motion = vec.load(body.motion)
        vec.store(body.motion, vec.along(motion, normal, -min(vec.dot(motion, normal), 0.0)))
    elif body.motion[1] <= 0.0:  # while still rising, a jump up a hill skims it
        body.grounded, body.landed, body.landing_speed, body.motion[1] = True, True, -body.motion[1], 0.0
    return feet[0], floor, feet[2]


@part
def _travel(solids: SolidView, body: Record, feet: Vec, seconds: float) -> Vec:
    """In steps of at most half the radius, so that nothing thin is stepped over."""
    distance = vec.length(_level(vec.load(body.motion))) * seconds
    steps = 1 + int(min(2.0 * distance / body.radius, MAX_SUBSTEPS - 1.0))
    for _ in range(steps):
        step = vec.scale(_level(vec.load(body.motion)), seconds / steps)
        if body.grounded and not body.root_driven:
            step = _along_slope(solids, body, feet, step)
        step = _slide_along_obstacles(solids, body, feet, step)
        feet = vec.add(feet, step)
        if body.grounded:
            feet = _stay_on_ground(solids, body, feet, vec.length(step))
        else:
            feet = _fall(solids, body, feet, seconds / steps)
    return feet


@part
def _notice_being_wedged(body: Record, feet: Vec, seconds: float) -> None:
    if vec.distance(feet, vec.load(body.stalled_at)) > STALL:
        vec.store(body.stalled_at, feet)
        body.stalled, body.wedged = 0.0, False
    elif not body.grounded:
        body.stalled += seconds
        pull = body.gravity * max(body.max_rise / math.hypot(1.0, body.max_rise), 0.05)
        # The gentlest possible slide would have gone four times as far by now.
        body.wedged = 0.5 * pull * body.stalled**2 > 4.0 * STALL


@part
def _turn(body: Record, rotation: Quat, seconds: float) -> Quat:
    turn = body.root_turn if body.root_driven else 0.0
    x, _, z = vec.load(body.facing) if vec.load(body.facing) != vec.ZERO else vec.load(body.wish)
    if x != 0.0 or z != 0.0:
        gap = quat.wrap_angle(math.atan2(x, z) - quat.yaw_of(rotation) - turn)
        eased = gap if abs(gap) < 1e-3 else gap * vec.approach(seconds, TURN_EASING)
        turn += vec.clamp(eased, -body.turn_speed * seconds, body.turn_speed * seconds)
    return quat.mul(quat.about(vec.Y, turn), rotation) if turn != 0.0 else rotation


@kernel
def move_characters(characters: Records, transforms: Records, solids: SolidView, seconds: float) -> int:
    """Returns how many jumped or landed."""
    eventful = 0
    for row in range(len(characters)):
        body = characters[row]
        if not body.alive:
            continue
        if not math.isfinite(body.root_step[0] + body.root_step[2] + body.root_turn):
            body.root_step[0] = body.root_step[2] = body.root_turn = 0.0
        start, rotation, _ = world_pose(transforms, body.transform)
        start = _notice_being_moved(solids, body, transforms[body.transform], start)
        body.landed = False
        _steer(body, seconds)
        _jump(body, seconds)
        feet = _travel(solids, body, start, seconds)
        _notice_being_wedged(body, feet, seconds)
        set_world_pose(transforms, body.transform, feet, _turn(body, rotation, seconds))
        vec.store(body.velocity, vec.scale(vec.sub(feet, start), 1.0 / seconds))
        vec.store(body.left_at, feet)
        vec.store(body.root_step, vec.ZERO)
        body.root_turn = 0.0
        eventful += 1 if body.jumped or body.landed else 0
    return eventful
