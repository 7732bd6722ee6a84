"""Files that are not YAML, each read as far as playing would read it."""

from collections.abc import Callable
from pathlib import Path

from engine.assets.heightmap import HEIGHTMAP_SUFFIXES, load_heightmap
from engine.assets.images import Image, load_image, opened
from engine.assets.loading import MODEL_SUFFIXES, load_model
from engine.assets.material import Texture
from engine.assets.vox import load_vox
from engine.audio.files import load_sound
from engine.core.errors import Problems
from engine.scene.saves import read_save

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".dds", ".tga")
RAW_SUFFIXES = tuple(suffix for suffix in HEIGHTMAP_SUFFIXES if suffix not in PICTURE_SUFFIXES)


def _decode(image: Image) -> None:
    with opened(image.encoded, image.path) as picture:
        picture.load()


def _read_model(path: Path) -> None:
    materials = {primitive.material: None for part in load_model(path).parts for primitive in part.primitives}
    maps = [texture for material in materials for texture in vars(material).values() if isinstance(texture, Texture)]
    problems = Problems()
    for image in dict.fromkeys(texture.image for texture in maps):
        with problems.collect():
            _decode(image)
    problems.raise_if_any()


_READERS: dict[tuple[str, ...], Callable[[Path], object]] = {
    MODEL_SUFFIXES: _read_model,
    PICTURE_SUFFIXES: lambda path: _decode(load_image(path)),
    RAW_SUFFIXES: lambda path: load_heightmap(path).heights,
    (".vox",): load_vox,
    (".wav", ".ogg"): load_sound,
    (".save.json",): read_save,
}
ASSET_SUFFIXES = tuple(suffix for suffixes in _READERS for suffix in suffixes)


def check_asset(path: Path) -> None:
    next(read for suffixes, read in _READERS.items() if path.name.lower().endswith(suffixes))(path)
