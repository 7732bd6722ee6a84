"""Bakes a wrist's twist into the twist bones of a retargeted forearm, which the source cannot drive."""

import numpy as np

from engine.animation.body.twist_bones import twisting_forearms
from engine.animation.retarget.links import Link
from engine.animation.retarget.posing import Posing, turns_of
from engine.core import rotations
from engine.core.arrays import Floats


def spread_twist(posing: Posing, links: dict[int, Link]) -> None:
    """A twist bone that `links` drives is left to that."""
    rest = posing.rig.rest_matrices

    def change(node: int) -> Floats:
        return rotations.multiply(posing.turn(node), rotations.inverse(turns_of(rest[node])))

    for _, elbow, hand, shares in twisting_forearms(posing.rig):
        axis = rotations.unit(posing.position(hand) - posing.position(elbow))
        relative = rotations.multiply(change(hand), rotations.inverse(change(elbow)))
        angles = np.unwrap(2 * np.arctan2(np.vecdot(relative[:, :3], axis), relative[:, 3]))
        angles -= 2 * np.pi * np.round(np.median(angles) / (2 * np.pi))
        turns = {
            node: rotations.multiply(rotations.about(axis, share * angles), posing.turn(node))
            for node, share in shares.items()
            if node not in links
        }
        wrist = posing.position(hand).copy()
        posing.set_turns({**turns, hand: posing.turn(hand)})
        if np.abs(posing.position(hand) - wrist).max() > 1e-4:  # a twist bone that carries it lies off the axis
            posing.set_position(hand, wrist)
