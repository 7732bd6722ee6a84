"""The `light` component: a point or spot light."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Boolean, Fraction, Number, OpaqueColor, Positive
from engine.ecs.fields import setting
from engine.ecs.row_component import RowComponent
from engine.ecs.world import Entity
from engine.visuals.material_config import WHITE, Brightness

ALL_ROUND = 360.0


class Light(RowComponent):
    """A light that shines from the entity: every way, or in a cone."""

    _color: OpaqueColor = setting(WHITE)
    """The colour of the light."""
    intensity: Brightness = setting(4.0)
    """What a white matte surface shows when it faces the light from one metre. It falls with the distance squared."""
    range: Positive = setting(15.0, unit="m")
    """Metres at which it has faded to nothing."""
    spot: Annotated[Number, Field(ge=0.1, le=ALL_ROUND)] = setting(ALL_ROUND, unit="°")
    """The full angle of its cone, in degrees, along the entity's -Z. At 360 it shines every way."""
    spot_blend: Fraction = setting(0.25)
    """The share of the cone's angle, from its edge inward, over which it fades."""
    shadows: Boolean = setting(False)
    """Whether it casts shadows. Figures have one while it is among the `render.shadowed_lights` that matter most."""

    edits_in_place = True

    def __init__(self, entity: Entity, config: Config | None = None) -> None:
        super().__init__(entity, config)
        self.transform.looks_backward |= self.spot < ALL_ROUND  # so that `look_at` aims the cone

    def reconfigure(self, config: Any, edited: Collection[str]) -> bool:
        turns_round = "spot" in edited and (config.spot < ALL_ROUND) != self.transform.looks_backward
        return not turns_round and super().reconfigure(config, edited)

    @property
    def color(self) -> tuple[float, ...]:
        """sRGB. It takes whatever a scene would."""
        return tuple(map(float, self._color[:3]))

    @color.setter
    def color(self, value: Any) -> None:
        self._color = self.fields["color"].checked(value)


Lights = Light.table
