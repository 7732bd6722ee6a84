"""Loads a file once, and again when it changes."""

import os
from collections.abc import Callable
from functools import lru_cache, wraps
from pathlib import Path
from typing import TypeVar

CACHED_FILES = 256

Loaded = TypeVar("Loaded")


def stamp(path: Path) -> tuple[int, ...]:
    """Differs once the file has been written or replaced; empty if it is not there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


def absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - resolving links is slow, and this runs once for each entity


def cached_by_file(load: Callable[[Path], Loaded]) -> Callable[[Path | str], Loaded]:
    @lru_cache(CACHED_FILES)
    def load_version(path: Path, version: tuple[int, ...]) -> Loaded:
        return load(path)

    @wraps(load)
    def load_latest(path: Path | str) -> Loaded:
        path = absolute(path)
        return load_version(path, stamp(path))

    return load_latest
