"""The `pendulum` component: what hangs from a socket swings as it is carried, and the lantern's shadows with it."""

import math

from engine import Component, Phase, Positive, Registry, Transform, Vector2, Vector3, World, setting, state

GRAVITY = 9.81
LONGEST_STEP = 0.5
"""Metres in a tick. More is a teleport, which is not felt."""


class Pendulum(Component):
    """Tilts the entity about its origin, away from how its parent would hold it."""

    length: Positive = setting(0.25, unit="m")
    """From the origin to the weight."""
    drag: Positive = setting(4.0, unit="1/s")
    """The rate at which a swing dies away."""
    max_angle: Positive = setting(35.0, unit="°")
    """The furthest that it swings."""
    _pivot: Vector3 = state((0.0, 0.0, 0.0))
    _offset: Vector2 = state((0.0, 0.0))
    """From the pivot to the weight, along the world's x and z."""
    _velocity: Vector2 = state((0.0, 0.0))
    """The weight's."""

    def swing(self, seconds: float) -> None:
        transform, length = self.entity[Transform], self.length
        (x, y, z), (old_x, _, old_z) = transform.position.tolist(), self._pivot
        self._pivot, step = (x, y, z), complex(x - old_x, z - old_z)
        if abs(step) > LONGEST_STEP:
            return
        offset, velocity = complex(*self._offset), complex(*self._velocity)
        velocity += (self.drag * (step / seconds - velocity) - GRAVITY / length * offset) * seconds
        offset += velocity * seconds - step
        if abs(offset) > (most := length * math.sin(math.radians(self.max_angle))):
            offset, velocity = offset * most / abs(offset), step / seconds
        self._offset, self._velocity = (offset.real, offset.imag), (velocity.real, velocity.imag)
        if hook := transform.parent:
            ahead_x, _, ahead_z = hook.forward.tolist()
            lean = offset * complex(ahead_z, ahead_x) / length  # along the bearer's own x and z
            transform.local_rotation = (-math.degrees(math.asin(lean.imag)), 0, math.degrees(math.asin(lean.real)))


def swing_pendulums(world: World) -> None:
    for _, pendulum in world.query(Pendulum):
        pendulum.swing(world.delta_time)


def plugin(registry: Registry) -> None:
    registry.component("pendulum", Pendulum)
    registry.system(Phase.SOCKETS, swing_pendulums)
