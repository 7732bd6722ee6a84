"""What runs over every triangle of a surface as it is filled, every node in the wind, and every vertex drawn."""

import math

from engine.core import vec
from engine.core.arrays import Floats, Ints
from engine.core.kernel import kernel
from engine.core.vec import Vec

PLATE_DRAG, SKIN_DRAG = 1.2, 0.12
"""Coefficients of air that meets cloth square on, and that runs along it. The second includes a flag's flutter."""
GUSTS = 0.35
"""The share of the wind's speed that comes and goes."""


@kernel
def add_crossings(corners: Floats, crossings: Ints) -> None:
    """Rays go along z through whole x and y. Where one enters or leaves, 1 or -1 is added at the next whole z."""
    for i in range(len(corners)):
        a, b, c = vec.load(corners[i, 0]), vec.load(corners[i, 1]), vec.load(corners[i, 2])
        area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        if area == 0.0:
            continue
        west, east = math.ceil(min(a[0], b[0], c[0])), math.floor(max(a[0], b[0], c[0]))
        south, north = math.ceil(min(a[1], b[1], c[1])), math.floor(max(a[1], b[1], c[1]))
        for x in range(max(west, 0), min(east + 1, crossings.shape[0])):
            for y in range(max(south, 0), min(north + 1, crossings.shape[1])):
                u = ((b[0] - x) * (c[1] - y) - (b[1] - y) * (c[0] - x)) / area
                v = ((c[0] - x) * (a[1] - y) - (c[1] - y) * (a[0] - x)) / area
                if u >= 0.0 and v >= 0.0 and u + v <= 1.0:
                    z = max(math.ceil(u * a[2] + v * b[2] + (1.0 - u - v) * c[2]), 0)
                    if z < crossings.shape[2]:
                        crossings[x, y, z] += 1 if area < 0.0 else -1


@kernel
def add_gradients(nodes: Floats, tetrahedra: Ints, weighted_inverses: Floats, gradients: Floats) -> None:
    """Adds to each node the deformation gradients of its tetrahedra, transposed, and weighted as their inverses are."""
    for i in range(len(tetrahedra)):
        for row in range(3):
            for axis in range(3):
                entry = 0.0
                for edge in range(3):
                    span = nodes[tetrahedra[i, edge + 1], axis] - nodes[tetrahedra[i, 0], axis]
                    entry += weighted_inverses[i, row, edge] * span
                for corner in range(4):
                    gradients[tetrahedra[i, corner], row, axis] += entry


@kernel
def carry_vertices(
    nodes: Floats, gradients: Floats, owners: Ints, weights: Floats, normals: Floats, out: Floats
) -> None:
    """Writes [vertices, 2, 3]: the weighted mean of each one's four `owners`, and its normal as they have turned it."""
    for i in range(len(owners)):
        point = x = y = z = vec.ZERO
        for corner in range(4):
            node, share = owners[i, corner], max(weights[i, corner], 0.0)
            point = vec.along(point, vec.load(nodes[node]), weights[i, corner])
            x = vec.along(x, vec.load(gradients[node, 0]), share)
            y = vec.along(y, vec.load(gradients[node, 1]), share)
            z = vec.along(z, vec.load(gradients[node, 2]), share)
        normal = vec.along(vec.scale(vec.cross(y, z), normals[i, 0]), vec.cross(z, x), normals[i, 1])
        vec.store(out[i, 0], point)
        vec.store(out[i, 1], vec.unit(vec.along(normal, vec.cross(x, y), normals[i, 2]), vec.Y))


@kernel
def blow(
    nodes: Floats, triangles: Ints, wind: Vec, time: float, rate: float, normals: Floats, velocities: Floats
) -> None:
    """Drag goes with the square of the speed, and is taken implicitly: no node overtakes the air, however light.

    `rate` is half the mass of a metre of air, over that of the cloth, times the step. `normals` start as zeros.
    """
    for i in range(len(triangles)):
        a = vec.load(nodes[triangles[i, 0]])
        face = vec.cross(vec.sub(vec.load(nodes[triangles[i, 1]]), a), vec.sub(vec.load(nodes[triangles[i, 2]]), a))
        for corner in range(3):
            for axis in range(3):
                normals[triangles[i, corner], axis] += face[axis]
    for i in range(len(nodes)):
        x, y, z = vec.along(vec.load(nodes[i]), wind, -0.7 * time)  # eddies drift downwind
        eddy = math.sin(1.3 * x + 0.9 * y + 1.7 * z), math.sin(2.9 * x - 2.3 * y + 2.1 * z), math.sin(4.3 * z - 3.7 * x)
        velocity, normal = vec.load(velocities[i]), vec.unit(vec.load(normals[i]), vec.Y)
        air = vec.sub(vec.along(wind, eddy, GUSTS * vec.length(wind)), velocity)
        plate, skin = rate * vec.length(air) * PLATE_DRAG, rate * vec.length(air) * SKIN_DRAG
        plate, skin = plate / (1.0 + plate), skin / (1.0 + skin)
        vec.store(
            velocities[i], vec.along(vec.along(velocity, air, skin), normal, vec.dot(air, normal) * (plate - skin))
        )
