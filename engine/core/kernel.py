"""The decorator that compiles hot loops.

A kernel checks no bounds and allocates nothing: its caller validates the inputs and lends the scratch space. It
returns only numbers and tuples of them. In exchange, passing arrays between kernels costs no reference counting.
"""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numba

from engine.core.kernel_numba import callee, entry_point, on_compile

__all__ = ["inline", "kernel", "on_compile"]

Function = TypeVar("Function", bound=Callable[..., Any])

LEARN_EVERY = 16
"""Calls that went to the dispatcher. Noting a call's types costs as much as that many, and some kernels run once."""


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, or load it from the cache."""
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function, forceinline=False))


def inline(function: Function) -> Function:
    """A kernel that is always inlined into its callers: for small functions, and those with many arguments."""
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function, forceinline=True))


class _Kernel:
    """One function with a dispatcher for Python, one for the engine's kernels and one for a game's.

    Each is built on first use. The first costs as much to compile as a small kernel, and few kernels need it.
    """

    def __init__(self, function: Callable[..., Any], forceinline: bool) -> None:
        update_wrapper(self, function)
        self._function, self._forceinline = function, forceinline
        self._known: Any = None
        self._dispatched = 0

    def __call__(self, *arguments: Any) -> Any:
        """Past the dispatcher if it can be: see `kernel_calls`. A further Python call here would cost a game 4%."""
        if self._known:
            find_case, checks, codes, _ = self._known
            if (case := find_case(checks, id(arguments))) >= 0:
                return codes[case](*arguments)
        result = self._for_python(*arguments)
        self._dispatched += 1
        if not self._dispatched % LEARN_EVERY:
            from engine.core.kernel_calls import learn  # which has a kernel of its own

            self._known = learn(self._known, self._for_python, arguments)
        return result

    @cached_property
    def _for_python(self) -> Any:
        return entry_point(self._function)

    @cached_property
    def _for_engine(self) -> Any:
        return callee(self._function, self._forceinline, is_for_engine=True)

    @cached_property
    def _for_games(self) -> Any:
        return callee(self._function, self._forceinline, is_for_engine=False)

    @property
    def _numba_type_(self) -> Any:
        """What Numba sees when a game's kernel names this one."""
        return numba.typeof(self._for_games)
