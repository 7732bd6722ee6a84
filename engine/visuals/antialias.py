"""Anti-aliasing modes as sample patterns, and the filters that turn samples into pixels."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from pydantic import PlainValidator, WithJsonSchema

from engine.config.nodes import location_of
from engine.config.values import read_keyword, read_vector
from engine.core.arrays import Floats
from engine.core.errors import DataError

MAX_SAMPLES = 256

Pattern: TypeAlias = tuple[tuple[float, ...], ...]
"""Points in a pixel, from its centre: x to the right and y up, each within half a pixel."""
Resolve: TypeAlias = Literal["box", "tent", "quincunx"]


def _ordered_grid(side: int) -> Pattern:
    steps = [(i + 0.5) / side - 0.5 for i in range(side)]
    return tuple((x, y) for y in steps for x in steps)


def _rotated_grid(count: int, stride: int) -> Pattern:
    """A lattice in which every sample has a row and a column to itself."""
    return tuple(
        ((i + 0.5) / count - 0.5, ((i * stride + stride // 2) % count + 0.5) / count - 0.5) for i in range(count)
    )


_PATTERNS: dict[str, Pattern] = {
    "ssaa2": ((-0.25, -0.25), (0.25, 0.25)),
    **{f"ssaa{side * side}": _ordered_grid(side) for side in (2, 3, 4, 5, 6, 8)},
    "rgss4": ((-0.375, 0.125), (-0.125, -0.375), (0.125, 0.375), (0.375, -0.125)),
    "rgss8": _rotated_grid(8, 3),
    "rgss16": _rotated_grid(16, 7),
}
MODES = ("none", "fxaa", "msaa2", "msaa4", "msaa8", "msaa16", *_PATTERNS)


def _read_antialias(value: Any) -> str | Pattern:
    if not isinstance(value, list | tuple):
        return read_keyword(value, MODES)
    if not 1 <= len(value) <= MAX_SAMPLES:
        raise DataError(f"a sample pattern has from 1 to {MAX_SAMPLES} points, not {len(value)}")
    pattern = tuple(map(read_vector(2), value))
    for written, point in zip(value, pattern, strict=True):
        if max(map(abs, point)) > 0.5:
            raise DataError("this sample is outside its pixel", location_of(written), "x and y go from -0.5 to 0.5")
    return pattern


_POINTS_SCHEMA = {"type": "array", "items": {"type": "array", "items": {"type": "number"}}, "maxItems": MAX_SAMPLES}
AntialiasMode: TypeAlias = Annotated[
    str | Pattern, PlainValidator(_read_antialias), WithJsonSchema({"anyOf": [{"enum": list(MODES)}, _POINTS_SCHEMA]})
]


@dataclass(frozen=True)
class Antialias:
    pattern: Pattern = ((0.0, 0.0),)
    """The scene is drawn once for each point."""
    msaa: int = 1
    fxaa: bool = False

    @classmethod
    def of(cls, mode: str | Pattern) -> "Antialias":
        if not isinstance(mode, str):
            return cls(mode)
        if mode.startswith("msaa"):
            return cls(msaa=int(mode.removeprefix("msaa")))
        return cls(_PATTERNS[mode]) if mode in _PATTERNS else cls(fxaa=mode == "fxaa")

    @property
    def lod_bias(self) -> float:
        """Supersampling by n samples a texture as a picture of n times the pixels would."""
        return -math.log2(len(self.pattern)) / 2


def resolve_weights(points: Pattern, resolve: Resolve) -> Floats:
    """[samples, 3, 3], summing to 1: what each sample of the pixel at (dy - 1, dx - 1) gives to the one at (0, 0)."""
    offsets = np.array(points)[:, :, None] + np.array([-1, 0, 1])  # [samples, axis, neighbour]
    own = np.array([0.0, 1.0, 0.0]) + 0 * offsets

    def both_axes(weights: Floats) -> Floats:
        return weights[:, 1, :, None] * weights[:, 0, None, :]

    if resolve == "tent":
        weights = both_axes(np.maximum(1 - np.abs(offsets), 0))
    elif resolve == "quincunx":  # half from the pixel, and an eighth from a pixel-sized square on each of its corners
        weights = both_axes(own) / 2 + both_axes((np.sign(1 - np.abs(offsets)) + 1) / 4) / 2
    else:
        weights = both_axes(own)
    return weights / len(points)
