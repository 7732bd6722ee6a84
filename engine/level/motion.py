"""The `level_motion` component: a node's entity moves as the level's animator poses that node."""

from collections import defaultdict

import numpy as np

from engine.config.schema import Config
from engine.config.values import Scale, Vector3
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.fields import scratch, state
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.level.level import Level
from engine.level.motion_kernels import move_entities, read_nodes
from engine.visuals.model import Model
from engine.visuals.poses import PoseBuffer


class LevelMotions:
    """A resource: the moving nodes of each level's file."""

    def __init__(self, world: World) -> None:
        self.by_poses: defaultdict[PoseBuffer, Rows] = defaultdict(lambda: Rows(LevelMotion.dtype))


class LevelMotion(RowComponent):
    """A `level` gives this to each node that its clips move. Without it, wiring or code can move the node."""

    _position: Vector3 = state(unit="m")  # these three are where it goes on the next tick
    _rotation: Floats = state(dtype="4f8")
    _scale: Scale = state()
    _pose: int = scratch()
    _node: int = scratch()
    _above: int = scratch()
    _before: Floats = scratch(dtype="(3,4)f8")  # its transform is `before @ node @ after`, the node in its parent
    _after: Floats = scratch(dtype="(3,4)f8")
    _signs: Floats = scratch(dtype="3f8")
    _local: Floats = scratch(dtype="(3,4)f4")

    def __init__(self, entity: Entity, config: Config) -> None:
        world, own, name = entity.world, entity[Transform].record, entity.name.rpartition("/")[2]
        owner = entity.find("parent")
        layout = owner.require(Level, "level")._layout
        if (node := layout.node_named(name)) not in layout.moving:
            raise DataError(f"no clip of {layout.model.path.name} moves `{name}`")
        model = owner.require(Model, "model")
        joint = model.rig.skeleton.nodes_by_name[name][0]
        moved_by_scene = rotations.compose(own.position, own.rotation, own.scale) @ np.linalg.inv(layout.matrices[node])
        columns = {
            "pose": model.row,
            "node": joint,
            "above": model.rig.skeleton.parents[joint],
            "before": (moved_by_scene @ layout.frames_above[node])[:3],
            "after": np.linalg.inv(layout.frames[node])[:3],
            "signs": np.sign(own.scale),
            **{key: own[key] for key in ("position", "rotation", "scale")},
        }
        super().__init__(entity, None, world.resource(LevelMotions).by_poses[model.rows], **columns)
        world.dependents.add(owner, Model, entity, LevelMotion)
        read_nodes(row := self.rows.data[self.row : self.row + 1], model.rows.matrices)
        move_entities(row, self._transforms.data)


def note_poses(world: World) -> None:
    for poses, rows in world.resource(LevelMotions).by_poses.items():
        read_nodes(rows.data, poses.matrices)


def move_nodes(world: World) -> None:
    """A tick after the pose, so that it is before characters move: a rider then keeps exactly to a lift."""
    for rows in world.resource(LevelMotions).by_poses.values():
        move_entities(rows.data, world.resource(Transforms).data)
