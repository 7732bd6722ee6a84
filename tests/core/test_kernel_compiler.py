"""The shortcuts that the engine's kernels take through Numba, against the same functions as plain Python."""

import math

import numba
import numpy as np
import pytest

from engine.core.arrays import record
from engine.core.kernel import inline
from engine.core.kernel_numba import _OPTIONS, _WholeCompiler

ROW = record(flag=bool, grid="(2,3)f4", count="u1")


def compiled(function):
    return numba.njit(pipeline_class=_WholeCompiler, boundscheck=True, **_OPTIONS)(function)


def shuffle(table, rows, at):
    row = rows[at]
    table[at, 0] = table[-1, at] + row["grid"][1, at] + row["grid"][0][2]
    row["grid"][at, -3] = table[row["count"], 1]
    rows[0]["flag"] = table[0, at] > 2.0
    return table[at][at]


@pytest.mark.parametrize("arrange", [np.ascontiguousarray, np.asfortranarray, lambda table: table[::-1, ::2]])
def test_elements_are_found_in_every_layout_and_from_either_end(arrange):
    def results(function):
        table, rows = arrange(np.arange(24.0).reshape(4, 6)), np.zeros(3, ROW)
        rows["grid"], rows["count"] = np.arange(18).reshape(3, 2, 3), (3, 1, 2)
        return [function(table, rows, at) for at in (1, -2, 0)], table.tolist(), rows.tobytes()

    assert results(compiled(shuffle)) == results(shuffle)


def test_min_and_max_treat_a_nan_as_python_does():
    def extremes(a, b, c):
        return min(a, b, c), max(a, b, c), min((a, b)), max(1, c)

    function = compiled(extremes)
    for numbers in (1.5, math.nan, 2.5), (math.nan, 1.5, 0.5), (3.0, -2.0, math.nan):
        np.testing.assert_equal(function(*numbers), extremes(*numbers))


@inline
def item(values, index):
    return values[index]


@inline
def positive(number):
    return number if number > 0 else None


@pytest.mark.skipif(numba.config.BOUNDSCHECK == 0, reason="NUMBA_BOUNDSCHECK=0 overrides the option")
def test_what_is_inlined_may_raise_or_return_none():
    function = compiled(lambda values, index: positive(item(values, index)) is None)
    assert [function(np.array([-4, 7]), index) for index in (0, 1)] == [True, False]
    with pytest.raises(IndexError):
        function(np.array([-4, 7]), 2)
