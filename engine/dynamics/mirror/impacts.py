"""`collided` events."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import rapier3d as rp

from engine.ecs.world import Entity

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

GENTLEST = 0.1
"""Metres a second of closing speed. Rolling on to the next tile of the ground begins a contact too, but is no blow."""


class Impacts:
    """A contact begins up to 2 cm before two things meet, so each is watched until it carries an impulse."""

    def __init__(self, space: "Space") -> None:
        self._space = space
        self.listen()
        self.watched: dict[tuple[rp.ColliderHandle, rp.ColliderHandle], None] = {}
        self.velocities: dict[rp.RigidBodyHandle, Callable[[rp.Vec3], rp.Vec3]] = {}
        """For a body that is no `RigidBody`: how fast a point of it was going as the step began."""

    def listen(self) -> None:
        self.collector = rp.ChannelEventCollector()
        self._space.rapier.event_handler = self.collector  # type: ignore[assignment]  # the stubs leave it out

    def report(self) -> None:
        """After a step, and before its velocities are read back."""
        watched, contact_pair = self.watched, self._space.rapier.narrow_phase.contact_pair
        for event in self.collector.drain_collision_events():
            if event.started:
                watched[event.collider1, event.collider2] = None
            else:
                watched.pop((event.collider1, event.collider2), None)
        blows: dict[tuple[Entity, Entity], dict[str, Any]] = {}
        for colliders in list(watched):
            pair = contact_pair(*colliders)
            if pair is None or (impulse := pair.total_impulse_magnitude()):
                del watched[colliders]
                if pair and pair.manifolds:  # between two soft bodies there are none
                    self._note(pair, impulse, blows)
        emit = self._space.world.events.emit
        for (first, second), blow in blows.items():
            x, y, z = normal = blow.pop("normal")
            emit("collided", first, other=second, normal=(-x, -y, -z), **blow)
            emit("collided", second, other=first, normal=normal, **blow)

    def _note(self, pair: rp.ContactPair, impulse: float, blows: dict[tuple[Entity, Entity], dict[str, Any]]) -> None:
        """Two entities that meet in several places make one blow."""
        colliders = self._space.rapier.colliders
        first, second = colliders[pair.collider1], colliders[pair.collider2]
        point, normal = self._place(pair, first)
        (one, its_velocity), (other, others_velocity) = self._party(first, point), self._party(second, point)
        if one and other and one is not other and (speed := (its_velocity - others_velocity).dot(normal)) >= GENTLEST:
            if known := blows.get((one, other)) or blows.get((other, one)):
                known["impulse"] += impulse
            else:
                place = {"point": point.to_tuple(), "normal": normal.to_tuple()}
                blows[one, other] = place | {"impulse": impulse, "speed": speed}

    def _place(self, pair: rp.ContactPair, first: rp.Collider) -> tuple[rp.Vec3, rp.Vec3]:
        """The middle of the contacts that carried the impulse, and the normal from the first collider."""
        total, middle, normal = 0.0, rp.Vec3.zeros(), rp.Vec3.zeros()
        for manifold in pair.manifolds:
            before = total
            for contact in manifold.points:
                if impulse := contact.impulse:
                    total, middle = total + impulse, middle + contact.local_p1.coords * impulse
            if total > before:
                normal += manifold.data.normal * (total - before)
        return first.position.transform_point(middle * (1 / total)).coords, normal.normalize()

    def _party(self, collider: rp.Collider, point: rp.Vec3) -> tuple[Entity | None, rp.Vec3]:
        """Whose it is, and how fast that point of it was going."""
        space, handle = self._space, collider.parent
        rows, entity = space.bodies.rows, space.world.entities.get(collider.user_data)
        if handle is None:
            return entity, rp.Vec3.zeros()
        if handle.index >= len(rows) or not (number := int(rows[handle.index])):
            return entity, self.velocities.get(handle, space.rapier.rigid_bodies[handle].velocity_at_point)(point)
        data, row = space.bodies.table.data, number - 1
        velocity, spin = rp.Vec3(*data["velocity"][row].tolist()), rp.Vec3(*data["angular_velocity"][row].tolist())
        arm = point - space.bodies.views[row].center_of_mass.coords
        return space.bodies.components[row].entity, velocity + spin.cross(arm) * (math.pi / 180)
