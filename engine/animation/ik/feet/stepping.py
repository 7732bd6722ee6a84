"""Before the rays: where on the level each foot is.

A planted foot is pinned to its support by its ankle or, once its heel has lifted, by its ball. That leaves it at an
offset from the animated foot. In the swing, the offset goes smoothly over to the one that lands it on its foothold.
"""

import math

from engine.animation.ik.feet.body import follow_body
from engine.animation.ik.feet.cadence import ease_cadence, hasten_clips
from engine.animation.ik.feet.contacts import Contact, blended_contact
from engine.animation.ik.feet.easing import arrival_rate, limited
from engine.animation.ik.feet.fetching import prefetch_walker
from engine.animation.ik.feet.footholds import expected_fit
from engine.animation.ik.feet.jumps import is_outrun, steadied
from engine.animation.ik.feet.limiter import jolt_for
from engine.animation.ik.feet.probes import aim_rays, place_probes
from engine.animation.ik.feet.supports import NO_SUPPORT, support_move
from engine.animation.ik.feet.tables import ANKLE, KNEE, Rays, Scene, Walk, Walkers
from engine.animation.ik.goals import Placement, to_entity
from engine.animation.ik.tables import Task
from engine.animation.ik.two_bone import softened
from engine.animation.joints import origin_of, point_on
from engine.animation.shift import body_pose
from engine.core import quat, simd, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

# Lengths are shares of the leg's.
_MOST_OFFSET = 0.45
_UNTIDY = 0.06
_NUDGE = 0.35
_HEEL_LIFTED = 0.015
_LEFT_BEHIND = 0.25
_STANDING, _STROLLING = 0.25, 1.0  # legs a second
_OWN_STEP_HEIGHT = 0.06
_SPREAD, _SOFT_SPREAD = 0.55, 0.25  # of the level reach that the animation leaves a leg
_SWERVE = 150.0  # step heights a second squared
_MOST_YAW = math.radians(50)
_YAW_SECONDS = 0.1
_EARLY = 0.15
_OFFSET_SECONDS = 0.3
_OWN_STEP_SECONDS = 0.25
_BOUND_SECONDS, _CARRY_SECONDS, _LEAST_SWING = 0.3, 0.05, 0.08


@kernel
def step_feet(
    task: Task,
    walk: Walk,
    walkers: Walkers,
    scene: Scene,
    nodes: Records,
    node_states: Records,
    probes: Records,
    rays: Rays,
    seconds: float,
) -> int:
    """Moves each foot on the level, and aims the rays that find the ground for it. Returns how many rays there are."""
    count = 0
    for row in range(len(task.instances)):
        instance, status = task.instances[row], task.status[row]
        stance, motion, feet = walkers.stances[row], walkers.motions[row], walkers.feet[row]
        motion.has_survey = False
        if not instance.alive:
            continue
        placement = body_pose(scene.transforms, instance)
        if status.weight == 0.0 or not follow_body(
            walkers, row, instance, placement, scene, walk.legs[0].length, seconds
        ):
            status.weight, stance.known, stance.eases_in = 0.0, False, instance.unposed == 0
            if stance.haste > 0.0:
                stance.haste = 0.0
                hasten_clips(walk, nodes, node_states[row], 0.0)
            continue
        prefetch_walker(task, walk, walkers, row + 1)
        simd.prefetch(node_states, row + 1)
        joints, cycle = task.matrices[instance.pose], 0.0
        first, motion.weight, motion.jolt = count, status.weight, jolt_for(walk.legs[0].length, seconds)
        for index in range(len(feet)):
            foot, stride, leg, limb = feet[index], walkers.strides[row, index], walk.legs[index], walk.limbs[index]
            contact = blended_contact(walk, nodes, node_states[row], index, motion.running > 0.0, seconds)
            hip, joint, cycle = origin_of(joints[limb.upper]), joints[limb.tip], contact.cycle
            vec.store(stride.animated, origin_of(joint))
            if not stance.known:
                _start(foot, contact)
                if motion.snaps:
                    tracks = walkers.tracks[row, index]
                    tracks[ANKLE].known = tracks[KNEE].known = walkers.pelvises[row].known = False
            elif leg.is_matched:
                contact = steadied(contact, foot, leg, joint, placement, seconds)
            if len(feet) > 2:
                contact = _bounding(contact, foot, motion, seconds)
            if motion.anchored:
                _carry(foot, stride, motion, scene)
            _step(feet, index, stride, leg, stance, motion, contact, joint, hip, placement, walk.locks, seconds)
            stride.surveyed, stride.least_rate = foot.uneven and not foot.planted, -math.inf
            if stance.grounded:
                stride.first_ray, count = count, count + place_probes(probes[count:], foot, stride, leg)
                stride.end_ray, motion.has_survey = count, motion.has_survey or stride.surveyed
        aim_rays(rays, probes, first, count, motion, placement)
        if stance.tread > 0.0 or stance.haste > 0.0:
            ease_cadence(stance, motion, feet, cycle, walk, seconds)
            hasten_clips(walk, nodes, node_states[row], stance.haste)
        stance.known = True
    return count


