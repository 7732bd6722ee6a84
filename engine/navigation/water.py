"""Water as paths see it: still, at its mean level."""

import numpy as np

from engine.atmosphere.water import Waters, footprint
from engine.core.arrays import Floats
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import World


def water_bodies(world: World) -> Floats:
    """[bodies, 8]: x, level, z, sine and cosine of the yaw, half the size each way, and depth."""
    owners, bodies = world.resource(Transforms).entities, []
    for water in world.resource(Waters).data:
        if water["alive"]:
            (x, level, z), turn, half = footprint(water, owners[water["transform"]][Transform].matrix)
            bodies.append((x, round(level, 1), z, *turn, *half, water["depth"]))  # a tide is not news on every tick
    return np.array(bodies, float).reshape(-1, 8)
