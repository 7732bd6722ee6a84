"""Recognises a humanoid and gives its joints their roles."""

from collections.abc import Iterator, Mapping

import numpy as np

from engine.assets.humanoid import limbs
from engine.assets.humanoid.bones import Bones
from engine.assets.humanoid.limbs import Limb, Pair
from engine.assets.humanoid.roles import SIDES
from engine.core import rotations
from engine.core.arrays import Floats

_LEG_ROLES = ("upper_leg", "lower_leg", "foot", "toes")
_ARM_ROLES = ("upper_arm", "lower_arm", "hand", "shoulder")
LONGEST_NECK = 3


def guess_roles(bones: Bones, given: Mapping[str, int], facing: Floats | None = None) -> dict[str, int]:
    """The `given` roles and, if this is a humanoid, the others. A stated `facing` tells left from right."""
    stated_legs, stated_arms = legs_of(given), arms_of(given)
    legs = stated_legs or limbs.named_limbs(bones, is_leg=True)
    arms = stated_arms or limbs.named_limbs(bones, is_leg=False)
    if bones.model.parts and not (bones.model.skins or legs or arms):
        return dict(given)  # rigid parts with no telling name are a machine or a tree, however symmetric
    for pose in _telling_poses(bones):
        figure = (stated_legs, stated_arms) if stated_legs and stated_arms else None
        figure = figure or limbs.shaped_limbs(bones, pose, legs, arms)
        if figure is None and not (legs and arms):
            figure = limbs.shaped_limbs(bones, pose, stated_legs, stated_arms)
        if figure:
            found = figure if stated_legs or stated_arms else _left_first(bones, pose, *figure, facing)
            guessed = _trunk(bones, pose, *found) | _limb_roles(*found)
            return {role: node for role, node in guessed.items() if node not in given.values()} | dict(given)
    return dict(given)


def legs_of(roles: Mapping[str, int]) -> Pair | None:
    return _pair(roles, _LEG_ROLES)


def arms_of(roles: Mapping[str, int]) -> Pair | None:
    return _pair(roles, _ARM_ROLES)


def _pair(roles: Mapping[str, int], parts: tuple[str, ...]) -> Pair | None:
    if any(f"{side}_{parts[0]}" not in roles for side in SIDES):
        return None
    left, right = (Limb(roles[f"{s}_{parts[0]}"], *(roles.get(f"{s}_{part}") for part in parts[1:])) for s in SIDES)
    return left, right


def _limb_roles(legs: Pair, arms: Pair) -> dict[str, int]:
    return {
        f"{side}_{part}": node
        for pair, parts in ((legs, _LEG_ROLES), (arms, _ARM_ROLES))
        for side, limb in zip(SIDES, pair, strict=True)
        for part, node in zip(parts, (limb.upper, limb.lower, limb.end, limb.extra), strict=True)
        if node is not None
    }


def _telling_poses(bones: Bones) -> Iterator[Floats]:
    """The rest pose and, for bare motion, whose rest may be no pose at all, a few frames."""
    model = bones.model
    yield model.skeleton.rest_matrices
    if model.clips and not model.parts:
        clip = model.clips[0]
        yield from model.skeleton.world_matrices(model.sample(clip, np.linspace(0, clip.duration, 5)))


def _left_first(bones: Bones, pose: Floats, legs: Pair, arms: Pair, facing: Floats | None) -> tuple[Pair, Pair]:
    """Feet that clearly point one way outrank names, which are sometimes given as seen from the front."""
    if limbs.across(pose, legs) @ limbs.across(pose, arms) < 0:
        arms = arms[::-1]
    up = limbs.root_of(pose, arms) - limbs.root_of(pose, legs)
    forward = rotations.unit(np.cross(limbs.across(pose, legs), up))
    feet = [leg.end for leg in legs if leg.end is not None]
    toes = sum(float((pose[n, :3] @ bones.to_local(n, bones.tip(n)) - pose[n, :3, 3]) @ forward) for n in feet)
    toes /= 2 * limbs.length_of(bones, pose, legs[0])
    sides = [bones.meanings[limb.upper].side for limb in (legs[0], arms[0])]
    clues = (
        0 if facing is None else round(float(forward @ facing)),
        toes if abs(toes) > 0.1 else 0,
        sides.count("left") - sides.count("right"),
        toes if abs(toes) > 0.02 else 0,
        forward @ (0.01, -0.1, 1),  # glTF faces +Z, and a file with Z up faces -Y
    )
    return (legs, arms) if next(filter(None, clues), 1) > 0 else (legs[::-1], arms[::-1])


