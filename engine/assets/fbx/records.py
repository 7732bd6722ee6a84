"""An FBX file is a tree of records, each a name, some values and more records. Both encodings give these."""

import abc
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from engine.assets import limits
from engine.assets.text import as_text
from engine.core.arrays import Floats
from engine.core.errors import DataError

BINARY_MAGIC = b"Kaydara FBX Binary"
OLDEST_VERSION, NEWEST_VERSION = 7000, 7999


class Record(abc.ABC):
    """Its values are numbers, and bytes for text. What is absent reads as empty; what is of the wrong kind raises."""

    __slots__ = ()
    name: bytes

    @property
    @abc.abstractmethod
    def values(self) -> Sequence[Any]: ...

    @property
    @abc.abstractmethod
    def children(self) -> Sequence["Record"]: ...

    @property
    @abc.abstractmethod
    def by_name(self) -> dict[bytes, "Record"]:
        """The last child of each name."""

    @abc.abstractmethod
    def by_first_value(self) -> dict[bytes, "Record"]:
        """The children that start with text, as properties start with their names."""

    @abc.abstractmethod
    def elements(self, dtype: DTypeLike) -> NDArray[Any]:
        """The array that it holds."""

    @abc.abstractmethod
    def packed_floats(self) -> NDArray[np.float32]:
        """The same for an array in which some floats are really bits."""

    @abc.abstractmethod
    def content(self) -> bytes:
        """An embedded file."""

    @abc.abstractmethod
    def error(self, message: str, hint: str | None = None) -> DataError: ...

    def under(self, name: bytes) -> Sequence["Record"]:
        return child.children if (child := self.by_name.get(name)) else ()

    def array(self, name: bytes, dtype: DTypeLike) -> NDArray[Any]:
        return child.elements(dtype) if (child := self.by_name.get(name)) else np.zeros(0, dtype)

    def rows(self, name: bytes, width: int) -> Floats:
        """[count, width], all finite and within the limit."""
        values = self.array(name, np.float64)
        if len(values) % width or not limits.in_range(values):
            limit = f"finite numbers within ±{limits.MAX_MAGNITUDE:g}"
            raise self.by_name[name].error(f"it should hold {limit}" + (f", {width} at a time" if width > 1 else ""))
        return values.reshape(-1, width)

    def text(self, name: bytes) -> str:
        values = child.values if (child := self.by_name.get(name)) else ()
        return as_text(values[0]) if values else ""

    def integer(self, name: bytes, default: int = 0) -> int:
        values = child.values if (child := self.by_name.get(name)) else ()
        return values[0] if values and isinstance(values[0], int) else default


def check_version(version: int, root: Record) -> None:
    if not OLDEST_VERSION <= version <= NEWEST_VERSION:
        age = "too old" if version < OLDEST_VERSION else "too new"
        hint = "export it again as FBX 2011 or later" + (", or as glTF" if version > NEWEST_VERSION else "")
        raise root.error(f"this is FBX version {version / 1000:.1f}, which is {age}: only 7.x can be read", hint)
