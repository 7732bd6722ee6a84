"""What this folder adds to a scene."""

from engine.core.errors import Problems
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import World
from engine.gameplay.actions import register_actions
from engine.gameplay.changes import register_changes
from engine.gameplay.pace import register_pace
from engine.gameplay.schema import WiringConfig
from engine.gameplay.spawning import forget_prefabs
from engine.gameplay.tweens import Tweens, advance_tweens
from engine.gameplay.wiring import Wires, Wiring


def connect_scene(world: World, is_sound: bool) -> None:
    """A reload runs it again."""
    forget_prefabs(world)
    board = world.resource(Wires)
    problems = Problems()
    with problems.collect():
        board.connect_scene(world.setting(WiringConfig))
    with problems.collect():
        board.check(is_sound)
    problems.raise_if_any()


def count_down(world: World) -> None:
    world.resource(Wires).count_down()


def listen(world: World) -> None:
    world.resource(Wires).listen()


def plugin(registry: Registry) -> None:
    registry.component("wiring", Wiring)
    registry.setting("wiring", WiringConfig)
    registry.finisher(connect_scene)
    register_changes(registry)
    register_actions(registry)
    register_pace(registry)
    registry.emits("save_failed", "restore_failed")
    registry.system(Phase.LOGIC, count_down)
    registry.system(Phase.LOGIC, listen, in_pause=True)
    registry.system(Phase.LOGIC, advance_tweens, needs=Tweens)
