"""How deep points are inside a triangle mesh, which may have holes, and shells that run into each other."""

import math

from engine.core import vec
from engine.core.arrays import Floats, Ints
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.convex import nearest_on_triangle

UNKNOWN, OUTER, BURIED = range(3)
_LIFT = 1e-3


@kernel
def depth_inside(point: Floats, corners: Floats, kinds: Ints, least: float) -> float:
    """The distance to the mesh's outer surface, or 0 for a point that is outside or is no deeper than `least`.

    `corners` is [triangles, 3, 3]. `kinds` remembers which triangles turned out to be buried in another shell.
    """
    at, is_inside = vec.load(point), False
    while True:
        nearest, depth = _nearest(at, corners, kinds)
        if nearest < 0 or (depth <= least and kinds[nearest] == OUTER):
            return 0.0
        if not is_inside and _winding(at, corners) < 0.5:
            return 0.0
        if kinds[nearest] == OUTER:
            return depth
        a, b, c = vec.load(corners[nearest, 0]), vec.load(corners[nearest, 1]), vec.load(corners[nearest, 2])
        middle = vec.scale(vec.add(a, vec.add(b, c)), 1.0 / 3.0)
        lift = vec.scale(vec.unit(vec.cross(vec.sub(b, a), vec.sub(c, a)), vec.Y), _LIFT)
        is_buried = min(_winding(vec.add(middle, lift), corners), _winding(vec.sub(middle, lift), corners)) > 0.5
        kinds[nearest], is_inside = BURIED if is_buried else OUTER, True


@kernel
def _nearest(point: Vec, corners: Floats, kinds: Ints) -> tuple[int, float]:
    nearest, least = -1, math.inf
    for index in range(len(corners)):
        if kinds[index] != BURIED:
            distance = _distance(point, corners[index], least)
            if distance < least:
                nearest, least = index, distance
    return nearest, least


@kernel
def _winding(point: Vec, corners: Floats) -> float:
    """The generalised winding number: the solid angle of the mesh, in spheres. 1 inside a closed one, 0 outside."""
    total = 0.0
    for index in range(len(corners)):
        a, b = vec.sub(vec.load(corners[index, 0]), point), vec.sub(vec.load(corners[index, 1]), point)
        c = vec.sub(vec.load(corners[index, 2]), point)
        la, lb, lc = vec.length(a), vec.length(b), vec.length(c)
        across = la * lb * lc + vec.dot(a, b) * lc + vec.dot(b, c) * la + vec.dot(c, a) * lb
        total += math.atan2(vec.dot(a, vec.cross(b, c)), across)
    return abs(total) / math.tau


@inline
def _distance(point: Vec, corners: Floats, bound: float) -> float:
    """To a triangle; or any number past `bound`, if it is further than that."""
    a, b, c = vec.load(corners[0]), vec.load(corners[1]), vec.load(corners[2])
    for axis in range(3):
        if not min(a[axis], b[axis], c[axis]) - bound < point[axis] < max(a[axis], b[axis], c[axis]) + bound:
            return math.inf
    return vec.distance(nearest_on_triangle(a, b, c, point), point)
