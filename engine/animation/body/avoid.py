"""The `avoid` modifier, and its tables."""

import math

import numpy as np

from engine.animation.body.anatomy import Region
from engine.animation.body.avoidance import ARM, CONSTRAINT, FOLLOWER, PROBE, SPHERE, Body, avoid_body
from engine.animation.body.capsules import Capsules, fit_capsules, to_joints
from engine.animation.body.contact import PLACED
from engine.animation.body.fitting import distances
from engine.animation.body.limbs import end_of, humanoid_limbs, pinned_limbs
from engine.animation.ik.rigging import in_joint_space
from engine.animation.ik.tables import Task
from engine.animation.modifiers.modifier import Memory, Modifier, Shapes, Surroundings
from engine.animation.modifiers.schema import AvoidConfig
from engine.assets.humanoid.limbs import Limb
from engine.assets.humanoid.roles import SIDES
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Bools, Floats, Record

_ARMPIT = 0.5
"""The share of the upper arm that is left out, as it is joined to the trunk."""
_SQUASH = 0.4
"""The share of its radius by which the rest of it may press on the body."""
_PRESS = 0.008
"""Metres by which the forearm and hand may: capsules stand further than this off most of the skin."""


class Avoid(Modifier):
    moves_effectors = True

    def __init__(self, config: AvoidConfig, rig: Rig, swinging: frozenset[int]) -> None:
        arms, capsules = dict(zip(SIDES, humanoid_limbs(rig, "avoid").arms, strict=True)), fit_capsules(rig, swinging)
        self.rig, self.arms = rig, {side: arm for side, arm in arms.items() if config.avoid in ("auto", side)}
        obstacles, table = capsules[capsules.regions < Region.LEFT_ARM], np.zeros(len(self.arms), ARM)
        own, sunk = [], []
        lower: list[Bools] = []
        for record, (side, arm) in zip(table, self.arms.items(), strict=True):
            outward = np.array([1.0 if side == "left" else -1.0, 0, 0])
            _describe_arm(record, rig, arm, outward, obstacles)
            spheres, is_lower = _spheres(rig, arm, capsules[capsules.regions == Region[f"{side}_arm".upper()]])
            first = sum(len(each) for each in lower)
            record.spheres = first, first + len(is_lower)
            own.append(spheres)
            lower.append(is_lower)
            sunk.append(_allowances(rig, arm, outward, spheres, is_lower, obstacles, config.margin))
        self.movers = np.concatenate([spheres.table(rig) for spheres in own])
        probes = np.zeros(len(self.movers), SPHERE)
        probes["joint"], probes["centre"], probes["radius"] = (self.movers[key] for key in ("joint", "start", "radius"))
        probes["is_lower"], count = np.concatenate(lower), len(obstacles.joints)
        scratch = np.zeros(count, PLACED), np.zeros(len(probes), PROBE), np.zeros(len(probes) * count + 2, CONSTRAINT)
        self.body = Body(table, probes, obstacles.table(rig), np.concatenate(sunk), *scratch)

    def memory(self) -> Memory:
        return {"arms": np.zeros((0, len(self.arms)), FOLLOWER)}

    def solve(self, task: Task, memory: Memory, surroundings: Surroundings) -> None:
        pinned = pinned_limbs(self.rig, list(self.arms.values()), surroundings.reaches, len(task.instances))
        avoid_body(task, self.body, memory["arms"], pinned, surroundings.seconds)

    def describe(self, memory: Memory, row: int) -> str:
        moved = memory["arms"][row]["moved"] * memory["status"][row]["scale"]
        return ", ".join(
            f"{side} arm moved {metres:.3f} m" if metres >= 5e-4 else f"{side} arm clear"
            for side, metres in zip(self.arms, moved, strict=True)
        )

    def shapes(self) -> Shapes:
        return Shapes(self.body.capsules, self.movers)


