"""Texture filters and anti-aliasing modes, each against a 64-sample reference: `python -m tools.figures.sampling`."""

from functools import partial
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from engine.core.arrays import Pixels
from engine.scene.simulation import Simulation
from engine.testing import contact_sheet, save_picture, screenshot
from tools.bench.measure import cpu_milliseconds
from tools.figures import IMAGES

SIZE = (480, 270)
FILTERS = ("nearest", "bilinear", "mipmap", "trilinear", *(f"anisotropic{taps}" for taps in (2, 4, 8, 16)))
MODES = ("none", "fxaa", "msaa4", "ssaa4", "rgss4", "rgss8", "ssaa16", "rgss16")

_FLOOR = """
render: {antialias: none, tonemap: none}
environment: {background: "#808080"}
entities:
  floor: {shape: {plane: [400, 400]}, material: {texture: checker, tiling: 200, unlit: true}}
  camera: {transform: {position: [0.3, 1, 0], look_at: [2, 0, -8]}, camera: {fov: 50}}
"""


def floor(filter: str, antialias: str = "none") -> Simulation:
    """A chequered plane at a grazing angle."""
    return Simulation.from_yaml(
        _FLOOR, overrides={"entities.floor.material.filter": filter, "render.antialias": antialias}
    )


def bars(antialias: Any) -> Simulation:
    """White bars on black, most of them close to level or upright, where stairs show most."""
    entities: dict[str, Any] = {"camera": {"transform": {"position": [0, 0, 2]}, "camera": {}}}
    for roll in (2, 9, 30, 62, 84, 93, 125, 174):
        placed = {"rotation": [0, 0, roll]}
        entities[f"bar{roll}"] = {"transform": placed, "shape": {"box": [5, 0.07, 1e-4]}, "material": {"unlit": True}}
    render = {"antialias": antialias, "tonemap": "none"}
    return Simulation.from_yaml(
        'environment: {background: "#000000"}', overrides={"render": render, "entities": entities}
    )


def error(picture: Pixels, reference: Pixels) -> float:
    """The root mean square, in 8-bit sRGB levels."""
    return float(np.sqrt(np.mean((picture.astype(float) - reference) ** 2)))


def compare(
    scenes: dict[str, Simulation], reference: Simulation, crop: tuple[slice, slice], zoom: int, name: str
) -> None:
    """Print each scene's error and cost, and save the same part of each side by side."""
    truth, tiles = screenshot(reference, SIZE), []
    for label, sim in scenes.items():
        picture, cost = screenshot(sim, SIZE), cpu_milliseconds(partial(screenshot, sim, SIZE), repeats=1)
        print(f"| `{label}` | {error(picture, truth):.1f} | {cost:.0f} ms |")
        tiles.append(_labelled(picture[crop], zoom, label))
    save_picture(contact_sheet([*tiles, _labelled(truth[crop], zoom, "reference")], 3), IMAGES / name)


def _labelled(pixels: Pixels, zoom: int, label: str) -> Pixels:
    tile = Image.fromarray(
        np.pad(pixels.repeat(zoom, 0).repeat(zoom, 1), ((16, 2), (2, 2), (0, 0)), constant_values=255)
    )
    ImageDraw.Draw(tile).text((4, 2), label, fill="black")
    return np.asarray(tile)


def main() -> None:
    compare(
        {name: floor(name) for name in FILTERS}, floor("nearest", "ssaa64"), np.s_[95:155, 180:320], 2, "filters.png"
    )
    compare({mode: bars(mode) for mode in MODES}, bars("ssaa64"), np.s_[105:140, 280:350], 4, "antialiasing.png")


if __name__ == "__main__":
    main()
