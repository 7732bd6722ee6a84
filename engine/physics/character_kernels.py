"""The last stage of a tick for every character: move through the solids, and turn.

A `view` of None says that there is only terrain. Numba then compiles none of what bodies need.
"""

import math

from engine.core import quat, vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import set_world_pose, world_pose
from engine.physics.body_kernels import BodyView
from engine.physics.bumping import is_walkable, push_out, slide
from engine.physics.contact import NO_PLATFORM, SNAP, TOUCHING, height_under, level, slide_along_terrain, stop_against
from engine.physics.footing import AIR, FLOOR, STEEP, Footing, round_off, settle, stand, step_up
from engine.physics.riding import remember_platform, ride
from engine.terrain.surface import Ground

TERMINAL_SPEED = 55.0
TURN_EASING = 0.05
"""Seconds: the time constant with which a turn ends."""
MAX_SUBSTEPS = 64
STALL = 0.2
"""Metres that a slide must keep covering to count as one."""


@inline
def _substeps(body: Record, seconds: float) -> int:
    """Enough for each to be at most half the radius, so that no thin ridge of terrain is stepped over."""
    distance = vec.length(level(vec.load(body.motion))) * seconds
    return 1 + int(min(2.0 * distance / body.radius, MAX_SUBSTEPS - 1.0))


@inline
def _along_slope(body: Record, step: Vec) -> Vec:
    """A level `step` shortened so that its length is measured along the ground."""
    normal, length = vec.load(body.floor_normal), vec.length(step)
    rise = min(abs(vec.dot(step, normal)) / max(normal[1], vec.TINY), body.max_rise * length)
    return vec.scale(step, length / math.sqrt(length * length + rise * rise)) if rise > vec.TINY else step


@inline
def _fall(body: Record, seconds: float) -> float:
    """The metres that it rises. The mean speed makes the arc exact."""
    before = body.motion[1]
    body.motion[1] = max(before - body.gravity * seconds, -TERMINAL_SPEED)
    return float((before + body.motion[1]) * 0.5 * seconds)


@inline
def _arrive(view: BodyView | None, body: Record, moved: Vec, footing: Footing) -> Vec:
    """Takes in what was found over or under the place that it `moved` to. Returns where it ends."""
    feet, found, normal, floor, _ = footing
    if found == FLOOR:
        if not body.grounded and body.motion[1] <= 0.0:  # while still rising, a jump up a hill skims it
            body.grounded, body.landed, body.landing_speed, body.motion[1] = True, True, -body.motion[1], 0.0
        body.sliding = False
        stand(view, body, footing)
    elif body.grounded:
        body.grounded = False
        return moved if feet[1] < moved[1] else feet
    elif found == AIR:
        body.sliding = body.sliding and feet[1] - floor < SNAP and not is_walkable(body, normal)
    else:
        body.sliding = found == STEEP
        stop_against(body, normal)
    return feet


@inline
def take_step(ground: Ground, view: BodyView | None, body: Record, feet: Vec, step: Vec, seconds: float) -> Vec:
    """A short level `step`, and then up or down to the floor, or as gravity says."""
    moved, stride = vec.add(feet, step), vec.length(step)
    rise = -SNAP - stride * body.max_rise if body.grounded else _fall(body, seconds)
    if view is not None:
        moved, blocked = slide(ground, view, body, feet, step)
        if blocked and body.grounded:
            over = step_up(ground, view, body, feet, step, moved)
            if over.found == FLOOR:
                stand(view, body, over)
                return over.feet
        if body.grounded and body.platform != NO_PLATFORM:
            rise = min(rise, -body.step_height - TOUCHING)
    footing = settle(ground, view, body, moved, rise, stride if body.grounded else abs(rise))
    if footing.feet[1] < height_under(ground, footing.feet):
        return feet  # the terrain rises into a ceiling
    return _arrive(view, body, moved, footing)


@inline
def _find_feet(ground: Ground, view: BodyView | None, body: Record, feet: Vec) -> None:
    """Put on a floor, it stands there at once, with no landing."""
    if body.motion[1] <= 0.0:
        footing = settle(ground, view, body, feet, -TOUCHING, 0.0)
        body.grounded = footing.found == FLOOR or (body.grounded and body.platform == NO_PLATFORM)
        stand(view, body, footing)
        body.motion[1] = 0.0 if body.grounded else body.motion[1]


