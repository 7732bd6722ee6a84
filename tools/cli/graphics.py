"""For the commands that draw. The others never import pygame."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.platform.context import GraphicsError


@contextmanager
def needs_graphics() -> Iterator[None]:
    """With no usable OpenGL, says what to install and exits with status 1."""
    try:
        yield
    except GraphicsError as error:
        raise SystemExit(str(error)) from None
