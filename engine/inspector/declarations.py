"""What a component's declaration, or its schema, says of one value: all that a widget for it needs."""

import inspect
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin

from engine.config.docstrings import field_docstrings, own_docstrings
from engine.config.schema import Config
from engine.config.values import MAX_MAGNITUDE, read_color, read_opaque_color, read_scale
from engine.ecs.columns import Bounded, ColorColumn
from engine.ecs.fields import ABSENT, Field, Role

Range: TypeAlias = tuple[float, float]

ANY: Range = (-MAX_MAGNITUDE, MAX_MAGNITUDE)


@dataclass(frozen=True)
class Declaration:
    base: Any = Any
    """The type, without its range and without None."""
    limits: Range = ANY
    unit: str = ""
    help: str = ""
    is_color: bool = False
    choices: tuple[str, ...] = ()
    is_scale: bool = False
    """Whether one number may stand for all three."""


@lru_cache(4096)
def declaration(kind: type | None, schema: Any, key: str) -> Declaration:
    """Of the attribute or YAML key of that name. Either class may be None."""
    is_schema = isinstance(schema, type) and issubclass(schema, Config)
    member = inspect.getattr_static(kind, key, None)
    about = (
        (inspect.getdoc(member) if isinstance(member, property) else None)
        or next((found[key] for base in getattr(kind, "__mro__", ()) if key in (found := own_docstrings(base))), None)
        or (field_docstrings(schema).get(key, "") if is_schema else "")
    )
    field = getattr(kind, "fields", {}).get(key) if hasattr(kind, "_kept") else None
    if field is None and is_schema:
        known = next((each for name, each in schema.model_fields.items() if (each.alias or name) == key), None)
        if known:
            annotation = Annotated[(known.annotation, *known.metadata)] if known.metadata else known.annotation
            field = Field(Role.SETTING, ABSENT, annotation=annotation)
    about = " ".join(about.split())
    if field is None:
        is_color = isinstance(member, ColorColumn) or key.endswith("color")
        limits = (member.low, member.high) if isinstance(member, Bounded) else ANY
        return Declaration(limits=(0, 1) if is_color else limits, help=about, is_color=is_color)
    is_color = _reads_with(field.annotation, read_color, read_opaque_color)
    words = get_args(field.base) if get_origin(field.base) is Literal else ()
    choices = words if all(isinstance(word, str) for word in words) else ()
    limits, is_scale = (0, 1) if is_color else field.limits, _reads_with(field.annotation, read_scale)
    return Declaration(field.base, limits, field.unit, about, is_color, choices, is_scale)


def _reads_with(annotation: Any, *readers: object) -> bool:
    if getattr(annotation, "func", None) in readers:
        return True
    inner = () if get_origin(annotation) in (tuple, list, dict) else get_args(annotation)
    return any(_reads_with(each, *readers) for each in inner)
