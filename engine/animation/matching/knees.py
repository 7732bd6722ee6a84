"""A fade into a leg that is straightening can carry its knee on past straight, where foot IK would whip it round."""

import numpy as np

from engine.animation.ik.rigging import limb_table
from engine.animation.joints import move_joints, origin_of, rotation_of
from engine.assets.humanoid.figure import legs_of
from engine.assets.rig import Rig
from engine.core import quat, vec
from engine.core.arrays import Floats, Records
from engine.core.kernel import kernel

_BIRDLIKE = 0.1  # of the leg's length


def forward_legs(rig: Rig) -> Records:
    """Those with a knee, unless it is made to bend backwards."""
    legs = []
    for leg in legs_of(rig.roles) or ():
        if leg.lower is not None and leg.end is not None:
            hip, knee, ankle = rig.rest_matrices[[leg.upper, leg.lower, leg.end], :3, 3]
            if ((hip + ankle) / 2 - knee)[2] < _BIRDLIKE * np.linalg.norm(hip - ankle):
                legs.append((leg.upper, leg.lower, leg.end))
    return limb_table(rig, legs)


@kernel
def keep_knees_forward(instances: Records, legs: Records, matrices: Floats) -> None:
    """Mirrors a knee that is behind the line from its hip to its ankle. The foot stays as it was."""
    for row in range(len(instances)):
        if not instances[row].alive or instances[row].unposed:
            continue
        joints = matrices[instances[row].pose]
        for index in range(len(legs)):
            leg = legs[index]
            hip, knee, ankle = origin_of(joints[leg.upper]), origin_of(joints[leg.middle]), origin_of(joints[leg.tip])
            front = quat.rotate(rotation_of(joints[leg.upper]), vec.load(leg.bend_hint))
            front = vec.unit(vec.reject(front, vec.unit(vec.sub(ankle, hip), vec.Y)), vec.ZERO)
            bulge = vec.dot(vec.sub(knee, hip), front)
            if bulge >= 0.0:
                continue
            mirrored = vec.along(knee, front, -2.0 * bulge)
            thigh = quat.between(vec.sub(knee, hip), vec.sub(mirrored, hip))
            shin = quat.between(vec.sub(ankle, knee), vec.sub(ankle, mirrored))
            move_joints(joints, leg.upper, leg.upper_end, thigh, hip, vec.ZERO)
            move_joints(joints, leg.middle, leg.middle_end, quat.mul(shin, quat.inverse(thigh)), mirrored, vec.ZERO)
            if leg.middle <= leg.tip < leg.middle_end:  # some rigs hang their feet from the root
                move_joints(joints, leg.tip, leg.tip_end, quat.inverse(shin), ankle, vec.ZERO)
