"""Short rays over rolling ground, beside Bullet's heightfield in Panda3D."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from engine.core import rotations
from engine.physics.queries import Solids
from engine.scene.simulation import Simulation
from tools.bench.measure import Inputs, Result, UnequalWorkError, best_by_turns, cpu_milliseconds, run_peer

COUNT = 10_000
SIDE = 513
HEIGHT = 40.0
REACH = 10.0
"""Metres, and cells."""
_TOLERANCE = 0.01
_GRAZING_RAYS = 10  # Bullet works in float32, so it may decide a few the other way


def rolling_ground(random: np.random.Generator) -> Image.Image:
    x, z = np.indices((SIDE, SIDE))
    heights = 0.5 + 0.3 * np.sin(x / 41) * np.cos(z / 29) + 0.05 * np.sin(x / 5 + z / 7)
    return Image.fromarray((65535 * (heights + random.uniform(0, 0.005, x.shape))).astype(np.uint16))


def run(inputs: Inputs) -> Iterator[Result]:
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rolling_ground(random).save(folder / "ground.png")
        scene = f"entities: {{ground: {{terrain: {{heightmap: ground.png, height: {HEIGHT}}}}}}}"
        with Simulation.from_yaml(scene, folder=folder) as simulation:
            solids = simulation.world.resource(Solids)
            origins = random.uniform(-240, 240, (COUNT, 3))
            origins[:, 1] = solids.ground_height(origins[:, 0], origins[:, 2]) + 1.5
            angles = random.uniform(0, 2 * np.pi, COUNT)
            directions = rotations.unit(np.stack([np.cos(angles), random.uniform(-0.3, 0, COUNT), np.sin(angles)], -1))
            hits = solids.raycast(origins, directions, REACH)
            np.save(folder / "rays.npy", np.stack([origins, origins + REACH * directions], axis=1))
            ours, theirs = best_by_turns(
                lambda: cpu_milliseconds(lambda: solids.raycast(origins, directions, REACH, hits), repeats=20),
                lambda: float(run_peer(Path(__file__).with_name("terrain_rays_peer.py"), folder, str(HEIGHT))[-1]),
            )
        distances = np.load(folder / "fractions.npy") * REACH
    if (differing := np.count_nonzero(~np.isclose(hits.distance, distances, rtol=0, atol=_TOLERANCE))) > _GRAZING_RAYS:
        raise UnequalWorkError(f"{differing} rays end elsewhere than Bullet's")
    yield Result("10,000 terrain rays of 10 cells", ours, "ms", "Bullet in Panda3D", theirs, target=20)
