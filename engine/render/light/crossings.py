"""Where the lines of a lattice pass through triangles, and the roofed spaces that vertical lines reveal."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.groups import connected

SKEW = np.array([0.4871, 0.4593, 0.5237])
"""Of a cell, from the world's origin to a lattice point, so that no line lies in a wall placed at a round number."""
COLUMN_SPACING = 0.75
HEADROOM = 1.2
"""Metres between a floor and a roof, for the space to count."""
MOST_PAIRS = 1 << 19
"""Of a triangle and a line, tested at once."""


class Occluders(NamedTuple):
    triangles: Floats
    """[count, 3, 3], in the world."""
    solids: Ints
    """For each, a number that those of one one-sided mesh share; -1 where both sides are seen."""


class Crossings(NamedTuple):
    lines: Ints
    """[count, 2]: along the next two axes, in cyclic order."""
    depths: Floats
    """Along the line."""
    triangles: Ints
    facing: Bools
    """Whether the triangle's front is toward greater depths."""


def crossings(triangles: Floats, axis: int, shape: Ints) -> Crossings:
    """Of the lines along `axis` through the whole-numbered points from 0 up to `shape`."""
    across = [(axis + 1) % 3, (axis + 2) % 3]
    a, b, c = (triangles[:, corner][:, across] for corner in range(3))
    low = np.maximum(np.ceil(np.minimum(np.minimum(a, b), c)), 0)
    spans = np.minimum(np.floor(np.maximum(np.maximum(a, b), c)), shape[across] - 1) - low + 1
    b, c = b - a, c - a
    areas = b[:, 0] * c[:, 1] - b[:, 1] * c[:, 0]
    hit = np.flatnonzero((np.minimum(spans[:, 0], spans[:, 1]) > 0) & (np.abs(areas) > 1e-12))
    counts, found = (spans[hit, 0] * spans[hit, 1]).astype(np.int64), []
    batches = np.flatnonzero(np.diff(np.cumsum(counts) // MOST_PAIRS)) + 1
    for some, sizes in zip(np.split(hit, batches), np.split(counts, batches), strict=True):
        which, number = np.repeat(some, sizes), np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        lines = low[which] + np.column_stack(np.divmod(number, spans[which, 1].astype(np.int64)))
        (x, y), (bx, by), (cx, cy) = (lines - a[which]).T, b[which].T, c[which].T
        u, v = (x * cy - y * cx) / areas[which], (bx * y - by * x) / areas[which]
        inside = np.flatnonzero((u >= 0) & (v >= 0) & (u + v <= 1))
        which, (first, second, third) = which[inside], triangles[which[inside], :, axis].T
        depths = first + (second - first) * u[inside] + (third - first) * v[inside]
        found.append((lines[inside].astype(np.int64), depths, which, areas[which] > 0))
    return Crossings(*map(np.concatenate, zip(*found, strict=True)))


def roofed_boxes(occluders: Occluders, low: Floats, high: Floats, ground: Callable[[Floats], Floats]) -> list[Floats]:
    """[2, 3] around each patch of floor with a roof over it, within those bounds of x and z.

    `ground` gives the terrain's height under each of some points, or infinity below everything.
    """
    origin = (np.floor(low / COLUMN_SPACING) + SKEW) * COLUMN_SPACING
    shape = np.maximum(np.ceil((high - origin) / COLUMN_SPACING) + 1, 1).astype(np.int64)
    found = crossings((occluders.triangles - origin) / COLUMN_SPACING, 1, shape)
    columns, heights = found.lines[:, 1] * shape[2] + found.lines[:, 0], found.depths * COLUMN_SPACING + origin[1]
    order = np.lexsort((-heights, columns))
    columns, heights = columns[order], heights[order]
    x, z = np.divmod(columns, shape[2])
    floors = ground(np.column_stack([x, 0 * x, z]) * COLUMN_SPACING + origin)
    floors[:-1] = np.where(columns[1:] == columns[:-1], np.maximum(heights[1:], floors[:-1]), floors[:-1])
    is_air = _solids_entered(columns, occluders.solids[found.triangles[order]], found.facing[order]) <= 0
    rooms = np.flatnonzero(is_air & np.isfinite(floors) & (heights - floors >= HEADROOM))
    roofed = np.zeros(shape[::2], bool)
    roofed[x[rooms], z[rooms]] = True
    if not (wide := roofed[:-1, :-1] & roofed[1:, :-1] & roofed[:-1, 1:] & roofed[1:, 1:]).any():
        return []
    labels = _patches(roofed)
    boxes, label_of = [], labels[x[rooms], z[rooms]]
    for label in np.unique(labels[:-1, :-1][wide]):
        own = rooms[label_of == label]
        ends = [[x[own].min() - 1, 0, z[own].min() - 1], [x[own].max() + 1, 0, z[own].max() + 1]]
        box = np.array(ends) * COLUMN_SPACING + origin
        box[:, 1] = floors[own].min(), heights[own].max()
        boxes.append(box)
    return boxes


def _patches(cells: Bools) -> Ints:
    """A number for each cell, which those that are true share with true ones beside them."""
    numbers = np.arange(cells.size).reshape(cells.shape)
    down, across = numbers[:-1][cells[:-1] & cells[1:]], numbers[:, :-1][cells[:, :-1] & cells[:, 1:]]
    starts, ends = np.concatenate([down, across]), np.concatenate([down + cells.shape[1], across + 1])
    return connected(starts, ends, cells.size).reshape(cells.shape)


def _solids_entered(columns: Ints, solids: Ints, facing_up: Bools) -> Ints:
    """How many solids a line is in just after each crossing, going down. A sheet that it never leaves is no solid."""
    steps = np.where(facing_up, 1, -1) * (solids >= 0)
    pairs = np.unique(columns * (solids.max(initial=0) + 2) + solids + 1, return_inverse=True)[1]
    return np.cumsum(steps * (np.bincount(pairs, steps)[pairs] == 0))
