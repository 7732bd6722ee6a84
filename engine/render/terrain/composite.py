"""A terrain's layers blended once into one picture, which far patches read in their place."""

import math

from engine.render.gl import set_state
from engine.render.gpu import Gpu
from engine.render.objects import Owner, Surface
from engine.render.terrain.layers import GpuLayers

TEXEL_METRES = 0.5
MAX_SIDE = 1024


class CompositeMap(Owner):
    """Layers follow height and slope in the world, so it holds only while its terrain stays where it is."""

    def __init__(self, owner: Owner, gpu: Gpu, layers: GpuLayers, size: tuple[float, float]) -> None:
        super().__init__(owner)
        self._gpu, self._layers = gpu, layers
        self._size = tuple(min(math.ceil(metres / TEXEL_METRES), MAX_SIDE) for metres in size)
        self.texel = max(metres / texels for metres, texels in zip(size, self._size, strict=True))
        """Metres."""
        self.surface: Surface | None = None

    def bake(self) -> None:
        """With the terrain's block and maps bound."""
        self.surface = Surface(self, self._size, "rgba8")
        self.surface.framebuffer.bind()
        set_state()
        self._layers.bind()
        self._gpu.current_pass = "composite"
        self._gpu.program("terrain/composite.glsl", **self._layers.defines).use()
        self._gpu.draw_screen()
        self.surface.texture.generate_mips()
