"""For the commands that draw. The others never import pygame."""

import itertools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.platform.context import GraphicsError


@contextmanager
def needs_graphics() -> Iterator[None]:
    """With no usable OpenGL, says what to install and exits with status 1."""
    try:
        yield
    except GraphicsError as error:
        raise SystemExit(str(error)) from None


def fallback_picture() -> Path:
    """Where to draw when there is no display. Nobody asked for this file, so it must not replace one."""
    names = itertools.chain(["fellwalk.png"], (f"fellwalk-{number}.png" for number in itertools.count(2)))
    return next(path for path in map(Path, names) if not path.exists()).resolve()
