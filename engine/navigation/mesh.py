"""The walkable surface as kernels see it: nodes in the columns of a lattice, one for each floor, joined by edges.

A tile is 16 x 16 columns, and has a page of nodes for each layer. A column's floors fill its layers from the lowest up.
Level 0 covers the map. Where its cell is too wide for the walker, level 1 adds finer tiles round colliders and voxels.
Three nodes that straight edges join make a triangle, all of which can be walked on.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias, cast

import numpy as np

from engine.core.arrays import Floats, Ints, Record, Records, record
from engine.core.kernel import inline
from engine.core.vec import Vec

Spot: TypeAlias = tuple[float, float]

SIDE, PAGE = 16, 256
MAX_FLOORS = 127
"""In one column."""
NO_NODE = NO_TILE = -1
REACH = 1 << 28
"""Tiles from the origin, either way."""
STEPS_X, STEPS_Z = (1, 1, 0, -1, -1, -1, 0, 1), (0, 1, 1, 1, 0, -1, -1, -1)
"""To the neighbouring column in each direction. The opposite of a direction is `direction ^ 4`."""
TWIN = 8
"""The direction of the node in the same place on the other level."""
BENT = 128
"""Added to an edge that is walked only by brushing past something."""
SHIFTS_PER_CELL, MAX_SHIFT = 160.0, 0.78
"""A node stands up to that many cells from its column's middle, to keep clear of walls and drops."""

ON_TERRAIN, ROOMY, INNER, NARROW, BRINK, DECK = (1 << bit for bit in range(6))
"""Roomy: on open, unbroken floor for a cell all round. Inner: its neighbours make four whole, true squares about it."""

NODE = record(
    y="f4",  # of the walker's feet
    region="u2",  # equal for nodes that are joined within their tile
    shift_x="i1",
    shift_z="i1",
    cost="u1",  # how many plain metres a metre here is worth; 0 where there is no node
    traits="u1",
    edges="9u1",  # by direction: 1 + the layer of the node there, or 0
)
TILE = record(
    level="i8",
    cell="f8",
    column="i8",  # these two are of its first column, counted from the world's origin
    row="i8",
    first="i8",  # node
    layers="i8",
    around="9i4",  # tiles, by rows, with itself in the middle
    window="4i4",  # the columns that are out of date: least x and z, and one past the most
    first_region="i8",
    regions="i8",
)

wide = cast(Callable[[int], int], np.int64)
"""Numba would keep a narrow integer narrow, and compile a function afresh for it."""


class Mesh(NamedTuple):
    """Numbers of tiles, nodes and islands depend on history, so no result may depend on their order."""

    nodes: Records
    tiles: Records
    owners: Ints
    """The tile of each page."""
    keys: Ints
    """Of the tiles in use, sorted."""
    order: Ints
    """The tile of each key."""
    islands: Ints
    """For each region of each tile. They are equal where edges join them."""
    cells: Floats
    """Of each level."""
    radius: float
    """The walker's."""


@inline
def gap(a: Spot, b: Spot) -> float:
    return math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]))


@inline
def spot_of(point: Vec) -> Spot:
    return point[0], point[2]


@inline
def first_at_least(ascending: Ints, value: int) -> int:
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ascending[middle] < value else (low, middle)
    return low


@inline
def tile_of(mesh: Mesh, node: int) -> Record:
    return mesh.tiles[mesh.owners[node >> 8]]


@inline
def island_of(mesh: Mesh, node: int) -> int:
    return wide(mesh.islands[tile_of(mesh, node).first_region + mesh.nodes[node].region])


@inline
def position(mesh: Mesh, node: int) -> Vec:
    tile, own = tile_of(mesh, node), mesh.nodes[node]
    column = tile.column + (node & 15) + own.shift_x * (1.0 / SHIFTS_PER_CELL)
    row = tile.row + (node >> 4 & 15) + own.shift_z * (1.0 / SHIFTS_PER_CELL)
    return column * tile.cell, np.float64(own.y), row * tile.cell


@inline
def column_at(mesh: Mesh, level: int, column: int, row: int) -> int:
    """The lowest node's place in a column, whether or not there is one; `NO_NODE` if there is no tile."""
    if max(abs(column), abs(row)) >= SIDE * (REACH - 1):
        return NO_NODE
    key = level << 60 | ((row >> 4) + REACH) << 30 | (column >> 4) + REACH
    index = first_at_least(mesh.keys, key)
    if index == len(mesh.keys) or mesh.keys[index] != key:
        return NO_NODE
    return wide(mesh.tiles[mesh.order[index]].first + (row & 15) * SIDE + (column & 15))


@inline
def column_near(mesh: Mesh, tile: Record, x: int, z: int) -> int:
    """As `column_at`, counted from a tile's first, and in that tile or one beside it."""
    other = tile.around[((z >> 4) + 1) * 3 + (x >> 4) + 1]
    return NO_NODE if other == NO_TILE else wide(mesh.tiles[other].first + (z & 15) * SIDE + (x & 15))


@inline
def column_toward(mesh: Mesh, node: int, direction: int) -> int:
    tile, x, z = tile_of(mesh, node), node & 15, node >> 4 & 15
    if direction != TWIN:
        return column_near(mesh, tile, x + STEPS_X[direction], z + STEPS_Z[direction])
    ratio, column, row = int(mesh.cells[0] / mesh.cells[1]), tile.column + x, tile.row + z
    if tile.level == 0:
        return column_at(mesh, 1, column * ratio, row * ratio) if ratio > 1 else NO_NODE
    return NO_NODE if (column | row) & (ratio - 1) else column_at(mesh, 0, column // ratio, row // ratio)


@inline
def floors_in(mesh: Mesh, column: int) -> int:
    count, layers = 0, 0 if column == NO_NODE else tile_of(mesh, column).layers
    while count < layers and mesh.nodes[column + count * PAGE].cost:
        count += 1
    return count


@inline
def neighbor(mesh: Mesh, node: int, direction: int) -> int:
    layer = (wide(mesh.nodes[node].edges[direction]) & (BENT - 1)) - 1
    return NO_NODE if layer < 0 else column_toward(mesh, node, direction) + layer * PAGE


@inline
def is_straight(own: Record, direction: int) -> bool:
    return bool(0 < own.edges[direction] < BENT)


@inline
def closes(own: Record, beside: Record, direction: int, turn: int) -> bool:
    """Whether `beside`, which is that way from `own`, has a straight edge to the neighbour 1 or 2 turns on."""
    across, further = (direction + (3 if direction & 1 else 1 + turn)) & 7, (direction + turn) & 7
    return bool(is_straight(own, further) and beside.edges[across] == own.edges[further])
