"""Rays against voxels. Each step leaves the largest empty block around the ray: region, chunk, brick or cell."""

import math

from engine.core import quat, vec
from engine.core.arrays import Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose
from engine.terrain.rays import NO_ENTITY, clip_to_slab, time_to_leave
from engine.voxels.cells import (
    BRICK_BITS,
    BRICKS,
    CHUNK,
    CHUNK_BITS,
    DENSITY,
    KEY,
    NO_SLOT,
    SLOT,
    SOLID,
    SURFACE,
    TOP_BITS,
    VoxelView,
    brick_bit,
    key_of,
    row_of,
    slot_at,
)

SAMPLES_PER_CELL = 3
BISECTIONS = 10


@kernel
def follow_transforms(volumes: Records, transforms: Records) -> None:
    for row in range(len(volumes)):
        volume = volumes[row]
        if volume.alive:
            position, rotation, (x, y, z) = world_pose(transforms, volume.transform)
            density = vec.scale((1.0 / x, 1.0 / y, 1.0 / z), 1.0 / volume.cell)
            shift = vec.distance(position, vec.load(volume.origin)) + vec.distance(density, vec.load(volume.density))
            volume.moved |= shift > 0.0 or abs(quat.dot(rotation, quat.load(volume.rotation))) < 1.0 - 1e-14
            vec.store(volume.origin, position)
            quat.store(volume.rotation, rotation)
            vec.store(volume.density, density)


@inline
def _look_at_cell(voxels: VoxelView, volume: int, x: int, y: int, z: int) -> tuple[int, int]:
    """A cell's density, and the size in bits of the largest block around it that is known to be empty, or 0."""
    row = row_of(voxels.table, key_of(volume, CHUNK_BITS, x, y, z))
    slot, bits = voxels.table[row, SLOT], CHUNK_BITS
    if slot != NO_SLOT:
        bits = 0 if voxels.table[row, BRICKS] >> brick_bit(x, y, z) & 1 else BRICK_BITS
        return int(voxels.chunks[slot, x % CHUNK, y % CHUNK, z % CHUNK, DENSITY]), bits
    while bits < TOP_BITS and voxels.table[row_of(voxels.table, key_of(volume, bits + 2, x, y, z)), KEY] == 0:
        bits += 2
    return 0, bits


@kernel
def _field(voxels: VoxelView, volume: int, point: Vec) -> tuple[float, Vec]:
    """The density between the centres of cells, and the direction in which it falls."""
    x, y, z = math.floor(point[0] - 0.5), math.floor(point[1] - 0.5), math.floor(point[2] - 0.5)
    density, outward = 0.0, vec.ZERO
    for corner in range(8):
        i, j, k = corner >> 2, corner >> 1 & 1, corner & 1
        slot = slot_at(voxels.table, volume, x + i, y + j, z + k)
        value = float(voxels.chunks[slot, (x + i) % CHUNK, (y + j) % CHUNK, (z + k) % CHUNK, DENSITY])
        a, b, c = 1 - abs(point[0] - 0.5 - x - i), 1 - abs(point[1] - 0.5 - y - j), 1 - abs(point[2] - 0.5 - z - k)
        density += value * a * b * c
        outward = vec.along(outward, ((1 - 2 * i) * b * c, (1 - 2 * j) * a * c, (1 - 2 * k) * a * b), value)
    return density, outward


@inline
def _cross_field(voxels: VoxelView, volume: int, start: Vec, rate: Vec, enter: float, leave: float) -> float:
    """Where the ray first reaches the smooth surface within one cell, or inf."""
    outside = enter
    for sample in range(SAMPLES_PER_CELL + 1):
        inside = enter + (leave - enter) * sample / SAMPLES_PER_CELL
        if _field(voxels, volume, vec.along(start, rate, inside))[0] >= SURFACE:
            for _ in range(BISECTIONS):
                middle = (outside + inside) * 0.5
                if _field(voxels, volume, vec.along(start, rate, middle))[0] >= SURFACE:
                    inside = middle
                else:
                    outside = middle
            return inside
        outside = inside
    return math.inf


@inline
def _advance(cell: int, bits: int, start: float, rate: float, t: float, leaves: bool) -> int:
    """One coordinate of the cell at `t`, where the ray leaves its block. Rounding cannot send it backward."""
    first = cell >> bits << bits
    if leaves:
        return first + (1 << bits) if rate > 0.0 else first - 1
    there = math.floor(start + rate * t)
    return min(max(there, cell), first + (1 << bits) - 1) if rate > 0.0 else max(min(there, cell), first)


@inline
def _walk(voxels: VoxelView, row: int, start: Vec, rate: Vec, end: float) -> tuple[float, Vec]:
    """Distance and normal, in the grid's space."""
    x, y, z = math.floor(start[0]), math.floor(start[1]), math.floor(start[2])
    t, axis = 0.0, -1
    while t <= end:
        density, bits = _look_at_cell(voxels, row, x, y, z)
        exits = (
            time_to_leave(start[0], rate[0], x >> bits, 1 << bits),
            time_to_leave(start[1], rate[1], y >> bits, 1 << bits),
            time_to_leave(start[2], rate[2], z >> bits, 1 << bits),
        )
        leave = max(t, min(exits[0], exits[1], exits[2]))
        if voxels.volumes[row].smooth and density > 0:
            found = _cross_field(voxels, row, start, rate, t, min(leave, end))
            if found < math.inf:
                return found, _field(voxels, row, vec.along(start, rate, found))[1]
        elif density >= SOLID:
            return t, (-rate[0] * (axis == 0), -rate[1] * (axis == 1), -rate[2] * (axis == 2))
        t, axis = leave, 0 if exits[0] <= leave else 1 if exits[1] <= leave else 2
        x = _advance(x, bits, start[0], rate[0], t, axis == 0)
        y = _advance(y, bits, start[1], rate[1], t, axis == 1)
        z = _advance(z, bits, start[2], rate[2], t, axis == 2)
    return math.inf, vec.ZERO


@kernel
def cast_at_volume(voxels: VoxelView, row: int, origin: Vec, direction: Vec, reach: float) -> tuple[float, Vec, int]:
    """Distance, normal and entity along a unit `direction`. A ray that starts in a solid hits it at once."""
    volume = voxels.volumes[row]
    rotation, density = quat.load(volume.rotation), vec.load(volume.density)
    start = vec.mul(quat.rotate(quat.inverse(rotation), vec.sub(origin, vec.load(volume.origin))), density)
    rate = vec.mul(quat.rotate(quat.inverse(rotation), direction), density)
    span = (0.0, reach)
    for axis in range(3):  # a cell wider than the volume, so that the walk itself finds the first face
        span = clip_to_slab(start[axis], rate[axis], volume.low[axis] - 1.0, volume.high[axis] + 1.0, span)
    start = vec.along(start, rate, span[0])
    if not (span[0] <= span[1] < math.inf and vec.length(start) < 1e6):
        return math.inf, vec.Y, NO_ENTITY
    distance, normal = _walk(voxels, row, start, rate, span[1] - span[0])
    normal = vec.unit(quat.rotate(rotation, vec.mul(normal, density)), vec.scale(direction, -1.0))
    return span[0] + distance, normal, volume.entity if distance < math.inf else NO_ENTITY
