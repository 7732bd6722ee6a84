"""Small questions about one instance's tree of nodes."""

from typing import NamedTuple

from engine.animation.evaluator.expressions import evaluate
from engine.animation.evaluator.tables import CLIP, LAYERS, MACHINE, Graph, Op, Scratch, States
from engine.core.arrays import Floats, Ints
from engine.core.kernel import inline


class Interval(NamedTuple):
    start: int
    """The index of the key that begins it."""
    share: float
    """Of the way from that key to the next."""


class Leader(NamedTuple):
    clip: int
    is_final: bool
    """Whether each machine on the way down to it has nowhere further to go."""


@inline
def states_of(states: States, row: int) -> States:
    return States(states.values[row], states.nodes[row], states.machines[row], states.clocks[row], states.tracks[row])


@inline
def value_of(graph: Graph, own: States, scratch: Scratch, expression: Ints) -> float:
    step = graph.instructions[expression[0]]
    if expression[1] == expression[0] + 1 and step.op == Op.CONSTANT.value:  # as most speeds and weights are
        return float(step.constant)
    return evaluate(graph.instructions, expression[0], expression[1], own.values, scratch.results)


@inline
def leading_clip(graph: Graph, own: States, index: int) -> Leader:
    """The clip that sets the pace below a node."""
    is_final = True
    while graph.nodes[index].kind != CLIP:
        node = graph.nodes[index]
        if node.kind >= MACHINE:
            index = own.machines[node.machine].state
            is_final = is_final and graph.nodes[index].is_final
        elif node.kind == LAYERS:
            index = node.lead
        else:
            child = index = index + 1
            most = own.nodes[index].share
            while child < node.end:
                if own.nodes[child].share > most:
                    index, most = child, own.nodes[child].share
                child = graph.nodes[child].end
    return Leader(index, is_final)


@inline
def emit(scratch: Scratch, kind: int, subject: int, count: int, weight: float) -> None:
    event = scratch.events[scratch.cursor[0].count]
    event.row, event.kind, event.subject, event.count, event.weight = (
        scratch.cursor[0].row,
        kind,
        subject,
        count,
        weight,
    )
    scratch.cursor[0].count += 1


@inline
def find_interval(times: Floats, start: int, stop: int, time: float) -> Interval:
    """The one that begins at the last of `times[start:stop - 1]` at or before `time`."""
    last = stop - 2
    span = times[last + 1] - times[start]
    guess = (time - times[start]) / span if span > 0.0 else 0.0
    index = start + int(min(max(guess, 0.0), 1.0) * (last - start + 0.999))  # right at once for even keys
    return interval_near(times, start, stop, time, index)


@inline
def interval_near(times: Floats, start: int, stop: int, time: float, index: int) -> Interval:
    """The same, searching from `index`."""
    last = stop - 2
    index += (index < last) & (times[index + 1] <= time)  # with no branch to mispredict
    while index > start and times[index] > time:
        index -= 1
    while index < last and times[index + 1] <= time:
        index += 1
    gap = times[index + 1] - times[index]
    return Interval(index, min(max((time - times[index]) / gap, 0.0), 1.0) if gap > 0.0 else 1.0)


@inline
def curve_at(numbers: Floats, curve: Ints, progress: float) -> float:
    count = (curve[1] - curve[0]) // 2
    index, share = find_interval(numbers, curve[0], curve[0] + count, progress)
    return float(numbers[index + count] * (1.0 - share) + numbers[index + count + 1] * share)
