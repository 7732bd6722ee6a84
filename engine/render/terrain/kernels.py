"""The per-frame loop of drawing terrain."""

from engine.core.arrays import Floats, Ints
from engine.core.kernel import kernel


@kernel
def leaves_under(
    matrices: Floats,
    transforms: Ints,
    eye: tuple[float, float, float],
    reach: float,
    to_grid: Floats,
    rows: int,
    columns: int,
    side: int,
    leaves: Ints,
) -> int:
    """Write the number of the finest node under each of `transforms` within `reach` of the eye, and return how many.

    The map has `rows` by `columns` cells, in nodes of `side` that are numbered row by row.
    """
    count = 0
    for transform in transforms:
        x, y, z = matrices[transform, 0, 3], matrices[transform, 1, 3], matrices[transform, 2, 3]
        column = to_grid[0, 0] * x + to_grid[0, 1] * y + to_grid[0, 2] * z + to_grid[0, 3]
        row = to_grid[2, 0] * x + to_grid[2, 1] * y + to_grid[2, 2] * z + to_grid[2, 3]
        is_near = (x - eye[0]) ** 2 + (y - eye[1]) ** 2 + (z - eye[2]) ** 2 < reach * reach
        if is_near and 0 <= column <= columns and 0 <= row <= rows:
            across = (columns + side - 1) // side
            leaves[count] = min(int(row), rows - 1) // side * across + min(int(column), columns - 1) // side
            count += 1
    return count
