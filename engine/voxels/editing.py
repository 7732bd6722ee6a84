"""Laying a block of cells over a chunk."""

import numpy as np

from engine.core.arrays import Pixels
from engine.core.kernel import inline, kernel
from engine.voxels.cells import CHUNK, DENSITY, MATERIAL, RED, SOLID, Cell, brick_bit

FILL, CARVE, PAINT, REPLACE = range(4)


@inline
def _blend_cell(cell: Pixels, brush: Pixels, mode: int) -> bool:
    """Returns whether the cell changed."""
    density, inside, solid = cell[DENSITY], brush[DENSITY] >= SOLID, cell[DENSITY] >= SOLID
    if mode == FILL:
        density, coats = max(density, brush[DENSITY]), inside or (brush[MATERIAL] != 0 and not solid)
    elif mode == CARVE:
        density, coats = min(density, np.uint8(255 - brush[DENSITY])), inside
    elif mode == PAINT:
        coats = inside and solid
    else:
        density, coats = brush[DENSITY], True
    changed: bool = density != cell[DENSITY]
    cell[DENSITY] = density
    if coats:
        for channel in (MATERIAL, RED, RED + 1, RED + 2):
            value = np.uint8(0) if mode == CARVE else brush[channel]
            changed |= cell[channel] != value
            cell[channel] = value
    return changed


@kernel
def blend_block(chunk: Pixels, block: Pixels, offset: Cell, mode: int) -> tuple[Cell, Cell]:
    """`offset` is the block's corner within the chunk. Returns the lowest and highest corner of what changed."""
    low, high = (CHUNK, CHUNK, CHUNK), (-1, -1, -1)
    for x in range(max(offset[0], 0), min(offset[0] + block.shape[0], CHUNK)):
        for y in range(max(offset[1], 0), min(offset[1] + block.shape[1], CHUNK)):
            for z in range(max(offset[2], 0), min(offset[2] + block.shape[2], CHUNK)):
                if _blend_cell(chunk[x, y, z], block[x - offset[0], y - offset[1], z - offset[2]], mode):
                    low = min(low[0], x), min(low[1], y), min(low[2], z)
                    high = max(high[0], x), max(high[1], y), max(high[2], z)
    return low, high


@kernel
def survey_chunk(chunk: Pixels) -> tuple[int, bool]:
    """A bit for each brick with any density, and whether any cell has a material."""
    bricks, materials = np.int64(0), False
    for x in range(CHUNK):
        for y in range(CHUNK):
            for z in range(CHUNK):
                bricks |= np.int64(chunk[x, y, z, DENSITY] != 0) << brick_bit(x, y, z)
                materials |= chunk[x, y, z, MATERIAL] != 0
    return int(bricks), materials
