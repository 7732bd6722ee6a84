"""What acts on nodes besides gravity and contact. Rapier takes forces one node at a time, so most give velocities."""

import math

import numpy as np

from engine.atmosphere.water import Water
from engine.core.arrays import Floats
from engine.dynamics.mirror.floating import DRAG, WATER_DENSITY, covered
from engine.dynamics.soft.cloth import Cloth
from engine.dynamics.soft.kernels import blow
from engine.dynamics.soft.soft_body import SoftBody
from engine.visuals.environment import Environment

AIR_DENSITY = 1.2
SETTLING_SPEED, SETTLING_RATE = 0.04, 15.0
"""Metres a second, and per second. One that is as slow as this loses all its motion, or a ball would rock for ever."""


def blown(cloth: Cloth, positions: Floats, seconds: float) -> Floats:
    world, velocities = cloth.entity.world, cloth._velocities.copy()
    east, south = world.setting(Environment).wind
    rate, normals = 0.5 * AIR_DENSITY * cloth.drag / cloth.density * seconds, np.zeros_like(positions)
    blow(positions, cloth._form.triangles, (east, 0.0, south), world.time, rate, normals, velocities)
    return velocities


def damped(body: SoftBody, positions: Floats, masses: Floats, seconds: float) -> Floats:
    """A free body keeps its momentum and its angular momentum."""
    velocities, kept = body._velocities, math.exp(-2 * body.damping * seconds)
    if body._pinned.any():
        rigid = velocities[body._pinned].mean(axis=0)
    elif np.abs(velocities).max() < SETTLING_SPEED and body.gravity_scale:
        rigid, kept = 0.0, math.exp(-SETTLING_RATE * seconds)
    else:
        arms = positions - masses @ positions / masses.sum()
        spread, flow = (arms.T * masses) @ arms, (arms.T * masses) @ velocities
        turning = flow[[1, 2, 0], [2, 0, 1]] - flow[[2, 0, 1], [1, 2, 0]]
        x, y, z = np.linalg.solve(np.eye(3) * (np.trace(spread) + 1e-20) - spread, turning)
        rigid = masses @ velocities / masses.sum() + arms @ np.array([(0, z, -y), (-z, 0, x), (y, -x, 0)])
    return np.asarray(rigid + (velocities - rigid) * kept)


def floated(
    body: SoftBody, positions: Floats, velocities: Floats, waters: list[Water], gravity: Floats, seconds: float
) -> Floats:
    if not waters:
        return velocities
    height = (body.mass / body.density / len(body.tetrahedra) * 5) ** (1 / 3)
    soaked = covered(waters, positions, height)[:, None] * WATER_DENSITY / body.density
    stiffness = np.linalg.norm(gravity) * WATER_DENSITY / body.density / height * (soaked > 0)
    lift = -gravity * body.gravity_scale * seconds * soaked
    return np.asarray((velocities + lift) / (1 + DRAG * soaked * seconds + stiffness * seconds**2))
