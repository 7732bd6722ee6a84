"""From loading a figure with a dozen large textures to its first frame, by the wall clock."""

import io
import json
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
import PIL.Image

from engine import Simulation
from engine.platform.context import GraphicsError
from engine.testing import screenshot
from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError

MATERIALS, SIDE = 4, 2048
TITLE = "A figure with a dozen 2048² PNG textures, to its first frame, wall clock"


def run(inputs: Inputs) -> Iterator[Result]:
    yield Result(TITLE, min(islice(turns(inputs), 3)), "ms")


def turns(_: Inputs) -> Iterator[float]:
    """Each loads files that the process has not seen."""
    pictures = list(_pictures())
    with tempfile.TemporaryDirectory() as root:
        for turn in count():
            _write_figure(folder := Path(root, str(turn)), pictures)
            began = time.perf_counter()
            try:
                with Simulation.from_yaml("entities: {figure: {model: figure.gltf}}", folder=folder) as simulation:
                    picture = screenshot(simulation, (160, 90))
            except GraphicsError as error:
                raise UnavailableError(str(error)) from None
            if not (picture[..., 0] > 1.5 * picture[..., 2]).any():
                raise UnequalWorkError("the textures were not drawn")
            yield (time.perf_counter() - began) * 1000


def _pictures() -> Iterator[bytes]:
    """A reddish base, a normal map and a roughness map, blotched and grained so that they pack as painted ones do."""
    random = np.random.default_rng(0)
    for mean in ((200, 70, 40), (128, 128, 230), (128, 180, 20)):
        blotches = PIL.Image.fromarray((mean + random.integers(-16, 16, (64, 64, 3))).astype(np.uint8))
        pixels = np.asarray(blotches.resize((SIDE, SIDE))) + random.integers(0, 3, (SIDE, SIDE, 1), np.uint8)
        PIL.Image.fromarray(pixels).save(stream := io.BytesIO(), "png", compress_level=3)
        yield stream.getvalue()


def _write_figure(folder: Path, pictures: list[bytes]) -> None:
    """A stack of cards, each with three maps of its own."""
    folder.mkdir()
    for number, picture in enumerate(pictures * MATERIALS):
        (folder / f"{number}.png").write_bytes(picture)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]], np.float32)
    (folder / "card.bin").write_bytes(np.pad(corners, ((0, 0), (0, 1))).tobytes() + corners.tobytes())
    floats, attributes = {"bufferView": 0, "componentType": 5126, "count": 6}, {"POSITION": 0, "TEXCOORD_0": 1}
    maps = [[{"index": 3 * card + role} for role in range(3)] for card in range(MATERIALS)]
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(MATERIALS))}],
        "nodes": [{"mesh": card, "translation": [0, card, 0]} for card in range(MATERIALS)],
        "meshes": [{"primitives": [{"attributes": attributes, "material": card}]} for card in range(MATERIALS)],
        "materials": [
            {
                "pbrMetallicRoughness": {"baseColorTexture": base, "metallicRoughnessTexture": rough},
                "normalTexture": bumps,
            }
            for base, bumps, rough in maps
        ],
        "textures": [{"source": number} for number in range(3 * MATERIALS)],
        "images": [{"uri": f"{number}.png"} for number in range(3 * MATERIALS)],
        "buffers": [{"uri": "card.bin", "byteLength": 120}],
        "bufferViews": [{"buffer": 0, "byteLength": 120}],
        "accessors": [floats | {"type": "VEC3"}, floats | {"type": "VEC2", "byteOffset": 72}],
    }
    (folder / "figure.gltf").write_text(json.dumps(document))
