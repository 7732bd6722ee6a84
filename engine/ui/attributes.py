"""Attributes that tidy what they are given, so that nothing that game code assigns can break the drawing."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import numpy as np

from engine.config.values import read_color
from engine.ecs.rows import finite
from engine.ui.values import MAX_POINTS, printable

Value = TypeVar("Value")


class Tidied(Generic[Value]):
    def __init__(self, tidy: Callable[[Any, str], Value]) -> None:
        self._tidy = tidy

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, holder: Any, owner: type) -> Value:
        return self if holder is None else vars(holder)[self._name]  # type: ignore[return-value]

    def __set__(self, holder: Any, value: Any) -> None:
        vars(holder)[self._name] = self._tidy(value, self._name)


def caption(value: Any, name: str) -> str:
    return printable(value)


def share(value: Any, name: str) -> float:
    return min(max(float(finite(value, name)), 0.0), 1.0)


def pair(value: Any, name: str) -> tuple[float, float]:
    x, y = _numbers(value, name, (2,), -MAX_POINTS, MAX_POINTS)
    return x, y


def extent(value: Any, name: str) -> tuple[float, float]:
    width, height = _numbers(value, name, (2,), 0, MAX_POINTS)
    return width, height


def extent_or_none(value: Any, name: str) -> tuple[float, float] | None:
    return None if value is None else extent(value, name)


def rgba(value: Any, name: str) -> tuple[float, ...]:
    return read_color(value) if isinstance(value, str) else (*_numbers(value, name, (3, 4), 0, 1), 1.0)[:4]


def _numbers(value: Any, name: str, counts: tuple[int, ...], least: float, most: float) -> list[float]:
    numbers = finite(np.asarray(value, float), name)
    if numbers.ndim != 1 or len(numbers) not in counts:
        raise ValueError(f"{name} takes {' or '.join(map(str, counts))} numbers, not {value!r}")
    return [float(number) for number in numbers.clip(least, most)]
