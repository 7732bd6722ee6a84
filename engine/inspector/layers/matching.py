"""Motion matching: the trajectory that steering asks for, and that of the frame that plays."""

import numpy as np

from engine.animation.crowd import Crowds
from engine.core import rotations, vec
from engine.core.arrays import Floats
from engine.inspector.layers.strokes import Strokes, nearest
from engine.render.frame import Frame

WANTED, MATCHED = (1.0, 0.6, 0.1), (0.3, 0.8, 1.0)
_ARROW = 0.25  # metres
_ABOVE_GROUND = 0.03


def trajectories(frame: Frame) -> Strokes:
    """From under the body, with an arrow for the way that it faces at each of the moments that are matched."""
    crowds: Crowds | None = frame.world.resources.get(Crowds)
    for crowd in crowds.all if crowds else ():
        for index, node in crowd.program.match_nodes.items():
            for row in nearest(frame, crowd.data, crowd.states.nodes["running"][: len(crowd.data), index]):
                instance = crowd.data[row]
                entity = frame.matrices[instance.transform].astype(float)
                axes = rotations.to_matrix(rotations.about(vec.Y, instance.turn)) @ entity[:, :3]
                origin = entity[:, 3] + instance.shift + (0, _ABOVE_GROUND, 0)
                wanted, matched = node.trajectories(crowd, row) @ axes.T[::2]
                yield WANTED, origin + _lines(*wanted)
                if crowd.states.nodes[row, index + 1].running:
                    yield MATCHED, origin + _lines(*matched)


def _lines(path: Floats, facing: Floats) -> Floats:
    tips, barb = path + facing * _ARROW, np.cross(vec.Y, facing) * _ARROW / 5
    necks = path + facing * _ARROW * 0.7
    starts = np.vstack([np.zeros(3), path[:-1], path, necks + barb, necks - barb])
    return np.stack([starts, np.vstack([path, tips, tips, tips])], axis=1)


LAYERS = {"Trajectories": trajectories}
