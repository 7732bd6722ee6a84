"""For tests that draw: `needs_gl`, and narrow scenes."""

import os

import numpy as np
import pytest
from PIL import Image

from engine.app.offscreen import screenshot, studio
from engine.core.color import to_linear
from engine.platform.context import GraphicsError
from engine.scene.simulation import Simulation


def _why_not():
    try:
        studio()
    except GraphicsError as error:
        return str(error).splitlines()[0]
    return ""


_REASON = _why_not()

# In CI the tests run regardless, and fail with the message that says what to install.
needs_gl = pytest.mark.skipif(bool(_REASON) and not os.environ.get("CI"), reason=_REASON)
IS_LLVMPIPE = not _REASON and "llvmpipe" in studio().renderer.gpu.driver.name


def scene(entities, render=None, environment=None, folder="."):
    """Plain by default: black behind, no anti-aliasing or tone mapping, and a camera at the origin with a fov of 90."""
    overrides = {
        "render": {"antialias": "none", "tonemap": "none", "shadow_cascades": 0} | (render or {}),
        "environment": {"background": "#000000"} | (environment or {}),
        "entities": {"camera": {"camera": {"fov": 90}}} | entities,
    }
    return Simulation.from_yaml("entities:", overrides=overrides, folder=folder)


def light(picture):
    """An 8-bit sRGB picture as linear light."""
    return to_linear(picture / 255)


def middle(sim, size=33):
    """The linear light of the pixel that lies on the camera's axis."""
    return light(screenshot(sim, (size, size)))[size // 2, size // 2]


def wall(material, z=-1, size=(2, 2)):
    """A plane that faces the camera. By default it fills a square picture exactly."""
    placed = {"position": [0, 0, z], "rotation": [90, 0, 0]}
    return {"transform": placed, "shape": {"plane": list(size)}, "material": material}


def png(folder, pixels, name="picture.png"):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(folder / name)
    return str(folder / name)
