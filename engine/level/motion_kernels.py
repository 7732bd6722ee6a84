"""From a level's posed nodes to its entities' transforms."""

from engine.animation.joints import axis_of, origin_of, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

LEAST_SCALE = 1e-6


@kernel
def read_nodes(motions: Records, matrices: Floats) -> None:
    """Under a parent that is scaled to nothing, a node stays as it was."""
    for row in range(len(motions)):
        motion = motions[row]
        if not motion.alive:
            continue
        node, above = matrices[motion.pose, motion.node], matrices[motion.pose, motion.above]
        x, y, z = axis_of(above, 0), axis_of(above, 1), axis_of(above, 2)
        volume = vec.dot(x, vec.cross(y, z))
        if abs(volume) < 1e-30:
            continue
        for column in range(4):
            is_origin = column == 3
            point = _turned(node, axis_of(motion.after, column))
            if is_origin:
                point = vec.add(point, vec.sub(origin_of(node), origin_of(above)))
            within = (vec.dot(point, vec.cross(y, z)), vec.dot(point, vec.cross(z, x)), vec.dot(point, vec.cross(x, y)))
            placed = _turned(motion.before, vec.scale(within, 1.0 / volume))
            if is_origin:
                vec.store(motion.position, vec.add(placed, origin_of(motion.before)))
            else:
                motion.scale[column] = max(vec.length(placed), LEAST_SCALE) * motion.signs[column]
                for axis in range(3):
                    motion.local[axis, column] = placed[axis] / motion.scale[column]
        quat.store(motion.rotation, rotation_of(motion.local))


@kernel
def move_entities(motions: Records, transforms: Records) -> None:
    for row in range(len(motions)):
        motion = motions[row]
        if motion.alive:
            moved = transforms[motion.transform]
            vec.store(moved.position, vec.load(motion.position))
            quat.store(moved.rotation, quat.unit(quat.load(motion.rotation)))
            for axis in range(3):
                moved.scale[axis] = motion.scale[axis] or LEAST_SCALE


@inline
def _turned(matrix: Floats, v: Vec) -> Vec:
    return vec.along(vec.along(vec.scale(axis_of(matrix, 0), v[0]), axis_of(matrix, 1), v[1]), axis_of(matrix, 2), v[2])
