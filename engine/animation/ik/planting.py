"""Foot IK, second half: on the ground that the rays found, lift and tilt each foot, lower the hips, bend the legs.

A leg that is too short for its place first raises its heel. The hips then drop, and the foot rises by what is left.
"""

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
from engine.animation.ik.tables import Task
from engine.animation.ik.two_bone import bend_limb, softened, swung_bend
from engine.animation.joints import move_joints, origin_of, point_on, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.transform_kernels import world_pose

# Lengths are shares of the leg's.
_STRAIGHTEST = 0.995
_MOST_DROP = 0.45
_MOST_LIFT = 0.6
_MOST_LUNGE = 0.08  # a foot that is pushing off lifts, rather than pull the hips down further
_MOST_WALKING_LUNGE = 0.2  # but a walker stays on it until the other lands
_MOST_HOVER = 0.06  # a planted sole that the clip leaves higher than this is standing on something of its own
_RESTEP_HEIGHT = 0.06
_CLEARANCE = 0.025
_CLIMB = 1.5  # how high a moving foot must be, for each unit that it moves in a tick
_MOST_ROLL = math.radians(40)
_ROLL_SHARE = 0.8  # of the way to upright, or into line with the hip: the last of it gains no length
_LEADING_SPARE = 0.4  # the share of its spare length that a leg may use up, unless it trails: a knee lands bent
_STEEPEST = math.cos(math.radians(50))
_TILT_SECONDS, _SWING_SECONDS, _FIRM_SECONDS, _RISE_SECONDS = 0.05, 0.03, 0.03, 0.08


@kernel
def plant_feet(
    task: Task, walk: Walk, footing: Footing, hits: Records, transforms: Records, body: tuple[int, int]
) -> None:
    """`body` is the range of joints that is lowered."""
    for row in range(len(task.instances)):
        status, stance, feet = task.status[row], footing.stances[row], footing.feet[row]
        if status.weight == 0.0:
            stance.drop = 0.0
            continue
        joints, placement = (
            task.matrices[task.instances[row].pose],
            world_pose(transforms, task.instances[row].transform),
        )
        drop = 0.0
        for index in range(len(feet)):
            foot, limb, leg, stretch = feet[index], walk.limbs[index], walk.legs[index], footing.stretches[row, index]
            _lift(foot, leg, joints[limb.tip], placement, hits[(row * len(feet) + index) * RAYS_PER_FOOT :])
            _raise_heel(foot, limb, leg, stretch, joints)
            stretch.shortfall = _shortfall(foot, limb, leg, stretch.trailing, joints)
            drop = max(drop, _hips_share(foot, leg, stretch))
            if foot.on_ball and foot.swing < 0.5 and stretch.shortfall > _MOST_LUNGE * leg.length:
                foot.lifted_early = foot.lifted_early or count_planted(feet) > 1
        stance.drop = max(drop, stance.drop + (drop - stance.drop) * vec.approach(TICK_SECONDS, _RISE_SECONDS))
        move_joints(joints, body[0], body[1], quat.IDENTITY, vec.ZERO, (0.0, -stance.drop * status.weight, 0.0))
        for index in range(len(feet)):
            foot, limb, stretch = feet[index], walk.limbs[index], footing.stretches[row, index]
            foot.goal[1] += max(stretch.shortfall - stance.drop, 0.0)
            lowered = stance.drop * status.weight if body[0] <= limb.tip < body[1] else 0.0
            _place(foot, limb, walk.legs[index], quat.load(stretch.roll), joints, lowered, status.weight)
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
            early = vec.clamp(rise, 0.0, _MOST_LIFT * leg.length / 2.0) * vec.smoothstep(foot.swing * 1.5)
            ground = max(by_ankle + early, by_ball) - ankle[1]  # the ball may be over the step already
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
def _raise_heel(foot: Record, limb: Record, leg: Record, stretch: Record, joints: Floats) -> None:
    """A trailing leg gains length by rolling over its ball. Without toes that bend, it would dig into the ground."""
    hip, ankle, joint = origin_of(joints[limb.upper]), vec.load(foot.goal), joints[limb.tip]
    excess = vec.distance(hip, ankle) - vec.distance(hip, origin_of(joint))
    quat.store(stretch.roll, quat.IDENTITY)
    if leg.toes < leg.toes_end and stretch.trailing > 0.0 and excess > 0.0:
        reach = to_ball(foot, leg, joint)
        ball, arm = vec.add(ankle, reach), vec.scale(reach, -1.0)
        across = vec.cross(vec.Y, reach)
        axis = vec.unit(across, vec.ZERO)
        in_line = vec.angle_about(axis, arm, vec.sub(hip, ball)) if vec.length(across) > vec.TINY else 0.0
        upright = math.atan2(vec.length(across), arm[1])
        most = vec.clamp(_ROLL_SHARE * min(in_line, upright), 0.0, _MOST_ROLL)
        roll = quat.about(axis, softened(excess / max(vec.length(arm), vec.TINY), most, most / 2.0) * stretch.trailing)
        quat.store(stretch.roll, roll)
        vec.store(foot.goal, vec.add(ball, quat.rotate(roll, arm)))


