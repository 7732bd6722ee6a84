"""What this folder adds to a scene."""

from functools import partial
from typing import Any

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity, World
from engine.ui.actions import declare_actions
from engine.ui.dialogue import Dialogue, DialogueConfig, Talk
from engine.ui.element import Hud
from engine.ui.markers import Marker, MarkerConfig
from engine.ui.menus.config import MenuConfig
from engine.ui.menus.driver import MenuDriver
from engine.ui.menus.menu import Menu, Menus, check_submenus
from engine.ui.players import Players
from engine.ui.prompt import Prompt, PromptConfig, Prompts
from engine.ui.theme import Theme
from engine.ui.widgets import (
    Bar,
    BarConfig,
    Hints,
    HintsConfig,
    Image,
    ImageConfig,
    Panel,
    PanelConfig,
    Text,
    TextConfig,
    Widget,
    WidgetConfig,
    put_inside,
)

_WIDGETS: dict[str, tuple[Any, Any]] = {
    "panel": (PanelConfig, Panel),
    "text": (TextConfig, Text),
    "image": (ImageConfig, Image),
    "bar": (BarConfig, Bar),
    "hints": (HintsConfig, Hints),
}


def update_hud(world: World) -> None:
    """Who has the player's attention is settled first, so that one press never does two things."""
    players = world.resource(Players)
    if not (world.resource(Hud).elements or players.held):
        return
    menus, talk = world.resource(Menus), world.resource(Talk)
    in_menu = bool(menus.open)
    busy = in_menu or talk.waits_for_player
    players.hold(busy)
    world.resource(MenuDriver).update()
    if talk.current and not world.paused:
        talk.current.update(listening=not in_menu)
    world.resource(Prompts).update(busy or world.paused)


def _link(kind: type[Widget], entity: Entity, config: WidgetConfig) -> None:
    put_inside(entity[kind], config)


def plugin(registry: Registry) -> None:
    registry.setting("theme", Theme, lambda world, _: declare_actions(world))
    for key, (schema, kind) in _WIDGETS.items():
        registry.component(key, schema, kind)
        registry.build_step(key, partial(_link, kind))
    registry.component("marker", MarkerConfig, Marker)
    registry.component("prompt", PromptConfig, Prompt)
    registry.component("dialogue", DialogueConfig, Dialogue)
    registry.component("menu", MenuConfig, Menu)
    registry.build_step("menu", check_submenus)
    registry.system(Phase.INPUT, update_hud, in_pause=True)
