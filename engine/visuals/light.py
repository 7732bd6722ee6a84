"""The `light` component: a point of light."""

from typing import Any

from engine.config.schema import Config
from engine.config.values import OpaqueColor, Positive, read_opaque_color
from engine.core.arrays import record
from engine.core.color import to_linear, to_srgb
from engine.ecs.rows import Column, RowHandle, Rows
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.visuals.material_config import WHITE, Brightness


class LightConfig(Config):
    """A light that shines every way from the entity, and casts no shadows."""

    color: OpaqueColor = WHITE
    """The colour of the light."""
    intensity: Brightness = 4.0
    """What a white matte surface shows when it faces the light from one metre. It falls with the distance squared."""
    range: Positive = 15.0
    """Metres at which it has faded to nothing."""


class Lights(Rows):
    def __init__(self, world: World) -> None:
        super().__init__(record(alive=bool, transform="i8", linear_color="3f8", intensity="f8", range="f8"))


class Light(RowHandle):
    intensity = Column[float]()
    range = Column[float]()

    def __init__(self, entity: Entity, config: LightConfig) -> None:
        rows = entity.world.resource(Lights)
        row = rows.add(transform=entity[Transform].row, intensity=config.intensity, range=config.range)
        super().__init__(rows, row)
        self.record.linear_color = to_linear(config.color[:3])

    @property
    def color(self) -> tuple[float, ...]:
        """sRGB. It takes whatever a scene would."""
        return tuple(to_srgb(self.record.linear_color).tolist())

    @color.setter
    def color(self, value: Any) -> None:
        self.record.linear_color = to_linear(read_opaque_color(value)[:3])
