"""The segments of ragdolls."""

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from engine.dynamics.ragdoll.ragdoll import Ragdoll, Ragdolls
from engine.ecs.transform import Transforms
from engine.inspector.layers.strokes import Strokes, nearest
from engine.render.frame import Frame

AWAKE, ASLEEP = (1.0, 0.9, 0.3), (0.6, 0.6, 0.65)
MAX_RAGDOLLS = 4


def ragdolls(frame: Frame) -> Strokes:
    """Where physics has each limp segment, as of the latest tick."""
    if table := frame.world.resources.get(Ragdolls):
        for row in table.data[nearest(frame, table.data, table.data["limp"].any(axis=1))[:MAX_RAGDOLLS]]:
            ragdoll = frame.world.resource(Transforms).entities[row["transform"]][Ragdoll]
            hulls = ragdoll._build.hulls_in(ragdoll._held)
            for hull, body, is_limp in zip(hulls, row["bodies"], row["limp"], strict=False):
                if is_limp:
                    placed = rotations.rotate(body[:4], _edges(hull) * ragdoll._placement[2]) + body[4:]
                    yield ASLEEP if row["sleeping"] else AWAKE, placed


def _edges(hull: Floats) -> Floats:
    from scipy.spatial import ConvexHull

    sides = ConvexHull(hull).simplices[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)
    return np.asarray(hull[np.unique(np.sort(sides), axis=0)])


LAYERS = {"Ragdolls": ragdolls}
