"""The depth of the opaque scene, in a form that is right at silhouettes under MSAA too."""

from engine.render.gl import set_state
from engine.render.gpu import Gpu
from engine.render.objects import Surface
from engine.render.targets import Targets


class DepthRange:
    """Binds `depth_range`: in red each pixel's farthest depth and, under MSAA, in green its nearest."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._surface: tuple[Targets, Surface] | None = None

    def capture(self, targets: Targets) -> None:
        if targets.samples == 1 and "llvmpipe" in self._gpu.driver.name:
            # A copy would wait for all that has been drawn. This driver lets readers share it, as they write none.
            targets.depth.bind("depth_range")
        elif targets.samples == 1:
            targets.copy_depth()
            targets.depth_copy.texture.bind("depth_range")
        else:
            self._reduce(targets)
        targets.scene.bind()

    def _reduce(self, targets: Targets) -> None:
        if self._surface is None or self._surface[0] is not targets:
            self._surface = targets, Surface(targets, targets.size, "rgba32f", smooth=False)
        surface = self._surface[1]
        surface.framebuffer.bind()
        targets.depth.bind("depth_samples")
        set_state()
        self._gpu.program("effects/depth_range.glsl", SAMPLES=targets.samples).use()
        self._gpu.draw_screen()
        surface.texture.bind("depth_range")
