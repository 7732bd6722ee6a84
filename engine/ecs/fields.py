"""A field is declared once, with its type, range, unit and role. Everything that handles it follows from that.

    range: Positive = setting(15.0, unit="m")

The annotation is the type and range, as in a `Config`. A name that starts with `_` is kept as faithfully as any other,
but hidden from wiring and the inspector, and checked only when a save is opened. Its key has no `_`.
"""

import copy
import dataclasses
from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, TypeAlias, Union, get_args, get_origin

import numpy as np
from numpy.typing import DTypeLike
from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from engine.config.values import MAX_MAGNITUDE, Boolean, Number, describe
from engine.core.errors import DataError
from engine.ecs import tracing
from engine.ecs.copied import copied

Tidy: TypeAlias = Callable[[Any, str], Any]

ABSENT: Any = dataclasses.MISSING
NO_ROW = -1

_BOUNDS = {"gt": "more than", "ge": "at least", "lt": "less than", "le": "at most"}
_JUST = 1e-9
_NUMBER_TYPES: dict[Any, str] = {bool: "?", int: "i8", float: "f8"}


class Role(Enum):
    SETTING = auto()
    """A YAML key, which play may change."""
    STATE = auto()
    """What play carries from one tick to the next."""
    LINK = auto()
    """Another entity, or None once that is deleted."""
    SCRATCH = auto()
    """Worked out afresh, or fixed by the scene: neither saved nor hashed."""


_LINK = Role.LINK
"""Before Python 3.12, looking a member up in its enum takes as long as reading a field does."""


def setting(default: Any = ABSENT, *, unit: str = "", tidy: Tidy | None = None) -> Any:
    """A YAML key. With no default, it is the key of that name in the class's `schema`, whose type and range it takes.

    A default of None leaves the value to `__init__`. `tidy(value, key)` holds what code assigns to the range,
    where the check would refuse it.
    """
    return Field(Role.SETTING, default, unit=unit, tidy=tidy)


def state(
    default: Any = ABSENT,
    *,
    unit: str = "",
    readonly: bool = False,
    dtype: DTypeLike | None = None,
    tidy: Tidy | None = None,
) -> Any:
    """In a row it starts at zero unless there is a default. Elsewhere, each holder gets its own copy of the default."""
    return Field(Role.STATE, default, unit=unit, readonly=readonly, dtype=dtype, tidy=tidy)


def link(*, readonly: bool = False) -> Any:
    """In a row, it is the row of that entity's transform, or -1."""
    return Field(Role.LINK, None, readonly=readonly)


def scratch(default: Any = ABSENT, *, dtype: DTypeLike | None = None) -> Any:
    return Field(Role.SCRATCH, default, dtype=dtype)


