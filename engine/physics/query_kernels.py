"""Queries against everything solid, for kernels. A new kind of solid joins `SolidView` and `cast_ray`."""

from typing import NamedTuple

from engine.core.arrays import Floats, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.terrain.casting import cast_at_ground
from engine.terrain.rays import read_ray, write_hit
from engine.terrain.surface import Ground
from engine.voxels.casting import cast_at_volume
from engine.voxels.cells import VoxelView


class SolidView(NamedTuple):
    """Everything solid in a world, as a kernel argument."""

    ground: Ground
    voxels: VoxelView


@inline
def cast_ray(solids: SolidView, origin: Vec, direction: Vec, reach: float) -> tuple[float, Vec, int]:
    """Distance, normal and entity of the first solid along a unit `direction`; a miss has inf and -1."""
    nearest = cast_at_ground(solids.ground, origin, direction, reach)
    for row in range(len(solids.voxels.volumes)):
        if solids.voxels.volumes[row].alive:
            found = cast_at_volume(solids.voxels, row, origin, direction, min(reach, nearest[0]))
            if found[0] < nearest[0]:
                nearest = found
    return nearest


@kernel
def cast_rays(solids: SolidView, origins: Floats, directions: Floats, limits: Floats, hits: Records) -> None:
    for i in range(len(hits)):
        origin, direction, reach = read_ray(origins, directions, limits, i)
        write_hit(hits[i], origin, direction, cast_ray(solids, origin, direction, reach))
