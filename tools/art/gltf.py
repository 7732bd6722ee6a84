"""Writes meshes, a skeleton and clips as one binary glTF file."""

import json
import struct
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.core.arrays import Floats
from tools.art.mesh import Mesh

Json = dict[str, Any]

_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_VERTICES, _INDICES = 34962, 34963
_STILL = 1e-6
_LIGHTS = "KHR_lights_punctual"


@dataclass(frozen=True)
class Material:
    """Base colour comes from the vertices."""

    name: str = "matte"
    roughness: float = 0.9
    metallic: float = 0.0
    emissive: tuple[float, ...] = (0.0, 0.0, 0.0)
    double_sided: bool = False


@dataclass(frozen=True)
class Part:
    name: str
    mesh: Mesh
    material: Material = Material()
    uv: Floats | None = None
    """For a texture that a scene gives it."""


@dataclass(frozen=True)
class Skeleton:
    """Joints in their bind pose, in which none is rotated."""

    parents: Mapping[str, str | None]
    """Parents come before their children."""
    positions: Mapping[str, Floats]
    """In model space."""

    def offset(self, joint: str) -> Floats:
        parent = self.parents[joint]
        return self.positions[joint] - (self.positions[parent] if parent else 0.0)


@dataclass(frozen=True)
class Clip:
    """Local keys by joint, one for each of `times`."""

    name: str
    times: Floats
    rotations: Mapping[str, Floats] = field(default_factory=dict)
    translations: Mapping[str, Floats] = field(default_factory=dict)


@dataclass(frozen=True)
class Lamp:
    """A point light."""

    color: tuple[float, ...]
    intensity: float
    """As a scene's `light` has it."""
    range: float


@dataclass(frozen=True)
class Node:
    """Of a level. Nodes with the very same mesh share it in the file."""

    name: str
    mesh: Mesh | None = None
    at: ArrayLike = (0, 0, 0)
    turn: ArrayLike = (0, 0, 0, 1)
    parent: str | None = None
    material: Material = Material()
    lamp: Lamp | None = None
    fov: float | None = None
    """Degrees, for a camera."""
    properties: Json = field(default_factory=dict)


def encode(parts: Sequence[Part], skeleton: Skeleton | None = None, clips: Sequence[Clip] = ()) -> bytes:
    """The bytes of a GLB. Joints are the first nodes, in order; a node for each part follows."""
    file = _File()
    joints = list(skeleton.parents) if skeleton else []
    roots = _add_skeleton(file, skeleton) if skeleton else []
    roots += [_add_part(file, part, joints) for part in parts]
    for clip in clips:
        _add_clip(file, clip, joints)
    file.add("scenes", {"nodes": roots})
    return file.to_bytes()


def encode_level(nodes: Sequence[Node], clips: Sequence[Clip] = ()) -> bytes:
    """The bytes of a GLB, as Blender would export a scene."""
    file = _File()
    lights: list[Json] = []
    meshes: dict[int, int] = {}

    def below(parent: str | None) -> list[int]:
        return [index for index, node in enumerate(nodes) if node.parent == parent]

    for node in nodes:
        place = {
            "translation": np.asarray(node.at).round(5).tolist(),
            "rotation": np.asarray(node.turn).round(7).tolist(),
        }
        entry: Json = {"name": node.name, **place, "children": below(node.name), "extras": node.properties}
        if node.mesh:
            if id(node.mesh) not in meshes:
                meshes[id(node.mesh)] = _add_mesh(file, Part(node.name, node.mesh.welded(), node.material), [])
            entry["mesh"] = meshes[id(node.mesh)]
        if node.lamp:
            entry["extensions"] = {_LIGHTS: {"light": len(lights)}}
            lights.append({"type": "point", **asdict(node.lamp), "intensity": round(node.lamp.intensity * np.pi, 4)})
        if node.fov:
            lens = {"yfov": round(np.radians(node.fov), 5), "znear": 0.1}
            entry["camera"] = file.add("cameras", {"type": "perspective", "perspective": lens})
        file.add("nodes", {key: value for key, value in entry.items() if value not in ([], {})})
    for clip in clips:
        _add_clip(file, clip, [node.name for node in nodes])
    file.add("scenes", {"nodes": below(None)})
    return file.to_bytes({"extensionsUsed": [_LIGHTS], "extensions": {_LIGHTS: {"lights": lights}}} if lights else {})


