"""Specular-glossiness as metallic-roughness: the metalness and base colour that reflect as much light."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.assets.images import composite
from engine.assets.material import Texture
from engine.core.arrays import Floats
from engine.core.color import to_linear, to_srgb

DIELECTRIC = 0.04
"""What anything but a metal reflects head on."""

_LUMINANCE = np.array([0.299, 0.587, 0.114], np.float32)


def as_metallic_roughness(
    diffuse: tuple[float, ...], specular: tuple[float, ...], diffuse_map: Texture | None, specular_map: Texture | None
) -> dict[str, Any]:
    """The fields of a `Material`. The fourth number of `specular`, and of its map, is glossiness."""
    color, metallic = _solve(np.clip(diffuse[:3], 0, 1), np.clip(specular[:3], 0, 1))
    roughness = float(np.clip(1 - specular[3], 0, 1))
    if specular_map is None and (diffuse_map is None or max(specular[:3]) <= DIELECTRIC):
        base_color = diffuse if diffuse_map else (*color.tolist(), diffuse[3])
        plain = {"metallic": float(metallic[0]), "roughness": roughness}
        return {"base_color": base_color, "base_color_map": diffuse_map, **plain}

    def solved(diffuses: Floats, speculars: Floats) -> tuple[Floats, Floats]:
        return _solve(_tinted(diffuses, diffuse), _tinted(speculars, specular))

    def base(diffuses: Floats, speculars: Floats) -> list[ArrayLike]:
        return [*np.moveaxis(to_srgb(solved(diffuses, speculars)[0]), -1, 0), diffuses[..., 3]]

    def surface(diffuses: Floats, speculars: Floats) -> list[ArrayLike]:
        return [1, 1 - speculars[..., 3] * specular[3], solved(diffuses, speculars)[1][..., 0], 1]

    placed, images = diffuse_map or specular_map, [each.image if each else None for each in (diffuse_map, specular_map)]
    assert placed is not None
    return {
        "base_color": (1.0, 1.0, 1.0, diffuse[3]),
        "base_color_map": replace(placed, image=composite(base, images, (diffuse, specular))),
        "metallic_roughness_map": replace(placed, image=composite(surface, images, (diffuse, specular))),
    }


def _tinted(texels: Floats, factor: tuple[float, ...]) -> Floats:
    return np.asarray(to_linear(texels[..., :3]) * np.clip(factor[:3], 0, 1).astype(np.float32))


def _solve(diffuse: Floats, specular: Floats) -> tuple[Floats, Floats]:
    """Base colour [..., 3] and metalness m [..., 1], from these two, of which the colour is eliminated:

    diffuse (1 - max(specular)) = colour (1 - DIELECTRIC) (1 - m), and specular = DIELECTRIC (1 - m) + colour m.
    """
    scattered = diffuse * (1 - specular.max(axis=-1, keepdims=True)) / (1 - DIELECTRIC)
    matte, shine = (np.sqrt(each**2 @ _LUMINANCE)[..., None] for each in (scattered, specular))
    b, c = matte + shine - 2 * DIELECTRIC, DIELECTRIC - shine
    root = (np.sqrt(np.maximum(b * b - 4 * DIELECTRIC * c, 0)) - b) / (2 * DIELECTRIC)
    metallic = np.where(shine < DIELECTRIC, 0, np.clip(root, 0, 1))
    if_matte = scattered / np.maximum(1 - metallic, 1e-4)
    if_metal = (specular - DIELECTRIC * (1 - metallic)) / np.maximum(metallic, 1e-4)
    return np.clip(if_matte + (if_metal - if_matte) * metallic**2, 0, 1), metallic
