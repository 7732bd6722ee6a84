"""`bench --against COMMIT`: this checkout's engine beside that commit's, by turns, on that commit's own scenes."""

import io
import itertools
import os
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from engine import DataError
from tools.bench import start, textures
from tools.bench.measure import ONE_THREAD, Inputs, Result, UnavailableError
from tools.bootstrap import ROOT

TURNS = 6
FIRST_RELEASE = "732fdb3"
"""The commit over which the targets are set."""


class Row(NamedTuple):
    title: str
    target: float
    summary: Callable[[Sequence[float]], float] = min
    """Of the turns. The least is the one that the machine disturbed least."""
    unit: str = "ms"


ROWS = {
    "foxes": Row("Whole tick, 1,000 foxes, one thread", 2),
    "mannequins": Row("Whole tick, 1,000 full Mannequins, one thread", 2),
    "game_tick": Row("The sample game's tick, over the playthrough", 3, mean),
    "game_drawing": Row("Python's share of the game's frame", 2),
    "forest_drawing": Row("Python's share of the forest's frame", 2),
    "game_frame": Row("The game's frame at `low` and half scale, wall clock: the start", 1.5),
    "dance_frame": Row("The game's frame at `low` and half scale, wall clock: the dance", 2),
    "dancers": Row("Spawning 200 dancers", 4),
    "dancers_again": Row("Spawning 200 dancers, in a process that has done so before", 4),
    "textures": Row(textures.TITLE, 3),
    "valley_load": Row("The valley's first path", 1),
    "valley_first_load": Row("The valley's first path, with nothing in the disk cache", 1),
    "valley_memory": Row("Memory for the valley's paths", 1, unit="MB"),
    "valley_paths": Row("A path between random places in the valley", 1),
    "valley_lengths": Row("The mean length of those paths", 1, unit="m"),
    "warm_start": Row("To the first frame, wall clock: warm", 2),
    "first_start": Row("To the first frame, wall clock: first run", 2),
}


@dataclass(frozen=True)
class Rivals:
    commit: str
    folder: Path
    """Holds the commit's `scenes` (its game and data), `engine` and `tools`, each in a folder of that name."""

    def paths(self, is_ours: bool, own_tools: bool = False) -> list[Path]:
        parts = ["scenes"] if is_ours else ["scenes", "engine", *(["tools"] if own_tools else [])]
        return [*(self.folder / part for part in parts), ROOT]

    def run(self, name: str, inputs: Inputs) -> Iterator[Result]:
        row, is_start = ROWS[name], name.endswith("_start")
        with ExitStack() as stack:
            sides = [
                start.turns(self.paths(is_ours, own_tools=True), is_warm=name == "warm_start")
                if is_start
                else _first_turns(name, self.paths(is_ours), inputs)
                if name == "dancers"
                else stack.enter_context(_probe(name, self.paths(is_ours), inputs))
                for is_ours in (True, False)
            ]
            count = 1 if name == "first_start" else TURNS
            ours, theirs = zip(*([next(side) for side in sides] for _ in range(count)), strict=True)
        target = row.target if self.commit.startswith(FIRST_RELEASE) else None
        yield Result(
            row.title, row.summary(ours), "s" if is_start else row.unit, self.commit[:7], row.summary(theirs), target
        )


@contextmanager
def checked_out(name: str) -> Iterator[Rivals]:
    commit = _git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}").decode().strip()
    with tempfile.TemporaryDirectory() as folder:
        for part, paths in {"scenes": ["game", "data"], "engine": ["engine"], "tools": ["tools"]}.items():
            zipfile.ZipFile(io.BytesIO(_git("archive", "--format=zip", commit, *paths))).extractall(Path(folder) / part)
        yield Rivals(commit, Path(folder))


def _git(*words: str) -> bytes:
    done = subprocess.run(["git", "-C", ROOT, *words], capture_output=True)
    if done.returncode:
        hint = "`--against` needs a git checkout of the engine, and a commit of it"
        raise DataError(f"git: {done.stderr.decode(errors='replace').strip()}", hint=hint)
    return done.stdout


def _first_turns(name: str, paths: list[Path], inputs: Inputs) -> Iterator[float]:
    """Each in a new process, as a player meets it, with the caches that one more has left on disk."""
    for number in itertools.count():
        with _probe(name, paths, inputs, warms_up=False) as turns:
            first = next(turns)
        if number:
            yield first


@contextmanager
def _probe(name: str, paths: list[Path], inputs: Inputs, warms_up: bool = True) -> Iterator[Iterator[float]]:
    """Its turns, after one that compiles what it needs."""
    command = [sys.executable, "-P", "-m", "tools.bench.probes", name, str(inputs.shared.resolve())]
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
    pipe = subprocess.PIPE
    with (
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=errors, text=True) as process,
    ):

        def turn() -> float:
            assert process.stdout is not None
            print(file=process.stdin, flush=True)
            if not (line := process.stdout.readline()):
                errors.seek(0)
                raise UnavailableError(errors.read().strip().rpartition("\n")[2])
            return float(line)

        if warms_up:
            turn()
        yield iter(turn, None)
