"""Keyboard, mouse and gamepads as the named controls that scenes bind."""

import math
from collections import defaultdict
from collections.abc import Mapping

from engine.ecs.bindings import KEYS, Binding
from engine.ecs.input import Input
from engine.platform.sdl import pygame, sdl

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
_US_SIGNS = {"minus": "-", "equals": "=", "comma": ",", "period": ".", "slash": "/", "backslash": "\\"}
_US_SIGNS |= {"semicolon": ";", "quote": "'", "backquote": "`", "left_bracket": "[", "right_bracket": "]"}
_END_OF_LATIN = 0x250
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


def key_labels() -> dict[str, str]:
    """What this keyboard has printed on the keys where it differs from a US one: on AZERTY, `w` is "Z".

    Digits are left out, as are letters of other scripts than Latin: such keys have the US sign on them as well.
    """
    labels = {}
    for scancode, key in _KEYS.items():
        code = sdl().SDL_GetKeyFromScancode(scancode)
        sign = chr(code) if 0 < code < _END_OF_LATIN else ""
        if sign.strip() and sign.isprintable() and not key.isdigit() and sign != _US_SIGNS.get(key, key):
            labels[key] = sign.upper() if len(sign.upper()) == 1 else sign
    return labels


class Devices:
    """Gathers events until a tick takes them, so that no tap or motion is lost between ticks."""

    def __init__(self) -> None:
        self._down: defaultdict[int | None, set[str]] = defaultdict(set)
        """By gamepad, and under None for the keyboard and mouse."""
        self._tapped: set[str] = set()
        self._axes: defaultdict[int | None, dict[int, float]] = defaultdict(dict)
        self._mouse_x = self._mouse_y = self._wheel = 0.0

    def handle(self, event: pygame.Event) -> None:
        pad = event.dict.get("instance_id")
        match event.type:
            case pygame.KEYDOWN | pygame.KEYUP:
                self._switch(_KEYS.get(event.scancode), event.type == pygame.KEYDOWN)
            case pygame.MOUSEBUTTONDOWN | pygame.MOUSEBUTTONUP:
                self._switch(_MOUSE_BUTTONS.get(event.button), event.type == pygame.MOUSEBUTTONDOWN)
            case pygame.CONTROLLERBUTTONDOWN | pygame.CONTROLLERBUTTONUP:
                self._switch(_PAD_BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN, pad)
            case pygame.CONTROLLERAXISMOTION:
                self._axes[pad][event.axis] = event.value / 32767
            case pygame.MOUSEMOTION:
                self._mouse_x, self._mouse_y = self._mouse_x + event.rel[0], self._mouse_y + event.rel[1]
            case pygame.MOUSEWHEEL:
                self._wheel += event.precise_y
            case pygame.CONTROLLERDEVICEREMOVED:
                self._down.pop(pad, None)
                self._axes.pop(pad, None)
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

    def _switch(self, control: str | None, down: bool, pad: int | None = None) -> None:
        if control and down:
            self._down[pad].add(control)
            self._tapped.add(control)
        elif control:
            self._down[pad].discard(control)

    def _levels(self, ticks: int) -> dict[str, float]:
        levels = dict.fromkeys(self._tapped.union(*self._down.values()), 1.0)
        pixels, wheel = MOUSE_PIXELS_PER_TICK * ticks, self._wheel * WHEEL_TICKS_PER_NOTCH / ticks
        levels |= _four_ways("mouse_move", self._mouse_x / pixels, self._mouse_y / pixels)
        levels |= {"wheel_up": max(wheel, 0), "wheel_down": max(-wheel, 0)}
        for axes in self._axes.values():
            levels |= {name: max(level, levels.get(name, 0.0)) for name, level in _pad_levels(axes).items()}
        return levels


def _pad_levels(axes: Mapping[int, float]) -> dict[str, float]:
    levels = {name: _past(axes.get(axis, 0.0), TRIGGER_DEAD_ZONE) for name, axis in _TRIGGERS.items()}
    for stick, pair in _STICKS.items():
        x, y = (axes.get(axis, 0.0) for axis in pair)
        gain = _past(math.hypot(x, y), STICK_DEAD_ZONE) / max(math.hypot(x, y), STICK_DEAD_ZONE)
        levels |= _four_ways(stick, x * gain, y * gain)
    return levels


def _past(amount: float, dead_zone: float) -> float:
    """From 0 at the edge of the dead zone to 1."""
    return min(max(amount - dead_zone, 0) / (1 - dead_zone), 1)


def _four_ways(name: str, right: float, down: float) -> dict[str, float]:
    return {
        f"{name}_{way}": max(v, 0) for way, v in (("left", -right), ("right", right), ("up", -down), ("down", down))
    }
