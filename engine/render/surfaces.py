"""The passes that draw the scene: opaque surfaces first, and blended ones after the fog."""

from engine.render.blocks import linear
from engine.render.effects.variants import fog_defines
from engine.render.frame import Frame
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.gpu_scene import GpuScene
from engine.render.light.lighting import Lighting
from engine.render.light.zones import FULL, NOWHERE, Zones
from engine.render.meshes.blended import BlendedList
from engine.render.meshes.draws import DrawList
from engine.render.meshes.table import Selection, Viewpoint
from engine.render.passes import Pass
from engine.render.targets import Targets

BEFORE_TERRAIN_METRES = 40.0
"""Terrain costs most to shade, so what is near and hides much of it goes first. What is far goes after, as
hills hide much of that, and a software driver then shades its vertices while it fills in the terrain."""


class OpaquePass(Pass):
    """Also sets up the lights, and culls for both passes."""

    name = "opaque"
    writes = ("color", "depth")

    def __init__(self, gpu: Gpu, scene: GpuScene) -> None:
        super().__init__(gpu)
        self.scene = scene
        self.zones = Zones((), NOWHERE)
        self.seen: list[Selection] = []
        self._lighting = Lighting(gpu, scene)
        self._draws = DrawList(self, gpu)

    def prepare(self, frame: Frame) -> bool:
        self.zones = self._lighting.prepare(frame)
        viewpoint = Viewpoint(frame.view.eye.copy(), frame.pixels_per_metre, zones=self.zones.spheres)
        self.seen = [each for table in self.scene.tables for each in table.select(frame, frame.view.planes, viewpoint)]
        self._draws.collect_opaque(self.seen)
        return True

    def draw(self, frame: Frame, targets: Targets) -> None:
        set_state(depth_test=True, depth_write=True)
        GL.glClearColor(*linear(frame.environment.background or (0, 0, 0)), 1.0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        if "INTERIORS" in self.zones.defines[FULL] and self.gpu.is_frugal(frame.quality):
            self._draws.draw_prepass()
        near, far = self._draws.split(BEFORE_TERRAIN_METRES)
        self._draws.draw_color(near, self.zones, targets.samples > 1)
        for terrain in self.scene.terrains:
            terrain.draw_color(frame.view.planes, self.zones)
        self._draws.draw_color(far, self.zones, targets.samples > 1)


class BlendedPass(Pass):
    name = "blended"

    def __init__(self, gpu: Gpu, opaque: OpaquePass) -> None:
        super().__init__(gpu)
        self._opaque, self._draws = opaque, BlendedList(self, gpu)

    def prepare(self, frame: Frame) -> bool:
        self._draws.collect(self._opaque.seen, frame.view.eye)
        return bool(self._draws.draws)

    def draw(self, frame: Frame, targets: Targets) -> None:
        set_state(depth_test=True, blend="premultiplied")
        self._draws.draw(self._opaque.zones.defines[FULL] | fog_defines(frame), targets)
