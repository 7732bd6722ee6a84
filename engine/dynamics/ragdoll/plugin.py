"""What ragdolls add to a scene. They are built after animators."""

from engine.animation.crowd import advance_graphs, pose_graphs
from engine.animation.modifiers.pipeline import swing_springs
from engine.dynamics.plugin import check_layers
from engine.dynamics.ragdoll.posing import free_characters, hold_characters, inform_graphs, keep_posed, pose_ragdolls
from engine.dynamics.ragdoll.ragdoll import Engaged, Ragdoll
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.physics.character import step_characters


def plugin(registry: Registry) -> None:
    registry.component("ragdoll", Ragdoll)
    registry.build_step("ragdoll", check_layers)
    registry.replaceable.add("ragdoll")
    registry.emits("ragdoll_rested", "ragdoll_recovered")
    registry.system(Phase.GRAPH, inform_graphs, before=advance_graphs, needs=Engaged)
    registry.system(Phase.MOVEMENT, hold_characters, before=step_characters, needs=Engaged)
    registry.system(Phase.MOVEMENT, free_characters, after=step_characters, needs=Engaged)
    registry.system(Phase.POSE, keep_posed, before=pose_graphs, needs=Engaged)
    registry.system(Phase.IK, pose_ragdolls, before=swing_springs, needs=Engaged)
