"""A hand's fingers: found by name, and relaxed when a clip has none."""

from collections.abc import Container

import numpy as np

from engine.animation.retarget.posing import Posing
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats

FINGERS = ("thumb", "index", "middle", "ring", "little")
JOINTS_PER_FINGER = 3
RELAXED_CURL = np.radians((18, 48, 65))
"""Of each bone of a finger, from the line of the palm."""


def find_fingers(rig: Rig, side: str) -> dict[str, list[int]]:
    """Each finger's joints from the knuckle out, thumb first. A hand with under three fingers counts as a mitten."""
    if (hand := rig.roles.get(f"{side}_hand")) is None:
        return {}
    bones, fingers = rig.bones, {}
    below = [node for node in range(hand + 1, rig.skeleton.subtree_ends[hand]) if bones.counts[node]]
    for number, finger in enumerate(FINGERS):
        roots = (n for n in below if bones.meanings[n].part == finger or _is_numbered(rig.skeleton.names[n], number))
        if (root := next(roots, None)) is not None:
            chain = [node for node in bones.chain(root) if node == root or not bones.is_marker(node)]
            chain = [node for node in chain if not bones.meanings[node].is_secondary]
            fingers[finger] = chain[-JOINTS_PER_FINGER:] if _has_palm_bone(rig, chain) else chain[:JOINTS_PER_FINGER]
    fingers = {finger: chain for finger, chain in fingers.items() if chain}
    return fingers if len(fingers) >= 3 else {}


def relax_fingers(posing: Posing, t_pose: Floats, driven: Container[int]) -> None:
    """Hands are modelled flat and splayed, which looks frozen on a body in motion."""
    rig = posing.rig
    for side, curl_axis in (("left", (0, 0, -1)), ("right", (0, 0, 1))):
        chains = [chain for finger, chain in find_fingers(rig, side).items() if finger != "thumb"]
        if not chains or any(chain[0] in driven for chain in chains):
            continue
        hand = rig.roles[f"{side}_hand"]
        carried = rotations.multiply(posing.turn(hand), rotations.inverse(t_pose[hand]))
        for chain in chains:
            for node, curl in zip(chain, rotations.about(curl_axis, RELAXED_CURL), strict=False):
                posing.set_turn(node, rotations.multiply(carried, rotations.multiply(curl, t_pose[node])))


def _is_numbered(name: str, number: int) -> bool:
    """3ds Max calls the thumb Finger0."""
    return name.endswith(f"Finger{number}")


def _has_palm_bone(rig: Rig, chain: list[int]) -> bool:
    return len(chain) > JOINTS_PER_FINGER and any(w in rig.skeleton.names[chain[0]].lower() for w in ("carpal", "palm"))
