"""A file's material with a scene's changes laid over it: all that drawing needs to know about a surface."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from engine.assets import material as asset
from engine.assets.images import Image
from engine.core.color import to_linear
from engine.visuals.material_config import MaterialConfig
from engine.visuals.shader import Shader, load_shader
from engine.visuals.textures import Filter, TextureConfig, picture

Value = TypeVar("Value")

PLAIN = MaterialConfig.model_construct()


@dataclass(frozen=True)
class Map:
    image: Image
    uv_set: int
    uv_matrix: tuple[float, ...]
    """Two rows of three, from (u, v, 1) to the image."""
    sampler: asset.Sampler
    filter: Filter | None
    """None leaves it to the scene."""
    lod_bias: float


@dataclass(frozen=True)
class Look:
    """Colours are linear. Equal looks share their GPU state."""

    color: tuple[float, ...]
    metallic: float
    roughness: float
    emissive: tuple[float, ...]
    maps: tuple[tuple[str, Map], ...]
    """By role: base, metallic_roughness, normal, occlusion, emissive, shade."""
    normal_strength: float
    occlusion_strength: float
    alpha: asset.AlphaMode
    own_alpha: asset.AlphaMode
    """How the alpha of its texture and vertices counts. What fades, or is glass, is blended whatever this is."""
    alpha_cutoff: float
    transmission: float
    is_solid: bool
    """Whether only the scene makes it see-through, so that its insides should stay hidden."""
    writes_depth: bool
    queue: int
    toon: asset.Toon | None
    two_sided: bool
    unlit: bool
    casts_shadows: bool
    tinted: bool
    """Whether each instance's own colour and glow apply."""
    self_lit: bool
    """Whether it emits its own colour, in place of `emissive`."""
    shader: Shader | None
    shader_maps: tuple[tuple[str, Map], ...]
    """By the name of the uniform."""


def is_changed_by(base: asset.Material, style: MaterialConfig | None) -> bool:
    return style is None or not style.only or base.name in style.only


def emits(bases: Iterable[asset.Material], style: MaterialConfig) -> bool:
    """Whether there is an emissive colour for `glow` to multiply, among all of an entity's materials."""
    own = (any(base.emissive) and base.emissive_strength > 0 for base in bases if is_changed_by(base, style))
    return bool(style.emissive or style.emissive_map) or any(own)


def is_self_lit(bases: Iterable[asset.Material], style: MaterialConfig | None) -> bool:
    """A house with lit windows only has those brightened by `glow`. A plain ball glows all over."""
    return style is not None and style.glow is not None and not emits(bases, style)


def look_of(base: asset.Material, style: MaterialConfig | None, self_lit: bool = False) -> Look:
    tinted = is_changed_by(base, style)
    style = style if style and tinted else PLAIN
    unlit = _given(style.unlit, base.unlit)
    is_physical = style.metallic is not None or style.roughness is not None or style.metallic_roughness_map
    toon = None if unlit or is_physical else base.toon
    maps = {
        "base": _map(base.base_color_map, style.texture, style),
        "metallic_roughness": _map(base.metallic_roughness_map, style.metallic_roughness_map, style),
        "normal": _map(base.normal_map, style.normal_map, style),
        "occlusion": _map(base.occlusion_map, style.occlusion_map, style),
        "emissive": _map(base.emissive_map, style.emissive_map, style),
        "shade": _map(toon.shade_map, style.texture, style) if toon else None,
    }
    emissive = np.ones(3) if style.emissive_map else np.multiply(base.emissive, base.emissive_strength)
    pictures = {name: value for name, value in style.uniforms.items() if isinstance(value, TextureConfig)}
    transmission = 0.0 if unlit or toon or style.alpha in ("opaque", "mask") else base.transmission
    fades = style.color[3] < 1
    alpha = style.alpha or ("blend" if fades or transmission else base.alpha_mode)
    is_from_file = not (style.alpha or style.texture or base is asset.DEFAULT_MATERIAL)
    return Look(
        color=tuple(base.base_color),
        metallic=_given(style.metallic, 1.0 if style.metallic_roughness_map else base.metallic),
        roughness=_given(style.roughness, 1.0 if style.metallic_roughness_map else base.roughness),
        emissive=tuple((to_linear(style.emissive[:3]) if style.emissive else emissive).tolist()),
        maps=tuple((role, found) for role, found in maps.items() if found),
        normal_strength=_given(style.normal_strength, base.normal_scale),
        occlusion_strength=base.occlusion_strength,
        alpha=alpha,
        own_alpha=base.alpha_mode if is_from_file else alpha,
        alpha_cutoff=_given(style.alpha_cutoff, base.alpha_cutoff),
        transmission=transmission,
        is_solid=alpha == "blend" and base.alpha_mode != "blend" and not transmission,
        writes_depth=base.writes_depth,
        queue=base.queue,
        toon=toon,
        two_sided=_given(style.two_sided, base.two_sided),
        unlit=unlit,
        casts_shadows=style.casts_shadows and alpha != "blend",
        tinted=tinted,
        self_lit=self_lit and tinted,
        shader=load_shader(style.shader) if style.shader else None,
        shader_maps=tuple((name, found) for name, named in pictures.items() if (found := _map(None, named, style))),
    )


def _given(value: Value | None, otherwise: Value) -> Value:
    return otherwise if value is None else value


def _map(own: asset.Texture | None, named: TextureConfig | None, style: MaterialConfig) -> Map | None:
    texture = asset.Texture(picture(named.file)) if named else own
    if texture is None:
        return None
    placed = replace(texture, offset=style.offset, rotation=math.radians(style.rotation), scale=style.tiling)
    matrix = placed.uv_matrix @ np.vstack([texture.uv_matrix, (0, 0, 1)])
    chosen = (named and named.filter) or style.filter or None
    sampler = texture.sampler
    if wrap := (named and named.wrap) or style.wrap:
        sampler = replace(sampler, wrap_u=wrap, wrap_v=wrap)
    bias = _given(named.lod_bias if named else None, style.lod_bias)
    return Map(texture.image, texture.uv_set, tuple(matrix.ravel().tolist()), sampler, chosen, bias)