@inline
def _start(foot: Record, contact: Contact) -> None:
    foot.planted, foot.uneven, foot.has_foothold, foot.roll = contact.is_down, False, False, 0.0
    foot.lift = foot.hoist = foot.hip_rise = foot.yaw = foot.step_left = foot.pinned = 0.0
    for axis in range(2):
        foot.offset[axis] = foot.offset_rate[axis] = foot.fit[axis] = 0.0
    foot.support, foot.bounds, foot.carried = NO_SUPPORT, False, 0.0
    vec.store(foot.slope, vec.ZERO)


@inline
def _bounding(contact: Contact, foot: Record, motion: Record, seconds: float) -> Contact:
    """A gallop leaps what is uneven: the foot's landing keeps receding, until it has a whole swing on even ground."""
    is_late = foot.bounds and (contact.is_down or contact.to_landing < _LEAST_SWING)
    foot.bounds = motion.gallops and (is_late or (foot.uneven and not (foot.planted and contact.is_down)))
    foot.carried += ((1.0 if foot.bounds else 0.0) - foot.carried) * vec.approach(seconds, _CARRY_SECONDS)
    return Contact(False, _BOUND_SECONDS, _BOUND_SECONDS, contact.cycle, vec.ZERO) if foot.bounds else contact


@inline
def _carry(foot: Record, stride: Record, motion: Record, scene: Scene) -> None:
    """A planted foot goes with what it stands on, and any other with whatever carries the body."""
    move, turn = vec.load(motion.carried), quat.IDENTITY
    if foot.planted and foot.support != NO_SUPPORT:
        move, turn = support_move(foot, stride, scene, vec.load(foot.ankle_at))
    to_ball = quat.rotate(turn, vec.sub(vec.load(foot.ball_at), vec.load(foot.ankle_at)))
    vec.store(foot.ankle_at, vec.add(vec.load(foot.ankle_at), move))
    vec.store(foot.ball_at, vec.add(vec.load(foot.ankle_at), to_ball))
    vec.store(foot.heading, quat.rotate(turn, vec.load(foot.heading)))
    vec.store(foot.foothold, vec.add(vec.load(foot.foothold), move))


