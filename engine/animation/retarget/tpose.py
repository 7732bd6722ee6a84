"""Puts any humanoid into the same T pose, so that rotations can be carried between rigs.

The T pose stands on +Y and faces +Z. Its arms lie along X with the elbows bending forward, its legs hang straight and
its feet are flat. The trunk, collarbones and head keep the posture that the rig was built with: straightening them
would make one character shrug or stare at the sky to match another's joint placement.
"""

import numpy as np

from engine.animation.retarget.calibration import calibrated
from engine.animation.retarget.fingers import find_fingers
from engine.animation.retarget.posing import turns_of
from engine.assets.cache import cached_by_assets
from engine.assets.humanoid import limbs
from engine.assets.humanoid.figure import arms_of, legs_of
from engine.assets.humanoid.limbs import Limb, Pair
from engine.assets.humanoid.standing import SYMMETRIC, bind_poses, lopsidedness
from engine.assets.rig import Rig
from engine.assets.skeleton import LocalPoses
from engine.core import rotations
from engine.core.arrays import Floats

LEFT, UP, FORWARD = np.eye(3)
NO_TURN = np.array([0.0, 0.0, 0.0, 1.0])
BENT = (np.radians(12), np.radians(30))
"""Between these angles, a bent elbow or knee goes from saying nothing about a limb's twist to settling it."""
STANDS_UPRIGHT = np.cos(np.radians(25))
LOPSIDED = 0.25
MOST_FRAMES = 400


@cached_by_assets
def find_t_pose(rig: Rig) -> Floats:
    """[nodes, 4]: each node's rotation in the entity's space."""
    legs, arms = legs_of(rig.roles), arms_of(rig.roles)
    assert legs and arms
    standing = _squared_up(rig, _neutral_stance(rig, legs, arms), legs, arms)
    fixes = np.tile(NO_TURN, (len(standing), 1))
    for side, outward, leg, arm in zip(("left", "right"), (LEFT, -LEFT), legs, arms, strict=True):
        _straighten(rig, standing, fixes, leg, -UP, -FORWARD)
        _straighten(rig, standing, fixes, arm, outward, FORWARD)
        _level_foot(rig, standing, fixes, leg)
        _flatten_hand(rig, standing, fixes, arm, outward, find_fingers(rig, side))
    turns = rotations.multiply(fixes, turns_of(standing))
    return calibrated(rig, turns) if rig.model.is_capture else turns


def _neutral_stance(rig: Rig, legs: Pair, arms: Pair) -> Floats:
    """The rest pose, unless it was saved in mid-action or is no pose at all."""
    model = rig.model
    poses = rig.rest_matrices, *bind_poses(model, rig.roles["hips"])
    candidates = [(pose, lopsidedness(rig.bones, pose, legs, arms)) for pose in poses]
    pose, lopsided = candidates[0] if candidates[0][1] < SYMMETRIC else min(candidates, key=lambda c: c[1])
    if model.parts or not model.clips or lopsided < LOPSIDED:
        return pose
    return _stance_in_motion(rig, legs, arms)


def _stance_in_motion(rig: Rig, legs: Pair, arms: Pair) -> Floats:
    """A T pose in the first frame, or else the average of the more upright frames."""
    model, clip = rig.model, rig.model.clips[0]
    poses = model.sample(clip, np.linspace(0, clip.duration, MOST_FRAMES))
    frames = rig.root @ rig.skeleton.world_matrices(poses)
    spread = limbs.far_end(rig.bones, frames[0], arms[0]) - limbs.far_end(rig.bones, frames[0], arms[1])
    is_spread = np.linalg.norm(spread) > 2 * limbs.length_of(rig.bones, frames[0], arms[0])
    if is_spread and lopsidedness(rig.bones, frames[0], legs, arms) < LOPSIDED:
        return np.asarray(frames[0])
    uprightness = rotations.unit(limbs.root_of(frames, arms) - limbs.root_of(frames, legs)) @ UP
    chosen = uprightness >= np.median(uprightness)
    turns = _mean_turn(poses.rotations[chosen])
    average = LocalPoses(poses.translations[:1], turns[None], poses.scales[:1], poses.morphs[:1])
    for node in rig.skeleton.lineage(rig.roles["hips"]):  # the heading has no meaningful average
        turns[node] = poses.rotations[np.argmax(uprightness), node]
    return np.asarray(rig.root @ rig.skeleton.world_matrices(average)[0])


def _mean_turn(turns: Floats) -> Floats:
    """Along the first axis."""
    return rotations.unit((turns * np.where(np.vecdot(turns, turns[0]) < 0, -1, 1)[..., None]).sum(axis=0))


