"""The pieces of meshes and of scatters, each under a tree, packed into two arrays for kernels."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.assets.mesh import Primitive
from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints, Records
from engine.core.errors import DataError
from engine.ecs.rows import with_room_for
from engine.physics.tree import NODE, build_tree, leaves_for

MAX_TRIANGLES = 1 << 20
"""In one collider."""


@dataclass
class _Entry:
    fields: dict[str, Any]
    order: Ints
    """Which of the pieces that it was given each leaf has."""
    users: int = 0


class PieceStore:
    """Bodies with the same key share one tree. Every block is a power of two long, so a freed one is soon reused."""

    def __init__(self) -> None:
        self.nodes: Records = np.zeros(0, NODE)
        self.corners: Floats = np.zeros((0, 3, 3))
        self._entries: dict[Hashable, _Entry] = {}
        self._free: defaultdict[int, list[int]] = defaultdict(list)
        self._end = 0

    def acquire(self, key: Hashable, make: Callable[[], Floats], posts: bool) -> dict[str, Any]:
        """The fields of a body that is made of those pieces."""
        if key not in self._entries:
            self._entries[key] = self._store(make(), posts)
        self._entries[key].users += 1
        return self._entries[key].fields

    def release(self, key: Hashable) -> None:
        entry = self._entries[key]
        entry.users -= 1
        if not entry.users:
            self._free[entry.fields["leaves"]].append(entry.fields["first"])
            del self._entries[key]

    def move(self, key: Hashable, corners: Floats) -> dict[str, Any]:
        """The same triangles, elsewhere. The tree keeps its shape, which is far quicker than building another."""
        entry = self._entries[key]
        first, width, corners = entry.fields["first"], entry.fields["leaves"], corners[entry.order]
        self.corners[first // 2 : first // 2 + len(corners)] = corners
        for side, outer in ("low", np.minimum), ("high", np.maximum):
            ends, level = self.nodes[side][first : first + 2 * width], width
            ends[width : width + len(corners)] = outer(outer(corners[:, 0], corners[:, 1]), corners[:, 2])
            while level > 1:
                outer(ends[level : 2 * level : 2], ends[level + 1 : 2 * level : 2], out=ends[level // 2 : level])
                level //= 2
        entry.fields |= self._box(first)
        return entry.fields

    def _box(self, first: int) -> dict[str, Any]:
        low, high = self.nodes[first + 1]["low"], self.nodes[first + 1]["high"]
        return {"offset": (low + high) / 2, "half": (high - low) / 2}

    def _store(self, corners: Floats, posts: bool) -> _Entry:
        if posts:
            reach = corners[:, 1, 1:2] + corners[:, 1, :1] * (0, 1, 0)
            lows, highs = corners[:, 0] - reach, corners[:, 0] + reach
        else:
            lows, highs = corners.min(axis=1), corners.max(axis=1)
        leaves = leaves_for(len(corners))
        first = self._allocate(leaves)
        order = build_tree(self.nodes[first : first + 2 * leaves], lows, highs)
        self.corners[first // 2 : first // 2 + len(order)] = corners[order]
        return _Entry({"first": first, "leaves": leaves} | self._box(first), order)

    def _allocate(self, leaves: int) -> int:
        if self._free[leaves]:
            return self._free[leaves].pop()
        first, self._end = self._end, self._end + 2 * leaves
        self.nodes, self.corners = with_room_for(self.nodes, self._end), with_room_for(self.corners, self._end // 2)
        return first


def triangles_of(source: Rig | Iterable[Primitive]) -> Floats:
    """[count, 3, 3]. A model is taken in its rest pose, at the size that it is drawn."""
    if not isinstance(source, Rig):
        return np.concatenate([primitive.positions[primitive.indices] for primitive in source]).astype(float)
    pose = (source.saved or source.model).pose()
    parts = [(part, each) for part in source.model.parts for each in part.primitives]
    if (count := sum(len(primitive.indices) for _, primitive in parts)) > MAX_TRIANGLES:
        hint = "give `mesh:` a simpler model, or use a box, sphere or capsule"
        raise DataError(f"{count:,} triangles are past a collider's limit of {MAX_TRIANGLES:,}", hint=hint)
    meshes = [part.deform(each, pose.matrices, pose.morphs)[each.indices] for part, each in parts]
    corners = np.concatenate([np.zeros((0, 3, 3)), *meshes]) @ source.root[:3, :3].T
    return np.asarray(corners[np.isfinite(corners).all(axis=(1, 2))])
