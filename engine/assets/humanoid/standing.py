"""A figure that was saved in mid-action, stood up again in the pose that its skin was bound in.

FBX keeps whichever frame the artist was on as its rest pose, but soles, mirrors and limits are all measured at rest.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.assets.clip import Channel, ChannelPath, Clip
from engine.assets.humanoid import limbs
from engine.assets.humanoid.bones import Bones
from engine.assets.humanoid.limbs import Pair
from engine.assets.model import Model
from engine.core import rotations
from engine.core.arrays import Floats

SYMMETRIC = 0.12
MOST_SKINS = 4

_PATHS: tuple[ChannelPath, ...] = ("translation", "rotation", "scale")
_UPRIGHT = np.cos(np.radians(25))
_SAME = 1e-5


def lopsidedness(bones: Bones, pose: Floats, legs: Pair, arms: Pair) -> float:
    """How far, in legs, hands or feet are from mirroring each other. Infinite unless the figure is standing."""
    hips, left = limbs.root_of(pose, legs), rotations.unit(limbs.across(pose, legs))
    trunk = rotations.unit(limbs.root_of(pose, arms) - hips)
    leg = limbs.length_of(bones, pose, legs[0])
    ends = [[limbs.far_end(bones, pose, limb) - hips for limb in pair] for pair in (legs, arms)]
    lopsided = max(np.linalg.norm(a - 2 * (a @ left) * left - b) for a, b in ends)
    uncrossed = (ends[1][0] - ends[1][1]) @ left > 0
    stands = leg > 0 and -(ends[0][0] + ends[0][1]) @ trunk > 1.5 * leg
    return float(lopsided / leg) if stands and uncrossed else np.inf


def bind_poses(model: Model, hips: int) -> Iterator[Floats]:
    """[nodes, 4, 4] for the skins that hold the hips. glTF binds in the file's space, and FBX in the mesh's."""
    skeleton = model.skeleton
    local = rotations.compose(skeleton.translations, skeleton.rotations, skeleton.scales)
    nodes = {part.skin: part.node for part in model.parts}
    skins = sorted((skin for skin in model.skins if hips in skin.joints), key=lambda skin: -len(skin.joints))
    for skin in skins[:MOST_SKINS]:
        space = skeleton.rest_matrices[nodes[skin]] if model.convention and skin in nodes else np.eye(4)
        bound = dict(zip(skin.joints.tolist(), space @ np.linalg.pinv(skin.inverse_binds), strict=True))
        pose = local.copy()
        for node, parent in enumerate(skeleton.parents.tolist()):
            pose[node] = bound[node] if node in bound else pose[parent] @ local[node] if parent >= 0 else local[node]
        yield pose


def stood_up(bones: Bones, hips: int, legs: Pair, arms: Pair, up: Floats) -> Model:
    """The model itself, unless it is lopsided at rest and its bind pose stands square along `up`, at its size."""
    model, rest = bones.model, bones.skeleton.rest_matrices
    if not model.skins or lopsidedness(bones, rest, legs, arms) < SYMMETRIC:
        return model
    leg = limbs.length_of(bones, rest, legs[0])
    for pose in bind_poses(model, hips):
        is_upright = rotations.unit(limbs.root_of(pose, arms) - limbs.root_of(pose, legs)) @ up > _UPRIGHT
        is_same_size = math.isclose(limbs.length_of(bones, pose, legs[0]), leg, rel_tol=0.1)
        if is_upright and is_same_size and lopsidedness(bones, pose, legs, arms) < SYMMETRIC:
            return _resting_in(model, pose)
    return model


def _resting_in(model: Model, pose: Floats) -> Model:
    """Its clips play as before: what they left at rest, they now hold there."""
    old = model.skeleton
    local = np.linalg.pinv(np.concatenate([pose, np.eye(4)[None]])[old.parents]) @ pose
    saved = old.translations, old.rotations, old.scales
    is_moved = ~np.asarray(np.isclose(local, rotations.compose(*saved), rtol=_SAME, atol=_SAME).all(axis=(1, 2)))
    new = [np.where(is_moved[:, None], *pair) for pair in zip(rotations.decompose(local), saved, strict=True)]
    held = [
        Channel(node, path, np.zeros(1), before[node, None])
        for path, before, after in zip(_PATHS, saved, new, strict=True)
        for node in np.flatnonzero(~np.isclose(before, after, rtol=_SAME, atol=_SAME).all(axis=1)).tolist()
    ]

    def holding(clip: Clip) -> Clip:
        own = {(channel.node, channel.path) for channel in clip.channels}
        return replace(clip, channels=(*clip.channels, *(c for c in held if own and (c.node, c.path) not in own)))

    skeleton = replace(old, translations=new[0], rotations=new[1], scales=new[2])
    return replace(model, skeleton=skeleton, clips=tuple(map(holding, model.clips)))
