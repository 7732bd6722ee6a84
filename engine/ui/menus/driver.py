"""Turns each tick's input actions into what happens in menus."""

from engine.ecs.component import Resource
from engine.ecs.fields import state
from engine.ecs.input import PRESSED_AGAIN
from engine.ecs.saving import Saved
from engine.ecs.world import World
from engine.ui.actions import POINTER
from engine.ui.layout import Pair
from engine.ui.menus.config import ChoiceConfig, SliderConfig
from engine.ui.menus.menu import Menu, Menus

PUSHED = 0.5
"""How far a stick must go to count as a press."""
REPEAT_DELAY, REPEAT_EVERY = 24, 5
"""Ticks."""
ROWS_PER_SCROLL = 1 / 3
"""A notch of the wheel adds up to 6 over its ticks."""
BACK_ARROW_SHARE = 0.3
SCROLL_BAR = -1

_WAYS = {"menu_up": (0, -1), "menu_down": (0, 1), "menu_left": (-1, 0), "menu_right": (1, 0)}


class MenuDriver(Resource):
    saved_as = "menu_driver"
    _repeating: str | None = state()
    _ticks_held: int = state(0)
    dragging: int | None = state()
    """The index of the active menu's slider that the pointer has hold of, or `SCROLL_BAR`."""

    def __init__(self, world: World) -> None:
        self._input, self._menus = world.input, world.resource(Menus)
        super().__init__(world)
        self.dragged: Menu | None = None

    def update(self) -> None:
        pressed, menus = self._input.pressed, self._menus
        if (menu := menus.active) is None:
            if self._repeating or self.dragging is not None:
                self._repeating = self.dragging = None
            if self._input.presses and (asked := self._asked_for(menus.all)):
                asked.open()
        elif pressed("menu_back") and menu.config.closable:
            menu.close()
        elif asked := self._asked_for(menus.showing):
            asked.close()
        elif pressed("menu_switch"):
            menus.activate(menus.showing[0])
        elif pressed("menu_confirm"):
            menu.press(menu.focused)
        else:
            self._steer(menu)
            self._point(menu)

    def menu_at(self, point: Pair) -> Menu | None:
        return next((menu for menu in reversed(self._menus.showing) if menu.geometry.panel.holds(point)), None)

    def restore(self, saved: Saved) -> None:
        """After `Menus`, which is the older resource."""
        super().restore(saved)
        self.dragged = menu = self._menus.active
        sliders = [i for i, item in enumerate(menu.items) if isinstance(item.config, SliderConfig)] if menu else []
        if self.dragging not in (SCROLL_BAR, *sliders):
            self.dragging = None

    def _asked_for(self, menus: list[Menu]) -> Menu | None:
        return next((menu for menu in menus if menu.config.action in self._input.presses), None)

    def _steer(self, menu: Menu) -> None:
        """A direction that was already held when the menu opened does nothing."""
        axis, before = self._input.axis, self._input.previous
        pushed = [way for way in _WAYS if axis(way) >= PUSHED]
        fresh = [way for way in pushed if axis(way) == PRESSED_AGAIN or before.get(way, 0.0) < PUSHED]  # type: ignore[operator]
        self._ticks_held += 1
        if fresh:
            self._repeating, self._ticks_held = max(fresh, key=axis), 0
        if self._repeating is None or self._repeating not in pushed:
            self._repeating = None
            return
        late = self._ticks_held - REPEAT_DELAY
        across, down = _WAYS[self._repeating]
        repeats = late >= 0 and late % REPEAT_EVERY == 0
        if down and (fresh or repeats):
            menu.move_focus(down)
        elif fresh or (repeats and isinstance(menu.focused.config, SliderConfig)):
            menu.nudge(menu.focused, across)

    def _point(self, active: Menu) -> None:
        point, scroll = self._input.vector(POINTER), self._input.axis("menu_scroll")
        clicked = self._input.pressed("click")
        if clicked or not self._input.held("click") or active is not self.dragged:
            self.dragging = None
        if self.dragging is not None:
            self._drag(active, point)
            return
        menu = self.menu_at(point) if self._input.held(POINTER) else active
        if menu and scroll:
            menu.scroll_to(menu.scroll + scroll * ROWS_PER_SCROLL)
        # A pointer that lies still, or has only just appeared, leaves the focus to the keys.
        moved = point != self._input.previous.get(POINTER, point)
        if menu and self._input.held(POINTER) and (moved or clicked or scroll):
            self._menus.activate(menu)
            if (slot := menu.geometry.slot_at(point)) is not None:
                menu.focus_on(menu.top + slot)
            if clicked:
                self._click(menu, slot, point)

    def _click(self, menu: Menu, slot: int | None, point: Pair) -> None:
        geometry = menu.geometry
        if slot is None:
            if geometry.scroll_bar.holds(point):
                self._grab(menu, SCROLL_BAR, point)
            return
        item, control = menu.items[menu.top + slot], geometry.control(slot)
        if isinstance(item.config, SliderConfig):
            if geometry.track(slot).inset(-geometry.em / 2, 0).holds(point):
                self._grab(menu, menu.top + slot, point)
        elif isinstance(item.config, ChoiceConfig) and control.holds(point):
            menu.nudge(item, -1 if point[0] < control.x + control.width * BACK_ARROW_SHARE else 1)
        else:
            menu.press(item)

    def _grab(self, menu: Menu, index: int, point: Pair) -> None:
        self.dragged, self.dragging = menu, index
        self._drag(menu, point)

    def _drag(self, menu: Menu, point: Pair) -> None:
        geometry = menu.geometry
        if self.dragging == SCROLL_BAR:
            share = (point[1] - geometry.scroll_bar.y) / geometry.scroll_bar.height
            menu.scroll_to(share * len(menu.items) - geometry.rows / 2)
        elif self.dragging is not None and self._input.held(POINTER):
            item, track = menu.items[self.dragging], geometry.track(0)
            assert isinstance(item.config, SliderConfig)
            menu.change(item, item.config.value_at(min(max((point[0] - track.x) / track.width, 0), 1)))
