"""Mip chains that are right for what a picture holds."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.core.arrays import Floats, Pixels
from engine.core.color import to_linear, to_srgb

_DECODE = to_linear(np.arange(256) / 255).astype(np.float32)
_ENCODE_STEPS = 16383
_ENCODE = np.rint(to_srgb(np.arange(_ENCODE_STEPS + 1) / _ENCODE_STEPS) * 255).astype(np.uint8)


@dataclass(frozen=True)
class Content:
    kind: Literal["color", "normal", "data"]
    see_through: bool = False
    """Alpha weights the colours, so that those of hidden texels do not bleed in."""
    cutoff: float | None = None
    """Every level then keeps the share of texels whose alpha reaches this."""


def mip_chain(pixels: Pixels, content: Content) -> list[Pixels]:
    """`pixels` [height, width, 4], then halves of it down to one texel."""
    chain, values = [pixels], _decode(pixels, content)
    coverage = float(np.mean(values[..., 3] >= content.cutoff)) if content.cutoff else 0.0
    while max(values.shape[:2]) > 1:
        values = _halve(_halve(values, 0), 1)
        chain.append(_encode(values, content, coverage))
    return chain


def _decode(pixels: Pixels, content: Content) -> Floats:
    values = _DECODE.take(pixels) if content.kind == "color" else pixels * np.float32(1 / 255)
    values[..., 3] = pixels[..., 3] * np.float32(1 / 255)
    if content.see_through:
        values[..., :3] *= _weight(values)
    return np.asarray(values)


def _weight(values: Floats) -> Floats:
    """Never quite zero, so that wholly hidden regions keep their colour."""
    return np.asarray(values[..., 3:] + np.float32(1e-4))


def _encode(values: Floats, content: Content, coverage: float) -> Pixels:
    color, alpha = values[..., :3], values[..., 3]
    if content.see_through:
        color = color / _weight(values)
    if content.kind == "normal":
        normal = color * 2 - 1
        color = normal / np.maximum(np.linalg.norm(normal, axis=-1, keepdims=True), 1e-6) / 2 + 0.5
    if content.cutoff and 0 < coverage < 1:
        alpha = _with_coverage(alpha, content.cutoff, coverage)
    pixels = np.empty(values.shape, np.uint8)
    color = np.clip(color, 0, 1)
    pixels[..., :3] = (
        _ENCODE[(color * _ENCODE_STEPS + 0.5).astype(np.uint16)] if content.kind == "color" else color * 255 + 0.5
    )
    pixels[..., 3] = np.clip(alpha, 0, 1) * 255 + 0.5
    return pixels


def _with_coverage(alpha: Floats, cutoff: float, coverage: float) -> Floats:
    """Scaled so that the share `coverage` of it reaches `cutoff`. Slight noise breaks ties in regular patterns."""
    ranked = alpha * (1 + 0.1 * np.random.default_rng(0).random(alpha.shape, np.float32))
    threshold = max(float(np.quantile(ranked, 1 - coverage)), 1e-3)
    return np.asarray(ranked * (cutoff / threshold))


def _halve(values: Floats, axis: int) -> Floats:
    """Each new texel is the mean of the area that it covers: two old texels or, for an odd size, parts of three."""
    old = np.moveaxis(values, axis, 0)
    size, half = len(old), len(old) // 2
    if size == 1:
        return values
    if size % 2 == 0:
        new = (old[::2] + old[1::2]) * np.float32(0.5)
    else:
        i = np.arange(half, dtype=np.float32)[:, None, None]
        new = (old[:-1:2] * (half - i) + old[1::2] * half + old[2::2] * (i + 1)) / size
    return np.moveaxis(new, 0, axis)
