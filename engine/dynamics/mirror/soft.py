"""Soft bodies and cloth, into Rapier and back."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import rapier3d as rp

from engine.camera.camera import active_camera
from engine.core import quat
from engine.core.arrays import Floats, Ints, Records
from engine.core.errors import warn
from engine.dynamics.mirror import kernels, soft_forces, treading
from engine.dynamics.mirror.kernels import NO_OWNER, SEEN
from engine.dynamics.mirror.member import Member
from engine.dynamics.mirror.resting import set_sleep_thresholds
from engine.dynamics.mirror.soft_builders import builder_of
from engine.dynamics.settings import FASTEST_CARRY, MAX_SPEED
from engine.dynamics.soft.cloth import Cloth
from engine.dynamics.soft.deformable import Deformable
from engine.dynamics.soft.soft_body import SoftBody
from engine.dynamics.stepping import Dynamics
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.transform import Transform, Transforms
from engine.ecs.transform_kernels import set_world_pose
from engine.physics.layers import TERRAIN
from engine.terrain.terrain import Terrains
from engine.visuals.environment import Environment

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

RANGE_TICKS = 15
"""How often cloth looks at the camera, and at whether the wind has got up."""
FEM_ITERATIONS = 200
BURIED = 0.1
"""Metres under the terrain. Rapier pushes out a node that is less deep."""
STILL = 0.005
"""Metres a second. Setting velocities keeps a body awake, so one whose nodes are all slower than this is left alone."""


@dataclass(eq=False)
class _Twin:
    """Rapier's copy of a component."""

    handle: rp.SoftBodyHandle
    view: rp.SoftBody
    matrix: Floats
    """Its entity's, when the two last agreed."""
    scale: Floats
    masses: Floats
    pins: Ints
    goals: Floats | None = None
    """Where its pins are to go in this tick."""
    is_loaded: bool = False


