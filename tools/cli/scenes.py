"""What the commands that take a scene share."""

import os
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine import Replay, Simulation
from engine.config.overrides import parse_assignment
from engine.core.errors import DataError, Location
from engine.core.kernel import on_compile
from engine.scene.userdata import FOLDER_VARIABLE
from tools.cli.project import default_scene


def load_scene(arguments: Namespace) -> Simulation:
    """With `--replay`, the replay drives it, and supplies whatever the command line leaves out."""
    if arguments.scene:
        refuse_other_kinds(Path(arguments.scene))
    overrides = dict(map(parse_assignment, arguments.set))
    if replay := _replay(arguments):
        return replay.start(arguments.scene or (None if replay.scene else default_scene()), arguments.seed, overrides)
    return Simulation.load(arguments.scene or default_scene(), arguments.seed or 0, overrides)


def refuse_other_kinds(path: Path) -> None:
    """Read as a scene, a model or a graph would give errors that point nowhere."""
    kinds = {
        (".glb", ".gltf", ".vrm", ".fbx", ".obj", ".bvh"): ("a model", f"look at it with `fellwalk view {path}`"),
        (".graph.yaml",): ("a graph", f"name it in a scene, as `animator: {path.name}`"),
        (".material.yaml",): ("a material", f"name it in a scene, as `material: {path.name}`"),
        (".replay.yaml",): ("a replay", f"pass it as `--replay {path}`"),
    }
    for endings, (kind, hint) in kinds.items():
        if path.name.lower().endswith(endings):
            raise DataError(f"this is {kind}, not a scene", Location(path), hint)


def ticks_to_run(arguments: Namespace, asked: int | None, default: int) -> int:
    if asked is not None:
        return asked
    return replay.ticks if (replay := _replay(arguments)) else default


@contextmanager
def scratch_user_data() -> Iterator[None]:
    """A run with no player keeps away from the player's saves, unless the environment names a folder."""
    if os.environ.get(FOLDER_VARIABLE):
        yield
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ[FOLDER_VARIABLE] = folder
        try:
            yield
        finally:
            del os.environ[FOLDER_VARIABLE]


def _replay(arguments: Namespace) -> Replay | None:
    """Read on first use, and kept in place of its path."""
    if isinstance(getattr(arguments, "replay", None), Path):
        arguments.replay = Replay.load(arguments.replay)
    return getattr(arguments, "replay", None)


@contextmanager
def compile_progress() -> Iterator[None]:
    """Shows on a terminal that kernels are compiling. A pipe gets nothing: a script may take any line for a fault."""
    if not sys.stderr.isatty():
        yield
        return
    status, compiled = None, 0

    def report(name: str) -> None:
        from rich.console import Console

        nonlocal status, compiled
        status = status or Console(stderr=True).status("")
        compiled += 1
        status.update(f"Compiling kernels, on first start only: {compiled} so far ({name.strip('_')})")
        status.start()

    try:
        with on_compile(report):
            yield
    finally:
        if status:
            status.stop()
