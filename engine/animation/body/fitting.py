"""Capsules that cover a cloud of points on a surface, and stand as little proud of it as they can.

Each point belongs to the capsule that it is least outside of. Gauss-Newton steps bring each capsule's surface out to
its points, and in behind the planes of their convex hull. A point inside costs little, as it may be hidden geometry.
While the fit is loose, the worst capsule is split in two. Last, each grows until it covers its points.

A capsule is seven numbers: its two ends, and its radius.
"""

import numpy as np

from engine.core.arrays import Floats

_FITTED_POINTS = 350
_STEPS = 7
_INSIDE_COST = 0.04
_BULGE_COST = 3.0
_LEAST_GAIN = 0.95


def _spiral(count: int) -> Floats:
    """Unit vectors, evenly spread."""
    heights, angles = (np.arange(count) + 0.5) * 2 / count - 1, np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack(
        [np.sqrt(1 - heights**2) * np.cos(angles), heights, np.sqrt(1 - heights**2) * np.sin(angles)]
    )


_NORMALS = np.vstack([np.eye(3), -np.eye(3), _spiral(60)])


def cover(points: Floats, neighbours: Floats, most: int, tolerance: float) -> Floats:
    """[up to `most`, 7], which leave no point further out than half of `tolerance`.

    `neighbours` are points where the surface goes on: a capsule may reach among them, but need not cover them.
    """
    fit = _Fit(_thinned(points), (np.vstack([points, neighbours]) @ _NORMALS.T).max(axis=0), tolerance)
    best = latest = fit.refined(_enclosing(fit.points)[None])
    looseness = fit.looseness(best)
    while len(latest) < most and looseness > tolerance:
        trials = [fit.refined(split) for split in _splits(latest, fit.points)]
        scores = [fit.looseness(trial) for trial in trials]
        latest = trials[int(np.argmin(scores))]
        if min(scores) < _LEAST_GAIN * looseness:
            best, looseness = latest, min(scores)
    return _grown(best, points, tolerance)


def distances(capsules: Floats, points: Floats) -> Floats:
    """[points, capsules] from each surface: negative inside."""
    return np.asarray(np.linalg.norm(_offsets(capsules, points)[0], axis=-1) - capsules[:, 6])


class _Fit:
    def __init__(self, points: Floats, hull: Floats, tolerance: float) -> None:
        self.points, self.hull, self.tolerance = points, hull, tolerance

    def refined(self, capsules: Floats) -> Floats:
        every = np.arange(len(self.points))
        hull_slopes = np.zeros((2, len(_NORMALS), 7))
        hull_slopes[0, :, :3], hull_slopes[1, :, 3:6], hull_slopes[..., 6] = _NORMALS, _NORMALS, 1
        for _ in range(_STEPS):
            offsets, along = _offsets(capsules, self.points)
            lengths = np.linalg.norm(offsets, axis=-1)
            own = (lengths - capsules[:, 6]).argmin(axis=1)
            length, share = lengths[every, own], along[every, own, None]
            normals, gaps = offsets[every, own] / np.maximum(length, 1e-12)[:, None], length - capsules[own, 6]
            slopes = np.hstack([normals * (1 - share), normals * share, np.ones_like(share)])
            size, bulges = np.abs(gaps) / self.tolerance, self._bulges(capsules).reshape(len(capsules), -1)
            costs = np.where(gaps > 0, np.minimum(0.3 + size, 4), _INSIDE_COST / (1 + size / 2))
            # One least-squares problem for each capsule, whose rows are the points and then the planes.
            slopes = np.vstack([slopes, hull_slopes.reshape(-1, 7)])
            costs = np.hstack([(own == np.arange(len(capsules))[:, None]) * costs, _BULGE_COST * (bulges > 0)])
            errors = np.hstack([np.broadcast_to(gaps, (len(capsules), len(gaps))), -bulges])
            weighted = slopes.T * costs[:, None]
            normal = weighted @ slopes
            damping = np.eye(7) * (0.02 * normal[:, 6:, 6:] + 1e-9)
            capsules = capsules + np.linalg.solve(normal + damping, weighted @ errors[..., None])[..., 0]
            capsules[:, 6] = np.maximum(capsules[:, 6], self.tolerance / 2)
        return capsules

    def looseness(self, capsules: Floats) -> float:
        grown = _grown(capsules, self.points, self.tolerance)
        bulges = np.maximum(self._bulges(grown).max(axis=(0, 1)), 0)
        return float(np.sqrt(np.mean(bulges**2)) + np.abs(distances(grown, self.points).min(axis=1)).mean()) / 1.5

    def _bulges(self, capsules: Floats) -> Floats:
        """[capsules, ends, planes]: how far each stands out through the hull."""
        return np.asarray(capsules[:, :6].reshape(-1, 2, 3) @ _NORMALS.T + capsules[:, 6, None, None] - self.hull)