def _describe_arm(record: Record, rig: Rig, arm: Limb, outward: Floats, obstacles: Capsules) -> None:
    rest, ends, hips = rig.rest_matrices[:, :3, 3], rig.skeleton.subtree_ends, rig.roles["hips"]
    chest, lower = rig.roles.get("chest", hips), arm.upper if arm.lower is None else arm.lower
    record.upper, record.upper_end, record.lower, record.lower_end = arm.upper, ends[arm.upper], lower, ends[lower]
    record.wrist_joint, wrist = end_of(rig, arm)
    # The axis lies towards the back, so that a hand that is sent through the middle goes round the front.
    trunk = obstacles.shapes[obstacles.regions == Region.TRUNK]
    back = np.array([0, 0, -0.3 * np.median(trunk[:, 6]) if len(trunk) else 0])
    pairs = ([rig.roles[f"{side}_upper_{limb}"] for side in SIDES] for limb in ("leg", "arm"))
    points = np.array([wrist, *(rest[pair].mean(axis=0) + back for pair in pairs)])
    record.wrist, record.waist, record.collar = to_joints(rig, np.array([record.wrist_joint, hips, chest]), points)
    forward, record.hips, record.chest = np.array([0.0, 0, 1]), hips, chest
    record.outward, record.forward = in_joint_space(rig, chest, outward), in_joint_space(rig, chest, forward)
    record.hinge = in_joint_space(rig, arm.upper, rotations.unit(np.cross(wrist - rest[arm.upper], forward)))


def _spheres(rig: Rig, arm: Limb, capsules: Capsules) -> tuple[Capsules, Bools]:
    """Spheres that fill an arm's capsules, and whether each is below the elbow."""
    counts = [
        1 + min(math.ceil(np.linalg.norm(shape[3:6] - shape[:3]) / shape[6] - 0.3), 8) for shape in capsules.shapes
    ]
    spheres = capsules[np.repeat(np.arange(len(counts)), counts)]
    along = np.concatenate([np.zeros(0), *(np.linspace(0, 1, n) if n > 1 else [0.5] for n in counts)])[:, None]
    spheres.shapes[:, :6] = np.tile(spheres.shapes[:, :3] * (1 - along) + spheres.shapes[:, 3:6] * along, 2)
    centres, radii, shoulder = spheres.shapes[:, :3], spheres.shapes[:, 6], rig.rest_matrices[arm.upper, :3, 3]
    elbow = end_of(rig, arm)[1] if arm.lower is None else rig.rest_matrices[arm.lower, :3, 3]
    is_lower = np.array([arm.lower is not None and rig.skeleton.contains(arm.lower, j) for j in spheres.joints], bool)
    is_kept = is_lower | (np.linalg.norm(centres - shoulder, axis=1) > _ARMPIT * np.linalg.norm(elbow - shoulder))
    # One that hardly stands out of another on its own joint, or of one at that very joint, adds nothing.
    for at in np.argsort(radii):
        proud = np.linalg.norm(centres - centres[at], axis=1) + radii[at] - radii
        is_beside = (spheres.joints == spheres.joints[at]) | (
            spheres.joints == rig.skeleton.parents[spheres.joints[at]]
        )
        is_kept[at] &= (is_kept & is_beside & (proud < 0.5 * radii[at]) & (is_lower == is_lower[at])).sum() <= 1
    return spheres[is_kept], is_lower[is_kept]


def _allowances(
    rig: Rig, arm: Limb, outward: Floats, spheres: Capsules, is_lower: Bools, obstacles: Capsules, margin: float
) -> Floats:
    """[spheres, obstacles]. What overlaps even with the arm held straight out cannot be helped."""
    shoulder, centres, radii = rig.rest_matrices[arm.upper, :3, 3], spheres.shapes[:, :3], spheres.shapes[:, 6:]
    raised = shoulder + rotations.rotate(rotations.between(end_of(rig, arm)[1] - shoulder, outward), centres - shoulder)
    at_rest, held_out = (radii - distances(obstacles.shapes, points) for points in (centres, raised))
    is_upper = ~is_lower[:, None] & (arm.lower is not None)
    pressed = np.maximum(np.maximum(at_rest, held_out), 0) + _SQUASH * radii
    return np.where(is_upper, pressed, np.maximum(held_out, min(_PRESS, 0.15 * radii.max(initial=0)) - margin))
