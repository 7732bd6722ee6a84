"""A glTF metallic-roughness material as plain data."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from engine.assets.images import Image
from engine.core.arrays import Floats

DRAWN_UV_SETS = 2

Wrap: TypeAlias = Literal["repeat", "clamp", "mirror"]
AlphaMode: TypeAlias = Literal["opaque", "mask", "blend"]


@dataclass(frozen=True)
class Sampler:
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    nearest: bool = False
    """Whether the file asks for hard-edged texels up close."""


@dataclass(frozen=True, eq=False)
class Texture:
    """An image and how it lies on a surface. The point (0, 0) is its top left corner."""

    image: Image
    sampler: Sampler = Sampler()
    uv_set: int = 0
    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    """Radians."""
    scale: tuple[float, float] = (1.0, 1.0)

    @property
    def uv_matrix(self) -> Floats:
        """[2, 3], from a vertex's (u, v, 1) to the image."""
        cos, sin, (u, v) = np.cos(self.rotation), np.sin(self.rotation), self.scale
        return np.array([[cos * u, sin * v, self.offset[0]], [-sin * u, cos * v, self.offset[1]]])


@dataclass(frozen=True, eq=False)
class Toon:
    """MToon's shading. Of a light, the lit share is `linearstep(toony - 1, 1 - toony, dot(normal, light) + shift)`."""

    shade_color: tuple[float, ...] = (0.0, 0.0, 0.0)
    """Linear. It takes the base colour's place where that share is 0."""
    shade_map: Texture | None = None
    shift: float = 0.0
    toony: float = 0.9
    rim_color: tuple[float, ...] = (0.0, 0.0, 0.0)
    """Added by `saturate(1 - dot(normal, view) + rim_lift) ** rim_power`."""
    rim_power: float = 5.0
    rim_lift: float = 0.0


@dataclass(frozen=True, eq=False)
class Material:
    """Factors are in linear light and multiply their maps. The base colour and emissive maps are sRGB."""

    name: str = ""
    base_color: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    metallic: float = 1.0
    roughness: float = 1.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)
    emissive_strength: float = 1.0
    base_color_map: Texture | None = None
    metallic_roughness_map: Texture | None = None
    """Roughness in green, metalness in blue."""
    normal_map: Texture | None = None
    normal_scale: float = 1.0
    occlusion_map: Texture | None = None
    """In red."""
    occlusion_strength: float = 1.0
    emissive_map: Texture | None = None
    alpha_mode: AlphaMode = "opaque"
    alpha_cutoff: float = 0.5
    two_sided: bool = False
    unlit: bool = False
    toon: Toon | None = None
    transmission: float = 0.0
    """The share of the diffuse light that passes straight through instead, tinted by the base colour: 1 for glass."""
    writes_depth: bool = False
    """Though it is blended. It is then drawn before those of its model that do not."""
    queue: int = 0
    """Among the blended parts of a model, a lower one is drawn first, whatever their depths."""

    @property
    def textures(self) -> list[Texture]:
        maps = (*vars(self).values(), self.toon and self.toon.shade_map)
        return [each for each in maps if isinstance(each, Texture)]


DEFAULT_MATERIAL = Material(metallic=0.0)
"""For a primitive that names none. glTF's own default is rough metal, which looks dead without reflections."""
