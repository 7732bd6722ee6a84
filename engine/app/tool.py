"""The loop's hook for whatever works on a game from outside it, such as the inspector."""

from typing import Protocol

from engine.platform.sdl import pygame
from engine.render.frame import Frame
from engine.render.objects import Canvas


class Tool(Protocol):
    """Add one to `Loop.tools`. Any frame may bring a new `loop.sim.world`, or new components under an old name."""

    @property
    def frees_mouse(self) -> bool:
        """Whether the pointer shows, and moving it no longer turns the camera."""

    def handle(self, event: pygame.Event) -> bool:
        """Sees each event before the game, and returns True to swallow it. Releases reach the game regardless."""

    def pace(self, seconds: float) -> float:
        """The game time that `seconds` of real time stand for: 0 pauses, and `TICK_SECONDS` steps exactly once."""

    def draw(self, frame: Frame, canvas: Canvas) -> None:
        """Over the finished picture, which is bound, at the window's own resolution."""

    def release(self) -> None:
        """The window is closing; its GL context is still current."""
