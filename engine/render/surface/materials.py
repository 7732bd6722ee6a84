"""A look as a uniform block, textures and the shader features that it needs."""

from collections.abc import Hashable

import numpy as np

from engine.assets.material import Toon
from engine.core.arrays import Floats
from engine.render.gl import GL, switch
from engine.render.gpu import ShaderFault
from engine.render.objects import Buffer, Owner, Sampler, Texture
from engine.render.surface.mipmaps import Content
from engine.render.surface.surface_shaders import SurfaceShaders, defines_of, source_of, texture_names
from engine.render.surface.textures import Textures
from engine.visuals.look import Look
from engine.visuals.quality import Quality
from engine.visuals.shader import Shader

ROLES = ("base", "metallic_roughness", "normal", "occlusion", "emissive", "shade")
"""In the order of `maps` in material.glsl."""
MATTE_ROUGHNESS = 0.45


class GpuMaterial(Owner):
    def __init__(self, owner: Owner, textures: Textures, shaders: SurfaceShaders, look: Look, quality: Quality) -> None:
        super().__init__(owner)
        self.look = look
        shader, error = shaders.usable(look.shader) if look.shader else (None, None)
        self.fault = ShaderFault(error, shader is not None) if error else None
        self.shader = source_of(shader) if shader else None
        self._words = shader.words if shader else frozenset()
        self.defines = _features(look, shader, quality)
        self.casts_with_fronts = look.two_sided and look.alpha == "opaque" and not self.shader_cuts
        """Whether the closed parts of a mesh may leave their backs out of the sun's shadows, though they show them."""
        self.plain_caster = look.alpha != "mask" and not self.shader_cuts and (2 if look.two_sided else 1)
        """Its number of sides, if that is all that its shadow needs of it."""
        self._textures: list[tuple[str, Texture, Sampler]] = []
        block = np.zeros((3 + 3 * len(ROLES), 4), np.float32)
        block[0] = look.color
        block[1] = *look.emissive, look.tinted
        block[2] = look.metallic, look.roughness, look.normal_strength, look.occlusion_strength
        for role, source in look.maps:
            sampling = textures.sampling(source.filter, source.sampler, source.lod_bias, quality)
            self._textures.append(
                (f"{role}_map", textures.texture(source.image, content_of(look, role)), sampling.sampler)
            )
            self.defines[f"{role.upper()}_MAP"] = 2 if sampling.in_shader else 1
            row, matrix = 3 + 3 * ROLES.index(role), source.uv_matrix
            block[row : row + 3] = (*matrix[:3], min(source.uv_set, 1)), (*matrix[3:], 0), sampling.options
        block[4, 3] = look.alpha_cutoff
        self._block = Buffer(self, block)
        self._toon = Buffer(self, _toon_block(look.toon)) if look.toon else None
        for name, source in look.shader_maps:
            if shader and (unit := texture_names(shader).get(name)):
                texture = textures.texture(source.image, Content("color" if shader.uniforms[name].is_srgb else "data"))
                self._textures.append(
                    (unit, texture, textures.sampling(source.filter, source.sampler, 0, quality).sampler)
                )

    @property
    def shader_cuts(self) -> bool:
        """Whether its shader may cut holes, which its shadow should have too."""
        return "discard" in self._words or (self.look.alpha == "mask" and "alpha" in self._words)

    @property
    def depth_defines(self) -> dict[str, float]:
        """Of those features, the ones that a shadow needs."""
        cut_out, cuts = self.look.alpha == "mask", self.shader_cuts
        textured = (cut_out or cuts) and "BASE_MAP" in self.defines
        return {"DEPTH_ONLY": True, "MASK": cut_out, "SHADER": cuts, "BASE_MAP": textured, "HAS_MAPS": textured}

    @property
    def follows_tangents(self) -> bool:
        """Whether it has a normal map that is neither turned nor mirrored against the mesh's uvs."""
        matrices = [source.uv_matrix for role, source in self.look.maps if role == "normal"]
        return any(m[0] > 0 and m[4] > 0 and m[1] == m[3] == 0 for m in matrices)

    @property
    def glows(self) -> bool:
        """As a flame or a lantern's glass does."""
        return self.look.self_lit or self.look.unlit or any(self.look.emissive)

    def shadow_key(self, time: float) -> Hashable:
        if self.shader_cuts:
            return self, "time" in self._words and time
        return self if self.look.alpha == "mask" else self.glows

    @property
    def textures(self) -> list[Texture]:
        return [texture for _, texture, _ in self._textures]

    def bind(self) -> None:
        self._block.bind_block("Material")
        if self._toon:
            self._toon.bind_block("Toon")
        switch(GL.GL_CULL_FACE, not self.look.two_sided)
        for name, texture, sampler in self._textures:
            texture.bind(name, sampler)


def _features(look: Look, shader: Shader | None, quality: Quality) -> dict[str, float]:
    roles = {role for role, _ in look.maps}
    rough = look.metallic == 0 and look.roughness >= MATTE_ROUGHNESS and "metallic_roughness" not in roles
    may_shine = look.transmission or look.toon or (shader and shader.words & {"metallic", "roughness"})
    matte = rough and not quality.highlights and not may_shine
    simple = roles <= {"base"} and not (roles and any(look.emissive)) and look.alpha != "blend" and not look.unlit
    return {
        "UNLIT": look.unlit,
        "SELF_LIT": look.self_lit,
        "MATTE": matte,
        "VERTEX_LIT": matte and simple and not shader and quality.debug == "none",
        "HAS_MAPS": bool(roles) and (1 if roles == {"base"} else 2),
        "TOON": bool(look.toon) and not (shader and shader.has_function("vec3", "light")),
        "TRANSMISSION": max(round(look.transmission, 2), 0.01) if look.transmission else False,
        "FADE": look.alpha != look.own_alpha,
        "MASK": look.own_alpha == "mask",
        "BLEND": look.alpha == "blend",
        "TWO_SIDED": look.two_sided,
        f"DEBUG_{quality.debug.upper()}": quality.debug != "none",
    } | (defines_of(shader) if shader else {})


def _toon_block(toon: Toon) -> Floats:
    rim = *toon.rim_color, max(toon.rim_power, 1e-3), toon.rim_lift
    return np.array([*toon.shade_color, toon.shift, *rim, max(1 - toon.toony, 1e-3), 0, 0], np.float32)


def content_of(look: Look, role: str) -> Content:
    if role == "base" and look.own_alpha != "opaque":
        cutoff = look.alpha_cutoff / max(look.color[3], 1e-3)
        return Content("color", see_through=True, cutoff=cutoff if look.own_alpha == "mask" else None)
    return Content("color" if role in ("base", "emissive", "shade") else "normal" if role == "normal" else "data")
