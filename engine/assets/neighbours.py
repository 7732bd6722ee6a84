"""The files that a model may name: those in its own folder tree, or in its project's."""

import os
import re
from pathlib import Path, PurePosixPath

from engine.config.versions import note
from engine.core.errors import DataError

PROJECT_MARKERS = ("pyproject.toml", ".git")

_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
_DRIVE = re.compile(r"[a-z]:/", re.IGNORECASE)
_KEPT_FOLDERS = 3


def locate(model: Path, *spellings: str) -> Path:
    """The first spelling that exists, or else the first in any letter case. Raises `DataError` if it is not allowed."""
    names = [spelling.replace("\\", "/") for spelling in spellings]
    written = spellings[-1][:80]
    if _SCHEME.match(names[0]) or "\0" in names[0]:
        raise DataError(f"`{written}` is not a file's path; nothing is fetched", hint="put the file beside the model")
    paths = [_inside_project(model, name, written) for name in names]
    found = next((path for path in paths if os.path.lexists(path)), None)
    found = found or _inside_project(model, _in_any_case(paths[0]), written)
    note(found)
    return found


def search(model: Path, *written: str, beside: Path | None = None) -> Path:
    """For formats that record where a file lay on the artist's machine. What `locate` refuses is never opened.

    After the paths as written, it tries their ends: beside the model, and in the folders where exporters put textures.
    `beside` is the folder of another file that names it, and comes first.
    """
    names = [name.replace("\\", "/") for name in written if name]
    ends = [PurePosixPath(name).parts[-count:] for count in range(_KEPT_FOLDERS, 0, -1) for name in names]
    folders = (f"{model.stem}.fbm", "textures", "../textures")
    guesses = [*map("/".join, ends), *(f"{folder}/{PurePosixPath(name).name}" for folder in folders for name in names)]
    tried = [*(name for name in names if not _DRIVE.match(name)), *guesses]
    for name in dict.fromkeys([*(str(beside / name) for name in tried if beside), *tried]):
        try:
            if os.path.isfile(found := locate(model, name)):  # noqa: PTH113 - Path.is_file raises for a long name
                return found
        except DataError:
            continue
    message = f"`{(written[0] or written[-1])[-80:]}` is not in the model's folder or its project"
    raise DataError(message, hint="put the file beside the model")


def _inside_project(model: Path, name: str | Path, written: str) -> Path:
    folder = model.parent.resolve()
    path = Path(os.path.realpath(folder / name))
    if not path.is_relative_to(folder) and not path.is_relative_to(_project_of(folder)):
        message = f"`{written}` lies outside the model's folder and its project"
        raise DataError(message, hint="put the file beside the model, or in a folder below it")
    return path


def _project_of(folder: Path) -> Path:
    """The nearest folder that is marked as a project. A home folder or a whole drive is never one."""
    for parent in (folder, *folder.parents[:-1]):
        if parent == Path(os.path.realpath(os.path.expanduser("~"))):  # noqa: PTH111 - Path.home may raise
            break
        if any(os.path.lexists(parent / marker) for marker in PROJECT_MARKERS):
            return parent
    return folder


def _in_any_case(path: Path) -> Path:
    found = Path(path.anchor)
    try:
        for part in path.parts[1:]:
            namesakes = (entry for entry in found.iterdir() if entry.name.casefold() == part.casefold())
            found = found / part if (found / part).exists() else min(namesakes)
    except (OSError, ValueError):
        return path
    return found
