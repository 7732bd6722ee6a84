"""How voxels are stored, for kernels.

A cell is five bytes. Cells come in chunks of 16 cubed, and only chunks that hold something exist. One hash table finds
the chunks of all of a world's volumes. It also has an entry for each region of 64 and of 256 cells cubed that has a
chunk, and each chunk has a bit for each brick of 4 cells cubed: the levels by which a ray skips empty space.
"""

from typing import NamedTuple, TypeAlias

from engine.core.arrays import Ints, Pixels, Records, record
from engine.core.kernel import inline, kernel

Cell: TypeAlias = tuple[int, int, int]

MATERIAL, DENSITY, RED, CHANNELS = 0, 1, 2, 5
SOLID = 128
"""A cell of at least this density is solid, and has a material. A thinner one with a material shows a detail model."""
SURFACE = SOLID - 0.5

BRICK_BITS, CHUNK_BITS, TOP_BITS = 2, 4, 8
CHUNK = 1 << CHUNK_BITS
REACH = 1 << 14
"""Cells run from -REACH to REACH - 1 along each axis."""

KEY, SLOT, BRICKS = 0, 1, 2
"""The table's columns. A key of 0 is an unused row."""
NO_SLOT = 0
"""Slot 0 is a chunk that is always empty, so that reading needs no special case."""

VOLUME = record(
    alive=bool,
    smooth=bool,
    moved=bool,
    transform="i8",
    entity="i8",
    cell="f8",
    low="3i8",  # a box of cells around all its chunks
    high="3i8",
    origin="3f8",  # the rest follows the transform
    rotation="4f8",
    density="3f8",  # cells to a metre
)


class VoxelView(NamedTuple):
    """Every volume of a world, as a kernel argument."""

    volumes: Records
    table: Ints
    chunks: Pixels
    """[slots, 16, 16, 16, 5]."""


@inline
def key_of(volume: int, bits: int, x: int, y: int, z: int) -> int:
    """Names the block of 2**bits cells cubed around a cell."""
    place = ((x >> bits & 0xFFF) << 24) | ((y >> bits & 0xFFF) << 12) | (z >> bits & 0xFFF)
    return (volume << 40) | (bits << 36) | place


@inline
def row_of(table: Ints, key: int) -> int:
    """The row that has `key`, or the unused one where it would go. The table is never full."""
    # Each product stays under 2**63, so plain Python gives the same answer.
    mixed = (key & 0xFFFFFF) * 0x9E3779B1 ^ (key >> 24 & 0xFFFFFF) * 0x85EBCA6B ^ (key >> 48) * 0xC2B2AE35
    row = (mixed >> 15) & (len(table) - 1)
    while table[row, KEY] != key and table[row, KEY] != 0:
        row = (row + 1) & (len(table) - 1)
    return row


@kernel
def file_chunk(table: Ints, volume: int, corner: Cell, slot: int, bricks: int) -> int:
    """Enter the chunk at cell `corner`, and the regions over it. Returns how many rows that newly used."""
    used = 0
    for bits in range(CHUNK_BITS, TOP_BITS + 1, 2):
        key = key_of(volume, bits, corner[0], corner[1], corner[2])
        row = row_of(table, key)
        used += 1 if table[row, KEY] == 0 else 0
        table[row, KEY], table[row, SLOT], table[row, BRICKS] = key, slot, bricks
    return used


@inline
def slot_at(table: Ints, volume: int, x: int, y: int, z: int) -> int:
    slot: int = table[row_of(table, key_of(volume, CHUNK_BITS, x, y, z)), SLOT]
    return slot


@inline
def brick_bit(x: int, y: int, z: int) -> int:
    return ((x >> BRICK_BITS & 3) << 4) | ((y >> BRICK_BITS & 3) << 2) | (z >> BRICK_BITS & 3)


@kernel
def read_block(table: Ints, chunks: Pixels, volume: int, low: Cell, block: Pixels) -> None:
    """Fill [x, y, z, 5] with the cells from `low` on."""
    for i in range(block.shape[0]):
        for j in range(block.shape[1]):
            x, y, slot = low[0] + i, low[1] + j, NO_SLOT
            for k in range(block.shape[2]):
                z = low[2] + k
                if k == 0 or z % CHUNK == 0:
                    slot = slot_at(table, volume, x, y, z)
                for channel in range(CHANNELS):
                    block[i, j, k, channel] = chunks[slot, x % CHUNK, y % CHUNK, z % CHUNK, channel]
