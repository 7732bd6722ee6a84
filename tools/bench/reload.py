"""What an edit to the sample game costs, beside loading it with every file already read once."""

import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from engine import Simulation
from game.paths import DATA, MAIN_SCENE
from tools.bench.measure import Inputs, Result, UnequalWorkError, best_by_turns

EDITED = "game/beacons.scene.yaml"
COLOUR = re.compile(r'(?<=color: "#)[0-9a-f]{6}')


def run(_: Inputs) -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(shutil.copytree(DATA, Path(folder) / "data"))
        with Simulation.load(data / MAIN_SCENE.name) as simulation:
            simulation.step(5)

            def reload() -> float:
                before, text = simulation.state_hash(), (data / EDITED).read_text(encoding="utf-8")
                edited = COLOUR.sub(lambda found: f"{(int(found[0], 16) + 1) % 2**24:06x}", text, count=1)
                (data / EDITED).write_text(edited, encoding="utf-8")
                taken = _milliseconds(simulation.reload)
                if simulation.state_hash() == before:
                    raise UnequalWorkError("the edit changed nothing")
                return taken

            ours, whole = best_by_turns(reload, lambda: _milliseconds(Simulation.load, data / MAIN_SCENE.name), 4)
    yield Result("Sample game, reload of a changed colour", ours, "ms", "a full load", whole, target=10)


def _milliseconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return (time.process_time() - began) * 1000