class _File:
    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self.binary = bytearray()

    def add(self, kind: str, item: Json) -> int:
        self.lists[kind].append(item)
        return len(self.lists[kind]) - 1

    def view(self, data: NDArray[Any], target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": data.nbytes}
        self.binary += data.tobytes() + bytes(-data.nbytes % 4)
        return self.add("bufferViews", view | ({"target": target} if target else {}))

    def dense(self, data: NDArray[Any], target: int | None = None) -> int:
        return self.add("accessors", _describe(data) | {"bufferView": self.view(data, target)})

    def fractions(self, data: Floats, dtype: type[np.integer], target: int | None = None) -> int:
        """Numbers within -1 to 1, stored as normalised integers."""
        index = self.dense(np.round(data * np.iinfo(dtype).max).astype(dtype), target)
        self.lists["accessors"][index]["normalized"] = True
        return index

    def sparse(self, offsets: Floats) -> int:
        """Only the rows that are not zero."""
        moves = np.abs(offsets).max(axis=1) > _STILL
        data, rows = (offsets * moves[:, None]).astype(np.float32), np.flatnonzero(moves).astype(np.uint32)
        accessor = _describe(data)
        if len(rows):
            accessor["sparse"] = {
                "count": len(rows),
                "indices": {"bufferView": self.view(rows), "componentType": _COMPONENTS["uint32"]},
                "values": {"bufferView": self.view(data[rows])},
            }
        return self.add("accessors", accessor)

    def to_bytes(self, keys: Json | None = None) -> bytes:
        head = {"asset": {"version": "2.0", "generator": "Fellwalk"}, "scene": 0, **(keys or {})}
        text = json.dumps(head | self.lists | {"buffers": [{"byteLength": len(self.binary)}]}, separators=(",", ":"))
        padded = (text + " " * (-len(text) % 4)).encode()
        body = struct.pack("<I4s", len(padded), b"JSON") + padded
        body += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def _describe(data: NDArray[Any]) -> Json:
    rows = data.reshape(len(data), -1)
    accessor = {"componentType": _COMPONENTS[data.dtype.name], "count": len(rows), "type": _TYPES[rows.shape[1]]}
    if data.dtype == np.float32 and rows.shape[1] in (1, 3):  # required of positions and times
        accessor |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
    return accessor


def _add_skeleton(file: _File, skeleton: Skeleton) -> list[int]:
    """Returns the nodes that have no parent."""
    parents = list(skeleton.parents.values())
    for joint in skeleton.parents:
        children = [index for index, parent in enumerate(parents) if parent == joint]
        node = {"name": joint, "translation": skeleton.offset(joint).round(7).tolist()}
        file.add("nodes", node | ({"children": children} if children else {}))
    inverse_binds = np.tile(np.eye(4, dtype=np.float32), (len(parents), 1, 1))
    inverse_binds[:, 3, :3] = [-skeleton.positions[joint] for joint in skeleton.parents]  # column-major
    file.add("skins", {"joints": list(range(len(parents))), "inverseBindMatrices": file.dense(inverse_binds)})
    return [index for index, parent in enumerate(parents) if parent is None]


def _add_part(file: _File, part: Part, joints: list[str]) -> int:
    node = {"name": part.name, "mesh": _add_mesh(file, part, joints)}
    return file.add("nodes", node | ({"skin": 0} if part.mesh.weights else {}))


def _add_mesh(file: _File, part: Part, joints: list[str]) -> int:
    mesh = part.mesh
    rgba = np.column_stack([mesh.colors.clip(0, 1), np.ones(len(mesh.colors))])
    attributes = {
        "POSITION": file.dense(mesh.positions.astype(np.float32), _VERTICES),
        "NORMAL": file.dense(mesh.normals.astype(np.float32), _VERTICES),
        "COLOR_0": file.fractions(rgba, np.uint16, _VERTICES),
    }
    if part.uv is not None:
        attributes["TEXCOORD_0"] = file.dense(part.uv.astype(np.float32), _VERTICES)
    primitive: Json = {
        "attributes": attributes | (_influences(file, mesh, joints) if mesh.weights else {}),
        "indices": file.dense(mesh.faces.ravel().astype(np.uint16 if len(rgba) < 65535 else np.uint32), _INDICES),
        "material": _add_material(file, part.material),
    }
    entry: Json = {"name": part.name, "primitives": [primitive]}
    if mesh.morphs:
        primitive["targets"] = [
            {"POSITION": file.sparse(offsets[:, 0]), "NORMAL": file.sparse(offsets[:, 1])}
            for offsets in mesh.morphs.values()
        ]
        entry |= {"weights": [0] * len(mesh.morphs), "extras": {"targetNames": list(mesh.morphs)}}
    return file.add("meshes", entry)


def _influences(file: _File, mesh: Mesh, joints: list[str]) -> dict[str, int]:
    """Each vertex's four strongest joints, as bytes that sum to exactly 255."""
    table = np.zeros((len(mesh.positions), max(len(joints), 4)))
    for joint, pull in mesh.weights.items():
        table[:, joints.index(joint)] = pull
    strongest = np.argsort(-table, axis=1, kind="stable")[:, :4]
    running = np.take_along_axis(table, strongest, axis=1).cumsum(axis=1)
    shares = np.diff(np.round(255 * running / running[:, -1:]), axis=1, prepend=0)
    return {
        "JOINTS_0": file.dense(np.where(shares > 0, strongest, 0).astype(np.uint8), _VERTICES),
        "WEIGHTS_0": file.fractions(shares / 255, np.uint8, _VERTICES),
    }


def _add_material(file: _File, material: Material) -> int:
    entry = {
        "name": material.name,
        "pbrMetallicRoughness": {"metallicFactor": material.metallic, "roughnessFactor": material.roughness},
        "emissiveFactor": list(material.emissive),
        "doubleSided": material.double_sided,
    }
    known = file.lists["materials"]
    return known.index(entry) if entry in known else file.add("materials", entry)


def _add_clip(file: _File, clip: Clip, joints: list[str]) -> None:
    times = clip.times.astype(np.float32)
    every_key, ends_only = file.dense(times), file.dense(times[[0, -1]])
    samplers: list[Json] = []
    channels: list[Json] = []
    for path, tracks in ("rotation", clip.rotations), ("translation", clip.translations):
        for joint, track in tracks.items():
            still = np.ptp(track, axis=0).max() < _STILL
            keys = track[[0, -1]] if still else track
            if path == "rotation":
                output = file.fractions(_without_flips(keys), np.int16)
            else:
                output = file.dense(keys.astype(np.float32))
            channels.append({"sampler": len(samplers), "target": {"node": joints.index(joint), "path": path}})
            samplers.append({"input": ends_only if still else every_key, "output": output})
    file.add("animations", {"name": clip.name, "samplers": samplers, "channels": channels})


def _without_flips(keys: Floats) -> Floats:
    """The same rotations, each on the near side of the one before."""
    flips = np.where(np.vecdot(keys[1:], keys[:-1]) < 0, -1, 1)
    return np.asarray(keys * np.cumprod([1, *flips])[:, None])
