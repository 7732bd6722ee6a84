"""How large a model may be. Each limit is checked before the memory for it is taken."""

from pathlib import Path

import numpy as np

from engine.assets.skeleton import Skeleton
from engine.core.arrays import Floats
from engine.core.errors import DataError, Location
from engine.core.files import MEGABYTE

MAX_MODEL_BYTES = 1024 * MEGABYTE
MAX_TEXT_BYTES = 256 * MEGABYTE
MAX_DECODED_BYTES = 2048 * MEGABYTE
MAX_ELEMENTS = 50_000_000
MAX_NODES = 65_535
MAX_DEPTH = 1024
MAX_PRIMITIVES = 200_000
MAX_MORPHS_PER_MESH = 1024
MAX_MORPHS = 65_535
MAX_INFLUENCES = 32
MAX_CLIP_SECONDS = 3600
MAX_MAGNITUDE = 1e12
MAX_UV_SETS = 8
RECORD_BYTES = 200
"""What one of a file's records costs as a Python object."""


class Budget:
    """Counts the bytes about to be allocated: a small file can ask for the same large array many times over."""

    def __init__(self, path: Path) -> None:
        self.path, self.spent = path, 0

    def spend(self, size: int) -> None:
        self.spent += size
        if self.spent > MAX_DECODED_BYTES:
            check_limit("bytes once decoded", self.spent, MAX_DECODED_BYTES, self.path)


def check_limit(what: str, count: float, limit: int, location: Location | Path | None = None) -> None:
    if count > limit:
        raise DataError(f"too many {what}: {round(count):,}; the limit is {limit:,}", location)


def in_range(values: Floats) -> bool:
    """False for NaN too."""
    return values.size == 0 or bool(values.min() >= -MAX_MAGNITUDE and values.max() <= MAX_MAGNITUDE)


def check_skeleton(skeleton: Skeleton, path: Path) -> None:
    check_limit("levels of nodes", len(skeleton.levels), MAX_DEPTH, path)
    with np.errstate(all="ignore"):
        if not in_range(skeleton.rest_matrices):
            raise DataError(f"the nodes' transforms multiply up to more than the limit of {MAX_MAGNITUDE:g}", path)
