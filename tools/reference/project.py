"""The files of a project, and what its scenes' plugins register."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from engine import Registry
from engine.config.reader import read_yaml
from engine.core.files import missing_file
from engine.scene.builtin import PLUGINS
from engine.scene.imports import add_plugins
from engine.scene.includes import Sources
from engine.scene.kinds import YAML_SUFFIXES, kind_by_name

_NOT_THE_PROJECTS = ("__pycache__", "node_modules", "site-packages")


def files_under(folder: Path) -> Iterator[Path]:
    """In order of name, leaving out hidden files and folders, and installed packages."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_THE_PROJECTS)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def registry_for(paths: Iterable[Path]) -> Registry:
    """The built-in plugins, and those of the scenes at or under `paths`."""
    registry = Registry(PLUGINS)
    for path in paths:
        if not path.exists():
            raise missing_file(path)
        for file in files_under(path) if path.is_dir() else [path]:
            if file.suffix.lower() in YAML_SUFFIXES and kind_by_name(file) in ("scene", None):
                document = read_yaml(file)
                if isinstance(document, dict) and document.keys() & {"plugins", "include"}:
                    add_plugins(registry, Sources(document).document.get("plugins"), file.parent)  # type: ignore[arg-type]
    return registry
