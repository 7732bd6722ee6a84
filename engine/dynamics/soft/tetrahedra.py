"""The geometry of a mesh of tetrahedra: [m, 4] numbers of nodes, which are [n, 3] points."""

import numpy as np

from engine.core.arrays import Floats, Ints

NONE = -1
FACES = np.array([(1, 2, 3), (0, 3, 2), (0, 1, 3), (0, 2, 1)])
"""Opposite each corner, anticlockwise from outside."""
EDGES = np.array([(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)])


def spans_of(nodes: Floats, tetrahedra: Ints) -> Floats:
    """[m, 3, 3]: a row for each edge from the first corner."""
    return np.asarray(nodes[tetrahedra[:, 1:]] - nodes[tetrahedra[:, :1]])


def volumes_of(nodes: Floats, tetrahedra: Ints) -> Floats:
    a, b, c = spans_of(nodes, tetrahedra).swapaxes(0, 1)
    return np.asarray((np.cross(a, b) * c).sum(axis=1) / 6)


def weights_in(offsets: Floats, inverse_spans: Floats) -> Floats:
    """[n, 4] barycentric weights, of points that are measured from the first corners."""
    rest = np.einsum("ni,nij->nj", offsets, inverse_spans)
    return np.column_stack([1 - rest.sum(axis=1), rest])


def neighbours_of(tetrahedra: Ints) -> Ints:
    """[m, 4]: across the face opposite each corner, or -1."""
    faces = np.sort(tetrahedra[:, FACES].reshape(-1, 3), axis=1)
    order = np.lexsort(faces.T)
    shared = np.flatnonzero((faces[order[1:]] == faces[order[:-1]]).all(axis=1))
    found = np.full(len(faces), NONE)
    found[order[shared]], found[order[shared + 1]] = order[shared + 1] // 4, order[shared] // 4
    return found.reshape(-1, 4)


def von_mises(rest: Floats, nodes: Floats, tetrahedra: Ints, shear_modulus: float) -> Floats:
    """Of a Neo-Hookean solid, whose Cauchy stress is μFFᵀ/J but for a pressure, which does not count."""
    gradients = np.linalg.solve(spans_of(rest, tetrahedra), spans_of(nodes, tetrahedra))
    stretch = gradients.mT @ gradients
    deviator = stretch - np.trace(stretch, axis1=1, axis2=2)[:, None, None] * np.eye(3) / 3
    swelling = np.maximum(np.abs(np.linalg.det(gradients)), 0.01)
    return np.asarray(shear_modulus / swelling * np.sqrt(1.5 * (deviator**2).sum(axis=(1, 2))))


class Locator:
    """A hashed grid over the tetrahedra as they stand, so that a point is tried against only the few in its cell."""

    def __init__(self, nodes: Floats, tetrahedra: Ints) -> None:
        corners = nodes[tetrahedra]
        self._origins, self._inverses = corners[:, 0], np.linalg.pinv(spans_of(nodes, tetrahedra))
        self._cell = np.ptp(corners, axis=1).max(axis=0) * 1.001 + 1e-12  # so that each meets at most two along an axis
        ends = np.floor(
            np.stack([corners.min(axis=1) - 1e-9, corners.max(axis=1) + 1e-9], axis=2) / self._cell[:, None]
        )
        self._within: dict[tuple[float, ...], list[int]] = {}
        for number, (xs, ys, zs) in enumerate(ends.tolist()):
            for cell in {(x, y, z) for x in xs for y in ys for z in zs}:
                self._within.setdefault(cell, []).append(number)

    def find(self, point: Floats) -> int:
        if not (tried := self._within.get(tuple(np.floor(point / self._cell).tolist()))):
            return NONE
        depths = weights_in(point - self._origins[tried], self._inverses[tried]).min(axis=1)
        return tried[depths.argmax()] if depths.max() >= -1e-6 else NONE
