"""YAML files as they name each other, found without loading any: so one fault hides none in the files beyond it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine import DataError, Registry
from engine.assets.neighbours import PROJECT_MARKERS
from engine.config.reader import read_yaml
from engine.config.values import listed, read_path
from engine.scene.builtin import PLUGINS
from engine.scene.kinds import YAML_SUFFIXES, kind_by_keys, kind_by_name
from tools.check.assets import ASSET_SUFFIXES
from tools.reference.project import files_under


@dataclass
class Document:
    kind: str | None
    written: dict[str, Any] = field(default_factory=dict)
    """Empty if it cannot be read."""
    includes: set[Path] = field(default_factory=set)
    names: set[Path] = field(default_factory=set)
    """The other files that it names."""


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in YAML_SUFFIXES


class Documents(dict[Path, Document]):
    """By resolved path, each read when it is first asked for."""

    def __init__(self) -> None:
        self._registry = Registry(PLUGINS)

    def __missing__(self, path: Path) -> Document:
        document = self[path] = Document(kind_by_name(path))
        with suppress(DataError):
            if is_yaml(path) and isinstance(written := read_yaml(path), dict):
                document.kind, document.written = document.kind or kind_by_keys(written, self._registry), written
                document.includes = set(_files_in(listed(written.get("include"))))
                document.names = set(_files_in([value for key, value in written.items() if key != "include"]))
        return document

    def reach(self, paths: Iterable[Path]) -> set[Path]:
        """These, and every file that they lead to."""
        found, waiting = set(), list(paths)
        while waiting:
            if (path := waiting.pop()) not in found:
                found.add(path)
                waiting += self[path].includes | self[path].names
        return found

    def scenes_near(self, paths: Iterable[Path]) -> list[Path]:
        """Those beside these files and, for a file in a project, those in the folder of it that the file lies under."""
        files: set[Path] = set()
        folders = {path.parent for path in paths}
        with suppress(OSError):
            for folder in folders:
                files.update(folder.iterdir())
        for top in {top for folder in folders if (top := _top_folder(folder))}:
            files.update(files_under(top))
        return sorted(path for file in files if is_yaml(file) and self[path := file.resolve()].kind == "scene")


def _top_folder(folder: Path) -> Path | None:
    for above in (folder, *folder.parents):
        if any((above / marker).exists() for marker in PROJECT_MARKERS):
            return above / folder.relative_to(above).parts[0] if above != folder else None
    return None


def _files_in(value: Any) -> Iterator[Path]:
    if isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _files_in(item)
    elif isinstance(value, str) and value.lower().endswith((*YAML_SUFFIXES, *ASSET_SUFFIXES)):
        with suppress(DataError):
            yield read_path(value)
