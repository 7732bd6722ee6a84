"""The valley's files, by their paths under data/."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image

from engine.core.arrays import Floats
from engine.core.color import to_srgb
from tools.art import gltf, textures
from tools.art.valley import ground, maps, plan
from tools.art.valley.skyline import skyline

VALLEY: dict[str, Callable[[], bytes]] = {
    "terrain/valley.png": lambda: _png(ground.heights() / plan.HEIGHT, np.uint16),
    "terrain/splat.png": lambda: _png(maps.splat()),
    "terrain/trees.png": lambda: _png(maps.trees()),
    "terrain/plants.png": lambda: _png(maps.plants()),
    "terrain/skyline.glb": lambda: gltf.encode([gltf.Part("skyline", skyline())]),
    "textures/paving.png": lambda: _png(to_srgb(textures.paving())),
    "textures/earth.png": lambda: _png(to_srgb(textures.earth())),
}


def _png(shares: Floats, depth: type[np.uint8 | np.uint16] = np.uint8) -> bytes:
    file = io.BytesIO()
    Image.fromarray(np.round(shares.clip(0, 1) * np.iinfo(depth).max).astype(depth)).save(file, "PNG")
    return file.getvalue()
