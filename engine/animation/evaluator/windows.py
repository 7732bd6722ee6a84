"""Named stretches of a clip, such as `hit`. For each name, openings and closings strictly alternate."""

import math
from typing import NamedTuple

from engine.animation.evaluator.tables import NONE, SPAN, WINDOW_CLOSED, WINDOW_OPENED, Scratch, States
from engine.animation.evaluator.tree import emit
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel

IS_OPEN, OPENED_BY, WINDOW_SLOTS = range(3)
"""A window among an instance's values. `OPENED_BY` is a clip's node."""

WINDOW = record(slot="i8", clips=SPAN)
WINDOW_CLIP = record(node="i8", duration="f8", loops=bool, edges=SPAN, ends_blend=bool)
"""One clip that has a window. Those of one blend stand together. `edges` are pairs of times, start and end."""

_BEFORE_START = -1e-6


class Windows(NamedTuple):
    windows: Records
    clips: Records
    edges: Floats


class Passage(NamedTuple):
    """A clip and its window, over one tick."""

    is_inside: bool
    entered: int
    """How often it went in, from either side."""


@kernel
def run_windows(tables: Windows, instances: Records, states: States, scratch: Scratch, first: int, end: int) -> int:
    """After `advance`. Returns the count of its events."""
    scratch.cursor[0].count = 0
    for row in range(first, end):
        if instances[row].alive:
            scratch.cursor[0].row = row
            for index in range(len(tables.windows)):
                own = states.values[row, tables.windows[index].slot :]
                _run_window(tables, index, states.nodes[row], own, scratch)
    return int(scratch.cursor[0].count)


@inline
def _run_window(tables: Windows, index: int, nodes: Records, own: Floats, scratch: Scratch) -> None:
    """As for events, the heaviest clip speaks for its blend, and a state that is fading out has no say."""
    span, was_open = tables.windows[index].clips, own[IS_OPEN] != 0.0
    opener, openings, carries_on = NONE, 0, False
    leader, heaviest = NONE, 0.0
    for entry in range(span[0], span[1]):
        clip = tables.clips[entry]
        state = nodes[clip.node]
        if clip.node == own[OPENED_BY]:
            carries_on = state.current and not state.fresh
        if state.current and state.heard > heaviest:
            leader, heaviest = entry, state.heard
        if clip.ends_blend and leader != NONE:
            chosen = tables.clips[leader]
            is_inside, entered = _passage(chosen, tables.edges, nodes[chosen.node])
            if (is_inside or entered > 0) and (opener == NONE or chosen.node == own[OPENED_BY]):
                opener, openings = chosen.node, entered
            leader, heaviest = NONE, 0.0
    stays_open = was_open and opener != NONE and carries_on and (openings == 0 or opener != own[OPENED_BY])
    if was_open and not stays_open:
        emit(scratch, WINDOW_CLOSED, index, 1, 1.0)
    if opener != NONE and not stays_open:
        emit(scratch, WINDOW_OPENED, index, max(openings, 1), 1.0)
    own[IS_OPEN], own[OPENED_BY] = 0.0 if opener == NONE else 1.0, opener


@inline
def _passage(clip: Record, edges: Floats, state: Record) -> Passage:
    now, before = state.time, state.previous_time
    before = _BEFORE_START if before == 0.0 and now > 0.0 else before
    is_inside, entered = False, 0
    for pair in range(clip.edges[0], clip.edges[1], 2):
        starts, ends = _crossings(clip, now, edges[pair]), _crossings(clip, now, edges[pair + 1])
        is_inside = is_inside or starts > ends
        if now > before:
            entered += starts - _crossings(clip, before, edges[pair])
        else:
            entered += _crossings(clip, before, edges[pair + 1]) - ends
    return Passage(is_inside, entered)


@inline
def _crossings(clip: Record, time: float, edge: float) -> int:
    if clip.loops:
        return math.floor(float((time - edge) / clip.duration))
    return 0 if time >= edge else -1
