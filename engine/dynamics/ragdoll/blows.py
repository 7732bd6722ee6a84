"""How a blow on one segment is felt."""

import numpy as np

from engine.core.arrays import Floats, Records

MOST_SPEED, MOST_SPIN = 6.0, 25.0
"""Metres and radians a second that one segment takes. A hand that took a whole blow would tear from its arm."""


def share_blow(segments: Records, mass: float, size: float, index: int, impulse: Floats, arm: Floats) -> Floats:
    """[segments, 6]: the velocity and spin that each gains, with the momentum of `impulse` in all.

    What a segment cannot take passes on towards the hips, and what they cannot take throws the whole body.
    """
    kicks, left = np.zeros((len(segments), 6)), impulse.astype(float)
    while index >= 0:
        own = mass * segments["share"][index]
        kicks[index, :3] = _at_most(left / own, MOST_SPEED)
        kicks[index, 3:] = _at_most(
            np.cross(arm, kicks[index, :3]) / (segments["gyration"][index] * size**2), MOST_SPIN
        )
        left, arm, index = left - own * kicks[index, :3], np.zeros(3), segments["parent"][index]
    kicks[:, :3] += left / mass
    return kicks


def _at_most(vector: Floats, length: float) -> Floats:
    return np.asarray(vector * min(1.0, length / max(float(np.linalg.norm(vector)), 1e-12)))
