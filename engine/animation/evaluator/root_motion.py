"""Moving entities by their clips. A character takes the step through its collision; any other entity simply moves."""

import math
from typing import NamedTuple

from engine.animation.evaluator.expressions import evaluate
from engine.animation.evaluator.feeding import has_character
from engine.animation.evaluator.paths import Paths, Step, step_between
from engine.animation.evaluator.tables import LAYERS, NONE, SPACE, SPAN
from engine.animation.evaluator.warping import (
    NOT_BEGUN,
    WARP_STATUS,
    WARPING,
    Placement,
    angle_to,
    in_world,
    warp,
)
from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.transform_kernels import set_world_pose, world_pose

MOVER = record(
    node="i8",
    path=SPAN,
    is_exact=bool,  # a one-shot with a set distance or target, which a fade into it must not shorten
    rises=bool,
    rises_until="f8",
    steers=bool,
    steer_rate=SPAN,  # instructions: degrees a second
    steer_target="i8",  # a target, or NONE for where its character is asked to go
    warp_target="i8",
    warp_slot="i8",
    warp_during="2f8",
    warp_distance="f8",
    warp_within="f8",
    warp_faces=bool,
)
"""A clip node with root motion."""

HAS_ARRIVED, WAS_LIFTED, HANDOVER_SLOTS = range(3)
"""Among an instance's values: what a character must know of the last tick, when it takes over from the clips."""


class RootMotion(NamedTuple):
    nodes: Records
    instructions: Records
    """Those two are the graph's."""
    movers: Records
    paths: Paths
    free_states: Ints
    """States with no root motion, beside states with some. Their share of a fade is the character's to steer."""
    target_slots: Ints
    """Each target's parameter, or `NONE` for an entity."""
    handover_slot: int


class Drive(NamedTuple):
    """What all the clips of one instance ask for on one tick, in the world."""

    step: Step
    weight: float
    steered: float
    """The part of the weight whose clips say how it may turn."""
    steer_rate: float
    """The radians a second, weighted, at which those let a character turn it."""
    free: float
    lifts: bool
    has_arrived: bool


@kernel
def apply_root_motion(
    motion: RootMotion,
    instances: Records,
    node_states: Records,
    values: Floats,
    results: Floats,
    targets: Ints,
    characters: Records,
    transforms: Records,
    seconds: float,
) -> None:
    """`targets` is [instances, targets]: rows of `transforms`, or `NONE`. `results` is scratch for expressions."""
    for row in range(len(instances)):
        instance = instances[row]
        if not instance.alive:
            continue
        position, rotation, scale = world_pose(transforms, instance.transform)
        entity, played = Placement(position, rotation, scale), seconds * instance.playback_speed
        drive = _drive(motion, node_states[row], values[row], results, entity, targets, row, transforms, played)
        if has_character(instance, characters):
            handover = values[row, motion.handover_slot :]
            _drive_character(characters[instance.character], drive, entity, handover, seconds, played)
        elif drive.weight > 0.0:
            turned = quat.mul(rotation, quat.about(vec.Y, drive.step.turn))
            set_world_pose(transforms, instance.transform, vec.add(position, drive.step.move), turned)


