"""Pictures, decoded to RGBA only when something draws them."""

import hashlib
import io
import math
import os
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from engine.assets import ktx2
from engine.assets.cache import cached_by_file
from engine.core.arrays import Pixels
from engine.core.errors import DataError, warn
from engine.core.files import MEGABYTE, read_bytes

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

MAX_IMAGE_BYTES = 512 * MEGABYTE
MAX_IMAGE_SIDE = 16385
MAX_IMAGE_PIXELS = 8193 * 8193
FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "DDS", "TGA")

_THREADS = 6
_BAND = 32
"""Rows that are converted or mixed at a time, to bound the memory."""


@dataclass(frozen=True, eq=False)
class Image:
    path: Path
    """The picture's file, or the model that holds it."""
    encoded: bytes = field(repr=False)

    @cached_property
    def pixels(self) -> Pixels:
        """[height, width, 4], top row first. Damaged data gives a warning and one white pixel."""
        try:
            return self.decoded()
        except DataError as error:
            warn(error.problems[0].message, self.path, "a plain colour is drawn in its place")
            return np.full((1, 1, 4), 255, np.uint8)

    @cached_property
    def size(self) -> tuple[int, int]:
        """Width and height, from the header alone. Raises `DataError` if this is no picture that can be read."""
        if self.encoded.startswith(ktx2.KTX2_MAGIC):
            header = ktx2.read_header(self.encoded, self.path)
            check_size(header.width, header.height, self.path)
            return header.width, header.height
        with opened(self.encoded, self.path) as picture:
            return picture.size

    @cached_property
    def has_alpha(self) -> bool:
        """Whether its format can be see-through, from the header alone."""
        if self.encoded.startswith(ktx2.KTX2_MAGIC):
            return True
        with opened(self.encoded, self.path) as picture:
            return picture.has_transparency_data

    def decoded(self) -> Pixels:
        """As `pixels`, but not kept, and raising `DataError`."""
        if self.encoded.startswith(ktx2.KTX2_MAGIC):
            _ = self.size
            return ktx2.decode(self.encoded, self.path)
        with opened(self.encoded, self.path) as picture:
            if picture.mode.startswith("I;16"):
                grey = (np.asarray(picture) >> 8).astype(np.uint8)
                return np.dstack([grey, grey, grey, np.full_like(grey, 255)])
            picture.load()  # a TIFF may turn as it loads
            width, height = picture.size
            pixels = np.empty((height, width, 4), np.uint8)
            for top in range(0, height, _BAND):  # all at once would make three more copies, each in fresh memory
                band = picture.crop((0, top, width, min(top + _BAND, height)))
                pixels[top : top + _BAND] = np.asarray(band.convert("RGBA"))
            pixels.flags.writeable = False
            return pixels


@dataclass(frozen=True, eq=False)
class Composite(Image):
    """A picture that is worked out from others. Its `encoded` only tells it from every other."""

    mix: Callable[..., list[ArrayLike]]
    sources: tuple[Image | None, ...]

    @cached_property
    def size(self) -> tuple[int, int]:
        return max((source.size for source in self.sources if source), key=math.prod)

    def decoded(self) -> Pixels:
        import PIL.Image

        def stretched(source: Image) -> Pixels:
            pixels = source.decoded()
            if source.size == self.size:
                return pixels
            return np.dstack(
                [np.asarray(PIL.Image.fromarray(plane).resize(self.size)) for plane in np.moveaxis(pixels, -1, 0)]
            )

        width, height = self.size
        white, pixels = np.full((height, 1, 4), 255, np.uint8), np.empty((height, width, 4), np.uint8)
        sources = [stretched(source) if source else white for source in self.sources]
        for rows in (slice(top, top + _BAND) for top in range(0, height, _BAND)):
            for channel, values in enumerate(self.mix(*(source[rows] / np.float32(255) for source in sources))):
                pixels[rows, :, channel] = np.clip(values, 0, 1) * 255 + 0.5
        return pixels


def composite(mix: Callable[..., list[ArrayLike]], sources: Sequence[Image | None], recipe: object = None) -> Image:
    """`mix` takes the sources' RGBA from 0 to 1, white for None, and gives four channels. `recipe` tells it apart."""
    digests = [source and hashlib.blake2b(source.encoded).hexdigest() for source in sources]
    path = next(source.path for source in sources if source)
    return Composite(path, repr((mix.__qualname__, recipe, digests)).encode(), mix, tuple(sources))


def decoded_together(images: Sequence[Image]) -> Iterator[tuple[Image, Pixels]]:
    """Each with its `pixels`, which it does not keep. Threads decode a few ahead of the one that is asked for."""
    if not images:
        return
    from concurrent.futures import ThreadPoolExecutor

    damaged = []
    # The filters of warnings are the whole process's, and threads put them back out of turn.
    with warnings.catch_warnings(), ThreadPoolExecutor(threads := min(os.cpu_count() or 1, _THREADS)) as pool:
        jobs = (pool.submit(image.decoded) for image in images)
        ahead = deque(islice(jobs, threads))
        for image in images:
            ahead.extend(islice(jobs, 1))
            try:
                yield image, ahead.popleft().result()
            except DataError:
                damaged.append(image)
    yield from ((image, image.pixels) for image in damaged)


@cached_by_file
def load_image(path: Path) -> Image:
    """The picture in a file, with its header checked. The same file gives the same object until it changes."""
    image = Image(path, read_bytes(path, MAX_IMAGE_BYTES))
    _ = image.size
    return image


def check_if_picture(path: Path) -> None:
    """Loading reads only a picture's header. This raises `DataError` if the rest is damaged or not written yet."""
    if path.suffix.lower() in (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tga", ".ktx2"):
        Image(path, read_bytes(path, MAX_IMAGE_BYTES)).decoded()


@contextmanager
def opened(encoded: bytes, path: Path) -> Iterator["ImageFile"]:
    """A picture of a bearable size, not yet decoded. Any failure in the block becomes a `DataError`."""
    import PIL.Image

    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(io.BytesIO(encoded), formats=FORMATS) as picture:
            check_size(*picture.size, path)
            yield picture
    except DataError:
        raise
    except PIL.UnidentifiedImageError:
        raise DataError("this is not a picture in a format that can be read", path, "save it as PNG or JPEG") from None
    except PIL.Image.DecompressionBombError:
        raise DataError(f"the picture is far too large; the limit is {MAX_IMAGE_PIXELS:,} pixels", path) from None
    except Exception as error:  # Pillow's decoders raise nearly every built-in type on damaged data
        raise DataError(f"the picture is damaged or cut off: {error}", path) from None


def check_size(width: int, height: int, path: Path) -> None:
    if max(width, height) > MAX_IMAGE_SIDE or width * height > MAX_IMAGE_PIXELS:
        limit = f"{MAX_IMAGE_SIDE:,} a side and {MAX_IMAGE_PIXELS:,} in all"
        raise DataError(f"the picture has {width} x {height} pixels; the limit is {limit}", path)