@inline
def _shortfall(foot: Record, limb: Record, leg: Record, trailing: float, joints: Floats) -> float:
    """The height by which the hip is too far above the foot's goal.

    Near full stretch a knee moves many times as far as its foot, so past its animated span the leg's reach is soft.
    """
    hip, knee, ankle = origin_of(joints[limb.upper]), origin_of(joints[limb.middle]), origin_of(joints[limb.tip])
    animated, (x, y, z) = vec.distance(hip, ankle), vec.sub(hip, vec.load(foot.goal))
    spare = max(_STRAIGHTEST * (vec.distance(hip, knee) + vec.distance(knee, ankle)) - animated, 0.0)
    spare *= _LEADING_SPARE + (1.0 - _LEADING_SPARE) * trailing
    span = softened(vec.length((x, y, z)), animated + spare, spare)
    return min(y - math.sqrt(max(span * span - x * x - z * z, 0.0)), float(_MOST_LIFT * leg.length))


@inline
def _hips_share(foot: Record, leg: Record, stretch: Record) -> float:
    """How far the hips come down for this foot. A swinging foot has a say as it nears its landing."""
    lunge = _MOST_WALKING_LUNGE + (_MOST_LUNGE - _MOST_WALKING_LUNGE) * stretch.running
    most = (_MOST_DROP + (lunge - _MOST_DROP) * stretch.trailing) * leg.length
    return float(min(stretch.shortfall, most)) * (1.0 if foot.planted else vec.smoothstep(foot.swing))


@inline
def _place(foot: Record, limb: Record, leg: Record, roll: Quat, joints: Floats, lowered: float, weight: float) -> None:
    animated = rotation_of(joints[limb.tip])
    goal = vec.lerp(vec.add(origin_of(joints[limb.tip]), (0.0, lowered, 0.0)), vec.load(foot.goal), weight)
    axis, bend, _ = swung_bend(joints, limb, goal)
    bend = vec.unit(vec.reject(quat.rotate(quat.about(vec.Y, foot.yaw * weight / 2.0), bend), axis), bend)
    bend_limb(joints, limb, goal, axis, bend, 0.0, 1.0)
    roll = quat.nlerp(quat.IDENTITY, roll, weight)
    wanted = quat.mul(roll, quat.mul(quat.nlerp(quat.IDENTITY, quat.load(foot.turn), weight), animated))
    ankle, turn = origin_of(joints[limb.tip]), quat.mul(wanted, quat.inverse(rotation_of(joints[limb.tip])))
    is_attached = limb.middle <= limb.tip < limb.middle_end  # some rigs hang their feet from the root
    move_joints(joints, limb.tip, limb.tip_end, turn, ankle, vec.ZERO if is_attached else vec.sub(goal, ankle))
    if roll[3] < 1.0:
        move_joints(joints, leg.toes, leg.toes_end, quat.inverse(roll), origin_of(joints[leg.toes]), vec.ZERO)
