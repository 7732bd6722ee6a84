"""Joints, into Rapier: with their motors, and the loads that break them."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import rapier3d as rp

from engine.dynamics.joint import Joint, Pose, along_axes
from engine.dynamics.mirror.member import Member
from engine.dynamics.mirror.poses import isometry
from engine.dynamics.rigid_body import RigidBody, body_above
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.physics.collider import Collider

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

_AXES, _AXIS = rp.JointAxesMask, rp.JointAxis
_LOCKED = {
    "hinge": _AXES.LOCKED_REVOLUTE_AXES,
    "ball": _AXES.LOCKED_SPHERICAL_AXES,
    "slider": _AXES.LOCKED_PRISMATIC_AXES,
    "fixed": _AXES.LOCKED_FIXED_AXES,
}
MOTOR_GRIP = 1e6
"""Per second. So high that a motor gives way only at its `motor_force`."""
MOTOR_ITERATIONS = 12
"""Rapier solves a motor apart from its joint, so under a load on a long arm it otherwise falls short of its speed."""
SERVO_RATE = 15.0
"""Per second: how fast a motor closes the last of the gap to its target."""
SERVO_SPEEDS = {"hinge": 180.0, "slider": 1.0}
SERVO_SLACK = {"hinge": 0.1, "slider": 0.001}
"""Within this of its target, a motor only brakes, so that its bodies can sleep."""


@dataclass
class _Link:
    handle: rp.ImpulseJointHandle
    bodies: tuple[rp.RigidBodyHandle, rp.RigidBodyHandle]
    anchor: rp.RigidBodyHandle | None
    """A body of its own, for an other that Rapier does not know."""
    anchor_pose: list[float]
    has_motor: bool
    can_break: bool
    speed: float = 0.0
    """Its motor's."""


