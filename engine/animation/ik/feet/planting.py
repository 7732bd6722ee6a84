"""After the rays: lift and tilt each foot, lower the pelvis, and bend the legs.

A leg that is too short for its place first raises its heel. The pelvis comes down, and the foot rises by what is left.
"""

import math

from engine.animation.ik.feet.cadence import note_tread
from engine.animation.ik.feet.fetching import prefetch_walker
from engine.animation.ik.feet.heights import lift_foot
from engine.animation.ik.feet.pelvis import lower_pelvis
from engine.animation.ik.feet.probes import UNDER_ANKLE, UNDER_BALL
from engine.animation.ik.feet.supports import NO_SUPPORT, remember_support
from engine.animation.ik.feet.tables import Scene, Walk, Walkers
from engine.animation.ik.feet.trunk import ease_pitch, pitch_trunk
from engine.animation.ik.goals import Placement, to_world
from engine.animation.ik.tables import Task
from engine.animation.ik.two_bone import bend_limb, softened, swung_bend
from engine.animation.joints import move_joints, origin_of, rotation_of
from engine.animation.shift import body_pose
from engine.core import quat, simd, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

_STRAIGHTEST = 0.995  # of the leg's length
_COMFORT, _LEADING_STRETCH = 0.25, 0.6  # shares of the length that the animation leaves a leg: a knee lands bent
_MOST_ROLL = math.radians(40)
_ROLL_SHARE = 0.8  # of the way to upright, or into line with the hip: the last of it gains no length
_FOLDED = (0.5, 0.7)  # from the hip to the ankle, in legs: wholly, and not at all
_BOWL_WIDTH = 1.8  # at the height of the hip, in its own depths
_KNEE_SPEED, _STRAIGHTENING = 10.0, 2.2  # legs a second
_BENT = 0.7  # of a bone: a knee that far from its leg's line moves no faster than its foot
_MOST_HELD = 0.08  # legs


@kernel
def plant_feet(
    task: Task,
    walk: Walk,
    walkers: Walkers,
    scene: Scene,
    hits: Records,
    levels: Floats,
    body: tuple[int, int],
    seconds: float,
) -> None:
    """`hits` answer the rays of `step_feet`, `levels` is scratch, and `body` is the range of joints that is lowered."""
    for row in range(len(task.instances)):
        status, stance, motion = task.status[row], walkers.stances[row], walkers.motions[row]
        if status.weight == 0.0:
            continue
        feet, strides, joints = walkers.feet[row], walkers.strides[row], task.matrices[task.instances[row].pose]
        placement = body_pose(scene.transforms, task.instances[row])
        simd.prefetch(task.matrices, task.instances[row].pose)
        prefetch_walker(task, walk, walkers, row + 1)
        if len(feet) > 2:
            pitch_trunk(stance.pitch * status.weight, feet, strides, walk.limbs, joints, body)
        for index in range(len(feet)):
            foot, stride, limb, leg = feet[index], strides[index], walk.limbs[index], walk.legs[index]
            hip, support = origin_of(joints[limb.upper]), NO_SUPPORT
            if stance.grounded:
                own = hits[stride.first_ray :]
                drop = stance.drop + (motion.velocity[1] - stance.pelvis_rate) * seconds
                lift_foot(foot, stride, leg, motion, hip, drop, own, placement, levels, walk.locks, seconds)
                if stride.surveyed and stride.tread > 0.0:
                    note_tread(stance, stride.tread, seconds)
                support, stride.ground = _support(own), stride.ground - foot.hip_rise
            else:
                _let_go(foot, motion.kept)
            _remember(foot, stride, placement)
            remember_support(foot, stride, scene, support)
            _raise_heel(foot, stride, limb, leg, joints, stance.drop)
            foot.goal[2] += stride.hip_shift * foot.carried
            stride.shortfall = _shortfall(foot, stride, limb, joints, 0.0, True)
            _measure_fold(foot, stride, leg, hip)
        if stance.grounded:
            lower_pelvis(stance, motion, feet, strides, walk.legs, seconds)
            if len(feet) > 2:
                ease_pitch(stance, motion, feet, walk.limbs, joints, walk.legs[0].length, seconds)
        stance.drop, stance.pitch = stance.drop * motion.kept, stance.pitch * motion.kept
        for index in range(len(feet)):
            foot = feet[index]
            foot.hoist = max(_shortfall(foot, strides[index], walk.limbs[index], joints, stance.drop, False), 0.0)
            foot.goal[1] += foot.hoist
            _ease_knee(foot, strides[index], walk.limbs[index], motion, joints, stance.drop, seconds)
        for joint in range(body[0], body[1]):
            joints[joint, 1, 3] -= stance.drop * status.weight
        for index in range(len(feet)):
            foot, limb = feet[index], walk.limbs[index]
            if not body[0] <= limb.tip < body[1]:  # it hangs from the root, but its shin must keep its length
                for joint in range(limb.tip, limb.tip_end):
                    joints[joint, 1, 3] -= stance.drop * status.weight
            _pose_leg(foot, strides[index], limb, walk.legs[index], motion, joints, status.weight, seconds)
            status.miss = max(status.miss, vec.distance(origin_of(joints[limb.tip]), vec.load(foot.goal)))


