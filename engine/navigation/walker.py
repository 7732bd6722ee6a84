"""What about a character decides where it can go."""

import math
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Ints, Records
from engine.ecs.rows import NO_ROW
from engine.ecs.world import Entity
from engine.physics.character import STEP_SHARE, Character
from engine.physics.layers import NOT_SOLID, TERRAIN

_GRAINS = {"radius": 0.05, "height": 0.1, "max_rise": -0.01, "step_height": -0.02}
"""Signed so that each is rounded to the safe side."""


class Walker(NamedTuple):
    """Sizes, in whole grains. All who round to the same one share a surface."""

    radius: int
    height: int
    max_rise: int
    step_height: int
    skipped: int
    """The layers that it passes through."""

    def character(self, ignored: int) -> Records:
        """A row for the character controller to walk about."""
        row = np.zeros(1, Character.dtype)
        for name, grain in _GRAINS.items():
            row[name] = abs(getattr(self, name) * grain)
        row["skipped"], row["transform"] = self.skipped | ignored, NO_ROW
        return row


def walker_sizes(characters: Records, rows: Ints) -> Ints:
    """[rows, fields of `Walker`]."""
    sizes = np.empty((len(rows), len(Walker._fields)), np.int64)
    for column, (name, grain) in enumerate(_GRAINS.items()):
        sizes[:, column] = np.ceil(characters[name][rows] / grain - 1e-6)
    sizes[:, -1] = characters["skipped"][rows] & ~(NOT_SOLID | TERRAIN)
    return sizes


def walker_of(entity: Entity | None) -> Walker:
    """With None, that of a default character."""
    if entity is not None:
        return Walker(*walker_sizes(entity[Character].rows.data, np.array([entity[Character].checked_row]))[0].tolist())
    usual: Any = {key: Character.fields[key].default for key in ("radius", "height", "slope_limit")}
    usual |= {"max_rise": math.tan(math.radians(usual["slope_limit"])), "step_height": usual["height"] * STEP_SHARE}
    radius, height, max_rise, step = (math.ceil(usual[name] / grain - 1e-6) for name, grain in _GRAINS.items())
    return Walker(radius, height, max_rise, step, 0)
