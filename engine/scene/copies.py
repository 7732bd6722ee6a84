"""`copies`: a grid or a seeded scatter of prefabs, each an entity of its own."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, Self, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, PlainValidator, WithJsonSchema, model_validator

from engine.config.schema import Config
from engine.config.values import Integer, NonNegative, Positive, expected, is_number, listed, read_number, read_vector
from engine.core.arrays import Floats
from engine.core.errors import DataError

MAX_COPIES = 100_000
TRIES_PER_COPY = 30


def _read_range(value: Any) -> tuple[float, ...]:
    low, high = (read_number(value),) * 2 if is_number(value) else read_vector(2)(value)
    if low > high:
        raise ValueError("a range goes from its least to its most")
    return low, high


def _read_choices(value: Any) -> tuple[tuple[str, float], ...]:
    pairs = value.items() if isinstance(value, dict) else [(name, 1) for name in listed(value)]
    choices = tuple((name, read_number(weight)) for name, weight in pairs)
    if not choices or not all(isinstance(name, str) and weight > 0 for name, weight in choices):
        raise expected("a prefab, a list of them, or a mapping of them to weights above 0", value)
    return choices


Range: TypeAlias = Annotated[tuple[float, float], BeforeValidator(_read_range, float | tuple[float, float])]
Count: TypeAlias = Annotated[Integer, Field(ge=0, le=MAX_COPIES)]
Choices: TypeAlias = Annotated[
    tuple[tuple[str, float], ...],
    PlainValidator(_read_choices),
    WithJsonSchema({"type": ["string", "array", "object"]}),
]


class CopiesConfig(Config):
    """Children named 0, 1, 2 and so on, laid out around the entity. If it stands on `ground`, so does each of them."""

    prefab: Choices
    """A prefab, a list to choose from at random, or a mapping of prefabs to their weights."""
    grid: tuple[Count, Count] | None = None
    """Columns along x and rows along z."""
    count: Count | None = None
    """How many to scatter over `area`, in place of a grid."""
    area: tuple[Positive, Positive] | None = None
    """Metres along x and z."""
    spacing: NonNegative | None = None
    """Metres between the rows and columns of a grid (by default 1), or the least between scattered copies."""
    jitter: NonNegative = 0.0
    """Metres that each may stray from its place in the grid, along x and along z."""
    yaw: Range = (0.0, 0.0)
    """Degrees added to each one's yaw: a number, or a range to draw from."""
    scale: Range = (1.0, 1.0)
    """A factor on each one's scale: a number, or a range."""
    phase: Range | None = None
    """The `phase` of each one's animator, from 0 to 1: a number, or a range."""
    seed: Integer = 0
    """Another number gives another layout."""

    @property
    def total(self) -> int:
        return math.prod(self.grid) if self.grid else self.count or 0

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.grid is None) == (self.count is None) or (self.count is None) != (self.area is None):
            raise ValueError("give either `grid`, or `count` and `area`")
        if self.total > MAX_COPIES:
            raise DataError(f"{self.total:,} copies are past the limit of {MAX_COPIES:,}", self.where("grid"))
        if self.jitter and not self.grid:
            raise DataError("`jitter` is for a `grid`", self.where("jitter"))
        if self.scale[0] <= 0:
            raise DataError("`scale` must be above 0", self.where("scale"))
        if self.phase and not 0 <= self.phase[0] <= self.phase[1] <= 1:
            raise DataError("`phase` goes from 0 to 1", self.where("phase"))
        return self


@dataclass(frozen=True, slots=True)
class Copy:
    choice: int
    x: float
    z: float
    yaw: float
    scale: float
    phase: float


def lay_out(config: CopiesConfig, random: np.random.Generator) -> Iterator[Copy]:
    # Each kind of variation has a stream of its own, so that changing one leaves the others as they were.
    places, choices, *streams = random.spawn(5)
    points = _grid(config, places) if config.grid else _scatter(config, places)
    weights = np.array([weight for _, weight in config.prefab])
    chosen = choices.choice(len(weights), len(points), p=weights / weights.sum())
    ranges = zip(streams, (config.yaw, config.scale, config.phase or (0.0, 0.0)), strict=True)
    drawn = [stream.uniform(*ends, len(points)).tolist() for stream, ends in ranges]
    return map(Copy, chosen.tolist(), *points.T.tolist(), *drawn)


def _grid(config: CopiesConfig, random: np.random.Generator) -> Floats:
    assert config.grid is not None
    across, along = (np.arange(count) - (count - 1) / 2 for count in config.grid)
    points = np.stack(np.meshgrid(across, along), -1).reshape(-1, 2) * (1 if config.spacing is None else config.spacing)
    return np.asarray(points + random.uniform(-config.jitter, config.jitter, points.shape))


def _scatter(config: CopiesConfig, random: np.random.Generator) -> Floats:
    area, wanted, gap = np.array(config.area), config.total, config.spacing or 0.0
    if gap < 1e-6 or not wanted:
        return np.asarray((random.random((wanted, 2)) - 0.5) * area)
    kept: list[list[float]] = []
    cells: defaultdict[tuple[float, float], list[list[float]]] = defaultdict(list)
    could_fit = wanted * math.pi * gap**2 / 4 <= np.prod(area + gap)
    for _ in range(TRIES_PER_COPY if could_fit else 0):
        for point in ((random.random((max(wanted, 32), 2)) - 0.5) * area).tolist():
            x, z = point[0] // gap, point[1] // gap
            around = product((x, x - 1, x + 1), (z, z - 1, z + 1))
            if all(math.dist(point, other) >= gap for cell in around for other in cells.get(cell, ())):
                cells[x, z].append(point)
                kept.append(point)
                if len(kept) == wanted:
                    return np.array(kept)
    hint = "widen `area`, or lower `count` or `spacing`"
    raise DataError(f"{wanted:,} copies do not fit {gap:g} m apart in this area", config.where("count"), hint)
