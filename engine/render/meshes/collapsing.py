"""Takes edges out of a mesh by moving one end onto the other, judged by Garland and Heckbert's quadric error.

Vertices in the same place move as one, whatever their normals and colours. Corner c belongs to triangle c // 3.
"""

import math

import numpy as np

from engine.core import vec
from engine.core.arrays import Floats, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

TRAITS = 11
PLACE = np.dtype([("point", "3f8"), ("quadric", "(4,4)f8"), ("weight", "f8"), ("first", "i8"), ("sweep", "i8")])
"""`p' quadric p / weight` is the mean squared distance of p from the surface that this place stands for."""
CORNER = np.dtype([("place", "i8"), ("vertex", "i8"), ("next", "i8"), ("on_outline", "?"), ("gone", "?")], align=True)
"""`next` leads through all the corners at a place. `on_outline` is for the edge to the triangle's following corner."""
NONE = -1
BUSIEST_PLACE = 500
"""Corners. The hub of a larger fan stays, since trying each of its edges would take quadratic time."""
OUTLINE_WEIGHT = 2.0
AREA_WEIGHT = 0.25
"""Lost area counts as squared error. A pole strays by only its thickness as it vanishes, but is missed."""
STEEPEST_TURN, STEEPEST_NARROWING_TURN = 0.3, 0.92
"""The least cosine between a triangle's normals before and after. One that narrows would soon stand on edge."""


@inline
def _following(corner: int) -> int:
    return corner - 2 if corner % 3 == 2 else corner + 1


@kernel
def _add_plane(places: Records, place: int, normal: Vec, weight: float) -> None:
    plane = (normal[0], normal[1], normal[2], -vec.dot(normal, vec.load(places[place].point)))
    places[place].weight += weight
    for i in range(4):
        for j in range(4):
            places[place].quadric[i, j] += weight * plane[i] * plane[j]


@kernel
def survey(places: Records, corners: Records) -> None:
    """Link the corners, and give each place the planes of its triangles and walls along its outlines."""
    for corner in range(len(corners)):
        here, there = corners[corner].place, corners[_following(corner)].place
        corners[corner].next, places[here].first = places[here].first, corner
        third, start = corners[_following(_following(corner))].place, vec.load(places[here].point)
        corners[corner].gone = min(abs(here - there), abs(there - third), abs(third - here)) == 0
        edge = vec.sub(vec.load(places[there].point), start)
        normal = vec.cross(edge, vec.sub(vec.load(places[third].point), start))
        _add_plane(places, here, vec.unit(normal, normal), vec.length(normal) / 2)
        if corners[corner].on_outline:
            wall, weight = vec.unit(vec.cross(edge, normal), normal), OUTLINE_WEIGHT * vec.dot(edge, edge)
            _add_plane(places, here, wall, weight)
            _add_plane(places, there, wall, weight)


@kernel
def _squared_error(places: Records, traits: Floats, corners: Records, moved: int, kept: int) -> float:
    """Where a trait such as colour changes along an edge, its length counts as error too."""
    start, end = places[corners[moved].place], vec.load(places[corners[kept].place].point)
    point, total, change = (end[0], end[1], end[2], 1.0), 0.0, 0.0
    for i in range(4):
        for j in range(4):
            total += point[i] * start.quadric[i, j] * point[j]
    for i in range(TRAITS):
        change += (traits[corners[moved].vertex, i] - traits[corners[kept].vertex, i]) ** 2
    edge = vec.sub(end, vec.load(start.point))
    return float(total / (start.weight + 1e-30) + change * vec.dot(edge, edge))


@kernel
def _lost_area(places: Records, corners: Records, moved: int, kept: int) -> float:
    """Endless if a triangle would fold over."""
    corner, before, after = places[moved].first, vec.load(places[moved].point), vec.load(places[kept].point)
    lost = 0.0
    for _ in range(BUSIEST_PLACE):
        if corner == NONE:
            return lost
        if not corners[corner].gone:
            b, c = corners[_following(corner)].place, corners[_following(_following(corner))].place
            start = vec.load(places[b].point)
            base = vec.sub(vec.load(places[c].point), start)
            old, new = vec.cross(base, vec.sub(before, start)), vec.cross(base, vec.sub(after, start))
            was, becomes = vec.length(old), vec.length(new)
            least = STEEPEST_NARROWING_TURN if becomes < was else STEEPEST_TURN
            if b != kept and c != kept and vec.dot(old, new) < least * was * becomes:
                return math.inf
            lost += (was - becomes) / 2
        corner = corners[corner].next
    return math.inf


@kernel
def _merge(places: Records, corners: Records, start: int, end: int) -> None:
    """A corner takes the vertex at the far end where a vanishing triangle joins the two, and else keeps its own."""
    left = right = (NONE, NONE)  # one such pair for each side of a seam
    corner = places[start].first
    while corner != NONE:
        a, b, c = corners[corner], corners[_following(corner)], corners[_following(_following(corner))]
        if not a.gone and (b.place == end or c.place == end):
            left, right = (a.vertex, b.vertex if b.place == end else c.vertex), left
            a.gone = b.gone = c.gone = True
        corner = a.next
    corner = places[start].first
    while corner != NONE:
        a, waiting = corners[corner], corners[corner].next
        if not a.gone:
            a.place, a.vertex = end, left[1] if a.vertex == left[0] else right[1] if a.vertex == right[0] else a.vertex
            a.next, places[end].first = places[end].first, corner
        corner = waiting
    places[end].weight += places[start].weight
    for i in range(4):
        for j in range(4):
            places[end].quadric[i, j] += places[start].quadric[i, j]


@kernel
def collapse(places: Records, corners: Records, traits: Floats, allowed: float, sweep: int) -> None:
    """Remove edges whose squared error is under `allowed`, one at most for each place. `sweep` rises at each call."""
    for a in range(len(corners)):
        b = _following(a)
        if corners[a].gone or max(places[corners[a].place].sweep, places[corners[b].place].sweep) == sweep:
            continue
        forward, backward = _squared_error(places, traits, corners, a, b), _squared_error(places, traits, corners, b, a)
        moved, kept = (a, b) if forward <= backward else (b, a)
        start, end = corners[moved].place, corners[kept].place
        if min(forward, backward) < allowed and AREA_WEIGHT * _lost_area(places, corners, start, end) < allowed:
            _merge(places, corners, start, end)
            places[end].sweep = sweep
