"""The posed joints and morph weights of every model: written by animation, read by drawing."""

import numpy as np

from engine.assets.rig import Rig
from engine.core.arrays import Floats, record
from engine.ecs.rows import Rows, with_room_for
from engine.ecs.world import World
from engine.visuals.numbering import Numbering

INSTANCE = record(alive=bool, visible=bool, transform="i8", outfit="i8")


class PoseBuffer(Rows):
    """Every instance of one rig in a world, a row each. The arrays may be longer than `data`."""

    def __init__(self, rig: Rig) -> None:
        super().__init__(INSTANCE)
        self.rig = rig
        self.matrices: Floats = np.zeros((0, len(rig.skeleton.names), 3, 4), np.float32)
        """[rows, nodes, 3, 4]: from each node's space to its entity's, in metres, as of the latest tick."""
        self.previous: Floats = self.matrices.copy()
        """The same a tick earlier, to draw between."""
        self.morphs: Floats = np.zeros((0, len(rig.model.morph_names)), np.float32)
        """[rows, morph targets]."""
        self.animated = False
        """False while every row is at rest, so that drawing can treat the rig as a static mesh."""
        self.outfits: Numbering[frozenset[str]] = Numbering()
        """Each set of nodes that some row hides, or has hidden."""
        self.outfit_revision = 0

    def add_instance(self, transform_row: int, hidden: frozenset[str] = frozenset()) -> int:
        row = self.add(visible=True, transform=transform_row, outfit=self.outfits.number(hidden))
        self.matrices = with_room_for(self.matrices, row)
        self.previous = with_room_for(self.previous, row)
        self.morphs = with_room_for(self.morphs, row)
        self.rest(row)
        return row

    def hide(self, row: int, hidden: frozenset[str]) -> None:
        self.data["outfit"][row] = self.outfits.number(hidden)
        self.outfit_revision += 1

    def rest(self, row: int) -> None:
        self.matrices[row] = self.previous[row] = self.rig.still_matrices[:, :3]
        self.morphs[row] = self.rig.model.morph_defaults


class Poses:
    """A world's pose buffers, one for each rig in use."""

    def __init__(self, world: World) -> None:
        self.buffers: dict[Rig, PoseBuffer] = {}

    def buffer_for(self, rig: Rig) -> PoseBuffer:
        if rig not in self.buffers:
            self.buffers[rig] = PoseBuffer(rig)
        return self.buffers[rig]


def begin_posing(world: World) -> None:
    """The latest poses become the previous ones. Whatever animates a row must write all of it on every tick."""
    for buffer in world.resource(Poses).buffers.values():
        if buffer.animated:
            buffer.matrices, buffer.previous = buffer.previous, buffer.matrices
