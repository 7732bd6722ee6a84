"""The input actions that the HUD reads, and the names that it shows for controls."""

from collections.abc import Mapping
from functools import cache

from engine.core.errors import DataError, Location, unknown
from engine.ecs.bindings import GAMEPAD, Binding, InputSettings
from engine.ecs.world import World

POINTER = "pointer"
"""A vector that no control is bound to: the mouse's place in the stage's points, or (0, 0) for nowhere."""

_WASD = {"up": "w", "left": "a", "down": "s", "right": "d"}
DEFAULTS = {
    **{f"menu_{way}": [way, key, f"pad_{way}", f"left_stick_{way}"] for way, key in _WASD.items()},
    "menu_confirm": ["enter", "space", "pad_a"],
    "menu_back": ["escape", "backspace", "pad_b"],
    "menu_switch": ["tab", "left_bumper", "right_bumper"],
    "menu_scroll": {"positive": "wheel_down", "negative": "wheel_up"},
    "click": "mouse_left",
    "pause": ["escape", "pad_start"],
    "interact": ["e", "pad_x"],
}
_LABELS = {
    **{f"{side}_{key}": key.title() for side in ("left", "right") for key in ("shift", "ctrl", "alt")},
    **{f"{side}_{part}": (side[0] + part[0]).upper() for side in ("left", "right") for part in ("bumper", "trigger")},
    **{f"{side}_stick_{way}": f"{side.title()} stick" for side in ("left", "right") for way in _WASD},
    **{f"mouse_move_{way}": "Mouse" for way in _WASD},
    **{f"pad_{way}": f"D-pad {way}" for way in _WASD},
    "left_stick_click": "L3",
    "right_stick_click": "R3",
    "wheel_up": "Wheel",
    "wheel_down": "Wheel",
    "mouse_left": "Click",
    "mouse_right": "Right click",
    "mouse_middle": "Middle click",
    "escape": "Esc",
}


@cache
def default_bindings() -> dict[str, Binding]:
    return {name: Binding.parse(binding) for name, binding in DEFAULTS.items()}


def declare_actions(world: World) -> None:
    """They join the scene's `input` section, whose own bindings of the same names win."""
    settings = world.setting(InputSettings)
    for name, binding in settings.actions.items():
        if name == POINTER:
            raise DataError("`pointer` is the mouse's place, and cannot be bound", settings.where("actions", name))
        if name in DEFAULTS and binding.is_vector:
            raise DataError(f"`{name}` is bound with a list of controls", settings.where("actions", name))
    world.settings[InputSettings] = settings.model_copy(update={"actions": default_bindings() | settings.actions})
    world.input.is_vector |= dict.fromkeys(DEFAULTS, False) | {POINTER: True}


def check_action(world: World, name: str, location: Location | None, button: bool = True) -> None:
    known = [action for action, is_vector in world.input.is_vector.items() if not (button and is_vector)]
    if name not in known:
        raise unknown("button action" if button else "input action", name, known, location)


def binding_of(world: World, action: str) -> Binding | None:
    return world.setting(InputSettings).actions.get(action) or _built_in_bindings().get(action)


@cache
def _built_in_bindings() -> dict[str, Binding]:
    return InputSettings.parse({}).bindings()


def control_labels(binding: Binding, gamepad: bool, key_labels: Mapping[str, str]) -> list[str]:
    """What to print on key caps: the first control of each direction, from the device in use if that has one."""
    sides = (binding.up, binding.left, binding.down, binding.right, binding.positive, binding.negative)
    controls = [min(side, key=lambda control: (control in GAMEPAD) != gamepad) for side in sides if side]
    return list(dict.fromkeys(key_labels.get(control) or _label(control) for control in controls))


def _label(control: str) -> str:
    return _LABELS.get(control) or control.removeprefix("pad_").replace("_", " ").capitalize()