@inline
def _step(
    feet: Records,
    index: int,
    stride: Record,
    leg: Record,
    stance: Record,
    motion: Record,
    contact: Contact,
    joint: Floats,
    hip: Vec,
    placement: Placement,
    locks: bool,
    seconds: float,
) -> None:
    foot, animated, velocity = feet[index], origin_of(joint), vec.load(motion.velocity)
    ankle_was, ball_was = to_entity(placement, vec.load(foot.ankle_at)), to_entity(placement, vec.load(foot.ball_at))
    slipped = vec.distance(ankle_was, vec.along(vec.load(foot.ankle), velocity, -seconds))
    anchored = motion.anchored and slipped < _NUDGE * leg.length * max(60.0 * seconds, 1.0)
    stride.anchored = anchored
    if anchored:
        sunk = ankle_was[1] - foot.ankle[1]
        foot.sole, foot.wanted, foot.datum = foot.sole + sunk, foot.wanted + sunk, foot.datum + sunk
    else:
        foot.offset_rate[0] = foot.offset_rate[1] = foot.yaw_rate = 0.0
        foot.has_foothold = False

    was_planted = foot.planted
    foot.step_left = max(foot.step_left - seconds, 0.0) if contact.is_down else 0.0
    foot.planted = contact.is_down and foot.step_left == 0.0
    is_pinned = anchored and locks and was_planted and foot.planted
    foot.pinned = foot.pinned + seconds if was_planted and foot.planted else 0.0
    if is_pinned:
        x, _, z = to_entity(placement, vec.add(placement[0], vec.load(foot.heading)))
        yaw = math.atan2(x, z)
    else:
        yaw = foot.yaw + arrival_rate(-foot.yaw, foot.yaw_rate, _YAW_SECONDS, seconds) * seconds
    yaw = vec.clamp(yaw, -_MOST_YAW, _MOST_YAW)
    foot.yaw, foot.yaw_rate = yaw, (yaw - foot.yaw) / seconds
    turn = quat.mul(quat.between(vec.Y, (-foot.slope[0], 1.0, -foot.slope[2])), quat.about(vec.Y, yaw))
    flat_to_ball = vec.sub(point_on(joint, leg.ball), animated)
    to_ball = quat.rotate(turn, flat_to_ball)
    quat.store(stride.turn, turn)
    vec.store(stride.to_ball, to_ball)

    spread = _level_distance(animated, hip)
    spare = max(leg.length - spread, 0.0)
    if is_pinned:
        on_ball = foot.roll > 0.0 or leg.ball_height - leg.ankle_height - flat_to_ball[1] > _HEEL_LIFTED * leg.length
        pin = vec.sub(ball_was, to_ball) if on_ball else ankle_was
        _set_offset(foot, pin[0] - animated[0], pin[2] - animated[2], seconds)
        is_too_far = _level_distance(pin, hip) > max(
            spread + _SPREAD * spare, _level_distance(vec.load(foot.ankle), hip)
        )
        if is_too_far or _needs_step(feet, index, leg, motion):
            foot.planted, foot.step_left = False, _OWN_STEP_SECONDS
            foot.datum_rate = 27.0 / 4.0 * _OWN_STEP_HEIGHT * leg.length / _OWN_STEP_SECONDS  # a cubic's highest point

    is_own_step = foot.step_left > 0.0
    stride.to_landing = foot.step_left if is_own_step else contact.to_landing if not foot.planted else 0.0
    stride.to_lift = stride.to_landing if is_own_step else contact.to_lift
    landing = vec.add(animated, contact.remaining) if not (is_own_step or foot.planted) else animated
    ahead = vec.unit((velocity[0], 0.0, velocity[2]), vec.load(leg.forward))
    stride.shortening = vec.dot(vec.sub(landing, hip), ahead) * stance.haste / (1.0 + stance.haste)
    x, _, z = vec.along(landing, velocity, stride.to_landing)
    vec.store(stride.landing, (x, 0.0, z))
    vec.store(stride.axis, ahead if motion.speed > _STANDING * leg.length else vec.load(leg.forward))

    if not is_pinned and (locks or not foot.planted):
        if not was_planted or not foot.planted:
            fit = expected_fit(foot, stride, leg, placement) if locks else vec.ZERO
            foot.fit[0], foot.fit[1] = fit[0], fit[2]
        if anchored:
            _swing(foot, stride, leg, motion, ankle_was, seconds)
    foot.offset[0], foot.offset[1] = foot.offset[0] * motion.kept, foot.offset[1] * motion.kept
    foot.has_foothold = foot.has_foothold and not foot.planted

    x, z = animated[0] + foot.offset[0], animated[2] + foot.offset[1]
    if not (is_pinned and foot.planted):
        distance = _level_distance((x, 0.0, z), hip)
        within = softened(distance, spread + (_SPREAD + _SOFT_SPREAD) * spare, _SOFT_SPREAD * spare)
        x, _, z = vec.lerp(hip, (x, 0.0, z), within / max(distance, vec.TINY))
    if foot.planted and not was_planted:  # or its pin would seem to cover the rest in a tick, and fling its next step
        foot.offset[0], foot.offset[1] = x - animated[0], z - animated[2]
    if anchored and not foot.planted:
        foot.sole += foot.hoist
    ankle = x, animated[1], z
    vec.store(foot.ankle, ankle)

    moved = vec.sub(ankle, ankle_was), vec.sub(vec.add(ankle, to_ball), ball_was)
    on_ankle = foot.roll == 0.0 and _level_distance(moved[0], vec.ZERO) < _level_distance(moved[1], vec.ZERO)
    least = moved[0] if on_ankle else moved[1]
    vec.store(stride.moved, (least[0], 0.0, least[2]) if anchored else vec.ZERO)
    behind = vec.dot(vec.sub(hip, ankle), ahead) / (_LEFT_BEHIND * leg.length)
    stride.headroom = hip[1] - leg.ankle_height
    stride.trailing = vec.smoothstep(behind) * vec.smoothstep(motion.speed / (_STROLLING * leg.length))


