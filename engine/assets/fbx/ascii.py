"""ASCII FBX. Arrays stay text until they are asked for, and then NumPy reads them."""

import base64
import binascii
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.assets import limits
from engine.assets.fbx.records import Record, check_version
from engine.assets.text import as_text, as_utf8, numbers_in, place_in
from engine.core.errors import DataError

_TOKEN = re.compile(
    rb"""(?:[\s,]++|;[^\n]*+)*+
    (?: (?P<name>[A-Za-z_][\w|\-]*+)[ \t]*+:
      | "(?P<text>[^"]*+)"
      | (?P<whole>[-+]?\d{1,20}+)(?![\w.])
      | (?P<fraction>[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?![\w.\#])
      | \*\s*+\d++\s*+\{(?:\s++|;[^\n]*+)*+(?:a\s*+:)?(?P<array>[^{}]*+)\}
      | (?P<open>\{) | (?P<close>\})
      | (?P<word>[\w.\#+\-()]++)
      | (?P<end>\Z) | (?P<stray>.))""",
    re.VERBOSE | re.DOTALL,
)
_VERSION = re.compile(rb"FBXVersion:\s*(\d{1,9})|; FBX (\d)\.(\d)")
_COMMENT = re.compile(rb";[^\n]*")
_ESCAPES = {b"&quot;": b'"', b"&cr;": b"\r", b"&lf;": b"\n"}
_BITS_VERSION = 7200
"""From here on, a key's attributes are written as the integers that have their bits."""


class _File:
    def __init__(self, text: bytes, path: Path, budget: limits.Budget) -> None:
        self.text, self.path, self.budget = text, path, budget
        found = sorted(_VERSION.findall(text, 0, 4096), reverse=True)
        number, major, minor = found[0] if found else (b"", b"", b"")
        self.version = int(number or major + minor + b"00")


class _TextRecord(Record):
    __slots__ = ("_array", "_at", "_by_name", "_children", "_file", "_values", "name")

    def __init__(self, file: _File, name: bytes, at: int) -> None:
        self._file, self.name, self._at = file, name, at
        self._values: list[Any] = []
        self._children: list[Record] = []
        self._array: tuple[int, int] | None = None
        self._by_name: dict[bytes, Record] | None = None

    @property
    def values(self) -> Sequence[Any]:
        return self._values

    @property
    def children(self) -> Sequence[Record]:
        return self._children

    @property
    def by_name(self) -> dict[bytes, Record]:
        if self._by_name is None:
            self._by_name = {child.name: child for child in self._children}
        return self._by_name

    def by_first_value(self) -> dict[bytes, Record]:
        return {first: each for each in self._children for first in each.values[:1] if isinstance(first, bytes)}

    def elements(self, dtype: DTypeLike) -> NDArray[Any]:
        if self._array is None and self._values:
            raise self.error("it should hold an array")
        text = _COMMENT.sub(b"", self._file.text[slice(*self._array or (0, 0))]).replace(b",", b" ")
        self._file.budget.spend(4 * len(text))
        try:
            values = numbers_in(text, dtype)
        except ValueError:
            raise self.error("it should hold only numbers") from None
        limits.check_limit(f"numbers in {as_text(self.name)}", len(values), limits.MAX_ELEMENTS, self._file.path)
        return values

    def packed_floats(self) -> NDArray[np.float32]:
        written = self.elements(np.float64)
        with np.errstate(all="ignore"):
            is_bits = written == np.round(written)
            if self._file.version < _BITS_VERSION:
                is_bits &= np.arange(len(written)) % 4 > 1
            bits = written.astype(np.int64).astype(np.uint32).view(np.float32)
            return np.where(is_bits, bits, written.astype(np.float32))

    def content(self) -> bytes:
        try:
            data = b"".join(base64.b64decode(part + b"==") for part in self._values if isinstance(part, bytes))
        except binascii.Error:
            raise self.error("it is not valid base64") from None
        self._file.budget.spend(len(data))
        return data

    def error(self, message: str, hint: str | None = None) -> DataError:
        if not self.name:
            return DataError(message, self._file.path, hint)
        return DataError(
            f"`{as_text(self.name)[:40]}`: {message}", place_in(self._file.text, self._at, self._file.path), hint
        )


def parse_ascii(data: bytes, path: Path, budget: limits.Budget) -> Record:
    file = _File(as_utf8(data, path), path, budget)
    root = _TextRecord(file, b"", 0)
    if not file.version:
        raise DataError("this is not an FBX file: it has neither the binary header nor a version", path)
    check_version(file.version, root)
    opened, latest = [root], _TextRecord(file, b"", 0)
    for token in _TOKEN.finditer(file.text):
        kind = str(token.lastgroup)
        if kind == "name":
            budget.spend(limits.RECORD_BYTES)
            opened[-1]._children.append(latest := _TextRecord(file, token[kind], token.start(kind)))
        elif kind == "text":
            latest._values.append(_unescaped(token[kind]))
        elif kind == "whole":
            latest._values.append(int(token[kind]))
        elif kind == "fraction":
            latest._values.append(float(token[kind]))
        elif kind == "word":
            latest._values.append(token[kind])
        elif kind == "array":
            latest._array = token.span(kind)
        elif kind == "open" and len(opened) < limits.MAX_DEPTH:
            opened.append(latest)
        elif kind == "close" and len(opened) > 1:
            opened.pop()
        elif kind == "end" and len(opened) > 1:
            raise opened[-1].error("the file ends before this is closed", "is it cut off?")
        elif kind != "end":
            found = f"records are nested past the limit of {limits.MAX_DEPTH}" if kind == "open" else None
            place = place_in(file.text, token.start(kind), path)
            raise DataError(
                found or f"`{as_text(token[kind])}` does not belong here", place, "is the file cut off or damaged?"
            )
    return root


def _unescaped(text: bytes) -> bytes:
    for escape, letter in _ESCAPES.items() if b"&" in text else ():
        text = text.replace(escape, letter)
    return text
