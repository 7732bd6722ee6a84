"""One walker's grid: where it lies, and keeping it true as parts of the world change."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import DataError
from engine.ecs.world import World
from engine.navigation.config import NavigationConfig
from engine.navigation.landmarks import box_round
from engine.navigation.lattice import BLOCKED, Lattice
from engine.navigation.survey import Survey
from engine.navigation.walker import Walker

CELL = 0.5
USUAL_NODES, MAX_NODES = 2052**2, 4100**2
_NODES_AT_ONCE = 1 << 16


class Frame(NamedTuple):
    """The last fields of a `Lattice`."""

    width: int
    depth: int
    x: float
    z: float
    cell: float


def frame_over(box: Floats, config: NavigationConfig) -> Frame:
    """Nodes at whole multiples of the cell, over `box` (least x and z, then most) and one more all round."""
    cell = config.cell or CELL
    while True:
        first, last = np.floor(box[:2] / cell + 1e-9) - 1, np.ceil(box[2:] / cell - 1e-9) + 1
        width, depth = (int(count) for count in last - first + 1)
        if width * depth <= (MAX_NODES if config.cell else USUAL_NODES):
            return Frame(width, depth, float(first[0] * cell), float(first[1] * cell), cell)
        if config.cell:
            message = f"the navigation grid would have {width * depth:,} nodes, past the limit of {MAX_NODES:,}"
            raise DataError(message, config.where("cell"), "use a larger `cell`, or cover less with `size`")
        cell *= 2 ** max(1, int(math.log2(width * depth / USUAL_NODES) / 2))


class Grid:
    """What it holds depends on the world as it is now, never on how it came to be so: saves need none of it."""

    def __init__(self, world: World, walker: Walker, frame: Frame) -> None:
        self._world, self._walker, self._frame = world, walker, frame
        shape = frame.depth, frame.width
        self._costs, self._floors = np.zeros(shape, np.uint8), np.zeros(shape, np.float32)
        self._fill(Survey(world, walker, frame.cell), slice(1, frame.depth - 1), slice(1, frame.width - 1))
        self._islands, self._island_count = _label(self._costs != BLOCKED)
        self.lattice = Lattice(self._costs.ravel(), self._floors.ravel(), self._islands.ravel(), *frame)
        self.stale: list[Floats] = []
        """Boxes in which the world has changed."""

    def refresh(self) -> None:
        if not self.stale:
            return
        sundered, survey, boxes, self.stale = False, Survey(self._world, self._walker, self._frame.cell), self.stale, []
        for rows, columns in map(self._nodes_near, _merged(boxes)):
            if rows.start < rows.stop and columns.start < columns.stop:
                self._fill(survey, rows, columns)
                sundered = sundered or not self._relabel_within(_grown(rows), _grown(columns))
        if sundered:
            self._islands[:], self._island_count = _label(self._costs != BLOCKED)

    def _nodes_near(self, box: Floats) -> tuple[slice, slice]:
        width, depth, x, z, cell = self._frame
        margin = self._walker.radius / cell + 3
        nodes = (box - (x, z, x, z)) / cell + (-margin, -margin, margin + 1, margin + 1)
        left, top, right, bottom = np.clip(nodes, 1, (width - 1, depth - 1) * 2).astype(int).tolist()
        return slice(top, bottom), slice(left, right)

    def _fill(self, survey: Survey, rows: slice, columns: slice) -> None:
        _, _, x, z, cell = self._frame
        band = max(_NODES_AT_ONCE // (columns.stop - columns.start), 1)
        for top in range(rows.start, rows.stop, band):
            window = slice(top, min(top + band, rows.stop)), columns
            down, across = np.mgrid[_grown(window[0]), _grown(columns)]
            self._costs[window], self._floors[window] = survey.over(x + across * cell, z + down * cell)

    def _relabel_within(self, rows: slice, columns: slice) -> bool:
        """Bring the islands of a window up to date, unless what it joins on its rim has changed."""
        islands, rim = self._islands[rows, columns], np.ones(self._islands[rows, columns].shape, bool)
        rim[1:-1, 1:-1] = False
        (before, _), (after, count) = _label(islands != 0), _label(self._costs[rows, columns] != BLOCKED)
        pairs = set(zip(before[rim].tolist(), after[rim].tolist(), strict=True))
        if not len(pairs) == len(dict(pairs)) == len({new for _, new in pairs}) or self._island_count > 1 << 30:
            return False
        names = np.arange(count + 1) + self._island_count
        names[0], names[after[rim]] = 0, islands[rim]
        islands[:], self._island_count = names[after], self._island_count + count
        return True


def _merged(boxes: list[Floats]) -> list[Floats]:
    """Boxes that cover the same, with those that touch made one, as the old and new of a moving thing are."""
    merged = np.zeros((0, 4))
    for box in boxes:
        touching = (merged[:, :2] <= box[2:]).all(axis=1) & (merged[:, 2:] >= box[:2]).all(axis=1)
        merged = np.vstack([merged[~touching], box_round(np.vstack([merged[touching], box]))])
    return list(merged)


def _grown(span: slice) -> slice:
    return slice(span.start - 1, span.stop + 1)


def _label(is_open: Bools) -> tuple[Ints, int]:
    from scipy import ndimage

    return ndimage.label(is_open, output=np.int32)  # type: ignore[no-any-return]
