"""`Solids`: the one door to everything solid in a world."""

import math
from typing import Any

from numpy.typing import ArrayLike

from engine.ecs.world import World
from engine.physics.query_kernels import SolidView, cast_rays
from engine.terrain.rays import Hits, prepare_rays
from engine.terrain.terrain import Terrains, ground_height
from engine.voxels.store import Volumes

__all__ = ["Hits", "Solids"]


class Solids:
    """A resource: `world.resource(Solids)`. Queries are in world space, and see things where they are now."""

    def __init__(self, world: World) -> None:
        self.terrains = world.resource(Terrains)
        self.volumes = world.resource(Volumes)

    def view(self) -> SolidView:
        """The argument of the kernels in `query_kernels`. Ask afresh for each kernel call."""
        return SolidView(self.terrains.view(), self.volumes.view())

    def raycast(
        self, origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike = math.inf, out: Hits | None = None
    ) -> Hits:
        """The first solid along each ray. Origins and directions are [..., 3], and broadcast; `out` is reused."""
        starts, ways, limits, hits = prepare_rays(origins, directions, max_distance, out)
        cast_rays(self.view(), starts, ways, limits, hits.records)
        return hits

    def ground_height(self, x: ArrayLike, z: ArrayLike) -> Any:
        """Of the highest terrain there or, off every map, of the nearest edge. With no terrain it is -inf."""
        return ground_height(self.terrains.view(), x, z)
