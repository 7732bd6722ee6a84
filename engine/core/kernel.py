"""The decorator that compiles hot loops.

A kernel checks no bounds and allocates nothing: its caller validates the inputs and lends the scratch space. It
returns only numbers and tuples of them. In exchange, passing arrays between kernels costs no reference counting.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from engine.core.kernel_cache import KernelCache
from engine.core.kernel_compiler import PartCompiler, WholeCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

# `nnan` and `ninf` would delete the checks that keep a NaN out of a pose, and `arcp` would make 9 / 60 exceed 0.15.
_FAST_MATH = {"contract", "nsz"}
_OPTIONS = {"error_model": "numpy", "fastmath": _FAST_MATH, "nogil": True, "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, or load it from the cache."""
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function, forceinline=False))


def inline(function: Function) -> Function:
    """A kernel that is always inlined into its callers: for small functions, and those with many arguments."""
    return function if numba.config.DISABLE_JIT else cast(Function, _Kernel(function, forceinline=True))


class _Kernel:
    """One function with two doors, each built on first use.

    The door for Python costs as much to compile as a small kernel does, and most kernels are only called by others.
    """

    def __init__(self, function: Callable[..., Any], forceinline: bool) -> None:
        update_wrapper(self, function)
        self._function, self._forceinline = function, forceinline

    def __call__(self, *arguments: Any) -> Any:
        return self._for_python(*arguments)

    @cached_property
    def _for_python(self) -> Any:
        dispatcher = numba.njit(**self._options(WholeCompiler))(self._function)
        dispatcher._cache = KernelCache(self._function)
        return dispatcher

    @cached_property
    def _for_kernels(self) -> Any:
        options = self._options(PartCompiler)
        dispatcher = numba.njit(forceinline=self._forceinline, no_cpython_wrapper=True, **options)(self._function)
        # Numba would compile a copy for each constant that it is called with, even a loop counter's first value.
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda arguments, keywords: resolve(tuple(map(_plain, arguments)), keywords)
        return dispatcher

    @property
    def _numba_type_(self) -> Any:
        """What Numba sees when a kernel names this one."""
        return numba.typeof(self._for_kernels)

    def _options(self, compiler: type) -> dict[str, Any]:
        """A game's own kernel may use more of Numba than the engine's do, so it gets the whole compiler."""
        return _OPTIONS | ({"pipeline_class": compiler} if self._function.__module__.startswith("engine.") else {})


def _plain(numba_type: Any) -> Any:
    if isinstance(numba_type, numba.types.BaseAnonymousTuple):
        return numba.types.Tuple([_plain(item) for item in numba_type])
    return numba.types.unliteral(numba_type)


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
