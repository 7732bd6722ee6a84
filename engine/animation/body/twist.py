"""The `twist` modifier: each twist bone turns about its forearm by its share of the hand's turn about that."""

import math

import numpy as np

from engine.animation.body.capsules import to_joints
from engine.animation.body.twist_bones import twisting_forearms
from engine.animation.body.twisting import FOREARM, TWIST_BONE, share_twist
from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Memory, Modifier, Surroundings
from engine.animation.modifiers.schema import TwistConfig
from engine.assets.rig import Rig
from engine.core import vec
from engine.core.arrays import Floats
from engine.core.errors import DataError


class Twist(Modifier):
    def __init__(self, config: TwistConfig, rig: Rig) -> None:
        self.forearms = twisting_forearms(rig)
        if not self.forearms:
            hint = "one lies along a humanoid's forearm, and carries the hand or is named `twist` or `roll`"
            raise DataError(f"{rig.model.path.name} has no twist bones", hint=hint)
        rest, ends = rig.rest_matrices[:, :3, 3], rig.skeleton.subtree_ends

        def local(joint: int, direction: Floats) -> Floats:
            return np.asarray(to_joints(rig, np.array([joint]), rest[[joint]] + direction)[0])

        arms = []
        bones: list[tuple[int, int, Floats, float]] = []
        for _, elbow, hand, shares in self.forearms:
            along = rest[hand] - rest[elbow]
            across = np.array(vec.perpendicular(vec.load(along)))
            span = len(bones), len(bones) + len(shares)
            arms.append((elbow, hand, ends[hand], local(elbow, across), local(hand, across), local(hand, along), span))
            bones += [(joint, ends[joint], local(joint, across), share) for joint, share in shares.items()]
        self.arms, self.bones = np.array(arms, FOREARM), np.array(bones, TWIST_BONE)

    def memory(self) -> Memory:
        return {"angles": np.zeros((0, len(self.arms)))}

    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None:
        share_twist(task, self.arms, self.bones, memory["angles"])

    def describe(self, memory: Memory, row: int) -> str:
        angles = zip(self.forearms, memory["angles"][row], strict=True)
        return ", ".join(f"{arm.side} wrist at {round(math.degrees(angle))}°" for arm, angle in angles)
