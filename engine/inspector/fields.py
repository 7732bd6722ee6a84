"""A component's public values, and which of them may be changed while the game runs."""

import inspect
import reprlib
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from engine.config.schema import Config
from engine.config.values import MAX_MAGNITUDE
from engine.core.errors import DataWarning
from engine.ecs.component import Component
from engine.ecs.fields import Field as Declared
from engine.ecs.saving import is_frozen
from engine.ecs.world import Entity, is_built_in
from engine.inspector.declarations import Range, declaration

Widget: TypeAlias = Literal["switch", "whole", "numbers", "color", "choice", "text"]

MAX_TEXT = 200

_HANDLE = {"entity", "world", "transform", "config", "rows", "row", "record", "checked_row"}
"""What any component may have, to find its way about."""


@dataclass(frozen=True)
class Field:
    name: str
    widget: Widget
    value: Any
    """A bool, an int, a list of one to four floats, or text."""
    limits: Range | None = None
    """None if it is only to be read."""
    unit: str = ""
    help: str = ""
    choices: tuple[str, ...] = ()


def components_of(entity: Entity) -> list[Any]:
    return list(entity.world.store.components(entity.id))


def fields_of(component: object) -> list[Field]:
    """Declared fields first, in their order; then properties, and the attributes of a class that declares nothing."""
    kind: Any = type(component)
    fields = []
    config = getattr(component, "config", None)
    schema = type(config) if isinstance(config, Config) else getattr(kind, "schema", None)
    for name in dict.fromkeys(_names(component)):
        if name.startswith("_") or name in _HANDLE:
            continue
        try:
            value = getattr(component, name)
        except Exception as error:  # a property is anyone's code, and looking must not end the game
            value = f"{type(error).__name__}: {error}"
        about = declaration(kind, schema, name)
        if shown := _shown(value, about.is_color):
            widget = "choice" if isinstance(value, str) and value in about.choices else shown[0]
            limits = about.limits if widget != "text" and _is_assignable(component, name) else None
            fields.append(Field(name, widget, shown[1], limits, about.unit, about.help, about.choices))
    return fields


def assign(component: object, field: Field, value: Any) -> str | None:
    """Returns why the value was refused, or will not last. Numbers are held to the field's limits."""
    if field.limits is None:
        return f"{field.name} cannot be changed here"
    if field.widget not in ("switch", "choice"):
        if not np.isfinite(value).all():
            return f"{field.name} must be finite"
        value = np.clip(value, *field.limits)
        before = getattr(component, field.name)
        if np.ndim(before) == 0:
            value = type(before)(value.item())
        elif not isinstance(before, np.ndarray) or field.widget == "color":
            value = (list if isinstance(before, list) else tuple)(value.tolist())
    try:
        with warnings.catch_warnings(record=True, action="always", category=DataWarning) as caught:
            setattr(component, field.name, value)
    except (ValueError, TypeError, AttributeError) as error:
        return str(error)
    return str(caught[0].message) if caught else None


def _names(component: object) -> Iterator[str]:
    kind = type(component)
    if isinstance(component, Component):
        yield from (key for key in type(component).fields if hasattr(kind, key))
    for base in kind.__mro__:
        if base.__module__.partition(".")[0] != "pydantic":
            yield from (name for name, member in vars(base).items() if inspect.isdatadescriptor(member))
    if not (isinstance(component, Component) and is_built_in(kind)):
        yield from getattr(component, "__dict__", ())


def _shown(value: Any, is_color: bool) -> tuple[Widget, Any] | None:
    if isinstance(value, bool | np.bool_):
        return "switch", bool(value)
    if isinstance(value, int | np.integer) and abs(int(value)) <= MAX_MAGNITUDE:
        return "whole", int(value)
    if isinstance(value, float | np.floating):
        return "numbers", [float(value)]
    is_short = isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim == 1)
    if is_short and 1 < len(value) <= 4 and all(isinstance(each, float | np.floating) for each in value):
        return "color" if is_color and len(value) > 2 else "numbers", [float(each) + 0.0 for each in value]
    text = _text(value)
    return None if text is None else ("text", text[:MAX_TEXT])


def _text(value: Any, nested: bool = False) -> str | None:
    """None for machinery, which means nothing to read."""
    match value:
        case Component(entity=entity) | (Entity() as entity):
            return entity.name
        case None:
            return "none"
        case str():
            return value
        case float():
            return f"{value:.3g}"
        case int():
            return reprlib.repr(value) if value.bit_length() < 4000 else "a very large number"
        case np.ndarray(ndim=1):
            return f"array {list(value.shape)}"
        case dict() | list() | tuple() | set() if not nested:
            pairs = zip(range(12), value.items() if isinstance(value, dict) else (("", v) for v in value), strict=False)
            texts = [(key, _text(each, nested=True)) for _, (key, each) in pairs]
            words = [f"{key} {text}".strip() for key, text in texts if text is not None]
            return (", ".join(words + ["..."] * (len(value) > 12)) or "none") if words or not value else None
    return None


def _is_assignable(component: object, name: str) -> bool:
    member = inspect.getattr_static(type(component), name, None)
    if isinstance(member, Declared):
        return not member.readonly
    if isinstance(member, property):
        return member.fset is not None
    if inspect.isdatadescriptor(member) and not inspect.ismemberdescriptor(member):
        return True
    return not (is_built_in(type(component)) or isinstance(component, Config) or is_frozen(component))
