"""What the window does for a world's HUD and sounds."""

from engine.audio.sounds import Sounds
from engine.ecs.bindings import Binding, InputSettings
from engine.ecs.events import Event
from engine.ecs.world import World
from engine.platform.sdl import pygame
from engine.platform.sound import Speaker
from engine.platform.window import Window
from engine.ui.actions import POINTER, default_bindings
from engine.ui.element import Hud
from engine.ui.layout import to_stage
from engine.ui.menus.menu import Menus

QUIT = "quit"
"""The event that closes the window."""
STICK_NOISE = 12_000


class Interface:
    def __init__(self, window: Window) -> None:
        self.window, self.speaker = window, Speaker()
        self._mouse: tuple[float, float] | None = None
        self._gamepad = False

    def handle(self, event: pygame.Event, world: World) -> None:
        match event.type:
            case pygame.MOUSEMOTION | pygame.MOUSEBUTTONDOWN:
                self._mouse, self._gamepad = event.dict.get("pos"), False
            case pygame.KEYDOWN:
                self._gamepad = False
                self.window.closing |= event.key == pygame.K_ESCAPE and not uses_escape(world)
            case pygame.CONTROLLERBUTTONDOWN:
                self._gamepad = True
            case pygame.CONTROLLERAXISMOTION:
                self._gamepad |= abs(event.value) > STICK_NOISE

    def drive(self, world: World) -> None:
        """After the devices have set the coming ticks' input. Over a menu, the mouse points instead of looking."""
        if not world.events.handles(QUIT, self._quit):
            world.events.on(QUIT, self._quit)
        hud = world.resource(Hud)
        hud.gamepad, hud.key_labels = self._gamepad, self.window.key_labels
        world.input.release(POINTER)
        if frees_mouse(world):
            world.input.release("look", "zoom")
            if self._mouse is not None:
                x, y = to_stage(self.window.to_pixels(self._mouse), self.window.drawable_size)
                world.input.hold(pointer=(round(x, 1), round(y, 1)))

    def after_ticks(self, world: World) -> None:
        self.speaker.update(world.resource(Sounds))

    def _quit(self, _: Event) -> None:
        self.window.closing = True


def frees_mouse(world: World) -> bool:
    return bool(world.resource(Menus).open)


def uses_escape(world: World) -> bool:
    """Whether the scene has a use for Escape. If it has none, that key closes the window."""
    menus, actions = world.resource(Menus), world.setting(InputSettings).actions
    in_use = {menu.config.action for menu in menus.all} | {"menu_back" for menu in menus.open if menu.config.closable}
    defaults: dict[str, Binding] = default_bindings()
    return any(
        "escape" in binding.positive and (name in in_use or binding is not defaults.get(name))
        for name, binding in actions.items()
    )
