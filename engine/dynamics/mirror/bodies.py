"""Rigid bodies, into Rapier and back."""

import math
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np
import rapier3d as rp

from engine.core import rotations
from engine.core.arrays import Floats, Ints, Record
from engine.core.errors import warn
from engine.dynamics.mirror import kernels
from engine.dynamics.mirror.kernels import NO_OWNER, PLACED
from engine.dynamics.mirror.member import NOWHERE, Member
from engine.dynamics.mirror.poses import isometry, read_motion, vector
from engine.dynamics.mirror.resting import set_sleep_thresholds
from engine.dynamics.mirror.shapes import convex_shape
from engine.dynamics.parts import Part, part_at
from engine.dynamics.rigid_body import MAX_MASS, MIN_MASS, MOTION, REFIT, SLEEP, WAKE, RigidBodies, RigidBody
from engine.dynamics.settings import MAX_SPEED, MAX_SPIN
from engine.ecs.rows import NO_ROW, with_room_for
from engine.ecs.transform import Transforms
from engine.physics.bodies import Bodies
from engine.physics.layers import TERRAIN
from engine.terrain.terrain import Terrains

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

_NEW = 16
"""In a body's `news`, until its first step."""
_STAND_IN = rp.MassProperties.from_ball(1.0, 0.5)
"""How the mass lies in a body that has lost its colliders."""


