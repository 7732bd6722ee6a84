"""A model's node tree as parallel arrays, and poses of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.core import rotations
from engine.core.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class LocalPoses:
    """Every node relative to its parent, at `t` moments."""

    translations: Floats
    """[t, nodes, 3]."""
    rotations: Floats
    """[t, nodes, 4], unit quaternions as (x, y, z, w)."""
    scales: Floats
    """[t, nodes, 3]."""
    morphs: Floats
    """[t, morph targets], parallel to `Model.morph_names`."""


@dataclass(frozen=True, eq=False)
class Skeleton:
    """All nodes at rest, in depth-first order: parents come first, and a subtree is one range."""

    names: tuple[str, ...]
    """As in the file. They may repeat, and an unnamed node has ""."""
    parents: Ints
    """-1 for a root."""
    translations: Floats
    rotations: Floats
    scales: Floats
    file_indices: Ints
    """Each node's number in its file. A BVH's end sites are numbered after its joints."""

    @cached_property
    def subtree_ends(self) -> Ints:
        """Node `j` and everything below it are `j:subtree_ends[j]`."""
        ends = np.arange(1, len(self.names) + 1)
        for node in reversed(range(len(ends))):
            if (parent := self.parents[node]) >= 0:
                ends[parent] = max(ends[parent], ends[node])
        return ends

    @cached_property
    def nodes_by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for node, name in enumerate(self.names):
            found.setdefault(name, []).append(node)
        return found

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in self.names]
        for node, parent in enumerate(self.parents.tolist()):
            if parent >= 0:
                found[parent].append(node)
        return tuple(map(tuple, found))

    @cached_property
    def levels(self) -> tuple[Ints, ...]:
        """The nodes at each depth, roots first."""
        depths = np.zeros(len(self.names), np.int64)
        for node, parent in enumerate(self.parents.tolist()):
            depths[node] = depths[parent] + 1 if parent >= 0 else 0
        return tuple(np.split(np.argsort(depths, kind="stable"), np.cumsum(np.bincount(depths))[:-1]))

    @cached_property
    def rest_matrices(self) -> Floats:
        """[nodes, 4, 4], in the file's space."""
        rest = LocalPoses(self.translations[None], self.rotations[None], self.scales[None], np.zeros((1, 0)))
        return np.asarray(self.world_matrices(rest)[0])

    def world_matrices(self, poses: LocalPoses) -> Floats:
        """[t, nodes, 4, 4], from each node's space to the file's."""
        matrices = rotations.compose(poses.translations, poses.rotations, poses.scales)
        for level in self.levels[1:]:
            matrices[:, level] = matrices[:, self.parents[level]] @ matrices[:, level]
        return matrices

    def with_descendants(self, chosen: Bools) -> Bools:
        """Of a flag for each node."""
        chosen = chosen.copy()
        for level in self.levels[1:]:
            chosen[level] |= chosen[self.parents[level]]
        return chosen

    def contains(self, ancestor: int, node: int) -> bool:
        """Whether `node` is `ancestor` or lies below it."""
        return bool(ancestor <= node < self.subtree_ends[ancestor])

    def common_ancestor(self, *nodes: int) -> int:
        """The deepest node that contains them all, or -1."""
        return max((above for above in self.lineage(min(nodes)) if self.contains(above, max(nodes))), default=-1)

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to `node`."""
        chain = []
        while node >= 0:
            chain.append(node)
            node = int(self.parents[node])
        return chain[::-1]
