"""Loads a file once, and again when it changes. What was made of the old version goes with it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from engine.config.versions import Versions, absolute, note, noting, outdated

CACHED_FILES = 256

Loaded = TypeVar("Loaded")
Options = ParamSpec("Options")
Maker = TypeVar("Maker", bound=Callable[..., Any])

_derived: list[dict[tuple[Hashable, ...], Any]] = []
_frozen = ContextVar("frozen", default=False)


def cached_by_file(
    load: Callable[Concatenate[Path, Options], Loaded], limit: int = CACHED_FILES
) -> Callable[Concatenate[Path | str, Options], Loaded]:
    """It is loaded again once it, or any other file that `load` has noted, changes."""
    kept: dict[Hashable, tuple[Loaded, Versions]] = {}

    @wraps(load)
    def load_latest(path: Path | str, /, *options: Options.args, **named: Options.kwargs) -> Loaded:
        path = absolute(path)
        old = entry = kept.get(key := (path, *options, *named.items()))
        if entry is None or (not _frozen.get() and outdated(entry[1])):
            versions: Versions = {}
            with noting(versions):
                note(path)
                entry = load(path, *options, **named), versions
            if old:
                _forget(old[0])
        for source, version in entry[1].items():
            note(source, version if _frozen.get() else None)
        _keep(kept, key, entry, limit)
        return entry[0]

    return load_latest


def cached_by_assets(make: Maker, limit: int = CACHED_FILES) -> Maker:
    """As `lru_cache`, but an entry goes once an argument is out of date: a loaded file, or what was made of one."""
    kept: dict[tuple[Hashable, ...], Any] = {}
    _derived.append(kept)

    @wraps(make)
    def make_once(*arguments: Hashable) -> Any:
        made = kept[arguments] if arguments in kept else make(*arguments)
        _keep(kept, arguments, made, limit)
        return made

    return cast(Maker, make_once)


@contextmanager
def frozen_files(frozen: bool = True) -> Iterator[None]:
    """Within the block, a file that has been loaded stays as it was: one that is being edited may be half written."""
    token = _frozen.set(frozen)
    try:
        yield
    finally:
        _frozen.reset(token)


def _keep(kept: dict[Any, Any], key: Hashable, value: object, limit: int) -> None:
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > limit:
        del kept[next(iter(kept))]


def _forget(asset: object) -> None:
    for kept in _derived:
        for key in [key for key in kept if any(argument is asset for argument in key)]:
            # Handing back an argument is not making it.
            if (made := kept.pop(key, None)) is not None and not any(argument is made for argument in key):
                _forget(made)
