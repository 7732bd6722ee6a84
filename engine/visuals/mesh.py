"""Drawables that code fills in: a mesh in replaceable pieces, one whose vertices move, and many copies of one model."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.assets.mesh import Primitive
from engine.assets.rig import Rig
from engine.core.arrays import Floats
from engine.ecs.rows import finite

MAX_INSTANCES = 4_000_000

_revisions = itertools.count(1)
"""No two placings share one, even after a rewind."""


class Mesh:
    """Triangles in the entity's space. Each piece is uploaded and culled by itself, so changing one is cheap."""

    __slots__ = ("__weakref__", "pieces", "revision")

    def __init__(self, primitives: Iterable[Primitive] = ()) -> None:
        self.pieces: dict[Hashable, Primitive] = dict(enumerate(primitives))
        """To read. Change it with `set`, and never write to a primitive's arrays."""
        self.revision = 0

    def set(self, key: Hashable, primitive: Primitive | None) -> None:
        """Add or replace the piece called `key`, or with None remove it."""
        if primitive is None:
            self.pieces.pop(key, None)
        else:
            self.pieces[key] = primitive
        self.revision += 1


class StreamedMesh:
    """Fixed triangles whose vertices move, drawn in place of the entity's `shape` or `model`. It rebuilds no table."""

    __slots__ = ("__weakref__", "moved_on", "primitives", "version", "vertices")

    def __init__(self, primitives: Iterable[Primitive], vertices: Callable[[float], Floats]) -> None:
        self.primitives = tuple(primitives)
        self.vertices = vertices
        """Gives [vertices, 2, 3]: positions and normals in the entity's space, for all the primitives end to end, at
        that share of the way through the tick in which they last moved. Only drawing calls it."""
        self.version, self.moved_on = 0, -1

    def moved(self, tick: int) -> None:
        self.version, self.moved_on = self.version + 1, tick

    def corners(self) -> Floats:
        """[triangles, 3, 3], as they are now."""
        ends = np.cumsum([len(each.positions) for each in self.primitives])
        pieces = zip(np.split(self.vertices(1.0)[:, 0], ends[:-1]), self.primitives, strict=True)
        return np.concatenate([points[each.indices] for points, each in pieces])


@dataclass(frozen=True)
class Level:
    """What copies look like up to a distance."""

    source: Rig | tuple[Primitive, ...]
    """A rig is drawn in its rest pose."""
    until: float = math.inf
    """Metres from the camera. Copies shrink away as they near the last level's."""


class Instances:
    """Many copies of one model, placed in the world's space and drawn together."""

    __slots__ = ("__weakref__", "casts_shadows", "is_decoration", "levels", "matrices", "revision", "sway", "tints")

    def __init__(
        self,
        levels: Rig | Iterable[Level],
        matrices: ArrayLike,
        tints: ArrayLike | None = None,
        *,
        sway: float = 0.0,
        casts_shadows: bool = True,
        is_decoration: bool = False,
    ) -> None:
        self.levels = (Level(levels),) if isinstance(levels, Rig) else tuple(levels)
        """The nearest first."""
        if not self.levels:
            raise ValueError("instances need at least one level")
        self.sway = sway
        """How far the top leans in a wind of 10 m/s, as a share of the model's height."""
        self.casts_shadows = casts_shadows
        self.is_decoration = is_decoration
        """Lets a low quality draw only the first so many, so their order should be random."""
        self.place(matrices, tints)

    def place(self, matrices: ArrayLike, tints: ArrayLike | None = None) -> None:
        """Replace every copy: [count, 3 or 4, 4], with linear colours [count, 3] to multiply them by."""
        placed = finite(np.asarray(matrices, np.float32), "matrices")
        if placed.size and placed.shape[1:] not in ((3, 4), (4, 4)):
            raise ValueError(f"matrices must be [count, 3 or 4, 4], not {list(placed.shape)}")
        if len(placed) > MAX_INSTANCES:
            raise ValueError(f"{len(placed):,} copies are past the limit of {MAX_INSTANCES:,}")
        self.matrices: Floats = placed[:, :3].copy() if placed.size else np.zeros((0, 3, 4), np.float32)
        self.tints: Floats = np.broadcast_to(np.asarray(1 if tints is None else tints, np.float32), (len(placed), 3))
        self.revision = next(_revisions)
