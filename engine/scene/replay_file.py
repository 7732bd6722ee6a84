"""A recording as a file. It is YAML, but a day of play is millions of steps, so a long one is parsed as it plays."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.config.nodes import Mapping
from engine.config.reader import MAX_BYTES as MAX_YAML_BYTES
from engine.config.reader import parse_yaml
from engine.config.schema import as_document
from engine.config.versions import absolute, note
from engine.core.errors import DataError, Location, warn
from engine.core.files import MEGABYTE, read_text

MAX_BYTES = 1024 * MEGABYTE
CHUNK = 1 << 16
"""Characters that are parsed at once: few enough to pass between two frames."""
LONG = 16 * CHUNK

_STEPS = re.compile(r"^steps: *\n", re.MULTILINE)
_TICKS = re.compile(r"^  - \{ticks: ([0-9]{1,9})[,}]", re.MULTILINE)
_OTHER_LINE = re.compile(r"^(?!  - \{ticks: [0-9]{1,9}[,}]| *(?:#|$)).*", re.MULTILINE)


class StepLines:
    """Steps that stand one to a line, as the recorder writes them."""

    def __init__(self, text: str, start: int, path: Path) -> None:
        self._text, self._start, self._path = text, start, path
        self.ticks = sum(int(found[1]) for found in _TICKS.finditer(text, start))

    def __iter__(self) -> Iterator[Any]:
        """Each as parsed YAML."""
        text, start, skipped = self._text, self._start, self._text.count("\n", 0, self._start)
        while start < len(text):
            end = text.find("\n", start + CHUNK) + 1 or len(text)
            yield from parse_yaml(text[start:end], self._path, self._path.absolute().parent, skipped) or ()
            start, skipped = end, skipped + text.count("\n", start, end)


def read_replay(path: Path) -> tuple[Mapping, StepLines | None]:
    """The document, and for a long recording the steps that were left out of it."""
    note(absolute(path))
    text, lines = _whole_lines(read_text(path, MAX_BYTES), path), None
    if len(text) > LONG:
        steps = _STEPS.search(text, 0, MAX_YAML_BYTES)
        other = _OTHER_LINE.search(text, steps.end() if steps else 0)
        if steps and not other:
            text, lines = text[: steps.end()], StepLines(text, steps.end(), path)
        elif len(text) > MAX_YAML_BYTES:
            place = _place(text, other.start() if other else 0, path)
            message = f"past the limit of {MAX_YAML_BYTES // MEGABYTE} MB, a replay must be laid out as it is recorded"
            raise DataError(message, place, "`steps:` comes last, with a line to each: `  - {ticks: 1, ...}`")
    return as_document(parse_yaml(text, path, path.absolute().parent), Location(path)), lines


def _whole_lines(text: str, path: Path) -> str:
    """A power cut may leave half a step, or zeros in place of the last ones."""
    start = text.rfind("\n") + 1
    last = text[start:].rstrip("\0")
    is_half_a_step = last.strip() == "-" or (last.startswith("  - {") and last.count("{") > last.count("}"))
    if start and (is_half_a_step or text.endswith("\0")):
        warn("the recording is cut off here, and plays up to this line", _place(text, start, path))
        return text[:start]
    return text


def _place(text: str, start: int, path: Path) -> Location:
    return Location(path, text.count("\n", 0, start) + 1, 1, text[start : start + 200].partition("\n")[0])
