"""The per-instance loops of drawing: posing, bounding and culling. Spheres are (x, y, z, radius)."""

import math

from engine.core.arrays import Bools, Floats, Ints
from engine.core.kernel import inline, kernel

RECORD_ROWS = 5
"""An instance is five vec4: three rows of its matrix, its tint, and then the rest.

For an entity that is (pose row, glow, material row, transform row), and for what is scattered (material row, glow,
sway, distance to vanish at).
"""
CLUSTER = 64
"""Neighbouring instances are first tested together, this many at a time."""
INDEX_BITS = 22
DISTANCE_BITS = 20
DISTANCE_STEPS = 1024.0
"""Of the square root of metres, in a sort key."""
PROMINENT_RADII = 10.0
"""What is nearer than this draws the eye, and is rare, so it may stray by as little as half the usual error."""


@inline
def _longest_axis(m: Floats) -> float:
    longest = 0.0
    for column in range(3):
        longest = max(longest, m[0, column] ** 2 + m[1, column] ** 2 + m[2, column] ** 2)
    return math.sqrt(longest)


@inline
def _moved(m: Floats, sphere: Floats) -> tuple[float, float, float]:
    x, y, z = sphere[0], sphere[1], sphere[2]
    return (
        m[0, 0] * x + m[0, 1] * y + m[0, 2] * z + m[0, 3],
        m[1, 0] * x + m[1, 1] * y + m[1, 2] * z + m[1, 3],
        m[2, 0] * x + m[2, 1] * y + m[2, 2] * z + m[2, 3],
    )


@kernel
def pose_palettes(
    previous: Floats,
    latest: Floats,
    blend: float,
    nodes: Ints,
    inverse_binds: Floats,
    slot_spheres: Floats,
    palettes: Floats,
    bounds: Floats,
) -> None:
    """Fill each instance's `palettes` [slots, 3, 4] with its pose between two ticks, and `bounds` with its sphere."""
    for i in range(len(palettes)):
        x0 = y0 = z0 = math.inf
        x1 = y1 = z1 = -math.inf
        for slot in range(len(nodes)):
            before, after, bind, m = (
                previous[i, nodes[slot]],
                latest[i, nodes[slot]],
                inverse_binds[slot],
                palettes[i, slot],
            )
            for row in range(3):
                a = before[row, 0] + (after[row, 0] - before[row, 0]) * blend
                b = before[row, 1] + (after[row, 1] - before[row, 1]) * blend
                c = before[row, 2] + (after[row, 2] - before[row, 2]) * blend
                for column in range(4):
                    m[row, column] = a * bind[0, column] + b * bind[1, column] + c * bind[2, column]
                m[row, 3] += before[row, 3] + (after[row, 3] - before[row, 3]) * blend
            if slot_spheres[slot, 3] >= 0:
                x, y, z = _moved(m, slot_spheres[slot])
                r = slot_spheres[slot, 3] * _longest_axis(m)
                x0, y0, z0 = min(x0, x - r), min(y0, y - r), min(z0, z - r)
                x1, y1, z1 = max(x1, x + r), max(y1, y + r), max(z1, z + r)
        bounds[i, 0], bounds[i, 1], bounds[i, 2] = (x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2
        bounds[i, 3] = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2 + (z1 - z0) ** 2) / 2


@kernel
def list_morphs(weights: Floats, listed: Floats) -> int:
    """Give each instance as many rows of `listed` as are returned: (target, weight) for those that it uses, then 0."""
    stride = 1
    for i in range(len(weights)):
        used = 0
        for target in range(weights.shape[1]):
            used += 1 if weights[i, target] != 0 else 0
        stride = max(stride, used)
    for i in range(len(weights)):
        row = i * stride
        for target in range(weights.shape[1]):
            if weights[i, target] != 0:
                listed[row, 0], listed[row, 1] = target, weights[i, target]
                row += 1
        for rest in range(row, (i + 1) * stride):
            listed[rest, 1] = 0
    return stride


@kernel
def place_spheres(records: Floats, local: Floats, spheres: Floats, scales: Floats) -> None:
    """Move each sphere by the matrix that begins its record. A scale is the largest stretch, negative if mirrored."""
    for i in range(len(records)):
        m = records[i]
        scale = _longest_axis(m)
        spheres[i, 0], spheres[i, 1], spheres[i, 2] = _moved(m, local[i])
        spheres[i, 3] = local[i, 3] * scale
        determinant = (
            m[0, 0] * (m[1, 1] * m[2, 2] - m[1, 2] * m[2, 1])
            - m[0, 1] * (m[1, 0] * m[2, 2] - m[1, 2] * m[2, 0])
            + m[0, 2] * (m[1, 0] * m[2, 1] - m[1, 1] * m[2, 0])
        )
        scales[i] = -scale if determinant < 0 else scale


