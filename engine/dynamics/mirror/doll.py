"""`Doll`: one ragdoll's bodies and joints in Rapier."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import rapier3d as rp

from engine.core import rotations
from engine.core.arrays import Floats, Records
from engine.core.vec import Vec
from engine.dynamics.mirror.poses import isometry, vector
from engine.dynamics.mirror.shapes import hull_shape
from engine.dynamics.ragdoll.kernels import LINK, find_centers, find_links
from engine.dynamics.ragdoll.ragdoll import Ragdoll
from engine.dynamics.settings import MAX_SPEED
from engine.physics.layers import CHARACTERS

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

SPIN_DAMPING = 0.3
JOINT_DAMPING = 2.5
"""Per second, of a limp joint."""
MUSCLE_RATE, MUSCLE_DAMPING = 25.0, 0.7
"""At full strength, radians a second of a joint's spring; and the share of critical damping."""
ITERATIONS = 6
"""More substeps, or limits overshoot and joints part in a blow."""
RESTING_SPEED, RESTING_SPIN = 0.06, 0.5
SKIN = 0.008
"""Metres that it keeps from what it meets. Rapier stops a segment dead where its sweep touches."""
OVERLAP = 0.003
"""Metres. Two segments that begin further than this inside each other do not collide until they have parted."""
_AXES, _AXIS = rp.JointAxesMask, rp.JointAxis
_TURNS = _AXIS.ANG_X, _AXIS.ANG_Y, _AXIS.ANG_Z
_TRUNK = ("hips", "spine", "chest", "head")