@inline
def _swing(foot: Record, stride: Record, leg: Record, motion: Record, ankle_was: Vec, seconds: float) -> None:
    time_left, most = min(stride.to_landing, _OFFSET_SECONDS), _SWERVE * motion.step_height * seconds
    early = vec.ZERO
    if foot.has_foothold:  # going down, it must be past the last edge in time to drop
        descent = vec.smoothstep(foot.overhang / (_EARLY * leg.length))
        early = vec.scale(vec.load(stride.axis), _EARLY * leg.length * descent)
    for axis in range(2):
        gap, rate = foot.fit[axis] - foot.offset[axis], foot.offset_rate[axis]
        wanted = arrival_rate(gap + early[2 * axis], rate, time_left, seconds)
        foot.offset_rate[axis] = limited(wanted, foot.offset_rate[axis], most)
        foot.offset[axis] += foot.offset_rate[axis] * seconds
    if foot.has_foothold:  # some clips swing a foot past its landing and draw it back, which would kick the next riser
        ahead, offset = vec.load(stride.axis), (foot.offset[0], 0.0, foot.offset[1])
        ankle = vec.add(vec.load(stride.animated), offset)
        past = vec.dot(vec.sub(ankle, vec.add(vec.load(stride.landing), (foot.fit[0], 0.0, foot.fit[1]))), ahead)
        held = max(min(past, vec.dot(vec.sub(ankle, ankle_was), ahead)), 0.0)
        foot.offset[0], _, foot.offset[1] = vec.along(offset, ahead, -held)


@inline
def _set_offset(foot: Record, x: float, z: float, seconds: float) -> None:
    foot.offset_rate[0], foot.offset_rate[1] = (x - foot.offset[0]) / seconds, (z - foot.offset[1]) / seconds
    foot.offset[0], foot.offset[1] = x, z


@inline
def _needs_step(feet: Records, index: int, leg: Record, motion: Record) -> bool:
    """Whether a planted foot is too far from where it belongs. A standing body tidies its feet, one at a time."""
    foot = feet[index]
    if leg.is_matched and is_outrun(foot, leg):
        return True
    astray = vec.length((foot.offset[0] - foot.fit[0], 0.0, foot.offset[1] - foot.fit[1])) / leg.length
    tidies = motion.speed < _STANDING * leg.length
    for other in range(len(feet)):
        tidies = tidies and feet[other].planted
    return bool(astray > _MOST_OFFSET or (tidies and (astray > _UNTIDY or abs(foot.yaw) > _MOST_YAW / 2.0)))


@inline
def _level_distance(a: Vec, b: Vec) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[2] - b[2]) ** 2)
