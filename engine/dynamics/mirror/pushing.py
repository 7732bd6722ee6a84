"""Characters, as bodies feel them. How bodies stop, bear and carry characters is the controller's own work."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import rapier3d as rp

from engine.core.arrays import Floats, Record
from engine.dynamics.mirror import kernels
from engine.dynamics.mirror.member import Member
from engine.dynamics.mirror.poses import vector
from engine.dynamics.rigid_body import body_above
from engine.ecs.transform import Transform, Transforms
from engine.physics.character import Characters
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
    feet: Floats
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
            rows = self._characters.data
            reaches, found = (
                rows["height"] + np.abs(rows["motion"]).max(axis=1) * seconds,
                np.empty(len(rows), np.int64),
            )
            count = kernels.find_near(rows["left_at"].copy(), reaches, self.space.boxes, found)
            living = (rows[row] for row in found[:count].tolist() if rows[row]["alive"])
            near = {self._transforms.entities[each["transform"]].id: each for each in living}
            near = {number: each for number, each in near.items() if number not in self.absent}
        for gone in [number for number in self._stand_ins if number not in near]:
            self._remove(self._stand_ins.pop(gone))
        for number, character in near.items():
            self._place(number, character, seconds)

    def _place(self, number: int, character: Record, seconds: float) -> None:
        rapier, feet = self.space.rapier, np.array(self.world.entities[number][Transform].position)
        build = tuple(character[key].item() for key in ("radius", "height", "mass", "skipped"))
        if (known := self._stand_ins.get(number)) is None or known.build != build:
            if known:
                self._remove(known)
            known = _StandIn(self._add(number, feet, *build), build, feet - character["velocity"] * seconds)
            self._stand_ins[number] = known
        view, travel, known.feet = rapier.rigid_bodies[known.handle], (feet - known.feet) / seconds, feet
        wanted = character["motion"] + character["drift"]
        is_stirring = bool(np.abs(travel).max() > 1e-3 or character["motion"].any())
        if is_stirring or not view.is_sleeping:
            travel *= np.abs(travel).max() < TELEPORT_SPEED
            if np.linalg.norm((view.linvel.to_tuple() - travel)[::2]) < IN_STEP:
                travel[::2] = view.linvel.x, view.linvel.z
            gap = (wanted - travel) * (1, 0, 1)
            most = character["push_force"] / character["mass"] * seconds
            velocity = travel + gap * min(most / max(float(np.linalg.norm(gap)), 1e-12), 1.0)
            velocity[1] = 0.0 if character["grounded"] else character["motion"][1]
            if is_stirring or (view.translation - vector(feet)).norm() > 1e-3:
                view.translation, view.linvel = vector(feet), vector(velocity)
                view.wake_up()
                self.space.disturb()
        # A blow is judged by how it meant to move, since the body may have shoved it along already.
        own = vector(wanted)
        self.space.impacts.velocities[known.handle] = lambda _: own
        self._weigh(character, feet, is_stirring)

    def _remove(self, stand_in: _StandIn) -> None:
        self.space.rapier.remove_body(stand_in.handle)
        del self.space.impacts.velocities[stand_in.handle]

    def _add(self, number: int, feet: Floats, radius: float, height: float, mass: float, skipped: int) -> Any:
        low = radius * (1 + CLEARANCE)
        shape = rp.SharedShape.capsule((0, low, 0), (0, max(height - radius, low + 1e-3), 0), radius)
        collider = self.space.collider(shape, self.world.entities[number], 0.0, 0.0, CHARACTERS, skipped | CHARACTERS)
        body = rp.RigidBody.dynamic().translation(vector(feet)).gravity_scale(0.0).soft_ccd_prediction(radius)
        return self.space.rapier.add_body(body.locked_axes(rp.LockedAxes.ROTATION_LOCKED), [collider.mass(mass)])

    def _weigh(self, character: Record, feet: Floats, wake: bool) -> None:
        """One that stands still leaves a sleeping floor asleep."""
        floor = self._transforms.entities.get(character["platform"])
        if floor and (body := body_above(floor)) and not body.kinematic:
            view = self.space.bodies.views[body.row]
            if wake or not view.is_sleeping:
                weight = self.space.gravity * min(character["mass"], MAX_LOAD * view.mass)
                torque = np.cross(feet - view.center_of_mass.to_tuple(), weight)
                self.space.bodies.push(body.row, weight, torque, wake)
