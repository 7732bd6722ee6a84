"""The scene's `input` section: which keys, mouse and gamepad controls drive each action."""

import string
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, TypeAlias

from pydantic import BeforeValidator, Field, model_validator

from engine.config.nodes import location_of
from engine.config.schema import Config
from engine.config.values import Name, listed, read_name
from engine.core.errors import DataError, unknown
from engine.ecs.input import ActionValue
from engine.ecs.plugins import Registry
from engine.ecs.world import World

_DIRECTIONS = ("left", "right", "up", "down")
KEYS = (
    *string.ascii_lowercase,
    *string.digits,
    *(f"f{number}" for number in range(1, 13)),
    *_DIRECTIONS,
    *(f"{side}_{key}" for side in ("left", "right") for key in ("shift", "ctrl", "alt", "bracket")),
    *("space", "enter", "escape", "tab", "backspace", "insert", "delete", "home", "end", "page_up", "page_down"),
    *("minus", "equals", "comma", "period", "slash", "backslash", "semicolon", "quote", "backquote"),
)
MOUSE = (
    "mouse_left",
    "mouse_middle",
    "mouse_right",
    "wheel_up",
    "wheel_down",
    *(f"mouse_move_{way}" for way in _DIRECTIONS),
)
GAMEPAD = (
    *(f"pad_{button}" for button in ("a", "b", "x", "y", "start", "back", *_DIRECTIONS)),
    *(f"{side}_{part}" for side in ("left", "right") for part in ("bumper", "trigger", "stick_click")),
    *(f"{side}_stick_{way}" for side in ("left", "right") for way in _DIRECTIONS),
)
CONTROLS = (*KEYS, *MOUSE, *GAMEPAD)
"""Each reads 0 at rest and 1 when fully pressed. Mouse and wheel motion are rates, and may pass 1."""


def _read_control(value: Any) -> str:
    name = read_name(value).lower().replace(" ", "_")
    if name not in CONTROLS:
        raise unknown("control", name, CONTROLS, location_of(value))
    return name


Controls: TypeAlias = Annotated[
    tuple[Annotated[str, BeforeValidator(_read_control)], ...],
    BeforeValidator(listed, json_schema_input_type=str | list[str]),
]


class Binding(Config):
    """A button or axis (`positive`, `negative`), or a vector (`left`, `right`, `up`, `down`)."""

    shorthand: ClassVar[str] = "positive"

    positive: Controls = ()
    """Controls that press the button, or push the axis towards 1."""
    negative: Controls = ()
    """Controls that push the axis towards -1."""
    left: Controls = ()
    """Controls for -x."""
    right: Controls = ()
    """Controls for +x."""
    up: Controls = ()
    """Controls for +y."""
    down: Controls = ()
    """Controls for -y."""

    @property
    def is_vector(self) -> bool:
        return bool(self.left or self.right or self.up or self.down)

    @model_validator(mode="after")
    def _one_kind(self) -> "Binding":
        if self.is_vector and (self.positive or self.negative):
            raise ValueError("an action takes `positive` and `negative`, or the four directions, not both")
        return self

    def read(self, levels: Mapping[str, float]) -> ActionValue:
        """The action's value, given the level of each control that is not at rest."""

        def level(controls: tuple[str, ...]) -> float:
            return max([levels.get(control, 0.0) for control in controls]) if controls else 0.0

        if self.is_vector:
            return level(self.right) - level(self.left), level(self.up) - level(self.down)
        return level(self.positive) - level(self.negative)


_MOVE_KEYS = {"left": "a", "right": "d", "up": "w", "down": "s"}
_DEFAULTS = {
    "move": {way: [_MOVE_KEYS[way], way, f"left_stick_{way}"] for way in _DIRECTIONS},
    "look": {way: [f"mouse_move_{way}", f"right_stick_{way}"] for way in _DIRECTIONS},
    "zoom": {"positive": ["wheel_up", "pad_up"], "negative": ["wheel_down", "pad_down"]},
    "run": ["left_shift", "right_shift", "right_trigger"],
    "jump": ["space", "pad_a"],
}


class InputSettings(Config):
    """What the player can do, and with which controls."""

    actions: dict[Name, Binding] = Field(default_factory=dict)
    """Actions to add, or to bind afresh. `move`, `look`, `zoom`, `run` and `jump` always exist."""

    def bindings(self) -> dict[str, Binding]:
        defaults = {name: Binding.parse(binding) for name, binding in _DEFAULTS.items()}
        for name in self.actions.keys() & defaults.keys():
            if self.actions[name].is_vector != defaults[name].is_vector:
                form = "`left`, `right`, `up` and `down`" if defaults[name].is_vector else "a list of controls"
                raise DataError(f"`{name}` is bound with {form}", self.where("actions", name))
        return defaults | self.actions


def declare_actions(world: World, settings: InputSettings) -> None:
    world.input.is_vector = {name: binding.is_vector for name, binding in settings.bindings().items()}


def plugin(registry: Registry) -> None:
    registry.setting("input", InputSettings, declare_actions)