@inline
def _distance_if_inside(sphere: Floats, planes: Floats, eye: Floats) -> float:
    """From the eye to the sphere's centre, or -1 if it is wholly behind a plane or not a number."""
    for p in range(len(planes)):
        inside = planes[p, 0] * sphere[0] + planes[p, 1] * sphere[1] + planes[p, 2] * sphere[2] + planes[p, 3]
        if not inside >= -sphere[3]:
            return -1.0
    return math.sqrt((sphere[0] - eye[0]) ** 2 + (sphere[1] - eye[1]) ** 2 + (sphere[2] - eye[2]) ** 2)


@kernel
def cull(
    clusters: Floats,
    spheres: Floats,
    scales: Floats,
    shown: Bools,
    first_levels: Ints,
    levels: Floats,
    planes: Floats,
    eye: Floats,
    farthest: float,
    metres_per_error: float,
    unseen_metres: float,
    keys: Ints,
) -> int:
    """Write a sort key for each instance that is seen, and return how many: level, mirroring, distance and index.

    A row of `levels` is the distance at which it ends, the error of the next, and whether it is its model's last.
    An error of `unseen_metres` is allowed at any distance.
    """
    count = 0
    for cluster in range((len(spheres) + CLUSTER - 1) // CLUSTER):
        if cluster < len(clusters):
            distance = _distance_if_inside(clusters[cluster], planes, eye)
            if distance < 0 or distance - clusters[cluster, 3] > farthest:
                continue
        for i in range(cluster * CLUSTER, min((cluster + 1) * CLUSTER, len(spheres))):
            distance = _distance_if_inside(spheres[i], planes, eye)
            if not (shown[i] and 0 <= distance <= farthest):
                continue
            level, allowed = first_levels[i], (distance - spheres[i, 3]) / (metres_per_error * abs(scales[i]) + 1e-30)
            allowed *= min(max(distance / (PROMINENT_RADII * spheres[i, 3] + 1e-30), 0.5), 1.0)
            allowed = max(allowed, unseen_metres / (abs(scales[i]) + 1e-30))
            while levels[level, 2] == 0 and (distance > levels[level, 0] or allowed > levels[level, 1]):
                level += 1
            steps = min(int(math.sqrt(min(distance, 1e12)) * DISTANCE_STEPS), (1 << DISTANCE_BITS) - 1)
            batch = 2 * level + (1 if scales[i] < 0 else 0)
            keys[count] = (((batch << DISTANCE_BITS) | steps) << INDEX_BITS) | i
            count += 1
    return count


@kernel
def gather(
    keys: Ints, records: Floats, spheres: Floats, zones: Floats, chosen: Floats, distances: Ints, runs: Ints
) -> int:
    """Fill `chosen` in the order of sorted `keys`. Returns how many `runs` that makes.

    A run is its batch, its start, its end, its nearest distance, and the highest tier of the `zones` that it touches.
    """
    count = 0
    for i in range(len(chosen)):
        batch, source = keys[i] >> (INDEX_BITS + DISTANCE_BITS), keys[i] & ((1 << INDEX_BITS) - 1)
        for row in range(RECORD_ROWS):
            for column in range(4):
                chosen[i, row, column] = records[source, row, column]
        distances[i] = (keys[i] >> INDEX_BITS) & ((1 << DISTANCE_BITS) - 1)
        if count == 0 or runs[count - 1, 0] != batch:
            runs[count, 0], runs[count, 1], runs[count, 3], runs[count, 4] = batch, i, distances[i], 0
            count += 1
        runs[count - 1, 2] = i + 1
        x, y, z, radius = spheres[source, 0], spheres[source, 1], spheres[source, 2], spheres[source, 3]
        for zone in range(len(zones)):
            squared = (x - zones[zone, 0]) ** 2 + (y - zones[zone, 1]) ** 2 + (z - zones[zone, 2]) ** 2
            if squared < (radius + zones[zone, 3]) ** 2:
                runs[count - 1, 4] = max(runs[count - 1, 4], int(zones[zone, 4]))
    return count
