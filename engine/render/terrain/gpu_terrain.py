"""One terrain on the GPU."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from engine.assets.material import DEFAULT_MATERIAL
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.render.blocks import packed
from engine.render.frame import Frame
from engine.render.gl import GL
from engine.render.gpu import Gpu
from engine.render.light.zones import FULL, SMOOTH, Zones
from engine.render.meshes.cache import MeshCache
from engine.render.meshes.draws import has_edges
from engine.render.meshes.geometry import COARSE_AREA
from engine.render.objects import Buffer, Owner, Texture, VertexArray
from engine.render.shaders import Define
from engine.render.surface.materials import GpuMaterial
from engine.render.surface.mipmaps import Content, mip_chain
from engine.render.terrain.composite import CompositeMap
from engine.render.terrain.kernels import leaves_under
from engine.render.terrain.layers import GpuLayers, normal_map
from engine.render.terrain.quadtree import PATCH, Quadtree
from engine.terrain.grid import grid_indices
from engine.terrain.terrain import Terrain
from engine.visuals.look import is_self_lit, look_of
from engine.visuals.material import Material
from engine.visuals.material_config import MaterialConfig

RESELECT_METRES = 2.0
"""Patches are chosen for the camera's position rounded to this, so most frames reuse the choice."""
FULL_DETAIL_METRES, FRUGAL_DETAIL_METRES = 100.0, 35.0
"""Within this distance of the camera, terrain has all its triangles under a character."""
KEPT_VIEWS = 8

_CORNER, _INSTANCE = np.dtype([("corner", "2f4")]), np.dtype([("patch", "4f4")])


