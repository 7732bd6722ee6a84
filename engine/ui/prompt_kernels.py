"""Which prompts are within the player's reach."""

from engine.core import vec
from engine.core.arrays import Records, record
from engine.core.kernel import kernel
from engine.ecs.transform_kernels import world_pose

PLACE = record(transform="i8", range="f8", distance="f8")


@kernel
def measure_places(places: Records, transforms: Records, player: int) -> int:
    """Sets each `distance`, and returns how many are in range."""
    origin, within = world_pose(transforms, player)[0], 0
    for row in range(len(places)):
        place = places[row]
        place.distance = vec.distance(world_pose(transforms, place.transform)[0], origin)
        within += place.distance <= place.range
    return within
