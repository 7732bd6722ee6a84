"""Draws the sun's shadow maps."""

from functools import lru_cache

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.render.blocks import packed
from engine.render.frame import Frame
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.gpu_scene import GpuScene
from engine.render.light.cascades import Cascade, fit_cascades, snapped, sun_space
from engine.render.light.casters import ShadowAtlas, flatten_casters
from engine.render.light.daylight import Daylight
from engine.render.light.static_casters import StaticCasters
from engine.render.meshes.draws import DrawList
from engine.render.meshes.table import Viewpoint
from engine.render.objects import Buffer, Owner

MOST_CASCADES = 4
UNSEEN_TEXELS = 1.5
"""A caster may stray by this much, however near the camera is. Surfaces step further than that off themselves."""
RESELECT_METRES = 2.0
"""The levels of what is scattered are chosen for the camera's position rounded to this, so most frames keep them."""


class Shadows(Owner):
    """Drawn once a frame, ahead of the passes, however many samples those take."""

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu
        self._atlases: dict[str, ShadowAtlas] = {}
        self._cached_for: dict[int, object] = {}
        self._block, self._is_odd = Buffer(self), False
        self._scattered = [DrawList(self, gpu) for _ in range(MOST_CASCADES)]
        self._collected_for: dict[int, object] = {}
        self._draws, self._static = DrawList(self, gpu), StaticCasters()

    def draw(self, frame: Frame, scene: GpuScene) -> dict[str, float]:
        """Returns the defines with which shadows.glsl reads the result."""
        quality, count = frame.quality, frame.quality.shadow_cascades
        if not (count and frame.environment.sun.shadows and frame.daylight.sun.any() and scene.is_lit):
            return {}
        texels = min(quality.shadow_size, self.gpu.driver.max_texture_size // count)
        distance, space = min(quality.shadow_distance, frame.view.far), _sun_space(frame.daylight)
        cascades = fit_cascades(frame.view, space, count, distance, texels, quality.cached_shadows)
        # Copying the cache over the last frame's maps would wait for a software driver to finish that frame.
        self._is_odd = not self._is_odd and quality.cached_shadows and self.gpu.driver.software
        atlas = self._atlas("odd" if self._is_odd else "even", (count, 1, texels))
        set_state(depth_test=True, depth_write=True)
        flatten_casters(True)
        if quality.cached_shadows:
            self._cache(frame, scene, cascades, atlas)
        else:
            atlas.framebuffer.bind()
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        for number, cascade in enumerate(cascades):
            self._begin(atlas, number, cascade, sway=1)
            self._draw_entities(frame, scene, cascade, texels, ~self._static.still if quality.cached_shadows else None)
            if not quality.cached_shadows:
                self._draw_scenery(frame, scene, number, cascade.loosened(), texels)
        flatten_casters(False)

        cubes = [number for cascade in cascades for number in (*cascade.center, 1 / cascade.radius)]
        self._block.write(
            packed(*space.ravel().tolist(), *cubes, *[0] * (4 * (MOST_CASCADES - count)), distance, 0, 0, 0)
        )
        self._block.bind_block("Shadows")
        atlas.texture.bind("shadow_map")
        return {"CASCADES": count, "SHADOW_SIZE": texels, "SOFT_SHADOWS": quality.soft_shadows}

    def _cache(self, frame: Frame, scene: GpuScene, cascades: list[Cascade], atlas: ShadowAtlas) -> None:
        """Start `atlas` from the shadows of what stands still, after redrawing any cascade that has moved."""
        cache, scenery = self._atlas("cache", atlas.layout), scene.scenery_key(frame.matrices)
        self._static.update(scene.tables[0])
        for number, cascade in enumerate(cascades):
            if (key := (scenery, self._static.revision, cascade.matrix.tobytes())) != self._cached_for.get(number):
                self._cached_for[number] = key
                self._begin(cache, number, cascade, sway=0, clear=True)
                self._draw_entities(frame, scene, cascade, atlas.layout[2], self._static.still)
                self._draw_scenery(frame, scene, number, cascade, atlas.layout[2])
        cache.framebuffer.copy_to(atlas.framebuffer, GL.GL_DEPTH_BUFFER_BIT)

    def _begin(self, atlas: ShadowAtlas, number: int, cascade: Cascade, sway: float, clear: bool = False) -> None:
        self.gpu.current_pass = f"shadow{number}"
        atlas.begin(number, 0, cascade.matrix.astype(np.float32).tobytes(), sway, clear)

    def _draw_entities(self, frame: Frame, scene: GpuScene, cascade: Cascade, texels: int, among: Bools | None) -> None:
        viewpoint = _viewpoint(frame, frame.view.eye.copy(), cascade, texels)
        self._draws.collect_casters(scene.tables[0].select(frame, cascade.planes, viewpoint, among))
        self._draws.draw_depth()

    def _draw_scenery(self, frame: Frame, scene: GpuScene, number: int, cascade: Cascade, texels: int) -> None:
        casting = [table for table in scene.tables[1:] if table.casts_shadows]
        eye = snapped(frame.view.eye.tolist(), RESELECT_METRES)
        key = casting, eye, cascade.planes.tobytes(), texels, frame.pixels_per_metre
        draws = self._scattered[number]
        if key != self._collected_for.get(number):
            self._collected_for[number], viewpoint = key, _viewpoint(frame, np.array(eye), cascade, texels)
            draws.collect_casters(
                [each for table in casting for each in table.select(frame, cascade.planes, viewpoint)]
            )
        draws.draw_depth()
        for terrain in scene.terrains:
            terrain.draw_depth(cascade.planes)

    def _atlas(self, name: str, layout: tuple[int, int, int]) -> ShadowAtlas:
        if name in self._atlases and self._atlases[name].layout != layout:
            self._atlases.pop(name).release()
            self._cached_for.clear()
        if name not in self._atlases:
            self._atlases[name] = ShadowAtlas(self, *layout)
        return self._atlases[name]


def _viewpoint(frame: Frame, eye: Floats, cascade: Cascade, texels: int) -> Viewpoint:
    return Viewpoint(eye, frame.pixels_per_metre, UNSEEN_TEXELS * 2 * cascade.radius / texels)


@lru_cache(8)
def _sun_space(daylight: Daylight) -> Floats:
    return sun_space(daylight.to_sun)
