"""Puts a knight together, on the common figure's skeleton."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import gltf, palette
from tools.art.figure import clothes, limbs, rig
from tools.art.figure.build import Build, Colors
from tools.art.knight import armor, swordplay
from tools.art.knight.fencer import GRIP_TILT
from tools.art.mesh import join, occluded, pair

_BUILD = Build(hem=0.7, hat=None, scarf=False, pack=False)
_RIGHT_ARM = rotations.inverse(rig.ARM_SPREAD)
_UNUSED = ("lantern", "left_eye", "right_eye")


def champion() -> bytes:
    colors = Colors(skin=palette.LEATHER, coat=palette.TEAL, trousers=palette.INDIGO, scarf=palette.ROWAN)
    return _knight(colors, palette.SILVER, palette.GORSE, swordplay.CLIPS)


def rival() -> bytes:
    colors = Colors(
        skin=palette.PEAT, coat=palette.HEATHER * 0.6, trousers=palette.PEAT, scarf=palette.HEATHER, boots=palette.PEAT
    )
    clips = swordplay.guard, swordplay.walk, swordplay.chop, swordplay.roll, swordplay.stagger
    return _knight(colors, palette.SLATE * 1.5, palette.CORNFLOWER, clips)


def _knight(
    colors: Colors, steel: Floats, lining: Floats, clips: tuple[Callable[[gltf.Skeleton], gltf.Clip], ...]
) -> bytes:
    build = replace(_BUILD, colors=colors)
    common = rig.skeleton(build)
    body = occluded(join([clothes.trunk(build), pair(limbs.arm(build)), pair(limbs.leg(build))]), reach=0.16)
    parts = [
        gltf.Part("body", join([body, armor.plume(colors.scarf)])),
        gltf.Part("plate", armor.plate(build, steel), armor.STEEL),
        gltf.Part("cape", armor.cape(colors.scarf, lining)),
    ]
    return gltf.encode(parts, _skeleton(common), [_with_grip(make(common)) for make in clips])


def _with_grip(clip: gltf.Clip) -> gltf.Clip:
    """Bind poses have no rotation, so it is each clip that points the grip's +Y along the blade."""
    grip = rotations.multiply(_RIGHT_ARM, rotations.from_euler((90 + GRIP_TILT, 0, 0)))
    kept = {joint: keys for joint, keys in clip.rotations.items() if joint not in _UNUSED}
    return replace(clip, rotations=kept | {"grip": np.tile(grip, (len(clip.times), 1))})


def _skeleton(common: gltf.Skeleton) -> gltf.Skeleton:
    """With a joint that holds the sword, and chains for springs to swing."""
    parents = {joint: parent for joint, parent in common.parents.items() if joint not in _UNUSED}
    positions = dict(common.positions)
    parents["grip"] = "right_hand"
    positions["grip"] = positions["right_hand"] + rotations.rotate(_RIGHT_ARM, (0.028, -0.085, 0))
    chains = {"plume": ("head", armor.PLUME[1:4])}
    for strip, across in armor.CAPE_STRIPS.items():
        chains[f"cape_{strip}"] = "chest", armor.cape_point(across, armor.CAPE_JOINTS)
    for name, (parent, points) in chains.items():
        for number, point in enumerate(points, 1):
            parents[f"{name}_{number}"] = f"{name}_{number - 1}" if number > 1 else parent
            positions[f"{name}_{number}"] = point
    return gltf.Skeleton(parents, positions)
