"""Transforms as kernels see them. World poses are worked out on demand, so none is ever stale."""

from engine.core import quat, vec
from engine.core.arrays import Floats, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec

TRANSFORM = record(
    alive=bool,
    has_previous=bool,  # False until the next tick for what is new or teleported: it is drawn where it stands
    parent="i8",  # a row, or -1
    position="3f8",  # these three are relative to the parent
    rotation="4f8",
    scale="3f8",
    previous_position="3f8",  # these two are in world space, as the tick began
    previous_rotation="4f8",
)


@kernel
def world_pose(transforms: Records, row: int) -> tuple[Vec, Quat, Vec]:
    """Position, rotation and scale in the world. Scales multiply axis by axis: nothing shears."""
    own = transforms[row]
    position, rotation, scale = vec.load(own.position), quat.load(own.rotation), vec.load(own.scale)
    above = own.parent
    while above >= 0:
        parent = transforms[above]
        turn, stretch = quat.load(parent.rotation), vec.load(parent.scale)
        position = vec.add(vec.load(parent.position), quat.rotate(turn, vec.mul(stretch, position)))
        rotation, scale = quat.mul(turn, rotation), vec.mul(stretch, scale)
        above = parent.parent
    return position, rotation, scale


@kernel
def set_world_pose(transforms: Records, row: int, position: Vec, rotation: Quat) -> None:
    own = transforms[row]
    above = own.parent
    rotation = quat.unit(rotation)
    if above >= 0:
        _, turn, _ = world_pose(transforms, above)
        position, rotation = _into_space_of(transforms, above, position), quat.mul(quat.inverse(turn), rotation)
    vec.store(own.position, position)
    quat.store(own.rotation, rotation)


@inline
def _into_space_of(transforms: Records, row: int, point: Vec) -> Vec:
    """Undoes the chain of parents from the top down, which is exact under any scales."""
    undone = -1
    while undone != row:
        top = row
        while transforms[top].parent != undone:
            top = transforms[top].parent
        step = transforms[top]
        x, y, z = quat.rotate(quat.inverse(quat.load(step.rotation)), vec.sub(point, vec.load(step.position)))
        point, undone = (x / step.scale[0], y / step.scale[1], z / step.scale[2]), top
    return point


@kernel
def remember_poses(transforms: Records) -> None:
    for row in range(len(transforms)):
        own = transforms[row]
        if own.alive:
            position, rotation, _ = world_pose(transforms, row)
            vec.store(own.previous_position, position)
            quat.store(own.previous_rotation, rotation)
            own.has_previous = True


@kernel
def drawn_matrices(transforms: Records, blend: float, matrices: Floats) -> None:
    """Fill [rows, 3, 4] with world matrices `blend` of the way from the previous tick to the latest."""
    for row in range(len(transforms)):
        own = transforms[row]
        if not own.alive:
            continue
        position, rotation, scale = world_pose(transforms, row)
        if own.has_previous and blend < 1.0:
            position = vec.lerp(vec.load(own.previous_position), position, blend)
            rotation = quat.nlerp(quat.load(own.previous_rotation), rotation, blend)
        _compose(position, rotation, scale, matrices[row])


@kernel
def write_world_matrix(transforms: Records, row: int, matrix: Floats) -> None:
    position, rotation, scale = world_pose(transforms, row)
    _compose(position, rotation, scale, matrix)


@inline
def _compose(position: Vec, rotation: Quat, scale: Vec, matrix: Floats) -> None:
    x, y, z = quat.rotate(rotation, vec.X), quat.rotate(rotation, vec.Y), quat.rotate(rotation, vec.Z)
    for axis in range(3):
        line = matrix[axis]
        line[0], line[1], line[2], line[3] = x[axis] * scale[0], y[axis] * scale[1], z[axis] * scale[2], position[axis]
