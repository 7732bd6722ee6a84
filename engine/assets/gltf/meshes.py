"""glTF meshes to triangles, with their skin weights and morph targets."""

from dataclasses import dataclass, replace
from itertools import count, takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets import limits
from engine.assets.gltf.accessors import Accessors
from engine.assets.gltf.compression import DRACO_EXTENSION, decode_draco
from engine.assets.gltf.document import Item, printable
from engine.assets.gltf.materials import Materials
from engine.assets.mesh import Primitive, heaviest_first, smooth_normals
from engine.core.arrays import Floats, Ints

_TRIANGLES, _STRIP, _FAN = 4, 5, 6


@dataclass(frozen=True, eq=False)
class Mesh:
    primitives: tuple[Primitive, ...]
    morph_names: tuple[str, ...]
    morph_defaults: tuple[float, ...]
    joints_needed: int
    """How many joints a skin must have to move it; 0 if it has no weights."""


def read_mesh(item: Item, accessors: Accessors, materials: Materials) -> Mesh:
    sources = [source for source in item.children("primitives") if "POSITION" in source.child("attributes")]
    morph_count = max((len(source.array("targets")) for source in sources), default=0)
    limits.check_limit(f"morph targets in {item.address}", morph_count, limits.MAX_MORPHS_PER_MESH, item.path)
    primitives = [_PrimitiveReader(source, accessors).read(materials, morph_count) for source in sources]
    joints_needed = max((int(p.joints.max(initial=0)) + 1 for p in primitives if p.joints is not None), default=0)
    if joints_needed:
        primitives = [_bound_to_first_joint(p) if p.joints is None else p for p in primitives]
    names = _morph_names([item, *sources], morph_count)
    return Mesh(tuple(primitives), names, morph_weights(item, (0.0,) * morph_count), joints_needed)


def morph_weights(owner: Item, defaults: tuple[float, ...]) -> tuple[float, ...]:
    """The owner's own weights, where it has any; exporters do not always write one for each target."""
    written = owner.numbers("weights", (0.0,) * len(owner.array("weights")))
    return (*written, *defaults[len(written) :])[: len(defaults)]


