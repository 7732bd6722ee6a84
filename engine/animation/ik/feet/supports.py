"""What a foot stands on may travel, turn and tilt. Whatever the foot remembers of the world goes with it."""

from engine.animation.ik.feet.tables import Scene
from engine.core import quat, vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose

NO_SUPPORT = 0
_NO_BODY = -1


@inline
def remember_support(foot: Record, stride: Record, scene: Scene, entity: int) -> None:
    foot.support = entity
    row = _body_of(foot, stride, scene)
    if row != _NO_BODY:
        position, rotation, _ = world_pose(scene.transforms, scene.bodies[row].transform)
        vec.store(foot.support_position, position)
        quat.store(foot.support_rotation, rotation)


@kernel
def support_move(foot: Record, stride: Record, scene: Scene, point: Vec) -> tuple[Vec, Quat]:
    """How far the support has taken a `point` since it was remembered, and how it has turned. All in the world."""
    row = _body_of(foot, stride, scene)
    if row == _NO_BODY:
        return vec.ZERO, quat.IDENTITY
    position, rotation, _ = world_pose(scene.transforms, scene.bodies[row].transform)
    turn = quat.mul(rotation, quat.inverse(quat.load(foot.support_rotation)))
    return vec.sub(vec.add(position, quat.rotate(turn, vec.sub(point, vec.load(foot.support_position)))), point), turn


@inline
def _body_of(foot: Record, stride: Record, scene: Scene) -> int:
    """Terrain has none, and counts as still."""
    if foot.support == NO_SUPPORT:
        return _NO_BODY
    row, bodies = int(stride.cached_body), scene.bodies
    if stride.cached_support == foot.support and (
        row == _NO_BODY or (bodies[row].alive and bodies[row].entity == foot.support)
    ):
        return row
    row = len(bodies) - 1
    while row != _NO_BODY and not (bodies[row].alive and bodies[row].entity == foot.support):
        row -= 1
    stride.cached_support, stride.cached_body = foot.support, row
    return row