class BodyMirror(Member):
    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self.table, self._transforms = self.world.resource(RigidBodies), self.world.resource(Transforms)
        self.components: dict[int, RigidBody] = {}
        self.handles: dict[int, rp.RigidBodyHandle] = {}
        self.views: dict[int, rp.RigidBody] = {}
        self.parts: dict[int, list[tuple[Part, Floats, Floats]]] = {}
        """Each with its position and rotation along the body's axes. These four are by row."""
        self._numbers: Ints = np.zeros(0, np.int64)
        """By the index of a handle, one more than its row; 0 for a body that is not a `RigidBody`."""
        self._owners: Ints = np.zeros(0, np.int64)
        self._pushed: list[int] = []
        self._boxes = NOWHERE
        self.top_speed = 0.0
        """Along any axis, as the step begins."""

    def update(self, seconds: float) -> None:
        self._catch_up()
        data, transforms, terrains = self.table.data, self._transforms.data, self.world.resource(Terrains)
        if terrains.live and (self.space.awake or np.count_nonzero(self.table.columns["news"])):
            kernels.lift_buried(data, transforms, terrains.view(), TERRAIN)
        changed, bullets = np.empty(len(data), np.int64), np.empty(len(data), np.int64)
        self._boxes = np.empty((self.table.live, 2, 3))
        changes, switches, self.top_speed = kernels.survey_bodies(
            data, transforms, self.space.pull, seconds, changed, bullets, self._boxes
        )
        for row in changed[:changes].tolist():
            self._send(row, data[row], seconds)
        for row in bullets[:switches].tolist():
            self.views[row].ccd_enabled = bool(data["is_bullet"][row])

    def bounds(self) -> Floats:
        return self._boxes

    def after_step(self) -> None:
        data = self.table.data
        for row in self._pushed:
            self.views[row].reset_forces(False)
            self.views[row].reset_torques(False)
        self._pushed = []
        for handle in self.space.rapier.quarantine.bodies:
            self._recover(self.row_of(handle))
        awake = np.fromiter(map(attrgetter("index"), self.space.awake), np.int64, len(self.space.awake))
        rows = np.empty(len(data), np.int64)
        rows = rows[: kernels.note_sleep(data, self._numbers, awake, rows)]
        motion = read_motion(list(map(self.views.__getitem__, rows.tolist())))
        kernels.take_motion(data, self._transforms.data, rows, *motion, (MAX_SPEED, MAX_SPIN, 0.0))

    def forget(self, component: Any) -> None:
        if isinstance(component, RigidBody):
            row, handle = component.row, self.handles.pop(component.row)
            self.space.rapier.remove_body(handle)
            self._numbers[handle.index] = 0
            self._owners[self.table.data["transform"][row]] = NO_OWNER
            del self.components[row], self.views[row], self.parts[row]
            self.space.solids.disown(row)

    def reconnect(self) -> None:
        self.views = {row: self.space.rapier.rigid_bodies[handle] for row, handle in self.handles.items()}

    def row_of(self, handle: rp.RigidBodyHandle) -> int:
        """-1 for a body that is not a `RigidBody`."""
        return self._numbers.item(index) - 1 if (index := handle.index) < len(self._numbers) else NO_ROW

    def push(self, row: int, force: Floats, torque: Floats, wake: bool = True) -> None:
        """For this tick."""
        self.views[row].add_force(vector(force), wake)
        self.views[row].add_torque(vector(torque), wake)
        self._pushed.append(row)
        if wake:
            self.space.disturb()

    def center_of(self, body: RigidBody) -> Floats:
        self._make_current(body)
        return np.asarray(body.transform.position + rotations.rotate(body.transform.quaternion, body._center))

    def spin_from(self, body: RigidBody, impulse: Floats) -> Floats:
        """The degrees a second that an angular impulse gives."""
        self._make_current(body)
        mass = self.views[body.row].mass_properties
        axes = rotations.to_matrix(
            rotations.multiply(body.transform.quaternion, mass.principal_inertia_local_frame.to_tuple())
        )
        return np.asarray(np.degrees(axes @ (impulse @ axes / np.maximum(mass.principal_inertia.to_tuple(), 1e-30))))

    def _make_current(self, body: RigidBody) -> None:
        if body._news & REFIT:
            self._catch_up()

    def _catch_up(self) -> None:
        """Every body, with its colliders and mass."""
        for body in sorted(self.space.arrivals(RigidBody), key=attrgetter("row")):
            self._add(body)
        self._make_room_for_owners()
        news = self.table.columns["news"]
        if reshaped := self.space.solids.survey(self._owners):
            news[reshaped] |= REFIT
        if np.count_nonzero(news):
            for row in np.flatnonzero(news & REFIT).tolist():
                self._refit(row, self.table.data[row])

    def _make_room_for_owners(self) -> None:
        if (missing := len(self._transforms.data) - len(self._owners)) > 0:
            self._owners = np.append(self._owners, np.full(missing, NO_OWNER))

    def _add(self, body: RigidBody) -> None:
        rapier, row = self.space.rapier, body.row
        handle = self.handles[row] = rapier.add_body(rp.RigidBody.dynamic().allow_fast_rotation(True))
        self.components[row], self.views[row] = body, rapier.rigid_bodies[handle]
        set_sleep_thresholds(self.views[row])
        self._make_room_for_owners()
        self._numbers = with_room_for(self._numbers, handle.index)
        self._numbers[handle.index], self._owners[body.transform.row] = row + 1, row
        body._news |= _NEW | REFIT | MOTION | PLACED

    def _refit(self, row: int, body: Record) -> None:
        space, view, solids = self.space, self.views[row], self.world.resource(Bodies).data
        for collider in view.colliders:
            space.rapier.remove_collider(collider)
        found = [
            (solid, seen, part_at(self.world, solid, seen["scale"].copy())) for solid, seen in space.solids.of(row)
        ]
        found = [each for each in found if each[2].volume]
        volume = sum(part.volume for _, _, part in found)
        mass = body["weight"] = float(body["mass"]) or min(max(float(body["density"]) * volume, MIN_MASS), MAX_MASS)
        for solid, seen, part in found:
            (shape, origin), entity = convex_shape(part), self.world.entities[int(solids["entity"][solid])]
            layers, ignored = int(solids["layers"][solid]), int(body["ignored"])
            builder = space.collider(shape, entity, body["friction"], body["bounce"], layers, ignored)
            place = isometry(seen["position"], seen["rotation"]) * rp.Isometry3(vector(origin))
            space.rapier.add_collider(builder.position(place).mass(mass * part.volume / volume), self.handles[row])
        share = 0.0 if found else mass / _STAND_IN.mass
        view.set_additional_mass_properties(rp.MassProperties.from_ball(share, 0.5))
        view.body_type = rp.RigidBodyType.KINEMATIC_POSITION_BASED if body["kinematic"] else rp.RigidBodyType.DYNAMIC
        view.locked_axes = rp.LockedAxes.ROTATION_LOCKED if body["lock_rotation"] else rp.LockedAxes.empty()
        view.linear_damping, view.angular_damping = body["damping"], body["angular_damping"]
        view.gravity_scale = body["gravity_scale"]
        view.recompute_mass_properties_from_colliders(space.rapier.colliders)
        self.parts[row] = [(part, seen["position"].copy(), seen["rotation"].copy()) for _, seen, part in found]
        body["reach"] = max((math.hypot(*at) + part.reach for part, at, _ in self.parts[row]), default=0.0)
        body["center"], body["news"] = view.local_center_of_mass.to_tuple(), body["news"] & ~REFIT | MOTION

    def _send(self, row: int, body: Record, seconds: float) -> None:
        view, news = self.views[row], int(body["news"])
        if news & PLACED:
            pose = isometry(body["position"], body["rotation"])
            if body["kinematic"] and not news & _NEW:
                self.space.carry(view, pose, seconds)
            else:
                view.position = pose
        if news & MOTION and not body["kinematic"]:
            view.linvel = vector(body["velocity"])
            view.angvel = vector(np.radians(body["angular_velocity"]) * (not body["lock_rotation"]))
        if body["force"].any() or body["torque"].any():
            self.push(row, body["force"], body["torque"])
            body["force"] = body["torque"] = 0.0
        if body["sleeping"] and news & (_NEW | SLEEP) and not news & WAKE:
            is_held = body["displaced"] or body["kinematic"] or not (body["gravity_scale"] * self.space.gravity).any()
            is_asked = self.components[row]._starts_asleep or not news & _NEW
            self.space.keep_asleep(self.handles[row], not (is_held or is_asked))
        else:
            body["sleeping"] = False
            self.space.rapier.wake_up(self.handles[row])
        body["news"] = 0
        self.space.disturb()

    def _recover(self, row: int) -> None:
        """Rapier disables a body whose numbers overflow, and says nothing."""
        if row != NO_ROW:
            body, view = self.table.data[row], self.views[row]
            warn(f"the forces on `{self.components[row].entity.name}` were too great to simulate, and it was stopped")
            view.position, view.is_enabled = isometry(body["position"], body["rotation"]), True
            view.linvel = view.angvel = rp.Vec3.zeros()
