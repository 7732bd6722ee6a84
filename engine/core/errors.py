"""Bad data, reported with the place that it came from."""

import difflib
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

EXCERPT_WIDTH = 120
LISTED_NAMES = 12
HINTED_PROBLEMS = 50
"""Past this many, no more names are suggested: each suggestion compares one name with all the others."""

_suggesting = ContextVar("suggesting", default=True)

# Controls, what breaks or reorders a line, what has no width, and half a surrogate pair. Scripts need their joiners.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff]")


def escaped(text: object) -> str:
    """Text from a file, made safe to show on one line: a control character becomes its escape, such as `\\x1b`."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


@dataclass(frozen=True, slots=True)
class Location:
    """A file and, for text, a line and column counted from 1, with that line's `text`."""

    path: Path | str
    line: int = 0
    column: int = 0
    text: str = ""

    def __str__(self) -> str:
        return ":".join(escaped(part) for part in (self.path, self.line, self.column) if part)

    def excerpt(self) -> list[str]:
        """The line, cut to a readable width, over a caret."""
        if not self.text.strip():
            return []
        start = max(0, self.column - EXCERPT_WIDTH + 20)
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : start + EXCERPT_WIDTH])
        return [shown, " " * (self.column - 1 - start) + "^"] if self.column else [shown]


@dataclass(frozen=True, slots=True)
class Problem:
    """The `message` and the `hint` are one line each, whatever names they quote."""

    message: str
    location: Location | None = None
    hint: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "message", escaped(self.message))
        object.__setattr__(self, "hint", self.hint and escaped(self.hint))

    def __str__(self) -> str:
        details = self.location.excerpt() if self.location else []
        if self.hint:
            details.append(f"hint: {self.hint}")
        return "\n    ".join([f"{self.location}: {self.message}" if self.location else self.message, *details])


class DataError(ValueError):
    """A file or value that Fellwalk cannot use. `problems` holds everything that was found wrong."""

    def __init__(self, message: str, location: Location | Path | None = None, hint: str | None = None) -> None:
        super().__init__(escaped(message))
        self.problems: tuple[Problem, ...] = (Problem(message, _as_location(location), hint),)

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        error = cls("several problems")
        distinct: dict[tuple[str, Location | None], Problem] = {}
        for problem in problems:
            distinct.setdefault((problem.message, problem.location), problem)
        error.problems = tuple(distinct.values())
        return error

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class DataWarning(UserWarning):
    """Data that loads, but is probably not what its author meant."""


class Problems:
    """Gathers errors, so that one run reports them all."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, message: str, location: Location | None = None, hint: str | None = None) -> None:
        self.found.append(Problem(message, location, hint))

    @contextmanager
    def collect(self, fallback: Location | None = None) -> Iterator[None]:
        """Keep a `DataError` from the block; problems with no place of their own get `fallback`."""
        token = _suggesting.set(False) if len(self.found) >= HINTED_PROBLEMS else None
        try:
            with located(fallback):
                yield
        except DataError as error:
            self.found += error.problems
        finally:
            if token:
                _suggesting.reset(token)

    def raise_if_any(self) -> None:
        if self.found:
            raise DataError.of(self.found)


@contextmanager
def located(location: Location | None) -> Iterator[None]:
    """Give `location` to any `DataError` from the block that has none."""
    try:
        yield
    except DataError as error:
        error.problems = tuple(replace(problem, location=problem.location or location) for problem in error.problems)
        raise


def warn(message: str, location: Location | Path | None = None, hint: str | None = None) -> None:
    warnings.warn(str(Problem(message, _as_location(location), hint)), DataWarning, stacklevel=2)


def suggest(name: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known name or, when none is near, lists them."""
    if not _suggesting.get():
        return ""
    by_folded = {candidate.casefold(): candidate for candidate in known if candidate}
    if nearest := difflib.get_close_matches(name.casefold()[:100], by_folded, n=1):
        return f"did you mean `{by_folded[nearest[0]]}`?"
    names = list(by_folded.values())
    if not names:
        return "there are none to choose from"
    more = f" and {len(names) - LISTED_NAMES} more" if len(names) > LISTED_NAMES else ""
    return f"choose from {', '.join(names[:LISTED_NAMES])}{more}"


def unknown(kind: str, name: str, known: Iterable[str], location: Location | Path | None = None) -> DataError:
    """The error for a name that is not among `known`."""
    return DataError(f"unknown {kind} `{name}`", location, suggest(name, known))


def _as_location(place: Location | Path | None) -> Location | None:
    return Location(place) if isinstance(place, Path) else place
