"""Finds the arms and legs, by name or by shape, and labels their joints."""

from dataclasses import dataclass, replace
from itertools import permutations
from typing import TypeAlias

import numpy as np

from engine.assets.humanoid.bones import Bones
from engine.assets.humanoid.roles import SIDES
from engine.core import rotations
from engine.core.arrays import Floats

UPRIGHT = 0.55
"""The least cosine between trunk and legs. A four-legged animal's is near 0."""
PAIRS_TRIED = 10

_LEG_PARTS = ("hip", "leg", "upper_leg", "lower_leg", "ankle", "foot", "toes")
_ARM_PARTS = ("collar", "shoulder", "arm", "upper_arm", "elbow", "lower_arm", "wrist", "hand")


@dataclass(frozen=True)
class Limb:
    upper: int
    lower: int | None = None
    end: int | None = None
    extra: int | None = None
    """A leg's toes, or an arm's collarbone."""


Pair: TypeAlias = tuple[Limb, Limb]


def named_limbs(bones: Bones, is_leg: bool) -> Pair | None:
    """Left and right, if the names tell."""
    left, right = (_named_chain(bones, side, _LEG_PARTS if is_leg else _ARM_PARTS) for side in SIDES)
    if not left or not right:
        return None
    pair = _label_pair(bones, ([n for n in left if n not in right], [n for n in right if n not in left]), is_leg)
    if pair and is_leg:
        return _with_loose_foot(bones, pair[0], "left"), _with_loose_foot(bones, pair[1], "right")
    return pair


def shaped_limbs(bones: Bones, pose: Floats, legs: Pair | None, arms: Pair | None) -> tuple[Pair, Pair] | None:
    """Legs and arms that make an upright figure in `pose`, seeking among mirrored chains for those not given."""
    options: list[tuple[Pair | None, Pair | None]] = [(legs, arms)]
    if not (legs and arms):
        options = [
            (legs or _label_pair(bones, first, is_leg=True), arms or _label_pair(bones, second, is_leg=False))
            for first, second in permutations(bones.pairs[:PAIRS_TRIED], 2)
        ]
    figures = [(a, b) for a, b in options if a and b and _is_upright(bones, pose, a, b)]
    return max(figures, key=lambda figure: _likeness(bones, pose, *figure), default=None)


def far_end(bones: Bones, pose: Floats, limb: Limb) -> Floats:
    """The ankle or wrist in `pose` [..., nodes, 4, 4], even where no joint lies there."""
    if limb.end is not None:
        return pose[..., limb.end, :3, 3]
    last = limb.upper if limb.lower is None else limb.lower
    return np.asarray(pose[..., last, :3, :] @ bones.to_local(last, bones.tip(last)))


def root_of(pose: Floats, pair: Pair) -> Floats:
    """Half way between the two hip or shoulder joints."""
    return np.asarray((pose[..., pair[0].upper, :3, 3] + pose[..., pair[1].upper, :3, 3]) / 2)


def across(pose: Floats, pair: Pair) -> Floats:
    """From the right hip or shoulder joint to the left."""
    return np.asarray(pose[..., pair[0].upper, :3, 3] - pose[..., pair[1].upper, :3, 3])


def length_of(bones: Bones, pose: Floats, limb: Limb) -> float:
    joints = [pose[node, :3, 3] for node in (limb.upper, limb.lower) if node is not None]
    return float(np.linalg.norm(np.diff([*joints, far_end(bones, pose, limb)], axis=0), axis=1).sum())


def _is_upright(bones: Bones, pose: Floats, legs: Pair, arms: Pair) -> bool:
    if any(bones.skeleton.contains(a.upper, b.upper) for a, b in permutations((*legs, *arms), 2)):
        return False
    hips, feet = root_of(pose, legs), (far_end(bones, pose, legs[0]) + far_end(bones, pose, legs[1])) / 2
    trunk, leg = root_of(pose, arms) - hips, length_of(bones, pose, legs[0])
    has_height = np.linalg.norm(hips - feet) > 0.5 * leg and np.linalg.norm(trunk) > 0.15 * leg
    return bool(has_height and rotations.unit(trunk) @ rotations.unit(hips - feet) > UPRIGHT)


def _likeness(bones: Bones, pose: Floats, legs: Pair, arms: Pair) -> float:
    """Long limbs, side by side, with the arms on the trunk itself: not skirts, and not pigtails."""
    level = abs(rotations.unit(across(pose, legs)) @ rotations.unit(across(pose, arms)))
    depth = len(bones.skeleton.lineage(arms[0].upper))
    width = np.linalg.norm(across(pose, arms))
    return float(level * length_of(bones, pose, legs[0]) ** 2 * (length_of(bones, pose, arms[0]) + width) * 0.85**depth)


