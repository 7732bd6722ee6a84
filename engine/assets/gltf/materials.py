"""glTF materials and their textures."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.assets.gltf.container import Container
from engine.assets.gltf.document import Item
from engine.assets.gltf.mtoon import MTOON_EXTENSION, read_mtoon, read_old_mtoon
from engine.assets.gltf.specular import as_metallic_roughness
from engine.assets.images import Image
from engine.assets.material import DEFAULT_MATERIAL, DRAWN_UV_SETS, AlphaMode, Material, Sampler, Texture, Wrap
from engine.core.errors import DataError, warn

DRAWN = (
    *(f"KHR_materials_{name}" for name in ("unlit", "emissive_strength", "pbrSpecularGlossiness", "transmission")),
    *(MTOON_EXTENSION, "KHR_texture_transform", "KHR_texture_basisu", "EXT_texture_webp", "MSFT_texture_dds"),
)

_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_ALPHA_MODES: dict[str, AlphaMode] = {"OPAQUE": "opaque", "MASK": "mask", "BLEND": "blend"}
_NEAREST = 9728
_WHITE = (1.0, 1.0, 1.0, 1.0)


class Materials:
    """Reads each material and image once, when a mesh first needs it."""

    def __init__(self, container: Container) -> None:
        self.container, self.root = container, container.root
        self._materials: dict[Item, Material] = {}
        self._images: dict[Item, Image | None] = {}
        old = self.root.extension("VRM").children("materialProperties")
        self._old_toons = dict(zip(self.root.children("materials"), old, strict=False))
        self.undrawn: list[str] = []

    def of(self, primitive: Item) -> Material:
        if "material" not in primitive:
            return DEFAULT_MATERIAL
        item = primitive.follow("material", self.root.children("materials"))
        if item not in self._materials:
            self._materials[item] = self._material(item)
        return self._materials[item]

    def _material(self, item: Item) -> Material:
        self.undrawn += [f"the extension {name[:60]}" for name in item.child("extensions").values if name not in DRAWN]
        material = replace(self._standard(item), **self._toon(item))
        if any(texture.uv_set >= DRAWN_UV_SETS for texture in material.textures):
            self.undrawn.append(f"a texture on TEXCOORD_{DRAWN_UV_SETS} or higher")
        if material.toon:
            return replace(material, unlit=False)  # which is only there for programs that lack MToon
        return replace(material, emissive=(0.0, 0.0, 0.0), emissive_map=None) if material.unlit else material

    def _toon(self, item: Item) -> dict[str, Any]:
        old = self._old_toons.get(item)
        if MTOON_EXTENSION in item.child("extensions"):
            fields, undrawn = read_mtoon(item.extension(MTOON_EXTENSION), self._texture)
        elif old and old.text("shader") == "VRM/MToon":
            fields, undrawn = read_old_mtoon(old, self._texture)
        else:
            return {}
        self.undrawn += undrawn
        return fields

    def _standard(self, item: Item) -> Material:
        glass = item.extension("KHR_materials_transmission")
        self.undrawn += ["the transmissionTexture of KHR_materials_transmission"] * ("transmissionTexture" in glass)
        return Material(
            name=item.text("name"),
            emissive=item.numbers("emissiveFactor", (0, 0, 0)),
            emissive_strength=item.extension("KHR_materials_emissive_strength").number("emissiveStrength", 1),
            emissive_map=self._texture(item.child("emissiveTexture")),
            normal_map=self._texture(item.child("normalTexture")),
            normal_scale=item.child("normalTexture").number("scale", 1),
            occlusion_map=self._texture(item.child("occlusionTexture")),
            occlusion_strength=_fraction(item.child("occlusionTexture").number("strength", 1)),
            alpha_mode=item.choice("alphaMode", _ALPHA_MODES, "OPAQUE"),
            alpha_cutoff=item.number("alphaCutoff", 0.5),
            two_sided=item.flag("doubleSided"),
            unlit="KHR_materials_unlit" in item.child("extensions"),
            transmission=_fraction(glass.number("transmissionFactor", 0)),
            **self._surface(item),
        )

    def _surface(self, item: Item) -> dict[str, Any]:
        pbr, older = item.child("pbrMetallicRoughness"), item.extension("KHR_materials_pbrSpecularGlossiness")
        has_own = "baseColorFactor" in pbr or "baseColorTexture" in pbr  # the author's own conversion
        if "KHR_materials_pbrSpecularGlossiness" in item.child("extensions") and not has_own:
            return as_metallic_roughness(
                older.numbers("diffuseFactor", _WHITE),
                (*older.numbers("specularFactor", (1, 1, 1)), older.number("glossinessFactor", 1)),
                self._texture(older.child("diffuseTexture")),
                self._texture(older.child("specularGlossinessTexture")),
            )
        return {
            "base_color": pbr.numbers("baseColorFactor", _WHITE),
            "base_color_map": self._texture(pbr.child("baseColorTexture")),
            "metallic": _fraction(pbr.number("metallicFactor", 1)),
            "roughness": _fraction(pbr.number("roughnessFactor", 1)),
            "metallic_roughness_map": self._texture(pbr.child("metallicRoughnessTexture")),
        }

    def _texture(self, use: Item) -> Texture | None:
        if "index" not in use:
            return None
        texture = use.follow("index", self.root.children("textures"))
        extensions = texture.child("extensions")
        holder = next((item for item in (texture, *map(extensions.child, extensions.values)) if "source" in item), None)
        if holder is None:
            return None
        source = holder.follow("source", self.root.children("images"))
        if source not in self._images:
            self._images[source] = self._image(source)
        if (image := self._images[source]) is None:
            return None
        transform = use.extension("KHR_texture_transform")
        return Texture(
            image,
            _sampler(texture.follow("sampler", self.root.children("samplers"))) if "sampler" in texture else Sampler(),
            uv_set=transform.integer("texCoord", use.integer("texCoord", 0)),
            offset=transform.numbers("offset", (0, 0)),
            rotation=transform.number("rotation", 0),
            scale=transform.numbers("scale", (1, 1)),
        )

    def _image(self, source: Item) -> Image | None:
        """A picture that is missing or unreadable only warns; a URI that is not allowed is an error."""
        file = self.container.locate(source) if "uri" in source else None
        view = None if "uri" in source else source.follow("bufferView", self.root.children("bufferViews"))
        embedded = self.container.view(view) if view else b""
        self.container.spend(len(embedded))
        try:
            image = Image(file or source.path, bytes(embedded) if view else self.container.fetch(source))
            _ = image.size
        except DataError as error:
            problem = error.problems[0]
            message = f"{source.address}: {problem.message.removeprefix(f'{source.address}: ')}"
            warn(f"{message}; a plain colour is drawn instead", source.path, problem.hint)
            return None
        return image


def _sampler(item: Item) -> Sampler:
    return Sampler(
        wrap_u=_WRAPS.get(item.integer("wrapS", 0), "repeat"),
        wrap_v=_WRAPS.get(item.integer("wrapT", 0), "repeat"),
        nearest=item.values.get("magFilter") == _NEAREST,
    )


def _fraction(value: float) -> float:
    return float(np.clip(value, 0, 1))