def _offsets(capsules: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Of each point from the nearest on each axis, and how far along the axis that lies, from 0 to 1."""
    axes, offsets = capsules[:, 3:6] - capsules[:, :3], points[:, None] - capsules[:, :3]
    along = np.clip(np.vecdot(offsets, axes) / np.maximum(np.vecdot(axes, axes), 1e-18), 0, 1)
    return offsets - along[..., None] * axes, along


def _thinned(points: Floats) -> Floats:
    """One from each cell of a grid, so that a finely modelled part has no more say than a coarse one; and its tips."""
    cell, tips = max(float(np.ptp(points, axis=0).max()), 1e-9) / 24, np.unique((points @ _NORMALS.T).argmax(axis=0))
    kept = np.arange(len(points))
    while len(kept) > _FITTED_POINTS:
        cells = ((points[kept] - points.min(axis=0)) / cell).astype(np.int64)
        kept, cell = kept[np.unique(cells @ (1, 64, 4096), return_index=True)[1]], cell * 1.2
    return np.asarray(points[np.union1d(kept, tips)])


def _box(points: Floats) -> tuple[Floats, Floats, Floats]:
    """The middle, axes and half sides of a box along their principal axes, the longest first."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1].T
    low, high = (points @ axes.T).min(axis=0), (points @ axes.T).max(axis=0)
    order = np.argsort(low - high)
    return (low + high) / 2 @ axes, axes[order], (high - low)[order] / 2


def _enclosing(points: Floats) -> Floats:
    middle, axes, halves = _box(points)
    radius = halves[1:].mean()
    half_axis = axes[0] * max(halves[0] - radius, 0.1 * radius)
    return np.array([*(middle - half_axis), *(middle + half_axis), radius])


def _splits(capsules: Floats, points: Floats) -> list[Floats]:
    """Ways to go on with one more: the worst capsule cut across or along, or a small one where it falls shortest."""
    gaps = distances(capsules, points)
    own, furthest = gaps.argmin(axis=1), gaps.min(axis=1).argmax()
    held, others = points[own == own[furthest]], np.delete(capsules, own[furthest], axis=0)
    middle, axes, _ = _box(held)
    sides = [(held - middle) @ axis > 0 for axis in axes[:2]]
    halves = [(held[side], held[~side]) for side in sides if min(side.sum(), (~side).sum()) >= 4]
    patch = points[np.argsort(np.linalg.norm(points - points[furthest], axis=1))[: max(len(points) // 16, 4)]]
    return [*(np.vstack([others, *map(_enclosing, pair)]) for pair in halves), np.vstack([capsules, _enclosing(patch)])]


def _grown(capsules: Floats, points: Floats, tolerance: float) -> Floats:
    gaps, grown = distances(capsules, points), capsules.copy()
    own, excess = gaps.argmin(axis=1), np.zeros(len(capsules))
    np.maximum.at(excess, own, gaps.min(axis=1) - tolerance / 2)
    grown[:, 6] += excess
    return np.asarray(grown[np.unique(own)])
