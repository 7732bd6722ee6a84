"""The decorator that compiles hot loops.

A kernel checks no bounds and allocates nothing: its caller validates the inputs and lends the scratch space. It
returns only numbers and tuples of them. In exchange, passing arrays between kernels costs no reference counting.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from engine.core.kernel_cache import Locator

Function = TypeVar("Function", bound=Callable[..., Any])

# `nnan` and `ninf` would delete the checks that keep a NaN out of a pose, and `arcp` would make 9 / 60 exceed 0.15.
_FAST_MATH = {"contract", "nsz"}


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, or load it from the cache."""
    return _compile(function, cache=True)


def inline(function: Function) -> Function:
    """A kernel that is always inlined into its callers: for small functions, and those with many arguments."""
    return _compile(function, cache=True, forceinline=True)


def part(function: Function) -> Function:
    """An inlined kernel that only other kernels may call. It has no Python entry, so it compiles far sooner."""
    return _compile(function, forceinline=True, no_cpython_wrapper=True)


@contextmanager
def on_compile(report: Callable[[str], None]) -> Iterator[None]:
    """Within the block, tell `report` the name of each kernel that is not in the cache, as it starts to compile."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            function = started.data["dispatcher"].py_func
            if not function.__module__.startswith("numba"):
                report(function.__name__)

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield


class _CollectorPause(event.Listener):  # type: ignore[misc]
    """Compiling makes millions of objects that live until it ends. Searching them for garbage only slows it."""

    depth = 0
    was_enabled = False

    def on_start(self, _: Any) -> None:
        if not self.depth:
            self.was_enabled = gc.isenabled()
            gc.disable()
        self.depth += 1

    def on_end(self, _: Any) -> None:
        self.depth -= 1
        if not self.depth and self.was_enabled:
            gc.enable()


event.register("numba:compile", _CollectorPause())


def _compile(function: Function, **style: bool) -> Function:
    options = {"error_model": "numpy", "fastmath": _FAST_MATH, "nogil": True, "no_cfunc_wrapper": True, "_nrt": False}
    # Numba reads this as it decorates; other users of Numba in this process keep their own.
    theirs, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{Locator.__module__}.Locator"
    try:
        return cast(Function, numba.njit(**style, **options)(function))
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = theirs
