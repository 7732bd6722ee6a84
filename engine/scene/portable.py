"""Overrides as plain data that another file can hold, and back."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from engine.config import nodes
from engine.ecs.world import Entity

_HAS_EXTENSION = re.compile(r"\.[A-Za-z]\w*$")


def portable(value: Any, folder: Path, new_folder: Path) -> Any:
    """Text that names a file, from `folder` or from wherever it was written, comes to name it from `new_folder`."""
    if isinstance(value, Mapping):
        plain = {str(key): portable(item, folder, new_folder) for key, item in value.items()}
        short_form = getattr(value, "short_form", None)
        return plain if short_form is None else plain | {"$short": portable(short_form, folder, new_folder)}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [portable(item, folder, new_folder) for item in value]
    if isinstance(value, Entity):
        return value.name
    if isinstance(value, Path) or (isinstance(value, str) and _HAS_EXTENSION.search(value)):
        path = (value.source.folder if isinstance(value, nodes.Node) else folder) / str(value).replace("\\", "/")
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
            return relative(path, new_folder)
    return str(value) if isinstance(value, str | Path) else value


def relative(path: Path, folder: Path) -> str:
    resolved = os.path.realpath(path)  # as text, which takes half the time of `Path.resolve`, on every spawn
    with suppress(ValueError):  # on another drive
        resolved = os.path.relpath(resolved, os.path.realpath(folder))
    return resolved.replace(os.sep, "/")


def as_nodes(value: Any, source: nodes.Source) -> Any:
    """Python values as though `source` had held them, so that their paths start at its folder."""
    if isinstance(value, nodes.Node):
        return value
    if isinstance(value, Mapping):
        mapping = nodes.Mapping((as_nodes(str(key), source), as_nodes(item, source)) for key, item in value.items())
        mapping.short_form = mapping.pop("$short", None)
        return mapping.at(source, 0, 0)
    if isinstance(value, list | tuple):
        return nodes.Sequence(as_nodes(item, source) for item in value).at(source, 0, 0)
    if isinstance(value, Entity):
        value = value.name
    return nodes.Text(value).at(source, 0, 0) if isinstance(value, str | Path) else value
