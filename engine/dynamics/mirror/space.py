"""`Space`: one world's Rapier world, and the order of its step."""

import math
from typing import TypeVar

import numpy as np
import rapier3d as rp

from engine.core.arrays import Floats
from engine.dynamics.mirror.bodies import BodyMirror
from engine.dynamics.mirror.floating import Floating
from engine.dynamics.mirror.impacts import Impacts
from engine.dynamics.mirror.joints import JointMirror
from engine.dynamics.mirror.member import NOWHERE, Member
from engine.dynamics.mirror.pushing import Pushing
from engine.dynamics.mirror.ragdolls import RagdollMirror
from engine.dynamics.mirror.resting import lay_to_rest
from engine.dynamics.mirror.solids import SolidMirror
from engine.dynamics.mirror.tiles import TerrainTiles
from engine.dynamics.rigid_body import SHARED_LAYER
from engine.dynamics.settings import FASTEST_CARRY, MAX_SPEED, DynamicsSettings
from engine.ecs.component import Component
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.world import Entity, World
from engine.physics.layers import CHARACTERS, DEFAULT

Kind = TypeVar("Kind", bound=Component)

BULLET_SPEED = 40.0
"""Metres a second. Rapier's soft contacts give by a ten-thousandth of a second's travel, which past this speed is
through a thin wall, whatever its sweep has found. So contacts are stiffened for as long as anything is that fast."""
BULLET_STIFFENING = 10.0
_ALL_GROUPS = 2 * SHARED_LAYER - 1
_SCENERY_FRICTION = 1000.0
"""More than any body's, and the lesser counts."""


