"""Takes edges out of a mesh by moving one end onto the other, judged by Garland and Heckbert's quadric error.

Vertices in the same position move as one, whatever their normals and colours. Corner c belongs to triangle c // 3.
"""

import math

import numpy as np

from engine.core import vec
from engine.core.arrays import Floats, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

ATTRIBUTES = 11
POSITION = np.dtype(
    [("point", "3f8"), ("quadric", "(4,4)f8"), ("weight", "f8"), ("first", "i8"), ("sweep", "i8")], align=True
)
"""`p' quadric p / weight` is the mean squared distance of p from the surface that this position stands for."""
CORNER = np.dtype([("position", "i8"), ("vertex", "i8"), ("next", "i8"), ("on_border", "?"), ("gone", "?")], align=True)
"""`next` leads through all the corners at a position. `on_border` is for the edge to the triangle's next corner."""
NONE = -1
BUSIEST_POSITION = 500
"""Corners. The hub of a larger fan stays, since trying each of its edges would take quadratic time."""
BORDER_WEIGHT = 2.0
AREA_WEIGHT = 0.25
"""Lost area counts as squared error. A pole strays by only its thickness as it vanishes, but is missed."""
STEEPEST_TURN, STEEPEST_NARROWING_TURN = 0.3, 0.92
"""The least cosine between a triangle's normals before and after. One that narrows would soon stand on edge."""


@inline
def _following(corner: int) -> int:
    return corner - 2 if corner % 3 == 2 else corner + 1


@kernel
def _add_plane(positions: Records, position: int, normal: Vec, weight: float) -> None:
    plane = (normal[0], normal[1], normal[2], -vec.dot(normal, vec.load(positions[position].point)))
    positions[position].weight += weight
    for i in range(4):
        for j in range(4):
            positions[position].quadric[i, j] += weight * plane[i] * plane[j]


@kernel
def build_quadrics(positions: Records, corners: Records) -> None:
    """Link the corners, and give each position the planes of its triangles and walls along its borders."""
    for corner in range(len(corners)):
        here, there = corners[corner].position, corners[_following(corner)].position
        corners[corner].next, positions[here].first = positions[here].first, corner
        third, start = corners[_following(_following(corner))].position, vec.load(positions[here].point)
        corners[corner].gone = min(abs(here - there), abs(there - third), abs(third - here)) == 0
        edge = vec.sub(vec.load(positions[there].point), start)
        normal = vec.cross(edge, vec.sub(vec.load(positions[third].point), start))
        _add_plane(positions, here, vec.unit(normal, normal), vec.length(normal) / 2)
        if corners[corner].on_border:
            wall, weight = vec.unit(vec.cross(edge, normal), normal), BORDER_WEIGHT * vec.dot(edge, edge)
            _add_plane(positions, here, wall, weight)
            _add_plane(positions, there, wall, weight)


@kernel
def _squared_error(positions: Records, attributes: Floats, corners: Records, moved: int, kept: int) -> float:
    """Where an attribute such as colour changes along an edge, its length counts as error too."""
    start, end = positions[corners[moved].position], vec.load(positions[corners[kept].position].point)
    point, total, change = (end[0], end[1], end[2], 1.0), 0.0, 0.0
    for i in range(4):
        for j in range(4):
            total += point[i] * start.quadric[i, j] * point[j]
    for i in range(ATTRIBUTES):
        change += (attributes[corners[moved].vertex, i] - attributes[corners[kept].vertex, i]) ** 2
    edge = vec.sub(end, vec.load(start.point))
    return float(total / (start.weight + 1e-30) + change * vec.dot(edge, edge))


@kernel
def _lost_area(positions: Records, corners: Records, moved: int, kept: int) -> float:
    """Endless if a triangle would fold over."""
    corner, before, after = positions[moved].first, vec.load(positions[moved].point), vec.load(positions[kept].point)
    lost = 0.0
    for _ in range(BUSIEST_POSITION):
        if corner == NONE:
            return lost
        if not corners[corner].gone:
            b, c = corners[_following(corner)].position, corners[_following(_following(corner))].position
            start = vec.load(positions[b].point)
            base = vec.sub(vec.load(positions[c].point), start)
            old, new = vec.cross(base, vec.sub(before, start)), vec.cross(base, vec.sub(after, start))
            was, becomes = vec.length(old), vec.length(new)
            least = STEEPEST_NARROWING_TURN if becomes < was else STEEPEST_TURN
            if b != kept and c != kept and vec.dot(old, new) < least * was * becomes:
                return math.inf
            lost += (was - becomes) / 2
        corner = corners[corner].next
    return math.inf


@kernel
def _merge(positions: Records, corners: Records, start: int, end: int) -> None:
    """A corner takes the vertex at the far end where a vanishing triangle joins the two, and else keeps its own."""
    left = right = (NONE, NONE)  # one such pair for each side of a seam
    corner = positions[start].first
    while corner != NONE:
        a, b, c = corners[corner], corners[_following(corner)], corners[_following(_following(corner))]
        if not a.gone and (b.position == end or c.position == end):
            left, right = (a.vertex, b.vertex if b.position == end else c.vertex), left
            a.gone = b.gone = c.gone = True
        corner = a.next
    corner = positions[start].first
    while corner != NONE:
        a, waiting = corners[corner], corners[corner].next
        if not a.gone:
            a.position, a.vertex = (
                end,
                left[1] if a.vertex == left[0] else right[1] if a.vertex == right[0] else a.vertex,
            )
            a.next, positions[end].first = positions[end].first, corner
        corner = waiting
    positions[end].weight += positions[start].weight
    for i in range(4):
        for j in range(4):
            positions[end].quadric[i, j] += positions[start].quadric[i, j]


@kernel
def collapse(positions: Records, corners: Records, attributes: Floats, allowed: float, sweep: int) -> None:
    """Remove edges whose squared error is under `allowed`, at most one a position. `sweep` rises at each call."""
    for a in range(len(corners)):
        b = _following(a)
        if corners[a].gone or max(positions[corners[a].position].sweep, positions[corners[b].position].sweep) == sweep:
            continue
        forward, backward = (
            _squared_error(positions, attributes, corners, a, b),
            _squared_error(positions, attributes, corners, b, a),
        )
        moved, kept = (a, b) if forward <= backward else (b, a)
        start, end = corners[moved].position, corners[kept].position
        if min(forward, backward) < allowed and AREA_WEIGHT * _lost_area(positions, corners, start, end) < allowed:
            _merge(positions, corners, start, end)
            positions[end].sweep = sweep
