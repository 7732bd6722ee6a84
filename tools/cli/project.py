"""The game that the working folder belongs to. Outside any, that is the sample game."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.core.errors import DataError, suggest, warn
from engine.core.files import MEGABYTE, read_text

_KEYS = {"scene": str, "title": str, "icon": str, "include": list, "warm_up": bool}
_WANTED = {str: "is not text", list: "is not a list of paths", bool: "is neither true nor false"}


@dataclass(frozen=True)
class Project:
    """What a pyproject.toml says under `[tool.fellwalk]`."""

    scene: Path
    folder: Path
    name: str
    """Of its exported program: the `[project]`'s name, or else the folder's."""
    title: str
    """Of its window."""
    icon: Path | None = None
    include: tuple[str, ...] = ()
    """Patterns of files to export, beside those that it is seen to name."""
    warm_up: bool = False
    """Whether spare cores may run the scene, and so the game's code, on a first start."""

    @property
    def file(self) -> Path:
        return self.folder / "pyproject.toml"


shipped: Project | None = None
"""Set by an exported game's program, whatever its working folder."""


def sample_project() -> Project:
    from game.paths import DATA, MAIN_SCENE  # which another game's export does not have

    return Project(MAIN_SCENE, DATA.parent, "lanterns", "Lanterns in the Mist", warm_up=True)


def own_project() -> Project | None:
    """That of the nearest pyproject.toml, here or above, if it names a `scene`."""
    folders = (Path.cwd(), *Path.cwd().parents)
    path = next((file for folder in folders if (file := folder / "pyproject.toml").is_file()), None)
    if path is None:
        return None
    try:
        written = tomllib.loads(read_text(path, MEGABYTE))
        table, name = written.get("tool", {}).get("fellwalk", {}), written.get("project", {}).get("name")
        return None if table.get("scene") is None else _project(path, table, str(name or path.parent.name))
    except tomllib.TOMLDecodeError as error:
        raise DataError(f"this is not valid TOML: {error}", path) from None
    except AttributeError:
        hint = 'write scene = "data/main.scene.yaml" under [tool.fellwalk]'
        raise DataError("the project's `scene` is not a path", path, hint) from None


def _project(path: Path, table: dict[str, Any], name: str) -> Project:
    scene, folder = path.parent / table["scene"].replace("\\", "/"), path.parent
    for key, value in table.items():
        if key not in _KEYS:
            warn(f"[tool.fellwalk] has no key `{key}`", path, suggest(key, _KEYS))
        elif not isinstance(value, _KEYS[key]) or (
            key == "include" and not all(type(each) is str for each in table[key])
        ):
            raise DataError(f"the project's `{key}` {_WANTED[_KEYS[key]]}", path)
    icon = folder / table["icon"].replace("\\", "/") if "icon" in table else None
    program, title = re.sub(r"[^\w-]", "_", name) or "game", table.get("title") or name.replace("_", " ").title()
    return Project(scene, folder, program, title, icon, tuple(table.get("include", ())), table.get("warm_up", False))


def current_project() -> Project:
    return shipped or own_project() or sample_project()


def default_scene() -> Path:
    return current_project().scene