@inline
def _support(hits: Records) -> int:
    """The entity under the ankle or the ball, whichever is higher."""
    ankle, ball = hits[UNDER_ANKLE], hits[UNDER_BALL]
    higher = ball if ball.hit and not (ankle.hit and ankle.point[1] >= ball.point[1]) else ankle
    return int(higher.entity) if higher.hit else NO_SUPPORT


@inline
def _let_go(foot: Record, kept: float) -> None:
    foot.lift, foot.yaw = foot.lift * kept, foot.yaw * kept
    foot.ankle[1] += foot.lift
    vec.store(foot.normal, vec.unit(vec.lerp(vec.Y, vec.load(foot.normal), kept), vec.Y))


@inline
def _remember(foot: Record, stride: Record, placement: Placement) -> None:
    ankle = vec.load(foot.ankle)
    vec.store(foot.ankle_at, to_world(placement, ankle))
    vec.store(foot.ball_at, to_world(placement, vec.add(ankle, vec.load(stride.to_ball))))
    vec.store(foot.heading, vec.sub(to_world(placement, (math.sin(foot.yaw), 0.0, math.cos(foot.yaw))), placement[0]))


@inline
def _raise_heel(foot: Record, stride: Record, limb: Record, leg: Record, joints: Floats, drop: float) -> None:
    """Sets the goal. A trailing leg gains length by rolling over its ball; with no toes to bend, it would dig in."""
    hip, ankle = origin_of(joints[limb.upper]), vec.load(foot.ankle)
    lowered = hip[0], hip[1] - drop / 2.0, hip[2]
    excess = vec.distance(lowered, ankle) - vec.distance(hip, vec.load(stride.animated))
    roll, foot.rolled = quat.IDENTITY, leg.toes < leg.toes_end and stride.trailing > 0.0 and excess > 0.0
    if foot.rolled:
        to_ball = vec.load(stride.to_ball)
        ball, arm, across = vec.add(ankle, to_ball), vec.scale(to_ball, -1.0), vec.cross(vec.Y, to_ball)
        axis = vec.unit(vec.cross(vec.Y, quat.rotate(quat.about(vec.Y, foot.yaw), vec.load(leg.forward))), vec.ZERO)
        in_line, upright = vec.angle_about(axis, arm, vec.sub(lowered, ball)), math.atan2(vec.dot(across, axis), arm[1])
        most = vec.clamp(_ROLL_SHARE * min(in_line, upright), 0.0, _MOST_ROLL)
        roll = quat.about(axis, softened(excess / max(vec.length(arm), vec.TINY), most, most / 2.0) * stride.trailing)
        ankle = vec.add(ball, quat.rotate(roll, arm))
    quat.store(stride.roll, roll)
    vec.store(foot.goal, ankle)


@inline
def _shortfall(foot: Record, stride: Record, limb: Record, joints: Floats, drop: float, for_comfort: bool) -> float:
    """The height by which the hip, lowered by `drop`, is too far above the foot's goal.

    Near full stretch a knee moves many times as far as its foot, so the last of a leg's reach is soft. The pelvis aims
    for comfort, which stays short of that.
    """
    hip, knee, ankle = origin_of(joints[limb.upper]), origin_of(joints[limb.middle]), vec.load(stride.animated)
    animated, (x, y, z) = vec.distance(hip, ankle), vec.sub(hip, vec.load(foot.goal))
    spare = max(_STRAIGHTEST * (vec.distance(hip, knee) + vec.distance(knee, ankle)) - animated, 0.0)
    spare *= _LEADING_STRETCH + (1.0 - _LEADING_STRETCH) * stride.trailing
    y -= drop
    span = animated + _COMFORT * spare
    if not for_comfort:
        span = softened(vec.length((x, y, z)), animated + spare, (1.0 - 2.0 * _COMFORT) * spare)
    return y - math.sqrt(max(span * span - x * x - z * z, 0.0))


@inline
def _measure_fold(foot: Record, stride: Record, leg: Record, hip: Vec) -> None:
    """Sets how far the hip may come down on the goal.

    Bones of unlike lengths, such as a hock's, fold shut well short of the hip, and whip round a goal that is within
    that. So it stays under a bowl around the hip, or no further inside than the animation has it.
    """
    stride.most_drop = stride.easy_drop = math.inf
    if leg.folded > 0.0:
        x, _, z = vec.sub(vec.load(foot.goal), hip)
        room = max(hip[1] - leg.folded + (x * x + z * z) / (_BOWL_WIDTH**2 * leg.folded) - stride.animated[1], 0.0)
        stride.most_drop = room + stride.animated[1] - foot.goal[1]
        stride.easy_drop = stride.most_drop - min(room, leg.folded / 4.0)


