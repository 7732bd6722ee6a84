"""What this folder adds to a scene."""

from functools import partial

from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity, World
from engine.ui.actions import declare_actions
from engine.ui.dialogue import Dialogue, Talk
from engine.ui.element import Hud
from engine.ui.markers import Marker
from engine.ui.menus.driver import MenuDriver
from engine.ui.menus.menu import Menu, Menus, check_submenus
from engine.ui.players import Players
from engine.ui.prompt import Prompt, Prompts
from engine.ui.theme import Theme
from engine.ui.widgets import (
    Bar,
    Hints,
    Image,
    Panel,
    Text,
    Widget,
    WidgetConfig,
    put_inside,
)

_WIDGETS: dict[str, type[Widget]] = {"panel": Panel, "text": Text, "image": Image, "bar": Bar, "hints": Hints}


def update_hud(world: World) -> None:
    """Who has the player's attention is settled first, so that one press never does two things."""
    players = world.resource(Players)
    if not world.resource(Hud).elements:
        players.hold(False)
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
    registry.setting("theme", Theme, lambda world, _: declare_actions(world), repeatable=True)
    for key, kind in _WIDGETS.items():
        registry.component(key, kind)
        registry.build_step(key, partial(_link, kind))
    registry.component("marker", Marker)
    registry.component("prompt", Prompt)
    registry.component("dialogue", Dialogue)
    registry.component("menu", Menu)
    registry.emits(*(f"dialogue_{what}" for what in ("started", "line", "typed", "ended")))
    registry.emits(*(f"menu_{what}" for what in ("opened", "closed", "moved", "pressed", "changed")))
    registry.build_step("menu", check_submenus)
    registry.system(Phase.INPUT, update_hud, in_pause=True)
