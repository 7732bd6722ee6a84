"""Real time as whole ticks."""

from engine.ecs.phases import TICK_SECONDS

MAX_TICKS_PER_FRAME = 10
"""After a longer stall the game slows down, where catching up would only cause the next stall."""


class TickClock:
    def __init__(self) -> None:
        self.blend = 0.0
        """The part of a tick that has passed and not been simulated: how far to draw between the last two."""

    def advance(self, seconds: float) -> int:
        """How many ticks are now due."""
        ticks, self.blend = divmod(self.blend + seconds / TICK_SECONDS, 1)
        return min(int(ticks), MAX_TICKS_PER_FRAME)
