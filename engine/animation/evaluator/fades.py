"""The poses that a machine remembers, and the frozen and inertial fades made from them."""

from engine.animation.evaluator import pose_ops
from engine.animation.evaluator.tables import (
    FROZEN,
    INERTIAL,
    LAST_POSE,
    MORPHS,
    NONE,
    POSE_BEFORE,
    ROTATION,
    SOURCE,
    SOURCE_VELOCITY,
    Graph,
)
from engine.animation.evaluator.tree import curve_at
from engine.core.arrays import Floats, Record
from engine.core.kernel import inline

_STANDSTILL = 1e-5
"""Seconds. Poses that are closer in time than this differ by rounding, and tell no velocity."""


@inline
def capture_offset(memory: Floats, target: Floats) -> None:
    """Given the target's pose as it would have been a tick ago; that then becomes the pose that was shown."""
    pose_ops.subtract(memory[SOURCE], memory[LAST_POSE], target)
    pose_ops.copy(target, memory[LAST_POSE])


@inline
def capture_held_pose(machine: Record, memory: Floats) -> None:
    if machine.capture == FROZEN:
        pose_ops.copy(memory[SOURCE], memory[LAST_POSE])
        machine.capture = NONE


@inline
def apply_inertia(
    graph: Graph, machine: Record, memory: Floats, pose: Floats, whole: Floats, spare: Floats, seconds: float
) -> None:
    """Adds an offset that follows a cubic from its first value and velocity to none and none."""
    offset, velocity = memory[SOURCE], memory[SOURCE_VELOCITY]
    if machine.capture == INERTIAL:
        onward = seconds / machine.pose_interval if machine.pose_interval > _STANDSTILL else 0.0
        pose_ops.mix(memory[POSE_BEFORE], memory[LAST_POSE], 1.0 + onward, whole)  # where the source was heading
        pose_ops.subtract(velocity, memory[POSE_BEFORE], pose)
        pose_ops.mix(offset, velocity, 0.0, whole)  # puts both on one side
        per_second = 1.0 / seconds if seconds > _STANDSTILL else 0.0
        pose_ops.combine(velocity, velocity, per_second, offset, -per_second)
        machine.capture = NONE
    if machine.inertia == NONE:
        return
    transition = graph.transitions[machine.inertia]
    progress = machine.inertia_time / transition.fade
    eased = curve_at(graph.numbers, transition.curve, progress)
    left = 1.0 - eased * eased * (3.0 - 2.0 * eased)
    pose_ops.combine(spare, offset, left, velocity, machine.inertia_time * (1.0 - progress) ** 2)
    for channel in range(ROTATION + 3, MORPHS):  # no offset is a rotation's w of 1, and scales of 1
        for lane in range(spare.shape[1]):
            spare[channel, lane] += 1.0 - left
    pose_ops.add(pose, spare, 1.0, whole)


@inline
def remember(machine: Record, memory: Floats, pose: Floats, seconds: float) -> None:
    follows_on = machine.has_pose and not machine.jumped
    if not follows_on:
        pose_ops.copy(memory[LAST_POSE], pose)
    pose_ops.shift(memory[POSE_BEFORE], memory[LAST_POSE], pose)
    machine.has_pose, machine.jumped, machine.pose_interval = True, False, seconds


@inline
def forget(machine: Record) -> None:
    """For a machine that goes unseen, and so will have no pose to fade from."""
    machine.has_pose = False
    if machine.capture == INERTIAL:
        machine.capture = machine.inertia = NONE
