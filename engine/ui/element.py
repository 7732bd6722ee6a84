"""What everything on the HUD shares: being listed for drawing, and fading in and out."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Boolean, Fraction, Integer, NonNegative
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.rows import finite
from engine.ecs.world import Entity, World
from engine.ui.values import printable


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
        return min(self._level + moved, 1.0) if self.on else max(self._level - moved, 0.0)

    @property
    def eased(self) -> float:
        level = self.level
        return level * level * (3 - 2 * level)

    def turn(self, on: bool) -> None:
        if on != self.on:
            self._level, self._since, self.on = self.level, self._world.tick, on


class Share:
    """An attribute that keeps what it is given between 0 and 1."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, element: Any, owner: type) -> float:
        return self if element is None else vars(element)[self._name]  # type: ignore[return-value]

    def __set__(self, element: Any, value: float) -> None:
        vars(element)[self._name] = min(max(float(finite(value, self._name)), 0.0), 1.0)


class Caption:
    """An attribute that turns whatever it is given into text that is safe to show."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, element: Any, owner: type) -> str:
        return self if element is None else vars(element)[self._name]  # type: ignore[return-value]

    def __set__(self, element: Any, value: object) -> None:
        vars(element)[self._name] = printable(value)


class Element:
    rank: ClassVar[int]
    """Its kind's place in the drawing order of a layer."""
    changing: ClassVar[tuple[str, ...]] = ()
    """The attributes that make up its state, beside visibility and opacity."""

    opacity = Share()

    def __init__(self, entity: Entity, config: ElementConfig) -> None:
        self.entity, self.world = entity, entity.world
        self.opacity, self.layer = config.opacity, config.layer
        self.fade = Fade(self.world, config.fade, config.visible)
        self.world.resource(Hud).add(self)

    @property
    def visible(self) -> bool:
        """Assign it to fade in or out."""
        return self.fade.on

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._show(bool(visible))

    @property
    def alpha(self) -> float:
        """How much of it is seen now."""
        return self.opacity * self.fade.eased

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("visible", "opacity", *self.changing)}

    def detach(self) -> None:
        self.world.resource(Hud).remove(self)

    def _show(self, visible: bool) -> None:
        self.fade.turn(visible)
