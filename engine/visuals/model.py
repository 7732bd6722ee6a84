"""The `model` component: an entity that shows a glTF file."""

from engine.assets.model import Model
from engine.assets.rig import Rig, RigConfig, load_rig
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.rows import Column, RowHandle
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.poses import PoseBuffer, Poses, begin_posing


class ModelInstance(RowHandle):
    rows: PoseBuffer
    visible = Column[bool]()

    @property
    def rig(self) -> Rig:
        return self.rows.rig

    @property
    def model(self) -> Model:
        return self.rows.rig.model


def build_model(entity: Entity, config: RigConfig) -> ModelInstance:
    buffer = entity.world.resource(Poses).buffer_for(load_rig(config))
    return ModelInstance(buffer, buffer.add_instance(entity[Transform].row))


def register_models(registry: Registry) -> None:
    registry.component("model", RigConfig, build_model)
    registry.system(Phase.POSE, begin_posing)
