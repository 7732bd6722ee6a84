"""Fog and water over the opaque scene."""

from engine.render.effects.depth_range import DepthRange
from engine.render.effects.media import Media
from engine.render.frame import Frame
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.objects import Buffer
from engine.render.passes import Pass
from engine.render.targets import Targets


class FogPass(Pass):
    """Also fills the `Media` block for every later pass that includes `effects/fog.glsl`."""

    name = "fog"

    def __init__(self, gpu: Gpu, depth: DepthRange) -> None:
        super().__init__(gpu)
        self.region: tuple[int, int, int, int] | None = None
        self._depth = depth
        self._block = Buffer(self)

    def prepare(self, frame: Frame) -> bool:
        media = Media(frame, frame.environment.fog)
        self._block.write(media.block)
        self._block.bind_block("Media")
        self.region = media.region
        return self.region is not None

    def draw(self, frame: Frame, targets: Targets) -> None:
        self._depth.capture(targets)
        multisampled = targets.samples > 1
        set_state(depth_test=multisampled, blend="add")
        GL.glBlendFunc(GL.GL_ONE, GL.GL_SRC1_COLOR)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(*self.region or (0, 0, 0, 0))
        for near_samples in (False, True) if multisampled else (False,):
            GL.glDepthFunc(GL.GL_GEQUAL if near_samples else GL.GL_LESS)
            self.gpu.program("effects/fog_pass.glsl", MULTISAMPLED=multisampled, NEAR_SAMPLES=near_samples).use()
            self.gpu.draw_screen()
        GL.glDisable(GL.GL_SCISSOR_TEST)
        # Some drivers refuse to draw while the blend function names an output that the shader lacks.
        set_state()
