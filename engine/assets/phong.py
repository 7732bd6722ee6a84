"""The older kind of material, which FBX and OBJ have, as a metallic-roughness one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.assets import limits
from engine.assets.images import MAX_IMAGE_BYTES, Image, composite
from engine.assets.material import Material, Texture
from engine.assets.neighbours import search
from engine.core.arrays import Floats
from engine.core.errors import DataError, warn
from engine.core.files import read_bytes

Role: TypeAlias = Literal["color", "opacity", "normal", "emissive", "roughness", "gloss", "metallic", "occlusion"]

SMOOTHEST = 0.1
HEIGHTS = "a bump map of heights"


class Pictures:
    """A model's pictures, each read once. One that is missing or unreadable only warns."""

    def __init__(self, budget: limits.Budget) -> None:
        self._budget = budget
        self._known: dict[object, Image | None] = {}

    def named(self, *written: str, beside: Path | None = None) -> Image | None:
        def read() -> Image:
            path = search(self._budget.path, *written, beside=beside)
            return self._once(path, lambda: Image(path, read_bytes(path, MAX_IMAGE_BYTES)))

        return self._tolerating((written, beside), read)

    def embedded(self, key: object, content: Callable[[], bytes]) -> Image | None:
        return self._tolerating(key, lambda: self._once(key, lambda: Image(self._budget.path, content())))

    def _once(self, key: object, make: Callable[[], Image]) -> Image:
        if not (image := self._known.get(key)):
            _ = (image := make()).size
            self._known[key] = image
            self._budget.spent += len(image.encoded)
        return image

    def _tolerating(self, key: object, read: Callable[[], Image]) -> Image | None:
        if key not in self._known:
            try:
                self._known[key] = read()
            except DataError as error:
                problem, self._known[key] = error.problems[0], None
                is_other = problem.location and problem.location.path != self._budget.path
                message = f"{problem.location}: {problem.message}" if is_other else f"a texture: {problem.message}"
                warn(f"{message}; a plain colour is drawn instead", self._budget.path, problem.hint)
            self._budget.spend(0)
        return self._known[key]


def converted(
    name: str,
    maps: Mapping[Role, Texture],
    color: Sequence[float],
    opacity: float,
    roughness: float,
    metallic: float,
    emissive: Sequence[float],
) -> Material:
    """A map takes the place of its value. One for opacity cuts out, since hair and leaves must still cast shadows."""
    red, green, blue = (1.0, 1.0, 1.0) if "color" in maps else np.clip(color, 0, 1).tolist()
    glow = np.ones(3) if "emissive" in maps and not any(emissive) else np.maximum(emissive, 0)
    opacity, strength = 1.0 if "opacity" in maps else min(max(opacity, 0.0), 1.0), max(float(glow.max()), 1.0)
    smooth = maps.get("roughness") or maps.get("gloss")
    return Material(
        name=name,
        base_color=(red, green, blue, opacity),
        metallic=1.0 if "metallic" in maps else min(max(metallic, 0.0), 1.0),
        roughness=1.0 if smooth else min(max(roughness, SMOOTHEST), 1.0),
        emissive=tuple((glow / strength).tolist()),
        emissive_strength=strength,
        base_color_map=_with_opacity(maps.get("color"), maps.get("opacity")),
        metallic_roughness_map=_packed(
            _from_roughness if "roughness" in maps or not smooth else _from_gloss, smooth, maps.get("metallic")
        ),
        normal_map=maps.get("normal"),
        occlusion_map=maps.get("occlusion"),
        emissive_map=maps.get("emissive"),
        alpha_mode="mask" if "opacity" in maps else "blend" if opacity < 1 else "opaque",
    )


def placed_texture(image: Image, offset: Sequence[float], scale: Sequence[float], radians: float = 0.0) -> Texture:
    """From a placing in which v runs upward."""
    corner = offset[0] - np.sin(radians) * scale[1], 1 - offset[1] - np.cos(radians) * scale[1]
    return Texture(image, offset=(float(corner[0]), float(corner[1])), rotation=radians, scale=(scale[0], scale[1]))


def holds_heights(bump: Texture) -> bool:
    """A bump map was meant to be grey, but most exporters put a normal map in its place."""
    return bool(np.ptp(bump.image.pixels[::8, ::8, :3], axis=-1).mean() < 8)


def _with_opacity(color: Texture | None, opacity: Texture | None) -> Texture | None:
    if opacity is None or (color and color.image is opacity.image):
        return color
    return _packed(_cut_by_alpha if opacity.image.has_alpha else _cut_by_grey, color, opacity)


def _packed(mix: Callable[..., list[ArrayLike]], first: Texture | None, second: Texture | None) -> Texture | None:
    placed = first or second
    return placed and replace(placed, image=composite(mix, [each.image if each else None for each in (first, second)]))


def _cut_by_alpha(color: Floats, opacity: Floats) -> list[ArrayLike]:
    """A grey picture may have been saved with an alpha that says nothing, and a coloured one is no measure."""
    is_grey = (opacity[..., 0] == opacity[..., 1]) & (opacity[..., 0] == opacity[..., 2])
    return [*np.moveaxis(color[..., :3], -1, 0), opacity[..., 3] * np.where(is_grey, opacity[..., 0], 1)]


def _cut_by_grey(color: Floats, opacity: Floats) -> list[ArrayLike]:
    return [*np.moveaxis(color[..., :3], -1, 0), opacity[..., 0]]


def _from_roughness(roughness: Floats, metallic: Floats) -> list[ArrayLike]:
    return [1, roughness[..., 1], metallic[..., 2], 1]


def _from_gloss(gloss: Floats, metallic: Floats) -> list[ArrayLike]:
    return [1, 1 - gloss[..., 1], metallic[..., 2], 1]
