"""A deed has the hero to itself for a few steps. How far it has got is plain data, so a save may come at any tick."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import TICK_SECONDS, Character, Entity, Transform, horizontal_length, move_toward

Vector: TypeAlias = NDArray[np.floating[Any]]
Step: TypeAlias = Callable[[], bool | None]
"""Called once a tick for as long as it returns True. The next then starts in the same tick."""


def toward(value: float, goal: float, seconds: float, delta_time: float) -> float:
    """One tick's step, at a rate of 1 in `seconds`."""
    return move_toward(value, goal, delta_time / seconds)


@dataclass(kw_only=True)
class Deed:
    step: int = 0
    elapsed: float = 0.0
    """Seconds since that step began."""

    def steps(self, hero: Entity) -> Iterator[Step]:
        """The same ones each time, with nothing done yet."""
        raise NotImplementedError

    def advance(self, hero: Entity) -> bool:
        """False once it is over."""
        for step in islice(self.steps(hero), self.step, None):
            if step():
                self.elapsed += hero.world.delta_time
                return True
            self.step, self.elapsed = self.step + 1, 0.0
        return False

    def within(self, seconds: float) -> bool:
        return self.elapsed < seconds - TICK_SECONDS / 2

    def wait(self, seconds: float) -> Step:
        return lambda: self.within(seconds)

    def walk_to(self, walker: Entity, place: Vector, near: float = 0.06, patience: float = 2.0) -> Step:
        def walk() -> bool:
            offset = place - walker[Transform].position
            if (distance := horizontal_length(offset)) < near or not self.within(patience):
                walker[Character].stop()
                return False
            walker[Character].move(offset / min(distance, 0.35))
            return True

        return walk
