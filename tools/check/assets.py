"""Files that are not YAML, each read as far as playing would read it."""

from collections.abc import Callable
from pathlib import Path

from engine.assets.heightmap import HEIGHTMAP_SUFFIXES, load_heightmap
from engine.assets.images import load_image
from engine.assets.loading import MODEL_SUFFIXES, load_model
from engine.assets.undrawn import warn_of_undrawn
from engine.assets.vox import load_vox
from engine.audio.files import load_sound
from engine.core.errors import Problems
from engine.scene.saves import read_save

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".dds", ".tga", ".ktx2")
RAW_SUFFIXES = tuple(suffix for suffix in HEIGHTMAP_SUFFIXES if suffix not in PICTURE_SUFFIXES)


def _read_model(path: Path) -> None:
    model = load_model(path)
    warn_of_undrawn(model.undrawn, model.path)
    maps = [texture for material in model.materials for texture in material.textures]
    problems = Problems()
    for image in dict.fromkeys(texture.image for texture in maps):
        with problems.collect():
            image.decoded()
    problems.raise_if_any()


_READERS: dict[tuple[str, ...], Callable[[Path], object]] = {
    MODEL_SUFFIXES: _read_model,
    PICTURE_SUFFIXES: lambda path: load_image(path).decoded(),
    RAW_SUFFIXES: lambda path: load_heightmap(path).heights,
    (".vox",): load_vox,
    (".wav", ".ogg"): load_sound,
    (".save.json",): read_save,
}
ASSET_SUFFIXES = tuple(suffix for suffixes in _READERS for suffix in suffixes)


def check_asset(path: Path) -> None:
    next(read for suffixes, read in _READERS.items() if path.name.lower().endswith(suffixes))(path)
