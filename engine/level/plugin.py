"""What this folder adds to a scene."""

from engine.config.schema import Config
from engine.core.errors import warn
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity
from engine.level.children import level_layers
from engine.level.level import Level, join_scene
from engine.level.motion import LevelMotion, LevelMotions, move_nodes, note_poses
from engine.physics.collider import Collider
from engine.visuals.model import Model


def plugin(registry: Registry) -> None:
    """Before animators, which need the level's model."""
    registry.component("level", Level)
    registry.implies("level", level_layers)
    registry.replaceable.add("level")


def late_plugin(registry: Registry) -> None:
    """After animators and cameras."""
    registry.component("level_motion", LevelMotion)
    registry.build_step("level", join_scene)
    registry.build_step("animator", _warn_of_collider_at_rest)
    registry.system(Phase.GRAPH, move_nodes, needs=LevelMotions)
    registry.system(Phase.SOCKETS, note_poses, needs=LevelMotions)


def _warn_of_collider_at_rest(entity: Entity, config: Config) -> None:
    collider = entity.get(Collider)
    if not (collider and collider._takes_model) or (model := entity[Model].model).skins:
        return
    moved = {channel.node for clip in model.clips for channel in clip.channels if channel.path != "weights"}
    if part := next((part for node in sorted(moved) for part in model.parts_under(node)), None):
        message = f"the collider stays in the rest pose, though a clip moves `{model.skeleton.names[part.node]}`"
        warn(message, config.where(), f"write `level: {model.path.name}` in place of `model` and `collider`")
