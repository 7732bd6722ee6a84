"""A forested valley made of generated files, for measuring the renderer and for its pictures."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from engine.core.arrays import Floats
from engine.core.color import to_linear
from engine.render.noise import tiling_noise
from tools.art import gltf
from tools.art.mesh import Mesh, join, smooth_normals

SIZE = 600
SAMPLES = 513


def valley(folder: Path, trees: int, tufts: int = 0) -> dict[str, Any]:
    """Writes the files into `folder`, and returns the scene as overrides."""
    _write_files(folder)
    ground = str(folder / "ground.png")
    layers = [
        {"color": "#86a552", "texture": ground, "tile": 5},
        {"color": "#b3a478", "texture": ground, "tile": 9, "height": [38, 1000], "height_blend": 14, "ragged": 0.5},
        {"color": "#948e88", "texture": ground, "tile": 14, "slope": [36, 90], "ragged": 0.7},
        {"color": "#ffffff", "height": [75, 1000], "slope": [0, 48], "height_blend": 5, "ragged": 1.2},
    ]
    pines = {"model": str(folder / "pine.glb"), "count": trees, "slope": [0, 34], "height": [3.5, 60], "sway": 0.04}
    grass = {"model": str(folder / "tuft.glb"), "count": tufts, "area": [120, 120], "distance": 40, "sway": 0.5}
    return {
        "environment": {"sun": {"direction": [0.75, -0.42, -0.3], "intensity": 1.4}, "fog": {"density": 0.0012}},
        "entities": {
            "land": {
                "terrain": {"heightmap": str(folder / "valley.tif"), "size": [SIZE, SIZE]},
                "material": {"layers": layers},
            },
            "pines": {"scatter": pines | {"trunk_radius": 0.25, "scale": [0.6, 1.3], "distance": 420}},
            "grass": {"scatter": grass | {"align": 0.7}, "material": {"casts_shadows": False}},
            "camera": {"transform": {"position": [2, "ground+2.6", 22], "look_at": [0, "ground+2.5", 0]}, "camera": {}},
        },
    }


def _write_files(folder: Path) -> None:
    x, z = np.meshgrid(*[np.linspace(-1, 1, SAMPLES)] * 2)
    hills = np.pad(tiling_noise(SAMPLES - 1, longest=170, falloff=2.3), (0, 1), mode="wrap")
    walls = np.clip(np.hypot(x + 0.08 * np.sin(5 * z), 0.6 * z), 0, 1) ** 1.6
    Image.fromarray((walls * (125 + 19 * hills) + 0.5 * hills + 1).astype(np.float32)).save(folder / "valley.tif")
    grain = tiling_noise(256, longest=70, falloff=1.15)
    Image.fromarray(np.clip(220 + 13 * grain, 0, 255).astype(np.uint8)).save(folder / "ground.png")
    tiers = [_spire(1.9 - 0.36 * i, 1.3 + 1.25 * i, 2.6, 9, (0.15, 0.33 + 0.02 * i, 0.2)) for i in range(4)]
    pine = join([_spire(0.26, -0.5, 5, 5, (0.36, 0.26, 0.19)), *tiers])
    (folder / "pine.glb").write_bytes(gltf.encode([gltf.Part("pine", pine)]))
    (folder / "tuft.glb").write_bytes(gltf.encode([gltf.Part("tuft", _tuft())]))


def _spire(radius: float, base: float, height: float, sides: int, color: tuple[float, ...]) -> Mesh:
    """A cone with a hollow underside."""
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False) + base
    rim = np.column_stack([radius * np.sin(turn), np.full(sides, base), radius * np.cos(turn)])
    positions = np.vstack([rim, (0, base + height, 0), (0, base + 0.1 * height, 0)])
    here, after = np.arange(sides), (np.arange(sides) + 1) % sides
    faces = np.vstack(
        [np.column_stack([here, after, here * 0 + sides]), np.column_stack([after, here, here * 0 + sides + 1])]
    )
    return _mesh(positions, faces, smooth_normals(positions, faces), np.tile(color, (len(positions), 1)))


def _tuft() -> Mesh:
    """Blades with a face on each side, lit as the ground under them is."""
    random = np.random.default_rng(2)
    roots, across, lean = random.uniform(-1, 1, (3, 7, 3)) * (1, 0, 1)
    corners = [0.3 * roots - 0.05 * across, 0.3 * roots + 0.05 * across, 0.4 * roots + 0.1 * lean + (0, 0.35, 0)]
    positions, faces = np.stack(corners, axis=1).reshape(-1, 3), np.arange(21).reshape(-1, 3)
    colors = np.tile([(0.42, 0.53, 0.26), (0.42, 0.53, 0.26), (0.62, 0.7, 0.35)], (7, 1))
    return _mesh(positions, np.vstack([faces, faces[:, ::-1]]), np.tile((0.0, 1.0, 0.0), (21, 1)), colors)


def _mesh(positions: Floats, faces: Any, normals: Floats, srgb: Floats) -> Mesh:
    return Mesh(positions=positions, faces=faces, normals=normals, colors=to_linear(srgb))
