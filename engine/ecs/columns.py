"""Attributes that game code animates, held to the same ranges as their YAML keys."""

from typing import Any

import numpy as np

from engine.config.values import MAX_MAGNITUDE, read_color
from engine.ecs.rows import Column, RowHandle, Value


class Bounded(Column[Value]):
    """A column that refuses values outside a range."""

    def __init__(self, low: float = -MAX_MAGNITUDE, high: float = MAX_MAGNITUDE) -> None:
        self.low, self.high = low, high

    def __set__(self, handle: RowHandle, value: Any) -> None:
        numbers = np.asarray(value, float)
        if not ((numbers >= self.low) & (numbers <= self.high)).all():
            raise ValueError(f"{self.name} goes from {self.low:g} to {self.high:g}, not {value}")
        handle.record[self.name] = numbers


class ColorColumn(Column[Any]):
    """sRGB and alpha. It takes whatever YAML takes for a colour, and gives four numbers."""

    def __set__(self, handle: RowHandle, value: Any) -> None:
        handle.record[self.name] = read_color(value)
