"""The `balance` modifier, and its tables."""

import math

import numpy as np

from engine.animation.body.balancing import LEG, MASS, POISE, Figure, Tuning, lean_and_shift, weigh
from engine.animation.body.capsules import to_joints
from engine.animation.body.limbs import end_of, humanoid_limbs
from engine.animation.body.segments import segments_of
from engine.animation.gait.feet import leg_length
from engine.animation.ik.rigging import in_joint_space
from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Memory, Modifier, Surroundings
from engine.animation.modifiers.motion import MOTION
from engine.animation.modifiers.schema import BalanceConfig
from engine.assets.humanoid.limbs import Limb
from engine.assets.rig import Rig
from engine.core.arrays import Record


class Balance(Modifier):
    runs_first = True

    def __init__(self, config: BalanceConfig, rig: Rig) -> None:
        limbs, ends = humanoid_limbs(rig, "balance"), rig.skeleton.subtree_ends
        segments = segments_of(rig, limbs)
        masses = np.zeros(len(segments), MASS)
        masses["joint"], masses["share"] = [each.joint for each in segments], [each.share for each in segments]
        masses["centre"] = to_joints(rig, masses["joint"], np.array([(each.start + each.end) / 2 for each in segments]))
        legs = np.zeros(2, LEG)
        for record, leg in zip(legs, limbs.legs, strict=True):
            _describe_leg(record, rig, leg)
        top = rig.skeleton.common_ancestor(rig.roles["hips"], *(limb.upper for pair in limbs for limb in pair))
        body = (top, int(ends[top])) if top >= 0 else (0, len(ends))
        head = (rig.roles["head"], int(ends[rig.roles["head"]])) if "head" in rig.roles else (0, 0)
        self.figure = Figure(masses, legs, body, head, max(leg_length(rig, ()), 1e-6))
        self.tuning = Tuning(config.lean, math.radians(config.max_angle), config.shift)

    def memory(self) -> Memory:
        return {"poise": np.zeros(0, POISE), "motion": np.zeros(0, MOTION)}

    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None:
        state = memory["poise"], memory["motion"], surroundings.transforms
        lean_and_shift(task, self.figure, self.tuning, *state, surroundings.seconds)

    def after(self, task: Task, memory: Memory) -> None:
        weigh(task, self.figure, self.tuning, memory["poise"])

    def describe(self, memory: Memory, row: int) -> str:
        poise, status = memory["poise"][row], memory["status"][row]
        (left, _, ahead), shift = np.degrees(poise["lean"]), np.linalg.norm(poise["shift"]) * status["scale"]
        pitch = f"{abs(ahead):.1f}° {'back' if ahead < 0 else 'forward'}"
        roll = f"{abs(left):.1f}° {'right' if left < 0 else 'left'}"
        return f"leans {pitch} and {roll}, hips shifted {shift * status['weight']:.3f} m"


def _describe_leg(record: Record, rig: Rig, leg: Limb) -> None:
    ends, (_, ankle) = rig.skeleton.subtree_ends, end_of(rig, leg)
    lower = leg.upper if leg.lower is None else leg.lower
    foot = lower if leg.end is None else leg.end
    record.upper, record.upper_end, record.lower, record.lower_end = leg.upper, ends[leg.upper], lower, ends[lower]
    record.foot, record.foot_end = foot, foot if leg.end is None else ends[foot]
    record.is_loose = not rig.skeleton.contains(lower, foot)
    toes = ankle if leg.end is None else rig.root[:3, :3] @ rig.bones.tip(foot)
    record.ankle, record.middle = to_joints(rig, np.array([lower, foot]), np.array([ankle, 0.6 * ankle + 0.4 * toes]))
    record.hinge, record.ankle_height = in_joint_space(rig, leg.upper, np.array([1.0, 0, 0])), ankle[1]
