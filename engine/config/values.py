"""The value types that schemas are made of. Each reads YAML 1.2 text, or the matching Python value."""

import math
import numbers
import os
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, WithJsonSchema

from engine.config import typos
from engine.config.nodes import Node, location_of
from engine.config.versions import absolute, note
from engine.core.drafts import draft_of
from engine.core.errors import DataError, suggest, warn
from engine.core.files import missing_file

MAX_MAGNITUDE = 1e12
"""Far past any real value, and small enough that squares and float32 copies stay finite."""

_DECIMAL = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_BASED = re.compile(r"0x[0-9a-fA-F]{1,16}|0o[0-7]{1,22}")
_HEX_COLOR = re.compile(r"#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{8})")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def describe(value: object) -> str:
    """A value as a message names it."""
    if value is None:
        return "nothing"
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return f"a list of {len(value)}"
    text = str(value)
    return f"`{text}`" if len(text) <= 60 else f"`{text[:57]}...`"


def expected(what: str, value: object, hint: str | None = None) -> DataError:
    """The error for a value of the wrong kind."""
    only = value[0] if isinstance(value, list) and len(value) == 1 else value
    slip = typos.spelling_hint(only) if isinstance(only, str) else None
    return DataError(f"expected {what}, found {describe(value)}", location_of(value), slip or hint)


def is_number(value: object) -> bool:
    if isinstance(value, str):
        return bool(_DECIMAL.fullmatch(value) or _BASED.fullmatch(value))
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def is_boolean(value: object) -> bool:
    return isinstance(value, bool | np.bool_) or (isinstance(value, str) and value.lower() in _BOOLEANS)


def read_number(value: Any) -> float:
    if not is_number(value):
        raise expected("a number", value)
    number = float(int(value, 0) if isinstance(value, str) and _BASED.fullmatch(value) else value)
    if math.isnan(number) or abs(number) > MAX_MAGNITUDE:
        raise expected(f"a number within the limit of ±{MAX_MAGNITUDE:g}", value)
    return number


def read_integer(value: Any) -> int:
    if not is_number(value) or not (number := read_number(value)).is_integer():
        raise expected("a whole number", value)
    return int(number)


def read_boolean(value: Any) -> bool:
    if not is_boolean(value):
        raise expected("true or false", value)
    return _BOOLEANS[str(value).lower()]


def read_name(value: Any) -> str:
    if not isinstance(value, str | int) or value == "":
        raise expected("a name", value)
    return str(value)


def read_list(value: Any, size: int, what: str) -> list[Any]:
    """The items of a list that must have `size` of them."""
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != size:
        too_long = isinstance(value, list) and len(value) > size
        raise expected(
            what, value, "decimals take a point, as in `0.5`; a comma separates values" if too_long else None
        )
    return list(value)


def read_vector(size: int) -> Callable[[Any], tuple[float, ...]]:
    return lambda value: tuple(map(read_number, read_list(value, size, f"a list of {size} numbers")))


def read_scale(value: Any) -> tuple[float, ...]:
    return (read_number(value),) * 3 if is_number(value) else read_vector(3)(value)


def read_color(value: Any) -> tuple[float, ...]:
    if isinstance(value, str) and _HEX_COLOR.fullmatch(value):
        channels = [byte / 255 for byte in bytes.fromhex(value[1:])]
    elif isinstance(value, list | tuple | np.ndarray) and len(value) in (3, 4):
        channels = [read_number(channel) for channel in value]
    else:
        raise expected("a colour", value, 'write "#rrggbb", "#rrggbbaa" or a list such as [1, 0.5, 0]')
    if not all(0 <= channel <= 1 for channel in channels):
        raise DataError("a colour's channels go from 0 to 1", location_of(value), 'divide by 255, or write "#rrggbb"')
    return (*channels, 1.0)[:4]


def read_opaque_color(value: Any) -> tuple[float, ...]:
    if (color := read_color(value))[3] < 1:
        warn(
            "this colour's alpha does nothing",
            location_of(value),
            "leave it out: what has this colour is never blended",
        )
    return color


def read_path(value: Any) -> Path:
    """An existing file, named absolutely or relative to the document that names it."""
    if not isinstance(value, str | Path) or value == "":
        raise expected("the path of a file", value)
    folder = value.source.folder if isinstance(value, Node) else Path()
    path = folder / str(value).replace("\\", "/")
    note(absolute(path))
    if not os.path.exists(path) and draft_of(path) is None:  # noqa: PTH110 - Path.exists raises on a name that is too long
        raise missing_file(Path(os.path.normpath(path)), location_of(value))
    return path.resolve()


def read_keyword(value: Any, known: Collection[str]) -> str:
    """One of the lower-case words in `known`, in any letter case."""
    word = str(value).lower()
    if isinstance(value, dict | list) or word not in known:
        raise expected(f"one of {', '.join(known)}", value, suggest(word, known))
    return word


def listed(value: Any) -> Any:
    """Lets one item stand for a list of one."""
    return value if isinstance(value, list | tuple) else [value]


def _list_schema(shortest: int, longest: int) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "number"}, "minItems": shortest, "maxItems": longest}


_COLOR_SCHEMA = {"anyOf": [{"type": "string", "pattern": f"^{_HEX_COLOR.pattern}$"}, _list_schema(3, 4)]}
_SCALE_SCHEMA = {"anyOf": [{"type": "number"}, _list_schema(3, 3)]}

Number: TypeAlias = Annotated[float, BeforeValidator(read_number)]
"""Any finite number."""
Positive: TypeAlias = Annotated[float, Field(gt=0), BeforeValidator(read_number)]
"""A number above 0."""
NonNegative: TypeAlias = Annotated[float, Field(ge=0), BeforeValidator(read_number)]
"""A number from 0 up."""
Fraction: TypeAlias = Annotated[float, Field(ge=0, le=1), BeforeValidator(read_number)]
"""A number from 0 to 1."""
Integer: TypeAlias = Annotated[int, BeforeValidator(read_integer)]
"""A whole number."""
Boolean: TypeAlias = Annotated[bool, BeforeValidator(read_boolean)]
"""True or false; also yes, no, on or off."""
Name: TypeAlias = Annotated[str, BeforeValidator(read_name)]
"""Text that is not empty. Digits stay text."""
Names: TypeAlias = Annotated[tuple[Name, ...], BeforeValidator(listed, json_schema_input_type=str | list[str])]
"""A list of names, or one by itself. It gives a tuple."""
Vector2: TypeAlias = Annotated[tuple[float, float], BeforeValidator(read_vector(2))]
"""A list of two numbers. It gives a tuple."""
Vector3: TypeAlias = Annotated[tuple[float, float, float], BeforeValidator(read_vector(3))]
"""A list of three numbers. It gives a tuple."""
Scale: TypeAlias = Annotated[tuple[float, float, float], BeforeValidator(read_scale), WithJsonSchema(_SCALE_SCHEMA)]
"""One number for all three axes, or three."""
Color: TypeAlias = Annotated[
    tuple[float, float, float, float], BeforeValidator(read_color), WithJsonSchema(_COLOR_SCHEMA)
]
"""sRGB and alpha, each from 0 to 1."""
OpaqueColor: TypeAlias = Annotated[
    tuple[float, float, float, float], BeforeValidator(read_opaque_color), WithJsonSchema(_COLOR_SCHEMA)
]
"""A colour whose alpha would do nothing, and is warned of."""
FilePath: TypeAlias = Annotated[Path, BeforeValidator(read_path)]
"""A file that exists, named from the folder of the YAML file. It gives an absolute `Path`."""
