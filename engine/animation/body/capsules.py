"""Capsules fitted to a figure's skin, each carried by one bone."""

from dataclasses import dataclass

import numpy as np

from engine.animation.body.anatomy import LOOSE, Anatomy, Region, anatomy_of
from engine.animation.body.contact import CAPSULE
from engine.animation.body.fitting import cover
from engine.assets.cache import cached_by_assets
from engine.assets.derived import cached_by_contents
from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints, Records

TOLERANCE = 0.005
"""As a share of the figure's size: how closely capsules follow the skin, where a few of them can."""
_SURFACE_POINTS = 12_000
_MOST_TO_A_BONE = {Region.TRUNK: 7, Region.HEAD: 7}
_BARE_RADII = {Region.TRUNK: 0.065, Region.HEAD: 0.05, Region.LEFT_LEG: 0.035, Region.RIGHT_LEG: 0.035}


@dataclass(frozen=True, eq=False)
class Capsules:
    joints: Ints
    regions: Ints
    shapes: Floats
    """[count, 7]: the two ends and the radius of each, at rest in the entity's space."""

    def __getitem__(self, chosen: Records) -> "Capsules":
        return Capsules(self.joints[chosen], self.regions[chosen], self.shapes[chosen])

    def table(self, rig: Rig) -> Records:
        """For kernels."""
        table, rest = np.zeros(len(self.joints), CAPSULE), rig.rest_matrices[self.joints]
        table["joint"] = self.joints
        table["start"], table["end"] = (to_joints(rig, self.joints, self.shapes[:, at : at + 3]) for at in (0, 3))
        table["radius"] = self.shapes[:, 6] / np.maximum(np.linalg.norm(rest[:, :3, 1], axis=1), 1e-30)
        return table


def to_joints(rig: Rig, joints: Ints, points: Floats) -> Floats:
    """Points of the rest pose, from the entity's space to that of a joint each."""
    rest = rig.rest_matrices[joints]
    return np.asarray(np.einsum("nij,nj->ni", np.linalg.pinv(rest[:, :3, :3]), points - rest[:, :3, 3]))


def fit_capsules(rig: Rig, swinging: frozenset[int] = frozenset()) -> Capsules:
    """`swinging` are the joints of spring chains, whose skin is left out."""
    return _fit(rig, swinging)


@cached_by_assets
@cached_by_contents
def _fit(rig: Rig, swinging: frozenset[int]) -> Capsules:
    anatomy = anatomy_of(rig, swinging)
    points, bones = anatomy.surface(_SURFACE_POINTS)
    tolerance, fitted = max(TOLERANCE * anatomy.size, 1e-9), {}
    for bone in np.unique(bones).tolist():
        own = points[bones == bone]
        fitted[bone] = cover(
            own,
            _neighbours(anatomy, bone, own, points, bones),
            _MOST_TO_A_BONE.get(anatomy.regions[bone], 3),
            tolerance,
        )
    if not fitted and anatomy.rig.is_humanoid:
        fitted = _bare(anatomy)
    joints = np.repeat(np.array(list(fitted), np.int64), [len(shapes) for shapes in fitted.values()])
    return Capsules(joints, anatomy.regions[joints], np.concatenate([np.zeros((0, 7)), *fitted.values()]))


def _neighbours(anatomy: Anatomy, bone: int, own: Floats, points: Floats, bones: Ints) -> Floats:
    """Where the skin goes on past a bone's ends. An arm, which moves away, is no room for the trunk's capsules."""
    parents = anatomy.rig.skeleton.parents
    is_next = ((parents[bones] == bone) | (bones == parents[bone])) & (anatomy.regions[bones] == anatomy.regions[bone])
    low, high = own.min(axis=0), own.max(axis=0)
    margin = 0.3 * np.median(high - low)
    return np.asarray(points[is_next & ((points > low - margin) & (points < high + margin)).all(axis=1)])


def _bare(anatomy: Anatomy) -> dict[int, Floats]:
    """A skeleton with no skin gets an adult's proportions."""
    rig, fitted = anatomy.rig, {}
    for bone in rig.roles.values():
        if anatomy.carriers[bone] != LOOSE:
            radius = anatomy.size * _BARE_RADII.get(anatomy.regions[bone], 0.02)
            is_collar = bone in (rig.roles.get("left_shoulder"), rig.roles.get("right_shoulder"))
            above = [
                node for node in rig.skeleton.children[bone] if rig.skeleton.contains(node, rig.roles.get("head", -1))
            ]
            tip = rig.rest_matrices[above[0], :3, 3] if above else rig.root[:3, :3] @ rig.bones.tip(bone)
            fitted[bone] = np.array([[*rig.rest_matrices[bone, :3, 3], *tip, radius / (2 if is_collar else 1)]])
    return fitted
