"""`fellwalk why`."""

from argparse import Namespace

from engine import Animator
from engine.core.errors import Location, escaped, located
from tools.cli.scenes import compile_progress, load_scene, scratch_user_data, ticks_to_run


def run(arguments: Namespace) -> int:
    with compile_progress(), scratch_user_data(), located(Location(arguments.scene)):
        simulation = load_scene(arguments)
        simulation.step(ticks_to_run(arguments, arguments.tick, 1))  # first: the entity may be one that is spawned
        explanation = simulation.world.find(arguments.entity).require(Animator, "animator").why()
    print(*map(escaped, [f"{arguments.entity} at tick {simulation.tick}", *explanation.split("\n")]), sep="\n")
    return 0
