"""glTF's JSON, read through accessors that check each value and say where a bad one is."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from engine.assets.limits import MAX_MAGNITUDE
from engine.core.errors import DataError

Meaning = TypeVar("Meaning")


class Item:
    """One JSON object, and its address in the file, such as `meshes[2].primitives[0]`. Null counts as absent."""

    def __init__(self, values: Any, path: Path, address: str = "") -> None:
        self.path, self.address = path, address
        if not isinstance(values, dict):
            raise self.error("expected an object")
        self.values: dict[str, Any] = {key: value for key, value in values.items() if value is not None}
        self._lists: dict[str, list[Item]] = {}

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def error(self, message: str, hint: str | None = None) -> DataError:
        return DataError(f"{self.address}: {message}" if self.address else message, self.path, hint)

    def child(self, key: str) -> "Item":
        """Empty if absent."""
        return Item(self.values.get(key, {}), self.path, self._address_of(key))

    def extension(self, name: str) -> "Item":
        return self.child("extensions").child(name)

    def children(self, key: str) -> list["Item"]:
        if key not in self._lists:
            address = self._address_of(key)
            self._lists[key] = [Item(value, self.path, f"{address}[{i}]") for i, value in enumerate(self.array(key))]
        return self._lists[key]

    def array(self, key: str) -> list[Any]:
        if not isinstance(value := self.values.get(key, []), list):
            raise self._wrong(key, "a list")
        return value

    def text(self, key: str, default: str = "") -> str:
        if not isinstance(value := self.values.get(key, default), str):
            raise self._wrong(key, "text")
        return printable(value)

    def flag(self, key: str) -> bool:
        return bool(self.values.get(key))

    def integer(self, key: str, default: int | None = None) -> int:
        value: Any = self.values.get(key, default)
        if not _is_whole(value):
            raise self._wrong(key, "a whole number, 0 or more")
        return int(value)

    def index(self, key: str, count: int, default: int | None = None) -> int:
        if (index := self.integer(key, default)) >= count:
            raise self.error(f"`{key}` is {index}, but there are only {count}")
        return index

    def indices(self, key: str, count: int) -> list[int]:
        if not all(_is_whole(value) and value < count for value in self.array(key)):
            raise self._wrong(key, f"whole numbers below {count}")
        return [int(value) for value in self.array(key)]

    def follow(self, key: str, items: list["Item"]) -> "Item":
        """The one of `items` whose index is at `key`."""
        return items[self.index(key, len(items))]

    def number(self, key: str, default: float) -> float:
        if not _is_number(value := self.values.get(key, default)):
            raise self._wrong(key, f"a finite number within ±{MAX_MAGNITUDE:g}")
        return float(value)

    def numbers(self, key: str, default: tuple[float, ...]) -> tuple[Any, ...]:
        """As many as `default` has."""
        values = self.array(key) if key in self else default
        if len(values) != len(default) or not all(map(_is_number, values)):
            raise self._wrong(key, f"{len(default)} finite numbers within ±{MAX_MAGNITUDE:g}")
        return tuple(map(float, values))

    def choice(self, key: str, meanings: Mapping[Any, Meaning], default: int | str | None = None) -> Meaning:
        value = self.values.get(key, default)
        value = value.upper() if isinstance(value, str) else value
        if isinstance(value, list | dict) or value not in meanings:
            raise self._wrong(key, f"one of {', '.join(map(str, meanings))}")
        return meanings[value]

    def _address_of(self, key: str) -> str:
        return f"{self.address}.{key}" if self.address else key

    def _wrong(self, key: str, wanted: str) -> DataError:
        if key not in self:
            return self.error(f"`{key}` is missing")
        value = self.values[key]
        is_nested = isinstance(value, dict) or (isinstance(value, list) and not all(map(_is_scalar, value)))
        return self.error(f"`{key}` should be {wanted}" + ("" if is_nested else f", not {repr(value)[:60]}"))


def printable(text: str) -> str:
    """JSON can spell half a surrogate pair, which nothing can print."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, list | dict)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= MAX_MAGNITUDE


def _is_whole(value: Any) -> bool:
    return (type(value) is int or (type(value) is float and value.is_integer())) and 0 <= value <= MAX_MAGNITUDE
