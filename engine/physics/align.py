"""The `align_to_ground` component: tilts an entity with the slope under it."""

import math
from typing import Annotated, Any, ClassVar

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Fraction, NonNegative, Number
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import Column, RowHandle, Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.physics.align_kernels import ALIGNMENT, tilt_with_ground
from engine.physics.character import Length
from engine.terrain.terrain import Terrains


class AlignToGroundConfig(Config):
    """Sets the entity's pitch and roll from the ground, and keeps its heading. It levels out 1 to 2 m in the air."""

    shorthand: ClassVar[str] = "amount"

    amount: Fraction = 1.0
    """The share of the slope's angle to take: 1 for four legs or wheels, about 0.2 for a lean."""
    radius: Length = 0.4
    """Metres: the slope is averaged across this footprint."""
    max_tilt: Annotated[Number, Field(ge=0, le=89)] = 60.0
    """Degrees."""
    smoothing: NonNegative = 0.08
    """Seconds in which it closes 63% of the gap to a new slope."""


class Alignments(Rows):
    def __init__(self, world: World) -> None:
        super().__init__(ALIGNMENT)

    def state(self) -> dict[str, Any]:
        return {"rows": self.data[["alive", "amount", "up"]]}


class AlignToGround(RowHandle):
    amount = Column[float]()


def build_alignment(entity: Entity, config: AlignToGroundConfig) -> AlignToGround:
    world, settings = entity.world, dict(config) | {"max_tilt": math.radians(config.max_tilt)}
    alignments = world.resource(Alignments)
    row = alignments.add(transform=entity[Transform].row, **settings)
    tilt_with_ground(
        alignments.data[row : row + 1], world.resource(Transforms).data, world.resource(Terrains).view(), math.inf
    )
    return AlignToGround(alignments, row)


def align_to_ground(world: World) -> None:
    alignments = world.resource(Alignments)
    if alignments.live:
        tilt_with_ground(
            alignments.data, world.resource(Transforms).data, world.resource(Terrains).view(), TICK_SECONDS
        )
