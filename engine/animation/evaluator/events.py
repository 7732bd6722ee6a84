"""Clip events: once for each crossing, however fast, in either direction, and however many clips are blended."""

import math

from engine.animation.evaluator.tables import EVENT, NONE, Graph, Scratch, States
from engine.animation.evaluator.tree import emit
from engine.core.arrays import Record
from engine.core.kernel import inline


@inline
def run_track(graph: Graph, own: States, scratch: Scratch, index: int) -> None:
    """The heaviest clip speaks for its blend. The count carries over when another takes the lead, so that a step
    which the two place a little apart is neither lost nor doubled."""
    span, track = graph.tracks[index].clip_events, own.tracks[index]
    leader, heaviest, total = NONE, 0.0, 0.0
    for clip_event in range(span[0], span[1]):
        state = own.nodes[graph.clip_events[clip_event].node]
        if state.current and state.heard > heaviest:
            leader, heaviest = clip_event, state.heard
        total += state.weight
    if leader != NONE:
        chosen = graph.clip_events[leader]
        state = own.nodes[chosen.node]
        if state.fresh or track.leader == NONE or graph.clip_events[track.leader].family != chosen.family:
            track.count = _events_before(graph, chosen, state.previous_time)
        count = _events_before(graph, chosen, state.time)
        crossed = count - track.count if state.time > state.previous_time else track.count - count
        if crossed > 0 and state.time != state.previous_time:
            emit(scratch, EVENT, leader, crossed, total)
            track.count = count
    track.leader = leader


@inline
def _events_before(graph: Graph, clip_event: Record, time: float) -> int:
    duration, count = graph.nodes[clip_event.node].duration, clip_event.offset
    for index in range(clip_event.times[0], clip_event.times[1]):
        count += math.floor((time - graph.numbers[index]) / duration)
    return int(count)