class Doll:
    """Made from the component's fields alone. Where only part is limp, the trunk is kinematic."""

    def __init__(self, space: "Space", ragdoll: Ragdoll) -> None:
        self.space, self.ragdoll, self.scale = space, ragdoll, ragdoll._placement[2]
        self.segments, size = ragdoll._build.segments, float(np.abs(self.scale).mean())
        self.limp = np.flatnonzero(ragdoll.record["limp"]).tolist()
        self.is_whole, self.reach = self.limp[0] == 0, float(self.segments["reach"].max()) * size
        self._gap = SKIN * size
        self.radii = np.sqrt(self.segments["gyration"]) * size
        self.soaked: Floats = np.zeros(len(self.segments))
        self.has_floated = False
        self.excused: dict[tuple[int, int], rp.ImpulseJointHandle] = {}
        self.handles: dict[int, rp.RigidBodyHandle] = {}
        self._shapes: dict[int, rp.SharedShape] = {}
        self._loads = self.segments["load"] * ragdoll.mass * size**2
        self._strengths = np.zeros(len(ragdoll.record["limp"]))
        parents = self.segments["parent"].tolist()
        hulls = ragdoll._build.hulls_in(ragdoll._held) if self.is_whole else ragdoll._build.hulls
        for index, part in enumerate(ragdoll._build.parts):
            if index in self.limp or part in _TRUNK or any(parents[child] == index for child in self.limp):
                self._add_body(index, hulls[index] if index in self.limp or part in _TRUNK else None)
        self.connect()
        self._links = self._find_links()
        self._joints = {index: self._add_joints(index) for index in self.limp if index}
        if self.is_whole:
            space.pushing.absent.add(ragdoll.entity.id)
        space.disturb()

    @property
    def frames(self) -> Floats:
        return np.asarray(self.ragdoll.record["bodies"][: len(self.segments)])

    @property
    def motions(self) -> Floats:
        return np.asarray(self.ragdoll.record["motions"][: len(self.segments)])

    @property
    def is_wet(self) -> bool:
        return bool(self.soaked.any())

    def connect(self) -> None:
        self.views = {index: self.space.rapier.rigid_bodies[handle] for index, handle in self.handles.items()}

    def is_broken(self) -> bool:
        """Rapier disables a body whose numbers overflow."""
        return not self.ragdoll._sleeping and not all(view.is_enabled for view in self.views.values())

    def centers(self) -> Floats:
        """Of mass, in the world."""
        centers = np.empty((len(self.segments), 3))
        find_centers(self.segments, self.frames, self.scale, centers)
        return centers

    def remove(self) -> None:
        for handle in self.handles.values():
            self.space.rapier.remove_body(handle)
            self.space.impacts.velocities.pop(handle, None)
        self.space.pushing.absent.discard(self.ragdoll.entity.id)

    def kick(self) -> None:
        kicks, motions = self.ragdoll.record["kicks"], self.motions
        if kicks.any() and kicks[self.limp].any():
            motions[self.limp] = np.clip(motions[self.limp] + kicks[self.limp], -MAX_SPEED, MAX_SPEED)
            kicks[self.limp] = 0
            for index in self.limp:
                view = self.views[index]
                view.linvel, view.angvel = vector(motions[index, :3]), vector(motions[index, 3:])
                view.wake_up()

    def drive(self, seconds: float) -> None:
        """Moves what the graph poses, and sets the muscles."""
        strengths = self.ragdoll._strengths() * self.ragdoll.record["limp"]
        if self.is_whole and not (strengths.any() or self._strengths.any()):
            return
        for index in self.views.keys() - self.limp:
            self.space.carry(self.views[index], self._pose(index), seconds)
        before, self._links, self._strengths = self._links["target"], self._find_links(), strengths
        steps = rotations.multiply(rotations.inverse(before), self._links["target"])
        spins = (steps[:, :3] * np.sign(steps[:, 3:]) * (2 / seconds)).tolist()
        joints = self.space.rapier.impulse_joints
        for index, (limit, muscle) in self._joints.items():
            self._set_limits(index, joints[limit].data)
            self._set_muscle(index, joints[muscle].data, spins[index])

    def excuse_overlaps(self, scratch: rp.PhysicsWorld) -> None:
        """An arm that a clip has pressed into the trunk would otherwise be flung out of it."""
        parents, joints = self.segments["parent"], self.space.rapier.impulse_joints
        for first, second in self._overlaps(scratch, self._shapes, 2 * self._gap - OVERLAP):
            if parents[second] != first:
                data = rp.GenericJoint(_AXES.empty())
                data.contacts_enabled = False
                self.excused[first, second] = joints.insert(self.handles[first], self.handles[second], data, False)

    def end_excuses(self, scratch: rp.PhysicsWorld) -> None:
        touching = self._overlaps(scratch, sorted({index for pair in self.excused for index in pair}), 2 * self._gap)
        for pair in [pair for pair in self.excused if pair not in touching]:
            self.space.rapier.impulse_joints.remove(self.excused.pop(pair), False)

    def _overlaps(self, scratch: rp.PhysicsWorld, indices: Iterable[int], gap: float) -> list[tuple[int, int]]:
        numbers = {}
        for index in indices:
            body = scratch.add_body(rp.RigidBody.dynamic().position(self._pose(index)))
            numbers[scratch.add_collider(rp.Collider.new(self._shapes[index]).contact_skin(self._gap), body)] = index
        scratch.detect_collisions()
        pairs = [
            (numbers[pair.collider1], numbers[pair.collider2])
            for pair in scratch.narrow_phase.contact_pairs()
            if any(point.dist < gap for manifold in pair.manifolds for point in manifold.points)
        ]
        return sorted((min(pair), max(pair)) for pair in pairs)

    def _pose(self, index: int) -> rp.Isometry3:
        frame = self.frames[index]
        return isometry(frame[4:], frame[:4])

    def _find_links(self) -> Records:
        links = np.zeros(len(self.segments), LINK)
        find_links(self.ragdoll._build.figure, self.ragdoll._held, self.scale, links)
        return links

    def _add_body(self, index: int, hull: Floats | None) -> None:
        space, ragdoll, segment = self.space, self.ragdoll, self.segments[index]
        colliders: list[rp.Collider | rp.ColliderBuilder] = []
        if hull is not None:
            shape = hull_shape(hull * self.scale)
            mass, ignored = ragdoll.mass * segment["share"], ragdoll._ignored | (0 if self.is_whole else CHARACTERS)
            inertia = vector([mass * self.radii[index] ** 2] * 3)
            collider = space.collider(shape, ragdoll.entity, ragdoll.friction, ragdoll.bounce, ignored=ignored)
            collider = collider.contact_skin(self._gap)
            colliders.append(
                collider.mass_properties(rp.MassProperties(vector(segment["center"] * self.scale), mass, inertia))
            )
            self._shapes[index] = shape
        if index not in self.limp:
            body = rp.RigidBody.kinematic_position_based().position(self._pose(index))
            self.handles[index] = space.rapier.add_body(body, colliders)
            return
        body = rp.RigidBody.dynamic().position(self._pose(index)).angular_damping(SPIN_DAMPING)
        body = body.linvel(vector(self.motions[index, :3])).angvel(vector(self.motions[index, 3:]))
        body = body.additional_solver_iterations(ITERATIONS).soft_ccd_prediction(2 * self.reach)
        handle = self.handles[index] = space.rapier.add_body(body, colliders)
        view = space.rapier.rigid_bodies[handle]
        activation = view.activation
        activation.linear_threshold, activation.angular_threshold = RESTING_SPEED, RESTING_SPIN
        view.activation = activation
        space.impacts.velocities[handle] = partial(self._velocity_at, index)
        if ragdoll._sleeping and self.is_whole:
            space.keep_asleep(handle, not space.floating.waters() and bool(space.gravity.any()))

    def _velocity_at(self, index: int, point: Vec) -> rp.Vec3:
        """As the step began."""
        motion = self.motions[index]
        return vector(motion[:3]) + vector(motion[3:]).cross(rp.Vec3(*point) - self.views[index].center_of_mass.coords)

    def _add_joints(self, index: int) -> tuple[rp.ImpulseJointHandle, rp.ImpulseJointHandle]:
        """Motors do nothing on the axes of a cone, so they are in a joint of their own."""
        is_hinge = not self.segments["swing"][index]
        limit = rp.GenericJoint(_AXES.LOCKED_REVOLUTE_AXES if is_hinge else _AXES.LOCKED_SPHERICAL_AXES)
        muscle = rp.GenericJoint(_AXES.empty())
        limit.contacts_enabled = muscle.contacts_enabled = False
        if not is_hinge:
            limit.coupled_axes = _AXES.ANG_Y | _AXES.ANG_Z
        for axis in _TURNS:
            muscle.set_motor_model(axis, rp.MotorModel.FORCE_BASED)
        self._set_limits(index, limit)
        self._set_muscle(index, muscle, [0.0] * 3)
        ends, joints = (
            (self.handles[self.segments["parent"][index]], self.handles[index]),
            self.space.rapier.impulse_joints,
        )
        return joints.insert(*ends, limit, False), joints.insert(*ends, muscle, False)

    def _set_limits(self, index: int, data: rp.GenericJoint) -> None:
        anchor, frame, child_frame, swing, twist, _ = self._links[index].tolist()
        data.local_frame1, data.local_frame2 = isometry(anchor, frame), isometry((0, 0, 0), child_frame)
        data.set_limits(_AXIS.ANG_X, -twist, twist)
        if swing:
            data.set_limits(_AXIS.ANG_Y, 0.0, swing)

    def _set_muscle(self, index: int, data: rp.GenericJoint, spin: list[float]) -> None:
        link, load = self._links[index], float(self._loads[index])
        rate = MUSCLE_RATE * float(self._strengths[index])
        data.local_frame1 = isometry(link["anchor"], link["target"])
        for axis, speed in zip(_TURNS, spin, strict=True):
            data.set_motor(axis, 0.0, speed, load * rate**2, load * max(2 * MUSCLE_DAMPING * rate, JOINT_DAMPING))