class JointMirror(Member):
    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self._links: dict[Joint, _Link | None] = {}
        self._revisions: Any = None
        self._watched: dict[rp.RigidBodyHandle, tuple[rp.Vec3, rp.Vec3]] = {}
        """For the bodies of joints that can break, the velocity and the force on each before a step."""

    def update(self, seconds: float) -> None:
        if joined := self.space.arrivals(Joint):
            self._links |= dict.fromkeys(sorted(joined, key=lambda joint: joint.entity.name))
        if not self._links:
            return
        revisions = self.world.revisions[RigidBody], self.world.revisions[Transform], self.space.solids.revision
        may_be_loose, self._revisions = revisions != self._revisions, revisions
        joints = self.space.rapier.impulse_joints
        for joint, link in self._links.items():
            is_loose = may_be_loose and not (link and link.handle in joints and (joint.other or joint._to_world))
            if joint._has_news or is_loose:
                self._unlink(joint, wake=link is not None)
                link = self._links[joint] = self._link(joint, wake=joint not in joined)
                joint._has_news = False
            if link and link.anchor and joint.other and (pose := _pose(joint.other)) != link.anchor_pose:
                link.anchor_pose = pose
                self.space.carry(self.space.rapier.rigid_bodies[link.anchor], _isometry(pose), seconds)
            if link and link.has_motor:
                self._drive(joint, link, seconds)

    def before_step(self, seconds: float) -> None:
        self._watch([handle for link in self._links.values() if link and link.can_break for handle in link.bodies])

    def after_each_step(self) -> None:
        if self._watched:
            jolts = {handle: self._jolt(handle, *before) for handle, before in self._watched.items()}
            for joint, link in self._links.items():
                if link and joint.break_force:
                    force = max(self._steady_load(joint, link), *(jolts.get(handle, 0.0) for handle in link.bodies))
                    if force > joint.break_force:
                        joint.broken = True
                        self._unlink(joint)
                        self.world.events.emit("joint_broke", joint.entity, other=joint.other, force=force)
            self._watch(list(self._watched))

    def forget(self, component: Any) -> None:
        if component in self._links:
            self._unlink(component)
            del self._links[component]

    def _unlink(self, joint: Joint, wake: bool = True) -> None:
        if link := self._links[joint]:
            self.space.rapier.impulse_joints.remove(link.handle, wake)
            if link.anchor:
                self.space.rapier.remove_body(link.anchor)
            self._links[joint] = None
            self.space.disturb()

    def _link(self, joint: Joint, wake: bool) -> _Link | None:
        space, other, body = self.space, joint.other, body_above(joint.entity)
        far_body = body_above(other) if other else None
        if joint.broken or not body or body is far_body or not (other or joint._to_world):
            return None
        own_end, far_end = joint.ends()
        own = space.bodies.handles[body.row]
        near_frame = joint._frame if body.entity == joint.entity else along_axes(body.entity, *own_end)
        far_frame, anchor, pose = joint._other_frame, None, _pose(other) if other else [0.0] * 6 + [1.0]
        if far_body:
            far = space.bodies.handles[far_body.row]
            far_frame = far_frame if far_body.entity == other else along_axes(far_body.entity, *far_end)
        elif other and Collider in other and (solid := space.solids.body_of(other[Collider].row)):
            far = solid
        else:
            builder = rp.RigidBody.kinematic_position_based() if other else rp.RigidBody.fixed()
            far = anchor = space.rapier.add_body(builder.position(_isometry(pose)))
        if has_motor := joint.motor_speed is not None or joint.motor_target is not None:
            space.bodies.views[body.row].additional_pgs_iterations = MOTOR_ITERATIONS
        data = _description(joint)
        data.local_frame1, data.local_frame2 = _isometry(far_frame), _isometry(near_frame)
        space.disturb()
        handle = space.rapier.impulse_joints.insert(far, own, data, wake)
        return _Link(handle, (far, own), anchor, pose, has_motor, bool(joint.break_force))

    def _drive(self, joint: Joint, link: _Link, seconds: float) -> None:
        is_hinge, speed = joint._kind == "hinge", joint.motor_speed
        if joint.motor_target is not None:
            target = (
                min(max(joint.motor_target, joint.limits[0]), joint.limits[1]) if joint.limits else joint.motor_target
            )
            gap = target - (joint.angle if is_hinge else joint.distance)
            gap = math.remainder(gap, 360) if is_hinge and not joint.limits else gap
            most = SERVO_SPEEDS[joint._kind] if speed is None else abs(speed)
            speed = min(max(gap * min(SERVO_RATE, 1 / seconds), -most), most)
            speed *= abs(gap) > SERVO_SLACK[joint._kind]
        assert speed is not None
        if speed:
            self.space.rapier.wake_up(link.bodies[1])
        if speed != link.speed:  # any write wakes its bodies
            link.speed = speed
            data, axis = self.space.rapier.impulse_joints[link.handle].data, _free_axis(joint)
            data.set_motor_velocity(axis, math.radians(speed) if is_hinge else speed, MOTOR_GRIP)

    def _watch(self, handles: list[rp.RigidBodyHandle]) -> None:
        views = {handle: self.space.rapier.rigid_bodies[handle] for handle in handles}
        self._watched = {handle: (view.linvel, view.user_force) for handle, view in views.items() if view.is_dynamic}

    def _steady_load(self, joint: Joint, link: _Link) -> float:
        """Rapier keeps a joint's impulses for the last substep alone."""
        solved = self.space.rapier.impulse_joints[link.handle]
        impulses = solved.impulses[:3]
        if joint._kind in ("spring", "slider"):
            along = solved.data.motor(_AXIS.LIN_X), solved.data.limits(_AXIS.LIN_X)
            impulses[0] += sum(each.impulse for each in along if each)
        substeps = self.space.rapier.integration_parameters.num_solver_iterations
        return math.hypot(*impulses) * substeps / self.space.step_seconds

    def _jolt(self, handle: rp.RigidBodyHandle, before: rp.Vec3, force: rp.Vec3) -> float:
        """A blow is over by the last substep, so this finds the momentum that only the body's joints account for."""
        rapier, seconds = self.space.rapier, self.space.step_seconds
        view = rapier.rigid_bodies[handle]
        if view.is_sleeping:
            return 0.0
        free = (before + (rapier.gravity * view.gravity_scale + force * view.inv_mass) * seconds) * (
            1 / (1 + view.linear_damping * seconds)
        )
        contacts = rp.Vec3.zeros()
        for collider in view.colliders:
            for pair in rapier.narrow_phase.contact_pairs_with(collider):
                contacts += pair.total_impulse() * (1.0 if pair.collider2 == collider else -1.0)
        rest = (view.linvel - free) * view.mass - contacts
        # Friction is not reported, and lies across the contacts' normals.
        impulse = abs(rest.dot(contacts.normalize())) if contacts.norm() > 1e-9 else rest.norm()
        return impulse / seconds / max(len(list(rapier.impulse_joints.attached_joints(handle))), 1)


def _free_axis(joint: Joint) -> rp.JointAxis:
    return _AXIS.ANG_X if joint._kind in ("hinge", "ball") else _AXIS.LIN_X


def _description(joint: Joint) -> rp.GenericJoint:
    axis = _free_axis(joint)
    unit = math.radians(1) if axis == _AXIS.ANG_X else 1.0
    data = rp.GenericJoint(_LOCKED.get(joint._kind, _AXES.empty()))
    data.contacts_enabled = joint.collide
    if joint._kind == "spring":
        data.coupled_axes = _AXES.LIN_AXES
    if joint.stiffness or joint.damping:
        data.set_motor_model(axis, rp.MotorModel.FORCE_BASED)
        data.set_motor_position(
            axis, joint.length or 0.0, (joint.stiffness or 0.0) / unit, (joint.damping or 0.0) / unit
        )
    if joint.motor_speed is not None or joint.motor_target is not None:
        data.set_motor_velocity(axis, 0.0, MOTOR_GRIP)
        if joint.motor_force is not None:
            data.set_motor_max_force(axis, joint.motor_force)
    if limits := joint.limits or (joint.max_length and (0.0, joint.max_length)):
        data.set_limits(axis, limits[0] * unit, limits[1] * unit)
    if joint.swing:
        data.coupled_axes = _AXES.ANG_Y | _AXES.ANG_Z
        data.set_limits(_AXIS.ANG_Y, 0.0, math.radians(joint.swing))
    return data


def _pose(entity: Entity) -> list[float]:
    position, rotation, _ = entity[Transform]._world_pose()
    return [*position, *rotation]


def _isometry(pose: Pose | list[float]) -> rp.Isometry3:
    return isometry(pose[:3], pose[3:])
