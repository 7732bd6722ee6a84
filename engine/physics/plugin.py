"""What this folder adds to a scene."""

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity
from engine.physics.align import AlignToGroundConfig, align_to_ground, build_alignment
from engine.physics.character import CharacterConfig, build_character, step_characters
from engine.physics.collider import ColliderConfig, build_collider
from engine.physics.layers import Layers
from engine.physics.placement import register_placement
from engine.physics.player import PlayerConfig, build_player, steer_players
from engine.physics.trigger import TriggerConfig, build_trigger, watch_triggers


def _layers(entity: Entity) -> Layers:
    return entity.world.resource(Layers)


def plugin(registry: Registry) -> None:
    register_placement(registry)
    registry.component("collider", ColliderConfig, build_collider)
    registry.component("character", CharacterConfig, build_character)
    registry.component("trigger", TriggerConfig, build_trigger)
    registry.build_step("character", lambda entity, config: _layers(entity).check_spelling(config, "ignore"))
    registry.build_step("trigger", lambda entity, config: _layers(entity).check_spelling(config, "layers"))
    registry.component("player", PlayerConfig, build_player)
    registry.component("align_to_ground", AlignToGroundConfig, build_alignment)
    registry.system(Phase.INPUT, steer_players)
    registry.system(Phase.MOVEMENT, step_characters)
    registry.system(Phase.MOVEMENT, align_to_ground)
    registry.system(Phase.EFFECTS, watch_triggers)
