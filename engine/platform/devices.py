"""Keyboard, mouse and gamepads as the named controls that scenes bind."""

import math
from collections.abc import Mapping

from engine.ecs.bindings import KEYS, Binding
from engine.ecs.input import Input
from engine.platform.sdl import pygame

MOUSE_PIXELS_PER_TICK = 24.0
"""Moving the mouse this fast equals a stick pushed all the way."""
WHEEL_TICKS_PER_NOTCH = 6.0
STICK_DEAD_ZONE = 0.2
TRIGGER_DEAD_ZONE = 0.1

_SDL_KEY_NAMES = {
    "enter": "RETURN",
    "quote": "APOSTROPHE",
    "backquote": "GRAVE",
    **{f"{side}_{key}": f"{side[0]}{key}" for side in ("left", "right") for key in ("shift", "ctrl", "alt")},
}
# By position, so that W, A, S and D lie under the same fingers on every layout.
_KEYS = {getattr(pygame, "KSCAN_" + _SDL_KEY_NAMES.get(key, key).replace("_", "").upper()): key for key in KEYS}
_MOUSE_BUTTONS = {1: "mouse_left", 2: "mouse_middle", 3: "mouse_right"}
_PAD_BUTTONS = {
    getattr(pygame, f"CONTROLLER_BUTTON_{sdl_name.upper()}"): name
    for sdl_name, name in {
        **{button: f"pad_{button}" for button in ("a", "b", "x", "y", "start", "back")},
        **{f"dpad_{way}": f"pad_{way}" for way in ("left", "right", "up", "down")},
        **{f"{side}shoulder": f"{side}_bumper" for side in ("left", "right")},
        **{f"{side}stick": f"{side}_stick_click" for side in ("left", "right")},
    }.items()
}
_STICKS = {
    "left_stick": (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY),
    "right_stick": (pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY),
}
_TRIGGERS = {"left_trigger": pygame.CONTROLLER_AXIS_TRIGGERLEFT, "right_trigger": pygame.CONTROLLER_AXIS_TRIGGERRIGHT}


class Devices:
    """Gathers events until a tick takes them, so that no tap or motion is lost between ticks."""

    def __init__(self) -> None:
        self._down: set[str] = set()
        self._tapped: set[str] = set()
        self._axes: dict[int, float] = {}
        self._mouse_x = self._mouse_y = self._wheel = 0.0

    def handle(self, event: pygame.Event) -> None:
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                self._switch(_KEYS.get(event.scancode), event.type == pygame.KEYDOWN)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._switch(_MOUSE_BUTTONS.get(event.button), event.type == pygame.MOUSEBUTTONDOWN)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                self._switch(_PAD_BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN)
            case pygame.CONTROLLERAXISMOTION:
                self._axes[event.axis] = event.value / 32767
            case pygame.MOUSEMOTION:
                self._mouse_x, self._mouse_y = self._mouse_x + event.rel[0], self._mouse_y + event.rel[1]
            case pygame.MOUSEWHEEL:
                self._wheel += event.precise_y
            case pygame.CONTROLLERDEVICEREMOVED:
                self._down -= set(_PAD_BUTTONS.values())
                self._axes.clear()
            case pygame.WINDOWFOCUSLOST:
                self._down.clear()
                self._axes.clear()

    def drive(self, actions: Input, bindings: Mapping[str, Binding], ticks: int) -> None:
        """Set `actions` for the next `ticks` ticks, over which motion so far is spread."""
        levels = self._levels(ticks)
        actions.hold(**{name: binding.read(levels) for name, binding in bindings.items()})
        for name, binding in bindings.items():
            if self._tapped.intersection(binding.positive) and not binding.negative:
                actions.press(name)  # a new press even if the button never seemed to be up
        self._tapped.clear()
        self._mouse_x = self._mouse_y = self._wheel = 0.0

    def _switch(self, control: str | None, down: bool) -> None:
        if control and down:
            self._down.add(control)
            self._tapped.add(control)
        elif control:
            self._down.discard(control)

    def _levels(self, ticks: int) -> dict[str, float]:
        levels = dict.fromkeys(self._down | self._tapped, 1.0)
        pixels, wheel = MOUSE_PIXELS_PER_TICK * ticks, self._wheel * WHEEL_TICKS_PER_NOTCH / ticks
        levels |= _four_ways("mouse_move", self._mouse_x / pixels, self._mouse_y / pixels)
        levels |= {"wheel_up": max(wheel, 0), "wheel_down": max(-wheel, 0)}
        for stick, axes in _STICKS.items():
            x, y = (self._axes.get(axis, 0.0) for axis in axes)
            gain = _past(math.hypot(x, y), STICK_DEAD_ZONE) / max(math.hypot(x, y), STICK_DEAD_ZONE)
            levels |= _four_ways(stick, x * gain, y * gain)
        return levels | {name: _past(self._axes.get(axis, 0.0), TRIGGER_DEAD_ZONE) for name, axis in _TRIGGERS.items()}


def _past(amount: float, dead_zone: float) -> float:
    """From 0 at the edge of the dead zone to 1."""
    return min(max(amount - dead_zone, 0) / (1 - dead_zone), 1)


def _four_ways(name: str, right: float, down: float) -> dict[str, float]:
    return {
        f"{name}_{way}": max(v, 0) for way, v in (("left", -right), ("right", right), ("up", -down), ("down", down))
    }