class SoftMirror(Member):
    """A tick visits only those that are awake, or that game code has touched."""

    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self._transforms, self._touched = self.world.resource(Transforms), self.world.resource(Dynamics).touched
        self._twins: dict[Deformable, _Twin] = {}
        self._awake: dict[Deformable, None] = {}
        self._far: set[Deformable] = set()
        self._order: list[Deformable] = []
        self._slots: dict[Deformable, int] = {}
        self._seen: Records = np.zeros(0, SEEN)
        self._boxes = np.zeros((0, 2, 3))
        self._no_owners: Ints = np.zeros(0, np.int64)
        self._has_looked = False
        settings = space.rapier.integration_parameters.soft_bodies
        settings.fem.max_linear_iterations = FEM_ITERATIONS
        settings.recovery.overlap_constraints = False  # or one that is pinned into the ground is stretched without end

    def update(self, seconds: float) -> None:
        if arrivals := sorted(self.space.arrivals(Deformable), key=lambda body: body.entity.name):
            self._has_looked = False
        if arrivals or len(self._order) != len(self._twins):
            self._index([*self._twins, *arrivals])
        for body in (*self._awake, *self._touched):
            self._lift_if_buried(body)
        moved = self._moved()
        for body in sorted(self._touched, key=self._slots.__getitem__):
            self._send(body, seconds)
        for body in moved:
            self._follow(body, seconds)
        self._touched.clear()
        if not self._has_looked or self.world.tick % RANGE_TICKS == 0:
            self._look_at_cloth()

    def bounds(self) -> Floats:
        return self._boxes

    def before_step(self, seconds: float) -> None:
        self._bear_characters(seconds)
        waters = self.space.floating.waters() if self._awake else []
        for body in self._awake:
            twin, positions = self._twins[body], body._positions()
            velocities = body._velocities
            if isinstance(body, Cloth):
                velocities = soft_forces.blown(body, positions, seconds)
            elif isinstance(body, SoftBody):
                velocities = soft_forces.damped(body, positions, twin.masses, seconds)
                velocities = soft_forces.floated(body, positions, velocities, waters, self.space.gravity, seconds)
            if np.abs(velocities).max() > STILL:
                self._set_velocities(twin, velocities)
            if twin.goals is not None:  # after the velocities, which cancel a target
                for node, goal in zip(twin.pins.tolist(), twin.goals.tolist(), strict=True):
                    twin.view.set_particle_kinematic_target(node, goal)
                twin.goals = None
            self.space.disturb()

    def after_step(self) -> None:
        self._awake = {}
        for body, twin in self._twins.items():
            if body not in self._far and not ((is_asleep := twin.view.is_sleeping) and body.sleeping):
                self._take(body, twin, is_asleep)
                self._awake |= {} if is_asleep else {body: None}

    def forget(self, component: Any) -> None:
        if twin := self._twins.pop(component, None):
            self.space.rapier.remove_soft_body(twin.handle)
            self._awake.pop(component, None)
            self._far.discard(component)

    def reconnect(self) -> None:
        for twin in self._twins.values():
            twin.view = self.space.rapier.soft_bodies[twin.handle]

    def _index(self, bodies: list[Deformable]) -> None:
        boxes = dict(zip(self._order, self._boxes, strict=True))
        self._order, self._slots = bodies, {body: slot for slot, body in enumerate(bodies)}
        self._boxes = np.array([boxes.get(body, np.zeros((2, 3))) for body in bodies]).reshape(-1, 2, 3)
        self._seen = np.zeros(len(bodies), SEEN)
        self._seen["alive"], self._seen["transform"] = True, [body.transform.row for body in bodies]

    def _moved(self) -> list[Deformable]:
        """Those whose entities are not where they were at the last call."""
        if len(self._no_owners) < len(self._transforms.data):
            self._no_owners = np.full(2 * len(self._transforms.data), NO_OWNER)
        slots = np.empty(len(self._seen), np.int64)
        if not (count := kernels.find_changed_solids(self._seen, self._transforms.data, self._no_owners, slots)):
            return []
        self._seen["change"] = 0
        return [self._order[slot] for slot in slots[:count].tolist()]

    def _lift_if_buried(self, body: Deformable) -> None:
        """Terrain is solid all the way down, but Rapier has only its surface."""
        terrains = self.world.resource(Terrains)
        if terrains.live and not (body._ignored & TERRAIN or body._pinned.any() or body.sleeping):
            depth = kernels.deepest_under(terrains.view(), body._positions())
            if depth > BURIED:
                body.transform.position = np.add(body.transform.position, (0, depth, 0))
                body.velocities = np.maximum(body._velocities, (-np.inf, 0, -np.inf))

    def _send(self, body: Deformable, seconds: float) -> None:
        """All of its state. A pinned one is sent where it was, since `_follow` is yet to take its pins along."""
        twin = known = self._twins.get(body)
        if twin is None or body._needs_refit:
            self.forget(body)
            scale, rapier, masses = body._scale(), self.space.rapier, body._masses()
            matrix = known.matrix if known and np.array_equal(known.scale, scale) else body.transform.matrix
            handle = rapier.add_soft_body(builder_of(self.space, body, matrix, masses))
            twin = _Twin(handle, rapier.soft_bodies[handle], matrix, scale, masses, np.flatnonzero(body._pinned))
            set_sleep_thresholds(rapier.rigid_bodies[twin.view.root_body])
            self._twins[body], body._needs_refit, self._has_looked = twin, False, False
            body._should_wake |= known is not None
        self._put(body, twin, seconds)
        should_wake, body._should_wake = body._should_wake, False
        if body.sleeping and not should_wake:
            needs_support = not (known or len(twin.pins) or body._starts_asleep) and bool(body.gravity_scale)
            self.space.keep_asleep(twin.view.root_body, needs_support)
            self._awake.pop(body, None)
        else:
            self._wake(body)

    def _put(self, body: Deformable, twin: _Twin, seconds: float) -> None:
        positions = body._nodes @ twin.matrix[:3, :3].T + twin.matrix[:3, 3]
        twin.view.particle_positions = positions.astype(np.float32)
        self._set_velocities(twin, body._velocities)
        self._bound(body, positions, seconds)

    def _follow(self, body: Deformable, seconds: float) -> None:
        """Its entity drags its pins or, if it has none or has gone too far for that, takes all of it along."""
        twin, matrix = self._twins[body], body.transform.matrix
        if np.array_equal(matrix, twin.matrix):
            return
        if not np.allclose(body._scale(), twin.scale, 1e-9, 0):
            body._needs_refit = True
            self._send(body, seconds)
            return
        before, twin.matrix = twin.matrix, matrix
        goals = body._form.nodes[twin.pins] @ matrix[:3, :3].T + matrix[:3, 3]
        speed = math.dist(before[:3, 3], matrix[:3, 3]) / max(seconds, TICK_SECONDS)
        if len(goals) and speed < FASTEST_CARRY and body.transform.record["has_previous"] and body not in self._far:
            twin.goals = goals
            self._bound(body, body._positions(), seconds)
        else:
            self._put(body, twin, seconds)
        self._wake(body)

    def _wake(self, body: Deformable) -> None:
        if body not in self._far:
            self._twins[body].view.wake_up()
            self._awake[body], body.__dict__["sleeping"] = None, False
            self.space.disturb()

    def _set_velocities(self, twin: _Twin, velocities: Floats) -> None:
        sent = np.array(velocities, np.float32)
        sent[twin.pins] = 0.0
        twin.view.particle_velocities = sent

    def _bound(self, body: Deformable, positions: Floats, seconds: float) -> None:
        reach = 0.25 + 2 * np.abs(body._velocities).max(axis=0) * seconds
        self._boxes[self._slots[body]] = positions.min(axis=0) - reach, positions.max(axis=0) + reach

    def _take(self, body: Deformable, twin: _Twin, is_asleep: bool) -> None:
        positions, velocities = twin.view.particle_positions.astype(float), twin.view.particle_velocities.astype(float)
        if twin.is_loaded:
            twin.view.reset_forces(False)
            twin.is_loaded = False
        if not (twin.view.is_enabled and np.isfinite(positions).all() and np.isfinite(velocities).all()):
            warn(f"the forces on `{body.entity.name}` were too great to simulate, and it was put back in shape")
            body._move(body._form.nodes, np.zeros_like(velocities))
            body._needs_refit, self._touched[body] = True, None
            return
        if not len(twin.pins):
            _carry_entity(body.transform, body._form.nodes * twin.scale, positions, twin.masses)
            twin.matrix = body.transform.matrix
        nodes = (positions - twin.matrix[:3, 3]) @ np.linalg.inv(twin.matrix[:3, :3]).T
        body._move(nodes, np.clip(velocities, -MAX_SPEED, MAX_SPEED) * (not is_asleep))
        body.__dict__["sleeping"] = is_asleep
        self._bound(body, positions, self.world.delta_time)

    def _look_at_cloth(self) -> None:
        self._has_looked, camera = True, active_camera(self.world)
        eye, is_windy = camera[Transform].position if camera else None, any(self.world.setting(Environment).wind)
        for body, twin in self._twins.items():
            if isinstance(body, Cloth):
                is_far = eye is not None and len(twin.pins) > 0 and math.dist(eye, twin.matrix[:3, 3]) > body.range
                if is_far != (body in self._far):
                    self._far ^= {body}
                    self._awake.pop(body, None)
                    twin.view.set_enabled(not is_far)
                    self.space.disturb()
                if (is_windy and body.drag) or not body.sleeping:
                    self._wake(body)

    def _bear_characters(self, seconds: float) -> None:
        for character, body in treading.characters_against(self.world, self._boxes):
            if (twin := self._twins.get(body)) and treading.disturbs(character, body, twin.masses, seconds):
                self._wake(body)
            if twin and body in self._awake and character["platform"] == body.transform.row:
                for node, force in treading.weight_of(character, body, twin.masses, self.space.gravity):
                    twin.view.add_particle_force(node, force, False)
                twin.is_loaded = True


def _carry_entity(transform: Transform, rest: Floats, positions: Floats, masses: Floats) -> None:
    """To the pose in which its rest shape best fits the nodes, by Horn's method."""
    shares = masses / masses.sum()
    middle, center = shares @ rest, shares @ positions
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = (((rest - middle).T * shares) @ (positions - center)).tolist()
    fit = [
        (xx - yy - zz, xy + yx, zx + xz, yz - zy),
        (xy + yx, yy - xx - zz, yz + zy, zx - xz),
        (zx + xz, yz + zy, zz - xx - yy, xy - yx),
        (yz - zy, zx - xz, xy - yx, xx + yy + zz),
    ]
    turn = tuple(np.linalg.eigh(fit)[1][:, -1].tolist())
    x, y, z = (center - quat.rotate(turn, tuple(middle.tolist()))).tolist()
    set_world_pose(transform.rows.data, transform.row, (x, y, z), turn)
