"""The per-volume loops of drawing fog and water. A box is a [3, 4] matrix that places the cube from -1 to 1."""

import math

from engine.core.arrays import Floats, Records
from engine.core.kernel import inline, kernel

CUT = 1e-4
"""Metres ahead of the eye at which a box that reaches behind it is cut."""
MARGIN = 0.01


@inline
def _corner(box: Floats, view: Floats, corner: int) -> tuple[float, float, float]:
    """In the camera's space, but with z ahead."""
    a, b, c = (corner & 1) * 2 - 1, (corner & 2) - 1, (corner >> 2) * 2 - 1
    x = box[0, 0] * a + box[0, 1] * b + box[0, 2] * c + box[0, 3]
    y = box[1, 0] * a + box[1, 1] * b + box[1, 2] * c + box[1, 3]
    z = box[2, 0] * a + box[2, 1] * b + box[2, 2] * c + box[2, 3]
    return (
        view[0, 0] * x + view[0, 1] * y + view[0, 2] * z + view[0, 3],
        view[1, 0] * x + view[1, 1] * y + view[1, 2] * z + view[1, 3],
        -(view[2, 0] * x + view[2, 1] * y + view[2, 2] * z + view[2, 3]),
    )


@kernel
def outline_boxes(boxes: Floats, view: Floats, outlines: Floats) -> None:
    """For each box: its left, bottom, right and top on the plane one metre ahead, and how far ahead it begins.

    The outline is made by the corners that are ahead, and the points where edges pass behind the eye.
    """
    for i in range(len(boxes)):
        left = bottom = nearest = math.inf
        right = top = -math.inf
        for corner in range(8):
            x, y, z = _corner(boxes[i], view, corner)
            nearest = min(nearest, z)
            for edge in range(4 if z > CUT else 0):
                u, v, w = _corner(boxes[i], view, corner ^ (1 << edge >> 1))
                if w <= CUT:
                    share = (z - CUT) / (z - w)
                    u, v, w = x + (u - x) * share, y + (v - y) * share, CUT
                left, bottom, right, top = min(left, u / w), min(bottom, v / w), max(right, u / w), max(top, v / w)
        outlines[i, 0], outlines[i, 1], outlines[i, 4] = left - MARGIN, bottom - MARGIN, nearest
        outlines[i, 2], outlines[i, 3] = right + MARGIN, top + MARGIN


@kernel
def describe_volumes(
    rows: Records,
    matrices: Floats,
    eye: tuple[float, float, float],
    seconds_early: float,
    thinnest_edge: float,
    period: float,
    boxes: Floats,
    volumes: Floats,
) -> None:
    """Fill in each row's box, and its `Volume` of media.glsl, [7, 4], but for the bounds that begin that."""
    for i in range(len(rows)):
        row, box, volume = rows[i], boxes[i], volumes[i]
        matrix = matrices[row.transform]
        for axis in range(3):
            squared = along = 0.0
            for j in range(3):
                box[j, axis], box[j, 3] = matrix[j, axis] * row.size[axis] / 2, matrix[j, 3]
                squared += box[j, axis] ** 2
                along += box[j, axis] * (eye[j] - box[j, 3])
            # Transforms never shear, so the inverse is the transpose over each axis's squared length.
            squared, srgb = max(squared, 1e-18), row.color[axis]
            for j in range(3):
                volume[1 + axis, j] = box[j, axis] / squared
            volume[1 + axis, 3] = along / squared
            volume[4, axis] = srgb / 12.92 if srgb <= 0.04045 else ((srgb + 0.055) / 1.055) ** 2.4
            drifted = (eye[axis] + row.drift[axis] * seconds_early) / row.noise_size - row.drifted[axis]
            volume[6, axis] = drifted % period
        volume[4, 3], volume[6, 3] = row.color[3] * row.density, 1 / row.noise_size
        volume[5, 0], volume[5, 1] = (
            1.0 if row.is_round else 0.0,
            row.soft_edge if row.soft_edge >= thinnest_edge else 0.0,
        )
        volume[5, 2], volume[5, 3] = row.noise, row.sun_scatter
