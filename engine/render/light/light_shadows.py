"""The shadows of point and spot lights: a row of six maps for each, one for every face of a cube around it.

A map is kept until something in it changes, and is not drawn until the camera can see into it. A narrow spot light
turns and narrows its cube so that one face holds the whole cone. A light past the budget leaves figures out of its
maps, which then seldom change, and still keep it in its room.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from engine.core import rotations
from engine.core.arrays import Bools, Floats, Ints, Record
from engine.render.frame import Frame
from engine.render.gl import set_state
from engine.render.gpu import Gpu
from engine.render.gpu_scene import GpuScene
from engine.render.light.casters import ShadowAtlas, flatten_casters
from engine.render.light.points import Shining
from engine.render.meshes.draws import DrawList
from engine.render.meshes.table import Viewpoint
from engine.render.objects import Buffer, Owner
from engine.render.view import frustum_planes

WIDEST_SPOT = 110.0
"""Degrees. A wider cone takes the whole cube."""
BORDER = 2.5
"""Texels by which a map reaches past its face, so that filtering never reads the next map."""
NEAR_SHARE = 1 / 250
"""Of a light's range. A 16-bit depth then resolves about a texel's width at the far end."""
LAMP_RADIUS = 0.5
"""Metres. Anything smaller that surrounds a light is its lamp, and casts no shadow from it."""

# For +X, -X, +Y, -Y, +Z and -Z: the map's x, its y, and the way ahead. `light_share` in light_shadows.glsl agrees.
_FACES = np.array([np.roll(np.eye(3), -axis - 1, axis=0) * [[-s], [1], [s]] for axis in range(3) for s in (1, -1)])
_CORNERS = np.array([(0, 0, 0), (-1, -1, 1), (1, -1, 1), (-1, 1, 1), (1, 1, 1)], float)


@dataclass(eq=False)
class _Cube:
    """One light's maps."""

    row: int
    key: object = None
    """What they were laid out for."""
    shows_figures: bool = True
    stale: set[int] = field(default_factory=set)

    def lay_out(self, light: Record, matrix: Floats, side: int) -> None:
        self.place, self.reach = matrix[:, 3].astype(float), float(light["range"])
        is_narrow, turn, zoom = light["spot"] <= WIDEST_SPOT, np.eye(3), 1.0
        if is_narrow:
            turn = np.asarray(rotations.to_matrix(rotations.facing(matrix[:, 2].astype(float))).T, float)
            zoom = 1 / math.tan(math.radians(light["spot"]) / 2)
        turn = turn * [[zoom], [zoom], [1]]
        self.faces = [5] if is_narrow else list(range(6))
        self.stale = set(self.faces)
        self.texels_per_metre = side * zoom / 2
        near, inset = self.reach * NEAR_SHARE, 1 - 2 * BORDER / side
        scale = self.reach / (self.reach - near)  # a depth is scale - scale * near / distance
        lens = np.array([[inset, 0, 0, 0], [0, inset, 0, 0], [0, 0, 2 * scale - 1, -2 * scale * near], [0, 0, 1, 0]])
        views = np.tile(np.eye(4), (6, 1, 1))
        views[:, :3, :3] = _FACES @ turn
        views[:, :3, 3] = -views[:, :3, :3] @ self.place
        self.matrices = lens @ views
        self.planes = np.array([frustum_planes(each).take((0, 1, 3, 4, 5), axis=0) for each in self.matrices])
        self.corners = _CORNERS * self.reach @ np.linalg.inv(views[:, :3, :3]).swapaxes(1, 2) + self.place
        self.block = np.zeros((4, 4), np.float32)
        self.block[:3, :3], self.block[3] = turn, (self.row, scale, scale * near, 1 / self.texels_per_metre)

    def notice(self, spheres: Floats) -> None:
        """Things inside those spheres have changed."""
        near = spheres[np.linalg.norm(spheres[:, :3] - self.place, axis=1) < self.reach + spheres[:, 3]]
        depths = self.planes[..., :3] @ near[:, :3].T + self.planes[..., 3:] + near[:, 3]
        touched = (depths.min(axis=1) >= 0).any(axis=1)
        self.stale.update(face for face in self.faces if touched[face])

    def due(self, view_planes: Floats) -> list[int]:
        """The stale maps that reach into view."""
        depths = {face: self.corners[face] @ view_planes[:, :3].T + view_planes[:, 3] for face in sorted(self.stale)}
        return [face for face, each in depths.items() if each.max(axis=0).min() >= 0]