class _PrimitiveReader:
    def __init__(self, item: Item, accessors: Accessors) -> None:
        self.item, self.attributes, self.accessors = item, item.child("attributes"), accessors
        self.unpacked: dict[str, NDArray[Any]] = {}
        self.unpacked_triangles: Ints | None = None
        if (draco := item.extension(DRACO_EXTENSION)).values:
            packed = accessors.container.view(draco.follow("bufferView", accessors.views))
            self.unpacked, self.unpacked_triangles = decode_draco(draco, packed)
        self.positions = accessors.floats(self.attributes, "POSITION", (3,), self.unpacked.get("POSITION"))

    def read(self, materials: Materials, morph_count: int) -> Primitive:
        triangles, flat = self._triangles(), "NORMAL" not in self.attributes
        joints, weights = self._influences() if "JOINTS_0" in self.attributes else (None, None)
        material = materials.of(self.item)
        if self.item.integer("mode", _TRIANGLES) < _TRIANGLES:
            materials.undrawn.append("a mesh of points or lines")
        return Primitive(
            positions=self.positions,
            normals=smooth_normals(self.positions, triangles) if flat else self._attribute("NORMAL", 3),
            indices=triangles,
            material=material,
            flat=flat,
            tangents=self._attribute("TANGENT", 4) if "TANGENT" in self.attributes else None,
            uvs=tuple(self._attribute(name, 2) for name in self._sets("TEXCOORD")),
            colors=self._colors() if "COLOR_0" in self.attributes and not material.toon else None,  # MToon's rule
            joints=joints,
            weights=weights,
            morph_positions=self._morphs("POSITION", morph_count) if morph_count else None,
            morph_normals=self._morphs("NORMAL", morph_count) if self._is_morphed("NORMAL") else None,
            morph_tangents=self._morphs("TANGENT", morph_count) if self._is_morphed("TANGENT") else None,
        )

    def _sets(self, prefix: str) -> list[str]:
        return list(takewhile(self.attributes.__contains__, (f"{prefix}_{i}" for i in count())))

    def _per_vertex(self, owner: Item, name: str, values: NDArray[Any]) -> NDArray[Any]:
        if len(values) != len(self.positions):
            raise owner.error(f"`{name}` has {len(values):,} items for {len(self.positions):,} vertices")
        return values

    def _attribute(self, name: str, *widths: int) -> Floats:
        values = self.accessors.floats(self.attributes, name, widths, self.unpacked.get(name))
        return self._per_vertex(self.attributes, name, values)

    def _colors(self) -> Floats:
        colors = self._attribute("COLOR_0", 3, 4)
        return np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1)

    def _triangles(self) -> Ints:
        mode, vertex_count = self.item.index("mode", _FAN + 1, _TRIANGLES), len(self.positions)
        if self.unpacked_triangles is not None:
            mode, order = _TRIANGLES, self.unpacked_triangles.ravel()
        elif "indices" in self.item:
            order = self.accessors.integers(self.item, "indices", 1).ravel()
        else:
            order = np.arange(vertex_count, dtype=np.uint32)
        if len(order) and order.max() >= vertex_count:
            raise self.item.error(f"an index names vertex {order.max():,}, but there are only {vertex_count:,}")
        if mode == _TRIANGLES:
            return order[: len(order) // 3 * 3].reshape(-1, 3)
        i = np.arange(len(order) - 2 if mode in (_STRIP, _FAN) else 0)
        self.accessors.container.spend(12 * len(i))
        return order[np.stack((i, i + 1 + i % 2, i + 2 - i % 2) if mode == _STRIP else (i + 1, i + 2, 0 * i), axis=1)]

    def _influences(self) -> tuple[Ints, Floats]:
        names = self._sets("JOINTS")
        limits.check_limit("joints on one vertex", 4 * len(names), limits.MAX_INFLUENCES, self.item.path)
        joints = np.hstack([self._joints(name) for name in names])
        weights = np.hstack([self._attribute(name.replace("JOINTS", "WEIGHTS"), 4) for name in names]).clip(min=0)
        weights[~weights.any(axis=1), 0] = 1
        joints[weights == 0] = 0  # exporters leave anything in an unused slot
        if joints.max(initial=0) >= limits.MAX_NODES:
            raise self.attributes.error(f"a vertex names joint {joints.max():,}; the limit is {limits.MAX_NODES:,}")
        return heaviest_first(joints, weights)

    def _joints(self, name: str) -> Ints:
        joints = self.accessors.integers(self.attributes, name, 4, self.unpacked.get(name))
        return self._per_vertex(self.attributes, name, joints)

    def _is_morphed(self, name: str) -> bool:
        return name in self.attributes and any(name in target for target in self.item.children("targets"))

    def _morphs(self, name: str, morph_count: int) -> Floats:
        self.accessors.container.spend(morph_count * self.positions.nbytes)
        offsets = np.zeros((morph_count, *self.positions.shape), np.float32)
        for offset, target in zip(offsets, self.item.children("targets"), strict=False):
            if name in target:
                offset[:] = self._per_vertex(target, name, self.accessors.floats(target, name, (3, 4)))[:, :3]
        return offsets


def _bound_to_first_joint(primitive: Primitive) -> Primitive:
    weights = np.tile(np.array((1, 0, 0, 0), np.float32), (len(primitive.positions), 1))
    return replace(primitive, joints=np.zeros(weights.shape, np.uint16), weights=weights)


def _morph_names(owners: list[Item], morph_count: int) -> tuple[str, ...]:
    """By convention they are in the extras of the mesh or, in older VRM files, of a primitive."""
    extras = (owner.values.get("extras") for owner in owners)
    lists = (extra.get("targetNames") for extra in extras if isinstance(extra, dict))
    names = dict(enumerate(next((names for names in lists if isinstance(names, list)), [])))
    return tuple(
        printable(name) if isinstance(name := names.get(i), str) and name else str(i) for i in range(morph_count)
    )
