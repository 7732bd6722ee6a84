"""Reading the corpus's binary FBX files beside its GLB files, for each megabyte."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from engine.assets.fbx.reader import read_fbx
from engine.assets.fbx.records import BINARY_MAGIC
from engine.assets.gltf.reader import read_gltf
from engine.assets.model import Model
from tools.bench.measure import Inputs, Result, best_by_turns, cpu_milliseconds

SLOWEST = 5
"""Times as long as GLB."""


def run(inputs: Inputs) -> Iterator[Result]:
    character = inputs.file("corpus/fbx/maya_kenney_character_7700_binary.fbx")
    peer = inputs.file("corpus/gltf/CesiumMan.glb")
    binary = [path for path in sorted(character.parent.glob("*.fbx")) if path.read_bytes().startswith(BINARY_MAGIC)]
    rows = {
        "every file": (binary, sorted(peer.parent.glob("*.glb"))),
        "one skinned character with one clip": ([character], [peer]),
    }
    for title, (ours, theirs) in rows.items():
        sides = partial(_per_megabyte, read_fbx, ours), partial(_per_megabyte, read_gltf, theirs)
        fbx, glb = best_by_turns(*sides, turns=2)
        yield Result(f"Reading binary FBX: {title}", fbx, "ms/MB", "GLB", glb, target=1 / SLOWEST)


def _per_megabyte(read: Callable[[bytes, Path], Model], paths: list[Path]) -> float:
    files = [(path.read_bytes(), path) for path in paths]
    with warnings.catch_warnings(action="ignore"):
        total = cpu_milliseconds(lambda: [read(*file) for file in files], repeats=1, rounds=2)
    return total / sum(len(data) for data, _ in files) * 1e6
