"""`collided` events."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import rapier3d as rp

from engine.core.vec import Vec
from engine.ecs.rows import NO_ROW
from engine.ecs.world import Entity

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

GENTLEST = 0.1
"""Metres a second of closing speed. Rolling on to the next tile of the ground begins a contact too, but is no blow."""


@dataclass(slots=True)
class _Blow:
    one: Entity
    other: Entity
    point: Vec
    normal: Vec
    """From `one`."""
    impulse: float
    speed: float


class Impacts:
    """A contact begins up to 2 cm before two things meet, so each is watched until it carries an impulse.

    Its sums are of plain floats: handing a vector to Rapier takes five times as long as any of them.
    """

    def __init__(self, space: "Space") -> None:
        self._space = space
        self.listen()
        self.watched: dict[tuple[rp.ColliderHandle, rp.ColliderHandle], None] = {}
        self.velocities: dict[rp.RigidBodyHandle, Callable[[Vec], rp.Vec3]] = {}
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
        blows: dict[tuple[int, int], _Blow] = {}
        for colliders in list(watched):
            pair = contact_pair(*colliders)
            if pair is None or (impulse := pair.total_impulse_magnitude()):
                del watched[colliders]
                if pair and pair.manifolds:  # between two soft bodies there are none
                    self._note(pair, impulse, blows)
        emit = self._space.world.events.emit
        for blow in blows.values():
            (x, y, z), point, impulse, speed = blow.normal, blow.point, blow.impulse, blow.speed
            emit("collided", blow.one, other=blow.other, normal=(-x, -y, -z), point=point, impulse=impulse, speed=speed)
            emit("collided", blow.other, other=blow.one, normal=(x, y, z), point=point, impulse=impulse, speed=speed)

    def _note(self, pair: rp.ContactPair, impulse: float, blows: dict[tuple[int, int], _Blow]) -> None:
        """Two entities that meet in several places make one blow."""
        colliders = self._space.rapier.colliders
        first, second = colliders[pair.collider1], colliders[pair.collider2]
        point, normal = _place(pair, first)
        (one, its_speed), (other, others_speed) = self._party(first, point, normal), self._party(second, point, normal)
        if one and other and one is not other and (speed := its_speed - others_speed) >= GENTLEST:
            if known := blows.get((one.id, other.id)) or blows.get((other.id, one.id)):
                known.impulse += impulse
            else:
                blows[one.id, other.id] = _Blow(one, other, point, normal, impulse, speed)

    def _party(self, collider: rp.Collider, point: Vec, normal: Vec) -> tuple[Entity | None, float]:
        """Whose it is, and how fast that point of it was going along the normal."""
        space, bodies, handle = self._space, self._space.bodies, collider.parent
        if handle is None:
            return space.world.entities.get(collider.user_data), 0.0
        if (row := bodies.row_of(handle)) == NO_ROW:
            entity = space.world.entities.get(collider.user_data)
            velocity_at = self.velocities.get(handle, space.rapier.rigid_bodies[handle].velocity_at_point)
            x, y, z = velocity_at(point).to_tuple()
        else:
            entity, columns = bodies.components[row].entity, bodies.table.columns
            center, (x, y, z) = bodies.views[row].center_of_mass.to_tuple(), columns["velocity"][row].tolist()
            arm_x, arm_y, arm_z = point[0] - center[0], point[1] - center[1], point[2] - center[2]
            spin_x, spin_y, spin_z = map(math.radians, columns["angular_velocity"][row].tolist())
            x += spin_y * arm_z - spin_z * arm_y
            y += spin_z * arm_x - spin_x * arm_z
            z += spin_x * arm_y - spin_y * arm_x
        return entity, x * normal[0] + y * normal[1] + z * normal[2]


def _place(pair: rp.ContactPair, first: rp.Collider) -> tuple[Vec, Vec]:
    """The middle of the contacts that carried the impulse, and the normal from the first collider."""
    total = x = y = z = normal_x = normal_y = normal_z = 0.0
    for manifold in pair.manifolds:
        own = 0.0
        for contact in manifold.points:
            if impulse := contact.impulse:
                a, b, c = contact.local_p1.to_tuple()
                own, x, y, z = own + impulse, x + a * impulse, y + b * impulse, z + c * impulse
        if own:
            a, b, c = manifold.data.normal.to_tuple()
            total, normal_x, normal_y, normal_z = (
                total + own,
                normal_x + a * own,
                normal_y + b * own,
                normal_z + c * own,
            )
    length = math.hypot(normal_x, normal_y, normal_z) or 1.0
    middle = first.position.transform_point((x / total, y / total, z / total))
    return middle.to_tuple(), (normal_x / length, normal_y / length, normal_z / length)
