"""`fellwalk why`."""

from argparse import Namespace

from engine import Animator
from engine.core.errors import Location, located
from tools.cli.scenes import compile_progress, load_scene


def run(arguments: Namespace) -> int:
    with compile_progress(), located(Location(arguments.scene)):
        simulation = load_scene(arguments)
        simulation.world.find(arguments.entity).require(Animator, "animator")
        simulation.step(arguments.tick)
        explanation = simulation.world.find(arguments.entity)[Animator].why()
    print(f"{arguments.entity} at tick {simulation.tick}\n{explanation}")
    return 0
