"""After the rays: lift and tilt each foot, lower the pelvis, and bend the legs."""

import math

from engine.animation.ik.feet.bending import bend_leg
from engine.animation.ik.feet.fetching import prefetch_walker
from engine.animation.ik.feet.heights import lift_foot
from engine.animation.ik.feet.limiter import arrive, steer
from engine.animation.ik.feet.pelvis import lower_pelvis
from engine.animation.ik.feet.probes import UNDER_ANKLE, UNDER_BALL, read_probes
from engine.animation.ik.feet.reach import hoist_foot, measure_reach
from engine.animation.ik.feet.supports import NO_SUPPORT, remember_support
from engine.animation.ik.feet.tables import ANKLE, KNEE, Scene, Walk, Walkers
from engine.animation.ik.feet.trunk import ease_pitch, pitch_trunk
from engine.animation.ik.goals import Placement, to_world
from engine.animation.ik.tables import Task
from engine.animation.joints import origin_of
from engine.core import quat, simd, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec


@kernel
def plant_feet(
    task: Task, walk: Walk, walkers: Walkers, scene: Scene, probes: Records, hits: Records, seconds: float
) -> None:
    """`hits` answer the rays of `step_feet`, which are those of `probes`."""
    limbs, legs = walk.limbs, walk.legs
    for row in range(len(task.instances)):
        instance, status = task.instances[row], task.status[row]
        if not instance.alive or instance.unposed:
            continue
        stance, motion = walkers.stances[row], walkers.motions[row]
        pelvis, tracks = walkers.pelvises[row], walkers.tracks[row]
        feet, strides, joints = walkers.feet[row], walkers.strides[row], task.matrices[instance.pose]
        if status.weight == 0.0:
            _watch(pelvis, vec.ZERO)
            for index in range(len(feet)):
                _watch(tracks[index, ANKLE], origin_of(joints[limbs[index].tip]))
                _watch(tracks[index, KNEE], origin_of(joints[limbs[index].middle]))
            continue
        placement = vec.load(motion.position), quat.load(motion.rotation), vec.load(motion.scale)
        simd.prefetch(task.matrices, instance.pose)
        simd.prefetch(walkers.tracks, row)
        prefetch_walker(task, walk, walkers, row + 1)
        if len(feet) > 2:
            pitch_trunk(stance.pitch * status.weight, feet, strides, limbs, joints, walk.body)
        for index in range(len(feet)):
            foot, stride, support = feet[index], strides[index], NO_SUPPORT
            if stance.grounded:
                own, found = probes[stride.first_ray : stride.end_ray], hits[stride.first_ray : stride.end_ray]
                if not stride.surveyed:
                    read_probes(own, found, stride, motion)
                drop = stance.drop + (motion.velocity[1] - stance.pelvis_rate) * seconds
                lift_foot(foot, stride, legs[index], motion, origin_of(joints[limbs[index].upper]), drop, own, seconds)
                support, stride.ground = _support(own), stride.ground - foot.hip_rise
            else:
                _let_go(foot, motion.kept)
            _remember(foot, stride, placement)
            remember_support(foot, stride, scene, support)
            measure_reach(foot, stride, limbs[index], legs[index], joints, stance.drop, seconds)
        if stance.grounded:
            lower_pelvis(stance, motion, feet, strides, legs, seconds)
            if len(feet) > 2:
                ease_pitch(stance, motion, feet, limbs, joints, legs[0].length, seconds)
        stance.drop, stance.pitch = stance.drop * motion.kept, stance.pitch * motion.kept

        wanted = 0.0, stance.drop * status.weight, 0.0
        lowered = steer(pelvis, wanted, vec.ZERO, motion.jolt, math.inf)
        arrive(pelvis, lowered, vec.sub(lowered, wanted))
        motion.drop, stance.lags = lowered[1], lowered != wanted
        _lower(joints, walk.body[0], walk.body[1], motion.drop)
        for index in range(len(feet)):
            foot, limb = feet[index], limbs[index]
            if not walk.body[0] <= limb.tip < walk.body[1]:  # it hangs from the root, but its shin must keep its length
                _lower(joints, limb.tip, limb.tip_end, motion.drop)
            hip = vec.along(origin_of(joints[limb.upper]), vec.Y, wanted[1] - stance.drop)  # as at full weight
            hoist_foot(foot, strides[index], motion, hip, seconds)
            bend_leg(foot, strides[index], limb, legs[index], motion, tracks[index], joints, seconds)
            for track in range(2):
                stance.lags = stance.lags or vec.load(tracks[index, track].lag) != vec.ZERO
            status.miss = max(status.miss, vec.distance(origin_of(joints[limb.tip]), vec.load(foot.goal)))


@inline
def _watch(track: Record, place: Vec) -> None:
    """While the solver is off, so that it can take a joint over in its stride."""
    steer(track, place, place, math.inf, math.inf)
    arrive(track, place, vec.ZERO)


@inline
def _lower(joints: Floats, first: int, end: int, drop: float) -> None:
    for joint in range(first, end):
        joints[joint, 1, 3] -= drop


@inline
def _support(probes: Records) -> int:
    """The entity under the ankle or the ball, whichever is higher."""
    ankle, ball = probes[UNDER_ANKLE], probes[UNDER_BALL]
    higher = ball if ball.found and not (ankle.found and ankle.spot[1] >= ball.spot[1]) else ankle
    return int(higher.entity) if higher.found else NO_SUPPORT


@inline
def _let_go(foot: Record, kept: float) -> None:
    foot.lift, foot.yaw = foot.lift * kept, foot.yaw * kept
    foot.ankle[1] += foot.lift
    vec.store(foot.slope, vec.scale(vec.load(foot.slope), kept))


@inline
def _remember(foot: Record, stride: Record, placement: Placement) -> None:
    ankle = vec.load(foot.ankle)
    vec.store(foot.ankle_at, to_world(placement, ankle))
    vec.store(foot.ball_at, to_world(placement, vec.add(ankle, vec.load(stride.to_ball))))
    vec.store(foot.heading, vec.sub(to_world(placement, (math.sin(foot.yaw), 0.0, math.cos(foot.yaw))), placement[0]))
