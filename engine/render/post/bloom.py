"""Spreads the light above 1: down a pyramid of ever smaller images, and back up, adding each to the next."""

from itertools import pairwise

from engine.render.gl import set_state
from engine.render.gpu import Gpu
from engine.render.objects import Owner, Surface, Texture
from engine.render.targets import Targets

SMALLEST = 8


class Bloom(Owner):
    def __init__(self, gpu: Gpu, targets: Targets) -> None:
        super().__init__(targets)
        self.gpu, self.targets = gpu, targets
        width, height = targets.size
        shifts = range(2, max(min(width, height) // SMALLEST, 4).bit_length())
        self.levels = [Surface(self, (max(width >> n, 1), max(height >> n, 1)), "rgba16f") for n in shifts]

    def draw(self, exposure: float) -> None:
        """Leaves the sum of the levels bound as `bloom_image`."""
        targets = self.targets
        self.gpu.current_pass = "bloom"
        set_state()
        if targets.samples > 1:
            targets.copy_color()
        scene = targets.color if targets.samples == 1 else targets.color_copy.texture
        self._step(scene, self.levels[0], exposure, bright=True)
        for larger, smaller in pairwise(self.levels):
            self._step(larger.texture, smaller)
        set_state(blend="add")
        for smaller, larger in pairwise(reversed(self.levels)):
            self._step(smaller.texture, larger, spread=0.75)
        self.levels[0].texture.bind("bloom_image")

    def _step(self, source: Texture, to: Surface, gain: float = 1.0, spread: float = 1.0, bright: bool = False) -> None:
        to.framebuffer.bind()
        source.bind("source_image")
        width, height = source.size
        self.gpu.program("post/bloom.glsl", BRIGHT=bright).use(gain=gain, spread=(spread / width, spread / height))
        self.gpu.draw_screen()
