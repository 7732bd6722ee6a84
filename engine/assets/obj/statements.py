"""An OBJ or MTL file as its statements: a keyword and the rest of the line. NumPy reads each kind's numbers at once."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.assets import limits
from engine.assets.text import as_text, as_utf8, numbers_in
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError, Location

_LINE_BYTES = 150
_COMMENT = re.compile(rb"(?<!\d\.)#[^\n]*")  # Windows prints a NaN as 1.#QNAN
_LAST_SLASH = re.compile(rb"/(?=\s|\Z)")
_SPACE, _LINE_FEED, _SLASH = b" \n/"


class Statements:
    """Those of one keyword, in the file's order."""

    def __init__(self, script: "Script") -> None:
        self._script = script
        self.texts: list[bytes] = []
        self.lines: list[int] = []

    def __len__(self) -> int:
        return len(self.lines)

    def __iter__(self) -> Iterator[tuple[int, str]]:
        """Each one's line and text. A `#` stays, since 3ds Max has it in names."""
        return zip(self.lines, (as_text(text).strip() for text in self.texts), strict=True)

    def rows(self, least: int, width: int) -> tuple[Floats, Ints]:
        """[statements, width], filled up with zeros, and how many numbers each one has."""
        text = self._joined()
        owners = _words(text)[1]
        values, counts = self._numbers(text, np.float64, owners), np.bincount(owners, minlength=len(self))
        self.require(counts >= least, f"this should have {least} numbers")
        columns = np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
        rows, fits = np.zeros((len(self), width)), columns < width
        rows[owners[fits], columns[fits]] = values[fits]
        return rows, counts

    def corners(self) -> tuple[Ints, Ints]:
        """[corners, 3] of `point/uv/normal` as written, with 0 for what is left out, and the statement of each."""
        text = _LAST_SLASH.sub(b"/0", self._joined().replace(b"//", b"/0/"))
        starts, owners = _words(text)
        slashes = np.flatnonzero(np.frombuffer(text, np.uint8) == _SLASH)
        counts = np.bincount(starts.searchsorted(slashes, "right") - 1, minlength=len(starts)) + 1
        self.require(counts <= 3, "a corner should be `point/uv/normal`", owners)
        values = self._numbers(text.replace(b"/", b" "), np.int64, owners.repeat(counts))
        corners = np.zeros((len(starts), 3), np.int64)
        corners[np.arange(3) < counts[:, None]] = values
        return corners, owners

    def latest(self, lines: Ints) -> Ints:
        """How many of them come before each of those lines."""
        return np.searchsorted(self.lines, lines)

    def require(self, holds: NDArray[np.bool_], message: str, owners: Ints | None = None) -> None:
        """`holds` is by statement, or else by the items of `owners`."""
        if not holds.all():
            first = int(holds.argmin())
            raise DataError(message, self._script.place(self.lines[first if owners is None else owners[first]]))

    def _joined(self) -> bytes:
        text = b"\n".join(self.texts)
        self._script.budget.spend(6 * len(text))
        return _COMMENT.sub(b"", text) if b"#" in text else text

    def _numbers(self, text: bytes, dtype: DTypeLike, owners: Ints) -> NDArray[Any]:
        """`owners` has the statement of each number that there should be."""
        limits.check_limit("numbers of one kind", len(owners), limits.MAX_ELEMENTS, self._script.path)
        if (values := _exactly(len(owners), text, dtype)) is not None:
            return values
        counts = np.bincount(owners, minlength=len(self)).tolist()
        lines = zip(self.lines, counts, text.split(b"\n"), strict=True)
        bad = ((line, own) for line, count, own in lines if _exactly(count, own, dtype) is None)
        line, own = next(bad, (self.lines[0], b""))
        hint = "write 0.5, not 0,5, and put only spaces between numbers" if b"," in own else None
        kind = "numbers" if dtype is np.float64 else "whole numbers"
        raise DataError(f"this should hold only {kind}", self._script.place(line), hint)


class Script:
    def __init__(self, data: bytes, path: Path, budget: limits.Budget) -> None:
        self.path, self.budget, self._text = path, budget, as_utf8(data, path)
        budget.spend(_LINE_BYTES * self._text.count(b"\n"))
        self.by_keyword: defaultdict[bytes, Statements] = defaultdict(lambda: Statements(self))
        """In lower case."""
        begun: list[bytes] = []
        for number, line in enumerate([*self._text.split(b"\n"), b""], 1):
            if line.endswith(b"\\") and not line.startswith(b"#"):
                begun.append(line[:-1])
                continue
            if begun:
                number, line, begun = number - len(begun), b" ".join([*begun, line]), []
            if (words := line.split(None, 1)) and not words[0].startswith(b"#"):
                statements = self.by_keyword[words[0].lower()]
                statements.lines.append(number)
                statements.texts.append(words[1] if len(words) > 1 else b"")

    def __getitem__(self, keyword: bytes) -> Statements:
        return self.by_keyword.get(keyword) or Statements(self)

    @cached_property
    def is_from_blender(self) -> bool:
        return self._text.startswith(b"# Blender")

    def place(self, line: int) -> Location:
        return Location(self.path, line, 1, as_text(self._text.split(b"\n", line)[line - 1][:200]))


def _words(text: bytes) -> tuple[Ints, Ints]:
    """Where each starts, and on which line."""
    letters = np.frombuffer(text, np.uint8)
    is_ink = letters > _SPACE
    starts = np.flatnonzero(is_ink & ~np.concatenate([[False], is_ink])[:-1])
    return starts, np.flatnonzero(letters == _LINE_FEED).searchsorted(starts)


def _exactly(count: int, text: bytes, dtype: DTypeLike) -> NDArray[Any] | None:
    try:
        values = numbers_in(text, dtype)
    except ValueError:
        return None
    return values if len(values) == count else None
