"""Sharing a wrist's twist, in kernels. Each `across` is one direction of the rest pose, in its joint's own space."""

import math

from engine.animation.ik.tables import Task
from engine.animation.joints import move_joints, origin_of, point_on
from engine.core import quat, vec
from engine.core.arrays import Floats, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

FOREARM = record(elbow="i8", hand="i8", hand_end="i8", across="3f8", hand_across="3f8", hand_along="3f8", bones="2i8")
TWIST_BONE = record(joint="i8", end="i8", across="3f8", share="f8")

_MOST_TWIST = math.radians(270)


@kernel
def share_twist(task: Task, arms: Records, bones: Records, angles: Floats) -> None:
    """`angles` is [rows, arms]. It is kept between ticks, so that a twist past half a turn does not flip."""
    for row in range(len(task.instances)):
        weight, joints = task.status[row].weight, task.matrices[task.instances[row].pose]
        for side in range(len(arms) if weight > 0.0 else 0):
            arm = arms[side]
            elbow, hand = joints[arm.elbow], joints[arm.hand]
            wrist, across = origin_of(hand), _direction(elbow, arm.across)
            axis = vec.unit(vec.sub(wrist, origin_of(elbow)), vec.Y)
            straightened = quat.between(_direction(hand, arm.hand_along), axis)
            angle = vec.angle_about(axis, across, quat.rotate(straightened, _direction(hand, arm.hand_across)))
            onward = angles[row, side] + quat.wrap_angle(angle - angles[row, side])
            angles[row, side] = onward if abs(onward) < _MOST_TWIST else angle
            for index in range(arm.bones[0], arm.bones[1]):
                bone = bones[index]
                present = vec.angle_about(axis, across, _direction(joints[bone.joint], bone.across))
                turn = quat.about(axis, quat.wrap_angle(bone.share * angles[row, side] - present) * weight)
                move_joints(joints, bone.joint, bone.end, turn, wrist, vec.ZERO)
                if bone.joint < arm.hand < bone.end:
                    move_joints(joints, arm.hand, arm.hand_end, quat.inverse(turn), wrist, vec.ZERO)


@inline
def _direction(joint: Floats, local: Floats) -> Vec:
    return vec.sub(point_on(joint, local), origin_of(joint))
