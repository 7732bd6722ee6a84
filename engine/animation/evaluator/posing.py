"""From a graph's weights and times to joint matrices, for a whole crowd, a batch of instances at a time.

Each instance is blended by itself. Nodes are visited children first, and each leaves its pose on a stack, where it is
at once joined to its earlier siblings'. A node of no weight is passed over, with everything below it.
"""

from typing import NamedTuple

import numpy as np

from engine.animation.evaluator import fades, pose_ops
from engine.animation.evaluator.batches import Batch, starts_of, write_matrices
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
    ROTATION,
    Graph,
    PoseTables,
    States,
)
from engine.animation.evaluator.tree import interval_near
from engine.core import simd
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.simd import WIDTH

PLAYHEAD = record(key="i8", along="f8")
"""Where a clip is: `along` the way from that key to the next."""
WHOLE_BODY = 0
"""The first of the masks."""
_ON_TIME = 1e-7  # a step at exactly a tick's time is reached on that tick


class PoseScratch(NamedTuple):
    stack: Floats
    """Packed poses: one for each lane and each level of the tree. A lane's stack starts on the last lane's result."""
    spare: Floats
    """One more."""
    joined: Floats
    """For each node, the sum of the shares of the children that have been joined so far."""
    playheads: Records
    """[lanes, nodes]."""
    batch: Batch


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
    batch, sampled = scratch.batch, 0
    for index in range(pose_tables.fixed.size):
        simd.store(batch.local, index * WIDTH, simd.splat(pose_tables.fixed.flat[index]))
    while first < end:
        count, has_prepass = 0, False
        while first < end and count < WIDTH:
            instance = instances[first]
            if instance.alive and instance.unposed == 1:
                _hold(states.machines[first], matrices[instance.pose], previous[instance.pose])
            elif instance.alive and not instance.unposed:
                batch.rows[count], batch.poses[count] = first, instance.pose
                simd.prefetch(states.nodes, first + WIDTH)  # for the next batch
                simd.prefetch(instances, first + WIDTH)
                count, has_prepass = count + 1, has_prepass or _starts_inertia(states.machines[first])
            first += 1
        # An inertial fade needs its target's velocity, so its first tick has a pre-pass at the clips' previous times.
        for passes_left in range(1 if has_prepass else 0, -1, -1):
            is_prepass = passes_left > 0
            for lane in range(count):  # apart from the blending, so that their waits for memory overlap
                _find_keys(graph, pose_tables, states.nodes[batch.rows[lane]], is_prepass, scratch.playheads[lane])
            for lane in range(count):
                row = batch.rows[lane]
                nodes, machines, played = states.nodes[row], states.machines[row], instances[row].playback_speed
                simd.prefetch(matrices, batch.poses[lane])
                if not is_prepass or _starts_inertia(machines):
                    sampled += _blend(
                        graph, pose_tables, nodes, machines, memory[row], scratch, lane, is_prepass, played * seconds
                    )
        if count:
            _unpack(scratch.stack, count, pose_tables.slots, batch.local)
            write_matrices(batch, count, pose_tables.hierarchy, matrices)
            _write_morphs(batch, count, morphs)
            if len(local):
                _write_local(batch, count, local)
    return sampled


