"""State machines: taking transitions, and the shares of their states during a fade.

A fade scales down whatever mix of states was showing as it began, so it can be interrupted at any time, and its cost
is bounded by the number of states. When a state that still shows must start afresh, the mix is frozen into one pose.
"""

from engine.animation.evaluator.clocks import stride_phase
from engine.animation.evaluator.tables import (
    FINISHED,
    FROZEN,
    INERTIAL,
    MACHINE,
    NONE,
    SELECT,
    SMOOTH,
    STATE_ENTERED,
    STATE_EXITED,
    TIME,
    Graph,
    Scratch,
    States,
)
from engine.animation.evaluator.tree import curve_at, emit, leading_clip, value_of
from engine.animation.evaluator.triggers import take_triggers
from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline

ROUNDING = 1e-6
"""Sums of ticks fall a hair short of the round numbers that people write, and files keep durations as float32."""


@inline
def run_machine(graph: Graph, own: States, scratch: Scratch, index: int, seconds: float) -> None:
    node, state = graph.nodes[index], own.nodes[index]
    machine = own.machines[node.machine]
    machine.judged, machine.fired = NONE, False
    if state.fresh:
        machine.state = machine.resume if machine.resume > 0 else node.lead
        machine.time, machine.entered_by = 0.0, NONE
        machine.held_share, machine.inertia, machine.capture, machine.jumped = 0.0, NONE, NONE, True
        if node.kind == SELECT:
            machine.state = graph.transitions[_selected(graph, own, scratch, node)].target
        else:
            emit(scratch, STATE_ENTERED, machine.state, 1, 1.0)
        own.nodes[machine.state].entry_phase = state.entry_phase
    elif state.current:
        is_select = node.kind == SELECT
        chosen = (
            _choose_jump(graph, own, scratch, node, machine)
            if is_select
            else _choose_transition(graph, own, scratch, machine)
        )
        if chosen != NONE:
            if not is_select:
                _emit_exits(graph, own, scratch, machine.state)
                emit(scratch, STATE_ENTERED, graph.transitions[chosen].target, 1, 1.0)
            _take_transition(graph, own, index, machine, chosen)
        machine.resume = 0
    if node.kind == SELECT and (state.fresh or machine.fired):
        machine.start_time = value_of(graph, own, scratch, node.y)
    machine.time += seconds
    machine.inertia_time += seconds
    if machine.inertia != NONE and machine.inertia_time > graph.transitions[machine.inertia].fade - ROUNDING:
        machine.inertia = NONE
    _weigh_states(graph, own, index, machine)


@inline
def stop(graph: Graph, own: States, index: int) -> None:
    """Whatever runs a stopped node again starts it afresh."""
    for below in range(index, graph.nodes[index].end):
        state = own.nodes[below]
        state.running, state.current, state.weight, state.motion = False, False, 0.0, 0.0
        if below > index:
            state.share = 0.0


@inline
def _test_state(graph: Graph, own: States, machine: Record) -> float:
    """Sets what conditions know of the current state, and returns how many times its clip has played."""
    clip, is_final = leading_clip(graph, own, machine.state)
    progress = own.nodes[clip].played + ROUNDING
    machine.judged, machine.judged_progress = machine.state, progress
    machine.judged_time = own.values[TIME] = round(machine.time * 1e9) / 1e9
    machine.judged_finished = is_final and progress >= 1.0
    own.values[FINISHED] = 1.0 if machine.judged_finished else 0.0
    return float(progress)


@inline
def _selected(graph: Graph, own: States, scratch: Scratch, node: Record) -> int:
    """The transition into the clip that a select's index is nearest to."""
    span = graph.machines[node.machine].transitions
    return int(span[0] + vec.clamp(value_of(graph, own, scratch, node.x) + 0.5, 0.0, span[1] - span[0] - 1.0))


@inline
def _choose_jump(graph: Graph, own: States, scratch: Scratch, node: Record, machine: Record) -> int:
    _test_state(graph, own, machine)
    chosen = _selected(graph, own, scratch, node)
    jump = graph.transitions[chosen]
    if jump.condition[0] == jump.condition[1]:
        return chosen if jump.target != machine.state else NONE
    return chosen if value_of(graph, own, scratch, jump.condition) else NONE


@inline
def _choose_transition(graph: Graph, own: States, scratch: Scratch, machine: Record) -> int:
    progress = _test_state(graph, own, machine)
    exits = graph.nodes[machine.state].exits
    for entry in range(exits[0], exits[1]):
        transition = graph.transitions[graph.indices[entry]]
        if progress >= transition.exit_time and value_of(graph, own, scratch, transition.condition):
            return int(graph.indices[entry])
    return NONE


@inline
def _take_transition(graph: Graph, own: States, index: int, machine: Record, chosen: int) -> None:
    transition = graph.transitions[chosen]
    target = own.nodes[transition.target]
    phase = stride_phase(graph, own, leading_clip(graph, own, machine.state).clip) if transition.sync else -1.0
    take_triggers(graph, own.values, transition.takes, chosen)

    mode = transition.mode
    carries_on = graph.nodes[transition.target].resumes and transition.target != machine.state
    if mode == SMOOTH and target.share > 0.0 and not carries_on:
        mode = FROZEN
    is_cut = transition.fade <= 0.0 or (mode != SMOOTH and not machine.has_pose)
    both_play = mode == SMOOTH and not is_cut

    child = index + 1
    while child < graph.nodes[index].end:
        state = own.nodes[child]
        state.share_before = state.share if both_play else 0.0
        if state.share_before == 0.0:
            stop(graph, own, child)
        child = graph.nodes[child].end
    machine.held_share_before = machine.held_share if both_play else 1.0 if mode == FROZEN and not is_cut else 0.0
    if not both_play:
        machine.capture, machine.jumped = NONE if is_cut else mode, machine.jumped or is_cut
        machine.inertia, machine.inertia_time = chosen if machine.capture == INERTIAL else NONE, 0.0
        target.share_before = 1.0 - machine.held_share_before
    machine.state, machine.time, machine.entered_by, machine.fired = transition.target, 0.0, chosen, True
    target.entry_phase = phase
    for below in range(transition.target, graph.nodes[transition.target].end):
        own.nodes[below].played = 0.0


@inline
def _emit_exits(graph: Graph, own: States, scratch: Scratch, state: int) -> None:
    """The innermost states are left first."""
    for below in range(graph.nodes[state].end - 1, state - 1, -1):
        if graph.nodes[below].kind == MACHINE and own.nodes[below].current:
            emit(scratch, STATE_EXITED, own.machines[graph.nodes[below].machine].state, 1, 1.0)
    emit(scratch, STATE_EXITED, state, 1, 1.0)


@inline
def _weigh_states(graph: Graph, own: States, index: int, machine: Record) -> None:
    faded = 1.0
    if machine.entered_by != NONE:
        transition = graph.transitions[machine.entered_by]
        if machine.time < transition.fade - ROUNDING:
            faded = curve_at(graph.numbers, transition.curve, machine.time / transition.fade)
    machine.held_share = machine.held_share_before * (1.0 - faded)
    child = index + 1
    while child < graph.nodes[index].end:
        state = own.nodes[child]
        state.share = state.share_before * (1.0 - faded) + (faded if child == machine.state else 0.0)
        child = graph.nodes[child].end
