"""What can be dragged into a scene."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from engine.assets.loading import MODEL_SUFFIXES
from engine.editing.scene_editor import SceneEditor
from engine.editor.placing import entity_for
from engine.scene.kinds import YAML_SUFFIXES, kind_by_name
from engine.scene.portable import relative

MAX_FILES = 20_000
"""So many of a project's files are looked at."""
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".ktx2")

_BASICS: dict[str, dict[str, Any]] = {
    "empty": {},
    "box": {"shape": {"box": 1}, "collider": {}},
    "sphere": {"shape": {"sphere": 0.5}, "collider": {}},
    "cylinder": {"shape": {"cylinder": {"radius": 0.5, "height": 1}}, "collider": {}},
    "point_light": {"light": {"range": 8}, "height": 2},
    "fog": {"fog_volume": {"ellipsoid": [12, 4, 12], "soft_edge": 1}, "height": 0.5},
    "trigger": {"trigger": {"box": 2}, "height": 1},
}


@dataclass(frozen=True)
class Asset:
    group: str
    label: str
    name: str
    """For an entity that is made of it."""
    components: dict[str, Any]
    """And, as `height`, how far above the surface it goes, unless it is to rest there."""


def assets_of(editor: SceneEditor, files: list[Path], folder: Path) -> list[Asset]:
    layers = editor.layers
    found = [Asset("Prefabs", name, name, {"prefab": name}) for name in layers.keys(layers.find(("prefabs",)))]
    for group, belongs in (("Prefabs", _is_prefab), ("Models", _is_model)):
        found += [Asset(group, relative(file, folder), *entity_for(file)) for file in files if belongs(file)]
    return [*(Asset("Basics", name, name, components) for name, components in _BASICS.items()), *found]


def files_in(folder: Path) -> list[Path]:
    """But for hidden folders, virtual environments and exports."""

    def walk() -> Iterator[Path]:
        for here, folders, names in os.walk(folder):
            is_foreign = "pyvenv.cfg" in names or "_internal" in folders
            folders[:] = [] if is_foreign else sorted(name for name in folders if not name.startswith((".", "__")))
            yield from (Path(here, name) for name in sorted(names) if not is_foreign)

    return list(islice(walk(), MAX_FILES))


def _is_prefab(file: Path) -> bool:
    return file.suffix.lower() in YAML_SUFFIXES and kind_by_name(file) == "prefab"


def _is_model(file: Path) -> bool:
    return file.suffix.lower() in MODEL_SUFFIXES and file.suffix.lower() not in (".bvh", ".vrma")
