"""Hot state: one array of records that a system owns, and components that are handles on a row of it."""

import heapq
from typing import Any, Generic, TypeVar

import numpy as np

from engine.core.arrays import Record, Records

Value = TypeVar("Value")
NO_ROW = -1


class Rows:
    """A growing array of records with an `alive` field. A row keeps its number for life, so kernels can link rows.

    `data` is replaced as it grows: read it afresh for each use. Kernels skip rows that are not alive.
    """

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._storage: Records = np.zeros(4, dtype)
        self._free: list[int] = []
        self.data: Records = self._storage[:0]
        self.live = 0

    def add(self, **fields: Any) -> int:
        """The number of a new row, zero but for `fields`."""
        row = heapq.heappop(self._free) if self._free else self._append()
        added = self.data[row]
        added["alive"] = True
        for name, value in fields.items():
            added[name] = value
        self.live += 1
        return row

    def remove(self, row: int) -> None:
        self.data[row : row + 1].view(np.uint8)[:] = 0
        heapq.heappush(self._free, row)
        self.live -= 1

    def _append(self) -> int:
        row = len(self.data)
        self._storage = with_room_for(self._storage, row)
        self.data = self._storage[: row + 1]
        return row


def with_room_for(array: Records, row: int) -> Records:
    """`array` itself if it has that row, or else a longer copy, filled out with zeros."""
    if row < len(array):
        return array
    longer = np.zeros((row + 1 + row // 2, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


class RowHandle:
    """A component whose state is a row in `Rows`."""

    def __init__(self, rows: Rows, row: int) -> None:
        self.rows = rows
        self.row = row

    @property
    def checked_row(self) -> int:
        if self.row == NO_ROW:
            raise RuntimeError(f"this {type(self).__name__} was removed from its entity")
        return self.row

    @property
    def record(self) -> Record:
        return self.rows.data[self.checked_row]

    def detach(self) -> None:
        self.rows.remove(self.row)
        self.row = NO_ROW


class Column(Generic[Value]):
    """A field of the row as an attribute of its handle: `speed = Column[float]()`. Arrays come out as copies."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, handle: RowHandle | None, owner: type) -> Value:
        if handle is None:
            return self  # type: ignore[return-value]
        value = handle.record[self.name]
        return value.copy() if value.shape else value.item()  # type: ignore[no-any-return]

    def __set__(self, handle: RowHandle, value: Any) -> None:
        handle.record[self.name] = finite(value, self.name)


def finite(value: Any, name: str) -> Any:
    """`value`, if it is fit to reach a kernel."""
    if not np.isfinite(value).all():
        raise ValueError(f"{name} must be finite, not {value}")
    return value
