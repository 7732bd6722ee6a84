"""Textures as scenes name them, and how they are sampled."""

import io
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias, get_args

import numpy as np
from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema

from engine.assets.images import Image, load_image
from engine.assets.material import Wrap
from engine.config.schema import Config
from engine.config.values import Number, read_keyword, read_path

CHECKER = "checker"
CHECKER_SIDE = 256


def any_case(words: Any) -> BeforeValidator:
    """Reads a `Literal` in any letter case where `Config` does not see it: inside an optional field."""
    return BeforeValidator(lambda value: read_keyword(value, get_args(words)))


Filter: TypeAlias = Literal[
    "nearest", "bilinear", "mipmap", "trilinear", "anisotropic2", "anisotropic4", "anisotropic8", "anisotropic16"
]
FilterName: TypeAlias = Annotated[Filter, any_case(Filter)]
WrapName: TypeAlias = Annotated[Wrap, any_case(Wrap)]
LodBias: TypeAlias = Annotated[Number, Field(ge=-16, le=16)]


def anisotropy_of(name: Filter) -> int:
    return int(name.removeprefix("anisotropic")) if name.startswith("anisotropic") else 1


def _read_picture(value: Any) -> Path | str:
    if str(value).lower() == CHECKER:
        return CHECKER
    return load_image(read_path(value)).path


PictureFile: TypeAlias = Annotated[Path | str, PlainValidator(_read_picture), WithJsonSchema({"type": "string"})]


class TextureConfig(Config):
    """A picture, with sampling of its own where it should differ from its material's."""

    shorthand = "file"

    file: PictureFile
    """A path, or `checker`: two by two squares of black and white."""
    filter: FilterName | None = None
    """In place of the material's."""
    wrap: WrapName | None = None
    """In place of the material's."""
    lod_bias: LodBias | None = None
    """In place of the material's."""


def picture(file: Path | str) -> Image:
    return load_image(file) if isinstance(file, Path) else _checker()


@cache
def _checker() -> Image:
    import PIL.Image

    squares = np.kron([[255, 0], [0, 255]], np.ones((CHECKER_SIDE // 2,) * 2)).astype(np.uint8)
    encoded = io.BytesIO()
    PIL.Image.fromarray(squares).save(encoded, "BMP")
    return Image(Path(CHECKER), encoded.getvalue())
