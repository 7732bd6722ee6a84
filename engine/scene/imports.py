"""`plugins`: the one key of a scene that runs code."""

import importlib
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.config.nodes import Node, location_of
from engine.config.values import expected, listed
from engine.config.versions import absolute, note
from engine.core.errors import DataError, Problems
from engine.ecs.plugins import Plugin, Registry
from engine.scene.code import place_of, track

_imported_by_path: set[str] = set()


def add_plugins(registry: Registry, written: Any, folder: Path) -> None:
    """Import each named module, and add its `plugin` function unless the registry has it."""
    problems = Problems()
    for name in listed(written or []):
        with problems.collect(location_of(name) or location_of(written)):
            if not isinstance(name, str) or not all(part.isidentifier() for part in name.split(".")):
                raise expected("the name of a Python module", name, "write `mygame.doors` for mygame/doors.py")
            try:
                plugin = _plugin_of(str(name), name.source.folder if isinstance(name, Node) else folder)
                if plugin not in registry.plugins:
                    registry.add(plugin)
            except DataError:
                raise
            except Exception as error:
                raise _failure(name, error) from error
    problems.raise_if_any()


def _plugin_of(name: str, folder: Path) -> Plugin:
    known = set(sys.modules)
    if root := _project_root(name, folder):
        _import_package(name.partition(".")[0], root)
    try:
        module = importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        hint = f"{name.replace('.', '/')}.py is not in {folder} or a folder above it, and is not installed"
        raise DataError(f"there is no Python module `{name}`", hint=hint) from None
    if root:
        track(root, [name.partition(".")[0], *(new for new in sys.modules.keys() - known if "." not in new)])
    plugin = getattr(module, "plugin", None)
    if isinstance(plugin, ModuleType) or not callable(plugin):
        raise DataError(f"`{name}` has no `plugin` function", hint="add `def plugin(registry: Registry) -> None:`")
    return plugin  # type: ignore[no-any-return]


def _project_root(name: str, folder: Path) -> Path | None:
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        stem = root.joinpath(*name.split("."))
        if stem.with_suffix(".py").is_file() or (stem / "__init__.py").is_file():
            return root
    return None


def _import_package(top: str, root: Path) -> None:
    """Under its ordinary name, so that the project's tests and the scene see the same classes."""
    if (loaded := sys.modules.get(top)) is not None:
        places = [*getattr(loaded, "__path__", ()), getattr(loaded, "__file__", None)]
        if any(place and Path(place).resolve().parent == root for place in places):
            return
    if top in sys.stdlib_module_names or (loaded is not None and top not in _imported_by_path):
        raise DataError(f"the name `{top}` is taken by another Python package", hint=f"rename {root / top}")
    for name in [name for name in sys.modules if name.partition(".")[0] == top]:
        del sys.modules[name]  # another project's package of the same name
    importlib.invalidate_caches()
    if str(root) not in sys.path:
        sys.path.append(str(root))
    spec = importlib.machinery.PathFinder.find_spec(top, [str(root)])
    assert spec is not None
    sys.modules[top] = module = importlib.util.module_from_spec(spec)
    _imported_by_path.add(top)
    if spec.origin is None:
        module.__path__ = [str(root / top)]  # or Python would look for the rest of it along `sys.path`
        vars(module).pop("__file__", None)  # None, which `inspect` trips over if the name once had a file
    try:
        if spec.loader:
            spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[top]
        raise


def _failure(name: str, error: Exception) -> DataError:
    place = place_of(error)
    note(absolute(place.path))  # so that mending it is noticed, though it was never imported
    return DataError(f"the plugin `{name}` failed: {type(error).__name__}: {error}", hint=f"see {place}")
