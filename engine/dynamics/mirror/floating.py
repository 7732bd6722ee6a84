"""Buoyancy: each body is sampled at points, and the water bears up and drags on those that it covers."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.atmosphere.water import Water, Waters
from engine.camera.camera import active_camera
from engine.core import rotations, vec
from engine.core.arrays import Bools, Floats
from engine.core.vec import Vec
from engine.dynamics.mirror import kernels
from engine.dynamics.mirror.member import Member
from engine.dynamics.parts import Part
from engine.dynamics.settings import DynamicsSettings
from engine.ecs.transform import Transform

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space

WATER_DENSITY = 1000.0
DRAG, SPIN_DRAG = 1.5, 1.5
"""Per second, for a body that displaces its own weight."""
SAMPLES = 4
"""Along each side of a part."""
STIRRING = 0.01
"""The share of its volume by which a sleeper's displacement must change to wake it."""
_FELT = "size", "depth", "wave_height"
_LATTICE = (np.indices((SAMPLES,) * 3).reshape(3, -1).T + 0.5) / SAMPLES * 2 - 1


@dataclass
class _Samples:
    parts: Any
    points: Floats
    """[n, 3], along the body's axes."""
    edges: Floats
    """[n, 3, 3]: of the box that each stands for."""
    volumes: Floats


def covered(waters: list[Water], points: Floats, heights: Floats | float, is_calm: Bools | bool = False) -> Floats:
    """The share of upright spans of those heights, around points in the world, that is under water."""
    bottoms, depths = points - np.multiply.outer(heights, (0, 0.5, 0)), []
    for water in waters:
        lifted = bottoms
        if np.any(is_calm):  # as far as the wave over it, which it then does not feel
            waves = water.height_at(bottoms[:, 0], bottoms[:, 2]) - water.transform.position[1]
            lifted = bottoms + np.outer(waves * is_calm, (0, 1, 0))
        depths.append(np.asarray(water.depth_at(lifted)))
    return np.asarray(np.clip(np.max(depths, axis=0) / heights, 0, 1))


class Floating(Member):
    def __init__(self, space: "Space") -> None:
        super().__init__(space)
        self._samples: dict[int, _Samples] = {}
        self._places: object = None
        """Where the waters were on the last tick, and what of their settings bodies feel."""
        self._pools: Floats = np.zeros((0, 5))
        """As `find_bathers` takes them."""

    def waters(self) -> list[Water]:
        return [water for _, water in self.world.query(Water)]

    def before_step(self, seconds: float) -> None:
        waters, bodies = self.waters(), self.space.bodies.table
        if not (waters or np.count_nonzero(bodies.columns["displaced"])):
            return
        felt = self.world.resource(Waters).columns
        places = [water.transform._world_pose() for water in waters], [felt[key].tobytes() for key in _FELT]
        if has_news := places != self._places:
            self._places, self._pools = places, np.array([_pool(water) for water in waters]).reshape(-1, 5)
        has_waves, found = any(water.wave_height for water in waters), np.empty((len(bodies.data), 2), np.int64)
        if count := kernels.find_bathers(bodies.data, self._pools, *self._wave_range(has_waves), has_news, found):
            self._bear(waters, found[:count, 0].tolist(), (found[:count, 1] != 0) & has_waves, seconds)

    def _wave_range(self, has_waves: bool) -> tuple[Vec, float]:
        """The centre and radius of the ball outside which it is calm."""
        if has_waves and (camera := active_camera(self.world)):
            return camera[Transform]._world_pose()[0], float(self.world.setting(DynamicsSettings).wave_range)
        return vec.ZERO, math.inf if has_waves else -math.inf

    def _bear(self, waters: list[Water], rows: list[int], is_calm: Bools, seconds: float) -> None:
        bodies = self.space.bodies
        self._samples = {row: self._samples_of(row) for row in rows}
        data, samples = bodies.table.data[rows], self._samples.values()
        owners = np.repeat(np.arange(len(rows)), [len(each.volumes) for each in samples])
        points, edges, volumes = (np.concatenate([getattr(each, key) for each in samples]) for key in _KEYS)
        turns = rotations.to_matrix(data["rotation"])[owners]
        heights = np.abs(np.einsum("nij,nj->ni", edges, turns[:, 1])).sum(axis=1)
        shares = (
            covered(waters, np.einsum("nij,nj->ni", turns, points) + data["position"][owners], heights, is_calm[owners])
            if waters
            else 0.0
        )
        wet, arms = volumes * shares, np.einsum("nij,nj->ni", turns, points - data["center"][owners])
        displaced, whole = np.bincount(owners, wet), np.bincount(owners, volumes)
        moments = np.stack([np.bincount(owners, wet * arm) for arm in arms.T], axis=1)
        lift = -WATER_DENSITY * self.space.gravity * data["gravity_scale"][:, None]
        # Water is a spring too stiff for a tick under something very light. This softens it, with the same balance.
        thickness = SAMPLES * np.bincount(owners, heights) / np.bincount(owners)
        stiffness = np.linalg.norm(lift, axis=1) * whole / (data["weight"] * thickness)
        give = np.where(displaced > 0, 1 / (1 + 2 * stiffness * seconds**2), 1.0)[:, None]
        forces = lift * (give * displaced[:, None] + (1 - give) * data["weight"][:, None] / WATER_DENSITY)
        torques = give * np.cross(moments, lift)
        is_stirred = np.abs(displaced - data["displaced"]) > STIRRING * whole
        for i in np.flatnonzero(is_stirred | ~data["sleeping"]).tolist():
            row, view = rows[i], bodies.views[rows[i]]
            bodies.push(row, forces[i], torques[i], bool(is_stirred[i]))
            bodies.table.data["displaced"][row] = displaced[i]
            soaked = WATER_DENSITY * displaced[i] / data["weight"][i]  # as damping, which is stable at any strength
            view.linear_damping = data["damping"][i] + DRAG * soaked
            view.angular_damping = data["angular_damping"][i] + SPIN_DRAG * soaked

    def _samples_of(self, row: int) -> _Samples:
        parts = self.space.bodies.parts[row]
        if (known := self._samples.get(row)) and known.parts is parts:
            return known
        found = [_sample(*part) for part in parts] or [(np.zeros((1, 3)), np.eye(3)[None], np.zeros(1))]
        return _Samples(parts, *map(np.concatenate, zip(*found, strict=True)))


_KEYS = "points", "edges", "volumes"


def _pool(water: Water) -> tuple[float, ...]:
    matrix = water.transform.matrix
    return *matrix[:3, 3], np.hypot(*water.size) / 2 * np.abs(matrix[:3, :3]).sum(axis=0).max(), water.wave_height


def _sample(part: Part, position: Floats, rotation: Floats) -> tuple[Floats, Floats, Floats]:
    half = part.half + part.rounding
    points = part.center + _LATTICE * half
    points = points[inside] if (inside := part.holds(points)).any() else part.center[None]
    edges = rotations.rotate(rotation, np.diag(2 * half / SAMPLES))
    volumes = np.full(len(points), part.volume / len(points))
    return position + rotations.rotate(rotation, points), np.tile(edges, (len(points), 1, 1)), volumes