class Space:
    """Rapier holds nothing but contacts that the components do not, so a restored world simply builds a new one."""

    def __init__(self, world: World, arrivals: dict[Component, None]) -> None:
        self.world, self._arrivals = world, arrivals
        self.rapier = rp.PhysicsWorld()
        self.rapier.set_num_threads(1)
        parameters = self.rapier.integration_parameters
        parameters.contact_clustering = False  # or a third of the boxes on bumpy ground never sleep
        parameters.normalized_max_linear_velocity = 2 * MAX_SPEED
        self.gravity = np.zeros(3)
        self.pull = 0.0
        """The strength of that."""
        self.boxes: Floats = NOWHERE
        """Around all that moves, for this tick. It stays the same array for as long as they stay the same."""
        self.awake: list[rp.RigidBodyHandle] = []
        """After the last step."""
        self.step_seconds = TICK_SECONDS
        self._settings: DynamicsSettings | None = None
        self._stiffening = 1.0
        self._disturbed = False
        self._sleepers: list[tuple[rp.RigidBodyHandle, bool]] = []
        self._moves: list[tuple[rp.RigidBody, rp.Isometry3, rp.Isometry3]] = []
        self.impacts, self.solids, self.bodies = Impacts(self), SolidMirror(self), BodyMirror(self)
        self.floating, self.pushing = Floating(self), Pushing(self)
        self.members: list[Member] = [self.bodies, self.solids, TerrainTiles(self), self.floating, self.pushing]
        self.members.append(JointMirror(self))
        self.members.append(RagdollMirror(self))

    def add(self, member: Member) -> None:
        self.members.append(member)
        self.disturb()

    def remove(self, member: Member) -> None:
        """Once it has taken its bodies out."""
        self.members.remove(member)
        self.disturb()

    def arrivals(self, kind: type[Kind]) -> list[Kind]:
        """Takes the components of that kind that have joined since it was last asked."""
        if not self._arrivals:
            return []
        found = [each for each in self._arrivals if isinstance(each, kind)]
        for each in found:
            del self._arrivals[each]
        return found

    def forget(self, component: Component) -> None:
        for member in reversed(self.members):
            member.forget(component)
        self.disturb()

    def disturb(self) -> None:
        """Step Rapier in this tick, even if everything sleeps."""
        self._disturbed = True

    def collider(
        self,
        shape: rp.SharedShape,
        entity: Entity,
        friction: float = 0.5,
        bounce: float = 0.0,
        layers: int = DEFAULT,
        ignored: int = 0,
    ) -> rp.ColliderBuilder:
        """For a body that moves. `collided` names `entity` for it."""
        builder = rp.Collider.new(shape).user_data(entity.id).collision_groups(_groups(layers, ignored))
        builder = builder.friction(friction).friction_combine_rule(rp.CoefficientCombineRule.MIN)
        builder = builder.restitution(bounce).restitution_combine_rule(rp.CoefficientCombineRule.MAX)
        return builder.active_events(rp.ActiveEvents.COLLISION_EVENTS)

    def scenery(self, shape: rp.SharedShape, entity: Entity, layers: int) -> rp.ColliderBuilder:
        """For what has no weight. Characters meet that by themselves."""
        builder = self.collider(shape, entity, _SCENERY_FRICTION, 0.0, layers, CHARACTERS)
        return builder.active_events(rp.ActiveEvents.NONE)

    def carry(self, body: rp.RigidBody, goal: rp.Isometry3, seconds: float) -> None:
        """Take a kinematic body there in this tick, pushing what it meets; or put it there, if it is too far to go."""
        start = body.position
        if (goal.translation - start.translation).norm() > FASTEST_CARRY * max(seconds, TICK_SECONDS):
            body.position = goal
        else:
            self._moves.append((body, start, goal))
        self.disturb()

    def keep_asleep(self, body: rp.RigidBodyHandle, needs_support: bool = True) -> None:
        """For a new body that is at rest already, which Rapier would wake as it finds the body's contacts."""
        self._sleepers.append((body, needs_support))
        self.disturb()

    def step(self, seconds: float) -> None:
        self._configure()
        members = list(self.members)
        for member in members:
            member.update(seconds)
        boxes = np.concatenate([member.bounds() for member in members])
        if boxes.tobytes() != self.boxes.tobytes():
            self.boxes = boxes
        for member in members:
            member.before_step(seconds)
        if self._sleepers:
            lay_to_rest(self.rapier, self._sleepers)
            self._sleepers = []
        if self.awake or self._disturbed or self.rapier.active_bodies():
            self._disturbed = False
            self._advance(seconds)
            self.awake = self.rapier.active_bodies()
            for member in members:
                member.after_step()

    def thaw(self, snapshot: bytes) -> None:
        self.rapier = rp.PhysicsWorld.restore(snapshot)
        self.rapier.set_num_threads(1)
        self.impacts.listen()
        for member in self.members:
            member.reconnect()

    def _advance(self, seconds: float) -> None:
        """In steps of at most a tick, however fast time passes."""
        steps, parameters = math.ceil(seconds / TICK_SECONDS - 1e-6), self.rapier.integration_parameters
        parameters.dt = self.step_seconds = seconds / steps
        stiffening = BULLET_STIFFENING if self.bodies.top_speed > BULLET_SPEED else 1.0
        if stiffening != self._stiffening:
            for name in ("contact_softness", "static_contact_softness"):
                spring = getattr(rp.IntegrationParameters(), name)
                stiffer = rp.SpringCoefficients(
                    spring.natural_frequency * stiffening, spring.damping_ratio * stiffening
                )
                setattr(parameters, name, stiffer)
            self._stiffening = stiffening
        for step in range(1, steps + 1):
            for body, start, goal in self._moves:
                body.set_next_kinematic_position(goal if step == steps else start.lerp_slerp(goal, step / steps))
            self.rapier.step()
            self.impacts.report()
            for member in self.members:
                member.after_each_step()
        self._moves = []

    def _configure(self) -> None:
        if (settings := self.world.setting(DynamicsSettings)) is not self._settings:
            if self._settings and settings.gravity != self._settings.gravity:
                self.rapier.wake_up_all()
            self._settings, self.gravity, self.pull = (
                settings,
                np.array(settings.gravity),
                math.hypot(*settings.gravity),
            )
            self.rapier.gravity = rp.Vec3(*settings.gravity)
            self.rapier.integration_parameters.num_solver_iterations = settings.substeps


def _groups(layers: int, ignored: int) -> rp.InteractionGroups:
    return rp.InteractionGroups(rp.Group(min(layers, SHARED_LAYER)), rp.Group(_ALL_GROUPS & ~ignored))
