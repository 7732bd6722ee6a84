"""Text as pixels, in the font that pygame carries."""

from functools import cache

import numpy as np

from engine.core.arrays import Pixels
from engine.platform.sdl import pygame


def text_coverage(text: str, height: int) -> Pixels:
    """[rows, columns] from 0 to 255, the top row first."""
    return np.ascontiguousarray(pygame.surfarray.array_alpha(_font(height).render(text, True, "white")).T)


@cache
def _font(height: int) -> pygame.font.Font:
    pygame.font.init()
    return pygame.font.Font(None, height)
