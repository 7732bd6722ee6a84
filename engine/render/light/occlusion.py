"""Screen-space ambient occlusion. It darkens only the sky's share of a pixel's light, which surfaces leave in alpha."""

from engine.render.frame import Frame
from engine.render.gl import GL, set_state
from engine.render.light.zones import FULL
from engine.render.objects import Surface
from engine.render.passes import Pass
from engine.render.surfaces import OpaquePass
from engine.render.targets import Targets


class OcclusionPass(Pass):
    name, reads = "occlusion", ("depth", "color")

    def __init__(self, opaque: OpaquePass) -> None:
        super().__init__(opaque.gpu)
        self._opaque = opaque
        self._images: tuple[Targets, Surface, Surface] | None = None

    def prepare(self, frame: Frame) -> bool:
        return "AMBIENT_OCCLUSION" in self._opaque.zones.defines[FULL]

    def draw(self, frame: Frame, targets: Targets) -> None:
        if self._images is None or self._images[0] is not targets:
            half = tuple((side + 1) // 2 for side in targets.size)
            self._images = targets, Surface(targets, half, "rgba16f", False), Surface(targets, half, "rgba16f", False)
        _, gathered, blurred = self._images
        set_state()
        gathered.framebuffer.bind()
        self.gpu.program("light/occlusion.glsl", GATHER=True).use(strength=frame.quality.ambient_occlusion)
        self.gpu.draw_screen()
        blurred.framebuffer.bind()
        gathered.texture.bind("source_image")
        self.gpu.program("light/occlusion.glsl", BLUR=True).use()
        self.gpu.draw_screen()
        set_state(blend="add")
        GL.glBlendFunc(GL.GL_ZERO, GL.GL_SRC_COLOR)
        targets.scene.bind()
        blurred.texture.bind("source_image")
        self.gpu.program("light/occlusion.glsl").use()
        self.gpu.draw_screen()
