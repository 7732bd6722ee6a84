"""Moves socketed entities to their joints."""

from engine.animation.joints import origin_of, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Records
from engine.core.kernel import kernel


@kernel
def follow_joints(sockets: Records, matrices: Floats, transforms: Records) -> None:
    """The joint's scale is left out: a rig in centimetres must not shrink what it holds."""
    for row in range(len(sockets)):
        socket = sockets[row]
        if socket.alive:
            joint, carried = matrices[socket.pose, socket.joint], transforms[socket.transform]
            turn = rotation_of(joint)
            vec.store(carried.position, vec.add(origin_of(joint), quat.rotate(turn, vec.load(socket.position))))
            quat.store(carried.rotation, quat.mul(turn, quat.load(socket.rotation)))