class GpuTerrain(Owner):
    def __init__(self, owner: Owner, gpu: Gpu, entity: Entity) -> None:
        super().__init__(owner)
        terrain = entity[Terrain]
        self.gpu = gpu
        self.show(entity)
        self.quadtree = Quadtree(terrain.heights)
        rows, columns = terrain.heights.shape
        if max(rows, columns) > gpu.driver.max_texture_size:
            raise DataError(
                f"`{entity.name}` has more than this driver's limit of {gpu.driver.max_texture_size} samples a side"
            )
        width, depth = terrain.size
        self._from_grid = np.diag([width / (columns - 1), 1, depth / (rows - 1), 1])
        self._from_grid[:3, 3] = -width / 2, 0, -depth / 2
        self._heights = Texture(self, (columns, rows), "r32f", [terrain.heights])
        self._normals = Texture(
            self, (columns, rows), "rgba8", mip_chain(normal_map(terrain.heights, terrain.size), Content("data"))
        )
        self._block, self._instances, self._array = Buffer(self), Buffer(self), VertexArray(self)
        corners = np.stack(np.meshgrid(*[np.arange(PATCH + 1, dtype=np.float32)] * 2), axis=-1)
        self._array.attach(Buffer(self, corners), _CORNER, [0])
        self._array.attach(self._instances, _INSTANCE, [1], instanced=True)
        self._array.attach_indices(Buffer(self, grid_indices(PATCH + 1, PATCH + 1)))
        self._surface = Owner(self)
        self._placed_by: object = None
        self._chosen_for: object = None
        self._seen: dict[bytes, Ints] = {}
        """The numbers of the patches within the planes of each recent view."""
        self._composite: CompositeMap | None = None

    def has_shape_of(self, terrain: Terrain) -> bool:
        return terrain.size == self._size and np.array_equal(terrain.heights, self.samples)

    def shows(self, entity: Entity) -> bool:
        terrain = entity[Terrain]
        return entity == self.entity and terrain.heights.base is self.samples.base and terrain.size == self._size

    def show(self, entity: Entity) -> None:
        """Stand for `entity`, whose terrain has this shape."""
        self.entity, self._row = entity, entity[Transform].row
        self.samples, self._size = entity[Terrain].heights, entity[Terrain].size
        self._style: MaterialConfig | None = None

    def has_current_material(self) -> bool:
        return self._style is self.entity[Terrain].style and self.component is self.entity.get(Material)

    def set_material(self, cache: MeshCache) -> None:
        """Take on the entity's material."""
        self._surface.release_owned()
        self.component = self.entity.get(Material)
        style = self._style = self.entity[Terrain].style
        look = replace(
            look_of(DEFAULT_MATERIAL, style, is_self_lit([DEFAULT_MATERIAL], style)),
            alpha="opaque",
            own_alpha="opaque",
            two_sided=False,
        )
        self.material = GpuMaterial(self._surface, cache.textures, cache.shaders, look, cache.quality)
        self._layers = GpuLayers(cache.textures, style, cache.quality) if style.layers else None
        self._composite = None
        if self._layers and self.gpu.is_frugal(cache.quality) and cache.quality.debug == "none":
            self._composite = CompositeMap(self._surface, self.gpu, self._layers, self._size)
        self._chosen_for = None

    @property
    def textures(self) -> list[Texture]:
        return self.material.textures + (self._layers.textures if self._layers else [])

    @property
    def is_visible(self) -> bool:
        return self.component is None or self.component.visible

    def matrix(self, matrices: Floats) -> Floats:
        """[3, 4], from (column, height, row) to the world."""
        if (placed_by := matrices[self._row].tobytes()) != self._placed_by:
            if self._composite and self._composite.surface:  # it may move on every frame, and baking takes longer
                self._composite.release()
                self._composite = None
            self._placed_by, self._matrix = placed_by, matrices[self._row] @ self._from_grid
            inverse = np.linalg.inv(self._matrix[:, :3])
            self._to_grid = np.column_stack([inverse, -inverse @ self._matrix[:, 3]])
            turn = np.column_stack([(self._from_grid[:3, :3] @ inverse).T, np.zeros(3)])
            self._placement = packed(*self._matrix.flat, *turn.flat)
        return np.asarray(self._matrix)

    def sphere(self, matrices: Floats) -> Floats:
        root, (rows, columns), matrix = self.quadtree.levels[-1], self.quadtree.cells, self.matrix(matrices)
        low, high = np.array([0, root.low.item(), 0]), np.array([columns, root.high.item(), rows])
        return np.append(matrix @ np.append((low + high) / 2, 1), np.linalg.norm(matrix[:, :3] @ (high - low)) / 2)

    def update(self, frame: Frame) -> None:
        """Choose this frame's patches, with full detail under what the frame has in focus."""
        matrix, eye, (rows, columns) = (
            self.matrix(frame.matrices),
            frame.view.eye.tolist(),
            self.quadtree.cells.tolist(),
        )
        leaves = np.empty(len(frame.extraction.terrain_focus), np.int64)
        reach = FRUGAL_DETAIL_METRES if self.gpu.is_frugal(frame.quality) else FULL_DETAIL_METRES
        near = frame.matrices, frame.extraction.terrain_focus, tuple(eye), reach
        focus = set(leaves[: leaves_under(*near, self._to_grid, rows, columns, PATCH, leaves)].tolist())
        metres_per_error = frame.pixels_per_metre / max(frame.quality.lod_error, 1e-9)
        eye = [round(at / RESELECT_METRES, 0) * RESELECT_METRES for at in eye]
        if (key := (eye, focus, self._placed_by, metres_per_error)) != self._chosen_for:
            self._chosen_for = key
            self._choose(matrix, np.array(eye), metres_per_error, np.array(list(focus), np.int64))
        tint, glow, row = (1.0, 1.0, 1.0, 1.0), 1.0, 0
        if self.component:
            own = self.component.rows.data[row := self.component.row]
            tint, glow = own["tint"].tolist(), own["glow_factor"]
        self._block.write(self._placement + packed(*tint, columns, rows, glow, row))
        if self._composite and not self._composite.surface and self._is_far.any():
            self._bind()
            self._composite.bake()

    def _choose(self, matrix: Floats, eye: Floats, metres_per_error: float, leaves: Ints) -> None:
        spacing = np.linalg.norm(matrix[:, :3], axis=0)
        self._cell_area = spacing[0] * spacing[2]
        focus = np.column_stack(np.divmod(leaves, self.quadtree.levels[0].low.shape[1]))
        patches = self.quadtree.select(self._to_grid @ (*eye, 1), spacing, metres_per_error, focus)
        centers = patches.centers @ matrix[:, :3].T + matrix[:, 3]
        order = np.argsort(((centers - eye) ** 2).sum(axis=1))
        boxes = np.vstack([centers.T, np.ones(len(order)), np.abs(matrix[:, :3]) @ patches.halves.T])
        self._patches, self._boxes, self._seen = patches.instances[order], boxes.take(order, axis=1), {}
        distances = np.linalg.norm(np.maximum(np.abs(self._boxes[:3].T - eye) - self._boxes[4:].T, 0), axis=1)
        stretch = (spacing / self._from_grid.diagonal()[:3])[::2].max()
        texel = self._composite.texel * stretch if self._composite else np.inf
        self._is_far = distances > texel * metres_per_error
        """Whether a texel of the composite map is too small to see there."""

    def draw_depth(self, planes: Floats) -> None:
        """Only slopes that face away from the sun: every shadow begins behind one, and the rest would self-shade."""
        if self.material.look.casts_shadows and self.is_visible and len(seen := self._within(planes)):
            GL.glFrontFace(GL.GL_CW)
            self._bind()
            self._draw(seen, {"DEPTH_ONLY": True})
            GL.glFrontFace(GL.GL_CCW)

    def draw_color(self, planes: Floats, zones: Zones) -> None:
        """Patches that need the same shader share a draw, and those with the costliest, which are nearest, go first."""
        if not (self.is_visible and len(seen := self._within(planes))):
            return
        self._bind()
        if self._layers:
            self._layers.bind()
        if self._composite and self._composite.surface:
            self._composite.surface.texture.bind("composite_map")
        boxes, groups = self._boxes.take(seen, 1), defaultdict(list)
        tiers, are_far = zones.tiers_of(boxes[:3], boxes[4:]).tolist(), self._is_far.take(seen).tolist()
        for number, tier, is_far in zip(seen.tolist(), tiers, are_far, strict=True):
            # The two rare pairings are left out, as each would be another large shader to compile.
            groups[(False, tier) if is_far and tier < FULL else (True, max(tier, SMOOTH))].append(number)
        for (is_layered, tier), numbers in sorted(groups.items(), reverse=True):
            lighting, layers = zones.defines[tier], self._layers.defines if self._layers else {}
            defines = {**self.material.defines, **lighting, **(layers if is_layered else {"COMPOSITE": True})}
            if has_edges(lighting) or ("POINT_LIGHTS" in lighting and self._cell_area > 2 * COARSE_AREA):
                defines["VERTEX_LIT"] = False
            self._draw(np.array(numbers), defines)

    def _within(self, planes: Floats) -> Ints:
        if (numbers := self._seen.pop(key := planes.tobytes(), None)) is None:
            depths = np.concatenate([planes, np.abs(planes[:, :3])], axis=1).dot(self._boxes)  # of the innermost corner
            numbers = (np.minimum.reduce(depths) >= 0).nonzero()[0]
            if len(self._seen) == KEPT_VIEWS:
                del self._seen[next(iter(self._seen))]
        self._seen[key] = numbers
        return numbers

    def _bind(self) -> None:
        self._block.bind_block("Terrain")
        self._heights.bind("height_map")
        self._normals.bind("terrain_normals")
        self.material.bind()

    def _draw(self, numbers: Ints, defines: Mapping[str, Define]) -> None:
        self._instances.write(self._patches.take(numbers, 0))
        if "SHADER" in defines:
            self.gpu.surface_program("terrain/terrain.glsl", self.material.shader, PATCH=PATCH, **defines).use()
        else:
            self.gpu.program("terrain/terrain.glsl", PATCH=PATCH, **defines).use()
        self._array.bind()
        self.gpu.draw_instances(2 * PATCH**2, len(numbers))
