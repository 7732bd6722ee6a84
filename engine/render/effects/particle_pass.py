"""Every particle in view, in one sorted, instanced draw."""

import numpy as np

from engine.assets.images import Image
from engine.core.arrays import Pixels
from engine.core.color import to_linear, to_srgb
from engine.particles.billboards import SPRITE
from engine.particles.pool import Particles
from engine.render.effects.depth_range import DepthRange
from engine.render.effects.fog_pass import FogPass
from engine.render.frame import Frame
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.objects import Buffer, Texture, VertexArray
from engine.render.passes import Pass
from engine.render.targets import Targets

MAX_IMAGE_SIDE = 2048

_ATTRIBUTES = np.dtype(
    [(name, "4f4") for name in ("center", "color", "streak", "blending", "book")] + [("grain", "2f4")]
)
"""A `SPRITE` as particles.glsl reads it."""
assert _ATTRIBUTES.itemsize == SPRITE.itemsize


class ParticlePass(Pass):
    name = "particles"

    def __init__(self, gpu: Gpu, depth: DepthRange, fog: FogPass) -> None:
        super().__init__(gpu)
        self.count = 0
        self._depth, self._fog = depth, fog
        self._sprites = Buffer(self)
        self._vertices = VertexArray(self)
        self._vertices.attach(self._sprites, _ATTRIBUTES, range(6), instanced=True)
        self._images: list[Image] = []
        self._texture: Texture | None = None

    def prepare(self, frame: Frame) -> bool:
        particles, self.count = frame.world.resource(Particles), 0
        if len(particles.living):
            seen = particles.sprites(frame.view.planes, frame.blend)
            self._sprites.write(seen)
            self._load(particles.images)
            self.count = len(seen)
        return self.count > 0

    def draw(self, frame: Frame, targets: Targets) -> None:
        if self._fog.region is None:  # otherwise the fog pass has just done it
            self._depth.capture(targets)
        set_state(depth_test=True, blend="premultiplied")
        if self._texture:
            self._texture.bind("particle_images")
        self.gpu.program("effects/particles.glsl", TEXTURED=self._texture is not None).use()
        self._vertices.bind()
        GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, self.count)
        self.gpu.count_draw()

    def _load(self, images: list[Image]) -> None:
        """All the pictures are layers of one array, so that sorting across emitters never splits the draw."""
        if images == self._images:
            return
        if self._texture:
            self._texture.release()
        self._images, self._texture = list(images), None
        if images:
            side = min(1 << (max(max(image.size) for image in images) - 1).bit_length(), MAX_IMAGE_SIDE)
            levels = [np.stack(level) for level in zip(*(_levels(image, side) for image in images), strict=True)]
            self._texture = Texture(self, (side, side, len(images)), "srgba8", levels, layered=True)


def _levels(image: Image, side: int) -> list[Pixels]:
    """Square mip levels, premultiplied in linear light so that the colour of clear texels never bleeds in."""
    import PIL.Image

    alpha = image.pixels[..., 3] / np.float32(255)
    linear = to_linear(np.arange(256, dtype=np.float32) / 255)
    channels = [*(linear[image.pixels[..., channel]] * alpha for channel in range(3)), alpha]
    resized = [PIL.Image.fromarray(c).resize((side, side), PIL.Image.Resampling.BILINEAR) for c in channels]
    levels = [np.dstack([np.asarray(channel) for channel in resized])]
    while (half := len(levels[-1]) // 2) > 0:
        levels.append(levels[-1].reshape(half, 2, half, 2, 4).mean(axis=(1, 3)))
    return [np.rint(np.dstack([to_srgb(level[..., :3]), level[..., 3]]) * 255).astype(np.uint8) for level in levels]
