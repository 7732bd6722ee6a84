"""What game code assigns is held to its range, not refused: a gauge that health has overshot just shows empty."""

from typing import Any

import numpy as np

from engine.config.values import read_color
from engine.ecs.rows import finite
from engine.ui.values import MAX_POINTS, printable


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
