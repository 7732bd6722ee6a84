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

    def __call__(self, *arguments: Any) -> Any:
        return self._direct(arguments)

    @cached_property
    def _direct(self) -> Callable[[tuple[Any, ...]], Any]:
        from engine.core.kernel_calls import DirectCalls  # which has a kernel of its own

        return DirectCalls(self._for_python).call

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
