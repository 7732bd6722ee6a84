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
    origin, reached = _step_to(paths, span, start), _step_to(paths, span, end)
    if last_loop != first_loop:
        whole = _step_to(paths, span, node.duration)
        whole = whole if last_loop > first_loop else _seen_from(whole, Step(vec.ZERO, 0.0))
        for _ in range(min(abs(last_loop - first_loop), _MOST_LOOPS)):
            reached = Step(vec.add(whole.move, _turned(reached.move, whole.turn)), whole.turn + reached.turn)
    return _seen_from(origin, reached)


@kernel
def distance_at(paths: Paths, span: Ints, time: float) -> float:
    key, share = find_interval(paths.times, span[0], span[1], time)
    return float(paths.points[key, DISTANCE] * (1.0 - share) + paths.points[key + 1, DISTANCE] * share)


@inline
def _step_to(paths: Paths, span: Ints, time: float) -> Step:
    key, share = find_interval(paths.times, span[0], span[1], time)
    a, b = paths.points[key], paths.points[key + 1]
    return Step(vec.lerp(vec.load(a), vec.load(b), share), a[YAW] + (b[YAW] - a[YAW]) * share)


@inline
def _seen_from(origin: Step, place: Step) -> Step:
    return Step(_turned(vec.sub(place.move, origin.move), -origin.turn), place.turn - origin.turn)


@inline
def _turned(move: Vec, yaw: float) -> Vec:
    if yaw == 0.0:
        return move
    sine, cosine = math.sin(yaw), math.cos(yaw)
    return move[0] * cosine + move[2] * sine, move[1], move[2] * cosine - move[0] * sine
