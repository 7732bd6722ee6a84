"""Keeps a grid's `Mesh` and detail models in step with its cells, a chunk at a time."""

from functools import cache

import numpy as np

from engine.assets.mesh import Primitive
from engine.assets.rig import load_rig
from engine.core import rotations
from engine.core.arrays import Floats, Ints
from engine.core.color import to_linear
from engine.core.errors import DataError, located
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.mesh import MAX_INSTANCES, Instances, Mesh
from engine.voxels.cells import CHANNELS, DENSITY, MATERIAL, RED, SOLID, Cell
from engine.voxels.meshing import MAX_QUADS, PADDED, Workshop, mesh_blocks, mesh_smooth
from engine.voxels.noise import cell_noise
from engine.voxels.palette import Palette
from engine.voxels.store import Grid

MAX_TRIANGLES = 6_000_000
"""In one volume."""


@cache
def _workshop() -> Workshop:
    return Workshop(
        vertices=np.empty((4 * MAX_QUADS, 3, 3)),
        triangles=np.empty((2 * MAX_QUADS, 3), np.uint32),
        materials=np.empty(2 * MAX_QUADS, np.uint8),
        scratch=np.empty(PADDED**3, np.int64),
        linear=to_linear(np.arange(256) / 255),
    )


class Surfaces:
    """The mesh has a piece for each chunk and surface, under the key (corner, surface)."""

    def __init__(self, grid: Grid, palette: Palette, cell: float, smooth: bool) -> None:
        self.mesh = Mesh()
        self.triangles = 0
        self._grid, self._palette, self._cell = grid, palette, cell
        self._mesher = mesh_smooth if smooth else mesh_blocks
        self._shown: dict[Cell, dict[int, Primitive]] = {}

    def redraw(self, corner: Cell) -> None:
        old, new = self._shown.pop(corner, {}), self._pieces(corner) if corner in self._grid.slots else {}
        for surface in old | new:
            self.mesh.set((corner, surface), new.get(surface))
        if new:
            self._shown[corner] = new
        self.triangles += sum(len(p.indices) for p in new.values()) - sum(len(p.indices) for p in old.values())
        if new and self.triangles > MAX_TRIANGLES:
            hint = "use a larger `cell`, or less `speckle` and `share`"
            raise DataError(f"these voxels are past the limit of {MAX_TRIANGLES:,} triangles", hint=hint)

    def _pieces(self, corner: Cell) -> dict[int, Primitive]:
        cells, out = self._grid.read((corner[0] - 1, corner[1] - 1, corner[2] - 1), (PADDED,) * 3), _workshop()
        vertex_count, triangle_count = self._mesher(cells.reshape(-1, CHANNELS), out)
        if not triangle_count:
            return {}
        vertices, triangles = out.vertices[:vertex_count], out.triangles[:triangle_count]
        surfaces = self._palette.surface_of[out.materials[:triangle_count]]
        if (surfaces == surfaces[0]).all():
            return {int(surfaces[0]): self._primitive(corner, vertices, triangles, int(surfaces[0]))}
        pieces = {}
        for surface in np.unique(surfaces).tolist():
            used, renumbered = np.unique(triangles[surfaces == surface], return_inverse=True)
            pieces[surface] = self._primitive(corner, vertices[used], renumbered.reshape(-1, 3), surface)
        return pieces

    def _primitive(self, corner: Cell, vertices: Floats, triangles: Ints, surface: int) -> Primitive:
        colors = np.ones((len(vertices), 4), np.float32)
        colors[:, :3] = vertices[:, 2]
        positions, normals = (
            ((vertices[:, 0] + corner) * self._cell).astype(np.float32),
            vertices[:, 1].astype(np.float32),
        )
        return Primitive(
            positions, normals, triangles.astype(np.uint32), self._palette.surfaces[surface], colors=colors
        )


class Details:
    """An entity holds one `Instances`, so each material with a model gets a child of the volume's entity."""

    def __init__(self, entity: Entity, grid: Grid, palette: Palette, cell: float) -> None:
        self.holders: dict[int, Entity] = {}
        """By material."""
        self._entity, self._grid, self._palette, self._cell = entity, grid, palette, cell
        self._found: dict[Cell, Ints] = {}
        """For each chunk, a row for each detail: x, y, z and the cell's five bytes."""
        self._changed = False

    def load_models(self) -> None:
        entity = self._entity
        for number, config in enumerate(self._palette.configs):
            if config.model:
                with located(config.where("model")):
                    rig = load_rig(config.model)
                holder = self.holders[number] = entity.world.create(f"{entity.name}/#{number}")
                holder.add(Transform(holder)).attach(entity[Transform], keep_world_pose=False)
                holder.add(Instances(rig, []))

    def survey(self, corner: Cell) -> None:
        if not self.holders:
            return
        chunk = self._grid.volumes.chunks[self._grid.slots.get(corner, 0)]
        is_detail = (chunk[..., MATERIAL] != 0) & (chunk[..., DENSITY] < SOLID)
        old = self._found.pop(corner, None)
        if is_detail.any():
            new = self._found[corner] = np.hstack([np.argwhere(is_detail) + corner, chunk[is_detail]])
            self._changed |= old is None or not np.array_equal(old, new)
        else:
            self._changed |= old is not None

    def place(self, moved: bool = False) -> None:
        """Instances are in the world's space, so they are placed again when the volume has moved."""
        if not (moved or self._changed):
            return
        if sum(map(len, self._found.values())) > MAX_INSTANCES:
            raise DataError(f"these voxels are past the limit of {MAX_INSTANCES:,} details")
        self._changed, found = False, np.concatenate([np.zeros((0, 3 + CHANNELS), int), *self._found.values()])
        for number, holder in self.holders.items():
            cells, contents = np.split(found[found[:, 3 + MATERIAL] == number], [3], axis=1)
            turns = cell_noise(cells[:, 0], cells[:, 1], cells[:, 2], self._entity.world.seed)
            rotation = rotations.about((0, 1, 0), turns * 2 * np.pi * self._palette.configs[number].random_yaw)
            local = rotations.compose(np.add(cells, (0.5, 0, 0.5)) * self._cell, rotation, np.ones(3))
            if instances := holder.get(Instances):
                instances.place(self._entity[Transform].matrix @ local, to_linear(contents[:, RED:] / 255))
