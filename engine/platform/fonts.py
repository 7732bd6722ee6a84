"""Lines of text as pixels, shaped by SDL_ttf."""

import io
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from engine.core.arrays import Pixels
from engine.platform import writing
from engine.platform.sdl import pygame

from pygame import freetype  # isort: skip - after pygame has been told not to greet

CACHED_LINES = 1024
SHAPED_SIZE = 64
"""SDL_ttf puts letters on whole pixels, which spaces small ones unevenly. So they are drawn larger, and reduced."""


class Line(NamedTuple):
    text: str
    start: int
    """The index of its first letter in the whole text."""
    width: int
    right_to_left: bool


class _Run(NamedTuple):
    text: str
    level: int
    script: str
    path: Path


class Typeface:
    """Fonts at one size in pixels. Each word comes from the first that has it."""

    def __init__(self, paths: tuple[Path, ...], size: int) -> None:
        self.paths, self.size = (*paths, Path(pygame.__file__).with_name(pygame.font.get_default_font())), size
        self._factor = min(-(-SHAPED_SIZE // size), 8)
        self.width = lru_cache(CACHED_LINES)(self._width)
        self.lines = lru_cache(CACHED_LINES)(self._lines)
        self.shortened = lru_cache(CACHED_LINES)(self._shortened)

    def coverage(self, line: Line) -> tuple[Pixels, int]:
        """[rows, columns] from 0 to 255, and how many of the rows lie above the baseline."""
        runs = [run for run in self._runs(line.text, line.right_to_left) if self._font(run).size(run.text)[0]]
        ascents = [self._font(run).get_ascent() for run in runs]
        pieces = [pygame.surfarray.array_alpha(self._font(run).render(run.text, True, "white")).T for run in runs]
        above = self._reduced(max(ascents, default=0)) * self._factor
        height = max((above - ascent + len(piece) for ascent, piece in zip(ascents, pieces, strict=True)), default=1)
        padded = [
            np.pad(piece, ((above - ascent, height - above + ascent - len(piece)), (0, 0)))
            for ascent, piece in zip(ascents, pieces, strict=True)
        ]
        large = np.hstack(padded) if padded else np.zeros((1, 1), np.uint8)
        large = np.pad(large, [(0, -side % self._factor) for side in large.shape])
        return np.asarray(Image.fromarray(large).reduce(self._factor)), above // self._factor

    def _reduced(self, pixels: int) -> int:
        return -(-pixels // self._factor)

    def _width(self, text: str) -> int:
        runs = self._runs(text, writing.is_right_to_left(text))
        return self._reduced(sum(self._font(run).size(run.text)[0] for run in runs))

    def _lines(self, text: str, width: float) -> list[Line]:
        lines, start = [], 0
        for paragraph in text.split("\n"):
            backward = writing.is_right_to_left(paragraph)
            for line in writing.wrap(paragraph, width, self.width):
                lines.append(Line(line.rstrip(), start, self.width(line.rstrip()), backward))
                start += len(line)
            start += 1
        return lines

    def _shortened(self, text: str, width: float) -> Line:
        """On one line, ending in an ellipsis if it is too long."""
        text = text.replace("\n", " ")
        if writing.fitting(text, width, self.width) < len(text):
            text = text[: writing.fitting(text, width - self.width("…"), self.width)].rstrip() + "…"
        return Line(text, 0, self.width(text), writing.is_right_to_left(text))

    def _runs(self, text: str, right_to_left: bool) -> list[_Run]:
        """From left to right."""
        if text.isascii() and not right_to_left and all(_has(self.paths[0], letter) for letter in set(text)):
            return [_Run(text, 0, "Latn", self.paths[0])]
        paths = [path for _, word in groupby(text, str.isspace) for path in self._paths_for("".join(word))]
        traits = zip(writing.levels_of(text, right_to_left), writing.scripts_of(text), paths, strict=True)
        groups = groupby(zip(text, traits, strict=True), key=lambda pair: pair[1])
        runs = [_Run("".join(letter for letter, _ in group), *shared) for shared, group in groups]
        return [runs[i] for i in writing.visual_order([run.level for run in runs])]

    def _paths_for(self, word: str) -> list[Path]:
        """For each letter. A word keeps to one font if it can, since letters join only within one."""
        letters = {letter for letter in word if letter.isalpha()}
        whole = sorted(self.paths, key=lambda path: not all(_has(path, letter) for letter in letters))
        paths: list[Path] = []
        for letter in word:
            own = next((path for path in whole if _has(path, letter)), whole[0])
            paths.append(paths[-1] if paths and writing.is_mark(letter) else own)
        return paths

    def _font(self, run: _Run) -> pygame.font.Font:
        return _sized(run.path, self.size * self._factor, run.script, run.level % 2 == 1)


@lru_cache(64)
def typeface(paths: tuple[Path, ...], size: int) -> Typeface:
    return Typeface(paths, size)


@lru_cache(16)
def _bytes_of(path: Path) -> bytes:
    """In memory, since a font reads its file as it goes, and the file may be replaced meanwhile."""
    return path.read_bytes()


@lru_cache(128)
def _sized(path: Path, size: int, script: str, right_to_left: bool) -> pygame.font.Font:
    pygame.font.init()
    font = pygame.font.Font(io.BytesIO(_bytes_of(path)), size)
    font.set_script(script)
    font.set_direction(pygame.DIRECTION_RTL if right_to_left else pygame.DIRECTION_LTR)
    return font


@lru_cache(16)
def _glyphs(path: Path) -> freetype.Font:
    freetype.init()
    return freetype.Font(io.BytesIO(_bytes_of(path)), 16, ucs4=True)


@lru_cache(1 << 14)
def _has(path: Path, letter: str) -> bool:
    """SDL_ttf answers with its box for a missing glyph, so FreeType is asked."""
    return _glyphs(path).get_metrics(letter)[0] is not None
