"""What everything on the HUD shares: being listed for drawing, and fading in and out."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Boolean, Fraction, Integer, NonNegative
from engine.ecs.component import Component
from engine.ecs.fields import setting
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.world import Entity, World
from engine.ui.attributes import share


class ElementConfig(Config):
    visible: Boolean = True
    """Whether it shows at first."""
    opacity: Fraction = 1.0
    """From 0 for unseen to 1."""
    fade: NonNegative = 0.2
    """Seconds that it takes to appear and to go."""
    layer: Annotated[Integer, Field(ge=-1000, le=1000)] = 0
    """Higher layers are drawn later. Within one: markers, prompts, panels, other widgets, dialogue, menus."""


class Hud:
    """A resource: every element of a world."""

    def __init__(self, world: World) -> None:
        self.visible = True
        """False draws none of it, for a clean picture. It still takes input."""
        self.gamepad = False
        """Whether key caps name gamepad controls. The window sets it to the device that was used last."""
        self.key_labels: dict[str, str] = {}
        """What key caps show in place of a key's name. The window sets it from the keyboard's layout."""
        self._elements: dict[Element, None] = {}
        self._in_order: list[Element] | None = []

    @property
    def elements(self) -> list["Element"]:
        """From the back to the front."""
        if self._in_order is None:
            self._in_order = sorted(self._elements, key=lambda e: (e.layer, e.rank, e.entity.id))
        return self._in_order

    def add(self, element: "Element") -> None:
        self._elements[element], self._in_order = None, None

    def remove(self, element: "Element") -> None:
        del self._elements[element]
        self._in_order = None


class Fade:
    """A level from 0 to 1 that is worked out from the tick, so that no system has to step it."""

    def __init__(self, world: World, seconds: float, on: bool) -> None:
        self._world, self.seconds, self.on = world, seconds, on
        self._level, self._since = float(on), world.tick

    @property
    def level(self) -> float:
        moved = (self._world.tick - self._since) * TICK_SECONDS / self.seconds if self.seconds else 1.0
        moved = max(moved, 0.0)  # opening a save may turn the clock back
        return min(self._level + moved, 1.0) if self.on else max(self._level - moved, 0.0)

    @property
    def eased(self) -> float:
        if self._level == self.on:
            return self._level
        level = self.level
        return level * level * (3 - 2 * level)

    def turn(self, on: bool) -> None:
        if on != self.on:
            self._level, self._since, self.on = self.level, self._world.tick, on

    def settle(self, on: bool) -> None:
        """At once."""
        self._level, self.on = float(on), on


class Element(Component):
    schema: ClassVar[type[Config]] = ElementConfig
    edits_in_place: ClassVar[bool] = True
    rank: ClassVar[int]
    """Its kind's place in the drawing order of a layer."""

    _visible: bool = setting()
    opacity: float = setting(tidy=share)
    layer: int = setting()

    def __init__(self, entity: Entity, config: ElementConfig) -> None:
        super().__init__(entity, config)
        self.world = entity.world
        self.fade = Fade(self.world, config.fade, config.visible)
        self.world.resource(Hud).add(self)

    @property
    def visible(self) -> bool:
        """Assign it to fade in or out."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._show(self.fields["visible"].checked(visible) if isinstance(visible, str) else bool(visible))

    @property
    def changing(self) -> tuple[str, ...]:
        """The keys that a save holds, beside those that every element has."""
        return tuple(key for key in self._kept if key not in Element.fields)

    @property
    def alpha(self) -> float:
        """How much of it is seen now."""
        return (eased := self.fade.eased) and self.opacity * eased

    def changed(self, keys: Collection[str]) -> None:
        if "visible" in keys:
            self.fade.settle(self._visible)
        if "layer" in keys:
            self.world.resource(Hud).add(self)

    def detach(self) -> None:
        self.world.resource(Hud).remove(self)

    def _show(self, visible: bool) -> None:
        self._turn(visible)

    def _turn(self, visible: bool) -> None:
        self._visible = visible
        self.fade.turn(visible)
