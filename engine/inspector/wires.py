"""Wireframes as line segments, [count, 2, 3], and their place on the screen."""

import itertools

import numpy as np

from engine.core.arrays import Floats
from engine.render.view import View

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
BOX = _CORNERS[[(a, b) for a, b in itertools.combinations(range(8), 2) if (a ^ b).bit_count() == 1]]
"""From -1 to 1."""
CROSS = np.stack([-np.eye(3), np.eye(3)], axis=1)


def _ring(first: int, second: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 25)
    points = (np.outer(np.cos(angles), np.eye(3)[first]) + np.outer(np.sin(angles), np.eye(3)[second])).round(12)
    return np.stack([points[:-1], points[1:]], axis=1)


SPHERE = np.concatenate([_ring(0, 1), _ring(2, 1), _ring(0, 2)])
"""Of radius 1."""


def _capsule() -> tuple[Floats, Floats]:
    """Points on a unit sphere, and for each the end of the axis that it belongs to: 1 or -1."""
    upright, level = SPHERE[:48], SPHERE[48:]
    sides = np.repeat(level[::6, :1], 2, axis=1)
    ends = [np.sign(upright[..., 1].sum(axis=1, keepdims=True)).repeat(2, axis=1), np.ones((24, 2)), -np.ones((24, 2))]
    return np.concatenate([upright, level, level, sides]), np.concatenate([*ends, np.tile((-1.0, 1.0), (4, 1))])


_CAPSULE, _CAPSULE_ENDS = _capsule()


def capsules(half_axes: Floats, radii: Floats) -> Floats:
    """[count, segments, 2, 3], along y. With no axis, a sphere."""
    along = _CAPSULE_ENDS[..., None] * (0, 1, 0)
    return np.asarray(_CAPSULE * radii[:, None, None, None] + along * half_axes[:, None, None, None])


def placed(matrices: Floats, shapes: Floats) -> Floats:
    """Each of [count, 3, 4] applied to its own shape of [count, segments, 2, 3], or all to one shape."""
    points = shapes.reshape(*shapes.shape[:-3], shapes.shape[-3] * 2, 3)
    return np.asarray(points @ matrices[:, :, :3].transpose(0, 2, 1) + matrices[:, None, :, 3]).reshape(-1, 2, 3)


def project(segments: Floats, view: View, size: tuple[int, ...]) -> Floats:
    """[count, 2, 2], from the top left of a picture of `size`: the part of each segment that is in view."""
    segments = segments[np.isfinite(segments).all(axis=(1, 2))]
    planes = view.planes[:5]  # what is past the far plane still shows
    start, end = (segments[:, side] @ planes[:, :3].T + planes[:, 3] for side in (0, 1))
    crossing = np.divide(start, start - end, out=np.zeros_like(start), where=start != end)
    enter, leave = np.where(start < 0, crossing, 0).max(axis=1), np.where(end < 0, crossing, 1).min(axis=1)
    seen = (enter <= leave) & ~((start < 0) & (end < 0)).any(axis=1)
    shares = np.stack([enter, leave], axis=1)[seen, :, None]
    points = segments[seen, :1] * (1 - shares) + segments[seen, 1:] * shares
    clip = points @ view.view_projection[:, :3].T + view.view_projection[:, 3]
    return np.asarray((clip[..., :2] / clip[..., 3:] * (0.5, -0.5) + 0.5) * size)
