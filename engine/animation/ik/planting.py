"""Foot IK, second half: on the ground that the rays found, lift and tilt each foot, lower the hips, bend the legs."""

import math

from engine.animation.ik.footholds import (
    AT_LANDING,
    RAYS_PER_FOOT,
    UNDER_ANKLE,
    UNDER_BALL,
    Footing,
    Walk,
    count_planted,
    to_ball,
)
from engine.animation.ik.goals import Placement, to_entity, to_world
from engine.animation.ik.tables import Stage
from engine.animation.ik.two_bone import bend_limb, swung_bend
from engine.animation.joints import move_joints, origin_of, point_on, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.transform_kernels import world_pose

# Lengths are shares of the leg's.
_STRAIGHTEST = 0.995
_MOST_DROP = 0.45
_MOST_LIFT = 0.6
_MOST_LUNGE = 0.08  # a foot that is pushing off lifts, rather than pull the hips down further
_MOST_HOVER = 0.06  # a planted sole that the clip leaves higher than this is standing on something of its own
_RESTEP_HEIGHT = 0.06
_CLEARANCE = 0.025
_CLIMB = 1.5  # how high a moving foot must be, for each unit that it moves in a tick
_STEEPEST = math.cos(math.radians(50))
_TILT_SECONDS, _SWING_SECONDS, _FIRM_SECONDS, _RISE_SECONDS = 0.05, 0.03, 0.03, 0.08


@kernel
def plant_feet(
    stage: Stage, walk: Walk, footing: Footing, hits: Records, transforms: Records, body: tuple[int, int]
) -> None:
    """`body` is the range of joints that is lowered."""
    for row in range(len(stage.instances)):
        status, stance, feet = stage.status[row], footing.stances[row], footing.feet[row]
        if status.weight == 0.0:
            stance.drop = 0.0
            continue
        joints, placement = (
            stage.matrices[stage.instances[row].pose],
            world_pose(transforms, stage.instances[row].transform),
        )
        drop = 0.0
        for index in range(len(feet)):
            foot, limb, leg = feet[index], walk.limbs[index], walk.legs[index]
            _lift(foot, leg, joints[limb.tip], placement, hits[(row * len(feet) + index) * RAYS_PER_FOOT :])
            needed = _drop_needed(foot, limb, leg, joints)
            drop = max(drop, needed)
            if foot.on_ball and foot.swing < 0.5 and needed > _MOST_LUNGE * leg.length and count_planted(feet) > 1:
                foot.lifted_early = True
        stance.drop = max(drop, stance.drop + (drop - stance.drop) * vec.approach(TICK_SECONDS, _RISE_SECONDS))
        move_joints(joints, body[0], body[1], quat.IDENTITY, vec.ZERO, (0.0, -stance.drop * status.weight, 0.0))
        for index in range(len(feet)):
            foot, limb = feet[index], walk.limbs[index]
            lowered = stance.drop * status.weight if body[0] <= limb.tip < body[1] else 0.0
            _place(foot, limb, joints, lowered, status.weight)
            status.miss = max(status.miss, vec.distance(origin_of(joints[limb.tip]), vec.load(foot.goal)))


