"""A crowd that moves by motion matching, beside the same crowd on the Mannequin benchmark's graph."""

import warnings
from collections.abc import Iterator
from functools import partial

from engine import Animator, DataWarning
from tools.bench.mannequins import SETTLING_TICKS, mannequin_crowd
from tools.bench.measure import Inputs, Result, UnequalWorkError, best_by_turns, cpu_milliseconds

COUNT = 200
SEARCHES_A_SECOND = 10


def run(inputs: Inputs) -> Iterator[Result]:
    model, takes = inputs.file("corpus/gltf/Mannequin.glb"), inputs.file("corpus/takes/16_08.bvh").parent
    with warnings.catch_warnings(action="ignore", category=DataWarning):  # of their `run_speed`: none of them runs
        matched = mannequin_crowd(model, COUNT, graph={"root": {"match": str(takes)}})
    with matched, mannequin_crowd(model, COUNT) as blended:
        crowd, searches = matched["walker0"][Animator].rows, 0
        blended.step(SETTLING_TICKS)
        for _ in range(SETTLING_TICKS):
            matched.step()
            searches += crowd.searches
        if searches < 0.9 * COUNT * SEARCHES_A_SECOND * SETTLING_TICKS / 60:
            raise UnequalWorkError(f"they searched only {searches} times in {SETTLING_TICKS} ticks")
        timers = [partial(cpu_milliseconds, each.step, 30, 2) for each in (matched, blended)]
        ours, theirs = best_by_turns(timers[0], timers[1])
    yield Result(f"Whole tick, {COUNT} Mannequins matched on 49 takes and their mirrors", ours, "ms")
    yield Result("That over as many on the `mannequins` graph", ours / theirs, "x", target=3, goal="at most")
