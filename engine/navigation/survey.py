"""Bringing the nodes and edges in tiles' windows up to date. Each depends only on the world about it as it is now."""

from engine.core.arrays import Ints, Record, Records
from engine.core.kernel import inline, kernel
from engine.navigation import probes
from engine.navigation.edges import cut, join
from engine.navigation.floors import Column, find_floors
from engine.navigation.mesh import (
    NO_NODE,
    PAGE,
    REACH,
    SHIFTS_PER_CELL,
    SIDE,
    TWIN,
    Mesh,
    column_toward,
    floors_in,
    tile_of,
)
from engine.navigation.probes import SKY, Box, Site
from engine.physics.body_kernels import POSTS, BodyView
from engine.physics.tree import DONE, tree_over

GIRTH = 0.3
"""The least share of a cell that is kept clear: no wider circle fits in half a square."""
APRON = 2.5
"""Coarse cells by which fine tiles reach past what they are for, to meet coarse nodes."""


@inline
def _column(mesh: Mesh, first: int) -> Column:
    tile = tile_of(mesh, first)
    middle = (tile.column + (first & 15)) * tile.cell, (tile.row + (first >> 4 & 15)) * tile.cell
    return Column(middle, tile.cell, max(mesh.radius, GIRTH * tile.cell), tile.cell > mesh.cells[1])


@inline
def _is_stale(mesh: Mesh, first: int) -> bool:
    window = tile_of(mesh, first).window
    return bool(window[0] <= first & 15 < window[2] and window[1] <= first >> 4 & 15 < window[3])


@inline
def _store(mesh: Mesh, first: int, column: Column, floors: Records, count: int) -> None:
    for layer in range(count, floors_in(mesh, first)):
        mesh.nodes[first + layer * PAGE].cost = 0
    for layer in range(count):
        node, floor = mesh.nodes[first + layer * PAGE], floors[layer]
        node.y, node.cost, node.traits = floor.point[1], floor.cost, floor.traits
        node.shift_x = round((floor.point[0] - column.middle[0]) / column.cell * SHIFTS_PER_CELL)
        node.shift_z = round((floor.point[2] - column.middle[1]) / column.cell * SHIFTS_PER_CELL)


@inline
def _connect(mesh: Mesh, site: Site, view: BodyView | None, first: int) -> None:
    """A pair of columns is always joined from the same side, whichever of them is stale."""
    for direction in range(TWIN + 1):
        other = column_toward(mesh, first, direction)
        if other == NO_NODE:
            cut(mesh, first, direction)
            continue
        leads = direction < 4 or (direction == TWIN and tile_of(mesh, first).level == 0)
        if leads or not _is_stale(mesh, other):
            a, b, way = (first, other, direction) if leads else (other, first, min(direction ^ 4, TWIN))
            join(mesh, site, view, _column(mesh, a), a, b, way)


@inline
def _near(view: BodyView, site: Site, tile: Record, tree: Records) -> BodyView:
    """With a broad phase, made in `tree`, of only the bodies that the survey of one tile may meet."""
    walker, count, cursor = site.walker[0], 0, (DONE, DONE)
    middle = (tile.column + 0.5 * SIDE) * tile.cell, (tile.row + 0.5 * SIDE) * tile.cell
    half = (0.5 * SIDE + 4.0) * tile.cell + 5.0 * walker.radius
    while True:
        cursor = probes.next_piece(view, walker, (cursor[0], DONE), middle, half, (-SKY, SKY))
        if cursor[0] == DONE:
            return BodyView(view.bodies, tree[: tree_over(tree, count)], view.nodes, view.corners)
        tree[count], count = view.tree[cursor[0]], count + 1


@kernel
def survey(
    mesh: Mesh,
    site: Site,
    view: BodyView | None,
    stale: Ints,
    done: int,
    leads: Records,
    floors: Records,
    tree: Records,
) -> tuple[int, int]:
    """Goes through the `stale` tiles' columns, from the one after the first `done`, and then through their edges.

    It stops at a column that needs more layers than its tile has. Returns how many are done, and those layers or 0.
    `tree` is scratch, as long as the view's.
    """
    columns = len(stale) * PAGE
    for page in range(done >> 8, 2 * len(stale)):
        tile, near = mesh.tiles[stale[page % len(stale)]], view
        if view is not None:
            near = _near(view, site, tile, tree)
        for index in range(max(done, page * PAGE), (page + 1) * PAGE):
            first = tile.first + (index & 255)
            if not _is_stale(mesh, first):
                continue
            if index >= columns:
                _connect(mesh, site, near, first)
                continue
            column = _column(mesh, first)
            count = find_floors(site, near, column, leads, floors)
            if count > tile.layers:
                return index, count
            _store(mesh, first, column, floors, count)
    return columns, 0


@inline
def _has_detail(view: BodyView, walker: Record, square: Box, margin: float, mapped: bool) -> bool:
    """Whether anything comes near but trunks and, where there are coarse nodes, faces that span the whole of it."""
    middle, cursor = ((square[0] + square[2]) * 0.5, (square[1] + square[3]) * 0.5), (DONE, DONE)
    half = (square[2] - square[0]) * 0.5 + margin
    while True:
        cursor = probes.next_piece(view, walker, cursor, middle, half, (-SKY, SKY))
        if cursor[0] == DONE:
            return False
        body, piece = probes.body_at(view, cursor), probes.piece_at(view, cursor)
        if body.kind == POSTS:
            cursor = cursor[0], DONE
        elif not (mapped and probes.covers(body, piece, middle, half)):  # noqa: SIM102 - the cheaper test first
            if probes.top_of(body, piece, middle, 1.42 * half).distance < SKY * SKY:
                return True


@kernel
def find_detail(site: Site, view: BodyView, coarse: float, fine: float, found: Ints) -> int:
    """Fills `found` [any, 2] with the x and z of the tiles that need the fine cell, by descending a quadtree.

    Returns how many there are, or one more than there is room for.
    """
    walker, extent, bounds = site.walker[0], site.extent, site.bounds
    margin, count, size, x, z = APRON * coarse + 2.0 * walker.radius, 0, REACH, 0, 0
    while size <= REACH:
        west, north, side = (x - REACH // 2) * SIDE * fine, (z - REACH // 2) * SIDE * fine, size * SIDE * fine
        square = west, north, west + side, north + side
        mapped = extent[0] <= west and extent[1] <= north and square[2] <= extent[2] and square[3] <= extent[3]
        allowed = west <= bounds[2] and north <= bounds[3] and square[2] > bounds[0] and square[3] > bounds[1]
        if allowed and not (mapped and fine == coarse) and _has_detail(view, walker, square, margin, mapped):
            if size > 1:
                size >>= 1
                continue
            if count == len(found):
                return count + 1
            found[count, 0], found[count, 1], count = x - REACH // 2, z - REACH // 2, count + 1
        while size < REACH and x & z & size:  # the last of four
            x, z, size = x - size, z - size, size << 1
        if size == REACH:
            break
        x, z = (x - size, z + size) if x & size else (x + size, z)
    return count