class LightShadows(Owner):
    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu
        self._atlas: ShadowAtlas | None = None
        self._cubes: dict[int, _Cube] = {}
        """By the light's transform, the one that has shone most recently last."""
        self._block, self._draws = Buffer(self), DrawList(self, gpu)
        self._seen: tuple[Ints, Floats, Bools] = np.zeros(0, np.int64), np.zeros((0, 4), np.float32), np.zeros(0, bool)
        self._scenery: object = None

    def draw(self, frame: Frame, scene: GpuScene, shining: Shining, slots: int) -> dict[str, float]:
        """Returns the defines with which light_shadows.glsl reads the result."""
        side = min(frame.quality.light_shadow_size, self.gpu.driver.max_texture_size // max(slots, 6))
        if self._atlas is None or self._atlas.layout != (6, slots, side):
            self.forget()
            self._atlas = ShadowAtlas(self, 6, slots, side)
        self._notice_changes(frame, scene)
        lights, block = shining.lights[: len(shining.shows_figures)], np.zeros((slots, 4, 4), np.float32)
        block[:, 3, 0] = -1
        cubes = self._cubes_for(lights["transform"].tolist(), slots)
        for number, (cube, light, matrix) in enumerate(zip(cubes, lights, shining.matrices, strict=False)):
            placed = matrix[:, 2:] if light["spot"] <= WIDEST_SPOT else matrix[:, 3]
            if (key := (placed.tobytes(), light["range"], light["spot"], shining.shows_figures[number])) != cube.key:
                cube.key, cube.shows_figures = key, shining.shows_figures[number]
                cube.lay_out(light, matrix, side)
            if faces := cube.due(frame.view.planes):
                self._redraw(frame, scene, cube, faces, int(light["transform"]))
            block[number] = cube.block
        self._block.write(block)
        self._block.bind_block("LightShadows")
        self._atlas.texture.bind("light_shadow_map")
        return {"SHADOWED_LIGHTS": slots, "LIGHT_SHADOW_SIZE": side, "SOFT_SHADOWS": frame.quality.soft_shadows}

    def forget(self) -> None:
        if self._atlas:
            self._atlas.release()
        self._atlas, self._cubes = None, {}

    def _cubes_for(self, transforms: list[int], slots: int) -> list[_Cube]:
        """A light that comes into play takes the row of the one that has been dark longest."""
        kept = {transform: self._cubes.pop(transform) for transform in transforms if transform in self._cubes}
        for transform in transforms:
            if transform not in kept:
                row = len(kept) + len(self._cubes)
                kept[transform] = _Cube(row if row < slots else self._cubes.pop(next(iter(self._cubes))).row)
        self._cubes |= kept
        return [kept[transform] for transform in transforms]

    def _notice_changes(self, frame: Frame, scene: GpuScene) -> None:
        if (scenery := (id(scene.world), scene.scenery_key(frame.matrices))) != self._scenery:
            self._scenery, self._cubes = scenery, {}
        old, new = self._seen, scene.entities.casters(frame.time)
        self._seen = new
        if not np.array_equal(old[0], new[0]):
            gone, come = ~np.isin(old[0], new[0]), ~np.isin(new[0], old[0])
            changed, is_figure = np.vstack([old[1][gone], new[1][come]]), np.append(old[2][gone], new[2][come])
            for cube in self._cubes.values():
                cube.notice(changed if cube.shows_figures else changed[~is_figure])

    def _redraw(self, frame: Frame, scene: GpuScene, cube: _Cube, faces: list[int], transform: int) -> None:
        assert self._atlas
        entities, *scattered = scene.tables
        centers, radii = entities.spheres[:, :3], entities.spheres[:, 3]
        is_lamp = (radii < LAMP_RADIUS) & (np.linalg.norm(centers - cube.place, axis=1) < radii)
        among, viewpoint = ~is_lamp & (entities.owners != transform), Viewpoint(cube.place, cube.texels_per_metre)
        if not cube.shows_figures:
            among &= ~entities.is_figure
        self.gpu.current_pass = "light_shadows"
        set_state(depth_test=True, depth_write=True)
        flatten_casters(True)
        for face in faces:
            planes = cube.planes[face]
            seen = entities.select(frame, planes, viewpoint, among)
            for table in scattered:
                seen += table.select(frame, planes, viewpoint) if table.casts_shadows else []
            self._atlas.begin(face, cube.row, cube.matrices[face].astype(np.float32).tobytes(), sway=0, clear=True)
            self._draws.collect_casters(seen)
            self._draws.draw_depth_near_light()
            for terrain in scene.terrains:
                terrain.draw_depth(planes)
        flatten_casters(False)
        cube.stale -= set(faces)
