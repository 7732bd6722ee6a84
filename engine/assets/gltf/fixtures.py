"""The lights, cameras and custom properties on glTF's nodes."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from engine.assets.fixtures import Lamp, Lens
from engine.assets.gltf.document import Item

LIGHTS_EXTENSION = "KHR_lights_punctual"

_KINDS: dict[str, Literal["point", "spot", "sun"]] = {"POINT": "point", "SPOT": "spot", "DIRECTIONAL": "sun"}
_LUMENS_PER_WATT = 683.0
_LEAST_IN_LUMENS = {False: 200.0, True: 50.0}
"""Blender's lamps are in lumens unless it is told otherwise; a brighter one than this, in candela or lux, must be."""
_BRIGHTEST = {False: 25.0, True: 1.5}
"""For a lamp and for a sun. The first is what Blender's default lamp shows."""


def read_lamps(root: Item, nodes: Mapping[int, Item]) -> dict[int, Lamp]:
    """`nodes`, and the result, are by the skeleton's index."""
    known = root.extension(LIGHTS_EXTENSION).children("lights")
    uses = {node: item.extension(LIGHTS_EXTENSION) for node, item in nodes.items() if "extensions" in item}
    lights = {node: use.follow("light", known) for node, use in uses.items() if "light" in use}
    if not lights:
        return {}
    exposures = _exposures(root, list(lights.values()))
    return {node: _lamp(light, exposures[_is_sun(light)]) for node, light in lights.items()}


def read_lenses(root: Item, nodes: Mapping[int, Item]) -> dict[int, Lens]:
    cameras = root.children("cameras")
    return {node: _lens(item.follow("camera", cameras)) for node, item in nodes.items() if "camera" in item}


def read_properties(nodes: Mapping[int, Item]) -> dict[int, dict[str, Any]]:
    extras = {node: item.values.get("extras") for node, item in nodes.items()}
    return {node: values for node, values in extras.items() if values and isinstance(values, dict)}


def _is_sun(light: Item) -> bool:
    return light.choice("type", _KINDS) == "sun"


def _exposures(root: Item, lights: list[Item]) -> dict[bool, float]:
    """For lamps and for suns. A file holds no exposure: follow Blender's, or else keep the brightest in range."""
    brightest = {
        is_sun: max([1e-9, *(light.number("intensity", 1) for light in lights if _is_sun(light) == is_sun)])
        for is_sun in (False, True)
    }
    is_blender = "blender" in str(root.child("asset").values.get("generator")).lower()
    if is_blender and any(brightest[kind] > least for kind, least in _LEAST_IN_LUMENS.items()):
        return dict.fromkeys(brightest, 1 / (math.pi * _LUMENS_PER_WATT))
    return {kind: min(1 / math.pi, most / brightest[kind]) for kind, most in _BRIGHTEST.items()}


def _lamp(light: Item, exposure: float) -> Lamp:
    spot = light.child("spot")
    inner, outer = spot.number("innerConeAngle", 0), spot.number("outerConeAngle", math.pi / 4)
    return Lamp(
        kind=light.choice("type", _KINDS),
        color=light.numbers("color", (1, 1, 1)),
        intensity=max(light.number("intensity", 1), 0) * exposure,
        range=max(light.number("range", 0), 0) or None,
        cone=(2 * math.degrees(inner), 2 * math.degrees(outer)),
    )


def _lens(camera: Item) -> Lens:
    if "perspective" not in camera:
        return Lens(None)
    lens = camera.child("perspective")
    return Lens(math.degrees(lens.number("yfov", 1)), lens.number("znear", 0) or None, lens.number("zfar", 0) or None)
