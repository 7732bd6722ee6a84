"""A humanoid's limbs, as the body's modifiers need them."""

from typing import NamedTuple

import numpy as np

from engine.animation.modifiers.modifier import Reach
from engine.assets.humanoid.figure import arms_of, legs_of
from engine.assets.humanoid.limbs import Limb, Pair
from engine.assets.rig import Rig
from engine.core.arrays import Floats
from engine.core.errors import DataError


class Limbs(NamedTuple):
    """Each left and right."""

    arms: Pair
    legs: Pair


def humanoid_limbs(rig: Rig, key: str) -> Limbs:
    arms, legs = arms_of(rig.roles), legs_of(rig.roles)
    if not (rig.is_humanoid and arms and legs):
        hint = "if it is one, name its joints under the model's `roles`"
        raise DataError(f"`{key}` needs a humanoid, and {rig.model.path.name} was not recognised as one", hint=hint)
    return Limbs(arms, legs)


def end_of(rig: Rig, limb: Limb) -> tuple[int, Floats]:
    """The last bone of a limb, and where its wrist or ankle is at rest, in the entity's space."""
    last = limb.upper if limb.lower is None else limb.lower
    if limb.end is None:
        return last, rig.root[:3, :3] @ rig.bones.tip(last)
    return limb.end if rig.skeleton.contains(last, limb.end) else last, rig.rest_matrices[limb.end, :3, 3]


def pinned_limbs(rig: Rig, limbs: list[Limb], reaches: list[Reach], rows: int) -> Floats:
    """[rows, limbs]: the weight with which a solver has placed the end of each."""
    pinned = np.zeros((rows, len(limbs)))
    for reach in reaches:
        for at, limb in enumerate(limbs):
            if any(rig.skeleton.contains(limb.upper, joint) for joint in reach.effectors):
                np.maximum(pinned[:, at], reach.status["weight"], out=pinned[:, at])
    return pinned
