"""A rig's poses over a whole clip, edited in the entity's space and read back as channels."""

from collections.abc import Mapping

import numpy as np

from engine.assets.clip import Channel
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats


def turns_of(matrices: Floats) -> Floats:
    return rotations.decompose(matrices)[1]


class Posing:
    """Starts at rest. Every array has time as its first axis."""

    def __init__(self, rig: Rig, times: Floats) -> None:
        self.rig, self.times = rig, times
        self.turns: dict[int, Floats] = {}
        self.shifts: dict[int, Floats] = {}
        self._matrices: dict[int, Floats] = {-1: np.broadcast_to(rig.root, (len(times), 4, 4))}

    def matrix(self, node: int) -> Floats:
        skeleton = self.rig.skeleton
        for each in skeleton.lineage(node):
            if each not in self._matrices:
                shift = self.shifts.get(each, skeleton.translations[each])
                local = rotations.compose(shift, self.turns.get(each, skeleton.rotations[each]), skeleton.scales[each])
                self._matrices[each] = self._matrices[int(skeleton.parents[each])] @ local
        return self._matrices[node]

    def position(self, node: int) -> Floats:
        return self.matrix(node)[:, :3, 3]

    def turn(self, node: int) -> Floats:
        return turns_of(self.matrix(node))

    def set_turn(self, node: int, turn: Floats) -> None:
        """Exact under mirrored parents too: the node is turned from where it is, as seen from its parent."""
        skeleton = self.rig.skeleton
        change = rotations.multiply(turn, rotations.inverse(self.turn(node)))
        parent = self.matrix(int(skeleton.parents[node]))[:, :3, :3]
        axes = rotations.unit(parent.swapaxes(1, 2))
        axis = np.einsum("tij,tj->ti", axes, change[:, :3]) * np.sign(np.linalg.det(parent))[:, None]
        local = np.hstack([axis, change[:, 3:]])
        self.turns[node] = rotations.unit(rotations.multiply(local, self.turns.get(node, skeleton.rotations[node])))
        self._forget_below(node)

    def set_turns(self, turns: Mapping[int, Floats]) -> None:
        for node in sorted(turns):
            self.set_turn(node, turns[node])

    def set_position(self, node: int, position: Floats) -> None:
        parent = self.matrix(int(self.rig.skeleton.parents[node]))
        self.shifts[node] = np.einsum("tij,tj->ti", np.linalg.pinv(parent[:, :3, :3]), position - parent[:, :3, 3])
        self._forget_below(node)

    def carry(self, node: int, carrier: int) -> None:
        """Put a node where it would be if it were a child of `carrier`."""
        offset = self.rig.bones.to_local(carrier, self.rig.bones.points[node])
        self.set_position(node, self.matrix(carrier)[:, :3] @ offset)

    def channels(self) -> list[Channel]:
        turned = [Channel(node, "rotation", self.times, _continuous(turns)) for node, turns in self.turns.items()]
        return turned + [Channel(node, "translation", self.times, shifts) for node, shifts in self.shifts.items()]

    def _forget_below(self, node: int) -> None:
        below = range(node, self.rig.skeleton.subtree_ends[node])
        self._matrices = {n: matrix for n, matrix in self._matrices.items() if n not in below}


def _continuous(turns: Floats) -> Floats:
    """With no change of sign from key to key."""
    flips = np.where(np.vecdot(turns[1:], turns[:-1]) < 0, -1, 1)
    return np.asarray(turns * np.cumprod([1, *flips])[:, None])
