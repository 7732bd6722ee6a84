"""Heightmaps: 8- and 16-bit PNG, headerless RAW and R16, and TIFF."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.cache import cached_by_file
from engine.assets.images import MAX_IMAGE_BYTES, check_size, opened
from engine.core.arrays import Bools, Floats
from engine.core.errors import DataError
from engine.core.files import read_bytes

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

CACHED_HEIGHTMAPS = 4
LARGEST_HEIGHT = 1e9
"""Float samples past this are the markers that elevation data uses for a gap."""

_RAW_TYPES = {".r8": ("u1",), ".r16": ("<u2",), ".r32": ("<f4",), ".raw": ("<u2", "u1")}
HEIGHTMAP_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp", *_RAW_TYPES)
_USUAL_GAP_MARKERS = (-9999, -32767, -32768, -99999, -999999)
_TIFF_SAMPLE_BITS, _TIFF_SAMPLE_FORMAT, _TIFF_NO_DATA = 258, 339, 42113
_TIFF_SIGNED = 2


@dataclass(frozen=True, eq=False)
class Heightmap:
    path: Path
    samples: NDArray[Any]
    """[rows, columns] as stored, the file's first row first."""
    no_data: float | None = None
    """The value that the file says marks a gap."""

    @property
    def is_float(self) -> bool:
        return self.samples.dtype.kind == "f"

    @cached_property
    def heights(self) -> Floats:
        """Read-only float32: integers divided by their type's maximum, floats as they are, and gaps filled."""
        with np.errstate(invalid="ignore"):
            heights = self.samples.astype(np.float32, copy=False)
        if not self.is_float:
            heights /= np.iinfo(self.samples.dtype).max
        if (gaps := self._gaps()) is not None and gaps.any():
            heights = _fill(heights, gaps, self.path)
        heights.flags.writeable = False
        return heights

    def _gaps(self) -> Bools | None:
        if self.samples.dtype.kind == "u":
            return None if self.no_data is None else self.samples == self.no_data
        gaps = ~((self.samples > -LARGEST_HEIGHT) & (self.samples < LARGEST_HEIGHT))
        with np.errstate(over="ignore", invalid="ignore"):
            for marker in _USUAL_GAP_MARKERS if self.no_data is None else (self.no_data,):
                gaps |= self.samples == float(marker)
        return np.asarray(gaps)


def load_heightmap(path: Path | str, shape: tuple[int, int] | None = None) -> Heightmap:
    """`shape` is (rows, columns), needed only by a headerless file that is not square."""
    return _load(path, shape and (int(shape[0]), int(shape[1])))


@partial(cached_by_file, limit=CACHED_HEIGHTMAPS)
def _load(path: Path, shape: tuple[int, int] | None) -> Heightmap:
    data = read_bytes(path, MAX_IMAGE_BYTES)
    if raw_types := _RAW_TYPES.get(path.suffix.lower()):
        heightmap = Heightmap(path, _read_raw(data, raw_types, shape, path))
    else:
        with opened(data, path) as picture:
            heightmap = Heightmap(path, _first_channel(picture, data, path), _no_data(picture))
    rows, columns = heightmap.samples.shape
    if min(rows, columns) < 2:
        raise DataError(f"a heightmap needs at least 2 x 2 samples; this one has {columns} x {rows}", path)
    if shape and shape != (rows, columns):
        raise DataError(f"the picture has {rows} rows of {columns} samples, not {shape[0]} of {shape[1]}", path)
    return heightmap


def _read_raw(data: bytes, types: tuple[str, ...], shape: tuple[int, int] | None, path: Path) -> NDArray[Any]:
    for dtype in map(np.dtype, types):
        rows, columns = shape or (math.isqrt(len(data) // dtype.itemsize),) * 2
        if rows >= 0 and rows * columns * dtype.itemsize == len(data):
            check_size(columns, rows, path)
            return np.frombuffer(data, dtype).reshape(rows, columns)
    wanted = f"{shape[0]} rows of {shape[1]}" if shape else "a square of"
    hint = "a headerless file that is not square needs its rows and columns stated"
    raise DataError(f"{len(data):,} bytes are not {wanted} {np.dtype(types[0]).itemsize * 8}-bit samples", path, hint)


def _first_channel(picture: "ImageFile", data: bytes, path: Path) -> NDArray[Any]:
    if picture.format == "PNG" and picture.mode in ("RGB", "RGBA") and ";16" in str(picture.tile[0].args):
        return _deep_png_channel(picture, data, path)
    if picture.mode in ("L", "F", "I") or picture.mode.startswith("I;16"):
        samples = np.asarray(picture)
        tags = getattr(picture, "tag_v2", {})
        if tags.get(_TIFF_SAMPLE_BITS) == (16,) and tags.get(_TIFF_SAMPLE_FORMAT) == (_TIFF_SIGNED,):
            return samples.astype(np.int16)
        return samples.astype(samples.dtype.newbyteorder("="), copy=False)
    return np.asarray((picture if picture.mode in ("RGB", "RGBA", "LA") else picture.convert("RGBA")).getchannel(0))


def _deep_png_channel(picture: "ImageFile", data: bytes, path: Path) -> NDArray[Any]:
    """Pillow keeps only the high byte of 16-bit colour, so a second pass unpacks the same rows for the low one."""
    tile = picture.tile[0]
    samples = np.asarray(picture.getchannel(0)).astype(np.uint16) << 8
    picture.close()
    with opened(data, path) as again:
        grey_alpha = str(tile.args).startswith("LA")
        again.tile = [tile._replace(args="RGBA" if grey_alpha else f"{again.mode};16L")]
        samples |= np.asarray(again.getchannel(1 if grey_alpha else 0))
    return samples


def _no_data(picture: "ImageFile") -> float | None:
    try:
        return float(getattr(picture, "tag_v2", {})[_TIFF_NO_DATA])
    except (KeyError, TypeError, ValueError):
        return None


def _fill(heights: Floats, gaps: Bools, path: Path) -> Floats:
    """Each gap takes the nearest real sample."""
    from scipy import ndimage

    if gaps.all():
        raise DataError("every sample is marked as missing", path)
    rows, columns = ndimage.distance_transform_cdt(gaps, return_distances=False, return_indices=True)
    filled = heights.copy()
    filled[gaps] = heights[rows[gaps], columns[gaps]]
    return filled
