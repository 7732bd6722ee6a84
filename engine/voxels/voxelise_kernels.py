"""Triangles against the lines through the centres of cells."""

import math

from engine.core.arrays import Floats, Ints
from engine.core.kernel import kernel

# The lines are a little off centre, by unrelated amounts, so that none runs exactly through an edge of a tidy mesh.
_CENTER_U, _CENTER_V = 0.5 + 1.7320508e-5, 0.5 - 2.7182818e-5
_INWARD = 1e-4


@kernel
def pierce(triangles: Floats, strides: tuple[int, int, int], owners: Ints, windings: Ints) -> None:
    """Lines run along the last coordinate of `triangles` [count, 3, 3], which lie at least a cell inside the grid.

    Where one meets a triangle, that cell's owner becomes the triangle, and the winding of the next centre changes.
    """
    for number in range(len(triangles)):
        a, b, c = triangles[number, 0], triangles[number, 1], triangles[number, 2]
        area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        if area == 0.0:
            continue
        facing = 1 if area > 0.0 else -1
        for u in range(math.floor(min(a[0], b[0], c[0])), math.floor(max(a[0], b[0], c[0])) + 1):
            for v in range(math.floor(min(a[1], b[1], c[1])), math.floor(max(a[1], b[1], c[1])) + 1):
                x, y = u + _CENTER_U - a[0], v + _CENTER_V - a[1]
                s, t = (x * (c[1] - a[1]) - y * (c[0] - a[0])) / area, (y * (b[0] - a[0]) - x * (b[1] - a[1])) / area
                if s >= 0.0 and t >= 0.0 and s + t <= 1.0:
                    depth, line = a[2] + s * (b[2] - a[2]) + t * (c[2] - a[2]), u * strides[0] + v * strides[1]
                    owners[line + math.floor(depth - facing * _INWARD) * strides[2]] = number
                    windings[line + math.floor(depth + 0.5) * strides[2]] += facing
