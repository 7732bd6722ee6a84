"""What this folder adds to a scene."""

from engine.config.schema import Config
from engine.dynamics.joint import Joint
from engine.dynamics.rigid_body import RigidBody, check_parts
from engine.dynamics.settings import DynamicsSettings
from engine.dynamics.soft.cloth import Cloth
from engine.dynamics.soft.soft_body import SoftBody
from engine.dynamics.stepping import Dynamics, step_dynamics
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity
from engine.physics.character import step_characters
from engine.physics.layers import CollisionLayers


def check_layers(entity: Entity, config: Config) -> None:
    entity.world.resource(CollisionLayers).check_spelling(config, "ignore")


def plugin(registry: Registry) -> None:
    registry.setting("dynamics", DynamicsSettings, repeatable=True)
    registry.emits("collided", "joint_broke", "bounced")
    registry.component("rigid_body", RigidBody)
    registry.build_step("rigid_body", check_parts)
    registry.build_step("rigid_body", check_layers)
    registry.component("joint", Joint)
    for key, kind in {"soft_body": SoftBody, "cloth": Cloth}.items():
        registry.component(key, kind)
        registry.build_step(key, check_layers)
    registry.system(Phase.MOVEMENT, step_dynamics, before=step_characters, needs=Dynamics)
    registry.replaceable.update(("dynamics", "rigid_body", "joint", "soft_body", "cloth"))
