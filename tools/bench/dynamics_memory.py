"""Part of `dynamics.py`, in a process of its own: prints the megabytes that bodies add to one with a large terrain.

Rapier itself, the kernels that it takes and all that they allocate are counted.
"""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from engine import Simulation, Transform

SAMPLES, BODIES = 4097, 100
SCENE = """
prefabs:
  crate: {collider: {box: 1}, rigid_body: {}}
entities:
  land: {terrain: {size: [4096, 4096], heightmap: hills.png, height: 60}}
"""


def main() -> None:
    import psutil

    with tempfile.TemporaryDirectory() as folder:
        wave = np.sin(np.arange(SAMPLES, dtype=np.float32) / 60)
        Image.fromarray((32767 * (1 + np.outer(wave, wave))).astype(np.uint16)).save(Path(folder, "hills.png"))
        simulation = Simulation.from_yaml(SCENE, folder=folder)
    simulation.step()
    before = psutil.Process().memory_info().rss
    places = np.random.default_rng(0).uniform(-2000, 2000, (BODIES, 2)).tolist()
    crates = [simulation.world.spawn("crate", position=[x, "ground+2", z]) for x, z in places]
    simulation.step(240)
    if min(crate[Transform].position[1] for crate in crates) < 0:
        raise SystemExit("a body fell through the terrain")
    print((psutil.Process().memory_info().rss - before) / 1e6)


if __name__ == "__main__":
    main()
