"""Reading the path along which a clip moves its entity."""

import math
from typing import NamedTuple

from engine.animation.evaluator.clocks import split_time
from engine.animation.evaluator.tree import find_interval
from engine.core import vec
from engine.core.arrays import Floats, Ints, Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

YAW, DISTANCE, PATH_COLUMNS = range(3, 6)
"""A point of a path is x, y and z from its start, then its turn about Y, and the distance that it has covered."""
_MOST_LOOPS = 200_000  # more than the fastest playback of the shortest clip makes in the longest tick


class Paths(NamedTuple):
    times: Floats
    points: Floats


class Step(NamedTuple):
    """A move, and then a turn about Y."""

    move: Vec
    turn: float


@kernel
def step_between(paths: Paths, span: Ints, node: Record, start: float, end: float) -> Step:
    """From one of a clip's times to another, as seen from where it stands at the first."""
    (first_loop, start), (last_loop, end) = split_time(node, start), split_time(node, end)
    whole = _step_to(paths, span, node.duration)
    step = _reversed(_step_to(paths, span, start))
    for _ in range(min(abs(last_loop - first_loop), _MOST_LOOPS)):
        step = _then(step, whole if last_loop > first_loop else _reversed(whole))
    return _then(step, _step_to(paths, span, end))


@kernel
def distance_at(paths: Paths, span: Ints, time: float) -> float:
    key, share = find_interval(paths.times, span[0], span[1], time)
    return float(paths.points[key, DISTANCE] * (1.0 - share) + paths.points[key + 1, DISTANCE] * share)


@kernel
def _step_to(paths: Paths, span: Ints, time: float) -> Step:
    key, share = find_interval(paths.times, span[0], span[1], time)
    a, b = paths.points[key], paths.points[key + 1]
    return Step(vec.lerp(vec.load(a), vec.load(b), share), a[YAW] + (b[YAW] - a[YAW]) * share)


@inline
def _then(a: Step, b: Step) -> Step:
    sine, cosine, (x, y, z) = math.sin(a.turn), math.cos(a.turn), b.move
    return Step(vec.add(a.move, (x * cosine + z * sine, y, z * cosine - x * sine)), a.turn + b.turn)


@inline
def _reversed(step: Step) -> Step:
    return _then(Step(vec.ZERO, -step.turn), Step(vec.scale(step.move, -1.0), 0.0))
