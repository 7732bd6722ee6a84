"""How much of the sky's light reaches each point of a lattice through a building.

A probe with nothing above it has all of it. From those it diffuses along every link that no triangle cuts, and is
absorbed on the way, so it fades over about the height of a room. Each probe also knows how far it can see along each
axis, which lets interiors.glsl leave out those behind a wall, however thin that is.
"""

from itertools import product
from typing import Any

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.render.light.crossings import SKEW, crossings

SMALLEST_CELL = 0.5
MOST_PROBES = 120_000
MARGIN = 2
"""Cells around the roofed space. Over the outer one, the effect fades to nothing."""
FADE_PER_HEIGHT = 0.9
LOWEST_ROOM, HIGHEST_ROOM = 2.5, 50.0
DIM = 0.6
"""A space that is nowhere darker than this, as under eaves or a tree, is left as bright as the open air."""
SIGHT = 4.0
"""Cells. A wall farther than this from a probe has no bearing on the cells around it."""

_CORNERS = np.array(list(product((0, 1), repeat=3)))


def lattice_around(box: Floats) -> tuple[Floats, float, Ints]:
    """Its first point, the size of a cell, and how many probes lie along each axis."""
    cell = SMALLEST_CELL
    while np.prod(np.ptp(box, axis=0) / cell + 2 * MARGIN + 2) > MOST_PROBES:
        cell *= 1.1
    origin = (np.floor(box[0] / cell - SKEW) - MARGIN + SKEW) * cell
    return origin, cell, np.ceil((box[1] - origin) / cell).astype(np.int64) + MARGIN + 1


class SkyProbes:
    def __init__(self, box: Floats, triangles: Floats) -> None:
        """`triangles` are all that reach into the lattice around `box`, or lie above it."""
        from scipy import sparse

        self.origin, self.cell, self.shape = lattice_around(box)
        local = (triangles - self.origin) / self.cell
        self.reaches = np.stack([_reaches(local, axis, self.shape) for axis in range(3)], axis=-1)
        """[2, x, y, z, 3]: cells to the nearest triangle along each axis, forward and then back."""
        numbers, up, down = np.arange(self.shape.prod()).reshape(self.shape), *self.reaches[..., 1].reshape(2, -1)
        is_open, starts, ends = np.isinf(up), [], []
        for axis in range(3):
            step = numbers.strides[axis] // numbers.itemsize
            free = np.delete(np.where(self.reaches[0, ..., axis] > 1, numbers, -1), -1, axis).ravel()
            free = free[free >= 0]
            starts.append(free := free[~(is_open[free] & is_open[free + step])])
            ends.append(free + step)
        pairs = np.concatenate(starts + ends), np.concatenate(ends + starts)
        links = sparse.csr_array((np.ones(len(pairs[0])), pairs), shape=(numbers.size,) * 2)
        spaces = sparse.csgraph.connected_components(links, directed=False)[1]
        self.sealed = np.where(np.isin(spaces, spaces[is_open]), -1, spaces)
        """For each probe that no light can reach, the number of the space that it is shut in; else -1."""
        fades = FADE_PER_HEIGHT * np.clip((up + down) * self.cell, LOWEST_ROOM, HIGHEST_ROOM) / self.cell
        self.light = _diffused(links, is_open, np.flatnonzero((self.sealed < 0) & ~is_open), fades)
        is_room = (self.sealed < 0) & np.isfinite(down) & (up + down > 2)
        self.is_dim = bool((self.light[is_room] < DIM).sum() >= 4)
        """Whether any of it that can be seen from outside is worth darkening."""

    def space_at(self, point: Floats) -> int:
        """The number of the sealed space that holds `point`, or -1."""
        place = (point - self.origin) / self.cell
        if not all(0 <= at < count - 1 for at, count in zip(place.tolist(), self.shape.tolist(), strict=True)):
            return -1
        corners = place.astype(np.int64) + _CORNERS
        both = self.reaches[:, corners[:, 0], corners[:, 1], corners[:, 2]]
        shares = np.abs(place - corners) / np.maximum(np.where(_CORNERS, both[1], both[0]), 1e-6)
        hidden = np.maximum(shares.sum(axis=1), 1) + 9 * (shares.max(axis=1) > 1)
        clearest = np.argmin(hidden + 0.01 * np.abs(place - corners).sum(axis=1))
        return int(self.sealed[np.ravel_multi_index(corners[clearest], self.shape)])

    def texels(self, space: int) -> Floats:
        """[probes, 4] for interiors.glsl, seen from that sealed space or from outside.

        Each of x, y and z has 64 / reach: forward in its whole part, and back, over 4096, in its fraction. The last is
        the light, or -1 for a probe shut away from the camera, as in the ground or a wall.
        """
        forward, back = np.where(self.reaches < SIGHT, np.rint(64 / np.maximum(self.reaches, 1 / 63)), 0).reshape(
            2, -1, 3
        )
        light = np.where((self.sealed < 0) | (self.sealed == space), self.light, -1)
        return np.column_stack([forward + back / 4096, light]).astype(np.float32)


def _reaches(triangles: Floats, axis: int, shape: Ints) -> Floats:
    found, count = crossings(triangles, axis, shape), shape[axis]
    gaps = np.clip(np.ceil(found.depths), 0, count).astype(np.int64)  # gap i lies just before probe i
    size, places = (shape[(axis + 1) % 3], shape[(axis + 2) % 3], count + 1), (*found.lines.T, gaps)
    first, last = np.full(size, np.inf), np.full(size, -np.inf)
    np.minimum.at(first, places, found.depths)
    np.maximum.at(last, places, found.depths)
    forward = np.minimum.accumulate(first[..., :0:-1], axis=-1)[..., ::-1] - np.arange(count)
    back = np.arange(count) - np.maximum.accumulate(last[..., :-1], axis=-1)
    return np.moveaxis(np.stack([forward, back]), (1, 2, 3), [(axis + turn) % 3 + 1 for turn in (1, 2, 0)])


def _diffused(links: Any, is_open: Bools, unknown: Ints, fades: Floats) -> Floats:
    """Solves laplacian(light) = light / fade², with 1 in the open and no flow through walls."""
    from scipy import sparse

    light = is_open.astype(float)
    if len(unknown):
        rows = links[unknown]
        system = sparse.diags_array(rows.sum(axis=1) + fades[unknown] ** -2) - rows[:, unknown]
        light[unknown] = sparse.linalg.cg(system, rows @ light, rtol=1e-3, maxiter=200)[0]
    return np.asarray(np.clip(light, 0, 1))
