"""Where compiled kernels are kept: in the user's cache folder, under a hash of the sources that went into them.

Numba's own cache notices only edits to a kernel's own file, though it bakes in what the kernel takes from others. It
is also tied to that file's path, so that every checkout and every install would compile afresh.
"""

import hashlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Self

import numba
import platformdirs
from numba.core.caching import FunctionCache

_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        # Numba reads this as it makes a cache; other users of Numba in this process keep their own.
        theirs, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}.Locator"
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = theirs

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Without first importing all that Numba could compile, which takes longer than loading every kernel."""
        try:
            return self._load_overload(signature, context)
        except OSError:
            return None


class Locator:
    """Answers Numba's questions about one kernel's cache."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.digest = source_digest(function.__module__)
        self.line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], _: str) -> Self:
        return cls(function)

    def get_cache_path(self) -> str:
        build = f"numba-{numba.__version__}{'-checked' if numba.config.BOUNDSCHECK else ''}"
        return str(cache_folder() / build / self.digest)

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> str:
        return self.digest

    def get_disambiguator(self) -> str:
        return str(self.line)


@cache
def cache_folder() -> Path:
    """Under `FELLWALK_CACHE` if that is set. Where it cannot be written, kernels are kept for this run only."""
    folder = Path(os.environ.get("FELLWALK_CACHE") or platformdirs.user_cache_dir("fellwalk")) / "kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(_temporary_folder().name)
    return folder


@cache
def source_digest(module: str) -> str:
    """A hash of `module` and of every module of its project that it reaches through `from ... import`."""
    path = Path(sys.modules[module].__file__ or "").resolve()
    roots = path.parents[module.count(".")], Path(__file__).resolve().parents[2]
    reached: dict[str, bytes] = {}
    waiting = [path]
    while waiting:
        digest, imported = _scan(waiting.pop())
        for name in imported:
            if name not in reached and (found := _find(name, roots)):
                reached[name] = _scan(found)[0]
                waiting.append(found)
        reached.setdefault(module, digest)
    return hashlib.sha256(b"".join(reached[name] for name in sorted(reached))).hexdigest()[:16]


@cache
def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="fellwalk-")


@cache
def _find(module: str, roots: tuple[Path, ...]) -> Path | None:
    paths = (root.joinpath(*module.split(".")).with_suffix(".py") for root in roots)
    return next((path for path in paths if path.is_file()), None)


@cache
def _scan(path: Path) -> tuple[bytes, list[str]]:
    source, imported = path.read_bytes(), []
    for package, names in _IMPORT.findall(source.decode()):
        imported += [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names) if name.islower())]
    return hashlib.sha256(source).digest(), imported
