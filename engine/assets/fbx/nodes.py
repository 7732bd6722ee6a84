"""FBX's nodes, with their pivots and ways to inherit scale, as plain translations, rotations and scales.

A node stands in its parent at `T Roff Rp Rpre R inverse(Rpost) inverse(Rp) Soff Sp S inverse(Sp)`: translation,
rotation and scaling, each with its offset and pivot. All but the rotations and S add up to one translation.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.assets import limits
from engine.assets.fbx.objects import Document, FbxObject, Properties
from engine.assets.skeleton import Skeleton
from engine.core import rotations
from engine.core.arrays import Bools, Floats, Ints

TRACKS = (b"Lcl Translation", b"Lcl Rotation", b"Lcl Scaling")

_ORDERS = np.array([(0, 1, 2), (0, 2, 1), (1, 2, 0), (1, 0, 2), (2, 0, 1), (2, 1, 0)])
"""By `RotationOrder`: the axes in the order that they apply."""
_HANDS = np.array([1.0, -1, 1, -1, 1, -1])
_BY_AXIS, _AS_MATRIX, _IGNORING_PARENT = 0, 1, 2
"""`InheritType`: the parent's scale stretches a child along the child's axes, along its own, or not at all."""
_FIXED = (b"RotationOffset", b"RotationPivot", b"ScalingOffset", b"ScalingPivot", b"PreRotation", b"PostRotation")
_ZERO, _ONE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
_EVEN = 1e-4


@dataclass(frozen=True, eq=False)
class Locals:
    """Some nodes, with all those above them, at some moments. The arrays are [nodes, moments, 3 or 4]."""

    nodes: Ints
    translations: Floats
    rotations: Floats
    scales: Floats
    undone: Floats
    """The scale of its parent that it does not take as a matrix would. Its `scales` have what it takes instead."""

    @property
    def is_uneven(self) -> Bools:
        return np.asarray((np.ptp(self.undone, axis=-1) > _EVEN * abs(self.undone).max(axis=-1)).any(axis=1))


class Nodes:
    """In depth-first order."""

    def __init__(self, document: Document) -> None:
        self.path, in_file = document.path, document.all(b"Model")
        limits.check_limit("nodes", len(in_file), limits.MAX_NODES, self.path)
        if not in_file:
            raise document.root.error("the file has no nodes, so there is nothing to show or animate")
        self.objects, parents = _depth_first(in_file)
        self.index = {each: node for node, each in enumerate(self.objects)}
        numbers = {each: number for number, each in enumerate(in_file)}
        tables = [each.properties for each in self.objects]
        self.rest = np.array([list(map(table.numbers, TRACKS, (_ZERO, _ZERO, _ONE))) for table in tables], float)
        """[nodes, 3, 3]: what `TRACKS` hold, with rotations in degrees."""
        self._fixed = np.array([[table.numbers(name, _ZERO) for name in _FIXED] for table in tables], float)
        orders = np.array([table.number(b"RotationOrder", 0) for table in tables]).astype(int)
        is_active = np.array([_has_rotation_space(table) for table in tables])
        self._fixed[~is_active, -2:] = 0
        self.orders = np.where(is_active & (orders >= 0) & (orders < len(_ORDERS)), orders, 0)
        modes = np.array([table.number(b"InheritType", _AS_MATRIX) for table in tables])
        self._modes = np.where(
            np.isin(modes, (_BY_AXIS, _IGNORING_PARENT)) & (np.array(parents) >= 0), modes, _AS_MATRIX
        )
        names, order = tuple(each.name for each in self.objects), np.array([numbers[each] for each in self.objects])
        turns = euler(self.rest[:, 1, None], self.orders)
        self.tree = Skeleton(names, np.array(parents), self.rest[:, 0], turns[:, 0], self.rest[:, 2], order)
        """As written: only its shape holds."""
        limits.check_limit("levels of nodes", len(self.tree.levels), limits.MAX_DEPTH, self.path)

    def affected(self, moved: Sequence[int], scaled: Sequence[int]) -> Ints:
        """The nodes that `placed` needs, if those are moved and those scaled."""
        chosen, is_scaled = np.zeros((2, len(self.objects)), bool)
        chosen[list(moved)], is_scaled[list(scaled)] = True, True
        if scaled:
            chosen |= self.tree.with_descendants(is_scaled) & (self._modes != _AS_MATRIX)
        for level in self.tree.levels[:0:-1]:
            chosen[self.tree.parents[level[chosen[level]]]] = True
        return np.flatnonzero(chosen)

    def placed(self, nodes: Ints, translations: Floats, turns: Floats, scales: Floats) -> Locals:
        """From [nodes, moments, 3 or 4] of what `TRACKS` hold, with rotations as quaternions."""
        offset, pivot, scale_offset, scale_pivot, before, after = np.moveaxis(self._fixed[nodes, :, None], 1, 0)
        xyz = np.zeros(len(nodes), int)
        if before.any():
            turns = rotations.multiply(euler(before, xyz), turns)
        if after.any():
            turns = rotations.multiply(turns, rotations.inverse(euler(after, xyz)))
        if self._fixed[nodes, :4].any():
            inside = scale_offset + scale_pivot - scales * scale_pivot - pivot
            translations = translations + offset + pivot + rotations.rotate(turns, inside)
        return Locals(nodes, translations, turns, *self._inherited(nodes, scales))

    def _inherited(self, nodes: Ints, scales: Floats) -> tuple[Floats, Floats]:
        modes, undone = self._modes[nodes], np.ones_like(scales)
        if (scales == 1).all():
            return scales, undone
        scales, taken = scales.copy(), np.ones_like(scales)
        parents = np.searchsorted(nodes, self.tree.parents[nodes])
        for slot in np.flatnonzero(modes != _AS_MATRIX).tolist():
            above = parents[slot]
            taken[slot] = scales[above] if modes[slot] == _BY_AXIS else taken[above]
            undone[slot] = np.where(abs(scales[above]) < 1e-12, 1e-12, scales[above])
            scales[slot] = np.clip(scales[slot] * taken[slot], -limits.MAX_MAGNITUDE, limits.MAX_MAGNITUDE)
        return scales, undone


class Hierarchy:
    """The skeleton's nodes: the file's, and above each that sheds an uneven scale, a nameless one that undoes it."""

    def __init__(self, nodes: Nodes, rest: Locals, takes: Sequence[Locals]) -> None:
        self._helped = np.zeros(len(nodes.objects), bool)
        for each in (rest, *takes):
            self._helped[each.nodes] |= each.is_uneven
        self.place: Ints = np.arange(len(self._helped)) + np.cumsum(self._helped)
        """Each of the file's nodes in the skeleton."""
        tree, helpers = nodes.tree, self.place[self._helped] - 1
        limits.check_limit("nodes", count := len(self.place) + len(helpers), limits.MAX_NODES, nodes.path)
        names, parents, numbers = np.full(count, "", object), np.zeros(count, int), np.zeros(count, int)
        names[self.place], numbers[self.place], numbers[helpers] = (
            tree.names,
            tree.file_indices,
            range(len(self.place), count),
        )
        parents[self.place - self._helped] = np.append(self.place, -1)[tree.parents]
        parents[helpers + 1] = helpers
        _, translations, turns, scales = self.tracks(rest)
        self.skeleton = Skeleton(tuple(names), parents, translations[:, 0], turns[:, 0], scales[:, 0], numbers)
        limits.check_skeleton(self.skeleton, nodes.path)

    def tracks(self, poses: Locals) -> tuple[Ints, Floats, Floats, Floats]:
        """The skeleton's nodes for those, and their translations, rotations and scales."""
        helped, places = self._helped[poses.nodes], self.place[poses.nodes]
        shift = np.where(helped[:, None, None], poses.undone, 1.0)
        scales = poses.scales / np.where(helped[:, None, None], 1.0, poses.undone)
        before = np.flatnonzero(helped)
        return (
            np.insert(places, before, places[before] - 1),
            np.insert(poses.translations * shift, before, 0.0, axis=0),
            np.insert(poses.rotations, before, (0.0, 0.0, 0.0, 1.0), axis=0),
            np.insert(scales, before, 1 / poses.undone[before], axis=0),
        )


