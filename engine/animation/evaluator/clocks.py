"""Time. Clips that blend form a sync group and share a clock, which counts the intervals between their markers.

Each interval lasts the weighted mean of its lengths in the clips, so a clip at full weight plays exactly as authored,
and all of them reach each marker together.
"""

import math
from typing import NamedTuple

from engine.animation.evaluator.tables import Graph, Scratch, States
from engine.animation.evaluator.tree import find_interval, value_of
from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline

MAX_RATE = 1000.0
_MOST_LOOPS = 1e6
_LEAST_PULL = 1e-12  # keeps a clock going when none of its clips has weight


class ClipTime(NamedTuple):
    loops: int
    seconds: float
    """Within the clip."""


class Wrapped(NamedTuple):
    """An interval between markers, counted from the start of its own loop."""

    loops: int
    within: int


@inline
def run_clock(graph: Graph, own: States, scratch: Scratch, index: int, instance: Record, seconds: float) -> None:
    """`seconds` are the animator's own: its playback speed is in them."""
    members = graph.clocks[index].members
    first = graph.indices[members[0]]
    if not own.nodes[first].running:
        return
    drive, leader, fastest = 0.0, first, MAX_RATE / max(instance.playback_speed, 1.0)
    for member in range(members[0], members[1]):
        clip = graph.indices[member]
        speed = (
            own.nodes[clip].rate * (1.0 + own.nodes[clip].haste) * value_of(graph, own, scratch, graph.nodes[clip].x)
        )
        drive += _pull(graph, own, clip) * vec.clamp(speed, -fastest, fastest)
        if own.nodes[clip].pull > own.nodes[leader].pull:
            leader = clip
    if own.nodes[first].fresh:
        own.clocks[index] = _start_count(graph, own, leader, instance.phase, drive)
    before = own.clocks[index]
    count = _count_on(graph, own, index, before, drive * seconds)
    own.clocks[index] = count = count if graph.nodes[first].loops else vec.clamp(count, 0.0, 1.0)
    for member in range(members[0], members[1]):
        node, state = graph.nodes[graph.indices[member]], own.nodes[graph.indices[member]]
        if state.fresh:
            state.time, state.played = _time_at(graph, node, before), 0.0
            if node.is_selected and not node.loops:
                state.played = 1.0 - before if drive < 0.0 else before
        state.previous_time, state.time = state.time, _time_at(graph, node, count)
        state.played += abs(state.time - state.previous_time) / node.duration


@inline
def stride_phase(graph: Graph, own: States, clip: int) -> float:
    """From 0 to 1 through one round of the clip's markers."""
    clock = graph.nodes[clip].clock
    return float(own.clocks[clock] / graph.clocks[clock].stride) % 1.0


@inline
def split_time(node: Record, time: float) -> ClipTime:
    loops = math.floor(time / node.duration) if node.loops else 0
    return ClipTime(loops, time - loops * node.duration)


@inline
def _pull(graph: Graph, own: States, clip: int) -> float:
    return float(max(own.nodes[clip].pull, _LEAST_PULL) * graph.nodes[clip].pace)


@inline
def _start_count(graph: Graph, own: States, leader: int, phase: float, drive: float) -> float:
    node = graph.nodes[leader]
    if node.is_selected:
        phase = vec.clamp(own.machines[graph.nodes[node.parent].machine].start_time / node.duration, 0.0, _MOST_LOOPS)
    if not node.loops:
        return min(phase, 1.0) if node.is_selected else 1.0 if drive < 0.0 else 0.0
    if own.nodes[leader].entry_phase >= 0.0:
        return float(own.nodes[leader].entry_phase * graph.clocks[node.clock].stride)
    loops, time = split_time(node, phase * node.duration - graph.numbers[node.marks[0]])
    mark, share = find_interval(graph.numbers, node.marks[0], node.marks[1], time + graph.numbers[node.marks[0]])
    return float(loops * (node.marks[1] - node.marks[0] - 1) + mark - node.marks[0] + share)


@inline
def _count_on(graph: Graph, own: States, clock: int, count: float, work: float) -> float:
    """Spends `work`, in weighted seconds of clip time, on one interval after another."""
    members = graph.clocks[clock].members
    while work != 0.0:
        interval = math.floor(count) if work > 0.0 else math.ceil(count) - 1
        cost = 0.0
        for member in range(members[0], members[1]):
            node = graph.nodes[graph.indices[member]]
            mark = node.marks[0] + _wrap(node, interval).within
            cost += _pull(graph, own, graph.indices[member]) * (graph.numbers[mark + 1] - graph.numbers[mark])
        edge = interval + 1.0 if work > 0.0 else float(interval)
        if abs(work) <= abs(edge - count) * cost:
            return count + work / cost
        work -= (edge - count) * cost
        count = edge
    return count


@inline
def _time_at(graph: Graph, node: Record, count: float) -> float:
    interval = math.floor(count)
    loops, within = _wrap(node, interval)
    start, end = graph.numbers[node.marks[0] + within], graph.numbers[node.marks[0] + within + 1]
    return float(loops * node.duration + start + (end - start) * (count - interval))


@inline
def _wrap(node: Record, interval: int) -> Wrapped:
    loops = math.floor((interval + 0.5) * node.loops_per_mark)  # far quicker than any division
    return Wrapped(loops, interval - loops * (node.marks[1] - node.marks[0] - 1))
