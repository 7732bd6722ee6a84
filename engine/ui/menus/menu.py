"""The `menu` component, and the list of those that are open."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from engine.config.values import NonNegative
from engine.core.errors import located, unknown
from engine.ecs.component import Resource
from engine.ecs.fields import setting, state
from engine.ecs.saving import Saved
from engine.ecs.world import Entity, World
from engine.ui.actions import check_action
from engine.ui.attributes import caption
from engine.ui.element import Element, Fade
from engine.ui.menus.config import (
    ButtonConfig,
    ChoiceConfig,
    HeadingConfig,
    ItemConfig,
    MenuConfig,
    SliderConfig,
    ToggleConfig,
    Value,
)
from engine.ui.menus.geometry import Geometry
from engine.ui.theme import Theme

PAUSE_DIM = 0.45


class Item:
    """`menu["volume"]`. Assigning `value`, `text` or `enabled` emits no event."""

    __slots__ = ("_text", "_value", "config", "enabled", "name")

    def __init__(self, config: ItemConfig) -> None:
        self.config, self.name = config, config.key
        self.text, self.enabled, self._value = config.caption, config.enabled, config.first_value()

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: object) -> None:
        self._text = caption(text, "text")

    @property
    def value(self) -> Any:
        """A toggle's boolean, a slider's number or a choice's option."""
        return self._value

    @value.setter
    def value(self, value: Value) -> None:
        self._value = self.config.checked(value)

    @property
    def usable(self) -> bool:
        return self.enabled and not isinstance(self.config, HeadingConfig)

    def changes(self) -> Saved:
        """How it differs from the scene."""
        written = {"text": self.config.caption, "enabled": self.config.enabled, "value": self.config.first_value()}
        return {name: getattr(self, name) for name, value in written.items() if getattr(self, name) != value}


class Menu(Element):
    """Emits `menu_opened`, `menu_closed`, `menu_moved` (item), `menu_pressed` (item), `menu_changed` (item, value)."""

    schema, rank, edits_in_place = MenuConfig, 5, False

    title: str = setting(tidy=caption)
    focus: Annotated[int, Field(ge=0)] = state(0)
    """The index of the item in focus."""
    scroll: NonNegative = state(0.0)
    """How many items are above the top row."""
    opener: Element | None = state()
    """The menu that it stands in for, as a sub-menu."""

    def __init__(self, entity: Entity, config: MenuConfig) -> None:
        if config.action:
            check_action(entity.world, config.action, config.where("action"))
        super().__init__(entity, config)
        self.config = config
        self.items = [Item(item) for item in config.items]
        self.geometry = Geometry(config, self.world.setting(Theme).margin)
        self.dim = PAUSE_DIM * config.pause if config.dim is None else config.dim
        self.focus = self._first_usable()
        self.uncovered = Fade(self.world, config.fade, True)
        self._by_name = {item.name: item for item in reversed(self.items)}
        self._menus = self.world.resource(Menus)
        self._menus.add(self)
        self.world.events.declared.update(item.event for item in config.items if item.event)

    def __getitem__(self, name: str) -> Item:
        if name not in self._by_name:
            raise unknown("menu item", name, self._by_name)
        return self._by_name[name]

    @property
    def values(self) -> dict[str, Value]:
        """Of every toggle, choice and slider, by name."""
        return {item.name: item.value for item in self.items if item.value is not None}

    @property
    def focused(self) -> Item:
        return self.items[self.focus]

    @property
    def top(self) -> int:
        """The index of the first item that shows."""
        return round(self.scroll)

    @property
    def alpha(self) -> float:
        return super().alpha * self.uncovered.eased

    def open(self, opener: "Menu | None" = None) -> None:
        """With the first item in focus. `opener` is hidden until this closes."""
        if not self.visible:
            self.opener = opener if opener and opener.visible else None
            self.focus, self.scroll = self._first_usable(), 0.0
            self._turn(True)
            self._menus.arrange([*self._menus.open, self])
            self.world.events.emit("menu_opened", self.entity)

    def close(self) -> None:
        """Its sub-menus close too."""
        if self.visible:
            self._turn(False)
            for menu in [menu for menu in self._menus.open if menu.opener is self]:
                menu.close()
            self._menus.arrange([menu for menu in self._menus.open if menu is not self])
            self.world.events.emit("menu_closed", self.entity)

    def move_focus(self, way: int) -> None:
        """To the next usable item, down for 1 and up for -1, round the ends."""
        onward = ((self.focus + way * step) % len(self.items) for step in range(1, len(self.items) + 1))
        self.focus_on(next((index for index in onward if self.items[index].usable), self.focus))
        above = self.focus - (self.focus > 0 and not self.items[self.focus - 1].usable)
        self.scroll_to(max(min(self.top, above), self.focus - self.geometry.rows + 1))

    def focus_on(self, index: int) -> None:
        if index != self.focus and self.items[index].usable:
            self.focus = index
            self.world.events.emit("menu_moved", self.entity, item=self.focused.name)

    def scroll_to(self, top: float) -> None:
        self.scroll = min(max(top, 0.0), float(len(self.items) - self.geometry.rows))

    def press(self, item: Item) -> None:
        """As if the player had."""
        config = item.config
        if isinstance(config, ButtonConfig) and item.usable:
            self._announce("menu_pressed", item)
            if config.close:
                self.close()
            if config.open and (entity := self.world.names.get(config.open)) and (menu := entity.get(Menu)):
                menu.open(self)
        elif not isinstance(config, SliderConfig):
            self.nudge(item, 1)

    def nudge(self, item: Item, way: int) -> None:
        """To its next value for 1, or the one before for -1."""
        match item.config:
            case ToggleConfig():
                self.change(item, not item.value)
            case ChoiceConfig(options=options):
                self.change(item, options[(options.index(item.value) + way) % len(options)])
            case SliderConfig(stride=stride):
                self.change(item, item.value + way * stride)

    def change(self, item: Item, value: Value) -> None:
        """As if the player had."""
        if item.usable and item.config.checked(value) != item.value:
            item.value = value
            self._announce("menu_changed", item, value=item.value)

    def saved(self) -> Saved:
        changed = {item.name: changes for item in self.items if (changes := item.changes())}
        return super().saved() | ({"items": changed} if changed else {})

    def changed(self, keys: Collection[str]) -> None:
        super().changed(keys)
        last, lowest = len(self.items) - 1, len(self.items) - self.geometry.rows
        if self.focus > last or self.scroll > lowest:
            self._write(
                {self.fields["focus"]: min(self.focus, last), self.fields["scroll"]: min(self.scroll, float(lowest))}
            )

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        for name, changes in dict(saved.get("items", {})).items():
            for attribute in {"text", "enabled", "value"} & set(changes) if name in self._by_name else ():
                setattr(self[name], attribute, changes[attribute])

    def detach(self) -> None:
        self.close()
        self._menus.all.remove(self)
        super().detach()

    def _show(self, visible: bool) -> None:
        self.open() if visible else self.close()

    def _first_usable(self) -> int:
        return next((index for index, item in enumerate(self.items) if item.usable), 0)

    def _announce(self, event: str, item: Item, **data: Any) -> None:
        for name in filter(None, (event, item.config.event)):
            self.world.events.emit(name, self.entity, item=item.name, **data)


