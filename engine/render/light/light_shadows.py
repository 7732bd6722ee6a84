"""The shadows of point and spot lights: a row of six maps for each, one for every face of a cube around it.

A map is kept until something in it changes, and is not drawn until the camera can see into it. A narrow spot light
turns and narrows its cube so that one face holds the whole cone. A light past the budget leaves figures out of its
maps, which then seldom change, and still keep it in its room.
"""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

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
UNSEEN_METRES = 0.011
"""For each pixel of `lod_error`, a caster may stray by this much, however near the light is."""
LAMP_RADIUS = 0.5
"""Metres. Anything smaller that surrounds a light is its lamp, and casts no shadow from it."""

# For +X, -X, +Y, -Y, +Z and -Z: the map's x, its y, and the way ahead. `light_share` in light_shadows.glsl agrees.
_FACES = np.array([np.roll(np.eye(3), -axis - 1, axis=0) * [[-s], [1], [s]] for axis in range(3) for s in (1, -1)])
_CORNERS = np.array([(0, 0, 0), (-1, -1, 1), (1, -1, 1), (-1, 1, 1), (1, 1, 1)], float)


class _Layout(NamedTuple):
    """The maps of a light at the origin. `matrices`, `planes` and `corners` have a row for each face."""

    faces: list[int]
    texels_per_metre: float
    matrices: Floats
    planes: Floats
    corners: Floats
    box: Floats
    """The planes around its range."""
    block: Floats


@lru_cache(64)
def _layout(aim: tuple[float, ...] | None, spot: float, reach: float, side: int) -> _Layout:
    """`aim` is a narrow spot light's +Z."""
    turn, zoom = np.eye(3), 1.0
    if aim:
        turn = np.asarray(rotations.to_matrix(rotations.facing(np.array(aim))).T, float)
        zoom = 1 / math.tan(math.radians(spot) / 2)
    turn = turn * [[zoom], [zoom], [1]]
    texels_per_metre, near, inset = side * zoom / 2, reach * NEAR_SHARE, 1 - 2 * BORDER / side
    scale = reach / (reach - near)  # a depth is scale - scale * near / distance
    lens = np.array([[inset, 0, 0, 0], [0, inset, 0, 0], [0, 0, 2 * scale - 1, -2 * scale * near], [0, 0, 1, 0]])
    views = np.tile(np.eye(4), (6, 1, 1))
    views[:, :3, :3] = _FACES @ turn
    matrices, block = lens @ views, np.zeros((4, 4), np.float32)
    planes = np.array([frustum_planes(each).take((0, 1, 3, 4, 5), axis=0) for each in matrices])
    corners = _CORNERS * reach @ np.linalg.inv(views[:, :3, :3]).swapaxes(1, 2)
    box = np.column_stack([_FACES[:, 2], np.full(6, reach)])
    block[:3, :3], block[3, 1:] = turn, (scale, scale * near, 1 / texels_per_metre)
    return _Layout([5] if aim else list(range(6)), texels_per_metre, matrices, planes, corners, box, block)


@dataclass(eq=False)
class _Cube:
    """One light's maps."""

    row: int
    key: object = None
    """What they were laid out for."""
    shows_figures: bool = True
    stale: set[int] = field(default_factory=set)

    def place_at(self, light: Record, matrix: Floats, side: int) -> None:
        """Moving it takes only a few sums, as a lantern does so on every frame."""
        self.place, self.reach = matrix[:, 3].astype(float), float(light["range"])
        aim = tuple(matrix[:, 2].tolist()) if light["spot"] <= WIDEST_SPOT else None
        layout = _layout(aim, float(light["spot"]), self.reach, side)
        self.faces, self.stale, self.texels_per_metre = layout.faces, set(layout.faces), layout.texels_per_metre
        shift = np.eye(4)
        shift[:3, 3] = -self.place
        self.matrices, self.planes, self.box = layout.matrices @ shift, layout.planes @ shift, layout.box @ shift
        self.corners, self.block = layout.corners + self.place, layout.block.copy()
        self.block[3, 0] = self.row

    def notice(self, spheres: Floats) -> None:
        """Things inside those spheres have changed."""
        near = spheres[np.linalg.norm(spheres[:, :3] - self.place, axis=1) < self.reach + spheres[:, 3]]
        depths = self.planes[..., :3] @ near[:, :3].T + self.planes[..., 3:] + near[:, 3]
        touched = (depths.min(axis=1) >= 0).any(axis=1)
        self.stale.update(face for face in self.faces if touched[face])

    def due(self, view_planes: Floats) -> list[int]:
        """The stale maps that reach into view."""
        if not self.stale:
            return []
        in_view = (self.corners @ view_planes[:, :3].T + view_planes[:, 3]).max(axis=1).min(axis=1) >= 0
        return [face for face in sorted(self.stale) if in_view[face]]


