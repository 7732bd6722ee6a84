"""A component's public values, and which of them may be changed while the game runs."""

import inspect
import reprlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from engine.camera.camera import Camera
from engine.camera.follow import Follow
from engine.config.schema import Config
from engine.config.values import MAX_MAGNITUDE
from engine.core.errors import DataError
from engine.ecs.columns import Bounded
from engine.ecs.fields import Field as Declared
from engine.ecs.rows import Column
from engine.ecs.saving import is_frozen
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.physics.align import AlignToGround
from engine.physics.character import MAX_SPEED, Character
from engine.visuals.light import Light
from engine.visuals.material import Material

Range: TypeAlias = tuple[float, float]
Widget: TypeAlias = Literal["switch", "whole", "numbers", "color", "text"]

ANY: Range = (-MAX_MAGNITUDE, MAX_MAGNITUDE)
MAX_TEXT = 200

_PLUMBING = {"rows", "row", "record", "checked_row", "counters", "config", "world", "entity", "matrix", "quaternion"}
_PLUMBING |= {"looks_backward", "transform"}
_RANGES: dict[type, dict[str, Range | None]] = {
    AlignToGround: {"amount": (0, 1)},
    Camera: {"fov": (1, 170)},
    Character: {
        **dict.fromkeys(("walk_speed", "run_speed"), (0.01, MAX_SPEED)),
        **dict.fromkeys(("step_height", "jump_height"), (0, 1000)),
        **dict.fromkeys(("grounded", "sliding")),
    },
    Follow: {"yaw": ANY, "pitch": (-89, 89), "distance": (0.1, 1000), "height": (-1000, 1000)},
    Light: {"intensity": (0, 1000), "range": (0.01, 10_000)},
    Material: {"glow": (0, 1000)},
}
"""For built-in values that do not check what they are given. None marks a result of the tick, not an input to it."""


@dataclass(frozen=True)
class Field:
    name: str
    widget: Widget
    value: Any
    """A bool, an int, a list of one to four floats, or text."""
    limits: Range | None = None
    """None if it is only to be read."""


def components_of(entity: Entity) -> list[Any]:
    return list(entity.world.store.components(entity.id))


def fields_of(component: object) -> list[Field]:
    fields = []
    for name in dict.fromkeys(_names(component)):
        if name.startswith("_") or name in _PLUMBING:
            continue
        try:
            value = getattr(component, name)
        except Exception as error:  # a property is anyone's code, and looking must not end the game
            value = f"{type(error).__name__}: {error}"
        if shown := _shown(name, value):
            fields.append(Field(name, *shown, None if shown[0] == "text" else _limits(component, name)))
    return fields


def assign(component: object, field: Field, value: Any) -> str | None:
    """Returns why the value was refused, if it was. Numbers are held to the field's limits."""
    if field.limits is None:
        return f"{field.name} cannot be changed here"
    if field.widget != "switch":
        if not np.isfinite(value).all():
            return f"{field.name} must be finite"
        value = np.clip(value, *field.limits)
        before = getattr(component, field.name)
        if np.ndim(before) == 0:
            value = type(before)(value.item())
        elif not isinstance(before, np.ndarray) or field.widget == "color":
            value = (list if isinstance(before, list) else tuple)(value.tolist())
    try:
        if isinstance(component, Transform) and field.name == "position":
            component.teleport(value)
        else:
            setattr(component, field.name, value)
    except (ValueError, TypeError, AttributeError, DataError) as error:
        return str(error)
    return None


def _names(component: object) -> Iterator[str]:
    for kind in type(component).__mro__:
        if kind.__module__.partition(".")[0] != "pydantic":
            members = vars(kind).items()
            yield from (
                n for n, m in members if isinstance(m, property | Column | Declared) or inspect.ismemberdescriptor(m)
            )
    yield from getattr(component, "__dict__", ())


def _shown(name: str, value: Any) -> tuple[Widget, Any] | None:
    if isinstance(value, bool | np.bool_):
        return "switch", bool(value)
    if isinstance(value, int | np.integer) and abs(int(value)) <= MAX_MAGNITUDE:
        return "whole", int(value)
    if isinstance(value, float | np.floating):
        return "numbers", [float(value)]
    is_short = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim == 1)
    if is_short and 1 < len(value) <= 4 and all(isinstance(each, float | np.floating) for each in value):
        is_color = name.endswith("color") and len(value) > 2
        return "color" if is_color else "numbers", [float(each) + 0.0 for each in value]
    text = _text(value)
    return None if text is None else ("text", text[:MAX_TEXT])


def _text(value: Any, nested: bool = False) -> str | None:
    """None for machinery, which means nothing to read."""
    match value:
        case Transform(entity=entity) | (Entity() as entity):
            return entity.name
        case None:
            return "none"
        case str():
            return value
        case float():
            return f"{value:.3g}"
        case int():
            return reprlib.repr(value) if value.bit_length() < 4000 else "a very large number"
        case np.ndarray():
            return f"array {list(value.shape)}"
        case dict() | list() | tuple() | set() if not nested:
            pairs = zip(range(12), value.items() if isinstance(value, dict) else (("", v) for v in value), strict=False)
            texts = [(key, _text(each, nested=True)) for _, (key, each) in pairs]
            words = [f"{key} {text}".strip() for key, text in texts if text is not None]
            return (", ".join(words + ["..."] * (len(value) > 12)) or "none") if words or not value else None
    return None


def _limits(component: object, name: str) -> Range | None:
    kind = type(component)
    member = inspect.getattr_static(kind, name, None)
    if name in _RANGES.get(kind, ()):
        return _RANGES[kind][name]
    if isinstance(member, Declared):
        return None if member.readonly else (0, 1) if name.endswith("color") else member.limits
    if isinstance(component, Transform) and Follow in component.entity:
        return None
    if isinstance(member, Bounded):
        return member.low, member.high
    if name.endswith("color") and (isinstance(member, Column) or getattr(member, "fset", None)):
        return 0, 1
    if isinstance(member, property):
        return ANY if member.fset else None
    if kind.__module__.startswith("engine."):
        return ANY if isinstance(member, Column) and isinstance(getattr(component, name), bool) else None
    return None if isinstance(component, Config) or is_frozen(component) else ANY
