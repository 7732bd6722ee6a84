"""A humanoid as a few rigid segments, each with an adult's share of the whole mass."""

from typing import NamedTuple

import numpy as np

from engine.animation.body.limbs import Limbs, end_of
from engine.assets.humanoid.limbs import Limb
from engine.assets.humanoid.roles import SIDES
from engine.assets.rig import Rig
from engine.core.arrays import Floats

_TRUNK_SHARES = {"hips": 0.14, "spine": 0.14, "chest": 0.21, "head": 0.08}
_LIMB_SHARES = {
    "arm": {"upper_arm": 0.03, "lower_arm": 0.018, "hand": 0.007},
    "leg": {"upper_leg": 0.1, "lower_leg": 0.045, "foot": 0.015},
}


class Segment(NamedTuple):
    part: str
    """Its role, without the side."""
    side: str
    """Empty in the trunk."""
    joint: int
    parent: int
    """The segment that it hangs from in a body, whatever the file's hierarchy; -1 for the hips."""
    start: Floats
    """Where its joint is at rest, in the entity's space."""
    end: Floats
    share: float
    """Of the mass. The shares of a figure add up to 1."""


def segments_of(rig: Rig, limbs: Limbs) -> list[Segment]:
    """Parents first. What a rig lacks adds its mass to the segment before."""
    segments = _trunk(rig)
    chest = max(at for at, each in enumerate(segments) if each.part != "head")
    for kind, pair, parent in (("arm", limbs.arms, chest), ("leg", limbs.legs, 0)):
        for side, limb in zip(SIDES, pair, strict=True):
            segments += _limb(rig, limb, _LIMB_SHARES[kind], side, parent, len(segments))
    return segments


def _trunk(rig: Rig) -> list[Segment]:
    rest = rig.rest_matrices[:, :3, 3]
    found: dict[int, tuple[str, float]] = {}
    for part, share in _TRUNK_SHARES.items():
        joint = rig.roles[part] if part in rig.roles else next(reversed(found))
        name, before = found.get(joint, (part, 0.0))
        found[joint] = name, before + share
    joints = list(found)
    collar = rest[[rig.roles[f"{side}_upper_arm"] for side in SIDES]].mean(axis=0)
    top = rig.root[:3, :3] @ rig.bones.tip(joints[-1]) if found[joints[-1]][0] == "head" else collar
    ends = [*rest[joints[1:]], top]
    return [
        Segment(part, "", joint, at - 1, rest[joint], ends[at], share)
        for at, (joint, (part, share)) in enumerate(found.items())
    ]


def _limb(rig: Rig, limb: Limb, shares: dict[str, float], side: str, parent: int, first: int) -> list[Segment]:
    rest, (_, wrist) = rig.rest_matrices[:, :3, 3], end_of(rig, limb)
    is_finger = limb.end is not None and rig.bones.meanings[limb.end].part == "finger"
    joints = limb.upper, limb.lower, None if is_finger else limb.end
    tip = wrist if limb.end is None else rig.root[:3, :3] @ rig.bones.tip(limb.end)
    ends = wrist if limb.lower is None else rest[limb.lower], wrist, tip
    segments: list[Segment] = []
    for (part, share), joint, end in zip(shares.items(), joints, ends, strict=True):
        if joint is None:
            segments[-1] = segments[-1]._replace(share=segments[-1].share + share)
        else:
            above = first + len(segments) - 1 if segments else parent
            segments.append(Segment(part, side, joint, above, rest[joint], np.asarray(end), share))
    return segments