@inline
def _ease_knee(
    foot: Record, stride: Record, limb: Record, motion: Record, joints: Floats, drop: float, seconds: float
) -> None:
    """Holds back a foot that reaches down so fast that its knee would snap straight."""
    hip, knee, ankle = origin_of(joints[limb.upper]), origin_of(joints[limb.middle]), vec.load(stride.animated)
    upper, lower = vec.distance(hip, knee), vec.distance(knee, ankle)
    animated, (x, y, z) = _bulge(upper, lower, vec.distance(hip, ankle)), vec.sub(hip, vec.load(foot.goal))
    y -= drop
    least = animated + foot.bulge - (_STRAIGHTENING * (upper + lower) + motion.speed / 4.0) * seconds
    if stride.anchored and 0.0 < least < _BENT * min(upper, lower):
        span = math.sqrt(upper * upper - least * least) + math.sqrt(lower * lower - least * least)
        held = vec.clamp(y - math.sqrt(max(span * span - x * x - z * z, 0.0)), 0.0, _MOST_HELD * (upper + lower))
        foot.goal[1], y = foot.goal[1] + held, y - held
    foot.bulge = _bulge(upper, lower, vec.length((x, y, z))) - animated


@inline
def _bulge(upper: float, lower: float, span: float) -> float:
    """From the leg's line to its knee."""
    along = (upper * upper - lower * lower + span * span) / max(2.0 * span, vec.TINY)
    return math.sqrt(max(upper * upper - along * along, 0.0))


@inline
def _thigh(joints: Floats, limb: Record, span: float, axis: Vec, bend: Vec) -> Vec:
    """From the hip to where the knee would be, by the law of cosines."""
    knee = origin_of(joints[limb.middle])
    a, b = vec.distance(origin_of(joints[limb.upper]), knee), vec.distance(knee, origin_of(joints[limb.tip]))
    along = vec.clamp((a * a - b * b + span * span) / max(2.0 * span, vec.TINY), -a, a)
    return vec.along(vec.scale(axis, along), bend, math.sqrt(a * a - along * along))


@inline
def _pose_leg(
    foot: Record,
    stride: Record,
    limb: Record,
    leg: Record,
    motion: Record,
    joints: Floats,
    weight: float,
    seconds: float,
) -> None:
    animated = rotation_of(joints[limb.tip])
    goal: Vec = vec.lerp(vec.load(stride.animated), vec.load(foot.goal), weight)
    axis, bend, _ = swung_bend(joints, limb, goal)
    bend = vec.unit(vec.reject(quat.rotate(quat.about(vec.Y, foot.yaw * weight / 2.0), bend), axis), bend)
    hip = origin_of(joints[limb.upper])
    if stride.anchored:
        # As an ankle passes close by its hip, the knee would whip round. It swivels only so fast.
        thigh = _thigh(joints, limb, vec.distance(goal, hip), axis, bend)
        folded = vec.smoothstep((_FOLDED[1] - vec.distance(goal, hip) / leg.length) / (_FOLDED[1] - _FOLDED[0]))
        most = (_KNEE_SPEED * leg.length + motion.speed / 2.0) * seconds
        lag = max(1.0 - most / max(vec.distance(thigh, vec.load(foot.thigh)), vec.TINY), 0.0) * folded * weight
        if lag > 0.0:
            bend = quat.rotate(quat.about(axis, lag * vec.angle_about(axis, bend, vec.load(foot.thigh))), bend)
    bend_limb(joints, limb, goal, axis, bend, 0.0, 1.0)
    vec.store(foot.thigh, vec.sub(origin_of(joints[limb.middle]), hip))
    roll = quat.nlerp(quat.IDENTITY, quat.load(stride.roll), weight)
    wanted = quat.mul(roll, quat.mul(quat.nlerp(quat.IDENTITY, quat.load(stride.turn), weight), animated))
    ankle, turn = origin_of(joints[limb.tip]), quat.mul(wanted, quat.inverse(rotation_of(joints[limb.tip])))
    is_attached = limb.middle <= limb.tip < limb.middle_end  # some rigs hang their feet from the root
    move_joints(joints, limb.tip, limb.tip_end, turn, ankle, vec.ZERO if is_attached else vec.sub(goal, ankle))
    if roll[3] < 1.0:
        move_joints(joints, leg.toes, leg.toes_end, quat.inverse(roll), origin_of(joints[leg.toes]), vec.ZERO)
