"""Tells the entities that stand still, whose shadows can be kept, from those that move."""

import numpy as np

from engine.render.meshes.table import InstanceTable

SETTLING_FRAMES = 20


class StaticCasters:
    """One that has changed counts as moving until the table is rebuilt, so a door costs one redraw, not many."""

    def __init__(self) -> None:
        self.still = np.zeros(0, bool)
        self.revision = 0
        """Changes whenever those that are `still` do."""
        self._table: InstanceTable | None = None

    def update(self, table: InstanceTable) -> None:
        if table is not self._table:
            self._table, self._frames, self._styles = table, 0, table.styles.copy()
            self._first, self._unmoved = table.records[:, :4].copy(), table.shown & ~table.is_posed
            self.revision += bool(self.still.any())
            self.still = np.zeros(len(table.records), bool)
        self._frames += 1
        self._unmoved &= table.shown & (table.records[:, :4] == self._first).all(axis=(1, 2))
        self._unmoved &= table.styles == self._styles
        if self._frames > SETTLING_FRAMES and not np.array_equal(self._unmoved, self.still):
            self.still = self._unmoved.copy()
            self.revision += 1