@inline
def _hold(machines: Records, held: Floats, latest: Floats) -> None:
    """The two buffers swap on every tick, so after one copy both keep the latest pose."""
    for quad in range(held.size // 4):
        simd.store(held, 4 * quad, simd.load4(latest, 4 * quad))
    for index in range(len(machines)):
        machines[index].jumped = True


@inline
def _starts_inertia(machines: Records) -> bool:
    starts = False
    for index in range(len(machines)):
        starts = starts or machines[index].capture == INERTIAL
    return starts


@inline
def _find_keys(graph: Graph, pose_tables: PoseTables, nodes: Records, is_prepass: bool, playheads: Records) -> None:
    for index in range(len(nodes)):
        node, state = graph.nodes[index], nodes[index]
        if node.kind == CLIP and state.weight != 0.0:
            seconds = split_time(node, state.previous_time if is_prepass else state.time).seconds + _ON_TIME
            start, stop = node.keys[0], node.keys[1]
            parts = LOOKUPS * (stop - start)
            part = min(max(int(seconds * (parts / node.duration)), 0), parts - 1)
            near = np.int64(pose_tables.key_lookup[LOOKUPS * start + part])
            found = interval_near(graph.key_times, start, stop, seconds, near)  # type: ignore[arg-type]
            playheads[index].key, playheads[index].along = found


@inline
def _blend(
    graph: Graph,
    pose_tables: PoseTables,
    nodes: Records,
    machines: Records,
    memory: Floats,
    scratch: PoseScratch,
    lane: int,
    is_prepass: bool,
    seconds: float,
) -> int:
    """Leaves the pose at `lane` in the stack."""
    stack, sections, top, sampled, is_unit = scratch.stack, pose_tables.sections, lane - 1, 0, False
    for index in pose_tables.order:
        node, state = graph.nodes[index], nodes[index]
        if state.weight == 0.0:
            if node.kind >= MACHINE:
                fades.forget(machines[node.machine])
            continue
        joined, scratch.joined[index] = scratch.joined[index], 0.0
        before = 0.0
        if node.parent != NONE:
            before = scratch.joined[node.parent]
            scratch.joined[node.parent] = before + abs(state.share)
        if joined == 0.0:
            top += 1
        own = a = b = stack[top]
        along = 0.0
        if node.kind == CLIP:
            playhead = scratch.playheads[lane, index]
            a, b, along = pose_tables.keys[playhead.key], pose_tables.keys[playhead.key + 1], playhead.along
            sampled, is_unit = sampled + 1, False
            if before == 0.0 or node.join == ADD:  # any other is sampled as it is mixed in
                pose_ops.combine(own, a, 1.0 - along, b, along)
        elif node.kind >= MACHINE and graph.machines[node.machine].memory != NONE:
            slot, machine, whole = (
                graph.machines[node.machine].memory,
                machines[node.machine],
                pose_tables.masks[WHOLE_BODY],
            )
            fade = fades.Fade(machine, memory[slot : slot + MEMORY_SLOTS], whole, sections)
            fades.finish(fade, graph.transitions, graph.numbers, own, scratch.spare, joined > 0.0, is_prepass, seconds)
            is_unit = True
        elif index > 0 and not is_unit:  # the root's rotations are normalised as they become matrices
            pose_ops.normalise(own, sections.rotations)
            is_unit = True
        if before > 0.0:  # a first child stays where it is
            top -= 1
            is_unit = _join(graph, pose_tables, node, stack[top], own, a, b, along, state.share, before)
    return sampled


@inline
def _join(
    graph: Graph,
    pose_tables: PoseTables,
    node: Record,
    below: Floats,
    own: Floats,
    a: Floats,
    b: Floats,
    along: float,
    share: float,
    before: float,
) -> bool:
    """Folds a node's pose, which is `along` from `a` to `b`, into its siblings'. Returns whether that is normalised."""
    mask, sections = pose_tables.masks[node.mask], pose_tables.sections
    if node.join == ADD:
        pose_ops.add(below, own, share, mask, sections)
        return True
    pose_ops.mix_between(
        below, a, b, along, share / (before + share) if node.join == MIX else share, mask, sections.rotations
    )
    has_layer_above = node.join != MIX and node.end < graph.nodes[node.parent].end
    if has_layer_above:
        pose_ops.normalise(below, sections.rotations)
    return bool(has_layer_above)


@inline
def _unpack(stack: Floats, count: int, slots: Ints, local: Floats) -> None:
    """From the packed pose of each lane to the batch's whole ones."""
    starts = starts_of((0, 1, 2, 3, 4, 5, 6, 7), count, len(slots))
    for quad in range(len(slots) // 4):
        numbers = simd.gather(stack, starts, 4 * quad)
        for index in range(4):
            simd.store(local, slots[4 * quad + index] * WIDTH, numbers[index])


@inline
def _write_morphs(batch: Batch, count: int, morphs: Floats) -> None:
    first = MORPHS * batch.local.shape[1]
    for morph in range(morphs.shape[1]):
        for lane in range(count):
            morphs[batch.poses[lane], morph] = batch.local.flat[(first + morph) * WIDTH + lane]


@inline
def _write_local(batch: Batch, count: int, local: Floats) -> None:
    size = local.shape[1] * local.shape[2]
    starts = starts_of(batch.rows, count, size)
    for quad in range(size // 4):
        simd.scatter(local, starts, 4 * quad, pose_ops.load_quad(batch.local, 4 * WIDTH * quad, WIDTH))
    for lane in range(count):
        pose_ops.normalise(local[batch.rows[lane], ROTATION:], local.shape[2])
