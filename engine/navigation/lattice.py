"""The walkability grid as kernels see it. Places are (column, row) in cells, and node `row * width + column`."""

import math
from typing import NamedTuple, TypeAlias

from engine.core.arrays import Floats, Ints, Pixels
from engine.core.kernel import inline

Spot: TypeAlias = tuple[float, float]

BLOCKED, PLAIN = 0, 1
NO_NODE = -1
ANY_ISLAND = -1
_ON_LINE = 1e-6


class Lattice(NamedTuple):
    """Its outermost nodes are blocked, so every open node has all eight neighbours."""

    costs: Pixels
    """For each node `BLOCKED`, or how many plain metres a metre there is worth."""
    floors: Floats
    islands: Ints
    """Equal for nodes that a path joins, and 0 for blocked ones."""
    width: int
    depth: int
    x: float
    z: float
    """Where node 0 is in the world."""
    cell: float


@inline
def gap(a: Spot, b: Spot) -> float:
    return math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]))


@inline
def spot_of(node: int, width: int) -> Spot:
    return float(node % width), float(node // width)


@inline
def line_cost(grid: Lattice, a: Spot, b: Spot) -> float:
    """Of walking straight, in plain cells; inf unless every corner of every square on the way is open."""
    if min(a[0], a[1], b[0], b[1]) < 0.0 or max(a[0], b[0]) > grid.width - 1 or max(a[1], b[1]) > grid.depth - 1:
        return math.inf
    # Step along the longer axis, u, and look at the few nodes across it, along v.
    u_stride, v_stride = 1, grid.width
    if abs(b[1] - a[1]) > abs(b[0] - a[0]):
        a, b, u_stride, v_stride = (a[1], a[0]), (b[1], b[0]), v_stride, u_stride
    low, high = min(a[0], b[0]), max(a[0], b[0])
    slope = (b[1] - a[1]) / (b[0] - a[0]) if high > low else 0.0
    total, nodes = 0.0, 0
    for u in range(math.floor(low + _ON_LINE), math.ceil(high - _ON_LINE) + 1):
        before, after = a[1] + slope * (max(u - 1.0, low) - a[0]), a[1] + slope * (min(u + 1.0, high) - a[0])
        for v in range(math.floor(min(before, after) + _ON_LINE), math.ceil(max(before, after) - _ON_LINE) + 1):
            cost = grid.costs[u * u_stride + v * v_stride]
            if cost == BLOCKED:
                return math.inf
            total, nodes = total + float(cost), nodes + 1
    return gap(a, b) * total / nodes


@inline
def nearest_node(grid: Lattice, spot: Spot, y: float, island: int) -> tuple[int, int]:
    """The nearest node of that island, and how many were looked at. Height counts too, unless `y` is NaN."""
    column, row = (
        int(min(max(spot[0] + 0.5, 0.0), grid.width - 1.0)),
        int(min(max(spot[1] + 0.5, 0.0), grid.depth - 1.0)),
    )
    outside = max(gap(spot, (float(column), float(row))) - 1.0, 0.0)
    best, least, looked = NO_NODE, math.inf, 0
    for ring in range(max(grid.width, grid.depth)):
        if ring > 1 and (ring - 1) * (ring - 1) + outside * outside > least:
            break
        for j in range(max(row - ring, 0), min(row + ring + 1, grid.depth)):
            for i in range(column - ring, column + ring + 1, 1 if abs(j - row) == ring else 2 * ring):
                node, looked = j * grid.width + i, looked + 1
                if 0 <= i < grid.width and grid.costs[node] != BLOCKED and (island < 0 or grid.islands[node] == island):
                    rise = 0.0 if math.isnan(y) else (float(grid.floors[node]) - y) / grid.cell
                    squared = (i - spot[0]) * (i - spot[0]) + (j - spot[1]) * (j - spot[1]) + rise * rise
                    if squared < least:
                        best, least = node, squared
    return best, looked
