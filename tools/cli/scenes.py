"""What the commands that take a scene share."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from engine import Simulation
from engine.config.overrides import parse_assignment
from engine.core.kernel import on_compile
from game.paths import MAIN_SCENE


def load_scene(arguments: Namespace) -> Simulation:
    overrides = dict(map(parse_assignment, arguments.set))
    return Simulation.load(arguments.scene or MAIN_SCENE, arguments.seed or 0, overrides)


@contextmanager
def compile_progress() -> Iterator[None]:
    """Shows on a terminal that kernels are compiling. A pipe gets nothing: a script may take any line for a fault."""
    if not sys.stderr.isatty():
        yield
        return
    status = Console(stderr=True).status("")
    compiled = 0

    def report(name: str) -> None:
        nonlocal compiled
        compiled += 1
        status.update(f"Compiling kernels, on first start only: {compiled} so far ({name.strip('_')})")
        status.start()

    try:
        with on_compile(report):
            yield
    finally:
        status.stop()
