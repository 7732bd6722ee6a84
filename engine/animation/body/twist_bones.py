"""Which bones of a forearm are there to spread its wrist's twist, and how much of it each takes."""

import re
from typing import NamedTuple

import numpy as np

from engine.assets.humanoid.roles import SIDES
from engine.assets.rig import Rig

_NAMED = re.compile("twist|roll", re.IGNORECASE)
_OFF_AXIS = 0.25


class Forearm(NamedTuple):
    side: str
    elbow: int
    hand: int
    shares: dict[int, float]
    """For each twist bone, parents first: how far along the forearm it lies, from 0 to 1."""


def twisting_forearms(rig: Rig) -> list[Forearm]:
    """A twist bone lies along the forearm, and either carries the hand or is named as one."""
    skeleton, rest, forearms = rig.skeleton, rig.rest_matrices[:, :3, 3], []
    for side in SIDES:
        elbow, hand = rig.roles.get(f"{side}_lower_arm"), rig.roles.get(f"{side}_hand")
        if elbow is None or hand is None or not (bone := rest[hand] - rest[elbow]).any():
            continue
        shares = {}
        for node in range(elbow + 1, skeleton.subtree_ends[elbow]):
            offset = rest[node] - rest[elbow]
            along = float(offset @ bone / (bone @ bone))
            is_on_axis = np.linalg.norm(offset - along * bone) < _OFF_AXIS * np.linalg.norm(bone)
            is_meant = skeleton.contains(node, hand) or _NAMED.search(skeleton.names[node])
            if is_meant and is_on_axis and not skeleton.contains(hand, node):
                shares[node] = min(max(along, 0.0), 1.0)
        if any(shares.values()):
            forearms.append(Forearm(side, elbow, hand, shares))
    return forearms