@inline
def _drive(
    motion: RootMotion,
    nodes: Records,
    values: Floats,
    results: Floats,
    entity: Placement,
    targets: Ints,
    row: int,
    transforms: Records,
    seconds: float,
) -> Drive:
    of_others = _share_left_by_exact(motion, nodes)
    move, turn, total, steered, steer_rate, lifts, has_arrived = vec.ZERO, 0.0, 0.0, 0.0, 0.0, False, False
    for index in range(len(motion.movers)):
        mover = motion.movers[index]
        node, state = motion.nodes[mover.node], nodes[mover.node]
        if mover.warp_target != NONE and state.running and state.fresh:
            values[mover.warp_slot + WARP_STATUS] = NOT_BEGUN
        is_exact = mover.is_exact and state.current
        weight = _target_motion(motion.nodes, nodes, mover.node) if is_exact else state.motion * of_others
        if weight <= 0.0:
            continue
        step = in_world(entity, step_between(motion.paths, mover.path, node, state.previous_time, state.time))
        is_aimed = False
        if mover.warp_target != NONE and state.current:
            own = values[mover.warp_slot :]
            target = _target(motion, mover.warp_target, values, targets, row, transforms)
            added = warp(motion.paths, mover, node, state, own, entity, target)
            step = Step(vec.add(step.move, added.move), step.turn + added.turn)
            is_aimed = mover.warp_faces and own[WARP_STATUS] == WARPING and state.previous_time < mover.warp_during[1]
        if mover.steers and not is_aimed:
            degrees = evaluate(motion.instructions, mover.steer_rate[0], mover.steer_rate[1], values, results)
            rate, target = (
                math.radians(max(degrees, 0.0)),
                _target(motion, mover.steer_target, values, targets, row, transforms),
            )
            if vec.is_finite(target):
                gap = angle_to(entity, vec.sub(target, entity.position), step.turn)
                step = Step(step.move, step.turn + vec.clamp(gap, -rate * seconds, rate * seconds))
            else:
                steer_rate += rate * weight
        move, turn, total = vec.along(move, step.move, weight), turn + step.turn * weight, total + weight
        steered += weight if mover.steers or is_aimed else 0.0
        lifts = lifts or (mover.rises and state.current and (node.loops or state.previous_time < mover.rises_until))
        has_arrived = has_arrived or (is_exact and state.time >= node.duration)
    free = 0.0
    for index in motion.free_states:
        free += nodes[index].motion * of_others if nodes[index].share < 1.0 else 0.0
    return Drive(Step(move, turn), total, steered, steer_rate, free, lifts, has_arrived)


@inline
def _share_left_by_exact(motion: RootMotion, nodes: Records) -> float:
    """Exact clips count as if the fades into them were over. This scales all else, so that the sum is as it was."""
    now, at_last = 0.0, 0.0
    for index in range(len(motion.movers)):
        mover = motion.movers[index]
        if mover.is_exact and nodes[mover.node].current:
            now, at_last = now + nodes[mover.node].motion, at_last + _target_motion(motion.nodes, nodes, mover.node)
    return max(1.0 - at_last, 0.0) / (1.0 - now) if now < 1.0 else 0.0


@inline
def _target_motion(table: Records, nodes: Records, index: int) -> float:
    """A current node's weight on root motion, were every fade over."""
    weight = 1.0
    while table[index].parent != NONE:
        kind = table[table[index].parent].kind
        weight *= nodes[index].motion_share if kind == LAYERS else nodes[index].share if kind == SPACE else 1.0
        index = table[index].parent
    return weight


@kernel
def _target(motion: RootMotion, target: int, values: Floats, targets: Ints, row: int, transforms: Records) -> Vec:
    """In the world; no number if there is none."""
    if target != NONE and motion.target_slots[target] != NONE:
        return vec.load(values[motion.target_slots[target] :])
    if target != NONE and targets[row, target] != NONE:
        return world_pose(transforms, targets[row, target])[0]
    return math.nan, math.nan, math.nan


@inline
def _drive_character(
    character: Record, drive: Drive, entity: Placement, handover: Floats, seconds: float, played: float
) -> None:
    own_velocity = vec.scale(
        vec.load(character.wish), character.run_speed if character.running else character.walk_speed
    )
    if drive.weight == 0.0 and handover[HAS_ARRIVED] != 0.0:  # or it would coast past where it was to end
        character.motion[0], _, character.motion[2] = own_velocity
    turn = drive.step.turn
    if drive.steered > 0.0:
        wanted = vec.load(character.facing) if vec.load(character.facing) != vec.ZERO else vec.load(character.wish)
        most = drive.steer_rate * played + max(1.0 - drive.steered, 0.0) * math.radians(character.turn_speed) * seconds
        turn += vec.clamp(angle_to(entity, wanted, turn), -most, most)
    character.root_driven, character.root_steers, character.root_turn = drive.weight > 0.0, drive.steered > 0.0, turn
    vec.store(character.root_step, vec.along(drive.step.move, own_velocity, drive.free * seconds))

    rise = drive.step.move[1]
    if drive.lifts and character.enabled and (rise > 0.0 or not character.grounded):
        character.motion[1] = rise / seconds + character.gravity * seconds / 2.0  # of which gravity takes the rest
        character.grounded = False
    elif handover[WAS_LIFTED] != 0.0:
        character.motion[1] = min(character.motion[1], 0.0)
    handover[HAS_ARRIVED], handover[WAS_LIFTED] = drive.has_arrived, drive.lifts
