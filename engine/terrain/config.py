"""The `terrain` key."""

from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import AfterValidator, Field, model_validator

from engine.assets.heightmap import load_heightmap
from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import FilePath, Integer, Number, Vector2
from engine.core.arrays import Floats
from engine.terrain.terrain import MAX_HEIGHT, MAX_SIDE, MAX_SIZE, MIN_SIZE

DEFAULT_INTEGER_HEIGHT = 10.0
DEFAULT_FLAT_SIZE = (100.0, 100.0)


def _within_limits(size: tuple[float, float]) -> tuple[float, float]:
    if not all(MIN_SIZE <= side <= MAX_SIZE for side in size):
        raise ValueError(f"`size` must be from {MIN_SIZE} m to the limit of {MAX_SIZE:,.0f} m each way")
    return size


def _rectangular(rows: Any) -> Any:
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("`heights` needs at least 2 rows, all of the same length, which is at least 2")
    return rows


class TerrainConfig(Config):
    """Ground, centred on its entity. With neither `heightmap` nor `heights` it is flat."""

    shorthand: ClassVar[str] = "heightmap"

    heightmap: FilePath | None = None
    """An 8- or 16-bit PNG, a TIFF, or a headerless .raw, .r8, .r16 or .r32. Its first row lies at -z."""
    heights: Annotated[tuple[tuple[Number, ...], ...], AfterValidator(_rectangular)] | None = None
    """Rows of heights in metres, in place of a `heightmap`: for small slopes and steps in tests."""
    size: Annotated[Vector2, AfterValidator(_within_limits)] | None = None
    """Metres along x and z. By default a metre to a cell, or 100 x 100 if flat."""
    height: Annotated[Annotated[Number, Field(ge=-MAX_HEIGHT, le=MAX_HEIGHT)] | None, Needs("heightmap", "heights")] = (
        None
    )
    """Metres for the largest possible integer sample (10 by default), or a factor on float samples (1 by default)."""
    resolution: (
        Annotated[tuple[Annotated[Integer, Field(ge=2, le=MAX_SIDE)], ...], Field(min_length=2, max_length=2)] | None
    ) = None
    """[columns, rows] of a headerless `heightmap` that is not square."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.heightmap and self.heights:
            raise ValueError("give `heightmap` or `heights`, not both")
        if self.resolution and not self.heightmap:
            raise ValueError("`resolution` describes a `heightmap`, and there is none")
        return self

    def read(self) -> tuple[Floats, tuple[float, float]]:
        """Heights in metres, and the size."""
        if self.heightmap:
            shape = (self.resolution[1], self.resolution[0]) if self.resolution else None
            heightmap = load_heightmap(self.heightmap, shape)
            samples, factor = heightmap.heights, 1.0 if heightmap.is_float else DEFAULT_INTEGER_HEIGHT
        elif self.heights:
            samples, factor = np.array(self.heights, np.float32), 1.0
        else:
            return np.zeros((2, 2), np.float32), self.size or DEFAULT_FLAT_SIZE
        heights = samples * np.float32(factor if self.height is None else self.height)
        return heights, self.size or (samples.shape[1] - 1.0, samples.shape[0] - 1.0)
