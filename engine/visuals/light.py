"""The `light` component: a point of light."""

from typing import Any

from engine.config.values import OpaqueColor, Positive
from engine.ecs.fields import setting
from engine.ecs.row_component import RowComponent
from engine.visuals.material_config import WHITE, Brightness


class Light(RowComponent):
    """A light that shines every way from the entity, and casts no shadows."""

    _color: OpaqueColor = setting(WHITE)
    """The colour of the light."""
    intensity: Brightness = setting(4.0)
    """What a white matte surface shows when it faces the light from one metre. It falls with the distance squared."""
    range: Positive = setting(15.0, unit="m")
    """Metres at which it has faded to nothing."""

    @property
    def color(self) -> tuple[float, ...]:
        """sRGB. It takes whatever a scene would."""
        return tuple(map(float, self._color[:3]))

    @color.setter
    def color(self, value: Any) -> None:
        self._color = self.fields["color"].checked(value)


Lights = Light.table
