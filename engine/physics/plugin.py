"""What this folder adds to a scene."""

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity
from engine.physics.align import AlignToGround, align_to_ground
from engine.physics.character import Character, step_characters
from engine.physics.collider import Collider
from engine.physics.layers import CollisionLayers
from engine.physics.placement import register_placement
from engine.physics.player import PlayerConfig, build_player, steer_players
from engine.physics.trigger import Trigger, Triggers, watch_triggers


def _layers(entity: Entity) -> CollisionLayers:
    return entity.world.resource(CollisionLayers)


def plugin(registry: Registry) -> None:
    register_placement(registry)
    registry.emits("jumped", "landed", "trigger_entered", "trigger_exited")
    registry.component("collider", Collider)
    registry.component("character", Character)
    registry.component("trigger", Trigger)
    registry.build_step("character", lambda entity, config: _layers(entity).check_spelling(config, "ignore"))
    registry.build_step("trigger", lambda entity, config: _layers(entity).check_spelling(config, "layers"))
    registry.component("player", PlayerConfig, build_player)
    registry.component("align_to_ground", AlignToGround)
    registry.system(Phase.INPUT, steer_players)
    registry.system(Phase.MOVEMENT, step_characters)
    registry.system(Phase.MOVEMENT, align_to_ground, needs=AlignToGround.table)
    registry.system(Phase.EFFECTS, watch_triggers, needs=Triggers)
