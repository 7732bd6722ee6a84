"""Ragdolls, into Rapier and back."""

from typing import TYPE_CHECKING, Any

import numpy as np
import rapier3d as rp

from engine.core.arrays import Floats
from engine.core.errors import warn
from engine.dynamics.mirror.doll import SPIN_DAMPING, Doll
from engine.dynamics.mirror.floating import DRAG, SPIN_DRAG, covered
from engine.dynamics.mirror.member import NOWHERE, Member
from engine.dynamics.mirror.poses import read_motion, vector
from engine.dynamics.ragdoll.following import REST_SPEED, REST_TIME
from engine.dynamics.ragdoll.kernels import find_depths
from engine.dynamics.ragdoll.ragdoll import Ragdoll
from engine.dynamics.settings import MAX_SPEED
from engine.physics.layers import TERRAIN
from engine.terrain.terrain import Terrains

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

BUOYANCY = 1.25
"""Water's density over that of a body with air in its lungs and clothes."""
LIFT_SPEED = 2.0
"""Metres a second, at which a limb is drawn out of the terrain."""
RECHECK_TICKS = 6
SLEEP_TIME = 1.5
"""Seconds of rest after which it is put to sleep. Limbs that lie on each other would creep for ever."""


class RagdollMirror(Member):
    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self._dolls: dict[Ragdoll, Doll] = {}
        self._scratch: rp.PhysicsWorld | None = None
        self._seconds = 0.0

    def update(self, seconds: float) -> None:
        self._seconds = seconds
        for ragdoll in [each for each, doll in self._dolls.items() if doll.scale != each._placement[2]]:
            ragdoll._rebuild()
        for ragdoll in sorted(self.space.arrivals(Ragdoll), key=lambda ragdoll: ragdoll.entity.name):
            doll = self._dolls[ragdoll] = Doll(self.space, ragdoll)
            doll.excuse_overlaps(self._scratch_world())
        for ragdoll, doll in self._dolls.items():
            if not ragdoll._sleeping:
                if doll.excused and self.world.tick % RECHECK_TICKS == 0:
                    doll.end_excuses(self._scratch_world())
                if doll.is_whole and not ragdoll._ignored & TERRAIN:
                    self._unbury(doll, seconds)
            doll.kick()
            doll.drive(seconds)

    def bounds(self) -> Floats:
        boxes, fall = [], self.space.pull * self._seconds
        for doll in self._dolls.values():
            points, speed = doll.frames[:, 4:], np.abs(doll.motions[:, :3]).max()
            margin = doll.reach + 2 * (speed + fall) * self._seconds
            boxes.append(np.array([[points.min(axis=0) - margin, points.max(axis=0) + margin]]))
        return np.concatenate(boxes) if boxes else NOWHERE

    def before_step(self, seconds: float) -> None:
        waters = self.space.floating.waters() if self._dolls else []
        for doll in self._dolls.values():
            if doll.is_whole and (waters or doll.is_wet):
                self._float(doll, covered(waters, doll.centers(), 4 * doll.radii) if waters else 0 * doll.radii)

    def after_step(self) -> None:
        for ragdoll, doll in self._dolls.items():
            views = [doll.views[index] for index in doll.limp]
            if ragdoll._still > SLEEP_TIME and not ragdoll.strength:
                ragdoll._still = REST_TIME
                if np.linalg.norm(doll.motions[:, :3], axis=1).max() < REST_SPEED:
                    for view in views:
                        view.sleep()
            was_asleep, ragdoll._sleeping = ragdoll._sleeping, all(view.is_sleeping for view in views)
            if was_asleep and ragdoll._sleeping:
                continue
            motion = read_motion(views)
            if all(view.is_enabled for view in views) and np.isfinite(np.hstack(motion)).all():
                doll.frames[doll.limp] = motion.poses
                doll.motions[doll.limp] = np.clip(np.hstack(motion[1:]), -MAX_SPEED, MAX_SPEED)
            else:
                warn(f"the forces on `{ragdoll.entity.name}` were too great to simulate, and it was stopped")
                doll.motions[:] = 0
        for ragdoll in [each for each, doll in self._dolls.items() if doll.is_broken()]:
            ragdoll._rebuild()

    def forget(self, component: Any) -> None:
        if component in self._dolls:
            self._dolls.pop(component).remove()

    def reconnect(self) -> None:
        for doll in self._dolls.values():
            doll.connect()

    def _scratch_world(self) -> rp.PhysicsWorld:
        """Rapier has no query between two shapes."""
        if self._scratch is None:
            self._scratch = rp.PhysicsWorld()
            self._scratch.set_num_threads(1)
        self._scratch.clear()
        return self._scratch

    def _unbury(self, doll: Doll, seconds: float) -> None:
        """Terrain is solid all the way down, but Rapier has only its surface, which would trap a limb under it."""
        if not (terrains := self.world.resource(Terrains)).live:
            return
        depths = np.empty(len(doll.segments))
        find_depths(terrains.view(), doll.centers(), depths)
        if depth := depths.max():
            doll.frames[:, 5] += depth + doll.reach if depths[0] > 0 else LIFT_SPEED * seconds
            doll.motions[:, 1] = np.maximum(doll.motions[:, 1], 0)
            for index, view in doll.views.items():
                view.translation, view.linvel = vector(doll.frames[index, 4:]), vector(doll.motions[index, :3])

    def _float(self, doll: Doll, shares: Floats) -> None:
        is_stirred = bool(np.abs(shares - doll.soaked).max() > 0.05) and doll.has_floated
        if is_stirred or not doll.ragdoll._sleeping or not doll.has_floated:
            doll.soaked, doll.has_floated = shares, True
            for index, view in doll.views.items():
                view.gravity_scale = 1 - BUOYANCY * shares[index]
                view.linear_damping = 2 * DRAG * shares[index]
                view.angular_damping = SPIN_DAMPING + 2 * SPIN_DRAG * shares[index]
                if is_stirred:
                    view.wake_up()
