"""Where the scene is seen from, for code that may not import the camera."""

import math

from engine.core import quat, vec
from engine.core.arrays import Records
from engine.core.kernel import kernel
from engine.ecs.transform import Transform
from engine.ecs.transform_kernels import world_pose
from engine.ecs.world import World


class Viewpoint:
    """A resource in which the active camera leaves its transform, for the folders below it."""

    def __init__(self, world: World) -> None:
        self.transform: Transform | None = None

    def heading(self) -> float | None:
        """Radians of yaw along which it looks, or None with no camera."""
        return None if self.transform is None else _view_heading(self.transform.rows.data, self.transform.row)


@kernel
def _view_heading(transforms: Records, row: int) -> float:
    """From the camera's right, which stays level even when it looks straight down."""
    right = quat.rotate(world_pose(transforms, row)[1], vec.X)
    return math.atan2(right[2], -right[0])
