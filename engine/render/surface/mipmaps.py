"""Mip chains that are right for what a picture holds.

Each level is made from the one before in 16 linear bits, so that rounding does not add up.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from engine.core.arrays import Floats, Pixels, Records
from engine.core.color import to_linear, to_srgb
from engine.core.kernel import inline, kernel

_TOP = 65535
_LEAST_WEIGHT = 1e-4
"""Added to alpha, so that wholly hidden regions keep their colour."""


@dataclass(frozen=True)
class Content:
    kind: Literal["color", "normal", "data"]
    see_through: bool = False
    """Alpha weights the colours, so that those of hidden texels do not bleed in."""
    cutoff: float | None = None
    """Every level then keeps the share of texels whose alpha reaches this."""


def mip_chain(pixels: Pixels, content: Content) -> list[Pixels]:
    """`pixels` [height, width, 4], then halves of it down to one texel."""
    coverage = float(np.mean(pixels[..., 3] >= math.ceil(content.cutoff * 255))) if content.cutoff else 0.0
    decode, encode = _tables(content.kind == "color")
    chain, values = [pixels], np.ascontiguousarray(pixels).view()
    while max(values.shape[:2]) > 1:
        shape = max(len(values) // 2, 1), max(values.shape[1] // 2, 1), 4
        halved, level = np.empty(shape, np.uint16), np.empty(shape, np.uint8)
        values.flags.writeable = False  # as a decoded picture is: one signature to compile
        _halve(values.view(np.uint8), decode, values.itemsize == 2, content.see_through, halved)
        _encode(halved, encode, content.kind == "normal", level)
        if content.cutoff and 0 < coverage < 1:
            level[..., 3] = _with_coverage(halved[..., 3] / np.float32(_TOP), content.cutoff, coverage) * 255 + 0.5
        chain.append(level)
        values = halved
    return chain


@cache
def _tables(is_srgb: bool) -> tuple[Floats, Pixels]:
    """From 8 bits to the range of 16 linear ones, and back."""
    few, many = np.arange(256) / 255, np.arange(_TOP + 1) / _TOP
    linear, encoded = (to_linear(few), to_srgb(many)) if is_srgb else (few, many)
    return linear.astype(float) * _TOP, np.rint(encoded * 255).astype(np.uint8)


def _with_coverage(alpha: Floats, cutoff: float, coverage: float) -> Floats:
    """Scaled so that the share `coverage` of it reaches `cutoff`. Slight noise breaks ties in regular patterns."""
    ranked = alpha * (1 + 0.1 * np.random.default_rng(0).random(alpha.shape, np.float32))
    threshold = max(float(np.quantile(ranked, 1 - coverage)), 1e-3)
    return np.asarray(np.minimum(ranked * (cutoff / threshold), 1))


@inline
def _cover(size: int, new: int, tap: int) -> float:
    """How much of the old texel `2 * new + tap` a new one covers, along a side of `size`."""
    if size % 2 == 0 or size == 1:
        return 1.0
    return float(size // 2 - new if tap == 0 else size // 2 if tap == 1 else new + 1)


@inline
def _texel(old: Pixels, decode: Floats, is_wide: bool, y: int, x: int) -> tuple[float, float, float, float]:
    if is_wide:
        return (
            old[y, x, 0] + 256.0 * old[y, x, 1],
            old[y, x, 2] + 256.0 * old[y, x, 3],
            old[y, x, 4] + 256.0 * old[y, x, 5],
            old[y, x, 6] + 256.0 * old[y, x, 7],
        )
    return decode[old[y, x, 0]], decode[old[y, x, 1]], decode[old[y, x, 2]], old[y, x, 3] * (_TOP / 255)


@kernel
def _halve(old: Pixels, decode: Floats, is_wide: bool, by_alpha: bool, new: Records) -> None:
    """Each new texel is the mean of the area that it covers: two old ones each way or, of an odd side, parts of three.

    `old` is a picture to `decode` or, if `is_wide`, the bytes of a level of 16 bits.
    """
    height, width = old.shape[0], old.shape[1]
    rows, columns = min(2 + height % 2, height), min(2 + width % 2, width)
    for y in range(new.shape[0]):
        for x in range(new.shape[1]):
            red = green = blue = alpha = weights = area = 0.0
            for row in range(rows):
                for column in range(columns):
                    r, g, b, a = _texel(old, decode, is_wide, 2 * y + row, 2 * x + column)
                    cover = _cover(height, y, row) * _cover(width, x, column)
                    weight = cover * (a + _LEAST_WEIGHT * _TOP) if by_alpha else cover
                    red, green, blue = red + r * weight, green + g * weight, blue + b * weight
                    alpha, weights, area = alpha + a * cover, weights + weight, area + cover
            share = 1 / weights
            new[y, x, 0], new[y, x, 1] = int(red * share + 0.5), int(green * share + 0.5)
            new[y, x, 2], new[y, x, 3] = int(blue * share + 0.5), int(alpha / area + 0.5)


@kernel
def _encode(values: Records, encode: Pixels, is_normal: bool, pixels: Pixels) -> None:
    middle = _TOP / 2
    for y in range(values.shape[0]):
        for x in range(values.shape[1]):
            if is_normal:
                r, g, b = values[y, x, 0] - middle, values[y, x, 1] - middle, values[y, x, 2] - middle
                scale = 127.5 / math.sqrt(r * r + g * g + b * b)
                pixels[y, x, 0], pixels[y, x, 1] = int(r * scale + 128), int(g * scale + 128)
                pixels[y, x, 2] = int(b * scale + 128)
            else:
                for channel in range(3):
                    pixels[y, x, channel] = encode[values[y, x, channel]]
            pixels[y, x, 3] = (values[y, x, 3] + 128) // 257
