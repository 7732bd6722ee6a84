"""From a graph's weights and times to joint matrices, for a whole crowd.

Nodes are visited children first. Each leaves its pose on a stack, where it is at once joined to its earlier
siblings'. A node of no weight is passed over, with everything below it.
"""

from typing import NamedTuple

from engine.animation.evaluator import fades, pose_ops
from engine.animation.evaluator.clocks import split_time
from engine.animation.evaluator.tables import (
    ADD,
    CLIP,
    INERTIAL,
    MACHINE,
    MEMORY_SLOTS,
    MIX,
    MORPHS,
    NONE,
    SOURCE,
    Graph,
    Poser,
    States,
)
from engine.animation.evaluator.tree import find_interval
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel

WHOLE_BODY = 0
"""The first of the masks."""
_ON_TIME = 1e-7  # a step at exactly a tick's time is reached on that tick


class Workbench(NamedTuple):
    stack: Floats
    """A pose for each level of the tree, and one more."""
    spare: Floats
    """One more pose."""
    joined: Floats
    """For each node, the sum of the shares of the children that have been joined so far."""


@kernel
def pose(
    graph: Graph,
    poser: Poser,
    instances: Records,
    states: States,
    memory: Floats,
    bench: Workbench,
    matrices: Floats,
    previous: Floats,
    morphs: Floats,
    first: int,
    end: int,
    seconds: float,
) -> int:
    """Pose rows `first:end`, and return how many clips were sampled."""
    sampled, lanes = 0, bench.stack.shape[2]
    for row in range(first, end):
        instance = instances[row]
        if not instance.alive:
            continue
        machines = states.machines[row]
        if instance.unposed:
            _hold(machines, instance, matrices, previous)
            continue
        # An inertial fade needs its target's velocity, so its first tick is rehearsed at the clips' previous times.
        for is_rehearsal in (True, False):
            if not is_rehearsal or _starts_inertia(machines):
                sampled += _blend(graph, poser, states.nodes[row], machines, memory[row], bench, is_rehearsal, seconds)
        result = bench.stack[0]
        pose_ops.to_matrices(result, poser.parents, poser.root, bench.spare, matrices[instance.pose])
        for morph in range(morphs.shape[1]):
            morphs[instance.pose, morph] = result.flat[MORPHS * lanes + morph]
    return sampled


@inline
def _hold(machines: Records, instance: Record, matrices: Floats, previous: Floats) -> None:
    """The two buffers swap on every tick, so after one copy both keep the latest pose."""
    if instance.unposed == 1:
        held, latest = matrices[instance.pose], previous[instance.pose]
        for index in range(held.size):
            held.flat[index] = latest.flat[index]
        for index in range(len(machines)):
            machines[index].jumped = True


@inline
def _starts_inertia(machines: Records) -> bool:
    starts = False
    for index in range(len(machines)):
        starts = starts or machines[index].capture == INERTIAL
    return starts


@inline
def _blend(
    graph: Graph,
    poser: Poser,
    nodes: Records,
    machines: Records,
    memory: Floats,
    bench: Workbench,
    is_rehearsal: bool,
    seconds: float,
) -> int:
    """Leaves the pose at the bottom of the stack."""
    top, sampled = -1, 0
    for index in poser.order:
        node, state = graph.nodes[index], nodes[index]
        if state.weight == 0.0:
            if node.kind == MACHINE:
                fades.forget(machines[node.machine])
            continue
        joined, bench.joined[index] = bench.joined[index], 0.0
        if joined == 0.0:
            top += 1
        if node.kind == CLIP:
            _sample(graph, poser, node, state.previous_time if is_rehearsal else state.time, bench.stack[top])
            sampled += 1
        elif node.kind == MACHINE and graph.machines[node.machine].memory != NONE:
            slot = graph.machines[node.machine].memory
            own_memory = memory[slot : slot + MEMORY_SLOTS]
            _finish_fade(graph, poser, machines[node.machine], own_memory, bench, top, joined, is_rehearsal, seconds)
        elif index > 0:  # the root's rotations are normalised as they become matrices
            pose_ops.normalise(bench.stack[top], bench.spare)
        if node.parent != NONE and _join(poser, node, state.share, bench, top):
            top -= 1
    return sampled


@inline
def _sample(graph: Graph, poser: Poser, node: Record, time: float, out: Floats) -> None:
    key, share = find_interval(graph.key_times, node.keys[0], node.keys[1], split_time(node, time)[1] + _ON_TIME)
    pose_ops.combine(out, poser.keys[key], 1.0 - share, poser.keys[key + 1], share)


@inline
def _join(poser: Poser, node: Record, share: float, bench: Workbench, top: int) -> bool:
    """Folds the top of the stack into the pose under it. False for a first child, which stays where it is."""
    before = bench.joined[node.parent]
    bench.joined[node.parent] += abs(share)
    if before == 0.0:
        return False
    below, own, mask = bench.stack[top - 1], bench.stack[top], poser.masks[node.mask]
    if node.join == ADD:
        pose_ops.add(below, own, share, mask)
    else:
        pose_ops.mix(below, own, share / (before + share) if node.join == MIX else share, mask, bench.spare)
        if node.join != MIX:
            pose_ops.normalise(below, bench.spare)
    return True


@inline
def _finish_fade(
    graph: Graph,
    poser: Poser,
    machine: Record,
    memory: Floats,
    bench: Workbench,
    top: int,
    joined: float,
    is_rehearsal: bool,
    seconds: float,
) -> None:
    own, whole = bench.stack[top], poser.masks[WHOLE_BODY]
    fades.capture_held_pose(machine, memory)
    if joined == 0.0:
        pose_ops.copy(own, memory[SOURCE])
    elif machine.held_share > 0.0:
        pose_ops.mix(own, memory[SOURCE], machine.held_share, whole, bench.spare)
    pose_ops.normalise(own, bench.spare)
    if is_rehearsal and machine.capture == INERTIAL:
        fades.capture_offset(memory, own)
        return
    fades.apply_inertia(graph, machine, memory, own, whole, bench.spare, seconds)
    if not is_rehearsal:
        fades.remember(machine, memory, own)
