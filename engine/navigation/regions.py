"""What follows from the edges: the regions of each tile, the seams between tiles, and the islands that those make."""

import math

from engine.core.arrays import Floats, Ints, Records
from engine.core.kernel import inline, kernel
from engine.navigation.mesh import (
    INNER,
    NO_NODE,
    PAGE,
    SIDE,
    TWIN,
    Mesh,
    closes,
    column_near,
    floors_in,
    is_straight,
    neighbor,
    wide,
)

_UNLABELLED = 0xFFFF


@kernel
def open_windows(tiles: Records, order: Ints, boxes: Floats, radius: float) -> None:
    """Widen each tile's window over the columns whose nodes or edges a change in those boxes could touch."""
    for index in range(len(order)):
        tile = tiles[order[index]]
        window, margin = tile.window, 2.5 * radius / tile.cell + 2.0
        for row in range(len(boxes)):
            west, north = boxes[row, 0] / tile.cell - tile.column, boxes[row, 1] / tile.cell - tile.row
            east, south = boxes[row, 2] / tile.cell - tile.column, boxes[row, 3] / tile.cell - tile.row
            west, north = max(west - margin, 0.0), max(north - margin, 0.0)
            east, south = min(east + margin, SIDE - 1.0), min(south + margin, SIDE - 1.0)
            if west <= east and north <= south:
                window[0], window[1] = min(window[0], math.ceil(west)), min(window[1], math.ceil(north))
                window[2], window[3] = max(window[2], int(east) + 1), max(window[3], int(south) + 1)


@inline
def _is_inner(mesh: Mesh, node: int) -> bool:
    own = mesh.nodes[node]
    for direction in range(8):
        if not is_straight(own, direction):
            return False
        beside = mesh.nodes[neighbor(mesh, node, direction)]
        if beside.shift_x or beside.shift_z or not closes(own, beside, direction, 1):
            return False
    return not (own.shift_x or own.shift_z)


@inline
def _mark_inner(mesh: Mesh, number: int) -> None:
    tile = mesh.tiles[number]
    for z in range(wide(tile.window[1]) - 1, wide(tile.window[3]) + 1):
        for x in range(wide(tile.window[0]) - 1, wide(tile.window[2]) + 1):
            first = column_near(mesh, tile, x, z)
            for layer in range(floors_in(mesh, first)):
                node = first + layer * PAGE
                mesh.nodes[node].traits = wide(mesh.nodes[node].traits) & ~INNER | (
                    INNER if _is_inner(mesh, node) else 0
                )


@inline
def _label(mesh: Mesh, number: int, stack: Ints) -> None:
    tile, nodes = mesh.tiles[number], mesh.nodes
    first, end, tile.regions = tile.first, tile.first + tile.layers * PAGE, 0
    for node in range(first, end):
        if nodes[node].cost:
            nodes[node].region = _UNLABELLED
    for seed in range(first, end):
        if not nodes[seed].cost or nodes[seed].region != _UNLABELLED:
            continue
        nodes[seed].region, stack[0], size = tile.regions, seed, 1
        while size:
            node, size = stack[size - 1], size - 1
            for direction in range(8):
                other = neighbor(mesh, node, direction)
                if first <= other < end and nodes[other].region == _UNLABELLED:
                    nodes[other].region, stack[size], size = tile.regions, other, size + 1
        tile.regions += 1


@inline
def _add_seams(mesh: Mesh, number: int, seams: Ints, count: int) -> int:
    tile, nodes, own_first = mesh.tiles[number], mesh.nodes, count
    for node in range(tile.first, tile.first + tile.layers * PAGE):
        is_inside = 0 < node & 15 < 15 and 0 < node >> 4 & 15 < 15
        for direction in range(TWIN if is_inside else 0, TWIN + 1 if nodes[node].cost else 0):
            other = neighbor(mesh, node, direction)
            if other == NO_NODE or mesh.owners[other >> 8] == number:
                continue
            region, across, theirs = wide(nodes[node].region), wide(mesh.owners[other >> 8]), wide(nodes[other].region)
            known = min(count, len(seams)) - 1
            while known >= own_first and (
                seams[known, 1] != region or seams[known, 2] != across or seams[known, 3] != theirs
            ):
                known -= 1
            if known < own_first and count < len(seams):
                seams[count, 0], seams[count, 1], seams[count, 2], seams[count, 3] = number, region, across, theirs
            count += 1 if known < own_first else 0
    return count


@kernel
def label_tiles(mesh: Mesh, stale: Ints, stack: Ints, seams: Ints) -> int:
    """Fills `seams` [any, 4] with a tile and its region, twice. If it returns more than fit, it needs more room."""
    count = 0
    for index in range(len(stale)):
        _mark_inner(mesh, stale[index])
        _label(mesh, stale[index], stack)
    for index in range(len(stale)):
        count = _add_seams(mesh, stale[index], seams, count)
    return count


@inline
def _root(parents: Ints, region: int) -> int:
    while parents[region] != region:
        parents[region] = parents[parents[region]]
        region = parents[region]
    return region


@kernel
def join_islands(tiles: Records, seams: Ints, islands: Ints) -> None:
    """`islands` comes with each region as its own."""
    for row in range(len(seams)):
        a = _root(islands, tiles[seams[row, 0]].first_region + seams[row, 1])
        b = _root(islands, tiles[seams[row, 2]].first_region + seams[row, 3])
        islands[max(a, b)] = min(a, b)
    for region in range(len(islands)):
        islands[region] = islands[islands[region]]
