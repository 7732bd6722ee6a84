"""The chunks of all of a world's volumes, and one volume's view of them."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

from engine.core.arrays import Ints, Pixels
from engine.core.errors import DataError
from engine.ecs.rows import Rows, with_room_for
from engine.ecs.transform import Transforms
from engine.ecs.world import World
from engine.voxels.casting import follow_transforms
from engine.voxels.cells import CHANNELS, CHUNK, NO_SLOT, REACH, VOLUME, Cell, VoxelView, file_chunk, read_block
from engine.voxels.editing import CARVE, PAINT, blend_block, survey_chunk

MAX_CHUNKS = 32_768
"""In one world: 512 cubed of solid cells, which is 640 MB."""


class Volumes(Rows):
    """Every voxel volume of a world. A chunk is named by the cell at its lowest corner."""

    def __init__(self, world: World) -> None:
        super().__init__(VOLUME)
        self.grids: dict[int, Grid] = {}
        self.chunks: Pixels = np.zeros((1, CHUNK, CHUNK, CHUNK, CHANNELS), np.uint8)
        self.table: Ints = np.zeros((16, 3), np.int64)
        self._transforms = world.resource(Transforms)
        self._bricks = [0]
        self._spare_slots: list[int] = []
        self._rows_used = 0

    def view(self) -> VoxelView:
        """The argument of `casting.cast_at_volume`. Ask afresh for each kernel call."""
        if self.live:
            follow_transforms(self.data, self._transforms.data)
        return VoxelView(self.data, self.table, self.chunks)

    def remove(self, row: int) -> None:
        grid = self.grids[row]
        for corner in list(grid.slots):
            self.free(row, corner, grid.slots.pop(corner))
        del self.grids[row]
        super().remove(row)

    def allocate(self) -> int:
        if self._spare_slots:
            return self._spare_slots.pop()
        slot = len(self._bricks)
        if slot > MAX_CHUNKS:
            hint = "use a larger `cell`, or less of a volume"
            raise DataError(f"the voxels are past the limit of {MAX_CHUNKS:,} chunks of {CHUNK} cubed", hint=hint)
        self._bricks.append(0)
        self.chunks = with_room_for(self.chunks, slot)
        return slot

    def free(self, volume: int, corner: Cell, slot: int) -> None:
        self.chunks[slot] = 0
        self._spare_slots.append(slot)
        self.file(volume, corner, NO_SLOT, 0)

    def file(self, volume: int, corner: Cell, slot: int, bricks: int) -> None:
        self._bricks[slot] = bricks
        self._rows_used += file_chunk(self.table, volume, corner, slot, bricks)
        if 2 * self._rows_used > len(self.table):
            self._refile()

    def _refile(self) -> None:
        """Into a table with room to spare, leaving behind the rows of chunks that have gone."""
        chunks = [(row, corner, slot) for row, grid in self.grids.items() for corner, slot in grid.slots.items()]
        self.table = np.zeros((16 << len(chunks).bit_length(), 3), np.int64)
        self._rows_used = sum(file_chunk(self.table, *chunk, self._bricks[chunk[2]]) for chunk in chunks)


class Grid:
    """One sparse grid of cells."""

    def __init__(self, volumes: Volumes, row: int) -> None:
        self.volumes, self.row = volumes, row
        self.slots: dict[Cell, int] = {}
        self.stale: set[Cell] = set()
        """Chunks in or beside which a cell has changed. Whoever draws the grid empties this."""
        self.edited: set[Cell] = set()
        """Chunks in which a cell has changed. The volume empties this once it has loaded."""
        self._checksums: dict[Cell, int] = {}
        volumes.grids[row] = self

    def read(self, low: Cell, shape: Sequence[int]) -> Pixels:
        """[x, y, z, 5]."""
        block = np.empty((*shape, CHANNELS), np.uint8)
        read_block(self.volumes.table, self.volumes.chunks, self.row, low, block)
        return block

    def write(self, low: Cell, block: Pixels, mode: int) -> None:
        """Lay a C-ordered [x, y, z, 5] over the cells from `low` on."""
        high = [start + count for start, count in zip(low, block.shape, strict=False)]
        check_reach(low, high)
        for corner in blocks_over(low, high, CHUNK):
            if corner in self.slots or mode not in (CARVE, PAINT):
                self._write_chunk(corner, block, (low[0] - corner[0], low[1] - corner[1], low[2] - corner[2]), mode)

    def checksums(self) -> dict[Cell, Any]:
        for corner in self.slots.keys() - self._checksums.keys():
            self._checksums[corner] = zlib.crc32(self.volumes.chunks[self.slots[corner]].data)
        return dict(self._checksums)

    def _write_chunk(self, corner: Cell, block: Pixels, offset: Cell, mode: int) -> None:
        volumes, is_new = self.volumes, corner not in self.slots
        if is_new and not block[tuple(slice(max(-start, 0), CHUNK - start) for start in offset)].any():
            return
        slot = self.slots[corner] = volumes.allocate() if is_new else self.slots[corner]
        low, high = blend_block(volumes.chunks[slot], block, offset, mode)
        if low[0] <= high[0]:
            first = [corner[axis] + low[axis] - 1 for axis in range(3)]
            self.stale.update(blocks_over(first, [corner[axis] + high[axis] + 2 for axis in range(3)], CHUNK))
            self._checksums.pop(corner, None)
            self.edited.add(corner)
        elif not is_new:
            return
        bricks, has_materials = survey_chunk(volumes.chunks[slot])
        if bricks or has_materials:
            volumes.file(self.row, corner, slot, bricks)
            if is_new:
                self._enclose(corner)
        else:
            volumes.free(self.row, corner, self.slots.pop(corner))

    def _enclose(self, corner: Cell) -> None:
        volume, low, high = self.volumes.data[self.row], np.array(corner), np.add(corner, CHUNK)
        if len(self.slots) > 1:
            low, high = np.minimum(low, volume["low"]), np.maximum(high, volume["high"])
        volume["low"], volume["high"] = low, high


def blocks_over(low: Sequence[int], high: Sequence[int], size: int) -> Iterator[Cell]:
    """The corners of the aligned blocks of that size which overlap the cells from `low` up to `high`."""
    x, y, z = (range(start - start % size, end, size) for start, end in zip(low, high, strict=True))
    return product(x, y, z)


def check_reach(low: Sequence[float], high: Sequence[float]) -> None:
    if min(low) < -REACH or max(high) > REACH:
        hint = "use a larger `cell`, or move the entity instead"
        raise DataError(f"this is past the limit of {REACH:,} cells from the entity", hint=hint)
