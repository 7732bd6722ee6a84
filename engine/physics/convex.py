"""An upright capsule against one convex piece. Rays, spheres and characters are all such capsules.

A piece is a triangle or a rounded box. A sphere is a rounded box of no size, and a capsule one with only a height.
The gap to a convex thing is a convex function of the distance travelled, so Newton's method closes in on the first
touch from before it, and cannot step over anything, however thin.
"""

import math
from typing import NamedTuple

import numpy as np

from engine.core import vec
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec


class Piece(NamedTuple):
    """A rounded box in the world. A triangle has its corners in the first three fields, and `TRIANGLE` in the last."""

    center: Vec
    x_axis: Vec
    y_axis: Vec
    half_size: Vec
    rounding: float


class Capsule(NamedTuple):
    """Upright, in the world."""

    center: Vec
    half: float
    """Half the length of its axis."""
    radius: float


class Touch(NamedTuple):
    distance: float
    """Along the sweep: inf for a miss, and minus the depth for an overlap."""
    normal: Vec
    """Out of the piece, in the world."""
    point: Vec
    """On the piece, in the world."""


TRIANGLE = -1.0
CLOSE = 1e-7
ITERATIONS = 40
MAY_LEAVE, MAY_NOT_LEAVE = np.True_, np.False_
"""Numba would compile a kernel afresh for each plain `True` or `False` that it is passed."""


@inline
def nearest_on_triangle(a: Vec, b: Vec, c: Vec, point: Vec) -> Vec:
    normal = vec.cross(vec.sub(b, a), vec.sub(c, a))
    area = vec.dot(normal, normal)
    nearest, least = vec.along(point, normal, vec.dot(vec.sub(a, point), normal) / max(area, 1e-60)), math.inf
    for _ in range(3):
        edge, offset = vec.sub(b, a), vec.sub(point, a)
        if area < 1e-30 or vec.dot(vec.cross(edge, offset), normal) < 0.0:
            on_edge = vec.along(a, edge, vec.clamp(vec.dot(offset, edge) / max(vec.dot(edge, edge), 1e-60), 0.0, 1.0))
            distance = vec.distance(on_edge, point)
            if distance < least:
                nearest, least = on_edge, distance
        a, b, c = b, c, a
    return nearest


@inline
def _nearest_in_box(center: Vec, x: Vec, y: Vec, half: Vec, point: Vec) -> Vec:
    offset, z = vec.sub(point, center), vec.cross(x, y)
    for index in range(3):
        center = vec.along(center, x, vec.clamp(vec.dot(offset, x), -half[index], half[index]))
        x, y = y, z
    return center


@inline
def _nearest_to_axis(piece: Piece, center: Vec, half: float) -> tuple[Vec, Vec]:
    """The piece's point nearest to the capsule's axis, before rounding, and the way from there to the axis.

    The axis's height over its nearest point only grows along it, and is zero where the two are closest.
    """
    low, high, at_low, at_high = center[1] - half, center[1] + half, 0.0, 0.0
    y, nearest, away = low, center, vec.ZERO
    for attempt in range(ITERATIONS):
        point = (center[0], y, center[2])
        if piece.rounding == TRIANGLE:
            nearest = nearest_on_triangle(piece.center, piece.x_axis, piece.y_axis, point)
        else:
            nearest = _nearest_in_box(piece.center, piece.x_axis, piece.y_axis, piece.half_size, point)
        away = vec.sub(point, nearest)
        if away[1] < 0.0:
            low, at_low = y, away[1]
        else:
            high, at_high = y, away[1]
        if low >= high or abs(away[1]) < 1e-11:
            break
        share = at_low / (at_low - at_high) if attempt & 1 or attempt == 0 else 0.5  # secants and halvings by turns
        y = high if share >= 1.0 else low + (high - low) * share
    return nearest, away


@inline
def _way_out(piece: Piece, center: Vec, half: float) -> tuple[float, Vec]:
    """For an axis that reaches into the piece: minus the depth, and the normal of the nearest face."""
    offset, x, y = vec.sub(center, piece.center), piece.x_axis, piece.y_axis
    z, size, faces = vec.cross(x, y), piece.half_size, 3
    if piece.rounding == TRIANGLE:
        x, size, faces = vec.unit(vec.cross(vec.sub(x, piece.center), vec.sub(y, piece.center)), vec.Y), vec.ZERO, 1
    best, normal = -math.inf, x
    for index in range(faces):
        side = vec.dot(offset, x)
        distance = abs(side) - size[index] - half * abs(x[1])
        if distance > best:
            best, normal = distance, vec.scale(x, -1.0 if side < 0.0 else 1.0)
        x, y = y, z
    return min(best, 0.0), normal


@kernel
def sweep_piece(piece: Piece, capsule: Capsule, direction: Vec, reach: float, may_leave: np.bool_) -> Touch:
    """How far the capsule goes along a unit `direction` before it touches: inf if not within `reach`.

    If it overlaps from the start, that is minus the depth; but with `may_leave`, heading out is a miss.
    """
    start, half, radius = capsule
    t, normal, rounding = 0.0, vec.Y, max(piece.rounding, 0.0)
    for attempt in range(ITERATIONS):
        center = vec.along(start, direction, t)
        nearest, away = _nearest_to_axis(piece, center, half)
        distance = vec.length(away)
        if distance > CLOSE:
            normal = vec.scale(away, 1.0 / distance)
        else:
            distance, face = _way_out(piece, center, half)
            facing = vec.dot(face, direction)
            if attempt == 0:
                normal = face
            elif (
                piece.rounding == TRIANGLE and abs(facing) > CLOSE
            ):  # an edge between two triangles is no edge to a ray
                normal = vec.scale(face, -1.0 if facing > 0.0 else 1.0)
        gap, closing = distance - radius - rounding, -vec.dot(direction, normal)
        overlaps = attempt == 0 and gap < -CLOSE
        if closing <= 1e-9 and (may_leave or not overlaps):
            break
        if gap <= CLOSE or attempt == ITERATIONS - 1:
            return Touch(gap if overlaps else t, normal, vec.along(nearest, normal, rounding))
        t += gap / closing
        if t > reach:
            break
    return Touch(math.inf, vec.Y, vec.ZERO)
