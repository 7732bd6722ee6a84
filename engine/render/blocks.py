"""Small uniform blocks, filled from Python's own numbers: for so few, NumPy takes several times as long."""

from array import array
from functools import lru_cache

from engine.core.color import to_linear


def packed(*numbers: float) -> bytes:
    """As float32."""
    return array("f", numbers).tobytes()


@lru_cache(256)
def linear(color: tuple[float, ...]) -> tuple[float, ...]:
    """The red, green and blue of an sRGB colour, in linear light."""
    return tuple(to_linear(color[:3]).tolist())
