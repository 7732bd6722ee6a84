"""Connected components. SciPy has them too, but importing it would add a tenth to a game's start."""

import numpy as np

from engine.core.arrays import Ints


def connected(starts: Ints, ends: Ints, count: int) -> Ints:
    """For each of `count` nodes, the lowest that those edges join it to."""
    roots = np.arange(count)
    while (is_apart := starts != ends).any():
        starts, ends = starts[is_apart], ends[is_apart]
        np.minimum.at(roots, np.maximum(starts, ends), np.minimum(starts, ends))
        while not np.array_equal(higher := roots[roots], roots):
            roots = higher
        starts, ends = roots[starts], roots[ends]
    return roots
