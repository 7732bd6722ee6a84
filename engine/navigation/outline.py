"""The surface as segments, for drawing."""

import numpy as np

from engine.core import vec
from engine.core.arrays import Floats, Ints, Records, record
from engine.core.kernel import kernel
from engine.navigation.mesh import NO_NODE, PAGE, SIDE, TWIN, Mesh, column_toward, neighbor, position, tile_of

EDGE = record(ends=(float, (2, 3)), cost="i8", is_rim="?", line="i8", cell="f8")
"""`line` numbers the row or column of the lattice that it runs along."""


def tile_centers(mesh: Mesh) -> Floats:
    """[tiles, 2]: the (x, z) of each in `mesh.order`."""
    tiles = mesh.tiles[mesh.order]
    return np.asarray((np.column_stack([tiles["column"], tiles["row"]]) + (SIDE - 1) / 2) * tiles["cell"][:, None])


def edges_in(mesh: Mesh, tiles: Ints) -> Records:
    """A row of `EDGE` for each edge of those tiles, but for diagonals that two other edges go round."""
    edges = np.empty(4 * PAGE * int(mesh.tiles["layers"][tiles].sum()), EDGE)
    return edges[: _trace(mesh, tiles, edges)]


@kernel
def _trace(mesh: Mesh, tiles: Ints, edges: Records) -> int:
    count = 0
    for index in range(len(tiles)):
        tile = mesh.tiles[tiles[index]]
        for node in range(tile.first, tile.first + tile.layers * PAGE):
            own = mesh.nodes[node]
            for direction in range(4 if own.cost else 0):
                other = neighbor(mesh, node, direction)
                if other != NO_NODE and not (direction & 1 and own.edges[direction - 1] and own.edges[direction + 1]):
                    vec.store(edges[count].ends[0], position(mesh, node))
                    vec.store(edges[count].ends[1], position(mesh, other))
                    edges[count].is_rim = _is_outer(mesh, node) and _is_outer(mesh, other)
                    edges[count].line = tile.column + (node & 15) if direction else tile.row + (node >> 4 & 15)
                    edges[count].cell = tile.cell
                    edges[count].cost, count = max(own.cost, mesh.nodes[other].cost), count + 1
    return count


@kernel
def _is_outer(mesh: Mesh, node: int) -> bool:
    """By the finer level where there are two. The surface does not end where that level's tiles do."""
    is_fine = tile_of(mesh, node).level == 1
    for direction in range(8):
        if not mesh.nodes[node].edges[direction]:
            return (
                column_toward(mesh, node, direction) != NO_NODE
                if is_fine
                else column_toward(mesh, node, TWIN) == NO_NODE
            )
    return False
