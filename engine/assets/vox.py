"""MagicaVoxel `.vox` files: models, palette, materials and the scene graph, at the first frame."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np

from engine.assets.cache import cached_by_file
from engine.core.arrays import Floats, Pixels
from engine.core.errors import DataError
from engine.core.files import MEGABYTE, read_bytes

MAX_VOX_BYTES = 256 * MEGABYTE
MAX_MODEL_SIDE = 256
MAX_CHUNKS = 500_000
MAX_GRAPH_VISITS = 200_000
MAX_OFFSET = 1 << 20

_Z_UP_TO_Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])


@dataclass(frozen=True, eq=False)
class VoxModel:
    size: tuple[int, int, int]
    voxels: Pixels
    """[count, 4]: x, y, z within `size`, and an index into the palette."""

    def dense(self) -> Pixels:
        """Palette indices by [x, y, z]; 0 is empty."""
        indices = np.zeros(self.size, np.uint8)
        indices[tuple(self.voxels[:, :3].T)] = self.voxels[:, 3]
        return indices


@dataclass(frozen=True)
class VoxMaterial:
    metallic: float = 0.0
    roughness: float = 1.0
    glow: float = 0.0


@dataclass(frozen=True, eq=False)
class Vox:
    placed: tuple[tuple[VoxModel, Floats], ...]
    """Each visible model, with a [4, 4] from its own corner to the scene: in voxels, with y up."""
    palette: Pixels
    """[256, 3] sRGB."""
    materials: dict[int, VoxMaterial]
    """By palette index, for the metal and glowing ones."""


def default_palette() -> Pixels:
    """A 6 x 6 x 6 colour cube without black, then ramps of red, green, blue and grey."""
    cube = list(product(range(255, -1, -51), repeat=3))[:-1]
    levels = [17 * step for step in range(14, 0, -1) if step % 3]
    ramps = [np.multiply(hue, level) for hue in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)) for level in levels]
    return np.array([(0, 0, 0), *cube, *ramps], np.uint8)


class _Cursor:
    """Reads forward through bytes, and raises `ValueError` at their end."""

    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise ValueError("it ends in the middle of a chunk")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def integers(self, count: int) -> tuple[int, ...]:
        taken = self.take(4 * count)
        return struct.unpack(f"<{count}i", taken)

    def integer(self) -> int:
        return self.integers(1)[0]

    def text(self) -> str:
        return str(self.take(self.integer()), "utf-8", "replace")

    def attributes(self) -> dict[str, str]:
        return {self.text(): self.text() for _ in range(self.integer())}


@dataclass
class _Node:
    hidden: bool
    children: tuple[int, ...] = ()
    model: int | None = None
    layer: int = -1
    matrix: Floats | None = None


@dataclass
class _Contents:
    models: list[VoxModel] = field(default_factory=list)
    nodes: dict[int, _Node] = field(default_factory=dict)
    hidden_layers: set[int] = field(default_factory=set)
    materials: dict[int, VoxMaterial] = field(default_factory=dict)
    palette: Pixels = field(default_factory=default_palette)
    next_size: tuple[int, ...] = ()

    def read(self, kind: bytes, body: _Cursor) -> None:
        if kind == b"SIZE":
            self.next_size = body.integers(3)
        elif kind == b"XYZI":
            self.models.append(_read_model(self.next_size, body))
        elif kind == b"RGBA":
            self.palette[1:] = np.frombuffer(body.take(255 * 4), np.uint8).reshape(255, 4)[:, :3]
        elif kind in (b"nTRN", b"nGRP", b"nSHP"):
            number = body.integer()
            self.nodes[number] = _read_node(kind, body)
        elif kind == b"LAYR":
            number = body.integer()
            if body.attributes().get("_hidden") == "1":
                self.hidden_layers.add(number)
        elif kind == b"MATL":
            index, material = body.integer(), _read_material(body.attributes())
            if 0 < index < 256 and material != VoxMaterial():
                self.materials[index] = material

    def placed(self) -> Iterator[tuple[VoxModel, Floats]]:
        # Without a scene graph, further models are the frames of an animation.
        nodes = self.nodes or {0: _Node(hidden=False, model=0)}
        waiting, visits = [(0, _Z_UP_TO_Y_UP)], 0
        while waiting:
            number, matrix = waiting.pop()
            if (node := nodes.get(number)) is None:
                raise ValueError(f"its scene has no node {number}")
            if (visits := visits + len(node.children)) > MAX_GRAPH_VISITS:
                raise ValueError(f"its scene is a cycle, or is past the limit of {MAX_GRAPH_VISITS:,} nodes")
            if node.hidden or node.layer in self.hidden_layers:
                continue
            matrix = matrix if node.matrix is None else matrix @ node.matrix
            waiting += [(child, matrix) for child in reversed(node.children)]
            if node.model is not None:
                if not 0 <= node.model < len(self.models):
                    raise ValueError(f"it has no model {node.model}")
                model, pivot = self.models[node.model], np.eye(4)
                pivot[:3, 3] = -(np.array(model.size) // 2)
                yield model, matrix @ pivot


@cached_by_file
def load_vox(path: Path) -> Vox:
    data = read_bytes(path, MAX_VOX_BYTES)
    if not data.startswith(b"VOX "):
        raise DataError("this is not a MagicaVoxel file", path, "such a file starts with `VOX `")
    contents = _Contents()
    try:
        for kind, body in _chunks(_Cursor(memoryview(data)[8:])):
            contents.read(kind, body)
        return Vox(tuple(contents.placed()), contents.palette, contents.materials)
    except ValueError as error:
        raise DataError(f"this .vox file cannot be used: {error}", path) from None


def _chunks(file: _Cursor) -> Iterator[tuple[bytes, _Cursor]]:
    if bytes(file.take(4)) != b"MAIN":
        raise ValueError("it has no MAIN chunk")
    own_bytes, child_bytes = file.integers(2)
    file.take(own_bytes)
    main = _Cursor(file.take(child_bytes))
    for _ in range(MAX_CHUNKS):
        if not main.rest:
            return
        kind, (own_bytes, child_bytes) = bytes(main.take(4)), main.integers(2)
        yield kind, _Cursor(main.take(own_bytes))
        main.take(child_bytes)
    raise ValueError(f"it is past the limit of {MAX_CHUNKS:,} chunks")


def _read_model(size: tuple[int, ...], body: _Cursor) -> VoxModel:
    if not size or not all(0 <= side <= MAX_MODEL_SIDE for side in size):
        raise ValueError(f"a model's size is {list(size)}, and the limit is {MAX_MODEL_SIDE} each way")
    voxels = np.frombuffer(body.take(4 * body.integer()), np.uint8).reshape(-1, 4)
    if (voxels[:, :3] >= size).any():
        raise ValueError(f"a voxel lies outside its model's size of {list(size)}")
    return VoxModel((size[0], size[1], size[2]), voxels)


def _read_node(kind: bytes, body: _Cursor) -> _Node:
    hidden = body.attributes().get("_hidden") == "1"
    if kind == b"nGRP":
        return _Node(hidden, children=body.integers(body.integer()))
    if kind == b"nSHP":
        return _Node(hidden, model=body.integer() if body.integer() else None)
    child, _, layer, frames = body.integers(4)
    return _Node(hidden, (child,), layer=layer, matrix=_read_frame(body.attributes()) if frames else None)


def _read_frame(frame: dict[str, str]) -> Floats:
    """A rotation is packed as the columns of the first two rows' ones, two bits each, then three sign bits."""
    packed, offset = int(frame.get("_r", "4")), [int(part) for part in frame.get("_t", "0 0 0").split()]
    first, second = packed & 3, packed >> 2 & 3
    if first == second or 3 in (first, second) or len(offset) != 3 or max(map(abs, offset)) > MAX_OFFSET:
        raise ValueError("a node's rotation or position makes no sense")
    matrix = np.zeros((4, 4))
    for row, column in enumerate((first, second, 3 - first - second)):
        matrix[row, column] = -1 if packed >> (4 + row) & 1 else 1
    matrix[:, 3] = (*offset, 1)
    return matrix


def _read_material(written: dict[str, str]) -> VoxMaterial:
    def number(key: str, default: float, highest: float = 1.0) -> float:
        value = float(written.get(key, default))
        return min(value, highest) if value > 0 else 0.0

    kind, weight = written.get("_type"), number("_weight", 0.0)
    if kind == "_metal":
        return VoxMaterial(metallic=number("_metal", weight), roughness=number("_rough", 0.1))
    if kind == "_emit":
        return VoxMaterial(glow=number("_emit", weight) * 2 ** number("_flux", 0.0, 4.0))
    return VoxMaterial()
