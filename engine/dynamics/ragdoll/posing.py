"""A ragdoll's tick. Rapier steps its bodies in `MOVEMENT`; after IK they are laid over the pose, or made from it."""

import math

import numpy as np

from engine.animation.animator import Animator
from engine.animation.graph.values import Kind
from engine.core import quat, vec
from engine.core.arrays import Bools, Floats
from engine.dynamics.ragdoll import kernels
from engine.dynamics.ragdoll.build import SEGMENTS
from engine.dynamics.ragdoll.following import follow_hips, notice_being_moved
from engine.dynamics.ragdoll.ragdoll import Engaged, Ragdoll
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.world import World
from engine.physics.character import Character

TRACKING_TIME = 0.04
"""Seconds: the time constant with which muscles take up the graph's pose."""
TELEPORT_SPEED = 60.0
_SNAP = math.cos(math.radians(60) / 2)


def inform_graphs(world: World) -> None:
    for ragdoll in _engaged(world):
        if ragdoll.record["limp"][0]:
            notice_being_moved(ragdoll)
        if animator := ragdoll.entity.get(Animator):
            ragdoll._is_stale = bool(animator._unposed)
            _inform(animator, ragdoll)


def hold_characters(world: World) -> None:
    """Only while characters move, so that `enabled` stays the game's own."""
    for ragdoll in _engaged(world):
        if ragdoll.record["limp"][0] and (character := ragdoll.entity.get(Character)) and character.enabled:
            character.record["enabled"], ragdoll._holds_character = False, True


def free_characters(world: World) -> None:
    for ragdoll in _engaged(world):
        if ragdoll._holds_character:
            ragdoll.entity[Character].record["enabled"], ragdoll._holds_character = True, False


def keep_posed(world: World) -> None:
    """Whatever its level of detail."""
    for ragdoll in _engaged(world):
        if animator := ragdoll.entity.get(Animator):
            animator._unposed = 0


def pose_ragdolls(world: World) -> None:
    for ragdoll in _engaged(world):
        _pose(ragdoll, world.delta_time)


def _engaged(world: World) -> list[Ragdoll]:
    ragdolls = world.resource(Engaged).ragdolls
    return sorted(ragdolls, key=lambda each: each.entity.name) if ragdolls else []


def _inform(animator: Animator, ragdoll: Ragdoll) -> None:
    declared = animator.rows.program.parameters.by_name
    for name, value in (("ragdoll", ragdoll.record["limp"][0]), ("face_up", ragdoll.face_up)):
        if name in declared and declared[name].kind is not Kind.VECTOR:
            animator._slots[declared[name].slots.start] = value


def _pose(ragdoll: Ragdoll, seconds: float) -> None:
    record, poses, animator = ragdoll.record, ragdoll._model.rows, ragdoll.entity.get(Animator)
    limp, weights, had_weight = record["limp"], record["weights"], record["weights"].any()
    wanted = ragdoll._chosen & record["active"] | record["struck"]
    record["reacting"] = max(record["reacting"] - seconds, 0.0)
    record["struck"] &= record["reacting"] > 0
    if not (had_weight or wanted.any() or limp.any()):
        del ragdoll._engaged[ragdoll]
        return
    if not animator:
        poses.animated, ragdoll._joints[:] = True, poses.rig.rest_matrices[:, :3]
    if had_weight:
        weights[~wanted] = np.maximum(weights[~wanted] - seconds / max(record["fade"], 1e-9), 0)
        if limp[0] and not (record["sleeping"] and record["resting"]):
            follow_hips(ragdoll, seconds)
        is_powered = limp & (ragdoll._strengths() > 0)
        ragdoll._overlay(np.where(weights == 0, 1.0, is_powered * vec.approach(seconds, TRACKING_TIME)))

    # A part goes on moving as it fades. A whole body is frozen, since its entity is free to walk away.
    moving = wanted if limp[0] else wanted | (limp & (weights > 0))
    if (moving != limp).any() or (weights[wanted] < 1).any() or (limp.any() and not _carry_rest(ragdoll, seconds)):
        _take_over(ragdoll, moving, seconds)
    record["left_at"] = ragdoll.transform.record["position"]
    if animator:
        _inform(animator, ragdoll)
    if had_weight and not weights.any():
        record["kicks"], ragdoll._held = 0.0, None
        ragdoll.entity.world.events.emit("ragdoll_recovered", ragdoll.entity)
        if not animator:
            poses.rest(ragdoll._model.row)


def _carry_rest(ragdoll: Ragdoll, seconds: float) -> bool:
    """Takes the segments that are not limp to where the graph has them. False if that is a teleport."""
    record = ragdoll.record
    if record["limp"][0]:
        return True
    bodies = ragdoll._measured()
    if _is_teleport(record["bodies"][0], bodies[0], seconds):
        return False
    record["bodies"][~record["limp"]] = bodies[~record["limp"]]
    return True


def _is_teleport(before: Floats, now: Floats, seconds: float) -> bool:
    is_far = math.dist(before[4:], now[4:]) > TELEPORT_SPEED * max(seconds, TICK_SECONDS)
    return is_far or abs(float(before[:4] @ now[:4])) < _SNAP


def _take_over(ragdoll: Ragdoll, moving: Bools, seconds: float) -> None:
    """Starts afresh from the pose that is shown and how that has just moved, so that no change of parts is seen."""
    record, figure = ragdoll.record, ragdoll._build.figure
    if record["limp"][0] and not moving[0] and not record["resting"] and (character := ragdoll.entity.get(Character)):
        character.grounded, character.velocity = False, ragdoll.velocity  # let go in the air, it flies on
    ragdoll._held = np.zeros(figure.frames.shape[1:])
    kernels.hold(figure, ragdoll._joints, ragdoll._held)
    record["bodies"] = ragdoll._measured()
    position, _, scale = ragdoll._placement
    kernels.differentiate(figure, _last_bodies(ragdoll, seconds), record["bodies"], scale, seconds, record["motions"])
    record["limp"], record["weights"], record["offset"] = (
        moving,
        moving | (record["weights"] > 0),
        position - record["bodies"][0, 4:],
    )
    record["sleeping"] = record["resting"] = record["still"] = 0
    ragdoll._rebuild()


def _last_bodies(ragdoll: Ragdoll, seconds: float) -> Floats:
    """The segments' frames a tick ago, but for a teleport."""
    placed, (position, rotation, scale) = ragdoll.transform.record, ragdoll._placement
    before = np.concatenate([placed.previous_rotation, placed.previous_position])
    if placed.has_previous and not _is_teleport(before, np.array([*rotation, *position]), seconds):
        position, rotation = vec.load(placed.previous_position), quat.load(placed.previous_rotation)
    joints = ragdoll._joints if ragdoll._is_stale else ragdoll._model.rows.previous[ragdoll._model.row]
    bodies = np.zeros((SEGMENTS, 7))
    kernels.measure(ragdoll._build.figure, joints, (position, rotation, scale), bodies)
    return bodies