class LightShadows(Owner):
    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu
        self._atlas: ShadowAtlas | None = None
        self._cubes: dict[int, _Cube] = {}
        """By the light's transform, the one that has shone most recently last."""
        self._block, self._draws = Buffer(self), DrawList(self, gpu)
        self._seen: tuple[Ints, Floats, Bools] | None = None
        """The casters of the last frame, unless every map was redrawn whatever they did."""
        self._scenery: object = None

    def draw(self, frame: Frame, scene: GpuScene, shining: Shining, slots: int) -> dict[str, float]:
        """Returns the defines with which light_shadows.glsl reads the result."""
        side = min(frame.quality.light_shadow_size, self.gpu.driver.max_texture_size // max(slots, 6))
        if self._atlas is None or self._atlas.layout != (6, slots, side):
            self.forget()
            self._atlas = ShadowAtlas(self, 6, slots, side)
        if (scenery := (id(scene.world), scene.scenery_key(frame.matrices))) != self._scenery:
            self._scenery, self._cubes = scenery, {}
        lights, block = shining.lights[: len(shining.shows_figures)], np.zeros((slots, 4, 4), np.float32)
        block[:, 3, 0] = -1
        cubes = self._cubes_for(lights["transform"].tolist(), slots)
        all_move = True
        for number, (cube, light, matrix) in enumerate(zip(cubes, lights, shining.matrices, strict=False)):
            placed = matrix[:, 2:] if light["spot"] <= WIDEST_SPOT else matrix[:, 3]
            key = placed.tobytes(), light["range"], light["spot"], shining.shows_figures[number]
            all_move &= cube.key not in (None, key)
            if key != cube.key:
                cube.key, cube.shows_figures = key, shining.shows_figures[number]
                cube.place_at(light, matrix, side)
        if all_move:  # as when the only one is carried
            self._seen = None
        else:
            self._notice_changes(frame, scene)
        for number, (cube, light) in enumerate(zip(cubes, lights, strict=True)):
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
        old, new = self._seen, scene.entities.casters(frame.time)
        self._seen = new
        if old is None:
            for cube in self._cubes.values():
                cube.stale = set(cube.faces)
        elif not np.array_equal(old[0], new[0]):
            gone, come = ~np.isin(old[0], new[0]), ~np.isin(new[0], old[0])
            changed, is_figure = np.vstack([old[1][gone], new[1][come]]), np.append(old[2][gone], new[2][come])
            for cube in self._cubes.values():
                cube.notice(changed if cube.shows_figures else changed[~is_figure])

    def _redraw(self, frame: Frame, scene: GpuScene, cube: _Cube, faces: list[int], transform: int) -> None:
        assert self._atlas
        entities, *scattered = scene.tables
        centers, radii = entities.spheres[:, :3], entities.spheres[:, 3]
        is_lamp = (radii < LAMP_RADIUS) & (np.linalg.norm(centers - cube.place, axis=1) < radii)
        among = ~is_lamp & (entities.owners != transform)
        viewpoint = Viewpoint(cube.place, cube.texels_per_metre, UNSEEN_METRES * frame.quality.lod_error)
        scattered = [table for table in scattered if table.casts_shadows and table.select(frame, cube.box, viewpoint)]
        if not cube.shows_figures:
            among &= ~entities.is_figure
        self.gpu.current_pass = "light_shadows"
        set_state(depth_test=True, depth_write=True)
        flatten_casters(True)
        for face in faces:
            planes = cube.planes[face]
            seen = entities.select(frame, planes, viewpoint, among)
            for table in scattered:
                seen += table.select(frame, planes, viewpoint)
            self._atlas.begin(face, cube.row, cube.matrices[face].astype(np.float32).tobytes(), sway=0, clear=True)
            self._draws.collect_casters(seen)
            self._draws.draw_depth_near_light()
            for terrain in scene.terrains:
                terrain.draw_depth(planes)
        flatten_casters(False)
        cube.stale -= set(faces)
