"""From a graph's weights and times to joint matrices, for a whole crowd.

Nodes are visited children first. Each leaves its pose on a stack, where it is at once joined to its earlier
siblings'. A node of no weight is passed over, with everything below it.
"""

from typing import NamedTuple

import numpy as np

from engine.animation.evaluator import fades, pose_ops
from engine.animation.evaluator.clocks import split_time
from engine.animation.evaluator.tables import (
    ADD,
    CLIP,
    INERTIAL,
    LOOKUPS,
    MACHINE,
    MEMORY_SLOTS,
    MIX,
    MORPHS,
    NONE,
    SOURCE,
    Graph,
    PoseTables,
    States,
)
from engine.animation.evaluator.tree import interval_near
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel

WHOLE_BODY = 0
"""The first of the masks."""
_ON_TIME = 1e-7  # a step at exactly a tick's time is reached on that tick


class PoseScratch(NamedTuple):
    stack: Floats
    """A pose for each level of the tree, and one more."""
    spare: Floats
    """One more pose."""
    joined: Floats
    """For each node, the sum of the shares of the children that have been joined so far."""


@kernel
def pose(
    graph: Graph,
    pose_tables: PoseTables,
    instances: Records,
    states: States,
    memory: Floats,
    scratch: PoseScratch,
    local: Floats,
    matrices: Floats,
    previous: Floats,
    morphs: Floats,
    first: int,
    end: int,
    seconds: float,
) -> int:
    """Pose rows `first:end`, and return how many clips were sampled. `local`, unless empty, keeps the local poses."""
    sampled, lanes = 0, scratch.stack.shape[2]
    for row in range(first, end):
        instance = instances[row]
        if not instance.alive:
            continue
        machines = states.machines[row]
        if instance.unposed:
            _hold(machines, instance, matrices, previous)
            continue
        played = seconds * instance.playback_speed
        # An inertial fade needs its target's velocity, so its first tick has a pre-pass at the clips' previous times.
        for is_prepass in (True, False):
            if not is_prepass or _starts_inertia(machines):
                sampled += _blend(
                    graph, pose_tables, states.nodes[row], machines, memory[row], scratch, is_prepass, played
                )
        result = scratch.stack[0]
        if len(local):
            pose_ops.copy(local[row], result)
            pose_ops.normalise(local[row])
        pose_ops.to_matrices(result, pose_tables.parents, pose_tables.root, matrices[instance.pose])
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
    pose_tables: PoseTables,
    nodes: Records,
    machines: Records,
    memory: Floats,
    scratch: PoseScratch,
    is_prepass: bool,
    seconds: float,
) -> int:
    """Leaves the pose at the bottom of the stack."""
    top, sampled = -1, 0
    for index in pose_tables.order:
        node, state = graph.nodes[index], nodes[index]
        if state.weight == 0.0:
            if node.kind >= MACHINE:
                fades.forget(machines[node.machine])
            continue
        joined, scratch.joined[index] = scratch.joined[index], 0.0
        if joined == 0.0:
            top += 1
        if node.kind == CLIP:
            _sample(graph, pose_tables, node, state.previous_time if is_prepass else state.time, scratch.stack[top])
            sampled += 1
        elif node.kind >= MACHINE and graph.machines[node.machine].memory != NONE:
            slot = graph.machines[node.machine].memory
            own_memory = memory[slot : slot + MEMORY_SLOTS]
            _finish_fade(
                graph, pose_tables, machines[node.machine], own_memory, scratch, top, joined, is_prepass, seconds
            )
        elif index > 0:  # the root's rotations are normalised as they become matrices
            pose_ops.normalise(scratch.stack[top])
        if node.parent != NONE and _join(pose_tables, node, state.share, scratch, top):
            top -= 1
    return sampled


@inline
def _sample(graph: Graph, pose_tables: PoseTables, node: Record, time: float, out: Floats) -> None:
    start, stop, seconds = node.keys[0], node.keys[1], split_time(node, time).seconds + _ON_TIME
    parts = LOOKUPS * (stop - start)
    part = min(max(int(seconds * (parts / node.duration)), 0), parts - 1)
    near = np.int64(pose_tables.key_lookup[LOOKUPS * start + part])
    key, share = interval_near(graph.key_times, start, stop, seconds, near)  # type: ignore[arg-type]
    pose_ops.combine(out, pose_tables.keys[key], 1.0 - share, pose_tables.keys[key + 1], share)


@inline
def _join(pose_tables: PoseTables, node: Record, share: float, scratch: PoseScratch, top: int) -> bool:
    """Folds the top of the stack into the pose under it. False for a first child, which stays where it is."""
    before = scratch.joined[node.parent]
    scratch.joined[node.parent] += abs(share)
    if before == 0.0:
        return False
    below, own, mask = scratch.stack[top - 1], scratch.stack[top], pose_tables.masks[node.mask]
    if node.join == ADD:
        pose_ops.add(below, own, share, mask)
    else:
        pose_ops.mix(below, own, share / (before + share) if node.join == MIX else share, mask)
        if node.join != MIX:
            pose_ops.normalise(below)
    return True


@inline
def _finish_fade(
    graph: Graph,
    pose_tables: PoseTables,
    machine: Record,
    memory: Floats,
    scratch: PoseScratch,
    top: int,
    joined: float,
    is_prepass: bool,
    seconds: float,
) -> None:
    own, whole = scratch.stack[top], pose_tables.masks[WHOLE_BODY]
    fades.capture_held_pose(machine, memory)
    if joined == 0.0:
        pose_ops.copy(own, memory[SOURCE])
    elif machine.held_share > 0.0:
        pose_ops.mix(own, memory[SOURCE], machine.held_share, whole)
    pose_ops.normalise(own)
    if is_prepass and machine.capture == INERTIAL:
        fades.capture_offset(memory, own)
        return
    fades.apply_inertia(graph, machine, memory, own, whole, scratch.spare, seconds)
    if not is_prepass:
        fades.remember(machine, memory, own, seconds)
