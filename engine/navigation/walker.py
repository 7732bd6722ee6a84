"""What about a character decides where it can go."""

import math
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints, Records
from engine.ecs.world import Entity
from engine.physics.character import STEP_SHARE, Character

_SIZE_STEPS = np.array([0.05, 0.1, -0.01, -0.05])
"""Signed so that each is rounded to the safe side."""


class Walker(NamedTuple):
    """All who round to the same one share a grid."""

    radius: float
    height: float
    max_rise: float
    """The tangent of the slope limit."""
    step_height: float


def walker_sizes(characters: Records, rows: Ints) -> Floats:
    """[rows, fields of `Walker`]."""
    return _rounded(np.array([characters[name][rows] for name in Walker._fields]).T)


def walker_of(entity: Entity | None) -> Walker:
    """With None, that of a default character."""
    if entity is None:
        usual: Any = Character.schema.parse({})
        max_rise = math.tan(math.radians(usual.slope_limit))
        return Walker(*_rounded(np.array([usual.radius, usual.height, max_rise, usual.height * STEP_SHARE])).tolist())
    character = entity[Character]
    return Walker(*walker_sizes(character.rows.data, np.array([character.checked_row]))[0].tolist())


def _rounded(sizes: Floats) -> Floats:
    return np.asarray(np.ceil(sizes / _SIZE_STEPS - 1e-6) * _SIZE_STEPS)