def _named_chain(bones: Bones, side: str, parts: tuple[str, ...]) -> list[int]:
    """From the root to the tip of the limb whose names say most. One that moves the skin beats a control rig's copy."""
    said: dict[int, frozenset[str]] = {-1: frozenset()}
    skinned, scores = {-1: 0}, {}
    for node, (meaning, parent) in enumerate(zip(bones.meanings, bones.skeleton.parents.tolist(), strict=True)):
        is_named = meaning.side == side and meaning.part in parts and bones.counts[node] and not meaning.is_aid
        said[node] = said[parent] | {meaning.part} if is_named else said[parent]
        skinned[node] = skinned[parent] + (is_named and node in bones.flesh)
        if is_named:
            scores[node] = (min(skinned[node], 2), len(said[node]), bones.reach[node], -node)
    if not scores:
        return []
    best = max(scores, key=scores.__getitem__)
    return bones.skeleton.lineage(best)[:-1] + bones.chain(best)


def _label_pair(bones: Bones, chains: tuple[list[int], list[int]], is_leg: bool) -> Pair | None:
    if not all(chains):
        return None
    left, right = (_label(bones, chain, other, is_leg) for chain, other in (chains, chains[::-1]))
    return (left, right) if left and right else None


def _label(bones: Bones, chain: list[int], other: list[int], is_leg: bool) -> Limb | None:
    joints = [node for node in chain if not bones.meanings[node].is_aid]
    joints = [node for node in joints if not bones.meanings[node].is_secondary or node == chain[-1]]
    if not joints:
        return None
    upper, lower, end = _by_name(bones, joints, is_leg) or _by_length(bones, joints, other)
    if end is not None and bones.meanings[end].is_secondary:
        end = None
    if is_leg:
        beyond = [] if end is None else [node for node in joints if node > end]
        toes = [node for node in beyond if bones.meanings[node].part == "toes"]
        toes += [node for node in beyond if not bones.is_marker(node) and not bones.meanings[node].is_secondary]
        return Limb(upper, lower, end, toes[0] if toes else None)
    above = [node for node in joints if node < upper]
    collars = [node for node in above if bones.meanings[node].part in ("collar", "shoulder")] or above[-1:]
    return Limb(upper, lower, end, _fleshiest(bones, collars))


def _by_name(bones: Bones, joints: list[int], is_leg: bool) -> tuple[int, int | None, int | None] | None:
    def first(*parts: str, after: int = -1, before: float = np.inf) -> int | None:
        named = ([n for n in joints if bones.meanings[n].part == part and after < n < before] for part in parts)
        return _fleshiest(bones, next(filter(None, named), []))

    upper = first("upper_leg" if is_leg else "upper_arm")
    lower = first("lower_leg") if is_leg else first("lower_arm", "elbow")
    if lower is None and upper is not None:
        lower = first("leg" if is_leg else "arm", after=upper)
    if lower is None:
        return None
    if upper is None or upper > lower:
        above = [node for node in joints if node < lower]
        upper = first("leg" if is_leg else "arm", before=lower)
        if not above:
            return None
        upper = above[-1] if upper is None else upper
    # Where joints are named rather than bones, "hand" and "foot" lie past the wrist and ankle.
    names_joints = bones.meanings[lower].part == "elbow"
    end = first(
        *(("ankle", "foot") if is_leg else ("wrist", "hand") if names_joints else ("hand", "wrist")), after=lower
    )
    return upper, lower, next((node for node in joints if node > lower), None) if end is None else end


def _by_length(bones: Bones, joints: list[int], other: list[int]) -> tuple[int, int | None, int | None]:
    """The two longest bones in a row. A collarbone can be as long, but starts at the body's middle."""
    if len(joints) < 3:
        has_lower = len(joints) == 2 and not bones.meanings[joints[1]].is_secondary
        if has_lower and bones.meanings[joints[1]].part in ("foot", "ankle", "hand", "wrist"):
            return joints[0], None, joints[1]
        return joints[0], joints[1] if has_lower else None, None
    lengths = bones.lengths(joints)
    scores = lengths[:-1] * lengths[1:] * 0.9 ** np.arange(len(joints) - 2)
    if np.linalg.norm(bones.points[joints[0]] - bones.points[other[0]]) < 0.25 * lengths[0]:
        scores[0] *= 0.25
    best = int(np.argmax(scores))
    return joints[best], joints[best + 1], joints[best + 2]


def _fleshiest(bones: Bones, nodes: list[int]) -> int | None:
    """The first, unless it is a control that only shadows a later one."""
    twins = (n for n in nodes if n in bones.flesh and np.allclose(bones.points[n], bones.points[nodes[0]]))
    return next(twins, nodes[0] if nodes else None)


def _with_loose_foot(bones: Bones, leg: Limb, side: str) -> Limb:
    """Rigs made for IK often keep the foot under the root, with the shin only pointing at it."""
    if leg.end is not None or leg.lower is None:
        return leg
    feet = [n for n, meaning in enumerate(bones.meanings) if meaning.side == side and meaning.part in ("foot", "ankle")]
    feet = [node for node in feet if (bones.counts[node] or node in bones.flesh)]
    if not feet:
        return leg
    foot = min(feet, key=lambda node: float(np.linalg.norm(bones.points[node] - bones.tip(leg.lower or 0))))
    return replace(leg, end=foot, extra=next((n for n in bones.chain(foot) if bones.meanings[n].part == "toes"), None))
