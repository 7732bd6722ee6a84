"""MToon, the toon shader of VRM, in versions 0.x and 1.0."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from engine.assets.gltf.document import Item
from engine.assets.material import Texture, Toon
from engine.core.color import to_linear

MTOON_EXTENSION = "VRMC_materials_mtoon"

TextureReader: TypeAlias = Callable[[Item], Texture | None]

_BLEND_WITH_DEPTH = 3
_QUEUE_WITH_DEPTH, _QUEUE = 2501, 3000


def read_mtoon(mtoon: Item, texture: TextureReader) -> tuple[dict[str, Any], list[str]]:
    """The fields of a `Material`, and the features in use that are not drawn."""
    toon = Toon(
        shade_color=mtoon.numbers("shadeColorFactor", (0, 0, 0)),
        shade_map=texture(mtoon.child("shadeMultiplyTexture")),
        shift=mtoon.number("shadingShiftFactor", 0),
        toony=float(np.clip(mtoon.number("shadingToonyFactor", 0.9), 0, 1)),
        rim_color=mtoon.numbers("parametricRimColorFactor", (0, 0, 0)),
        rim_power=mtoon.number("parametricRimFresnelPowerFactor", 5),
        rim_lift=mtoon.number("parametricRimLiftFactor", 0),
    )
    speeds = (f"uvAnimation{kind}SpeedFactor" for kind in ("ScrollX", "ScrollY", "Rotation"))
    features = {
        "outline": mtoon.text("outlineWidthMode", "none") != "none" and mtoon.number("outlineWidthFactor", 0) > 0,
        "UV animation": any(mtoon.number(key, 0) for key in speeds),
        **{key: key in mtoon for key in ("matcapTexture", "rimMultiplyTexture", "shadingShiftTexture")},
    }
    order = {
        "writes_depth": mtoon.flag("transparentWithZWrite"),
        "queue": int(mtoon.number("renderQueueOffsetNumber", 0)),
    }
    return {"toon": toon, **order}, _in_use(features)


def read_old_mtoon(properties: Item, texture: TextureReader) -> tuple[dict[str, Any], list[str]]:
    """The same from one of VRM 0.x's `materialProperties`, whose colours are sRGB."""
    numbers, vectors, maps = (properties.child(f"{kind}Properties") for kind in ("float", "vector", "texture"))
    darkest = numbers.number("_ShadeShift", 0)
    lightest = 1 + (darkest - 1) * numbers.number("_ShadeToony", 0.9)

    def color(key: str, default: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(to_linear(vectors.numbers(key, default)[:3]).tolist())

    toon = Toon(
        shade_color=color("_ShadeColor", (0.97, 0.81, 0.86, 1)),
        shade_map=texture(Item({"index": maps.values.get("_ShadeTexture")}, maps.path, maps.address)),
        shift=-(lightest + darkest) / 2,
        toony=float(np.clip(1 - (lightest - darkest) / 2, 0, 1)),
        rim_color=color("_RimColor", (0, 0, 0, 1)),
        rim_power=numbers.number("_RimFresnelPower", 1),
        rim_lift=numbers.number("_RimLift", 0),
    )
    features = {
        "outline": numbers.number("_OutlineWidthMode", 0) > 0 and numbers.number("_OutlineWidth", 0) > 0,
        "UV animation": any(numbers.number(f"_UvAnim{kind}", 0) for kind in ("ScrollX", "ScrollY", "Rotation")),
        "matcapTexture": "_SphereAdd" in maps,
        "rimMultiplyTexture": "_RimTexture" in maps,
    }
    writes_depth = numbers.number("_BlendMode", 0) == _BLEND_WITH_DEPTH
    usual, queue = _QUEUE_WITH_DEPTH if writes_depth else _QUEUE, int(properties.number("renderQueue", -1))
    offset = queue - usual if queue >= _QUEUE_WITH_DEPTH else 0
    return {"toon": toon, "writes_depth": writes_depth, "queue": offset}, _in_use(features)


def _in_use(features: dict[str, bool]) -> list[str]:
    return [f"MToon's {name}" for name, is_used in features.items() if is_used]