def _trunk(bones: Bones, pose: Floats, legs: Pair, arms: Pair) -> dict[str, int]:
    skeleton, points = bones.skeleton, pose[:, :3, 3]
    pelvis, shoulders = limbs.root_of(pose, legs), limbs.root_of(pose, arms)
    arm_fork = skeleton.common_ancestor(arms[0].upper, arms[1].upper)
    head = _head(bones, points, arm_fork, (*legs, *arms), shoulders, shoulders - pelvis)
    column = skeleton.lineage(arm_fork if head is None else head)
    if not column:
        return {}

    def nearest(point: Floats) -> int:
        return min(reversed(column), key=lambda node: float(np.linalg.norm(points[node] - point)))

    # Some exports leave the limbs beside the spine instead of under it; then only position tells.
    fork = skeleton.common_ancestor(legs[0].upper, legs[1].upper, column[-1])
    named = [node for node in column if bones.meanings[node].part == "hip" and node <= fork]
    is_near = fork >= 0 and np.linalg.norm(points[fork] - pelvis) < 0.6 * limbs.length_of(bones, pose, legs[0])
    is_attached = is_near or (fork >= 0 and arm_fork > fork)
    hips = named[-1] if named else fork if is_attached else nearest(pelvis)
    above = [node for node in column if node > hips and node != head]
    back = [node for node in above if bones.meanings[node].part != "neck"]
    rise = shoulders - pelvis
    chests = [n for n in back if (n <= arm_fork if arm_fork >= hips else (points[n] - shoulders) @ rise < 0)]
    roles = {"hips": hips} | ({"spine": chests[0], "chest": chests[-1]} if chests else {})
    if head is not None:
        neck = [node for node in above if node > roles.get("chest", hips)]
        roles |= ({"neck": neck[0]} if neck else {}) | {"head": head} | _eyes(bones, head)
    return roles


def _head(bones: Bones, points: Floats, fork: int, four: tuple[Limb, ...], shoulders: Floats, up: Floats) -> int | None:
    skeleton = bones.skeleton

    def is_free(node: int) -> bool:
        in_limb = any(skeleton.contains(node, limb.upper) or skeleton.contains(limb.upper, node) for limb in four)
        return bones.counts[node] and not in_limb and not bones.meanings[node].is_aid

    named = [
        n for n, meaning in enumerate(bones.meanings) if meaning.part == "head" and not meaning.side and is_free(n)
    ]
    if named:
        return max(
            named, key=lambda node: (len(bones.flesh_below(node)) > 0, fork < 0 or skeleton.contains(fork, node))
        )
    branches = [n for n in (bones.children[fork] if fork >= 0 else ()) if is_free(n) and not bones.meanings[n].side]
    branches = [node for node in branches if not bones.meanings[node].is_secondary]
    if not branches:
        return None
    chain = max(map(bones.chain, branches), key=lambda chain: float((points[chain] @ up).max()))
    raised = [n for n in chain if (points[n] - shoulders) @ up > -0.05 * (up @ up)]
    raised = [node for node in raised if not bones.is_marker(node)] or raised[:1]
    candidates = raised[:LONGEST_NECK]
    return next((n for n in candidates if len(bones.children[n]) > 1), candidates[-1] if candidates else None)


def _eyes(bones: Bones, head: int) -> dict[str, int]:
    below = reversed(range(head + 1, bones.skeleton.subtree_ends[head]))
    eyes = (n for n in below if bones.meanings[n].part == "eye" and not bones.meanings[n].is_aid)
    return {f"{bones.meanings[node].side}_eye": node for node in eyes if bones.meanings[node].side}
