"""Which instances go unposed on this tick."""

import math

from engine.core import quat, vec
from engine.core.arrays import Records
from engine.core.kernel import kernel
from engine.ecs.transform_kernels import world_pose


@kernel
def choose_posed(
    instances: Records,
    transforms: Records,
    view: tuple[int, float],
    reach: float,
    step: float,
    intervals: tuple[int, int],
    tick: int,
) -> None:
    """`view` is the camera's transform and the half angle of a cone around all that it sees; `reach` bounds the rig.

    Rows take turns, so that every tick costs the same.
    """
    eye, turn, _ = world_pose(transforms, view[0])
    ahead, sine, cosine = quat.rotate(turn, (0.0, 0.0, -1.0)), math.sin(view[1]), math.cos(view[1])
    for row in range(len(instances)):
        instance = instances[row]
        if instance.alive:
            position, _, scale = world_pose(transforms, instance.transform)
            sight = vec.sub(position, eye)
            outside = vec.length(vec.reject(sight, ahead)) * cosine - vec.dot(sight, ahead) * sine
            is_seen = outside < reach * abs(scale[1])
            interval = int(min(1.0 + vec.length(sight) / step, intervals[0])) if is_seen else intervals[1]
            instance.unposed = instance.unposed + 1 if (tick + row) % interval else 0
