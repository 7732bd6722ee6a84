"""The `clear_of_walls` component: a carried light that swung into a wall would leave its bearer in the dark."""

import math

from engine import Config, Entity, Light, Names, Phase, Positive, Registry, Solids, Transform, Vector3, World


class ClearOfWallsConfig(Config):
    """Slides this entity's `light` out of whatever solid it has been carried into."""

    at: Vector3
    """Its place in its parent, when nothing is in the way."""
    margin: Positive = 0.15
    """Metres that it keeps from the surface."""
    ignore: Names = ()
    """The layers that it may pass through."""


class ClearOfWalls:
    def __init__(self, entity: Entity, config: ClearOfWallsConfig) -> None:
        self.transform, self.light, self.config = entity[Transform], entity.require(Light, "light"), config

    def slide(self, solids: Solids, bearer: Entity) -> None:
        transform, margin = self.transform, self.config.margin
        transform.local_position = self.config.at
        (x, y, z), (from_x, _, from_z) = transform.position.tolist(), bearer[Transform].position.tolist()
        way, reach = (x - from_x, 0, z - from_z), math.hypot(x - from_x, z - from_z)
        hit = solids.raycast((from_x, y, from_z), way, reach + 2 * margin, ignore=self.config.ignore, exclude=bearer)
        if hit:
            place = transform.position
            transform.position = place + hit.normal * max(margin - (place - hit.point) @ hit.normal, 0)


def keep_clear(world: World) -> None:
    for _, clear in world.query(ClearOfWalls):
        if clear.light.intensity:
            clear.slide(world.resource(Solids), world.find("hero"))


def plugin(registry: Registry) -> None:
    registry.component("clear_of_walls", ClearOfWallsConfig, ClearOfWalls)
    registry.system(Phase.EFFECTS, keep_clear)
