"""Names for the array types that cross module borders."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]
Records: TypeAlias = NDArray[Any]
"""An array of a `record` type."""
Record: TypeAlias = Any
"""One element of `Records`: a view, so assigning to a field writes to the array."""


def record(**fields: DTypeLike) -> np.dtype[Any]:
    """A struct type whose fields read as attributes, in kernels and in plain Python alike."""
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))
