"""Which joints are a rig's feet, and the points by which each one touches the ground."""

from collections.abc import Sequence

import numpy as np

from engine.assets.clip import Clip
from engine.assets.humanoid import limbs
from engine.assets.humanoid.figure import legs_of
from engine.assets.rig import Rig
from engine.core.arrays import Floats

GROUND_BAND = 0.2
"""A limb is a leg if it ends within this share of the body's height from the lowest point."""


def find_feet(rig: Rig) -> tuple[int, ...]:
    """A humanoid's left and right foot; or else the ends of mirrored limbs that reach the ground, front first."""
    if legs := legs_of(rig.roles):
        return tuple(next(node for node in (leg.end, leg.lower, leg.upper) if node is not None) for leg in legs)
    bones, points = rig.bones, rig.rest_matrices[:, :3, 3]
    chains = [chain for pair in bones.pairs for chain in pair]
    if not chains:
        return ()
    top, bottom = (extreme(points[np.concatenate(chains), 1]) for extreme in (np.max, np.min))
    feet: list[int] = []
    for chain in chains:
        is_toe = any(rig.skeleton.contains(rig.skeleton.lineage(foot)[-3:][0], chain[0]) for foot in feet)
        if not is_toe and points[chain[-1], 1] < bottom + GROUND_BAND * (top - bottom) < points[chain[0], 1]:
            feet.append(chain[-2] if bones.is_marker(chain[-1]) else chain[-1])
    step = max(top - bottom, 1e-9) / 4
    return tuple(sorted(set(feet), key=lambda foot: (-round(points[foot, 2] / step), -points[foot, 0])))


def leg_length(rig: Rig, feet: Sequence[int]) -> float:
    """From hip to ankle, in metres: the yardstick for every threshold."""
    if legs := legs_of(rig.roles):
        return rig.units * float(np.mean([limbs.length_of(rig.bones, rig.skeleton.rest_matrices, leg) for leg in legs]))
    lengths = [] if feet else [0.0]
    for foot in feet:
        fork = max((rig.skeleton.common_ancestor(foot, other) for other in feet if other != foot), default=-1)
        leg = [node for node in rig.skeleton.lineage(foot) if node > fork]
        lengths.append(rig.bones.lengths(leg if len(leg) > 1 else rig.skeleton.lineage(foot)).sum())
    return rig.units * float(np.mean(lengths))


def find_sole(rig: Rig, foot: int, up: Floats | None = None) -> Floats:
    """[2, 4] in the foot's own space: the sole under its ankle and its ball or, with no mesh, those joints.

    `up` is the sole's normal at rest, in the entity's space, for a foot that does not rest flat.
    """
    bones = rig.bones
    heel, toe = bones.points[foot].copy(), bones.tip(foot).copy()
    if any(leg.end is None for leg in legs_of(rig.roles) or ()):
        heel = toe.copy()
    if len(flesh := bones.flesh_below(foot)):
        up = (np.array([0, 1, 0]) if up is None else up) @ rig.root[:3, :3] / rig.units
        floor = min(float((flesh @ up).min()), float(heel @ up))
        heel, toe = (point - (point @ up - floor) * up for point in (heel, toe))
    return np.array([bones.to_local(foot, heel), bones.to_local(foot, toe)])


def trace_soles(rig: Rig, clip: Clip | None, times: Floats, feet: Sequence[int]) -> Floats:
    """[feet, heel and toe, times, 3] in the entity's space."""
    matrices = rig.root @ rig.model.trace(clip, times, feet)
    points = np.array([find_sole(rig, foot) for foot in feet])
    return np.asarray(np.einsum("tfij,fpj->fpti", matrices[..., :3, :], points))


def sole_depth(rig: Rig, feet: Sequence[int]) -> float:
    """How high the sole's points are when standing: above 0 for a bare skeleton that rests on the ground."""
    height = float(trace_soles(rig, None, np.zeros(1), feet)[..., 1].min())
    return height if not rig.model.parts and 0 < height < 0.2 * leg_length(rig, feet) else 0.0


def bearing_points(rig: Rig, foot: int, feet: Sequence[int]) -> Floats:
    """`find_sole`, but a bare skeleton that rests on the ground is given soles there, under its joints."""
    points = find_sole(rig, foot) @ rig.rest_matrices[foot].T
    if not rig.model.parts and (sole_depth(rig, feet) or abs(points[:, 1].min()) < 1e-4):
        points[:, 1] = 0
    return np.asarray(points @ np.linalg.pinv(rig.rest_matrices[foot]).T)
