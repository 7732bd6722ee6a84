"""Draws the sun's shadow maps."""

from functools import lru_cache

import numpy as np

from engine.core.arrays import Floats
from engine.render.frame import Frame
from engine.render.gl import GL, set_state, switch
from engine.render.gpu import Gpu
from engine.render.light.cascades import fit_cascades, sun_space
from engine.render.light.daylight import daylight
from engine.render.meshes.draws import DrawList
from engine.render.objects import Buffer, Owner, Surface
from engine.render.stage import Stage
from engine.visuals.environment import Environment


class Shadows(Owner):
    """Drawn once a frame, ahead of the passes, however many samples those take."""

    def __init__(self, gpu: Gpu) -> None:
        super().__init__(gpu)
        self.gpu = gpu
        self._atlas: Surface | None = None
        self._block, self._caster_block = Buffer(self), Buffer(self)
        self._draws = DrawList(self, gpu)

    def draw(self, frame: Frame, stage: Stage) -> dict[str, float]:
        """Returns the defines with which shadows.glsl reads the result."""
        quality, count = frame.quality, frame.quality.shadow_cascades
        if not (count and frame.environment.sun.shadows and daylight(frame.environment).sun.any() and stage.is_lit):
            return {}
        texels = min(quality.shadow_size, self.gpu.driver.max_texture_size // count)
        distance = min(quality.shadow_distance, frame.view.far)
        space = _sun_space(frame.environment)
        atlas = self._atlas_of((texels * count, texels))
        self._begin(atlas)
        block = np.zeros((9, 4), np.float32)
        block[:4], block[8, :2] = space, (1 / texels, distance)
        for i, cascade in enumerate(fit_cascades(frame.view, space, count, distance, texels)):
            self.gpu.current_pass = f"shadow{i}"
            GL.glViewport(i * texels, 0, texels, texels)
            self._draw_casters(frame, stage, cascade.matrix, cascade.planes)
            block[4 + i] = *cascade.centre, 1 / cascade.radius
        _flatten_casters(False)
        self._block.write(block)
        self._block.bind_block("Shadows")
        atlas.texture.bind("shadow_map")
        return {"CASCADES": count, "SOFT_SHADOWS": quality.soft_shadows}

    def _begin(self, atlas: Surface) -> None:
        atlas.framebuffer.bind()
        set_state(depth_test=True, depth_write=True)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        _flatten_casters(True)

    def _draw_casters(self, frame: Frame, stage: Stage, matrix: Floats, planes: Floats) -> None:
        self._caster_block.write(matrix.astype(np.float32))
        self._caster_block.bind_block("Caster")
        self._draws.collect_casters(stage.tables, frame, planes)
        self._draws.draw_depth()
        for land in stage.lands:
            land.draw_depth(planes)

    def _atlas_of(self, size: tuple[int, int]) -> Surface:
        if self._atlas is None or self._atlas.texture.size != size:
            if self._atlas:
                self._atlas.release()
            self._atlas = Surface(self, size, "depth16")
            self._atlas.texture.edit()
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_FUNC, GL.GL_LEQUAL)
        return self._atlas


def _flatten_casters(on: bool) -> None:
    """What is nearer the sun than a cascade's cube is pressed onto its face, not clipped."""
    switch(GL.GL_DEPTH_CLAMP, on)
    switch(GL.GL_POLYGON_OFFSET_FILL, on)
    GL.glPolygonOffset(0.5, 2.0)


@lru_cache(8)
def _sun_space(environment: Environment) -> Floats:
    return sun_space(daylight(environment).to_sun)