class Menus(Resource):
    """A resource: every menu, and which are open."""

    saved_as = "menus"
    _open: list[Menu | None] = state([])

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.all: list[Menu] = []
        self.pausing = False

    @property
    def open(self) -> list[Menu]:
        """The one that has the keys comes last."""
        return self._open  # type: ignore[return-value]

    @property
    def showing(self) -> list[Menu]:
        """Those that are open, and that no sub-menu stands in for."""
        return [menu for menu in self.open if menu.uncovered.on]

    @property
    def active(self) -> Menu | None:
        return next(reversed(self.showing), None) if self._open else None

    def add(self, menu: Menu) -> None:
        self.all.append(menu)
        if menu.visible:
            self.arrange([*self.open, menu])

    def activate(self, menu: Menu) -> None:
        self.arrange([*(other for other in self.open if other is not menu), menu])

    def arrange(self, menus: list[Menu]) -> None:
        self._open = list(menus)
        for menu in (menu for menu in menus if menu.visible):
            menu.uncovered.turn(not any(other.opener is menu for other in menus))
        if (pausing := any(menu.config.pause for menu in menus)) != self.pausing:
            self.pausing = self._world.paused = pausing

    def changed(self, keys: Collection[str]) -> None:
        """Each menu has restored whether it is open. This adds their order."""
        ordered = [menu for menu in dict.fromkeys(self._open) if menu and menu.visible]
        for place, menu in enumerate(ordered):
            menu.opener = menu.opener if menu.opener in ordered[:place] else None
        self.arrange([*(menu for menu in self.all if menu.visible and menu not in ordered), *ordered])


def check_submenus(entity: Entity, config: MenuConfig) -> None:
    for item in config.items:
        if isinstance(item, ButtonConfig) and item.open:
            with located(item.where("open")):
                entity.world.find(item.open).require(Menu, "menu")
