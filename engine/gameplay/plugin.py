"""What this folder adds to a scene."""

from engine.core.errors import Problems
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import World
from engine.gameplay.actions import register_actions
from engine.gameplay.changes import register_changes
from engine.gameplay.schema import WiringConfig
from engine.gameplay.tweens import advance_tweens
from engine.gameplay.wiring import Switchboard, Wiring


def connect_scene(world: World, is_sound: bool) -> None:
    board = world.resource(Switchboard)
    problems = Problems()
    with problems.collect():
        board.scene_wires = board.connect(world.setting(WiringConfig), None)
    with problems.collect():
        board.check(is_sound)
    problems.raise_if_any()


def count_down(world: World) -> None:
    world.resource(Switchboard).count_down()


def listen(world: World) -> None:
    world.resource(Switchboard).listen()


def plugin(registry: Registry) -> None:
    registry.component("wiring", WiringConfig, Wiring)
    registry.setting("wiring", WiringConfig)
    registry.finisher(connect_scene)
    register_changes(registry)
    register_actions(registry)
    registry.system(Phase.LOGIC, count_down)
    registry.system(Phase.LOGIC, listen, in_pause=True)
    registry.system(Phase.LOGIC, advance_tweens)
