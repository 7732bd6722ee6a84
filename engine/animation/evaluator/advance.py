"""One tick of a graph for a whole crowd: weights, transitions, time and events. Nothing here touches a pose."""

from engine.animation.evaluator.blends import weigh_layers, weigh_space
from engine.animation.evaluator.clocks import run_clock
from engine.animation.evaluator.events import run_track
from engine.animation.evaluator.machines import run_machine, stop
from engine.animation.evaluator.tables import LAYERS, MACHINE, NONE, SPACE, Graph, Scratch, States
from engine.animation.evaluator.tree import states_of
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel


@kernel
def advance(
    graph: Graph, instances: Records, states: States, scratch: Scratch, first: int, end: int, seconds: float
) -> int:
    """Advance rows `first:end`, and return the count of events. With no `seconds`, they only take their first pose.

    An instance's first real tick starts it again, so that it begins from the parameters set since it was made.
    """
    scratch.cursor[0].count = 0
    for row in range(first, end):
        instance = instances[row]
        if not instance.alive:
            continue
        own, scratch.cursor[0].row = states_of(states, row), row
        for is_start in (True, False):
            if is_start and instance.started:
                continue
            if is_start:
                stop(graph, own, 0)
            if is_start or seconds > 0.0:
                _advance_one(graph, own, scratch, instance, 0.0 if is_start else seconds * instance.playback_speed)
        instance.started = seconds > 0.0
    return int(scratch.cursor[0].count)


@inline
def _advance_one(graph: Graph, own: States, scratch: Scratch, instance: Record, seconds: float) -> None:
    index = 0
    while index < len(graph.nodes):
        node = graph.nodes[index]
        if not _inherit(graph, own, index):
            index = node.end
            continue
        if node.kind == SPACE:
            weigh_space(graph, own, scratch, index, instance.size, seconds)
        elif node.kind == LAYERS:
            weigh_layers(graph, own, scratch, index)
        elif node.kind >= MACHINE:
            run_machine(graph, own, scratch, index, seconds)
        index += 1
    for clock in range(len(graph.clocks)):
        run_clock(graph, own, scratch, clock, instance, seconds)
    for track in range(len(graph.tracks)):
        run_track(graph, own, scratch, track)


@inline
def _inherit(graph: Graph, own: States, index: int) -> bool:
    """Hands a node what it inherits from its parent. False for a state that is neither current nor fading out.

    Other nodes run even at no weight, so that they are in time when they gain some.
    """
    node, state = graph.nodes[index], own.nodes[index]
    if node.parent == NONE:
        state.share = state.weight = state.heard = state.pull = state.motion = state.rate = 1.0
        state.current, state.entry_phase = True, -1.0
    else:
        kind, above = graph.nodes[node.parent].kind, own.nodes[node.parent]
        if kind >= MACHINE:
            is_chosen = own.machines[graph.nodes[node.parent].machine].state == index
            if not is_chosen and state.share == 0.0:
                if state.running:
                    stop(graph, own, index)
                return False
            state.current, state.heard = above.current and is_chosen, above.heard
        else:
            state.current, state.heard = above.current, above.heard * abs(state.share)
            state.entry_phase = above.entry_phase
        state.weight, state.rate = above.weight * abs(state.share), above.rate
        state.motion = above.motion * (state.motion_share if kind == LAYERS else state.share)
        state.pull = above.pull * state.share if node.is_synced else 1.0
    state.fresh, state.running = not state.running, True
    return True