def euler(degrees: Floats, orders: Ints) -> Floats:
    """Quaternions of [nodes, moments, 3], each node in its own order of axes."""
    axes, hand = _ORDERS[orders][:, None], _HANDS[orders][:, None]
    is_mixed = orders.any()
    halves = (np.take_along_axis(degrees, axes, -1) if is_mixed else degrees) * (np.pi / 360)
    (c1, c2, c3), (s1, s2, s3) = np.moveaxis(np.cos(halves), -1, 0), np.moveaxis(np.sin(halves), -1, 0)
    cc, cs, sc, ss = c1 * c2, c1 * s2, s1 * c2, s1 * s2
    s3_hand = s3 * hand
    turns = np.stack(
        [sc * c3 - cs * s3_hand, cs * c3 + sc * s3_hand, cc * s3 - ss * c3 * hand, cc * c3 + ss * s3_hand], -1
    )
    if is_mixed:
        np.put_along_axis(turns, np.broadcast_to(axes, degrees.shape), turns[..., :3].copy(), -1)
    return turns


def geometric_matrix(node: FbxObject) -> Floats | None:
    """What moves a node's mesh, but not its children. None if nothing does."""
    names = b"GeometricTranslation", b"GeometricRotation", b"GeometricScaling"
    shift, turn, scale = (tuple(each) for each in map(node.properties.numbers, names, (_ZERO, _ZERO, _ONE)))
    if (shift, turn, scale) == (_ZERO, _ZERO, _ONE):
        return None
    return rotations.compose(shift, euler(np.array([[turn]], float), np.zeros(1, int))[0, 0], scale)


def _has_rotation_space(table: Properties) -> bool:
    """Without one, a node's order of axes and its pre- and post-rotation are written but do not count."""
    return bool(table.number(b"RotationActive", 1) and not table.number(b"RotationSpaceForLimitOnly", 0))


def _depth_first(in_file: list[FbxObject]) -> tuple[list[FbxObject], list[int]]:
    above = {each: next((to for to, fed in each.targets if to.kind == b"Model" and not fed), None) for each in in_file}
    order: list[FbxObject] = []
    parents = []
    waiting = [(each, -1) for each in reversed(in_file) if above[each] is None]
    while waiting:
        node, parent = waiting.pop()
        below = dict.fromkeys(child for child in node.attached(b"Model") if above[child] is node)
        waiting += [(child, len(order)) for child in reversed(below)]
        order.append(node)
        parents.append(parent)
    if len(order) < len(in_file):
        reached = set(order)
        raise next(each for each in in_file if each not in reached).error("its parents form a cycle")
    return order, parents
