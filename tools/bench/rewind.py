"""What `Rewind` adds to a tick, beside the same game without it; and what going back takes."""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from engine import Rewind, Simulation
from game.paths import MAIN_SCENE
from tools.bench.game import start
from tools.bench.measure import Inputs, Result, UnequalWorkError

TICKS_A_TURN, SEEKS = 20, 11
DRAGS, DRAG = 60, 6
"""A drag goes back so many times, by so many ticks: about three pixels of the editor's bar."""
SCENES: dict[str, tuple[Callable[[], Simulation], int]] = {
    "Sample game": (start, 120),
    "One hero": (partial(Simulation.load, MAIN_SCENE.parent / "examples/yard.scene.yaml"), 1200),
}
"""With how many turns each takes, to be timed for some seconds."""


def run(_: Inputs) -> Iterator[Result]:
    for name, (load, turns) in SCENES.items():
        with load() as plain, load() as kept:
            for simulation in (plain, kept):
                simulation.step(60)
            rewind, spent, chance = Rewind(kept), {plain: 0.0, kept: 0.0}, random.Random(0)
            for turn in range(turns):
                move = chance.uniform(-1, 1), chance.uniform(-1, 1)
                for simulation in (plain, kept)[:: 1 if turn % 2 else -1]:
                    simulation.input.hold(move=move)
                    began = time.process_time()
                    simulation.step(TICKS_A_TURN)
                    spent[simulation] += time.process_time() - began
            size, seeks, drags = rewind.size, [], []
            for tick in chance.sample(range(rewind.first, rewind.last), SEEKS):
                began = time.process_time()
                rewind.seek(tick)
                seeks.append(time.process_time() - began)
            for tick in range(rewind.last - DRAG, rewind.last - DRAG * (DRAGS + 1), -DRAG):
                began = time.process_time()
                rewind.seek(tick, within=60)
                drags.append(time.process_time() - began)
            rewind.seek(rewind.last)
            if kept.state_hash() != plain.state_hash():
                raise UnequalWorkError("the game that was rewound did not come back to the same state")
        yield Result(
            f"{name}: a tick with rewind on", spent[kept] / spent[plain], "of one without", target=1.1, goal="at most"
        )
        yield Result(f"{name}: checkpoints of 30 s", size / 1e6, "MB")
        yield Result(f"{name}: going to a tick", 1000 * statistics.median(seeks), "ms")
        yield Result(f"{name}: a step of a drag", 1000 * statistics.mean(drags), "ms")
