"""Fills a closed surface with tetrahedra: a lattice is cut down to those inside, and its skin drawn to the surface."""

import math
from itertools import product

import numpy as np

from engine.core.arrays import Bools, Floats, Ints
from engine.core.errors import DataError
from engine.core.groups import connected
from engine.dynamics.soft.kernels import add_crossings
from engine.dynamics.soft.tetrahedra import FACES, neighbours_of, volumes_of, weights_in

MAX_TETRAHEDRA = 20_000
MAX_CUBES = 40_000
"""In the lattice over a body's bounding box."""
SAMPLES = 4
"""Along each side of a cube, to measure how full its tetrahedra are."""
FITTING_ROUNDS = 12
FLATTEST = 0.185
"""The share of its volume that a tetrahedron keeps as it is fitted."""

_CUBE = np.array(list(product((0, 1), repeat=3)))
_FIVE = np.array([(0, 3, 5, 6), (1, 0, 3, 5), (2, 0, 3, 6), (4, 0, 5, 6), (7, 3, 5, 6)])
"""One in the middle and four at corners. Each cube mirrors its neighbours, so that their faces match."""
_ASKEW = np.array([0.50131, 0.49783, 0.50293])
"""Where a sample lies in its cell: off the middle, so that it misses the diagonals of symmetrical models."""


def fill(corners: Floats, cell: float) -> tuple[Floats, Ints]:
    """Nodes, and tetrahedra of positive volume, for closed triangles [n, 3, 3]. Overlapping shells count as one."""
    low, size = corners.min(axis=(0, 1)), np.ptp(corners, axis=(0, 1))
    counts = [max(round(side / cell), 1) for side in size.tolist()]
    if math.prod(counts) > MAX_CUBES:
        raise _too_fine(f"{5 * math.prod(counts):,} tetrahedra would fill its bounding box, which is")
    cubes = np.indices(counts).reshape(3, -1).T
    lattice = np.indices([count + 1 for count in counts]).reshape(3, -1).T * size / counts + low
    of_cubes = np.ravel_multi_index(tuple((cubes[:, None] + (_CUBE ^ cubes[:, None] % 2)).T), np.add(counts, 1)).T
    tetrahedra, in_cubes = of_cubes[:, _FIVE].reshape(-1, 4), (corners - low) / size * counts
    fullness = _fullness(in_cubes, counts)
    if is_curved := fullness.min() < 1:
        if (count := int((fullness >= 0.5).sum())) > MAX_TETRAHEDRA:
            raise _too_fine(f"{count:,} tetrahedra are")
        samples, normals = _samples(corners, float((size / counts).min()) / 6)
        met = _tetrahedra_at((samples - low) / size * counts, counts)
        fullness[met] = np.maximum(fullness[met], 0.01)  # a part that is thin enough to fall between the samples
        fullness = np.maximum(fullness, 1e-3 * fullness.reshape(-1, 5).any(axis=1).repeat(5))  # to join those by
        tetrahedra = _chosen(tetrahedra[fullness > 0], fullness[fullness > 0])
    if len(tetrahedra) > MAX_TETRAHEDRA:
        raise _too_fine(f"{len(tetrahedra):,} tetrahedra are")
    used, numbers = np.unique(tetrahedra, return_inverse=True)
    nodes, tetrahedra = lattice[used], numbers.reshape(-1, 4)
    is_inverted = volumes_of(nodes, tetrahedra) < 0
    tetrahedra[is_inverted] = tetrahedra[is_inverted][:, [1, 0, 2, 3]]
    return _fitted(nodes, tetrahedra, samples, normals) if is_curved else nodes, tetrahedra


def _too_fine(what: str) -> DataError:
    hint = "use a larger `cell`: twice the size gives an eighth as many, and a few hundred suit a game"
    return DataError(f"{what} past the limit of {MAX_TETRAHEDRA:,}", hint=hint)


def _tetrahedra_at(points: Floats, counts: list[int]) -> Ints:
    """In the lattice, for points that are measured in cubes."""
    cubes = np.clip(points.astype(np.int64), 0, np.subtract(counts, 1))
    within = np.abs(cubes % 2 - (points - cubes))
    is_at_corner = np.abs(within[:, None] - _CUBE[_FIVE[1:, 0]]).sum(axis=2) < 1
    return np.asarray(5 * np.ravel_multi_index(tuple(cubes.T), counts) + (is_at_corner * np.arange(1, 5)).max(axis=1))


def _fullness(corners: Floats, counts: list[int]) -> Floats:
    """The share of each tetrahedron of the lattice that is inside, by the winding number along rays."""
    crossings = np.zeros(np.multiply(counts, SAMPLES), np.int64)
    add_crossings(np.ascontiguousarray(corners * SAMPLES - _ASKEW), crossings)
    is_inside = (np.cumsum(crossings, axis=2) != 0).ravel()
    owners = _tetrahedra_at((np.indices(crossings.shape).reshape(3, -1).T + _ASKEW) / SAMPLES, counts)
    return np.asarray(np.bincount(owners, is_inside) / np.bincount(owners))


