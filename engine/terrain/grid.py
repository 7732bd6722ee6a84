"""How a grid of heights is cut into triangles. Drawing and every query agree on it."""

import numpy as np
from numpy.typing import NDArray


def grid_indices(rows: int, columns: int) -> NDArray[np.uint32]:
    """[triangles, 3] into vertices numbered `row * columns + column`, anticlockwise from above.

    Cells go row by row, two triangles each, split on the diagonal from (x+1, z) to (x, z+1).
    """
    corners = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)[:-1, :-1]
    offsets = np.array([0, columns, 1, 1, columns, columns + 1], np.uint32)
    return (corners.reshape(-1, 1) + offsets).reshape(-1, 3)
