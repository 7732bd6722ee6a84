"""KTX 2 pictures: ETC1S and UASTC through the `compressed` extra, and plain 8-bit ones."""

import importlib
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from engine.core.arrays import Pixels
from engine.core.errors import DataError
from engine.core.extras import how_to_install

KTX2_MAGIC = b"\xabKTX 20\xbb\r\n\x1a\n"

_HEADER = struct.Struct("<12x I 4x 7I 8x 2I 16x 3Q")
_BASIS = 0
_PLAIN_CHANNELS = {9: 1, 15: 1, 23: 3, 29: 3, 37: 4, 43: 4}
"""By Vulkan's format: R8, RGB8 and RGBA8, each linear and sRGB."""
_BLOCK_SIDE, _BLOCK_BYTES = 4, 16
_BOTTOM_UP = b"KTXorientation\0ru"


class Header(NamedTuple):
    format: int
    width: int
    height: int
    depth: int
    layers: int
    faces: int
    levels: int
    supercompression: int
    keys_start: int
    keys_length: int
    start: int
    """Of the largest level, as are the two lengths."""
    length: int
    unpacked_length: int


def read_header(data: bytes, path: Path) -> Header:
    """Raises `DataError` unless `decode` can be expected to work."""
    if len(data) < _HEADER.size:
        raise DataError("the picture is damaged or cut off inside its KTX2 header", path)
    header = Header(*_HEADER.unpack_from(data))
    if header.depth or header.layers > 1 or header.faces != 1 or not header.width or not header.height:
        raise DataError("this KTX2 file is not one flat picture, but a cube, an array, a volume or a line", path)
    blocks = -(-header.width // _BLOCK_SIDE) * -(-header.height // _BLOCK_SIDE)
    if header.start + header.length > len(data) or header.unpacked_length > 4 * _BLOCK_BYTES * blocks:
        raise DataError("the picture is damaged or cut off: its KTX2 level does not fit", path)
    if header.format == _BASIS:
        _transcoder(path)
    elif header.format not in _PLAIN_CHANNELS or header.supercompression:
        hint = "encode it as ETC1S or UASTC, or save it as PNG"
        raise DataError(f"this KTX2 file holds Vulkan format {header.format}, which cannot be read", path, hint)
    return header


def decode(data: bytes, path: Path) -> Pixels:
    """The largest level, as [height, width, 4] with the top row first."""
    header = read_header(data, path)
    try:
        if header.format == _BASIS:
            pixels = _transcoder(path).open(data).transcode("rgba8").data
        else:
            stored = np.frombuffer(data, np.uint8, header.length, header.start)
            stored = stored.reshape(header.height, header.width, _PLAIN_CHANNELS[header.format])
            pixels = np.full((header.height, header.width, 4), 255, np.uint8)
            pixels[..., : max(stored.shape[2], 3)] = stored
    except ValueError as error:
        raise DataError(f"the picture is damaged or cut off: {error}", path) from None
    is_bottom_up = _BOTTOM_UP in data[header.keys_start : header.keys_start + header.keys_length]
    return np.ascontiguousarray(pixels[::-1] if is_bottom_up else pixels)


def _transcoder(path: Path) -> Any:
    try:
        return importlib.import_module("opengl_basisu")
    except ImportError:
        raise DataError("a KTX2 texture needs the `compressed` extra", path, how_to_install("compressed")) from None
