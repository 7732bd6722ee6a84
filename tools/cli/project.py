"""The game that the working folder belongs to."""

import tomllib
from pathlib import Path

from engine.core.errors import DataError
from engine.core.files import MEGABYTE, read_text
from game.paths import MAIN_SCENE


def project_scene() -> Path | None:
    """The `scene` under `[tool.fellwalk]` in the nearest pyproject.toml, here or above."""
    folders = (Path.cwd(), *Path.cwd().parents)
    path = next((file for folder in folders if (file := folder / "pyproject.toml").is_file()), None)
    if path is None:
        return None
    try:
        scene = tomllib.loads(read_text(path, MEGABYTE)).get("tool", {}).get("fellwalk", {}).get("scene")
        return None if scene is None else path.parent.joinpath(scene.replace("\\", "/"))
    except tomllib.TOMLDecodeError as error:
        raise DataError(f"this is not valid TOML: {error}", path) from None
    except AttributeError:
        hint = 'write scene = "data/main.scene.yaml" under [tool.fellwalk]'
        raise DataError("the project's `scene` is not a path", path, hint) from None


def default_scene() -> Path:
    return project_scene() or MAIN_SCENE
