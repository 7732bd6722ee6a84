"""A model's nodes seen as bones: which ones count, what flesh they carry, and which mirror each other."""

import math
from functools import cached_property
from itertools import combinations

import numpy as np

from engine.assets.humanoid.names import read_name
from engine.assets.model import Model
from engine.core.arrays import Floats

MIRROR_TOLERANCE = 0.12
"""How much two limbs' bone lengths may differ, as a share of the limb."""
MAX_SIBLINGS = 24
"""Limbs are sought among this many of a joint's longest children."""


class Bones:
    def __init__(self, model: Model) -> None:
        self.model, self.skeleton = model, model.skeleton
        self.meanings = [read_name(name) for name in self.skeleton.names]
        self.points = self.skeleton.rest_matrices[:, :3, 3]

    @cached_property
    def flesh(self) -> dict[int, Floats]:
        """For each node that moves vertices, [count, 3] at rest: those that it moves most."""
        pieces: dict[int, list[Floats]] = {}
        for part in self.model.parts:
            for primitive in part.primitives:
                stride = 1 + len(primitive.positions) // 4000
                vertices = part.deform(primitive.thinned(stride), self.skeleton.rest_matrices, np.zeros(0))
                owners = np.full(len(vertices), part.node)
                if part.skin is not None and primitive.joints is not None:
                    owners = part.skin.joints[primitive.joints[::stride, 0]]
                for node in np.unique(owners).tolist():
                    pieces.setdefault(node, []).append(vertices[owners == node])
        return {node: np.concatenate(found) for node, found in pieces.items()}

    @cached_property
    def counts(self) -> list[bool]:
        """False for rigging aids, and for meshes that only hang on a bone."""
        joints = {node for skin in self.model.skins for node in skin.joints.tolist()}
        counts = [False] * len(self.meanings)
        for node in reversed(range(len(counts))):
            is_attachment = bool(joints) and node in self.model.part_at and node not in joints
            carries_bones = any(counts[child] for child in self.skeleton.children[node])
            counts[node] = carries_bones or not (is_attachment or self.meanings[node].is_aid)
        return counts

    @cached_property
    def children(self) -> list[list[int]]:
        return [[child for child in below if self.counts[child]] for below in self.skeleton.children]

    @cached_property
    def reach(self) -> list[float]:
        """The length of the longest chain from each node's parent, through it, to a tip."""
        lengths = np.linalg.norm(self.points - self.points[self.skeleton.parents], axis=1).tolist()
        for node in reversed(range(len(lengths))):
            lengths[node] += max((lengths[child] for child in self.children[node]), default=0.0)
        return list(lengths)

    @cached_property
    def pairs(self) -> list[tuple[list[int], list[int]]]:
        """Chains of three or more joints that leave the same joint and mirror each other, the longest first."""
        if self.model.parts and not (self.model.skins or self.model.clips):
            return []  # scenery is full of symmetry, and has no limbs
        found = []
        for below in (below for below in self.children if len(below) > 1):
            chains = [self.chain(child) for child in sorted(below, key=lambda n: -self.reach[n])[:MAX_SIBLINGS]]
            long_enough = [chain for chain in chains if sum(not self.meanings[n].is_secondary for n in chain) >= 3]
            found += [(a, b) for a, b in combinations(long_enough, 2) if self._are_mirrored(a, b)]
        return sorted(found, key=lambda pair: -self.reach[pair[0][0]])

    def chain(self, node: int) -> list[int]:
        """From `node` down to its farthest tip."""
        chain = [node]
        while below := self.children[chain[-1]]:
            chain.append(max(below, key=lambda child: (not self.meanings[child].is_secondary, self.reach[child])))
        return chain

    def lengths(self, chain: list[int]) -> Floats:
        return np.asarray(np.linalg.norm(np.diff(self.points[chain], axis=0), axis=1))

    def flesh_below(self, node: int) -> Floats:
        below = range(node, self.skeleton.subtree_ends[node])
        return np.concatenate([np.zeros((0, 3)), *(self.flesh[each] for each in below if each in self.flesh)])

    def is_marker(self, node: int) -> bool:
        """A tip that only shows where its parent ends."""
        if self.children[node]:
            return False
        if int(self.skeleton.parents[node]) in self.flesh:
            return not len(self.flesh_below(node))
        return self.meanings[node].is_secondary

    def tip(self, node: int) -> Floats:
        """Where a bone ends at rest: at the next joint or, with none, across its flesh."""
        for below in self.chain(node)[1:]:
            if not np.allclose(self.points[below], self.points[node], rtol=0, atol=1e-4 * self.reach[node]):
                return np.asarray(self.points[below])
        flesh = self.flesh_below(node)
        return np.asarray(
            flesh.min(axis=0) + flesh.max(axis=0) - self.points[node] if len(flesh) else self.points[node]
        )

    def to_local(self, node: int, point: Floats) -> Floats:
        """A point of the rest pose as (x, y, z, 1) in a node's own space."""
        return np.append(self._inverses[node] @ (point - self.points[node]), 1)

    @cached_property
    def _inverses(self) -> Floats:
        return np.linalg.pinv(self.skeleton.rest_matrices[:, :3, :3])

    def _are_mirrored(self, a: list[int], b: list[int]) -> bool:
        if not math.isclose(self.reach[a[0]], self.reach[b[0]], rel_tol=2 * MIRROR_TOLERANCE):
            return False
        shared, parent = min(len(a), len(b)), int(self.skeleton.parents[a[0]])
        first, second = self.lengths([parent, *a[:shared]]), self.lengths([parent, *b[:shared]])
        return bool(np.abs(first - second).sum() < MIRROR_TOLERANCE * first[1:].sum())
