"""Which version of each file something was made from, so that an edit can be noticed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeAlias

from engine.core.drafts import draft_of

Stamp: TypeAlias = tuple[int, ...]
Versions: TypeAlias = dict[Path, Stamp]

_noted: ContextVar[tuple[Versions, ...]] = ContextVar("noted", default=())


def stamp(path: Path) -> Stamp:
    """Differs once the file has been written or replaced; empty if it is not there."""
    if (draft := draft_of(path)) is not None:
        return hash(draft), len(draft)
    try:
        status = path.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


def absolute(path: Path | str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - resolving links is slow, and this runs once for each entity


@contextmanager
def noting(versions: Versions) -> Iterator[None]:
    """Add to `versions` each file that the block names, whether or not it exists, or is cached."""
    token = _noted.set((*_noted.get(), versions))
    try:
        yield
    finally:
        _noted.reset(token)


def note(path: Path, version: Stamp | None = None) -> None:
    """Call it before reading, so that a write meanwhile counts as an edit. Give `version` if an old copy is used."""
    for versions in _noted.get():
        if path not in versions or version is not None:
            versions[path] = stamp(path) if version is None else version


def outdated(versions: Versions) -> Versions:
    """The files that are no longer as they were, with their new stamps."""
    return {path: now for path, then in versions.items() if (now := stamp(path)) != then}