@inline
def _notice_being_wedged(body: Record, start: Vec, feet: Vec, seconds: float) -> None:
    if vec.load(body.shove) != vec.ZERO and vec.load(body.wish) == vec.ZERO:  # being jostled is not getting anywhere
        vec.store(body.stalled_at, vec.add(vec.load(body.stalled_at), level(vec.sub(feet, start))))
    if vec.distance(feet, vec.load(body.stalled_at)) > STALL:
        vec.store(body.stalled_at, feet)
        body.stalled, body.wedged = 0.0, False
    elif not body.grounded:
        body.stalled += seconds
        pull = body.gravity * max(body.max_rise / math.hypot(1.0, body.max_rise), 0.05)
        # The gentlest possible slide would have gone four times as far by now.
        body.wedged = 0.5 * pull * body.stalled**2 > 4.0 * STALL


@inline
def _turn(body: Record, rotation: Quat, seconds: float) -> Quat:
    turn = body.root_turn if body.root_driven else 0.0
    x, _, z = vec.load(body.facing) if vec.load(body.facing) != vec.ZERO else vec.load(body.wish)
    if (x != 0.0 or z != 0.0) and not (body.root_driven and body.root_steers):
        gap = quat.wrap_angle(math.atan2(x, z) - quat.yaw_of(rotation) - turn)
        eased = gap if abs(gap) < 1e-3 else gap * vec.approach(seconds, TURN_EASING)
        most = math.radians(body.turn_speed) * seconds
        turn += vec.clamp(eased, -most, most)
    return quat.mul(quat.about(vec.Y, turn), rotation) if turn != 0.0 else rotation


@kernel
def find_first_floors(characters: Records, transforms: Records, ground: Ground, view: BodyView) -> None:
    """Stands those that have just been made, or let go, on the bodies that they touch."""
    for row in range(len(characters)):
        body = characters[row]
        if body.alive and body.enabled and body.unsettled and not body.grounded:
            feet, _, _ = world_pose(transforms, body.transform)
            _find_feet(ground, view, body, feet)
            remember_platform(body, transforms)


@kernel
def move_characters(
    characters: Records, transforms: Records, ground: Ground, view: BodyView | None, seconds: float
) -> int:
    """Returns how many jumped or landed."""
    eventful = 0
    for row in range(len(characters)):
        body = characters[row]
        start = feet = vec.load(body.feet)
        if body.alive and body.enabled:
            position, rotation, _ = world_pose(transforms, body.transform)
            body.displaced, was_grounded = body.unsettled, body.grounded
            if view is not None:
                start, turn = ride(ground, view, body, transforms, start, seconds)
                start, rotation = push_out(ground, view, body, start), quat.mul(quat.about(vec.Y, turn), rotation)
                if body.unsettled:
                    _find_feet(ground, view, body, start)
            feet, steps, body.unsettled = start, _substeps(body, seconds), False
            for _ in range(steps):
                step = vec.scale(vec.along(vec.load(body.shove), level(vec.load(body.motion)), seconds), 1.0 / steps)
                step = _along_slope(body, step) if body.grounded and not body.root_driven else step
                feet = take_step(
                    ground, view, body, feet, slide_along_terrain(ground, body, feet, step), seconds / steps
                )
            if view is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
                if was_grounded and body.grounded and not body.displaced and level(feet) != level(start):
                    start = start[0], start[1] + max(position[1] - body.feet[1], 0.0), start[2]  # as it was rounded off
                    feet = round_off(ground, view, body, start[1], feet, level(vec.sub(feet, start)))
            remember_platform(body, transforms)
            _notice_being_wedged(body, start, feet, seconds)
            set_world_pose(transforms, body.transform, feet, _turn(body, rotation, seconds))
            eventful += 1 if body.jumped or body.landed else 0
        for axis in range(3):
            body.velocity[axis], body.left_at[axis] = (feet[axis] - start[axis]) / seconds, feet[axis]
            body.root_step[axis] = body.root_turn = 0.0
    return eventful
