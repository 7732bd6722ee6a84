"""Every particle in view, sorted and instanced."""

import numpy as np

from engine.assets.images import Image
from engine.core.arrays import Pixels, Records
from engine.core.color import to_linear, to_srgb
from engine.particles.billboards import SPRITE
from engine.render.effects.depth_range import DepthRange
from engine.render.effects.fog_pass import FogPass
from engine.render.effects.variants import without_water
from engine.render.frame import Frame
from engine.render.gl import GL, set_state
from engine.render.gpu import Gpu
from engine.render.objects import Buffer, Owner, Texture, VertexArray
from engine.render.passes import Pass
from engine.render.targets import Targets

MAX_IMAGE_SIDE = 2048

_ATTRIBUTES = np.dtype(
    [(name, "4f4") for name in ("center", "color", "streak", "blending", "book")] + [("grain", "2f4")]
)
"""A `SPRITE` as particles.glsl reads it."""
assert _ATTRIBUTES.itemsize == SPRITE.itemsize


class _Batch(Owner):
    """A run of sprites that share a shader."""

    def __init__(self, owner: Owner) -> None:
        super().__init__(owner)
        self.count = 0
        self._sprites = Buffer(self)
        self._vertices = VertexArray(self)
        self._vertices.attach(self._sprites, _ATTRIBUTES, range(6), instanced=True)

    def write(self, sprites: Records) -> None:
        self.count = len(sprites)
        if self.count:
            self._sprites.write(sprites)

    def draw(self) -> None:
        self._vertices.bind()
        GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, self.count)


class ParticlePass(Pass):
    """Water is costly to shade, so the run from the first sprite that may be wet to the last is drawn on its own."""

    name = "particles"

    def __init__(self, gpu: Gpu, depth: DepthRange, fog: FogPass) -> None:
        super().__init__(gpu)
        self._depth, self._fog = depth, fog
        self._wet = _Batch(self)
        self._batches = _Batch(self), self._wet, _Batch(self)
        """From far to near: only the middle run may be seen through water."""
        self._images: list[Image] = []
        self._texture: Texture | None = None

    def prepare(self, frame: Frame) -> bool:
        if (particles := frame.extraction.particles) is None:
            return False
        looks = particles.looks
        self._features = {"RAGGED": any(looks["noise"].tolist()), "LIT": any(looks["lit"].tolist())}
        sprites = particles.sprites(frame.view.planes, frame.blend)
        start, end = self._wet_run(sprites, frame)
        for batch, run in zip(self._batches, (sprites[:start], sprites[start:end], sprites[end:]), strict=True):
            batch.write(run)
        self._load(particles.images)
        return len(sprites) > 0

    def draw(self, frame: Frame, targets: Targets) -> None:
        if not self._fog.regions:  # otherwise the fog pass has just done it
            self._depth.capture(targets)
        set_state(depth_test=True, blend="premultiplied")
        if self._texture:
            self._texture.bind("particle_images")
        style = self._features | {"TEXTURED": bool(self._images)}
        for batch in self._batches:
            if batch.count:
                fog = self._fog.defines if batch is self._wet else without_water(self._fog.defines)
                self.gpu.program("effects/particles.glsl", **style, **fog).use()
                batch.draw()
                self.gpu.count_draw()

    def _wet_run(self, sprites: Records, frame: Frame) -> list[int]:
        if not len(self._fog.media.water_bounds):
            return [0, 0]
        radii = 0.71 * sprites["width"] + np.abs(sprites["streak"]).sum(axis=1)
        wet = np.flatnonzero(self._fog.media.may_be_wet(sprites["position"], radii, frame.view.eye))
        return [wet[0], wet[-1] + 1] if len(wet) else [0, 0]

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
