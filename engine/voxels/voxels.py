"""The `Voxels` component: a sparse grid to read, carve and fill."""

import math
import operator
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from engine.config.values import read_color
from engine.core.arrays import Bools, Floats, Ints, Pixels
from engine.core.errors import DataError, located, warn
from engine.ecs.row_component import RowComponent
from engine.ecs.rows import finite
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.visuals.mesh import Mesh
from engine.voxels.cells import CHANNELS, CHUNK, DENSITY, MATERIAL, RED, SOLID, Cell
from engine.voxels.config import VoxelsConfig, VoxelStepConfig
from engine.voxels.drawing import Details, Surfaces
from engine.voxels.editing import REPLACE
from engine.voxels.palette import Palette
from engine.voxels.saving import restore_chunks, saved_chunks
from engine.voxels.steps import MAX_STEP_CELLS, Sculptor, srgb_bytes
from engine.voxels.store import Grid, Volumes, check_reach

MAX_LOAD_CELLS = 1 << 30
"""Visited by all the steps of one volume's scene."""

_FACES = [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]
_EDGES_AND_CORNERS = [
    (x, y, z) for x in (-1, 0, 1) for y in (-1, 0, 1) for z in (-1, 0, 1) if abs(x) + abs(y) + abs(z) > 1
]


@dataclass(frozen=True, slots=True)
class Voxel:
    """What one cell holds."""

    material: str | None = None
    color: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """sRGB."""
    density: float = 0.0
    """From 0 to 1."""

    @property
    def solid(self) -> bool:
        return self.density >= 0.5


@dataclass(frozen=True)
class Region:
    """A copy of a box of cells, as arrays over [x, y, z]."""

    materials: Pixels
    """Indices into `Voxels.materials`."""
    colors: Pixels
    """[..., 3] sRGB bytes."""
    densities: Pixels
    """From 0 to 255."""

    @property
    def solid(self) -> Bools:
        return self.densities >= SOLID


