"""A kernel that Python calls directly gets only what it was compiled for."""

import pickle
from ctypes import c_int32, c_int64, c_uint8
from types import SimpleNamespace
from typing import NamedTuple

import numba
import numpy as np
import pytest

from engine.core import kernel_calls
from engine.core.arrays import record
from engine.core.kernel import LEARN_EVERY, kernel
from engine.core.kernel_calls import MAX_CASES

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

PAIR, SWAPPED = record(a="i8", b="f8"), record(a="f8", b="i8")


class View(NamedTuple):
    rows: object
    scale: object


class Other(NamedTuple):
    rows: object
    scale: object


class Dispatcher:
    """Like Numba's, but its machine code answers with the types that it was made for."""

    def __init__(self):
        self.overloads, self.calls = {}, 0

    def __call__(self, *arguments):
        self.calls += 1
        types = tuple(map(numba.typeof, arguments))
        return self.overloads.setdefault(types, SimpleNamespace(entry_point=lambda *_: types)).entry_point()


def read_only(array):
    array.flags.writeable = False
    return array


GRID = np.zeros((4, 3))
VALUES = [
    *(None, True, 1, 1.0, np.float32(1), np.int32(1), (), (1,), (1, 2), (1, 2.0), ((1, 2),), ((1, 2, 3),)),
    *(GRID, GRID.T, GRID[:, :2], GRID[0], GRID[:, 0], GRID[None], read_only(GRID.copy())),
    *(GRID.astype(kind) for kind in ("f4", "i8", "u8", "?", "u1")),
    *(np.zeros(2, PAIR), np.zeros(2, SWAPPED), np.zeros((2, 2), PAIR), np.zeros(4, PAIR)[::2]),
    *(View(GRID, 1.0), Other(GRID, 1.0), (GRID, 1.0), View(GRID, None), View(GRID.T, 1.0), View(View(GRID, 1), 1.0)),
]


def with_a_mock_dispatcher():
    calls = kernel(lambda: None)
    calls._for_python = Dispatcher()
    return calls, calls._for_python


def taught(*arguments):
    calls, dispatcher = with_a_mock_dispatcher()
    for _ in range(LEARN_EVERY):
        calls(*arguments)
    dispatcher.calls = 0
    return calls, dispatcher


def number_at(kind, subject, offset):
    return kind.from_address(id(subject) + offset).value


@pytest.mark.parametrize("array", [GRID, GRID.T, read_only(GRID.astype(">f4")[None, ::2]), np.zeros(2, PAIR)])
def test_the_offsets_are_those_of_this_python_and_numpy(array):
    items = None, array, 3
    assert number_at(c_int64, items, kernel_calls._TYPE) == id(tuple)
    assert number_at(c_int64, items, kernel_calls._LENGTH) == 3
    assert number_at(c_int64, items, kernel_calls._ITEMS + 8) == id(array)
    assert number_at(c_int32, array, kernel_calls._AXES) == array.ndim
    assert number_at(c_int64, array, kernel_calls._DTYPE) == id(array.dtype)
    assert number_at(c_int64, array.dtype, kernel_calls._SCALAR_TYPE) == id(array.dtype.type)
    assert number_at(c_uint8, array.dtype, kernel_calls._BYTE_ORDER) == ord(array.dtype.byteorder)
    flags = number_at(c_int32, array, kernel_calls._FLAGS)
    bits = kernel_calls._C_ORDER, kernel_calls._F_ORDER, kernel_calls._ALIGNED, kernel_calls._WRITEABLE
    assert [bool(flags & bit) for bit in bits] == [array.flags[name] for name in "CFAW"]


def test_known_types_skip_the_dispatcher_and_no_others_do():
    for known in VALUES:
        calls, dispatcher = taught(0, known)
        calls(7, known)
        assert dispatcher.calls == 0, known
        for other in VALUES:
            assert calls(0, other) == (numba.int64, numba.typeof(other)), (known, other)
        assert len(calls(0)) == 1
        assert len(calls(0, known, 0)) == 3


def test_another_array_of_the_same_type_skips_it_too():
    calls, dispatcher = taught(GRID)
    for array in np.ones((1, 3)), GRID[1:], pickle.loads(pickle.dumps(GRID)):
        calls(array)
    assert dispatcher.calls == 0


def test_swapped_bytes_are_refused_as_ever():
    calls, _ = taught(GRID)
    with pytest.raises(numba.NumbaError):
        calls(GRID.astype(">f8"))


def test_several_signatures_are_kept_and_what_cannot_be_checked_still_runs():
    calls, dispatcher = with_a_mock_dispatcher()
    for value in VALUES[-MAX_CASES:]:
        for _ in range(LEARN_EVERY):
            calls(value)
    dispatcher.calls = 0
    assert all(calls(value) == (numba.typeof(value),) for value in VALUES[-MAX_CASES:])
    assert dispatcher.calls == 0
    for value in np.zeros(1, PAIR)[0], np.zeros(1, SWAPPED)[0], "text":
        assert all(calls(value) == (numba.typeof(value),) for _ in range(2 * LEARN_EVERY))
