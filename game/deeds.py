"""A deed is a generator that has the hero to itself. It yields once a tick, so it reads as the steps that it takes."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import TICK_SECONDS, Character, Entity, Transform, horizontal_length, move_toward, smoothstep

Vector: TypeAlias = NDArray[np.floating[Any]]
Deed: TypeAlias = Iterator[None]


def toward(value: float, goal: float, seconds: float) -> float:
    """One tick's step, at a rate of 1 in `seconds`."""
    return move_toward(value, goal, TICK_SECONDS / seconds)


def over(seconds: float) -> Iterator[float]:
    """Eases up to 1, a tick at a time."""
    ticks = round(seconds / TICK_SECONDS)
    return (smoothstep((tick + 1) / ticks) for tick in range(ticks))


def wait(seconds: float) -> Deed:
    for _ in over(seconds):
        yield


def walk_to(walker: Entity, place: Vector, within: float = 0.06, patience: float = 2.0) -> Deed:
    for _ in over(patience):
        offset = place - walker[Transform].position
        if (distance := horizontal_length(offset)) < within:
            break
        walker[Character].move(offset / min(distance, 0.35))
        yield
    walker[Character].stop()
