"""`Navigation`: paths over walkable ground, round whatever is solid."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.config.values import read_number
from engine.core.arrays import Floats
from engine.ecs.world import Entity, World
from engine.navigation.config import NavigationConfig, read_spot
from engine.navigation.grid import Frame, Grid, frame_over
from engine.navigation.landmarks import Landmarks, box_round
from engine.navigation.lattice import BLOCKED, Lattice
from engine.navigation.search import TRIP, Scratch, find_routes, scratch_for
from engine.navigation.walker import Walker, walker_of
from engine.physics.queries import Solids

MAX_GRIDS = 16
"""Kept at once, one for each size of walker."""
MAX_STALE_BOXES = 256
_USUAL_POINTS = 64


@dataclass(frozen=True)
class Path:
    points: Floats
    """[points, 3]: the start, each corner, and the end, to be walked in straight lines."""
    reached: bool
    """If false, the end is the nearest place to the goal that can be walked to."""

    @property
    def length(self) -> float:
        """Metres, as on a map."""
        return float(np.linalg.norm(np.diff(self.points[:, ::2], axis=0), axis=1).sum())


class Navigation:
    """A resource: `world.resource(Navigation)`. A grid is built at the first search that needs it."""

    def __init__(self, world: World) -> None:
        self._world, self._landmarks = world, Landmarks(world)
        self._grids: dict[Walker, Grid] = {}
        self._frame: Frame | None = None
        self._scratch = scratch_for(0)
        self._config = world.setting(NavigationConfig)

    def find_path(self, start: ArrayLike, goal: ArrayLike, walker: Entity | None = None) -> Path:
        """Between places given as (x, z) or (x, y, z), for the `character` of `walker` or else a default one.

        It searches at once, outside the agents' budget, and changes nothing in the simulation.
        """
        (x, z), trips = read_spot(start), np.zeros(1, TRIP)
        y = read_number(np.asarray(start)[1]) if np.shape(start) == (3,) else math.nan
        trips[0] = (x, y, z), read_spot(goal), _USUAL_POINTS, False
        if walker is not None:
            self._world.check_living(walker)
        grid, scratch = self.prepared(walker_of(walker))
        spots = np.zeros((1, 0, 2))
        while trips[0]["points"] > spots.shape[1]:
            spots = np.zeros((1, trips[0]["points"], 2))
            find_routes(grid, scratch, trips, spots, 1)
        xs, zs = spots[0, : trips[0]["points"]].T
        return Path(np.column_stack([xs, self._heights(grid, xs, zs), zs]), bool(trips[0]["reached"]))

    def prepared(self, walker: Walker) -> tuple[Lattice, Scratch]:
        """The arguments of `search.find_routes`, true to the world as it is now."""
        if (config := self._world.setting(NavigationConfig)) is not self._config:
            self._config, self._frame = config, None
        if (changes := self._landmarks.changes()) or self._frame is None:
            self._take_in(changes)
        assert self._frame is not None
        grid = self._grids.pop(walker, None) or Grid(self._world, walker, self._frame)
        self._grids[walker] = grid  # last, as the most recently used
        if len(self._grids) > MAX_GRIDS:
            del self._grids[next(iter(self._grids))]
        grid.refresh()
        return grid.lattice, self._scratch

    def _take_in(self, changes: list[Floats]) -> None:
        config, box = self._config, self._landmarks.extent()
        if config.size:
            box = np.add(config.center * 2, np.multiply(config.size * 2, (-0.5, -0.5, 0.5, 0.5)))
        frame = frame_over(np.zeros(4) if box is None else box, config)
        if frame != self._frame:
            self._frame, self._grids, self._scratch = frame, {}, scratch_for(frame.width * frame.depth)
        for grid in self._grids.values():
            grid.stale += changes
            if len(grid.stale) > MAX_STALE_BOXES:
                grid.stale = [box_round(np.array(grid.stale))]

    def _heights(self, grid: Lattice, xs: Floats, zs: Floats) -> Floats:
        """The terrain's own, or that of the nearest node where that stands on something else."""
        columns = np.clip(np.rint((xs - grid.x) / grid.cell), 0, grid.width - 1).astype(int)
        rows = np.clip(np.rint((zs - grid.z) / grid.cell), 0, grid.depth - 1).astype(int)
        nodes, height_at = rows * grid.width + columns, self._world.resource(Solids).ground_height
        under_nodes = height_at(grid.x + columns * grid.cell, grid.z + rows * grid.cell)
        raised = (grid.costs[nodes] != BLOCKED) & (grid.floors[nodes] > under_nodes + 0.01)
        return np.asarray(np.nan_to_num(np.where(raised, grid.floors[nodes], height_at(xs, zs)), neginf=0.0))
