"""The pillar of rock beyond the rope bridge."""

from itertools import pairwise

import numpy as np

from tools.art import palette
from tools.art.mesh import Mesh, join
from tools.art.props.kit import hull, varied
from tools.art.shapes import mix, ramp, turns, vectors
from tools.art.valley.plan import STACK


def stack(seed: int = 38) -> Mesh:
    """Its origin is on its level top. Each bed overhangs the one below, so that there is no way up."""
    rng = np.random.default_rng(seed)
    beds = []
    for number, (high, low) in enumerate(pairwise((0, -1.3, -3.2, -4.6, -6.8, -8.2, -12))):
        angle = turns(11) + rng.uniform(0, 7)
        reach = (STACK.radius + 0.2 - 0.3 * number) * np.outer((1, 1.02, 0.86), rng.uniform(0.97, 1.05, 11))
        y = np.array([high + 0.3 * (number > 0), high - 0.4, low])[:, None]
        y = y + rng.normal(0, 0.15, reach.shape) * np.array([[0], [1], [1]])
        bed = hull(vectors(reach * np.sin(angle), y, reach * np.cos(angle)).reshape(-1, 3), palette.STONE)
        bed = bed.painted(
            mix(palette.SLATE, varied(rng, palette.STONE, 0.25), ramp(bed.positions[:, 1], low - 1, high))
        )
        beds.append(bed.painted(palette.MOSS * 1.3, ramp(bed.normals[:, 1], 0.6, 0.9)))
    return join(beds).welded()
