"""A clip with left and right exchanged: each joint goes where its twin went, reflected in the entity's plane x = 0.

With S that reflection, a joint's world matrix becomes S · (its twin's) · Q, where the constant Q turns the twin's
reflected axes into its own. A local transform is then Q(parent)ᵀ · (the twin's) · Q, which is linear in the keys, so
they keep their times, their interpolation and their tangents.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from engine.assets.cache import cached_by_assets
from engine.assets.clip import Channel, ChannelPath, Clip
from engine.assets.humanoid.names import read_name
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Bools, Floats, Ints

_REFLECTION = np.diag([-1.0, 1.0, 1.0])
_NEAR = 0.05
"""Nameless twins stand within this share of their distance apart from each other's reflection."""
_SAME_PLACE = 1e-4
_MOST_SIBLINGS = 64
_ROLL_WEIGHT = 1e-6  # about a lone bone, a joint turns as its parent does
_SIDE = re.compile(r"(?i:left|right)|[左右]|(?<![A-Za-z])[lr](?![a-z])|(?<![A-Z])[LR](?![a-z])|^[LR](?=[A-Z])")
_OTHER = {"left": "right", "l": "r", "左": "右"} | {"right": "left", "r": "l", "右": "左"}


@dataclass(frozen=True, eq=False)
class Symmetry:
    twins: Ints
    """For each node, the one whose motion it takes: itself in the middle, and -1 on one side only, as a sword."""
    frames: Floats
    """[nodes + 1, 3, 3]: each Q, and last that of the file's space, which is the roots' parent."""
    is_exact: Bools
    """Whether its place is reflected. Otherwise only its movement from rest is, as for a braid worn on one side."""
    sizes: Floats
    """[nodes + 1]: the scale of each node's space at rest."""


def mirror_clip(rig: Rig, clip: Clip) -> Clip:
    symmetry, skeleton = symmetry_of(rig), rig.skeleton
    keyed = {(channel.node, channel.path): channel for channel in clip.channels}
    channels = [_swap_morphs(rig, channel) for channel in clip.channels if channel.path == "weights"]
    at_rest: dict[ChannelPath, Floats] = {
        "translation": skeleton.translations,
        "rotation": skeleton.rotations,
        "scale": skeleton.scales,
    }
    for node, twin in enumerate(symmetry.twins.tolist()):
        for path, rest in at_rest.items():
            if twin < 0:
                channels += [keyed[node, path]] if (node, path) in keyed else []
                continue
            source = keyed.get((twin, path)) or Channel(twin, path, np.zeros(1), rest[twin : twin + 1])
            linear, shift = _mapping(rig, symmetry, node, path)
            values = source.values @ linear.T
            (values[:, 1] if source.interpolation == "cubic" else values)[...] += shift
            channels.append(replace(source, node=node, values=values))
    return Clip(clip.name, clip.duration, tuple(channels))


def _mapping(rig: Rig, symmetry: Symmetry, node: int, path: str) -> tuple[Floats, Floats | float]:
    """The matrix and the offset that turn a key of the twin's into one of the node's."""
    skeleton, twin = rig.skeleton, symmetry.twins[node]
    above, own = symmetry.frames[skeleton.parents[node]].T, symmetry.frames[node]
    if path == "translation":
        linear = above * symmetry.sizes[skeleton.parents[twin]] / symmetry.sizes[skeleton.parents[node]]
        return linear, 0.0 if symmetry.is_exact[node] else skeleton.translations[node] - linear @ skeleton.translations[
            twin
        ]
    scales = np.where(skeleton.scales[[node, twin]] == 0, 1.0, skeleton.scales[[node, twin]])
    if path == "scale":
        nearest_axes = np.eye(3)[np.abs(own).argmax(axis=0)]
        return scales[0][:, None] * nearest_axes / scales[1], 0.0
    after = np.sign(scales[1])[:, None] * own * np.sign(scales[0])
    before_q, after_q = (rotations.from_matrix(each * np.sign(np.linalg.det(each))) for each in (above, after))
    return rotations.multiply(rotations.multiply(before_q, np.eye(4)), after_q).T, 0.0


@cached_by_assets
def symmetry_of(rig: Rig) -> Symmetry:
    skeleton, twins = rig.skeleton, _find_twins(rig)
    is_exact = twins != np.arange(len(twins))
    is_exact[list(rig.roles.values())] = True
    for node in reversed(range(len(twins))):
        if is_exact[node] and twins[node] >= 0 and skeleton.parents[node] >= 0:
            is_exact[skeleton.parents[node]] = True

    left, stretch, right = np.linalg.svd(np.concatenate([rig.rest_matrices, rig.root[None]])[:, :3, :3])
    axes, points = left @ right, rig.rest_matrices[:, :3, 3]
    for node in np.flatnonzero((twins >= 0) & (twins != np.arange(len(twins)))).tolist():
        is_exact[node] = not _is_only_pivot_off(rig, node, twins[node])
    fits = np.tile(np.eye(3), (len(axes), 1, 1))
    for node, twin in enumerate(twins.tolist()):
        below = [child for child in skeleton.children[node] if twins[child] >= 0 and is_exact[child]]
        bones, twin_bones = points[below] - points[node], (points[twins[below]] - points[twin]) @ _REFLECTION
        fits[node] = _best_turn(bones, twin_bones, fits[skeleton.parents[node]])
    frames = axes[[*twins, -1]].swapaxes(1, 2) @ _REFLECTION @ fits @ axes
    return Symmetry(twins, frames, is_exact, np.maximum(stretch.mean(axis=1), 1e-12))


