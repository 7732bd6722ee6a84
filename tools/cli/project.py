"""The game that the working folder belongs to. Outside any, that is the sample game."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from engine.core.errors import DataError
from engine.core.files import MEGABYTE, read_text
from game.paths import MAIN_SCENE


@dataclass(frozen=True)
class Project:
    """What a pyproject.toml says under `[tool.fellwalk]`."""

    scene: Path
    warm_up: bool = False
    """Whether spare cores may run the scene, and so the game's code, on a first start."""


SAMPLE = Project(MAIN_SCENE, warm_up=True)


def own_project() -> Project | None:
    """That of the nearest pyproject.toml, here or above, if it names a `scene`."""
    folders = (Path.cwd(), *Path.cwd().parents)
    path = next((file for folder in folders if (file := folder / "pyproject.toml").is_file()), None)
    if path is None:
        return None
    try:
        table = tomllib.loads(read_text(path, MEGABYTE)).get("tool", {}).get("fellwalk", {})
        if table.get("scene") is None:
            return None
        project = Project(path.parent.joinpath(table["scene"].replace("\\", "/")), table.get("warm_up", False))
    except tomllib.TOMLDecodeError as error:
        raise DataError(f"this is not valid TOML: {error}", path) from None
    except AttributeError:
        hint = 'write scene = "data/main.scene.yaml" under [tool.fellwalk]'
        raise DataError("the project's `scene` is not a path", path, hint) from None
    if not isinstance(project.warm_up, bool):
        raise DataError("the project's `warm_up` is neither true nor false", path)
    return project


def current_project() -> Project:
    return own_project() or SAMPLE


def default_scene() -> Path:
    return current_project().scene
