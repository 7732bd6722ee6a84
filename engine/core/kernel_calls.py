"""Calling a kernel without Numba's dispatcher, which takes longer to name the arguments' types than most kernels run.

Once the dispatcher has chosen machine code for some arguments, we note all that their types depend on. Later arguments
are compared with that in place, through the structs of CPython's and NumPy's C interfaces. Any that differ go to the
dispatcher, so a kernel never gets what it was not compiled for.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numba
import numpy as np
from numba.extending import intrinsic

from engine.core.arrays import Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.kernel_numba import code_chosen_for, keep_gil

MAX_CASES = 8
MAX_DEPTH = 4
"""Of tuples within tuples."""

_SCALARS = (type(None), bool, int, float, np.bool_, np.int32, np.int64, np.float32, np.float64)
_SCALAR, _TUPLE, _NUMBERS, _RECORDS = range(4)
_NO_CASE = -1

# Bytes from the start of an object.
_HEAD = object.__basicsize__
_TYPE, _LENGTH, _ITEMS = _HEAD - 8, _HEAD, tuple.__basicsize__
_AXES, _DTYPE, _FLAGS = _HEAD + 8, _HEAD + 40, _HEAD + 48
_SCALAR_TYPE, _BYTE_ORDER = _HEAD, _HEAD + 10

_C_ORDER, _F_ORDER, _ALIGNED, _WRITEABLE = 0x1, 0x2, 0x100, 0x400
_LAYOUT = _C_ORDER | _F_ORDER | _ALIGNED | _WRITEABLE
"""The flags that an array's type depends on. One that is in both orders counts as in C's."""
_BIG_ENDIAN = ord(">")

CHECK = record(
    case="i1",
    is_last=bool,  # of its case
    kind="i1",
    depth="i1",
    path=f"{MAX_DEPTH}i2",  # the indices that lead to it from the arguments
    size="i2",  # a tuple's length, or an array's axes
    flags="i2",
    type="i8",  # these two are addresses
    element="i8",  # an array's scalar type or, for records, its dtype
)
"""One object among a call's arguments. A tuple comes before its items."""


class _Object(NamedTuple):
    """A `CHECK` that holds on to what it has the addresses of."""

    kind: int
    path: tuple[int, ...]
    type: type
    size: int = 0
    flags: int = 0
    element: object = None

    def row(self) -> tuple[Any, ...]:
        path = self.path + (0,) * (MAX_DEPTH - len(self.path))
        return self.kind, len(self.path), path, self.size, self.flags, id(self.type), id(self.element)


Known: TypeAlias = tuple[Callable[[Records, int], int], Records, list[Callable[..., Any]], list[list[_Object]]]
"""The code of `find_case`, its checks, and for each case, latest first, a kernel's machine code and the objects."""


def learn(known: Known | None, dispatcher: Any, arguments: tuple[Any, ...]) -> Known | None:
    """With the call that the dispatcher has just made. The result is new throughout, since threads share `known`."""
    try:
        cases, codes = [list(_describe(arguments, ()))], [code_chosen_for(dispatcher, arguments)]
    except LookupError:
        return known
    if known:
        codes, cases = (codes + known[2])[:MAX_CASES], (cases + known[3])[:MAX_CASES]
    checks = [(case, each is objects[-1], *each.row()) for case, objects in enumerate(cases) for each in objects]
    return _case_finder(), np.array(checks, CHECK), codes, cases


def _describe(value: Any, path: tuple[int, ...]) -> Iterator[_Object]:
    """Raises `LookupError` for what we cannot check."""
    if type(value) in _SCALARS:
        yield _Object(_SCALAR, path, type(value))
    elif isinstance(value, tuple) and len(path) < MAX_DEPTH:
        yield _Object(_TUPLE, path, type(value), len(value))
        for index, item in enumerate(value):
            yield from _describe(item, (*path, index))
    elif type(value) is np.ndarray and (value.dtype.names or value.dtype.kind in "biuf"):
        kind, element = (_RECORDS, value.dtype) if value.dtype.names else (_NUMBERS, value.dtype.type)
        flags = value.flags.num & (_LAYOUT & ~_F_ORDER if value.flags.c_contiguous else _LAYOUT)
        yield _Object(kind, path, np.ndarray, value.ndim, flags, element)
    else:
        raise LookupError(type(value))


@intrinsic  # type: ignore[untyped-decorator]
def _read(_: Any, address: Any, kind: Any) -> Any:
    """The number of that NumPy type at an address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], context.get_value_type(signature.return_type).as_pointer()))

    return kind.instance_type(address, kind), generate


@inline
def _passes(check: Record, address: int) -> bool:
    for level in range(check.depth):
        address = _read(address + _ITEMS + 8 * check.path[level], np.int64)
    if _read(address + _TYPE, np.int64) != check.type:
        return False
    if check.kind <= _TUPLE:
        return bool(check.kind == _SCALAR or _read(address + _LENGTH, np.int64) == check.size)
    element = _read(address + _DTYPE, np.int64)
    if check.kind == _NUMBERS:  # by the scalar type, since each array that is unpickled has a dtype of its own
        if _read(element + _BYTE_ORDER, np.uint8) == _BIG_ENDIAN:
            return False
        element = _read(element + _SCALAR_TYPE, np.int64)
    flags = _read(address + _FLAGS, np.int32) & (_LAYOUT & ~_F_ORDER if check.flags & _C_ORDER else _LAYOUT)
    return bool(element == check.element and flags == check.flags and _read(address + _AXES, np.int32) == check.size)


@kernel
def find_case(checks: Records, arguments: int) -> int:
    """The first case whose checks are all passed by the tuple at that address."""
    failed = _NO_CASE
    for row in range(len(checks)):
        check = checks[row]
        if check.case != failed:
            if not _passes(check, arguments):
                failed = check.case
            elif check.is_last:
                return int(check.case)
    return _NO_CASE


@cache
def _case_finder() -> Callable[[Records, int], int]:
    """The machine code of `find_case`."""
    dispatcher = find_case._for_python  # type: ignore[attr-defined]
    return dispatcher.compile((numba.from_dtype(CHECK)[::1], numba.int64))  # type: ignore[no-any-return]


if not numba.config.DISABLE_JIT:  # it is too short to be worth another thread's taking the GIL
    keep_gil(find_case._for_python)  # type: ignore[attr-defined]