def _is_only_pivot_off(rig: Rig, node: int, twin: int) -> bool:
    """Whether twins' meshes mirror each other at rest though their joints, placed by eye, do not."""
    joint_gap = np.linalg.norm(rig.rest_matrices[node, :3, 3] - rig.rest_matrices[twin, :3, 3] @ _REFLECTION)
    if joint_gap < _SAME_PLACE:
        return False
    flesh = [rig.bones.flesh_below(each) @ rig.root[:3, :3].T for each in (node, twin)]
    if not all(map(len, flesh)):
        return False
    ours, theirs = ((each.min(axis=0) + each.max(axis=0)) / 2 for each in flesh)
    return bool(np.linalg.norm(ours - theirs @ _REFLECTION) < joint_gap / 4)


def _best_turn(bones: Floats, goals: Floats, inherited: Floats) -> Floats:
    """No turn if the rest pose is symmetrical. If it is not, this lays a joint's bones along its twin's (Kabsch)."""
    spread = goals.T @ bones
    left, _, right = np.linalg.svd(spread + inherited * max(np.linalg.norm(spread) * _ROLL_WEIGHT, 1e-12))
    return np.asarray(left * (1, 1, np.linalg.det(left @ right)) @ right)


def _find_twins(rig: Rig) -> Ints:
    """From the top down, so that twins' parents are twins."""
    skeleton, by_role = rig.skeleton, _twins_by_role(rig)
    twins = np.full(len(skeleton.names), -1)
    roots = tuple(np.flatnonzero(skeleton.parents < 0).tolist())
    families = [(roots, roots)]
    for ours, theirs in families:
        free = dict.fromkeys(theirs)
        for node, twin in _proposals(rig, ours, free, by_role, is_central=ours is theirs):
            if twins[node] < 0 and twin in free:
                twins[node], twins[twin] = twin, node
                del free[twin]
                free.pop(node, None)
        for node in ours:
            if twins[node] >= (node if ours is theirs else 0):
                families.append((skeleton.children[node], skeleton.children[twins[node]]))
    return twins


def _twins_by_role(rig: Rig) -> dict[int, int]:
    twins: dict[int, int] = {}
    for role, node in rig.roles.items():
        ours, theirs = rig.skeleton.lineage(node), rig.skeleton.lineage(rig.roles.get(other_side(role), node))
        if len(ours) == len(theirs):
            twins |= {a: b for a, b in zip(ours, theirs, strict=True) if a != b}
    return twins


def _proposals(
    rig: Rig, ours: tuple[int, ...], free: dict[int, None], by_role: dict[int, int], is_central: bool
) -> Iterator[tuple[int, int]]:
    """Siblings with possible twins among those still `free`, the surest first."""
    names = rig.skeleton.names
    yield from ((node, by_role[node]) for node in ours if node in by_role)
    for key in (str, _without_serial, _body_part):
        by_key = {key(names[node]): node for node in free}
        for node in ours:
            if (wanted := other_side(key(names[node]))) != key(names[node]) and wanted in by_key:
                yield node, by_key[wanted]
    points = rig.rest_matrices[:, :3, 3]
    for node in ours:
        others = [other for other in islice(free, _MOST_SIBLINGS) if other != node and _may_pair(rig, node, other)]
        if others:
            gaps = np.linalg.norm(points[others] @ _REFLECTION - points[node], axis=1)
            nearest, is_only = others[gaps.argmin()], not is_central and len(ours) == len(others) == 1
            if is_only or gaps.min() < _NEAR * abs(points[nearest, 0] - points[node, 0]):
                yield node, nearest
    yield from ((node, node) for node in ours if is_central)


def _without_serial(name: str) -> str:
    """Some exporters number every node."""
    return re.sub(r"[_.]\d+$", "", name)


def _body_part(name: str) -> str:
    meaning = read_name(name)
    return f"{meaning.side} {meaning.part}" if meaning.part else ""


def _may_pair(rig: Rig, a: int, b: int) -> bool:
    """What a skinned figure carries is not paired by place: a sword is no shield."""
    return not (rig.model.skins and (a in rig.model.part_at or b in rig.model.part_at))


def _swap_morphs(rig: Rig, channel: Channel) -> Channel:
    names = rig.model.morph_names[rig.model.part_at[channel.node].morphs]
    places = {name: place for place, name in enumerate(names)}
    order = [
        place if (other := other_side(name)) == name else places.get(other, place) for place, name in enumerate(names)
    ]
    return replace(channel, values=channel.values[..., order])


def other_side(name: str) -> str:
    """`LeftHand` gives `RightHand`, and `hand.R` gives `hand.L`."""

    def swap(found: re.Match[str]) -> str:
        word, other = found[0], _OTHER[found[0].lower()]
        return other.upper() if word.isupper() else other.capitalize() if word.istitle() else other

    return _SIDE.sub(swap, name)
