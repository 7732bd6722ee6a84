"""The poses that a machine remembers, and the frozen and inertial fades made from them."""

from typing import NamedTuple

from engine.animation.evaluator import pose_ops
from engine.animation.evaluator.tables import (
    FROZEN,
    INERTIAL,
    LAST_POSE,
    NONE,
    POSE_BEFORE,
    SOURCE,
    SOURCE_VELOCITY,
    Sections,
)
from engine.animation.evaluator.tree import curve_at
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel

_STANDSTILL = 1e-5
"""Seconds. Poses that are closer in time than this differ by rounding, and tell no velocity."""


class Fade(NamedTuple):
    """One machine of one instance."""

    machine: Record
    memory: Floats
    whole: Floats
    """The mask of the whole body."""
    sections: Sections


@kernel
def finish(
    fade: Fade,
    transitions: Records,
    curves: Floats,
    pose: Floats,
    spare: Floats,
    has_states: bool,
    is_prepass: bool,
    seconds: float,
) -> None:
    """Adds what the machine remembers to `pose`: the blend of its states, if any has weight."""
    machine, memory, whole, sections = fade
    if machine.capture == FROZEN:
        pose_ops.copy(memory[SOURCE], memory[LAST_POSE])
        machine.capture = NONE
    if not has_states:
        pose_ops.copy(pose, memory[SOURCE])
    elif machine.held_share > 0.0:
        pose_ops.mix(pose, memory[SOURCE], machine.held_share, whole, sections)
    pose_ops.normalise(pose, sections.rotations)
    if machine.capture == INERTIAL:
        if is_prepass:  # this is the target as it would have been a tick ago, when the last pose was shown
            pose_ops.subtract(memory[SOURCE], memory[LAST_POSE], pose, sections)
            pose_ops.copy(pose, memory[LAST_POSE])
            return
        _capture_velocity(fade, pose, spare, seconds)
    if machine.inertia != NONE:
        _apply_inertia(fade, transitions[machine.inertia], curves, pose, spare)
    if not is_prepass:
        _remember(machine, memory, pose, seconds)


@inline
def _capture_velocity(fade: Fade, target: Floats, spare: Floats, seconds: float) -> None:
    machine, memory, whole, sections = fade
    offset, velocity, heading = memory[SOURCE], memory[SOURCE_VELOCITY], memory[POSE_BEFORE]
    onward = seconds / machine.pose_interval if machine.pose_interval > _STANDSTILL else 0.0
    pose_ops.mix(heading, memory[LAST_POSE], 1.0 + onward, whole, sections)  # where the source would be by now
    pose_ops.subtract(velocity, heading, target, sections)
    pose_ops.copy(spare, offset)
    pose_ops.mix(spare, velocity, 1.0, whole, sections)  # the same, on the offset's side
    per_second = 1.0 / seconds if seconds > _STANDSTILL else 0.0
    pose_ops.combine(velocity, spare, per_second, offset, -per_second)
    machine.capture = NONE


@inline
def _apply_inertia(fade: Fade, transition: Record, curves: Floats, pose: Floats, spare: Floats) -> None:
    """Adds an offset that follows a cubic from its first value and velocity to none and none."""
    machine, memory, whole, sections = fade
    progress = machine.inertia_time / transition.fade
    eased = curve_at(curves, transition.curve, progress)
    left = 1.0 - eased * eased * (3.0 - 2.0 * eased)
    pose_ops.combine(spare, memory[SOURCE], left, memory[SOURCE_VELOCITY], machine.inertia_time * (1.0 - progress) ** 2)
    for index in range(3 * sections.rotations, sections.offsets):  # no offset is a rotation's w of 1, and scales of 1
        spare[index] += 1.0 - left
    pose_ops.add(pose, spare, 1.0, whole, sections)


@inline
def _remember(machine: Record, memory: Floats, pose: Floats, seconds: float) -> None:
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
