"""The `align_to_ground` component: tilts an entity with the slope under it."""

import math
from typing import Annotated

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Fraction, NonNegative, Number, Vector3
from engine.core.arrays import Records
from engine.ecs.fields import setting, state
from engine.ecs.row_component import RowComponent
from engine.ecs.transform import Transforms
from engine.ecs.world import Entity, World
from engine.physics.align_kernels import tilt_with_ground
from engine.physics.character import Length
from engine.terrain.terrain import Terrains


class AlignToGround(RowComponent):
    """Sets the entity's pitch and roll from the ground, and keeps its heading. It levels out 1 to 2 m in the air."""

    shorthand = "amount"

    amount: Fraction = setting(1.0)
    """The share of the slope's angle to take: 1 for four legs or wheels, about 0.2 for a lean."""
    radius: Length = setting(0.4, unit="m")
    """Metres: the slope is averaged across this footprint."""
    max_tilt: Annotated[Number, Field(ge=0, le=89)] = setting(60.0, unit="°")
    """Degrees."""
    smoothing: NonNegative = setting(0.08, unit="s")
    """Seconds in which it closes 63% of the gap to a new slope."""
    _up: Vector3 = state()

    def __init__(self, entity: Entity, config: Config) -> None:
        super().__init__(entity, config)
        _tilt(entity.world, self.rows.data[self.row : self.row + 1], math.inf)


def align_to_ground(world: World) -> None:
    if (alignments := world.resource(AlignToGround.table)).live:
        _tilt(world, alignments.data, world.delta_time)


def _tilt(world: World, rows: Records, seconds: float) -> None:
    tilt_with_ground(rows, world.resource(Transforms).data, world.resource(Terrains).view(), seconds)
