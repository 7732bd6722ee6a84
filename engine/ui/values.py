"""The value types of the HUD's schemas."""

import io
import re
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field

from engine.assets.cache import cached_by_file
from engine.assets.images import load_image
from engine.config.nodes import location_of
from engine.config.packages import PREFIX, packaged_file
from engine.config.values import Number, Vector2, expected, listed, read_path
from engine.core.errors import DataError, located
from engine.core.files import MEGABYTE, read_bytes

MAX_LETTERS = 10_000
MAX_POINTS = 10_000
MAX_FONT_BYTES = 128 * MEGABYTE
MAX_FONTS = 16

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: object) -> str:
    """Any value as text to show: cut to the limit, with line feeds as its only control characters."""
    lines = str(text)[:MAX_LETTERS].replace("\r\n", "\n").replace("\t", " ")
    return _UNPRINTABLE.sub("\ufffd", lines)


def _read_words(value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise expected("text", value, "put it in quotes")
    if len(str(value)) > MAX_LETTERS:
        raise DataError(f"this text is longer than the limit of {MAX_LETTERS:,} letters", location_of(value))
    return printable(value).removesuffix("\n")


@cached_by_file
def _checked_font(path: Path) -> Path:
    from PIL import ImageFont

    data = read_bytes(path, MAX_FONT_BYTES)
    try:
        ImageFont.truetype(io.BytesIO(data), 17).getmask("Ag")
    except (OSError, ValueError):
        raise DataError(f"{path.name} is not a scalable font", hint="use a TrueType or OpenType file") from None
    return path


def _read_font(value: Any) -> Path:
    with located(location_of(value)):
        is_packaged = isinstance(value, str) and value.startswith(PREFIX)
        return _checked_font(packaged_file(str(value)) if is_packaged else read_path(value))


def _read_picture(value: Any) -> Path:
    path = read_path(value)
    try:
        return load_image(path).path
    except DataError as error:
        problem = error.problems[0]
        raise DataError(f"{path.name}: {problem.message}", location_of(value), problem.hint) from None


def _on_screen(pair: tuple[float, float]) -> tuple[float, float]:
    if max(map(abs, pair)) > MAX_POINTS:
        raise ValueError(f"this is past the limit of {MAX_POINTS:,} points; the screen is about 1280 x 720")
    return pair


def _has_area(size: tuple[float, float]) -> tuple[float, float]:
    if min(size) <= 0:
        raise ValueError("a width and a height must be greater than 0")
    return size


def _not_empty(value: Any) -> Any:
    if not (items := listed(value)):
        raise expected("at least one", value)
    return items


Words: TypeAlias = Annotated[str, BeforeValidator(_read_words)]
"""Shown exactly as written: there is no markup."""
Offset: TypeAlias = Annotated[Vector2, AfterValidator(_on_screen)]
Size: TypeAlias = Annotated[Offset, AfterValidator(_has_area)]
Length: TypeAlias = Annotated[Number, Field(ge=1, le=MAX_POINTS)]
TextSize: TypeAlias = Annotated[Number, Field(ge=4, le=200)]
PicturePath: TypeAlias = Annotated[Path, BeforeValidator(_read_picture)]
Fonts: TypeAlias = Annotated[
    tuple[Annotated[Path, BeforeValidator(_read_font)], ...],
    Field(max_length=MAX_FONTS),
    BeforeValidator(listed, json_schema_input_type=str | list[str]),
]
AT_LEAST_ONE = BeforeValidator(_not_empty)
"""For a tuple. pydantic's own `min_length` would complain again about every item that it has refused."""
