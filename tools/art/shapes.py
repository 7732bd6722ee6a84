"""Surfaces stretched over rings of points, and the curves that shape them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats, Ints
from tools.art.mesh import Mesh


def ramp(x: ArrayLike, start: ArrayLike, end: ArrayLike) -> Floats:
    """Eases from 0 at `start` to 1 at `end`, which may be the smaller."""
    t = np.clip(np.subtract(x, start) / np.subtract(end, start), 0, 1)
    return np.asarray(t * t * (3 - 2 * t))


def bump(x: ArrayLike, center: ArrayLike, width: ArrayLike) -> Floats:
    """A bell that is 1 at `center` and has fallen to about a third `width` away."""
    return np.asarray(np.exp(-((np.subtract(x, center) / np.asarray(width)) ** 2)))


def mix(a: ArrayLike, b: ArrayLike, amount: ArrayLike) -> Floats:
    """Between two colours or points, for each `amount`."""
    return np.asarray(np.add(a, np.subtract(b, a) * np.asarray(amount)[..., None]))


def vectors(*components: ArrayLike) -> Floats:
    """Components, broadcast together and stacked on a last axis."""
    return np.stack(np.broadcast_arrays(*components), axis=-1).astype(float)


def turns(count: int) -> Floats:
    """Even angles around a circle."""
    return np.arange(count) * (2 * np.pi / count)


def bands(rings: int, sides: int) -> Ints:
    """[rings - 1, 2 x sides, 3]: the triangles between rings that run anticlockwise about the way they advance."""
    index = np.arange(rings * sides).reshape(rings, sides)
    beside = np.roll(index, -1, axis=1)
    quads = np.stack([index[:-1], beside[:-1], beside[1:], index[1:]], axis=-1)
    return quads[..., [[0, 1, 2], [0, 2, 3]]].reshape(rings - 1, 2 * sides, 3)


def fan(corners: int) -> Ints:
    """The triangles of a convex polygon."""
    return np.array([(0, corner, corner + 1) for corner in range(1, corners - 1)])


def loft(rings: ArrayLike, colors: ArrayLike, closed: bool = True) -> Mesh:
    """A skin over [rings, sides, 3] points, with a lid on each end if `closed`.

    `colors` is one colour, one for each band between rings, or [bands, 2 x sides, 3] for each triangle.
    """
    points = np.asarray(rings, float)
    count, sides, _ = points.shape
    paint = np.asarray(colors, float)
    paint = np.broadcast_to(paint[:, None] if paint.ndim == 2 else paint, (count - 1, 2 * sides, 3))
    faces, face_colors = [*bands(count, sides)], [*paint]
    if closed:
        faces += [fan(sides)[:, ::-1], fan(sides) + (count - 1) * sides]
        face_colors += [paint[0, : sides - 2], paint[-1, : sides - 2]]
    return Mesh.of(points.reshape(-1, 3), np.concatenate(faces)).patterned(np.concatenate(face_colors))


def outline(sides: int, squareness: float = 0.0) -> Floats:
    """[sides, 2] around a unit circle, which swells into a square as `squareness` nears 1."""
    circle = vectors(np.cos(turns(sides)), np.sin(turns(sides)))
    return np.asarray(np.sign(circle) * np.abs(circle.round(12)) ** (1 - squareness))


def stack(rows: ArrayLike, sides: int, squareness: float = 0.0) -> Floats:
    """Level rings from rows of (y, half width, half depth, z), bottom first. Each ring starts at +Z."""
    y, width, depth, z = np.asarray(rows, float).T[..., None]
    forward, sideways = outline(sides, squareness).T
    return vectors(width * sideways, y, z + depth * forward)


def lathe(profile: ArrayLike, colors: ArrayLike, sides: int) -> Mesh:
    """Rows of (y, radius), bottom first, turned about Y."""
    y, radius = np.asarray(profile, float).T
    return loft(stack(vectors(y, radius, radius, 0), sides), colors)


def tube(path: ArrayLike, radii: ArrayLike, colors: ArrayLike, sides: int, across: ArrayLike = (1, 0, 0)) -> Mesh:
    """Rings along a path. `radii` has one number a point, or two: along `across`, and square to it."""
    points = np.asarray(path, float)
    along = rotations.unit(np.gradient(points, axis=0))
    second = rotations.unit(np.cross(along, np.asarray(across, float)))
    axes = np.stack([np.cross(second, along), second], axis=1)
    return loft(points[:, None] + outline(sides) @ (axes * np.reshape(radii, (len(points), -1, 1))), colors)


def ball(radii: ArrayLike, color: ArrayLike, sides: int = 8) -> Mesh:
    latitude = np.linspace(-1.3, 1.3, sides // 2 + 1)
    return lathe(vectors(np.sin(latitude), np.cos(latitude)), color, sides).placed(scale=radii)


def globe(rays: Floats) -> Ints:
    """Triangles over unit vectors: on a sphere, the convex hull is the Delaunay triangulation."""
    from scipy.spatial import ConvexHull

    faces: Ints = ConvexHull(rays).simplices
    return np.where(np.linalg.det(rays[faces])[:, None] < 0, faces[:, ::-1], faces)


def spline(points: ArrayLike, count: int) -> Floats:
    """`count` points on a smooth curve through the given ones."""
    from scipy.interpolate import CubicSpline

    knots = np.asarray(points, float)
    return np.asarray(CubicSpline(np.linspace(0, 1, len(knots)), knots)(np.linspace(0, 1, count)))


def chain(along: Floats, first: str, handovers: Sequence[tuple[str, float, float]]) -> dict[str, Floats]:
    """Skin weights down a limb: each (joint, start, end) takes over from those before it across that stretch."""
    weights = {first: np.ones_like(along)}
    for joint, start, end in handovers:
        share = ramp(along, start, end)
        weights = {name: pull * (1 - share) for name, pull in weights.items()} | {joint: share}
    return weights
