"""The `socket` component: an entity that rides on another's joint."""

from collections import defaultdict

from engine.animation.socket_kernels import SOCKET, follow_joints
from engine.config.schema import Config
from engine.config.values import Name
from engine.core.errors import DataError, located
from engine.ecs.rows import RowHandle, Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.visuals.model import ModelInstance
from engine.visuals.poses import PoseBuffer


class SocketConfig(Config):
    """Carries this entity on a joint. Its `transform` is then an offset from the joint, in metres."""

    entity: Name
    """The entity whose model has the joint. It becomes this one's parent."""
    joint: Name
    """The joint's name or humanoid role."""


class Sockets:
    """A resource: the sockets on each rig."""

    def __init__(self, world: World) -> None:
        self.by_poses: defaultdict[PoseBuffer, Rows] = defaultdict(lambda: Rows(SOCKET))


class Socket(RowHandle):
    """Remove it, and detach the transform from its parent, to drop the entity."""

    def __init__(self, entity: Entity, config: SocketConfig) -> None:
        world, transform = entity.world, entity[Transform]
        if transform.parent is not None:
            raise DataError(
                "a `socket` makes its entity the parent", hint="remove `parent` from this entity's transform"
            )
        with located(config.where("entity")):
            owner = world.find(config.entity)
            model = owner.require(ModelInstance, "model")
            transform.attach(owner[Transform], keep_world_pose=False)
        rows = world.resource(Sockets).by_poses[model.rows]
        joint, offset = model.rig.joint(config.joint, config.where("joint")), transform.record
        row = rows.add(
            transform=transform.row, pose=model.row, joint=joint, position=offset.position, rotation=offset.rotation
        )
        super().__init__(rows, row)
        follow_joints(rows.data[row : row + 1], model.rows.matrices, transform.rows.data)


def place_sockets(world: World) -> None:
    for poses, rows in world.resource(Sockets).by_poses.items():
        follow_joints(rows.data, poses.matrices, world.resource(Transforms).data)