def _squared_up(rig: Rig, pose: Floats, legs: Pair, arms: Pair) -> Floats:
    """Turned to face +Z, and stood up if it is lying or leaning."""
    feet = (limbs.far_end(rig.bones, pose, legs[0]) + limbs.far_end(rig.bones, pose, legs[1])) / 2
    up = rotations.unit(limbs.root_of(pose, arms) - feet)
    axis = np.round(up / max(np.abs(up).max(), 1e-9) * 0.51)
    tilt = rotations.between(axis if up @ rotations.unit(axis) > STANDS_UPRIGHT else up, UP)
    left = rotations.rotate(tilt, limbs.across(pose, legs) + limbs.across(pose, arms))
    turn = rotations.multiply(rotations.about(UP, np.arctan2(left[2], left[0])), tilt)
    return np.asarray(rotations.compose((0, 0, 0), turn, (1, 1, 1)) @ pose)


def _straighten(rig: Rig, pose: Floats, fixes: Floats, limb: Limb, along: Floats, bends_toward: Floats) -> None:
    """Both bones along one direction. What hangs below each is carried with it."""
    root, end = pose[limb.upper, :3, 3], limbs.far_end(rig.bones, pose, limb)
    middle = end if limb.lower is None else pose[limb.lower, :3, 3]
    fix = rotations.between(middle - root, along)
    lower = rotations.unit(rotations.rotate(fix, end - middle))
    twist = _angle_about(along, lower, bends_toward)
    # A joint that bends the wrong way is a bird's leg or a stylised curve, not a twisted limb.
    if lower.any() and abs(twist) < np.radians(100):
        trust = np.interp(np.arccos(np.clip(lower @ along, -1, 1)), BENT, (0, 1))
        fix = rotations.multiply(rotations.about(along, twist * trust), fix)
    _carry(rig, fixes, limb.upper, fix)
    if limb.lower is not None:
        _carry(
            rig,
            fixes,
            limb.lower,
            rotations.multiply(rotations.between(rotations.rotate(fix, end - middle), along), fix),
        )


def _level_foot(rig: Rig, pose: Floats, fixes: Floats, leg: Limb) -> None:
    """A modelled foot is flat at rest wherever its leg points; a capture's splays with its leg."""
    if leg.end is None:
        return
    fix = fixes[leg.end] if rig.model.is_capture and not _toes_below_ankle(rig, pose, leg.end) else NO_TURN
    toes = rotations.rotate(fix, _bone(rig, pose, leg.end))
    if toes[2] > 0.3 * np.linalg.norm(toes):
        fix = rotations.multiply(rotations.about(UP, _angle_about(UP, toes, FORWARD)), fix)
    _carry(rig, fixes, leg.end, fix)


def _toes_below_ankle(rig: Rig, pose: Floats, foot: int) -> bool:
    toes = _bone(rig, pose, foot)
    return bool(abs(toes[0]) < 0.01 * np.linalg.norm(toes))


def _flatten_hand(
    rig: Rig, pose: Floats, fixes: Floats, arm: Limb, outward: Floats, fingers: dict[str, list[int]]
) -> None:
    """In line with the forearm and, where the knuckles show it, palm down; then each finger straight."""
    if arm.end is None:
        return
    knuckles = np.array([pose[chain[0], :3, 3] for name, chain in fingers.items() if name != "thumb"])
    fix = fixes[arm.end]
    if len(knuckles) >= 3:
        palm = rotations.rotate(fix, knuckles.mean(axis=0) - pose[arm.end, :3, 3])
        if rotations.unit(palm) @ outward < np.cos(BENT[0]):
            fix = rotations.multiply(rotations.between(palm, outward), fix)
        twist = _angle_about(outward, rotations.rotate(fix, knuckles[0] - knuckles[-1]), FORWARD)
        fix = rotations.multiply(rotations.about(outward, twist * np.interp(abs(twist), BENT, (0, 1))), fix)
    _carry(rig, fixes, arm.end, fix)
    for name, chain in fingers.items():
        for node in chain if name != "thumb" else ():
            if rig.bones.children[node]:
                straighten = rotations.between(rotations.rotate(fixes[node], _bone(rig, pose, node)), outward)
                _carry(rig, fixes, node, rotations.multiply(straighten, fixes[node]))


def _bone(rig: Rig, pose: Floats, node: int) -> Floats:
    return np.asarray(pose[node, :3, :3] @ rig.bones.to_local(node, rig.bones.tip(node))[:3])


def _carry(rig: Rig, fixes: Floats, node: int, fix: Floats) -> None:
    fixes[node : rig.skeleton.subtree_ends[node]] = fix


def _angle_about(axis: Floats, start: Floats, end: Floats) -> float:
    """`end` is perpendicular to `axis`."""
    return float(np.arctan2(np.cross(start, end) @ axis, start @ end))
