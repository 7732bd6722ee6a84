"""What covers a terrain: its normal map and its layers."""

import numpy as np

from engine.assets.material import Sampler
from engine.core.arrays import Floats, Pixels
from engine.core.color import to_linear
from engine.render.objects import Texture
from engine.render.shaders import Define
from engine.render.surface.mipmaps import Content
from engine.render.surface.textures import Sampling, Textures
from engine.terrain.layers import EVERYWHERE, NOISE_REACH, NOISE_SIDE, edge_noise, slope_band
from engine.visuals.material_config import LayerConfig, MaterialConfig
from engine.visuals.quality import Quality
from engine.visuals.textures import picture

_CHANNELS = ("red", "green", "blue", "alpha")


def normal_map(heights: Floats, size: tuple[float, float]) -> Pixels:
    """A texel for each sample: its smooth normal, and noise. Made in strips, to keep a large map's peak memory low."""
    rows, columns = heights.shape
    noise = edge_noise()[:, np.arange(columns) % NOISE_SIDE]
    pixels = np.empty((rows, columns, 4), np.uint8)
    for first in range(0, rows, NOISE_SIDE):
        above, strip = min(first, 1), pixels[first : first + NOISE_SIDE]
        around = heights[first - above : first + NOISE_SIDE + 1]
        slopes = np.asarray(np.gradient(around, size[1] / (rows - 1), size[0] / (columns - 1)))
        dz, dx = slopes[:, above : above + len(strip)]
        up = 127 / np.sqrt(dx * dx + dz * dz + 1)
        for channel, values in enumerate((-dx * up, up, -dz * up, noise[: len(strip)] * (127 / NOISE_REACH))):
            strip[..., channel] = values + 128.5
    return pixels


class GpuLayers:
    """The constants of layers.glsl, and its textures."""

    def __init__(self, textures: Textures, style: MaterialConfig, quality: Quality) -> None:
        self.defines: dict[str, Define] = {"LAYERS": len(style.layers)}
        self._textures: dict[str, tuple[Texture, Sampling]] = {}
        sampling = textures.sampling(style.filter, Sampler(), style.lod_bias, quality)
        images = tuple(picture(layer.texture) if layer.texture else None for layer in style.layers)
        if any(images):
            self._textures["layer_maps"] = textures.stack(images), sampling
            self.defines["LAYER_MAPS"] = 2 if sampling.in_shader else 1
        if style.splat:
            smooth = textures.sampling("mipmap", Sampler("clamp", "clamp"), 0, quality)
            self._textures["splat_map"] = textures.texture(picture(style.splat), Content("data")), smooth
            self.defines["SPLAT"] = True
        self.defines["LAYER_OPTIONS"] = (sampling.options,)
        self.defines["LAYER_VALUES"] = tuple(row for layer in style.layers for row in _layer_rows(layer))

    @property
    def textures(self) -> list[Texture]:
        return [texture for texture, _ in self._textures.values()]

    def bind(self) -> None:
        for name, (texture, sampling) in self._textures.items():
            texture.bind(name, sampling.sampler)


def _layer_rows(layer: LayerConfig) -> list[tuple[float, ...]]:
    return [
        (*to_linear(layer.color[:3]), 1 / layer.tile),
        (*(layer.height or EVERYWHERE), 1 / max(layer.height_blend, 1e-4), layer.ragged),
        (*slope_band(layer), 1 / max(layer.slope_blend, 1e-4), layer.splat is not None),
        tuple(layer.splat == channel for channel in _CHANNELS),
    ]
