"""Pictures as GL textures, and filter names as samplers."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.assets import material as asset
from engine.assets.cache import cached_by_assets
from engine.assets.images import Composite, Image, decoded_together
from engine.core.arrays import Pixels
from engine.core.disk_cache import cached_on_disk
from engine.core.errors import DataError
from engine.render.gl import GL, Driver
from engine.render.objects import Owner, Sampler, Texture
from engine.render.surface.mipmaps import Content, mip_chain
from engine.visuals.quality import Quality
from engine.visuals.textures import Filter, anisotropy_of

MAX_LAYER_SIDE = 1024
KEPT_TEXELS = 1 << 20
"""The chain of a picture up to this size is kept, in memory and on disk."""

_ANISOTROPY = 0x84FE
_WRAPS = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}
_MINIFIERS = {"nearest": GL.GL_NEAREST, "bilinear": GL.GL_LINEAR, "mipmap": GL.GL_LINEAR_MIPMAP_NEAREST}


@dataclass(frozen=True)
class Sampling:
    sampler: Sampler
    anisotropy: int
    in_shader: bool
    """Whether the shader must take the anisotropic taps itself."""
    lod_bias: float
    has_mips: bool

    @property
    def options(self) -> tuple[float, ...]:
        """As `sampling.glsl` takes them."""
        return self.lod_bias, self.anisotropy, float(self.has_mips), 0.0


class Textures(Owner):
    """Uploads each picture once."""

    def __init__(self, owner: Owner, driver: Driver) -> None:
        super().__init__(owner)
        self.driver = driver
        self._textures: dict[object, Texture] = {}
        self._samplers: dict[object, Sampler] = {}

    def texture(self, image: Image, content: Content) -> Texture:
        if (image, content) not in self._textures:
            self._upload(image, content, _chain(image, content))
        return self._textures[image, content]

    def preload(self, wanted: Iterable[tuple[Image, Content]]) -> None:
        """Most of the wait for large pictures is in decoding them, which other cores can share."""
        uses: dict[Image, set[Content]] = {}
        for image, content in wanted:
            if (image, content) not in self._textures and math.prod(image.size) > KEPT_TEXELS:
                uses.setdefault(image, set()).add(content)
        for image, pixels in decoded_together(list(uses)):
            for content in uses[image]:
                self._upload(image, content, mip_chain(pixels, content))

    def stack(self, images: tuple[Image | None, ...]) -> Texture:
        """Colour pictures as the layers of one array, brought to one size. None is white."""
        if images not in self._textures:
            side = min(max(max(image.size) for image in images if image), MAX_LAYER_SIDE)
            chains = [_square_chain(image, side) for image in images]
            levels: Sequence[Pixels] = [np.stack(level) for level in zip(*chains, strict=True)]
            self._textures[images] = Texture(self, (side, side, len(images)), "srgba8", levels, layered=True)
        return self._textures[images]

    def keep_only(self, textures: Iterable[Texture]) -> None:
        used = set(textures)
        for key in [key for key, texture in self._textures.items() if texture not in used]:
            self._textures.pop(key).release()

    def sampling(self, chosen: Filter | None, file: asset.Sampler, lod_bias: float, quality: Quality) -> Sampling:
        """A material's choice of filter wins; then a file's wish for hard texels; then the scene's default."""
        name = chosen or quality.filter
        hard = name == "nearest" or (chosen is None and file.nearest)
        anisotropy = 1 if hard else min(anisotropy_of(name), quality.max_anisotropy)
        key = (_MINIFIERS.get(name), hard, file.wrap_u, file.wrap_v, min(anisotropy, self.driver.max_anisotropy))
        if key not in self._samplers:
            self._samplers[key] = self._sampler(*key)
        bias = lod_bias + quality.lod_bias + quality.antialias.lod_bias
        in_shader = anisotropy > 1 and self.driver.max_anisotropy == 1
        return Sampling(self._samplers[key], anisotropy, in_shader, bias, name not in ("nearest", "bilinear"))

    def _upload(self, image: Image, content: Content, chain: list[Pixels]) -> None:
        chain = [level for level in chain if max(level.shape) <= self.driver.max_texture_size]
        height, width = chain[0].shape[:2]
        format = "srgba8" if content.kind == "color" else "rgba8"
        self._textures[image, content] = Texture(self, (width, height), format, chain)

    def _sampler(self, minify: int | None, hard: bool, wrap_u: str, wrap_v: str, anisotropy: int) -> Sampler:
        sampler = Sampler(self)
        GL.glSamplerParameteri(sampler.id, GL.GL_TEXTURE_MIN_FILTER, minify or GL.GL_LINEAR_MIPMAP_LINEAR)
        GL.glSamplerParameteri(sampler.id, GL.GL_TEXTURE_MAG_FILTER, GL.GL_NEAREST if hard else GL.GL_LINEAR)
        GL.glSamplerParameteri(sampler.id, GL.GL_TEXTURE_WRAP_S, _WRAPS[wrap_u])
        GL.glSamplerParameteri(sampler.id, GL.GL_TEXTURE_WRAP_T, _WRAPS[wrap_v])
        if anisotropy > 1:
            GL.glSamplerParameterf(sampler.id, _ANISOTROPY, float(anisotropy))
        return sampler


def _chain(image: Image, content: Content) -> list[Pixels]:
    return _kept_chain(image, content) if math.prod(image.size) <= KEPT_TEXELS else mip_chain(image.pixels, content)


@partial(cached_by_assets, limit=32)
def _kept_chain(image: Image, content: Content) -> list[Pixels]:
    if not isinstance(image, Composite):  # whose `encoded` does not cover the code that mixes it
        with suppress(DataError):  # a damaged picture must warn on every start
            return cached_on_disk([image.encoded, content], _decoded_chain, image, content)
    return mip_chain(image.pixels, content)


def _decoded_chain(image: Image, content: Content) -> list[Pixels]:
    return mip_chain(image.decoded(), content)


def _square_chain(image: Image | None, side: int) -> list[Pixels]:
    import PIL.Image

    color = Content("color")
    chain = _chain(image, color) if image else [np.full((1, 1, 4), 255, np.uint8)]
    if image and chain[0].shape[:2] == (side, side):
        return chain
    nearest = [level for level in chain if min(level.shape[:2]) >= side] or chain[:1]
    resized = PIL.Image.fromarray(nearest[-1]).resize((side, side), PIL.Image.Resampling.BILINEAR)
    return mip_chain(np.asarray(resized), color)
