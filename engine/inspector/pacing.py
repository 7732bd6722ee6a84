"""Pause, single step and slow motion; and how long each system takes."""

from collections import defaultdict
from dataclasses import dataclass

from engine.ecs.phases import TICK_SECONDS, Phase
from engine.ecs.world import World

WINDOW_TICKS = 30


@dataclass
class Pacing:
    paused: bool = False
    speed: float = 1.0
    _steps: int = 0

    def step(self) -> None:
        """Pause, after one more tick."""
        self.paused = True
        self._steps += 1

    def resume(self) -> None:
        self.paused, self.speed, self._steps = False, 1.0, 0

    def game_seconds(self, seconds: float) -> float:
        if self._steps:
            self._steps -= 1
            return TICK_SECONDS
        return 0.0 if self.paused else seconds * self.speed


@dataclass(frozen=True)
class Timing:
    phase: Phase
    system: str
    mean: float
    """Seconds a tick."""
    worst: float


class Timings:
    """The latest ticks' times, by system. A world that is not being watched measures nothing."""

    def __init__(self) -> None:
        self._world: World | None = None
        self._samples: defaultdict[tuple[Phase, object], list[float]] = defaultdict(list)

    def watch(self, world: World | None) -> None:
        if world is not self._world:
            if self._world:
                self._world.stopwatch = None
            if world:
                world.stopwatch = self._record
            self._world = world
            self._samples.clear()

    def rows(self) -> list[Timing]:
        """In the order that they run."""
        return [
            Timing(phase, getattr(system, "__name__", type(system).__name__), sum(times) / len(times), max(times))
            for (phase, system), times in sorted(self._samples.items(), key=lambda item: item[0][0])
        ]

    def _record(self, phase: Phase, system: object, seconds: float) -> None:
        times = self._samples[phase, system]
        times.append(seconds)
        del times[:-WINDOW_TICKS]