@dataclasses.dataclass(eq=False)
class Field:
    """The attribute that a declaration makes. Its value lies in the holder's row if that has a column of its key."""

    role: Role
    default: Any
    unit: str = ""
    readonly: bool = False
    tidy: Tidy | None = None
    dtype: Any = None
    name: str = ""
    key: str = ""
    annotation: Any = Any
    owner: type = object
    in_row: bool = False

    def __get__(self, holder: Any, owner: type) -> Any:
        if holder is None:
            return self
        if tracing.active:
            tracing.active[-1].use(holder, self.key)
        if self.role is _LINK:
            return self.load(holder)
        if not self.in_row:
            return holder.__dict__[self.name]
        column = holder.rows.columns[self.key]
        return column.item(holder.row) if column.ndim == 1 else copied(column[holder.row], self.key)

    def __set__(self, holder: Any, value: Any) -> None:
        if self.name[0] == "_":
            self.store(holder, value)
        elif self.readonly:
            raise AttributeError(f"{type(holder).__name__}.{self.key} is a result of the tick, and cannot be assigned")
        else:
            if tracing.active:
                tracing.active[-1].use(holder, self.key)
            holder._assign(self, self.checked(value))

    def load(self, holder: Any) -> Any:
        """An array comes as a view of the row."""
        if not self.in_row:
            value = holder.__dict__[self.name]
            return None if self.role is _LINK and value and not value.alive else value
        column = holder.rows.columns[self.key]
        if self.role is _LINK:
            return holder._transforms.entities.get(column.item(holder.row))
        return column.item(holder.row) if column.ndim == 1 else column[holder.row]

    def held(self, holder: Any) -> Any:
        """The value, safe from a later `store`."""
        value = self.load(holder)
        return value.copy() if self.in_row and type(value) is np.ndarray else value

    def store(self, holder: Any, value: Any) -> None:
        if self.role is _LINK:
            if value is not None:
                holder._check_link(value)
            value = holder._transforms.row_of(value) if self.in_row else value
        if self.in_row:
            holder.rows.columns[self.key][holder.row] = value
        else:
            holder.__dict__[self.name] = value

    def first(self) -> Any:
        """A value to start from."""
        return None if self.default is ABSENT else copy.copy(self.default)

    def checked(self, value: Any) -> Any:
        """`value` as a scene would read it. Raises `DataError` for one that a scene would refuse."""
        if self.tidy:
            return self.tidy(value, self.key)
        if type(value) is not self._plain_type and isinstance(value, np.generic | np.ndarray) and not value.ndim:
            value = value.item()
        if type(value) is self._plain_type and self.limits[0] <= value <= self.limits[1]:
            return value
        if self.base is bool and type(value) is int and value in (0, 1):
            return bool(value)
        if value is None and self.in_row and self.role is not Role.LINK:
            raise DataError(f"{self.key} cannot be None")
        try:
            return self._adapter.validate_python((value,))[0]
        except ValidationError as error:
            raise DataError(self._refusal(value, error)) from None

    def fitted(self, value: Any, holder: Any) -> Any:
        """`checked`, for what a save holds. A row's state may be past what a scene could say: a floor at -infinity."""
        if self.role is Role.LINK:
            return value if value is None or self.checked(value).alive else None
        if not self.in_row or self.role is Role.SETTING:
            return self.checked(value)
        column, numbers = holder.rows.data.dtype[self.key], np.asarray(value)
        if numbers.shape != column.shape or numbers.dtype.kind not in "biuf" or np.isnan(numbers).any():
            raise DataError(f"{self.key} is not {f'numbers of shape {column.shape}' if column.shape else 'a number'}")
        low, high = self.limits
        if column.base.kind == "f" and self.name[0] == "_":
            low, high = (bound if abs(bound) < MAX_MAGNITUDE else bound * np.inf for bound in (low, high))
        if ((numbers < low) | (numbers > high)).any():
            raise DataError(f"{self.key} goes from {low:g} to {high:g}, not {value}")
        return numbers

    @cached_property
    def base(self) -> Any:
        """The type, without its range and without None."""
        return _unwrap(self.annotation)[0]

    @cached_property
    def limits(self) -> tuple[float, float]:
        """The least and most of a number, or of each in a vector. An end that is excluded is moved just inside."""
        base, rules = _unwrap(self.annotation)
        if get_origin(base) is tuple:
            rules += _unwrap(get_args(base)[0])[1]
        ends = {key: [bound for rule in rules if (bound := getattr(rule, key, None)) is not None] for key in _BOUNDS}
        lows = [*ends["ge"], *(bound + _JUST for bound in ends["gt"])]
        highs = [*ends["le"], *(bound - _JUST for bound in ends["lt"])]
        return max(lows, default=-MAX_MAGNITUDE), min(highs, default=MAX_MAGNITUDE)

    @cached_property
    def _plain_type(self) -> Any:
        """`float` or `bool`, if a value of that very type has only its range to pass. Games assign those every tick."""
        base, rules = _unwrap(self.annotation)
        is_bound = (any(hasattr(rule, key) for key in _BOUNDS) for rule in rules if rule not in _PLAIN_RULES)
        return base if base in (float, bool) and all(is_bound) else None

    @property
    def column(self) -> np.dtype[Any] | None:
        """Its type in a row, or None if it is not numbers."""
        if self.dtype is not None or self.role is Role.LINK:
            return np.dtype(self.dtype or "i8")
        if get_origin(self.base) is tuple and {_unwrap(part)[0] for part in get_args(self.base)} == {float}:
            return np.dtype((float, len(get_args(self.base))))
        return np.dtype(_NUMBER_TYPES[self.base]) if self.base in _NUMBER_TYPES else None

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        # In a tuple, since a dataclass by itself would refuse the config.
        wrapped: Any = tuple.__class_getitem__(self.annotation)
        return TypeAdapter(wrapped, config=ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False))

    def _refusal(self, value: Any, error: ValidationError) -> str:
        first = error.errors()[0]
        context = first.get("ctx", {})
        if isinstance(first["input"], float) and not np.isfinite(first["input"]):
            return f"{self.key} must be finite, not {value}"
        if isinstance(cause := context.get("error"), ValueError):
            return f"{self.key}: {cause.problems[0].message if isinstance(cause, DataError) else cause}"
        for bound, words in _BOUNDS.items():
            if bound in context:
                return f"{self.key} must be {words} {context[bound]:g}, not {value}"
        return f"{self.key} cannot be {describe(value)}"


def _unwrap(annotation: Any) -> tuple[Any, list[Any]]:
    """The bare type, and the rules that were attached to it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        base, rules = _unwrap(arguments[0])
        for rule in arguments[1:]:
            rules += rule.metadata if isinstance(rule, FieldInfo) else [rule]
        return base, rules
    if origin in (Union, UnionType) and len(options := [each for each in arguments if each is not NoneType]) == 1:
        return _unwrap(options[0])
    return annotation, []


_PLAIN_RULES = _unwrap(Number)[1] + _unwrap(Boolean)[1]
