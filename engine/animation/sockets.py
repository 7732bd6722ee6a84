"""The `socket` component: an entity that rides on another's joint."""

from collections import defaultdict

import numpy as np

from engine.animation.joints import rotation_of
from engine.animation.socket_kernels import follow_joints
from engine.config.schema import Config
from engine.config.values import Name, Vector3
from engine.core import quat
from engine.core.arrays import Floats, Ints, Record
from engine.core.errors import DataError, located
from engine.ecs.fields import scratch, state
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.visuals.model import Model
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
        self.by_poses: defaultdict[PoseBuffer, Rows] = defaultdict(lambda: Rows(Socket.dtype))


class Socket(RowComponent):
    """Moving the entity changes its offset from the joint. To drop it, attach its transform to something else."""

    schema = SocketConfig

    _position: Vector3 = state(unit="m")  # these two are the offset
    _rotation: Floats = state(dtype="4f8")
    _pose: int = scratch()
    _joint: int = scratch()

    def __init__(self, entity: Entity, config: SocketConfig) -> None:
        world, transform = entity.world, entity[Transform]
        if transform.parent is not None:
            raise DataError(
                "a `socket` makes its entity the parent", hint="remove `parent` from this entity's transform"
            )
        with located(config.where("entity")):
            owner = world.find(config.entity)
            model = owner.require(Model, "model")
            transform.attach(owner[Transform], keep_world_pose=False)
        joint, own = model.rig.joint(config.joint, config.where("joint")), transform.record
        rows = world.resource(Sockets).by_poses[model.rows]
        super().__init__(entity, None, rows, pose=model.row, joint=joint, position=own.position, rotation=own.rotation)
        self._poses, transform._driver = model.rows, self
        world.dependents.add(owner, Model, entity, Socket)
        self._follow()

    def offset(self) -> Record:
        return self.record

    def moved(self, is_local: bool) -> None:
        if not is_local:
            joint, own = self._poses.matrices[self._pose, self._joint], self.transform.record
            back = quat.inverse(rotation_of(joint))
            self._position = quat.rotate(back, tuple((own.position - joint[:, 3]).tolist()))
            self.record["rotation"] = quat.mul(back, tuple(own.rotation.tolist()))
        self._follow()

    def reparenting(self) -> None:
        self._world.take_off(self.entity, Socket)

    def detach(self) -> None:
        self.transform._driver = None
        super().detach()

    def _follow(self) -> None:
        follow_joints(self.rows.data[self.row : self.row + 1], self._poses.matrices, self._transforms.data)


def place_sockets(world: World) -> None:
    for poses, rows in world.resource(Sockets).by_poses.items():
        follow_joints(rows.data, poses.matrices, world.resource(Transforms).data)


def place_sockets_on(world: World, poses: PoseBuffer, pose_rows: Ints) -> None:
    if rows := world.resource(Sockets).by_poses.get(poses):
        follow_joints(rows.data[np.isin(rows.data["pose"], pose_rows)], poses.matrices, world.resource(Transforms).data)
