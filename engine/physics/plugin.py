"""What this folder adds to a scene."""

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.physics.align import AlignToGroundConfig, align_to_ground, build_alignment
from engine.physics.character import CharacterConfig, build_character, step_characters
from engine.physics.placement import register_placement
from engine.physics.player import PlayerConfig, build_player, steer_players


def plugin(registry: Registry) -> None:
    register_placement(registry)
    registry.component("character", CharacterConfig, build_character)
    registry.component("player", PlayerConfig, build_player)
    registry.component("align_to_ground", AlignToGroundConfig, build_alignment)
    registry.system(Phase.INPUT, steer_players)
    registry.system(Phase.MOVEMENT, step_characters)
    registry.system(Phase.MOVEMENT, align_to_ground)
