"""What the engine has to tell the author of a running game: on the screen, and on stderr."""

import logging
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from engine.core.errors import DataError, Location, Problem
from engine.platform.fonts import Line, Typeface
from engine.render.gpu import Gpu
from engine.render.hud.brush import Brush, Rgba, faded
from engine.render.objects import Canvas
from engine.scene.code import is_from_game, place_of
from engine.ui.layout import Rect

ERROR, WARNING, NEWS = (1.0, 0.36, 0.33, 1.0), (1.0, 0.74, 0.38, 1.0), (0.55, 0.85, 0.6, 1.0)
PAPER, INK, PALE_INK = (0.06, 0.06, 0.09, 0.94), (0.95, 0.95, 0.97, 1.0), (0.66, 0.72, 0.82, 1.0)
TEXT_SIZE, SMALLEST_TEXT_PIXELS = 17, 11
MARGIN = 14
SHOWN_PROBLEMS = 4
SHOWN_LINES = 3
"""Of any one message or hint. Stderr has the rest."""

log = logging.getLogger("fellwalk")


@dataclass
class Notice:
    title: str
    problems: Sequence[Problem] = ()
    color: tuple[float, float, float, float] = ERROR
    seconds: float = field(default=math.inf, compare=False)
    """How much longer it shows."""


def problems_of(error: Exception) -> Sequence[Problem]:
    """The traceback of a fault in code goes to the log."""
    if isinstance(error, DataError):
        return error.problems
    if not isinstance(error, OSError):
        log.error("the game's code failed" if is_from_game(error) else "the engine failed", exc_info=error)
    return (Problem(f"{type(error).__name__}: {error}", place_of(error)),)


@dataclass
class _Row:
    line: Line
    color: Rgba
    marked: tuple[int, int] | None = None
    """From and to, in pixels: the part of a source line that is at fault."""


class Notices:
    """One for each topic. With none to show it costs nothing."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self.shown: dict[str, Notice] = {}

    def post(self, topic: str, notice: Notice) -> None:
        if self.shown.get(topic) != notice:
            log.warning("%s", "\n".join([notice.title, *map(str, notice.problems)]))
        self.shown[topic] = notice

    def clear(self, topic: str) -> None:
        self.shown.pop(topic, None)

    def age(self, seconds: float) -> None:
        for notice in self.shown.values():
            notice.seconds -= seconds
        self.shown = {topic: notice for topic, notice in self.shown.items() if notice.seconds > 0}

    def draw(self, canvas: Canvas) -> None:
        if not self.shown:
            return
        canvas.bind()
        self._brush.begin(canvas.size)
        top = self._brush.screen.y + MARGIN
        for notice in self.shown.values():
            top = _draw_card(self._brush, notice, top) + MARGIN / 2
        self._brush.finish()

    @cached_property
    def _brush(self) -> Brush:
        return Brush(self._gpu)


def _draw_card(brush: Brush, notice: Notice, top: float) -> float:
    """Returns where its lower edge is."""
    size = max(TEXT_SIZE, SMALLEST_TEXT_PIXELS / brush.scale)
    face, pitch, left = brush.face((), size), 1.45 * size, brush.screen.x + 2.5 * MARGIN
    rows = list(_rows(notice, face, (brush.screen.width - 5 * MARGIN) * brush.scale))
    width = max(row.line.width for row in rows) / brush.scale + 3 * MARGIN
    card = Rect(brush.screen.x + MARGIN, top, width, len(rows) * pitch + MARGIN)
    brush.box(card, PAPER, 4)
    brush.box(card._replace(width=6), notice.color)
    for number, row in enumerate(rows):
        y = top + MARGIN / 2 + (number + 0.5) * pitch
        if row.marked:
            start, end = (left + pixels / brush.scale for pixels in row.marked)
            brush.box(
                Rect(start - 2, y - pitch / 2, max(end - start, size / 2) + 4, pitch), faded(notice.color, 0.5), 3
            )
        brush.line(face, row.line, (left, y), row.color)
    return card.bottom


def _rows(notice: Notice, face: Typeface, width: float) -> Iterator[_Row]:
    def wrapped(text: str, color: Rgba) -> list[_Row]:
        printable = "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text[:1000])
        return [_Row(line, color) for line in face.lines(printable, width)[:SHOWN_LINES]]

    yield from wrapped(notice.title, notice.color)
    for problem in notice.problems[:SHOWN_PROBLEMS]:
        place = problem.location and _shortened(problem.location)
        yield from wrapped(f"{place}: {problem.message}" if place else problem.message, INK)
        if place and (excerpt := place.excerpt()):
            yield _source_row(excerpt, face, width)
        if problem.hint:
            yield from wrapped(f"hint: {problem.hint}", WARNING)
    if (more := len(notice.problems) - SHOWN_PROBLEMS) > 0:
        yield from wrapped(f"and {more} more, in the terminal", PALE_INK)


def _source_row(excerpt: list[str], face: Typeface, width: float) -> _Row:
    """Letters differ in width, so the word at fault is lit up where a terminal has a caret."""
    text, column = excerpt[0], len(excerpt[-1]) - 1 if len(excerpt) > 1 else 0
    before, after = "      " + text[:column].lstrip(), text[column:]
    while face.width(before) > width * 0.6 and len(before) > 16:
        before = "      …" + before[15:]
    word = after.split(" ")[0].rstrip(":,}]")
    marked = (face.width(before), face.width(before + word)) if len(excerpt) > 1 else None
    return _Row(face.shortened(before + after, width), PALE_INK, marked)


def _shortened(place: Location) -> Location:
    """With no more of its path than the file and its folder."""
    return replace(place, path=Path(*Path(place.path).parts[-2:]))