@inline
def _lift(foot: Record, leg: Record, joint: Floats, placement: Placement, hits: Records) -> None:
    """Settles the goal's height, and the tilt for the next tick."""
    ankle, ball = vec.load(foot.goal), point_on(joint, leg.ball)
    normal = quat.rotate(quat.inverse(placement[1]), vec.load(hits[UNDER_ANKLE].normal))
    normal = normal if hits[UNDER_ANKLE].hit and normal[1] > _STEEPEST else vec.Y
    if not foot.known:
        quat.store(foot.turn, quat.between(vec.Y, normal))
    tilt = vec.lerp(vec.load(foot.normal), normal, vec.approach(TICK_SECONDS, _TILT_SECONDS) if foot.known else 1.0)
    vec.store(foot.normal, tilt)

    firm = vec.approach(TICK_SECONDS, _FIRM_SECONDS) if foot.known else 1.0
    foot.firmness += ((1.0 if foot.planted else 0.0) - foot.firmness) * firm
    hover = min(point_on(joint, leg.heel)[1], point_on(joint, leg.toe)[1])
    sunk = min(hover, _MOST_HOVER * leg.length) * foot.firmness if hover > 0.0 else hover

    # The clip's heights above its floor become distances from the slope.
    reach = to_ball(foot, leg, joint)
    under_ankle = _height(hits[UNDER_ANKLE], placement, 0.0)
    by_ankle = under_ankle + (ankle[1] - sunk) / tilt[1]
    by_ball = _height(hits[UNDER_BALL], placement, under_ankle) + (ball[1] - sunk) / tilt[1] - reach[1]
    ground = max(by_ankle, by_ball) - ankle[1]
    if not foot.planted:
        if hits[AT_LANDING].hit:  # an even slope lifts the foot as it goes; a step must be met early
            ahead = vec.sub(to_entity(placement, vec.load(hits[AT_LANDING].point)), (ankle[0], under_ankle, ankle[2]))
            rise = min(vec.dot(ahead, tilt) / tilt[1], ahead[1])
            ground += vec.clamp(rise, 0.0, _MOST_LIFT * leg.length / 2.0) * vec.smoothstep(foot.swing * 1.5)
        if foot.known:  # a foot that moves is clear of the ground, or it would seem to slide
            moved = min(_moved(placement, foot.ankle_at, ankle), _moved(placement, foot.ball_at, vec.add(ankle, reach)))
            ground += max(min(_CLIMB * moved, _CLEARANCE * leg.length) - (_joint_clearance(leg, joint) - sunk), 0.0)
        ground += _RESTEP_HEIGHT * leg.length * math.sin(math.pi * foot.restep)
        if foot.known and ground < foot.ground:  # off the edge of a step, come down gently
            ground = foot.ground + (ground - foot.ground) * max(
                vec.approach(TICK_SECONDS, _SWING_SECONDS), foot.swing**4
            )
    foot.ground = vec.clamp(ground, -_MOST_DROP * leg.length, _MOST_LIFT * leg.length)
    foot.goal[1] += foot.ground
    foot.known = True
    vec.store(foot.ankle_at, to_world(placement, vec.load(foot.goal)))
    vec.store(foot.ball_at, to_world(placement, vec.add(vec.load(foot.goal), reach)))


@inline
def _joint_clearance(leg: Record, joint: Floats) -> float:
    """How far the ankle and the ball both are above where they stand when the foot is flat on the clip's floor."""
    ankle, ball = origin_of(joint), point_on(joint, leg.ball)
    ankle_height = vec.distance(ankle, point_on(joint, leg.heel))
    return min(ankle[1] - ankle_height, ball[1] - vec.distance(ball, point_on(joint, leg.toe)))


@inline
def _moved(placement: Placement, before: Floats, now: Vec) -> float:
    x, _, z = vec.sub(now, to_entity(placement, vec.load(before)))
    return math.hypot(x, z)


@inline
def _height(hit: Record, placement: Placement, missed: float) -> float:
    return to_entity(placement, vec.load(hit.point))[1] if hit.hit else missed


@inline
def _drop_needed(foot: Record, limb: Record, leg: Record, joints: Floats) -> float:
    """How far the hip must come down for the foot to reach. A swinging foot has a say as it nears its landing."""
    hip, knee, ankle = origin_of(joints[limb.upper]), origin_of(joints[limb.middle]), origin_of(joints[limb.tip])
    longest = max(_STRAIGHTEST * (vec.distance(hip, knee) + vec.distance(knee, ankle)), vec.distance(hip, ankle))
    x, y, z = vec.sub(hip, vec.load(foot.goal))
    needed = y - math.sqrt(max(longest * longest - x * x - z * z, 0.0))
    return min(needed, float(_MOST_DROP * leg.length)) * (1.0 if foot.planted else vec.smoothstep(foot.swing))


@inline
def _place(foot: Record, limb: Record, joints: Floats, lowered: float, weight: float) -> None:
    animated = rotation_of(joints[limb.tip])
    goal = vec.lerp(vec.add(origin_of(joints[limb.tip]), (0.0, lowered, 0.0)), vec.load(foot.goal), weight)
    axis, bend, _ = swung_bend(joints, limb, goal)
    bend = vec.unit(vec.reject(quat.rotate(quat.about(vec.Y, foot.yaw * weight / 2.0), bend), axis), bend)
    bend_limb(joints, limb, goal, axis, bend, 0.0, 1.0)
    wanted = quat.mul(quat.nlerp(quat.IDENTITY, quat.load(foot.turn), weight), animated)
    ankle, turn = origin_of(joints[limb.tip]), quat.mul(wanted, quat.inverse(rotation_of(joints[limb.tip])))
    is_attached = limb.middle <= limb.tip < limb.middle_end  # some rigs hang their feet from the root
    move_joints(joints, limb.tip, limb.tip_end, turn, ankle, vec.ZERO if is_attached else vec.sub(goal, ankle))
