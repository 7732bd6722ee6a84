"""What a layer yields: coloured segments in the world, [count, 2, 3], at the moment that a frame shows."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from engine.core.arrays import Floats, Ints, Records
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.render.frame import Frame

Rgb: TypeAlias = tuple[float, float, float]
Strokes: TypeAlias = Iterator[tuple[Rgb, Floats]]
Layer: TypeAlias = Callable[[Frame], Strokes]

AXIS_COLORS = (1.0, 0.35, 0.35), (0.45, 0.95, 0.4), (0.4, 0.6, 1.0)
NEAREST = 100
"""How many of one kind are drawn: the nearest, counting those behind the camera as four times as far."""


def ranked(frame: Frame, points: Floats) -> Ints:
    """Which of the points to draw."""
    offsets = points - frame.view.eye
    distances = np.linalg.norm(offsets, axis=1)
    return np.argsort(distances * np.where(offsets @ frame.view.forward < 0, 4, 1))[:NEAREST]


def nearest(frame: Frame, table: Records, chosen: Records | bool = True) -> Ints:
    """Which rows to draw, of a table with `alive` and `transform`."""
    rows = np.flatnonzero(table["alive"] & chosen)
    return rows[ranked(frame, frame.matrices[table["transform"][rows], :, 3])]


def axes(frame: Frame, entity: Entity) -> Strokes:
    """Its x, y and z in red, green and blue, at a steady size on the screen."""
    if transform := entity.get(Transform):
        matrix = frame.matrices[transform.row].astype(float)
        origin = matrix[:, 3]
        length = 0.12 * abs((origin - frame.view.eye) @ frame.view.forward) * frame.view.half_extents[1]
        for axis, color in zip(matrix.T, AXIS_COLORS, strict=False):
            yield color, np.array([[origin, origin + axis * length / max(float(np.linalg.norm(axis)), 1e-30)]])
