"""The value types of a graph's YAML: parameters, expressions, curves, masks and blend positions."""

import itertools
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, TypeAlias

from pydantic import PlainValidator, WithJsonSchema

from engine.animation.graph.curves import NAMED_CURVES, Curve, bezier_curve
from engine.config.schema import unknown_key
from engine.config.values import (
    expected,
    is_boolean,
    is_number,
    listed,
    read_boolean,
    read_keyword,
    read_name,
    read_number,
    read_vector,
)

MAX_CURVE_KEYS = 256


class Kind(StrEnum):
    NUMBER = "number"
    BOOLEAN = "boolean"
    TRIGGER = "trigger"
    VECTOR = "vector"


@dataclass(frozen=True)
class Default:
    """A parameter's kind and its first value."""

    kind: Kind
    value: tuple[float, ...]
    wait: float = 0.0
    """The seconds for which a trigger waits to be taken."""


def _read_default(value: Any) -> Default:
    if is_boolean(value):
        return Default(Kind.BOOLEAN, (float(read_boolean(value)),))
    if is_number(value):
        return Default(Kind.NUMBER, (read_number(value),))
    if isinstance(value, list | tuple) and len(value) in (2, 3):
        return Default(Kind.VECTOR, tuple(map(read_number, value)))
    if isinstance(value, str) and value.lower() == "trigger":
        return Default(Kind.TRIGGER, (0.0,))
    if isinstance(value, dict) and value:
        if list(value) != ["trigger"]:
            raise unknown_key(next(key for key in value if key != "trigger"), ["trigger"])
        if (wait := read_number(value["trigger"])) < 0:
            raise expected("the seconds that it waits, from 0 up", value["trigger"])
        return Default(Kind.TRIGGER, (0.0,), wait)
    raise expected("a number, true or false, a list of 2 or 3 numbers, `trigger` or `{trigger: seconds}`", value)


def _read_expression(value: Any) -> str:
    if is_number(value):
        return repr(read_number(value))
    if not isinstance(value, str | bool):
        raise expected("a number or an expression", value)
    return str(value).strip()


def _read_curve(value: Any) -> Curve:
    if isinstance(value, dict):
        if list(value) != ["bezier"]:
            raise unknown_key(next((key for key in value if key != "bezier"), ""), ["bezier"])
        x1, y1, x2, y2 = read_vector(4)(value["bezier"])
        if not (0 <= x1 <= 1 and 0 <= x2 <= 1):
            raise ValueError("a Bezier curve is [x1, y1, x2, y2], with both x from 0 to 1")
        return bezier_curve(x1, y1, x2, y2)
    if not isinstance(value, list | tuple):
        return NAMED_CURVES[read_keyword(value, NAMED_CURVES)]
    keys = [read_vector(2)(key) for key in value[: MAX_CURVE_KEYS + 1]]
    if not 2 <= len(keys) <= MAX_CURVE_KEYS or keys[0] != (0, 0) or keys[-1] != (1, 1):
        raise ValueError(f"a curve has up to {MAX_CURVE_KEYS} keys of [time, weight], from [0, 0] to [1, 1]")
    if any(a[0] >= b[0] or not 0 <= b[1] <= 1 for a, b in itertools.pairwise(keys)):
        raise ValueError("a curve's times must rise, and its weights lie from 0 to 1")
    return tuple((time, weight) for time, weight in keys)


def _read_mask(value: Any) -> dict[str, float]:
    if not isinstance(value, dict):
        return dict.fromkeys(map(read_name, listed(value)), 1.0)
    for weight in value.values():
        if not 0 <= read_number(weight) <= 1:
            raise expected("a weight from 0 to 1", weight)
    return {read_name(joint): read_number(weight) for joint, weight in value.items()}


def _read_position(value: Any) -> tuple[float, ...] | None:
    if isinstance(value, str) and value.lower() == "auto":
        return None
    if isinstance(value, list | tuple):
        return read_vector(2)(value)
    if not is_number(value):
        raise expected("a number, two numbers or `auto`", value)
    return (read_number(value),)


def _any_of(*types: str) -> WithJsonSchema:
    return WithJsonSchema({"type": list(types)})


Parameter: TypeAlias = Annotated[
    Default, PlainValidator(_read_default), _any_of("number", "boolean", "array", "string", "object")
]
Expression: TypeAlias = Annotated[str, PlainValidator(_read_expression), _any_of("number", "boolean", "string")]
FadeCurve: TypeAlias = Annotated[Curve, PlainValidator(_read_curve), _any_of("string", "array", "object")]
Mask: TypeAlias = Annotated[dict[str, float], PlainValidator(_read_mask), _any_of("string", "array", "object")]
Position: TypeAlias = Annotated[
    tuple[float, ...] | None, PlainValidator(_read_position), _any_of("number", "array", "string")
]
