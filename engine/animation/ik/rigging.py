"""A solver's joints and limits, checked against a rig and laid out for the kernels."""

import math

import numpy as np

from engine.animation.ik import tables
from engine.animation.ik.human import human_limit
from engine.animation.ik.schema import IterativeConfig, Limit
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats, Record, Records
from engine.core.errors import DataError

_ELBOWS_AND_KNEES = tuple(f"{side}_lower_{limb}" for side in ("left", "right") for limb in ("arm", "leg"))


def rest_rotation(rig: Rig, joint: int) -> Floats:
    return rotations.decompose(rig.rest_matrices[joint])[1] if joint >= 0 else np.array([0.0, 0.0, 0.0, 1.0])


def in_joint_space(rig: Rig, joint: int, direction: Floats) -> Floats:
    return rotations.rotate(rotations.inverse(rest_rotation(rig, joint)), direction)


def chain_between(rig: Rig, first: int, last: int) -> list[int]:
    names = rig.skeleton.names
    if first == last or not rig.skeleton.contains(first, last):
        hint = "name the joint nearer the body first" if rig.skeleton.contains(last, first) else None
        raise DataError(f"`{names[last]}` does not hang below `{names[first]}`", hint=hint)
    lineage = rig.skeleton.lineage(last)
    return lineage[lineage.index(first) :]


def middle_joint(rig: Rig, first: int, last: int) -> int:
    """The elbow or knee, or else the joint that lies nearest to half way along."""
    chain = chain_between(rig, first, last)
    if len(chain) < 3:
        raise DataError("a two-bone chain needs a joint between its first and last")
    if by_role := [rig.roles[role] for role in _ELBOWS_AND_KNEES if rig.roles.get(role) in chain[1:-1]]:
        return by_role[0]
    along = np.cumsum(np.linalg.norm(np.diff(rig.rest_matrices[chain, :3, 3], axis=0), axis=1))
    return chain[1 + int(np.argmin(np.abs(along[:-1] - along[-1] / 2)))]


def limb_table(rig: Rig, limbs: list[tuple[int, int, int]]) -> Records:
    table, ends = np.zeros(len(limbs), tables.LIMB), rig.skeleton.subtree_ends
    for index, (upper, middle, tip) in enumerate(limbs):
        hint = in_joint_space(rig, upper, _natural_bend(rig, upper, middle, tip))
        table[index] = upper, ends[upper], middle, ends[middle], tip, ends[tip], hint
    return table


def _natural_bend(rig: Rig, upper: int, middle: int, tip: int) -> Floats:
    root, bend, end = rig.rest_matrices[[upper, middle, tip], :3, 3]
    role = next((role for role in _ELBOWS_AND_KNEES if rig.roles.get(role) == middle), "")
    axis = rotations.unit(end - root)
    across = bend - root - axis * np.dot(bend - root, axis)
    if not role and np.linalg.norm(across) > 0.01 * np.linalg.norm(end - root):
        return rotations.unit(across)
    return np.array([0.0, 0.0, -1.0 if role.endswith("arm") else 1.0])


def link_table(rig: Rig, first: int, tips: list[int], config: IterativeConfig) -> Records:
    """Every joint from `first` down to the tips, parents first."""
    joints = sorted({joint for tip in tips for joint in chain_between(rig, first, tip)})
    limits = {
        rig.joint(name, config.where("limits", name)): limit for name, limit in config.limits.items() if name != "all"
    }
    table = np.zeros(len(joints), tables.LINK)
    for index, joint in enumerate(joints):
        link, parent = table[index], int(rig.skeleton.parents[joint])
        children = [child for child in joints if rig.skeleton.parents[child] == joint]
        link.joint, link.end, link.turns = joint, rig.skeleton.subtree_ends[joint], bool(children)
        link.parent, link.parent_joint = joints.index(parent) if index else -1, parent
        link.rest, link.parent_rest = rest_rotation(rig, joint), rest_rotation(rig, parent)
        link.bone = _bone(rig, joint, children)
        if children and (limit := limits.get(joint, config.limits.get("all"))):
            _set_limit(link, human_limit(rig, joint, link.bone) if limit.preset == "human" else limit)
    return table


def _bone(rig: Rig, joint: int, children: list[int]) -> Floats:
    """Towards its children or, where those stand on it, the first joint further down that does not."""
    points = rig.rest_matrices[:, :3, 3] - rig.rest_matrices[joint, :3, 3]
    below = [points[children].mean(axis=0)] if children else []
    below += list(points[children[0] if children else joint : rig.skeleton.subtree_ends[joint]])
    return next((rotations.unit(point) for point in below if np.linalg.norm(point) > 1e-6), np.array([0.0, 1.0, 0.0]))


def _set_limit(link: Record, limit: Limit) -> None:
    if limit.hinge:
        link.limit, link.axis, link.range = tables.HINGE, rotations.unit(limit.hinge), np.radians(limit.range)
        link.twist = np.radians(limit.twist or (0, 0))
    elif limit.cone < 180 or limit.twist:
        link.limit, link.axis = tables.CONE, rotations.unit(limit.axis or link.bone)
        link.range, link.twist = (0, math.radians(limit.cone)), np.radians(limit.twist or (-180, 180))
