"""Characters, as bodies feel them. How bodies stop, bear and carry characters is the controller's own work."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import rapier3d as rp

from engine.core import vec
from engine.core.vec import Vec
from engine.dynamics.mirror import kernels
from engine.dynamics.mirror.member import Member
from engine.dynamics.mirror.poses import vector
from engine.dynamics.rigid_body import body_above
from engine.ecs.transform import Transforms
from engine.ecs.world import Entity
from engine.physics.character import Character, Characters
from engine.physics.layers import CHARACTERS

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

CLEARANCE = 0.15
"""Of its radius: how far a stand-in keeps off the floor, which feels the character's weight instead."""
MAX_LOAD = 10.0
"""Times a body's own mass. More weight than that would squeeze it out from under the feet."""
TELEPORT_SPEED = 60.0
IN_STEP = 0.1
"""Metres a second. A stand-in this near its character's speed keeps its own: that of the tick's end, not its mean."""


@dataclass
class _StandIn:
    handle: rp.RigidBodyHandle
    build: Any
    feet: Vec
    """On the last tick."""


class Pushing(Member):
    """Each character near a body has a capsule of its mass in Rapier, put in its place before every step.

    The capsule starts as fast as the character really went, and strains toward the speed that it wants with its
    `push_force`. So a light body gives way before the character gets there, and a heavy one stops it.
    """

    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self._characters, self._transforms = self.world.resource(Characters), self.world.resource(Transforms)
        self._stand_ins: dict[int, _StandIn] = {}
        """By the id of the entity."""
        self.absent: set[int] = set()
        """The ids of those that are ragdolls for now, and so need none."""

    def before_step(self, seconds: float) -> None:
        near = {}
        if self._characters.live:
            found, owners = np.empty(len(self._characters.data), np.int64), self._characters.columns["transform"]
            for row in found[
                : kernels.find_characters(self._characters.data, seconds, self.space.boxes, found)
            ].tolist():
                if (entity := self._transforms.entities[owners.item(row)]).id not in self.absent:
                    near[entity.id] = entity[Character]
        for gone in [number for number in self._stand_ins if number not in near]:
            self._remove(self._stand_ins.pop(gone))
        for number, character in near.items():
            self._place(number, character, seconds)

    def _place(self, number: int, character: Character, seconds: float) -> None:
        """In plain floats, which cost a tenth of what arrays of three do."""
        columns, row, feet = self._characters.columns, character.row, character.transform._world_pose()[0]
        build = character.radius, character.height, character.mass, character._skipped
        if (known := self._stand_ins.get(number)) is None or known.build != build:
            if known:
                self._remove(known)
            before = tuple((feet - character.velocity * seconds).tolist())
            known = self._stand_ins[number] = _StandIn(self._add(number, feet, *build), build, before)
        view, before, known.feet = self.space.rapier.rigid_bodies[known.handle], known.feet, feet
        travel = (feet[0] - before[0]) / seconds, (feet[1] - before[1]) / seconds, (feet[2] - before[2]) / seconds
        motion, drift = columns["motion"][row].tolist(), columns["drift"][row].tolist()
        wanted = motion[0] + drift[0], motion[1] + drift[1], motion[2] + drift[2]
        speed = max(map(abs, travel))
        is_stirring = speed > 1e-3 or any(motion)
        if is_stirring or (not view.is_sleeping and (view.translation - feet).norm() > 1e-3):
            x, _, z = travel if speed < TELEPORT_SPEED else vec.ZERO
            own_x, _, own_z = view.linvel.to_tuple()
            if math.hypot(own_x - x, own_z - z) < IN_STEP:
                x, z = own_x, own_z
            gap_x, gap_z, most = wanted[0] - x, wanted[2] - z, character.push_force / character.mass * seconds
            share = min(most / max(math.hypot(gap_x, gap_z), 1e-12), 1.0)
            velocity = x + gap_x * share, 0.0 if character.grounded else motion[1], z + gap_z * share
            view.translation, view.linvel = rp.Vec3(*feet), rp.Vec3(*velocity)
            view.wake_up()
            self.space.disturb()
        # A blow is judged by how it meant to move, since the body may have shoved it along already.
        self.space.impacts.velocities[known.handle] = lambda _: rp.Vec3(*wanted)
        if floor := character.platform:
            self._weigh(floor, character.mass, feet, is_stirring)

    def _remove(self, stand_in: _StandIn) -> None:
        self.space.rapier.remove_body(stand_in.handle)
        del self.space.impacts.velocities[stand_in.handle]

    def _add(self, number: int, feet: Vec, radius: float, height: float, mass: float, skipped: int) -> Any:
        low = radius * (1 + CLEARANCE)
        shape = rp.SharedShape.capsule((0, low, 0), (0, max(height - radius, low + 1e-3), 0), radius)
        collider = self.space.collider(shape, self.world.entities[number], 0.0, 0.0, CHARACTERS, skipped | CHARACTERS)
        body = rp.RigidBody.dynamic().translation(vector(feet)).gravity_scale(0.0).soft_ccd_prediction(radius)
        return self.space.rapier.add_body(body.locked_axes(rp.LockedAxes.ROTATION_LOCKED), [collider.mass(mass)])

    def _weigh(self, floor: Entity, mass: float, feet: Vec, wake: bool) -> None:
        """One that stands still leaves a sleeping floor asleep."""
        if (body := body_above(floor)) and not body.kinematic:
            view = self.space.bodies.views[body.row]
            if wake or not view.is_sleeping:
                weight = self.space.gravity * min(mass, MAX_LOAD * view.mass)
                torque = np.cross(np.subtract(feet, view.center_of_mass.to_tuple()), weight)
                self.space.bodies.push(body.row, weight, torque, wake)
