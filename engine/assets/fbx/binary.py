"""Binary FBX. A record says where it ends, so nothing is parsed or unpacked until it is asked for."""

import struct
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.assets import limits
from engine.assets.fbx.records import Record, check_version
from engine.assets.text import as_text
from engine.core.errors import DataError

_ENDIAN_FLAG, _FIRST_RECORD = 22, 27
_WIDE_VERSION = 7500
"""From here on, a record's three lengths have 64 bits."""
_NUMBERS = {"B": "B", "C": "B", "Z": "b", "Y": "h", "I": "i", "L": "q", "F": "f", "D": "d"}
_ELEMENTS = {"b": "u1", "c": "u1", "i": "i4", "l": "i8", "f": "f4", "d": "f8"}
_TEXT, _RAW = b"SR"


class _File:
    def __init__(self, data: bytes, path: Path, budget: limits.Budget) -> None:
        self.data, self.path, self.budget = data, path, budget
        order = ">" if data[_ENDIAN_FLAG] else "<"
        self.length = struct.Struct(f"{order}I").unpack_from
        self.version: int = self.length(data, _ENDIAN_FLAG + 1)[0]
        self.header = struct.Struct(f"{order}3{'Q' if self.version >= _WIDE_VERSION else 'I'}B")
        self.array_header = struct.Struct(f"{order}3I").unpack_from
        self.numbers = {ord(code): struct.Struct(order + kind) for code, kind in _NUMBERS.items()}
        self.elements = {ord(code): np.dtype(order + kind) for code, kind in _ELEMENTS.items()}


class _BinaryRecord(Record):
    __slots__ = ("_by_name", "_end", "_file", "_middle", "_start", "name")

    def __init__(self, file: _File, name: bytes, start: int, middle: int, end: int) -> None:
        """Its values lie from `start` to `middle`, and its children from there to `end`."""
        self._file, self.name, self._start, self._middle, self._end = file, name, start, middle, end
        self._by_name: dict[bytes, Record] | None = None

    @property
    def values(self) -> Sequence[Any]:
        file, at, end = self._file, self._start, self._middle
        data, numbers, length = file.data, file.numbers, file.length
        values: list[Any] = []
        try:
            while at < end:
                if (code := data[at]) == _TEXT or code == _RAW:
                    start = at + 5
                    at = start + length(data, at + 1)[0]
                    values.append(data[start:at])
                elif number := numbers.get(code):
                    values += number.unpack_from(data, at + 1)
                    at += 1 + number.size
                elif code in file.elements:
                    at += 13 + file.array_header(data, at + 1)[2]
                    values.append(None)
                else:
                    break
        except struct.error:
            at = -1
        if at != end:
            raise self.error("its values are damaged")
        return values

    @property
    def children(self) -> Sequence[Record]:
        file, at, end = self._file, self._middle, self._end
        data, header, size = file.data, file.header.unpack_from, file.header.size
        children = []
        while at + size <= end:
            stop, _, length, letters = header(data, at)
            if not stop:
                break
            start = at + size + letters
            if not start + length <= stop <= end:
                cause = "the file is cut off" if stop > len(data) else "the file is damaged"
                raise self.error(f"{cause}: the record at byte {at:,} does not fit", "copy or export it again")
            children.append(_BinaryRecord(file, data[at + size : start], start, start + length, stop))
            at = stop
        file.budget.spend(limits.RECORD_BYTES * len(children))
        return children

    @property
    def by_name(self) -> dict[bytes, Record]:
        if self._by_name is None:
            self._by_name = {child.name: child for child in self.children}
        return self._by_name

    def by_first_value(self) -> dict[bytes, Record]:
        data, length = self._file.data, self._file.length
        children: Any = self.children
        return {
            data[(at := child._start) + 5 : min(at + 5 + length(data, at + 1)[0], child._middle)]: child
            for child in children
            if child._start + 5 <= child._middle and data[child._start] == _TEXT
        }

    def elements(self, dtype: DTypeLike) -> NDArray[Any]:
        file, start = self._file, self._start + 13
        if start > self._middle or (stored := file.elements.get(file.data[self._start])) is None:
            if self._start == self._middle:
                return np.zeros(0, dtype)
            raise self.error("it should hold an array")
        count, is_packed, length = file.array_header(file.data, self._start + 1)
        if count > limits.MAX_ELEMENTS:
            limits.check_limit(f"numbers in {as_text(self.name)}", count, limits.MAX_ELEMENTS, file.path)
        file.budget.spend(8 * count)
        data = file.data[start : min(start + length, self._middle)]
        if is_packed and count:
            try:
                data = zlib.decompressobj().decompress(data, count * stored.itemsize)
            except zlib.error:
                raise self.error("its compressed data is damaged") from None
        if len(data) < count * stored.itemsize:
            raise self.error(f"it holds fewer than its {count:,} numbers", "is the file damaged?")
        values = np.frombuffer(data, stored, count)
        if stored == dtype:
            return values
        with np.errstate(all="ignore"):
            return values.astype(dtype)

    def packed_floats(self) -> NDArray[np.float32]:
        return self.elements(np.float32)

    def content(self) -> bytes:
        data = b"".join(value for value in self.values if isinstance(value, bytes))
        self._file.budget.spend(len(data))
        return data

    def error(self, message: str, hint: str | None = None) -> DataError:
        place = f"`{as_text(self.name)[:40]}` at byte {self._start:,}: " if self.name else ""
        return DataError(place + message, self._file.path, hint)


def parse_binary(data: bytes, path: Path, budget: limits.Budget) -> Record:
    if len(data) < _FIRST_RECORD:
        raise DataError("the file is cut off inside its header", path, "copy or export it again")
    if data[_ENDIAN_FLAG] > 1:
        raise DataError("the file is binary, but was saved or sent as though it were text", path, "export it again")
    file = _File(data, path, budget)
    root = _BinaryRecord(file, b"", _FIRST_RECORD, _FIRST_RECORD, len(data))
    check_version(file.version, root)
    return root
