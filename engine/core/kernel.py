"""The decorator that compiles hot loops, and the disk cache behind it.

A kernel checks no bounds and allocates nothing: its caller validates the inputs and lends the scratch space. It
returns only numbers and tuples of them. In exchange, passing arrays between kernels costs no reference counting.
"""

import gc
import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# `nnan` and `ninf` would delete the checks that keep a NaN out of a pose, and `arcp` would make 9 / 60 exceed 0.15.
_FAST_MATH = {"contract", "nsz"}
_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, or load it from the cache."""
    return _compile(function, forceinline=False)


def inline(function: Function) -> Function:
    """A kernel that is always inlined into its callers: for small functions, and those with many arguments."""
    return _compile(function, forceinline=True)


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


def cache_folder() -> Path:
    return Path(os.environ.get("FELLWALK_CACHE") or platformdirs.user_cache_dir("fellwalk")) / "kernels"


def source_digest(module: str, root: Path) -> str:
    """A hash of `module` and of every module under `root` that it reaches through `from ... import`.

    Numba's cache notices only edits to a kernel's own file, though it bakes in what the kernel takes from others.
    """
    reached, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name not in reached:
            reached[name], imported = _scan(name, root)
            waiting.extend(imported)
    return hashlib.sha256(b"".join(reached[name] for name in sorted(reached))).hexdigest()[:16]


@cache
def _scan(module: str, root: Path) -> tuple[bytes, list[str]]:
    path = root.joinpath(*module.split(".")).with_suffix(".py")
    if not path.is_file():
        return b"", []
    source = path.read_bytes()
    imported = []
    for package, names in _IMPORT.findall(source.decode()):
        imported += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
    return hashlib.sha256(source).digest(), imported


@cache
def _module_cache(module: str) -> Path:
    root = Path(sys.modules[module].__file__ or "").resolve().parents[module.count(".")]
    checks = "checked" if numba.config.BOUNDSCHECK else "fast"
    return cache_folder() / checks / source_digest(module, root)


def _compile(function: Function, **style: bool) -> Function:
    options = {"error_model": "numpy", "fastmath": _FAST_MATH, "nogil": True, "no_cfunc_wrapper": True, "_nrt": False}
    # Numba reads the folder as it decorates; other users of Numba in this process keep theirs.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_module_cache(function.__module__))
    try:
        return cast(Function, numba.njit(cache=True, **style, **options)(function))
    finally:
        numba.config.CACHE_DIR = theirs
