"""Carving a ball out of a solid 256 cubed volume, re-meshing included."""

import time
from collections.abc import Iterator

import numpy as np

from engine.scene.simulation import Simulation
from engine.visuals.mesh import Mesh
from engine.voxels.voxels import Voxels
from tools.bench.measure import Inputs, Result, UnequalWorkError

RADIUS = 8
"""Cells."""


def run(inputs: Inputs) -> Iterator[Result]:
    for style in ("blocks", "smooth"):
        times = carve_times(smooth=style == "smooth")
        name = f"Carve of radius {RADIUS} in 256 cubed voxels, with re-meshing ({style})"
        yield Result(name, float(np.median(times)), "ms", target=4, goal="at most")


def carve_times(smooth: bool) -> list[float]:
    """Each ball is in fresh rock, at its own offset from the chunks."""
    scene = f"entities: {{rock: {{voxels: {{cell: 1, smooth: {smooth}, steps: {{box: 256}}}}}}}}"
    places = (np.argwhere(np.ones((4, 4, 4))) - 2) * 48 + np.random.default_rng(0).uniform(0, 16, (64, 3))
    with Simulation.from_yaml(scene) as simulation:
        voxels, mesh, times = simulation["rock"][Voxels], simulation["rock"][Mesh], []
        for place in places:
            pieces, began = len(mesh.pieces), time.process_time()
            voxels.carve(place, sphere=RADIUS)
            times.append((time.process_time() - began) * 1000)
            if len(mesh.pieces) <= pieces:
                raise UnequalWorkError("a carve left no new surface")
        if not np.isclose(256**3 - voxels.count(), len(places) * 4 / 3 * np.pi * RADIUS**3, rtol=0.01):
            raise UnequalWorkError("the carves did not take out the volume of their balls")
    return times
