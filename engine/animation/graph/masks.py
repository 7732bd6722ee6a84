"""A layer's mask as a weight for every number in a pose."""

import numpy as np

from engine.animation.clips.keys import pose_shape
from engine.animation.evaluator.tables import MORPHS
from engine.assets.cache import cached_by_assets
from engine.assets.mesh import Part
from engine.assets.rig import Rig
from engine.core.arrays import Floats


def joint_weights(rig: Rig, named: dict[int, float], feather: int) -> Floats:
    """Each named joint's weight covers all below it, reached from the weight above over `feather` more joints."""
    weights = np.zeros(len(rig.skeleton.names))
    for top in sorted(named):
        parent, end = rig.skeleton.parents[top], rig.skeleton.subtree_ends[top]
        above = weights[parent] if parent >= 0 else 0.0
        depths = {parent: 0}
        for joint in range(top, end):
            depths[joint] = depth = depths[rig.skeleton.parents[joint]] + 1
            weights[joint] = above + (named[top] - above) * min(depth / (feather + 1), 1)
    return weights


def pose_mask(rig: Rig, weights: Floats) -> Floats:
    """[channels, lanes]. A morph takes the weight of the joint that carries what it moves."""
    mask = np.zeros(pose_shape(rig.model), np.float32)
    mask[:MORPHS, : len(weights)] = weights
    for part, carriers in zip(rig.model.parts, _all_carriers(rig), strict=True):
        mask[MORPHS:].reshape(-1)[part.morphs] = np.maximum(weights[carriers], weights[part.node])
    return mask


@cached_by_assets
def _all_carriers(rig: Rig) -> list[list[int]]:
    return [_carriers(rig, part) for part in rig.model.parts]


def _carriers(rig: Rig, part: Part) -> list[int]:
    if part.skin is None or not part.morph_count:
        return [part.node] * part.morph_count
    moved = np.zeros((part.morph_count, len(rig.skeleton.names)))
    for primitive in part.primitives:
        if primitive.joints is not None and primitive.morph_positions is not None:
            strongest = primitive.joints[:, 0]
            for morph, offsets in enumerate(primitive.morph_positions):
                np.add.at(moved[morph], part.skin.joints[strongest], np.abs(offsets).sum(axis=1))
    return [int(np.argmax(joints)) if joints.any() else part.node for joints in moved]
