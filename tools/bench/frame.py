"""A drawn frame of terrain, 200 skinned characters and sun shadows, beside Panda3D with simplepbr."""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from engine import Simulation
from engine.app.offscreen import screenshot, studio
from engine.core.arrays import Pixels
from engine.platform.context import GraphicsError
from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError, run_peer

SETUP: dict[str, Any] = {
    "size": [1280, 720],
    "eye": [0, 9, 26],
    "fov": 45,
    "sun": [-0.5, -0.7, -0.5],
    "shadow_size": 2048,
    "extent": 80,
    "places": [[(number % 20 - 9.5) * 1.5, (number // 20 - 4.5) * 1.5] for number in range(200)],
    "clip": "Walk_Loop",
    "frames": 8,
}
_PEER = "Panda3D with simplepbr"
_SAMPLES = 129
_LEAST_OVERLAP = 0.6


def run(inputs: Inputs) -> Iterator[Result]:
    model = inputs.file("corpus/gltf/Mannequin.glb")
    try:
        renderer = studio().renderer.gpu.driver.name
    except GraphicsError as error:
        raise UnavailableError(str(error)) from None
    x, z = np.meshgrid(*[np.linspace(-40, 40, _SAMPLES)] * 2)
    heights = np.clip(np.hypot(x, z) - 20, 0, None) * 0.1 * (1 + np.sin(x / 3) * np.cos(z / 4))
    with tempfile.TemporaryDirectory() as folder:
        setup, picture = Path(folder, "setup.json"), Path(folder, "peer.png")
        setup.write_text(json.dumps(SETUP | {"heights": heights.tolist(), "model": str(model)}))
        peer = json.loads(run_peer(Path(__file__).with_name("frame_panda3d.py"), setup, picture)[-1])
        with Image.open(picture) as image:
            theirs = np.asarray(image.convert("RGB"))
    if peer["renderer"] != renderer:
        raise UnequalWorkError(f"Panda3D drew on {peer['renderer']}, and we on {renderer}")
    times, ours = _draw(model, heights.tolist())
    _check_same_crowd(ours, theirs)
    (cpu, wall), (their_cpu, their_wall) = (1000 * np.min(each, axis=0) for each in (times, peer["times"]))
    name = "Drawn frame at 1280x720: terrain, 200 Mannequins, shadows"
    yield Result(name, float(cpu), "ms", _PEER, float(their_cpu), target=2)
    yield Result("The same by the wall clock, with the driver's threads", float(wall), "ms", _PEER, float(their_wall))


def _draw(model: Path, heights: list[list[float]]) -> tuple[list[tuple[float, float]], Pixels]:
    """Each frame's seconds of CPU time and of the wall clock, and the last picture."""
    walker: dict[str, Any] = {"model": str(model), "animator": {"graph": {"root": SETUP["clip"]}}}
    entities: dict[str, Any] = {
        f"walker{n}": walker | {"transform": {"position": [x, 0, z]}} for n, (x, z) in enumerate(SETUP["places"])
    }
    entities["ground"] = {
        "terrain": {"size": [SETUP["extent"]] * 2, "heights": heights},
        "material": {"color": [0, 0.6, 0]},
    }
    entities["camera"] = {
        "transform": {"position": SETUP["eye"], "look_at": [0, 0, 0]},
        "camera": {"fov": SETUP["fov"]},
    }
    render = {
        "quality": "high",
        "antialias": "none",
        "bloom": 0,
        "lod_error": 0,  # Panda3D does not simplify meshes, so neither do we
        "soft_shadows": False,
        "shadow_distance": 60,
        "shadow_cascades": 1,
        "shadow_size": SETUP["shadow_size"],
    }
    environment = {"background": "#000000", "sun": {"direction": SETUP["sun"]}}
    overrides = {"entities": entities, "render": render, "environment": environment}
    with Simulation.from_yaml("entities:", overrides=overrides) as simulation:
        times = []
        for _ in range(SETUP["frames"]):
            cpu, wall = time.process_time(), time.perf_counter()
            simulation.step()
            picture = screenshot(simulation, tuple(SETUP["size"]))
            times.append((time.process_time() - cpu, time.perf_counter() - wall))
    return times, picture


def _check_same_crowd(ours: Pixels, theirs: Pixels) -> None:
    """The ground is green and the sky black, so whatever is more red or blue than green is a character."""
    a, b = (np.maximum(picture[..., 0], picture[..., 2]) > picture[..., 1] for picture in (ours, theirs))
    if (overlap := (a & b).sum() / ((a | b).sum() + 1)) < _LEAST_OVERLAP:
        raise UnequalWorkError(f"the two crowds share only {overlap:.0%} of their pixels")
