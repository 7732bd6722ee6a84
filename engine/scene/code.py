"""A game's own Python modules: which they are, and importing them again once they are edited."""

import importlib
import importlib.util
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from engine.config.versions import Versions, absolute, note, outdated, stamp
from engine.core.errors import Location

Modules: TypeAlias = dict[str, ModuleType]

_FOREIGN = (str(Path(__file__).parents[1]), *(sysconfig.get_path(name) for name in ("stdlib", "purelib")), "<")

_roots: dict[str, Path] = {}
"""The folder of each top-level module or package that a scene has run."""
_imported: Versions = {}
"""Their files, as they were when they were imported."""


def track(root: Path, names: Iterable[str]) -> None:
    """Those of these top-level modules that lie in `root` are the game's. All of its files are noted as the scene's."""
    for name in names:
        module = sys.modules.get(name)
        places = [*getattr(module, "__path__", ()), getattr(module, "__file__", None)]
        if name not in ("engine", "__main__") and any(
            place and Path(place).resolve().parent == root for place in places
        ):
            _roots[name] = root
    for path in _files_of(_modules_in({root})):
        note(path, _imported.setdefault(path, stamp(path)))


@contextmanager
def reimporting(versions: Versions) -> Iterator[Modules]:
    """If any of those files is an edited module, the block imports its project's modules afresh. Gives the old ones.

    If the block raises, they are put back.
    """
    edited = outdated({path: version for path, version in _imported.items() if path in versions})
    old = _modules_in({root for root in _roots.values() if any(root in path.resolve().parents for path in edited)})
    stamps = {path: _imported.pop(path) for path in _files_of(old) if path in _imported}
    for path in edited:
        with suppress(OSError):  # bytecode is told from its source only to the second
            Path(importlib.util.cache_from_source(str(path))).unlink()
    for name in old:
        del sys.modules[name]
    importlib.invalidate_caches()
    try:
        yield old
    except BaseException:
        put_back(old)
        _imported.update(stamps)
        raise


def put_back(old: Modules) -> None:
    tops = {name.partition(".")[0] for name in old}
    for name in [name for name in sys.modules if name.partition(".")[0] in tops]:
        del sys.modules[name]
    sys.modules.update(old)


def latest(member: Any) -> Any:
    """A game's top-level function or class as its module now has it."""
    name = getattr(member, "__module__", None) or ""
    if name.partition(".")[0] not in _roots or not getattr(member, "__qualname__", "").isidentifier():
        return member
    return getattr(sys.modules.get(name) or importlib.import_module(name), member.__qualname__, member)


def is_from_game(error: BaseException) -> bool:
    """Whether it was raised in, or under, a game's own module."""
    return any(absolute(frame.filename) in _imported for frame in traceback.extract_tb(error.__traceback__))


def is_from_library(module: str) -> bool:
    """Whether it is Python's own or an installed package's, and neither the engine's nor a game's."""
    top, file = module.partition(".")[0], getattr(sys.modules.get(module), "__file__", None) or ""
    return top not in ("engine", *_roots) and (top in sys.stdlib_module_names or file.startswith(_FOREIGN))


def place_of(error: BaseException) -> Location:
    """The innermost line that is neither the engine's nor a library's; failing that, the innermost."""
    if isinstance(error, SyntaxError) and error.filename:
        return Location(error.filename, error.lineno or 0, error.offset or 0, (error.text or "").rstrip())
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((each for each in reversed(frames) if not each.filename.startswith(_FOREIGN)), frames[-1])
    return Location(frame.filename, frame.lineno or 0, 0, frame.line or "")


def _modules_in(roots: set[Path]) -> Modules:
    tops = {name for name, root in _roots.items() if root in roots}
    return (
        {name: module for name, module in list(sys.modules.items()) if name.partition(".")[0] in tops} if tops else {}
    )


def _files_of(modules: Modules) -> list[Path]:
    files = (getattr(module, "__file__", None) or "" for module in modules.values())
    return [absolute(file) for file in files if file.endswith(".py")]
