"""Foot IK's tables: a rig's legs, and when each clip of a graph has them on the ground."""

import numpy as np

from engine.animation.clips.library import Take, Travel
from engine.animation.gait.feet import bearing_points, find_feet
from engine.animation.ik import tables
from engine.animation.ik.footholds import Walk
from engine.animation.ik.rigging import chain_between, limb_table, middle_joint
from engine.animation.ik.schema import FeetConfig
from engine.assets.cache import cached_by_assets
from engine.assets.clip import Clip
from engine.assets.humanoid.roles import SIDES
from engine.assets.rig import Rig
from engine.core.arrays import Bools, Ints, Records
from engine.core.errors import DataError, located

_STILL_CLIP_SAY = 0.02
"""An idle always has its feet down. It must not outvote the steps of a walk until that is all but gone."""
_MID_STEP = 0.25


def find_legs(config: FeetConfig, rig: Rig) -> list[tuple[int, int, int]]:
    """(hip, knee, foot) of each."""
    if [name.lower() for leg in config.feet for name in leg] != ["auto"]:
        legs = []
        for index, names in enumerate(config.feet):
            with located(config.where("feet", index)):
                legs.append(_leg(rig, [rig.joint(name) for name in names]))
        return legs
    if not (feet := find_feet(rig)):
        raise DataError(f"no legs were found on {rig.model.path.name}", config.where("feet"), "list its feet by name")
    return [_leg(rig, [foot]) for foot in feet]


def _leg(rig: Rig, joints: list[int]) -> tuple[int, int, int]:
    foot = joints[-1]
    if len(joints) == 3:
        chain_between(rig, joints[0], joints[1])
        return joints[0], joints[1], foot
    if len(joints) == 2:
        return joints[0], middle_joint(rig, joints[0], foot), foot
    for side in SIDES:
        hip, knee, own = (rig.roles.get(f"{side}_{part}") for part in ("upper_leg", "lower_leg", "foot"))
        if own == foot and hip is not None and knee is not None:
            return hip, knee, foot
    limb = [foot]
    while (
        len(limb) < 4
        and (parent := int(rig.skeleton.parents[limb[0]])) >= 0
        and len(rig.skeleton.children[parent]) == 1
    ):
        limb.insert(0, parent)
    if len(limb) < 3:
        limb = rig.skeleton.lineage(foot)[-3:]
    if len(limb) < 3:
        raise DataError(f"`{rig.skeleton.names[foot]}` has no knee and hip above it")
    return limb[0], middle_joint(rig, limb[0], foot), foot


def walk_tables(rig: Rig, legs: list[tuple[int, int, int]], takes: dict[int, Take]) -> Walk:
    feet = tuple(foot for _, _, foot in legs)
    table = np.zeros(len(legs), tables.LEG)
    for index, leg in enumerate(legs):
        heel, toe = bearing_points(rig, leg[2], feet)[:, :3]
        length = np.linalg.norm(np.diff(rig.rest_matrices[list(leg), :3, 3], axis=0), axis=1).sum()
        ball = rig.bones.to_local(leg[2], rig.bones.tip(leg[2]))[:3]
        table[index] = heel, toe, ball, max(length, 1e-6), *_toes(rig, leg[2])
    steps = {take: _steps(take.rig, take.clip, take.travel, feet) for take in takes.values()}
    starts = dict(zip(steps, np.cumsum([0, *map(len, steps.values())]), strict=False))
    clips = np.array([(node, starts[take], len(steps[take])) for node, take in takes.items()], np.int64)
    return Walk(limb_table(rig, legs), table, clips, np.concatenate(list(steps.values())).view(tables.STEP))


def _toes(rig: Rig, foot: int) -> tuple[int, int]:
    """Their range of joints, which is empty if the foot has none."""
    for side in SIDES:
        if (toes := rig.roles.get(f"{side}_toes")) is not None and toes != foot and rig.skeleton.contains(foot, toes):
            return toes, int(rig.skeleton.subtree_ends[toes])
    return 0, 0


@cached_by_assets
def _steps(rig: Rig, clip: Clip, travel: Travel, feet: tuple[int, ...]) -> Records:
    take = Take(clip.name, rig, clip, travel)
    gait = take.gait(feet)
    times = np.linspace(0, take.duration, gait.contacts.shape[1])
    spots = (rig.root @ rig.model.trace(take.clip, times, feet))[..., [0, 2], 3]
    if take.travel != "keep" or gait.footfalls:  # as it is played: with no travel
        spots -= (spots[-1] - spots[0]).mean(axis=0) * (times / take.duration)[:, None, None]
    steps = np.zeros(gait.contacts.T.shape, tables.STEP)
    steps["say"] = _STILL_CLIP_SAY if gait.contacts.all() else 1.0
    stride = len(times) / max(len(gait.footfalls) / len(feet), 1)
    for foot, planted in enumerate(gait.contacts):
        since, until = _samples_to(planted[::-1])[::-1], _samples_to(planted)
        landed, lifts = _samples_to(~planted[::-1])[::-1], _samples_to(~planted)
        depth = np.where(planted, np.minimum(landed, lifts) - 0.5, 0.5 - np.minimum(since, until)) / stride
        steps["depth"][:, foot] = depth if planted.any() != planted.all() else np.where(planted, _MID_STEP, -_MID_STEP)
        # A blend may lift a foot that this clip still has down, so a contact takes the values of the nearer swing.
        nearest = (np.arange(len(times)) + np.where(lifts < landed, lifts, -landed)) % len(times)
        steps["swing"][:, foot] = (since / np.maximum(since + until, 1))[nearest]
        steps["to_landing"][:, foot] = until[nearest] * times[1]
        steps["landing"][:, foot] = spots[(nearest + until[nearest]) % len(times), foot]
    return steps


def _samples_to(marked: Bools) -> Ints:
    """From each sample to the next that is marked, round the loop; 0 if none is."""
    here, found = np.arange(len(marked)), np.flatnonzero(np.tile(marked, 2))
    return np.asarray(found[np.searchsorted(found, here)] - here if len(found) else 0 * here)
