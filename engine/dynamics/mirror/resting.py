"""When bodies fall asleep, and those that come into Rapier asleep, as from a save."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import rapier3d as rp

from engine.core.groups import connected

RESTING_SPEED, RESTING_SPIN = 0.015, 0.05
"""Metres and radians a second. At Rapier's own, a box falls asleep as it starts down a slope that is just too steep."""


def set_sleep_thresholds(
    body: rp.RigidBody, speed: float = RESTING_SPEED, spin: float = RESTING_SPIN, seconds: float = 0.5
) -> None:
    activation = body.activation
    activation.linear_threshold, activation.angular_threshold, activation.time_until_sleep = speed, spin, seconds
    body.activation = activation


def lay_to_rest(rapier: rp.PhysicsWorld, sleepers: list[tuple[rp.RigidBodyHandle, bool]]) -> None:
    """Each is a body, and whether it needs something to rest on: the ground may have gone in the tick of the save."""
    sleepers = [sleeper for sleeper in sleepers if sleeper[0] in rapier.rigid_bodies]
    with _slack_joints(rapier, {handle for handle, _ in sleepers}):
        _put_to_sleep(rapier, sleepers)


@contextmanager
def _slack_joints(rapier: rp.PhysicsWorld, sleepers: set[rp.RigidBodyHandle]) -> Iterator[None]:
    """Those of what stays awake. To close a millimetre's gap in no time, they would fling their bodies away."""

    def moves(handle: rp.RigidBodyHandle) -> bool:
        body = rapier.rigid_bodies[handle]
        return body.is_dynamic and not body.is_sleeping and handle not in sleepers

    joints = [joint.data for _, joint in rapier.impulse_joints if moves(joint.body1) or moves(joint.body2)]
    softnesses = [joint.softness for joint in joints]
    for joint in joints:
        joint.softness = rp.SpringCoefficients(1.0, 1.0)
    yield
    for joint, softness in zip(joints, softnesses, strict=True):
        joint.softness = softness


def _put_to_sleep(rapier: rp.PhysicsWorld, sleepers: list[tuple[rp.RigidBodyHandle, bool]]) -> None:
    _step_no_time(rapier)
    bodies, colliders = rapier.rigid_bodies, rapier.colliders
    numbers = {handle: number for number, (handle, _) in enumerate(sleepers, 1)}  # 0 is everything else
    links = [(number, 0) for number, (_, needs_support) in enumerate(sleepers, 1) if not needs_support]
    for handle, number in numbers.items():
        for collider in bodies[handle].colliders:
            for pair in rapier.narrow_phase.contact_pairs_with(collider):
                if pair.has_any_active_contact:
                    other = colliders[pair.collider2 if pair.collider1 == collider else pair.collider1].parent
                    links.append((number, numbers.get(other, 0) if other else 0))
        for joint in rapier.impulse_joints.attached_joints(handle):
            first, second = rapier.impulse_joints.bodies_connected_by_joint(joint)
            links.append((numbers.get(first, 0), numbers.get(second, 0)))
    starts, ends = np.array([(0, 0), *links]).T
    groups = connected(starts, ends, len(numbers) + 1)
    resting = [bodies[handle] for handle, number in numbers.items() if groups[number] == groups[0]]
    activations = [body.activation for body in resting]
    for body in resting:
        set_sleep_thresholds(body, 1e9, 1e9, 0.0)
    _step_no_time(rapier)
    _step_no_time(rapier)
    for body, was in zip(resting, activations, strict=True):
        set_sleep_thresholds(body, was.linear_threshold, was.angular_threshold, was.time_until_sleep)


def _step_no_time(rapier: rp.PhysicsWorld) -> None:
    """Only a step will do: after `detect_collisions`, new bodies never move, and `sleep` leaves a body active."""
    parameters = rapier.integration_parameters
    seconds, parameters.dt = parameters.dt, 1e-7
    rapier.step()
    parameters.dt = seconds
