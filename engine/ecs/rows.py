"""Hot state: one array of records that a system owns, and components that are handles on a row of it."""

import heapq
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from engine.core.arrays import Record, Records
from engine.ecs.component import Component
from engine.ecs.copied import copied
from engine.ecs.fields import NO_ROW as NO_ROW
from engine.ecs.fields import Role
from engine.ecs.handle import GoneError, Handle
from engine.ecs.saving import Saved, restore_fields, saved_fields

Value = TypeVar("Value")
MAX_PREFERRED_ROW = 200_000

_preferred_row: ContextVar[int] = ContextVar("preferred_row", default=NO_ROW)


@contextmanager
def preferring_row(row: int) -> Iterator[None]:
    """Within the block, `Rows.add` takes that row if it is free.

    Kernels work in the order of rows, and sums depend on order, so an entity that a save brings back asks for the row
    that it had. Nothing but the last bits of a result depends on getting it.
    """
    token = _preferred_row.set(row if 0 <= row <= MAX_PREFERRED_ROW else NO_ROW)
    try:
        yield
    finally:
        _preferred_row.reset(token)


class Columns(dict[str, Records]):
    """A table's fields by name. Making such a view costs more than most uses of it, so each is kept."""

    def __init__(self, data: Records) -> None:
        self._data = data

    def __missing__(self, name: str) -> Records:
        self[name] = column = self._data[name]
        return column


class Rows:
    """A growing array of records with an `alive` field. A row keeps its number for life, so kernels can link rows.

    `data` and `columns` are replaced as it grows: read them afresh for each use. Kernels skip rows that are not alive.
    """

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self._storage: Records = np.zeros(4, dtype)
        self._free: list[int] = []
        self.data: Records = self._storage[:0]
        self.columns = Columns(self.data)
        self.live = 0

    def add(self, **fields: Any) -> int:
        """The number of a new row, zero but for `fields`."""
        row = self._take(_preferred_row.get())
        added = self.data[row]
        added["alive"] = True
        for name, value in fields.items():
            added[name] = value
        self.live += 1
        return row

    def remove(self, row: int) -> None:
        if not (0 <= row < len(self.data) and self.data["alive"][row]):
            raise IndexError(f"row {row} is not in use")
        self.data[row : row + 1].view(np.uint8)[:] = 0
        heapq.heappush(self._free, row)
        self.live -= 1

    def _take(self, preferred: int) -> int:
        while len(self.data) < preferred:
            heapq.heappush(self._free, self._append())
        if preferred == len(self.data) or not self._free:
            return self._append()
        if preferred not in (NO_ROW, self._free[0]) and not self.data["alive"][preferred]:
            self._free.remove(preferred)
            heapq.heapify(self._free)
            return preferred
        return heapq.heappop(self._free)

    def _append(self) -> int:
        row = len(self.data)
        self._storage = with_room_for(self._storage, row)
        self.data = self._storage[: row + 1]
        self.columns = Columns(self.data)
        return row


def with_room_for(array: Records, row: int) -> Records:
    """`array` itself if it has that row, or else a longer copy, filled out with zeros."""
    if row < len(array):
        return array
    longer = np.zeros((row + 1 + row // 2, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


class RowHandle(Handle):
    """A component whose state is a row in `Rows`, with no declared fields.

    A save holds the row's floats and booleans. Integers are taken for links to other rows, which building the entity
    sets afresh, unless they are in `counters`.
    """

    counters: ClassVar[tuple[str, ...]] = ()
    """The integer fields that are state, and safe at any value."""

    def __init__(self, rows: Rows, row: int) -> None:
        self.rows = rows
        self.row = row

    @property
    def checked_row(self) -> int:
        if self.row == NO_ROW:
            raise GoneError(f"this {type(self).__name__} was removed from its entity")
        return self.row

    @property
    def record(self) -> Record:
        return self.rows.data[self.row if self.row != NO_ROW else self.checked_row]

    def saved(self) -> Saved:
        return saved_fields(self.record, _state_fields(self.record.dtype, self.counters))

    def restore(self, saved: Saved) -> None:
        restore_fields(self.record, saved, _state_fields(self.record.dtype, self.counters))

    def detach(self) -> None:
        self.rows.remove(self.row)
        self.row = NO_ROW


class RowBacked(Component, RowHandle):
    """Declared fields over a row that the subclass has made. Most want `RowComponent`, which makes it."""

    detach = RowHandle.detach

    def _values(self) -> Saved:
        row, values = dict(zip(self.rows.data.dtype.names or (), self.rows.data.item(self.row), strict=True)), {}
        for key, field in self._kept.items():
            value = row[key] if field.in_row and field.role is not Role.LINK else field.load(self)
            values[key] = value.tolist() if field.in_row and type(value) is np.ndarray else value
        return values


@cache
def _state_fields(dtype: np.dtype[Any], counters: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(n for n in dtype.names or () if n in counters or (n != "alive" and dtype[n].base.kind in "fb"))


class Column(Generic[Value]):
    """A field of the row as an attribute of its handle: `speed = Column[float]()`. Arrays come out as copies."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, handle: RowHandle | None, owner: type) -> Value:
        if handle is None:
            return self  # type: ignore[return-value]
        value = handle.record[self.name]
        return copied(value, self.name) if value.shape else value.item()  # type: ignore[return-value]

    def __set__(self, handle: RowHandle, value: Any) -> None:
        handle.record[self.name] = finite(value, self.name)


def finite(value: Any, name: str) -> Any:
    """`value`, if it is fit to reach a kernel."""
    if not np.isfinite(value).all():
        raise ValueError(f"{name} must be finite, not {value}")
    return value
