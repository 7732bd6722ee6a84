"""Whether a straight line keeps to the surface, and what it costs."""

import math

from engine.core.kernel import inline, kernel
from engine.navigation.mesh import (
    INNER,
    NO_NODE,
    Mesh,
    Spot,
    closes,
    gap,
    is_straight,
    neighbor,
    position,
    spot_of,
    tile_of,
)

TOLERANCE = 0.15
"""The share of the walker's radius by which a line may miss the surface, which may be no wider than an edge."""
CONVERGENCE = 0.3
"""An end may be up to a radius off the surface, by a wall. The line must close in by this many metres a metre."""
_DIRECTIONS = (5, 6, 7, 4, 0, 0, 3, 2, 1)


@inline
def _cross(a: Spot, b: Spot) -> float:
    return a[0] * b[1] - a[1] * b[0]


@inline
def _from(origin: Spot, spot: Spot) -> Spot:
    return spot[0] - origin[0], spot[1] - origin[1]


@inline
def _is_between(a: Spot, b: Spot, spot: Spot) -> bool:
    """Whether it is in the triangle that those two make with the origin."""
    area = _cross(a, b)
    u, v = _cross(spot, b) / area, _cross(a, spot) / area
    return u >= 0.0 and v >= 0.0 and u + v <= 1.0


@kernel
def _look_round(mesh: Mesh, node: int, spot: Spot) -> tuple[float, int]:
    """How far a spot is from the node's edges and triangles, and the nearest to it of the node and its neighbours."""
    own, origin = mesh.nodes[node], spot_of(position(mesh, node))
    spot = _from(origin, spot)
    nearest, least = node, spot[0] * spot[0] + spot[1] * spot[1]
    off, last, last_node, last_direction = least, (0.0, 0.0), node, -9
    for turn in range(10):
        direction = turn & 7
        if not is_straight(own, direction):
            continue
        other = neighbor(mesh, node, direction)
        x, z = spoke = _from(origin, spot_of(position(mesh, other)))
        apart = (spot[0] - x) ** 2 + (spot[1] - z) ** 2
        if apart < least - 1e-12:
            nearest, least = other, apart
        share = min(max((spot[0] * x + spot[1] * z) / max(x * x + z * z, 1e-12), 0.0), 1.0)
        off, step = min(off, (spot[0] - x * share) ** 2 + (spot[1] - z * share) ** 2), turn - last_direction
        is_pair = step == 1 or (step == 2 and not turn & 1)
        if is_pair and closes(own, mesh.nodes[last_node], last_direction & 7, step) and _is_between(last, spoke, spot):
            off = 0.0
        last, last_node, last_direction = spoke, other, turn
    return math.sqrt(off), nearest


@inline
def _touches(mesh: Mesh, node: int, other: int) -> bool:
    for direction in range(8):
        if node == other or (is_straight(mesh.nodes[node], direction) and neighbor(mesh, node, direction) == other):
            return True
    return False


@kernel
def line_cost(mesh: Mesh, node: int, a: Spot, last: int, b: Spot) -> float:
    """In plain metres, or inf. `node` and `last` are on the floors of `a` and `b`, near them, and of one level."""
    if node == NO_NODE or last == NO_NODE:
        return math.inf
    cell, length, total, along = tile_of(mesh, node).cell, gap(a, b), 0.0, 0.0
    way = (b[0] - a[0]) / max(length, 1e-12), (b[1] - a[1]) / max(length, 1e-12)
    off_a, off_b = min(_look_round(mesh, node, a)[0], mesh.radius), min(_look_round(mesh, last, b)[0], mesh.radius)
    while True:
        spot, own, stride = (a[0] + way[0] * along, a[1] + way[1] * along), mesh.nodes[node], 0.25 * cell
        if own.traits & INNER:
            x, z = _from(spot_of(position(mesh, node)), spot)
            square = 4 + (1 if x > 0.501 * cell else -1 if x < -0.501 * cell else 0)
            square += 3 if z > 0.501 * cell else -3 if z < -0.501 * cell else 0
            if square != 4:
                node = neighbor(mesh, node, _DIRECTIONS[square])
                continue
            stride = cell - max(abs(x), abs(z))
        else:
            slack = max(off_a - CONVERGENCE * along, off_b - CONVERGENCE * (length - along), 0.0)
            before, (off, node) = node, _look_round(mesh, node, spot)
            if off > TOLERANCE * mesh.radius + slack:
                if node == before:
                    return math.inf
                continue
        if along >= length:
            return total if _touches(mesh, node, last) else math.inf
        total, along = total + min(stride, length - along) * mesh.nodes[node].cost, min(along + stride, length)
