"""What every kind of ray cast shares: the batch that goes in, and the hits that come out."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.core import vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline
from engine.core.vec import Vec

NO_ENTITY = -1
HIT = record(hit=bool, entity="i8", distance="f8", point="3f8", normal="3f8")


class Hits:
    """What a batch of rays met. Each field has the shape of the batch, so one ray gives plain numbers."""

    def __init__(self, count: int = 0) -> None:
        self.records: Records = np.empty(count, HIT)
        """A row for each ray, for kernels."""
        self.shape: tuple[int, ...] = (count,)

    @property
    def hit(self) -> Any:
        return self._field("hit")

    @property
    def distance(self) -> Any:
        """Metres from the origin; inf for a miss."""
        return self._field("distance")

    @property
    def point(self) -> Any:
        """NaN for a miss."""
        return self._field("point")

    @property
    def normal(self) -> Any:
        """Out of the solid; NaN for a miss."""
        return self._field("normal")

    @property
    def entity(self) -> Any:
        """A key of `world.entities`; -1 for a miss."""
        return self._field("entity")

    def __bool__(self) -> bool:
        """Whether any ray hit."""
        return bool(self.records["hit"].any())

    def __repr__(self) -> str:
        name, hits = type(self).__name__, int(self.records["hit"].sum())
        if self.shape:
            return f"<{name} of shape {self.shape}: {hits} hit>"
        if not hits:
            return f"<{name}: a miss>"
        point, normal = (", ".join(f"{each + 0.0:g}" for each in v) for v in (self.point, self.normal))
        return f"<{name}: entity {self.entity} at {self.distance:g} m, point ({point}), normal ({normal})>"

    def _field(self, name: str) -> Any:
        column = self.records[name]
        shaped = column.reshape(self.shape + column.shape[1:])
        return shaped if shaped.ndim else shaped.item()


def prepare_rays(
    origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike, out: Hits | None
) -> tuple[Floats, Floats, Floats, Hits]:
    """Arrays for `read_ray`, each with one row or a row for each ray, and room for the hits."""
    starts, ways, limits = np.asarray(origins, float), np.asarray(directions, float), np.asarray(max_distance, float)
    if starts.shape[-1:] != (3,) or ways.shape[-1:] != (3,):
        raise ValueError(f"origins and directions are [..., 3], not {list(starts.shape)} and {list(ways.shape)}")
    shape = starts.shape[:-1]
    if ways.shape[:-1] not in ((), shape) or limits.shape not in ((), shape):
        shape = np.broadcast_shapes(shape, ways.shape[:-1], limits.shape)
        starts, ways = np.broadcast_to(starts, (*shape, 3)), np.broadcast_to(ways, (*shape, 3))
        limits = np.broadcast_to(limits, shape)
    hits = Hits(math.prod(shape)) if out is None else out
    if len(hits.records) != math.prod(shape):
        hits.records = np.empty(math.prod(shape), HIT)
    hits.shape = shape
    return _plain(starts).reshape(-1, 3), _plain(ways).reshape(-1, 3), _plain(limits).reshape(-1), hits


def _plain(array: Floats) -> Floats:
    """Numba would compile its kernel afresh for a strided or read-only array."""
    return array if array.flags.carray else np.array(array, order="C")


@inline
def read_ray(origins: Floats, directions: Floats, limits: Floats, i: int) -> tuple[Vec, Vec, float]:
    """Origin, unit direction and reach of ray `i`. One with no direction, or a NaN in it, has a reach of -1."""
    origin = vec.load(origins[min(i, len(origins) - 1)])
    direction = vec.load(directions[min(i, len(directions) - 1)])
    limit, length = limits[min(i, len(limits) - 1)], vec.length(direction)
    if vec.is_finite(origin) and 0.0 < length < math.inf and limit >= 0.0:
        return origin, vec.scale(direction, 1.0 / length), limit
    return vec.ZERO, vec.Y, -1.0


@inline
def write_hit(hit: Record, origin: Vec, direction: Vec, found: tuple[float, Vec, int]) -> None:
    """`found` is (distance, normal, entity), as every `cast_` kernel returns it."""
    hit.distance, normal, hit.entity = found
    hit.hit = found[2] != NO_ENTITY
    nowhere = (math.nan, math.nan, math.nan)
    vec.store(hit.point, vec.along(origin, direction, found[0]) if hit.hit else nowhere)
    vec.store(hit.normal, normal if hit.hit else nowhere)


@inline
def clip_to_slab(start: float, rate: float, low: float, high: float, span: tuple[float, float]) -> tuple[float, float]:
    """The part of `span` in which `start + rate * t` lies from `low` to `high`. Empty if it ends before it starts."""
    if rate == 0.0:
        return span if low <= start <= high else (1.0, 0.0)
    a, b = (low - start) / rate, (high - start) / rate
    return max(span[0], min(a, b)), min(span[1], max(a, b))


@inline
def time_to_leave(start: float, rate: float, cell: int, width: int) -> float:
    """The t at which `start + rate * t` leaves that cell of a row of cells `width` wide."""
    return ((cell + (rate > 0.0)) * width - start) / rate if rate != 0.0 else math.inf
