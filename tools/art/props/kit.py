"""Timber, stone and weather: what every prop is built from."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.gltf import Material, Part
from tools.art.mesh import Mesh, join, occluded
from tools.art.shapes import fan, loft, mix, ramp, turns, vectors

_SQUARE = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) / 2
_GLOW = Material("glow", roughness=0.4, emissive=tuple(palette.FLAME * (1, 0.72, 0.4)))


def yawed(degrees: float) -> Floats:
    return rotations.from_euler((0, degrees, 0))


def around(mesh: Mesh, count: int, start: float = 0.0) -> Mesh:
    """Copies spread evenly about the Y axis."""
    return join(mesh.placed(turn=yawed(start + angle)) for angle in np.degrees(turns(count)))


def beam(start: ArrayLike, end: ArrayLike, section: ArrayLike, color: ArrayLike) -> Mesh:
    """A squared timber. `section` is one thickness, or two: level (X, if it is upright), and square to that."""
    along = rotations.unit(np.subtract(end, start))
    level = (1, 0, 0) if abs(along[1]) > 0.99 else (along[2], 0, -along[0])
    second = rotations.unit(np.cross(along, level))
    corners = _SQUARE * section @ np.stack([np.cross(second, along), second])
    return loft([corners + start, corners + end], color).faceted()


def block(center: ArrayLike, size: tuple[float, float, float], color: ArrayLike) -> Mesh:
    width, height, depth = size
    return beam((0, -height / 2, 0), (0, height / 2, 0), (width, depth), color).placed(center)


def panel(corners: ArrayLike, color: ArrayLike) -> Mesh:
    """A convex polygon, seen from the side on which its corners run anticlockwise."""
    points = np.asarray(corners, float)
    return Mesh.of(points, fan(len(points)), color)


def without(mesh: Mesh, unseen: NDArray[np.bool_]) -> Mesh:
    """Less the triangles marked, which nobody could see."""
    return replace(mesh, faces=mesh.faces[~unseen]).faceted()


def two_sided(mesh: Mesh) -> Mesh:
    return join([mesh, replace(mesh, faces=mesh.faces[:, ::-1], normals=-mesh.normals)])


def hull(points: Floats, color: ArrayLike) -> Mesh:
    from scipy.spatial import ConvexHull

    faces = ConvexHull(points).simplices
    inward = np.linalg.det(points[faces] - points.mean(axis=0))[:, None] < 0
    return Mesh.of(points, np.where(inward, faces[:, ::-1], faces), color).faceted()


def varied(rng: Generator, color: ArrayLike, spread: float = 0.18) -> Floats:
    """No two stones or planks match: a little lighter or darker, warmer or cooler."""
    return np.asarray(
        np.multiply(color, rng.uniform(1 - spread, 1 + spread))
        * (1 + rng.normal(0, spread / 3) * np.array([1, 0.2, -0.8]))
    )


def course(
    rng: Generator,
    count: int,
    low: float,
    high: float,
    radius: float,
    thickness: float,
    color: Floats = palette.STONE,
    hollow: bool = False,
) -> Mesh:
    """A ring of dressed stones, each drawn in at the top so that the joints catch the light."""
    joints = turns(count) + rng.uniform(0, 7) + rng.uniform(-0.9, 0.9, count) / count
    stones = []
    for start, end in zip(joints, [*joints[1:], joints[0] + 2 * np.pi], strict=True):
        outer, inner, bevel = radius + rng.uniform(-0.015, 0.02), radius - thickness, min(0.04, (high - low) / 3)
        rings = []
        for y, inset in (low, 0.0), (high - bevel, 0.0), (high, bevel):
            gap = (0.01 + 0.6 * inset) / radius
            angle, reach = np.array([start + gap, end - gap])[[0, 1, 1, 0]], np.repeat([outer - inset, inner], 2)
            rings.append(vectors(reach * np.sin(angle), y, reach * np.cos(angle)))
        stones.append(loft(rings, varied(rng, color, 0.26)).faceted())
    ring = join(stones)
    inward = np.vecdot(ring.normals, rotations.unit(ring.positions * (1, 0, 1)))[::3] < -0.5
    return without(ring, (ring.normals[::3, 1] < -0.9) | (inward & (not hollow)))


def masonry(rng: Generator, width: float, low: float, high: float, size: float = 0.36) -> Mesh:
    """A wall's face in the plane z = 0: courses of flat stones that stand a little proud of the mortar."""
    beds = np.linspace(low, high, round((high - low) / size) + 1)
    stones = []
    for row, (bottom, top) in enumerate(pairwise(beds)):
        joints = np.linspace(-width / 2, width / 2, max(round(width / size / 1.8), 1) + 1 + row % 2)
        joints[1:-1] += rng.uniform(-0.4, 0.4, len(joints) - 2) * size
        for left, right in pairwise(joints):
            corners = _SQUARE * (right - left - 0.04, top - bottom - 0.04) + ((left + right) / 2, (bottom + top) / 2)
            corners += rng.uniform(-0.018, 0.018, (4, 2))
            stones.append(panel(vectors(*corners.T, rng.uniform(0.012, 0.04, 4)), varied(rng, palette.STONE, 0.3)))
    return join(stones)


def stone_box(rng: Generator, width: float, depth: float, low: float, high: float, size: float = 0.36) -> Mesh:
    mortar = block((0, (low + high) / 2, 0), (width, high - low, depth), palette.STONE * 0.45)
    sides = (0, width, depth), (90, depth, width), (180, width, depth), (270, depth, width)
    faces = [
        masonry(rng, wide, low, high, size).placed((0, 0, deep / 2)).placed(turn=yawed(yaw))
        for yaw, wide, deep in sides
    ]
    return join([mortar, *faces])


def weathered(pieces: Iterable[Mesh], reach: float = 0.5, damp: float = 0.5) -> Mesh:
    """Joined, with shade in the creases within `reach`, and green creeping `damp` metres up from the ground."""
    mesh = join(pieces)
    mesh = mesh.painted(occluded(mesh, reach).colors, 0.8)
    return mesh.painted(
        mix(mesh.colors * 0.6, palette.MOSS, 0.3), 0.8 * ramp(mesh.positions[:, 1], damp, -0.1)
    ).welded()


def lit(name: str, body: Mesh, panes: Iterable[Mesh]) -> list[Part]:
    return [Part(name, body), Part("panes", join(panes).painted(palette.FLAME * 0.12), _GLOW)]
