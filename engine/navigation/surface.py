"""One walker's `Mesh`: which tiles it has, and keeping them true as parts of the world change."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.core.disk_cache import cached_on_disk
from engine.core.errors import DataError
from engine.navigation.config import NavigationConfig
from engine.navigation.floors import LEAD, MAX_LEADS
from engine.navigation.mesh import MAX_FLOORS, NO_TILE, NODE, PAGE, REACH, SIDE, TILE, Mesh
from engine.navigation.probes import Box, Site
from engine.navigation.regions import join_islands, label_tiles, open_windows
from engine.navigation.survey import find_detail, survey
from engine.physics.body_kernels import BodyView
from engine.physics.layers import NOT_SOLID
from engine.physics.tree import NO_ITEM
from engine.physics.tree import NODE as TREE_NODE

CELL, LEAST_CELL = 0.5, 0.125
USUAL_COLUMNS, MAX_COLUMNS = 2052**2, 4100**2
MAX_FINE_TILES = 1 << 14
"""Past this many, the fine cell doubles."""
CACHED_TILES = range(256, 1 << 13)
"""A smaller surface is about as quick to build as to read, and a larger one would crowd the disk cache."""
_SHUT, _WHOLE = (SIDE, SIDE, 0, 0), (0, 0, SIDE, SIDE)
_SIZES = ["radius", "height", "max_rise", "step_height", "skipped"]
_AROUND = np.array([(z << 30) + x for z in (-1, 0, 1) for x in (-1, 0, 1)])


def cell_over(extent: Box, config: NavigationConfig) -> float:
    """That of level 0."""
    cell = config.cell or CELL
    while True:
        columns = int((extent[2] - extent[0]) / cell + 1) * int((extent[3] - extent[1]) / cell + 1)
        if columns <= (MAX_COLUMNS if config.cell else USUAL_COLUMNS):
            return cell
        if config.cell:
            message = f"the navigation grid would have {columns:,} columns, past the limit of {MAX_COLUMNS:,}"
            raise DataError(message, config.where("cell"), "use a larger `cell`, or cover less with `size`")
        cell *= 2 ** max(1, int(math.log2(columns / USUAL_COLUMNS) / 2))


class Surface:
    """What it holds depends on the world as it is now, never on how it came to be so: saves need none of it."""

    def __init__(self, radius: float) -> None:
        self._radius = radius
        self.stale: list[Floats] = [np.zeros(4)]
        """Boxes in which the world has changed."""
        self._start_afresh(0.0, 0.0)

    def _start_afresh(self, coarse: float, fine: float) -> None:
        none = np.zeros(0, np.int64)
        nodes, tiles, owners = np.zeros(0, NODE), np.zeros(0, TILE), np.zeros(0, np.int32)
        self.mesh = Mesh(nodes, tiles, owners, none, none, none, np.array([coarse, fine]), self._radius)
        self._pages, self._spare_tiles, self._seams = 0, none, np.zeros((0, 4), np.int32)

    def refresh(self, site: Site, view: BodyView | None, cell: float) -> None:
        keys, fine = self._tiles_wanted(site, view, cell)
        if self.mesh.cells.tolist() == [cell, fine]:
            self._survey(site, view, keys)
            return
        self._start_afresh(cell, fine)

        def build() -> dict[str, Any]:
            self._survey(site, view, keys)
            arrays = {name: each for name, each in self.mesh._asdict().items() if name != "radius"}
            return arrays | {"seams": self._seams, "pages": self._pages}

        arrays = (
            cached_on_disk((keys, cell, fine, *_contents(site, view)), build) if len(keys) in CACHED_TILES else build()
        )
        self._seams, self._pages, self.stale = arrays.pop("seams"), arrays.pop("pages"), []
        # Numba finds the type of a record quickly only if it is the very same object.
        arrays["nodes"], arrays["tiles"] = arrays["nodes"].view(NODE), arrays["tiles"].view(TILE)
        self.mesh = Mesh(**arrays, radius=self._radius)

    def _survey(self, site: Site, view: BodyView | None, keys: Ints) -> None:
        boxes = np.reshape(self.stale, (-1, 4))
        if not np.array_equal(keys, self.mesh.keys):
            boxes = np.vstack([boxes, self._keep_only(keys)])
        open_windows(self.mesh.tiles, self.mesh.order, boxes, self._radius)
        windows = self.mesh.tiles["window"][self.mesh.order]
        stale = self.mesh.order[(windows[:, :2] < windows[:, 2:]).all(axis=1)]
        leads, floors, done = np.empty(MAX_LEADS, LEAD), np.empty(MAX_FLOORS, LEAD), 0
        tree = np.empty(0 if view is None else len(view.tree), TREE_NODE)
        while True:
            done, layers = survey(self.mesh, site, view, stale, done, leads, floors, tree)
            if not layers:
                break
            self._deepen(int(stale[done // PAGE]), layers)
        self._relabel(stale)
        self.mesh.tiles["window"], self.stale = _SHUT, []

    def _tiles_wanted(self, site: Site, view: BodyView | None, cell: float) -> tuple[Ints, float]:
        """Their keys, and the fine cell."""
        west, north, east, south = (math.floor(edge / cell / SIDE) for edge in site.extent)
        keys, fine = _keys(0, *np.mgrid[west : east + 1, north : south + 1]).ravel(), cell
        while fine > np.clip(2 * self._radius, LEAST_CELL, CELL) + 1e-9:
            fine /= 2
        if view is not None:
            found = np.empty((MAX_FINE_TILES, 2), np.int64)
            while (count := find_detail(site, view, cell, fine, found)) > MAX_FINE_TILES and fine < cell:
                fine *= 2
            keys = np.concatenate([keys, _keys(int(fine < cell), *found[:count].T)])
        return np.unique(keys), fine

    def _keep_only(self, keys: Ints) -> Floats:
        """Add and drop tiles. Returns the boxes of those that the rest have to take in."""
        mesh, stays = self.mesh, np.isin(self.mesh.keys, keys)
        gone, is_new = mesh.order[~stays], ~np.isin(keys, mesh.keys)
        boxes = [self._boxes(gone)]
        for tile in mesh.tiles[gone]:
            mesh.nodes[tile["first"] : tile["first"] + tile["layers"] * PAGE]["cost"] = 0
        mesh.tiles["regions"][gone] = 0
        self._drop_seams(gone)
        self._spare_tiles = np.concatenate([self._spare_tiles, gone])
        order = np.zeros(len(keys), np.int64)
        order[~is_new], order[is_new] = mesh.order[stays], self._take_tiles(int(is_new.sum()))
        tiles, new, new_keys = self.mesh.tiles, order[is_new], keys[is_new]
        tiles["level"][new], tiles["cell"][new], tiles["window"][new] = (
            new_keys >> 60,
            mesh.cells[new_keys >> 60],
            _WHOLE,
        )
        for name, shift in (("column", 0), ("row", 30)):
            tiles[name][new] = ((new_keys >> shift & (1 << 30) - 1) - REACH) * SIDE
        beside = np.minimum(np.searchsorted(keys, keys[:, None] + _AROUND), len(keys) - 1)
        tiles["around"][order] = np.where(keys[beside] == keys[:, None] + _AROUND, order[beside], NO_TILE)
        self.mesh = self.mesh._replace(keys=keys, order=order)
        return np.vstack([*boxes, self._boxes(new)]) if stays.any() else np.zeros((0, 4))

    def _boxes(self, numbers: Ints) -> Floats:
        tiles = self.mesh.tiles[numbers]
        return np.asarray((np.column_stack([tiles["column"], tiles["row"]] * 2) + _WHOLE) * tiles["cell"][:, None])

    def _take_tiles(self, count: int) -> Ints:
        """Spare ones, with the pages that they had, and then new ones with a page each."""
        spare, self._spare_tiles = self._spare_tiles[:count], self._spare_tiles[count:]
        made = len(self.mesh.tiles) + np.arange(count - len(spare))
        added, tiles = self._take_pages(made), np.zeros(len(self.mesh.tiles) + len(made), TILE)
        tiles[: len(self.mesh.tiles)] = self.mesh.tiles
        tiles["first"][made], tiles["layers"][made] = added + PAGE * np.arange(len(made)), 1
        self.mesh = self.mesh._replace(tiles=tiles)
        return np.concatenate([spare, made])

    def _take_pages(self, owners: Ints) -> int:
        """Returns the first one's first node."""
        mesh, first, self._pages = self.mesh, self._pages, self._pages + len(owners)
        if self._pages > len(mesh.owners):
            nodes = np.zeros((self._pages + self._pages // 8 + 8) * PAGE, NODE)
            nodes[: first * PAGE].view(np.uint8)[:] = mesh.nodes[: first * PAGE].view(np.uint8)
            self.mesh = mesh._replace(
                nodes=nodes, owners=np.pad(mesh.owners, (0, len(nodes) // PAGE - len(mesh.owners)))
            )
        self.mesh.owners[first : self._pages] = owners
        return first * PAGE

    def _deepen(self, number: int, layers: int) -> None:
        """A tile's pages lie together, so it moves to the end unless it is there."""
        tile = self.mesh.tiles[number]
        first, had = int(tile["first"]), int(tile["layers"])
        if first + had * PAGE == self._pages * PAGE:
            self._take_pages(np.full(layers - had, number))
        else:
            tile["first"] = moved = self._take_pages(np.full(layers, number))
            self.mesh.nodes[moved : moved + had * PAGE] = self.mesh.nodes[first : first + had * PAGE]
        tile["layers"] = layers

    def _drop_seams(self, numbers: Ints) -> None:
        dropped = np.zeros(len(self.mesh.tiles), bool)
        dropped[numbers] = True
        self._seams = self._seams[~(dropped[self._seams[:, 0]] | dropped[self._seams[:, 2]])]

    def _relabel(self, stale: Ints) -> None:
        tiles, stack = self.mesh.tiles, np.empty(MAX_FLOORS * PAGE, np.int64)
        seams = np.empty((16 * len(stale) + 256, 4), np.int32)
        while (count := label_tiles(self.mesh, stale, stack, seams)) > len(seams):
            seams = np.empty((count, 4), np.int32)
        self._drop_seams(stale)
        self._seams = np.vstack([self._seams, seams[:count]])
        tiles["first_region"] = np.cumsum(tiles["regions"]) - tiles["regions"]
        self.mesh = self.mesh._replace(islands=np.arange(tiles["regions"].sum()))
        join_islands(tiles, self._seams, self.mesh.islands)


def _contents(site: Site, view: BodyView | None) -> Iterator[object]:
    """All that a survey reads. Characters and triggers are left out, since where they are makes no difference."""
    patches, samples = site.ground
    yield from (*(patches[name] for name in patches.dtype.names or ()), samples)
    yield from (site.waters, site.walker[_SIZES].tolist(), site.wade, site.decks, site.extent, site.bounds)
    if view is not None:
        layers = view.bodies["layers"]
        bodies = view.bodies[(layers != 0) & (layers & NOT_SOLID == 0)]
        yield from (bodies[name] for name in bodies.dtype.names or () if name != "leaf")
        for first, leaves in np.unique(bodies[["first", "leaves"]]).tolist():
            count = np.count_nonzero(view.nodes["item"][first + leaves : first + 2 * leaves] != NO_ITEM)
            yield view.corners[first // 2 : first // 2 + count]


def _keys(level: int, xs: Ints, zs: Ints) -> Ints:
    """As `column_at` makes them."""
    return np.asarray(level << 60 | (zs + REACH) << 30 | xs + REACH, np.int64)
