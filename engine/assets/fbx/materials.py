"""FBX's Lambert and Phong materials, and the physical ones of Maya and 3ds Max, with their textures."""

import math
from collections.abc import Sequence
from dataclasses import replace

from engine.assets.fbx.objects import Document, FbxObject, Properties
from engine.assets.images import Image
from engine.assets.material import DRAWN_UV_SETS, Material, Sampler, Texture, Wrap
from engine.assets.phong import HEIGHTS, Pictures, Role, converted, holds_heights, placed_texture
from engine.assets.text import as_text

_NAMES: dict[Role, str] = {
    "color": "diffusecolor diffuse basecolor base_color base_color_map tex_color_map",
    "opacity": "transparentcolor transparencyfactor opacity opacity_map cutout_map",
    "normal": "normalmap normalcamera bump bump_map norm_map tex_normal_map",
    "emissive": "emissivecolor emissioncolor emit_color_map tex_emissive_map",
    "roughness": "specularroughness roughness roughness_map tex_roughness_map",
    "gloss": "shininessexponent shininess glossiness_map",
    "metallic": "metalness metallic metalness_map tex_metallic_map",
    "occlusion": "ao_map tex_ao_map",
}
"""The last part of a property's name, as in `Maya|TEX_color_map`, in lower case."""
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_BLENDER_ROLES: dict[str, Role] = {**_ROLES, "shininessexponent": "roughness", "reflectionfactor": "metallic"}
_UNSEEN = ("ambientcolor", "tex_brdf_lut", "tex_global_diffuse_cube", "tex_global_specular_cube")
_WRAPS: tuple[Wrap, Wrap] = ("repeat", "clamp")
_BLACK, _GREY = (0.0, 0.0, 0.0), (0.8, 0.8, 0.8)
_MAX_LAYERING = 8


class Materials:
    """Reads each once, when a mesh first needs it."""

    def __init__(self, document: Document) -> None:
        self._document, self._pictures = document, Pictures(document.budget)
        self._known: dict[tuple[FbxObject, tuple[str, ...]], Material] = {}
        holders = (video for video in document.all(b"Video") if _has_content(video))
        self._embedded = {name: video for video in holders for name in _file_names(video) if name}
        """A picture that is used twice is embedded once."""

    def of(self, source: FbxObject, uv_sets: tuple[str, ...]) -> Material:
        key = source, uv_sets if len(uv_sets) > 1 else ()
        if key not in self._known:
            self._known[key] = self._material(*key)
        return self._known[key]

    def _material(self, source: FbxObject, uv_sets: tuple[str, ...]) -> Material:
        table, is_blender = source.properties, self._document.is_from_blender
        physical = {_last_part(name): name for name in table.own if b"|" in name}

        def given(role: Role, default: Sequence[float]) -> Sequence[float]:
            names = (physical[name] for name in _NAMES[role].split() if name in physical and "map" not in name)
            return next((table.numbers(name, tuple(default)) for name in names), default)

        is_matte = source.record.text(b"ShadingModel").lower() == "lambert"
        shininess = table.number(b"ShininessExponent", table.number(b"Shininess", 20))
        return converted(
            source.name,
            self._maps(source, uv_sets),
            given("color", _scaled(table, b"Diffuse", _GREY)),
            _opacity(table),
            given("roughness", [1.0 if is_matte else 1 - math.sqrt(max(shininess, 0)) / 10])[0],
            given("metallic", [table.number(b"ReflectionFactor", 0) if is_blender else 0.0])[0],
            _scaled(table, b"Emissive", _BLACK),
        )

    def _maps(self, source: FbxObject, uv_sets: tuple[str, ...]) -> dict[Role, Texture]:
        roles, maps = _BLENDER_ROLES if self._document.is_from_blender else _ROLES, {}
        for each, fed in source.sources:
            if each.kind in (b"Texture", b"LayeredTexture") and (name := _last_part(fed)) not in _UNSEEN:
                if name not in roles:
                    self._document.undrawn.append(f"a texture for `{as_text(fed)[:60]}`")
                elif roles[name] not in maps and (texture := self._texture(each, uv_sets)):
                    if name.startswith("bump") and holds_heights(texture):
                        self._document.undrawn.append(HEIGHTS)
                    else:
                        maps[roles[name]] = texture
        return maps

    def _texture(self, source: FbxObject, uv_sets: tuple[str, ...]) -> Texture | None:
        for _ in range(_MAX_LAYERING):
            if not (inner := source.attached(b"Texture") + source.attached(b"LayeredTexture")):
                break
            self._document.undrawn += ["a layered texture, past its first layer"] * (len(inner) > 1)
            source = inner[0]
        if not (image := self._image(source)):
            return None
        table = source.properties
        turn = math.radians(table.numbers(b"Rotation", _BLACK)[2])
        texture = placed_texture(
            image, table.numbers(b"Translation", _BLACK), table.numbers(b"Scaling", (1, 1, 1)), turn
        )
        uv_set = uv_sets.index(name) if (name := table.text(b"UVSet")) in uv_sets else 0
        self._document.undrawn += ["a texture on a third UV set"] * (uv_set >= DRAWN_UV_SETS)
        wraps = (_WRAPS[table.number(name, 0) == 1] for name in (b"WrapModeU", b"WrapModeV"))
        return replace(texture, uv_set=uv_set, sampler=Sampler(next(wraps), next(wraps)))

    def _image(self, texture: FbxObject) -> Image | None:
        videos = texture.attached(b"Video")[:1]
        names = [name for holder in (texture, *videos) for name in _file_names(holder) if name]
        holders = [*filter(_has_content, videos), *(self._embedded[name] for name in names if name in self._embedded)]
        if holders:
            return self._pictures.embedded(holders[0], holders[0].record.by_name[b"Content"].content)
        return self._pictures.named(*dict.fromkeys(names)) if names else None


def _last_part(name: bytes) -> str:
    return as_text(name).rpartition("|")[2].lower()


def _file_names(holder: FbxObject) -> list[str]:
    return [holder.record.text(name) for name in (b"RelativeFilename", b"FileName", b"Filename")]


def _has_content(video: FbxObject) -> bool:
    return (content := video.record.by_name.get(b"Content")) is not None and any(content.values)


def _scaled(table: Properties, name: bytes, default: tuple[float, ...]) -> list[float]:
    return [channel * table.number(name + b"Factor", 1) for channel in table.numbers(name + b"Color", default)]


def _opacity(table: Properties) -> float:
    """Some exporters mean "opaque" by a factor and a colour that are both 1."""
    if b"Opacity" in table.own:
        return table.number(b"Opacity", 1)
    return 1 - table.number(b"TransparencyFactor", 0) * sum(table.numbers(b"TransparentColor", _BLACK)) / 3 or 1.0