def _samples(corners: Floats, spacing: float) -> tuple[Floats, Floats]:
    """Points all over the triangles, with their normals."""
    sides = corners[:, 1:] - corners[:, :1]
    normals = np.cross(sides[:, 0], sides[:, 1])
    areas = np.linalg.norm(normals, axis=1) / 2
    counts = np.ceil(areas / max(spacing**2, areas.sum() / 200_000)).astype(np.int64)
    owners = np.repeat(np.arange(len(corners)), counts)
    shares = np.outer(np.arange(len(owners)), (0.7548776662, 0.5698402910)) % 1  # evenly spread: the R2 sequence
    shares = np.where(shares.sum(axis=1, keepdims=True) > 1, 1 - shares, shares)
    points = corners[owners, 0] + np.einsum("ni,nij->nj", shares, sides[owners])
    return points, normals[owners] / (2 * areas[owners, None])


def _chosen(tetrahedra: Ints, fullness: Floats) -> Ints:
    """Those at least half as full as the fullest nearby, so that thin parts stay, and what it takes to join them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import minimum_spanning_tree

    fullest = np.zeros(tetrahedra.max() + 1)
    np.maximum.at(fullest, tetrahedra, fullness[:, None])
    is_kept = fullness >= 0.5 * fullest[tetrahedra].max(axis=1)
    neighbours = neighbours_of(tetrahedra)
    links = np.column_stack([np.nonzero(neighbours >= 0)[0], neighbours[neighbours >= 0]])
    costs = np.where(is_kept, 1e-3, 2 - fullness)[links].sum(axis=1)
    tree = np.column_stack(minimum_spanning_tree(coo_array((costs, links.T), (len(tetrahedra),) * 2)).nonzero())
    while True:
        is_spare = (np.bincount(tree.ravel(), minlength=len(is_kept)) == 1) & ~is_kept
        if not is_spare.any():
            break
        tree = tree[~is_spare[tree].any(axis=1)]
    is_kept[tree] = True
    starts, ends = links[is_kept[links].all(axis=1)].T
    groups = connected(starts, ends, len(is_kept))
    is_crumb = np.bincount(groups, fullness * is_kept) < min(0.5, fullness.max())  # it rides its nearest instead
    return np.asarray(tetrahedra[is_kept & ~is_crumb[groups]])


def _fitted(lattice: Floats, tetrahedra: Ints, samples: Floats, normals: Floats) -> Floats:
    """Outer nodes go toward the nearest point of the surface, and inner ones make room, while nothing is flattened."""
    from scipy.spatial import KDTree

    tree, nodes, least = KDTree(samples), lattice, FLATTEST * volumes_of(lattice, tetrahedra)
    outer = np.unique(tetrahedra[:, FACES][neighbours_of(tetrahedra) < 0])
    slack = float(np.median(tree.query(samples[:: len(samples) // 200 + 1], 4)[0][:, -1]))
    shares = np.bincount(tetrahedra.ravel())[:, None]
    for round_ in range(FITTING_ROUNDS):
        shifts = np.zeros_like(nodes)
        np.add.at(shifts, tetrahedra, (nodes - lattice)[tetrahedra].mean(axis=1, keepdims=True))
        steps = lattice + shifts / shares - nodes
        nearest = tree.query(nodes[outer])[1]
        gaps, normal = samples[nearest] - nodes[outer], normals[nearest]
        along = gaps - normal * (gaps * normal).sum(axis=1, keepdims=True)
        steps[outer] = gaps - along * slack / np.maximum(np.linalg.norm(along, axis=1, keepdims=True), slack)
        nodes = _stepped(nodes, steps * min(0.25 + round_ / 8, 1), tetrahedra, least)
    return nodes


def _stepped(nodes: Floats, steps: Floats, tetrahedra: Ints, least: Floats) -> Floats:
    shares = np.ones((len(nodes), 1))
    is_flat: Bools
    while (is_flat := volumes_of(nodes + steps * shares, tetrahedra) < least).any():
        shares[tetrahedra[is_flat]] /= 2
        shares[shares < 0.1] = 0
    return np.asarray(nodes + steps * shares)


def embed(points: Floats, nodes: Floats, tetrahedra: Ints) -> tuple[Ints, Floats]:
    """For each point, the tetrahedron that holds it or that it is least outside, and its barycentric weights there."""
    from scipy.spatial import KDTree

    nearby = KDTree(nodes[tetrahedra].mean(axis=1)).query(points, range(1, min(len(tetrahedra), 16) + 1))[1]
    owners, best, weights = nearby[:, 0].copy(), np.full(len(points), np.inf), np.zeros((len(points), 4))
    inverses = np.linalg.inv(nodes[tetrahedra[:, 1:]] - nodes[tetrahedra[:, :1]])
    for tried in nearby.T:
        found = weights_in(points - nodes[tetrahedra[tried, 0]], inverses[tried])
        is_better = (spread := np.abs(found).sum(axis=1)) < best - 1e-9
        owners[is_better], best[is_better], weights[is_better] = tried[is_better], spread[is_better], found[is_better]
    return owners, weights