class Voxels(RowComponent):
    """Cell (i, j, k) reaches from (i, j, k) to (i + 1, j + 1, k + 1), times `cell`, in the entity's space."""

    schema = VoxelsConfig
    rows: Volumes

    def __init__(self, entity: Entity, config: VoxelsConfig) -> None:
        volumes = entity.world.resource(Volumes)
        super().__init__(entity, None, volumes, entity=entity.id, cell=config.cell, smooth=config.smooth)
        self._cell = config.cell
        self._grid, self._palette = Grid(volumes, self.row), Palette(config.materials)
        self._sculptor = Sculptor(self._grid, self._palette, config.cell, config.smooth, entity.world.seed)
        self._surfaces = Surfaces(self._grid, self._palette, config.cell, config.smooth)
        self._details = Details(entity, self._grid, self._palette, config.cell)
        self._batches = 0
        try:
            self._details.load_models()
            self._load(config)
        except DataError:
            self.detach()
            raise
        self._grid.edited.clear()
        entity.add(self._surfaces.mesh)

    @property
    def cell(self) -> float:
        """Metres along the side of a cell, before the entity's scale."""
        return self._cell

    @property
    def mesh(self) -> Mesh:
        """Its surface as it is drawn."""
        return self._surfaces.mesh

    @property
    def materials(self) -> tuple[str, ...]:
        """Names by number. The first, "", is no material."""
        return tuple(self._palette.names)

    @property
    def bounds(self) -> tuple[Ints, Ints]:
        """The first cell of a box of whole chunks around all that it holds, and the cell just past the box."""
        corners = np.array(list(self._grid.slots) or [(0, 0, 0)])
        return corners.min(axis=0), corners.max(axis=0) + (CHUNK if self._grid.slots else 0)

    def count(self) -> int:
        """How many cells are solid."""
        return sum(
            int(np.count_nonzero(self.rows.chunks[slot, ..., DENSITY] >= SOLID)) for slot in self._grid.slots.values()
        )

    def cell_at(self, points: ArrayLike) -> Ints:
        """The cells that hold points in the world: [..., 3]."""
        matrix = self._world_to_cells()
        return np.asarray(np.floor(finite(np.asarray(points, float), "points") @ matrix[:3, :3].T + matrix[:3, 3]), int)

    def center_of(self, cells: ArrayLike) -> Floats:
        """In the world."""
        matrix = self.entity[Transform].matrix
        return np.asarray(np.add(cells, 0.5) * self._cell @ matrix[:3, :3].T + matrix[:3, 3])

    def __getitem__(self, cell: Sequence[int] | Ints) -> Voxel:
        x, y, z = _as_cell(cell)
        slot = self._grid.slots.get((x - x % CHUNK, y - y % CHUNK, z - z % CHUNK), 0)
        material, density, red, green, blue = self.rows.chunks[slot, x % CHUNK, y % CHUNK, z % CHUNK].tolist()
        return Voxel(self._palette.names[material] or None, (red / 255, green / 255, blue / 255), density / 255)

    def neighbors(self, cell: Sequence[int] | Ints, count: Literal[6, 26] = 6) -> dict[Cell, Voxel]:
        """The 6 cells that share a face with `cell`, or all 26 around it."""
        if count not in (6, 26):
            raise ValueError(f"a cell has 6 or 26 neighbours, not {count}")
        x, y, z = _as_cell(cell)
        around = [(x + i, y + j, z + k) for i, j, k in (_FACES + _EDGES_AND_CORNERS)[:count]]
        return {each: self[each] for each in around}

    def region(self, low: Sequence[int] | Ints, high: Sequence[int] | Ints) -> Region:
        """The cells from `low` up to, but not including, `high`."""
        first, past = _as_cell(low), _as_cell(high)
        check_reach(first, past)
        shape = [max(end - start, 0) for start, end in zip(first, past, strict=True)]
        if math.prod(shape) > MAX_STEP_CELLS:
            raise DataError(f"a region of {shape} is past the limit of {MAX_STEP_CELLS:,} cells")
        block = self._grid.read(first, shape)
        return Region(block[..., MATERIAL], block[..., RED:], block[..., DENSITY])

    def set(self, cell: Sequence[int] | Ints, material: str | None, color: Any = None, density: float = 1.0) -> None:
        """Replace one cell. A `material` of None empties it."""
        if not 0 <= density <= 1:
            raise ValueError(f"a density is from 0 to 1, not {density}")
        contents = np.zeros(CHANNELS, np.uint8)
        if material is not None:
            number = self._palette.number(material)
            config = self._palette.configs[number]
            contents[DENSITY] = 0 if config.model else round(255 * density)
            if config.model or contents[DENSITY] >= SOLID:
                contents[MATERIAL] = number
                contents[RED:] = srgb_bytes(config.color if color is None else read_color(color))
        with self.batch():
            self._grid.write(_as_cell(cell), contents.reshape(1, 1, 1, CHANNELS), REPLACE)

    def carve(self, at: ArrayLike, **step: Any) -> None:
        """Take out a shape at a point in the world: `carve(hit.point, sphere=0.5)`. It takes the keys of a step."""
        self._edit(at, step | {"mode": "carve"})

    def fill(self, at: ArrayLike, **step: Any) -> None:
        """Add a shape at a point in the world: `fill(point, box=[1, 2, 1], material="stone")`."""
        self._edit(at, {"mode": "fill"} | step)

    def paint(self, at: ArrayLike, **step: Any) -> None:
        """Change the material and colour of the solid cells within a shape."""
        self._edit(at, step | {"mode": "paint"})

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Each edit re-meshes the chunks that it touched. Within this block, that waits until the end."""
        self._batches += 1
        try:
            yield
        finally:
            self._batches -= 1
        if not self._batches:
            self._redraw()

    def state(self) -> Any:
        """A checksum of each chunk stands for its cells."""
        return sorted(self._grid.checksums().items())

    def saved(self) -> Saved:
        return saved_chunks(self._grid, self._palette) if self._grid.edited else {}

    def restore(self, saved: Saved) -> None:
        if len(saved.get("corners", ())):
            with self.batch():
                restore_chunks(self._grid, self._palette, saved)

    def follow_entity(self) -> None:
        if self._details.holders:
            self._details.place(moved=True)

    def detach(self) -> None:
        if self.entity.get(Mesh) is self._surfaces.mesh:
            self.entity.remove(Mesh)
        for holder in self._details.holders.values():
            self.entity.world.delete(holder)
        super().detach()

    def _load(self, config: VoxelsConfig) -> None:
        visited, to_cells = 0, self._entity_to_cells()
        with self.batch():
            for number, step in enumerate(config.steps, 1):
                with located(step.where()):
                    visited += self._sculptor.apply(step, to_cells, number)
                    if visited > MAX_LOAD_CELLS:
                        raise DataError(
                            f"with this one, the steps span more than the limit of {MAX_LOAD_CELLS:,} cells"
                        )
        if config.steps and not self._grid.slots:
            warn("these steps leave no voxels", config.where(), "is `cell` larger than the shapes, or a model open?")

    def _edit(self, at: ArrayLike, keys: dict[str, Any]) -> None:
        """Its place seeds its noise."""
        step = VoxelStepConfig.parse(keys | {"at": at})
        with self.batch():
            self._sculptor.apply(step, self._world_to_cells(), zlib.crc32(np.array(step.at, np.float32).tobytes()) >> 1)

    def _redraw(self) -> None:
        for corner in sorted(self._grid.stale):
            self._grid.stale.remove(corner)
            self._details.survey(corner)
            self._surfaces.redraw(corner)
        self._details.place()

    def _entity_to_cells(self) -> Floats:
        return np.diag((1 / self._cell,) * 3 + (1.0,))

    def _world_to_cells(self) -> Floats:
        return self._entity_to_cells() @ np.linalg.inv(self.entity[Transform].matrix)


def _as_cell(cell: Sequence[int] | Ints) -> Cell:
    x, y, z = map(operator.index, cell)
    return x, y, z


def follow_moved_volumes(world: World) -> None:
    volumes = world.resource(Volumes)
    if volumes.live and volumes.view() and np.count_nonzero(moved := volumes.columns["moved"]):
        for number in volumes.data["entity"][moved].tolist():
            if voxels := world.entities[number].get(Voxels):
                voxels.follow_entity()
        moved[:] = False
