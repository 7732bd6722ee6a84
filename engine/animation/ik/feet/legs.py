"""Foot IK's tables: a rig's legs, and when each clip of a graph has them on the ground."""

import itertools

import numpy as np

from engine.animation.clips.library import Footwork, Take, Travel
from engine.animation.gait.feet import bearing_points, find_feet
from engine.animation.ik.feet.tables import LEG, STEP, Walk
from engine.animation.ik.rigging import chain_between, limb_table, middle_joint
from engine.animation.ik.schema import FeetConfig
from engine.assets.cache import cached_by_assets
from engine.assets.clip import Clip
from engine.assets.derived import cached_by_contents
from engine.assets.humanoid.roles import SIDES
from engine.assets.rig import Rig
from engine.core.arrays import Bools, Floats, Ints, Record, Records
from engine.core.errors import DataError, located

_STILL_CLIP_SAY = 0.02
"""An idle always has its feet down. It must not outvote the steps of a walk until that is all but gone."""
_MID_STEP = 0.25
_LEAST_RIM = 0.04
"""Legs by which a sole reaches past its joints, where no mesh says more."""
_ALIKE = 0.15  # legs: bones that differ by more than half of this fold shut short of the hip
_FOLD, _QUADRUPED_FOLD = 0.25, 0.45  # legs: an ankle that passes nearer its hip whips the knee round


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


def walk_tables(config: FeetConfig, rig: Rig, legs: list[tuple[int, int, int]], takes: dict[int, Take]) -> Walk:
    feet = tuple(foot for _, _, foot in legs)
    table = np.zeros(len(legs), LEG)
    for row, leg in zip(table, legs, strict=True):
        upper, lower = np.linalg.norm(np.diff(rig.rest_matrices[list(leg), :3, 3], axis=0), axis=1)
        row.length = max(upper + lower, 1e-6)
        row.folded = max(
            2 * abs(upper - lower) - _ALIKE * row.length, (_QUADRUPED_FOLD if len(legs) > 2 else _FOLD) * row.length
        )
        row.toes, row.toes_end = _toes(rig, leg[2])
        _measure_sole(row, rig, leg[2], feet)
    table["is_matched"] = any(take.footwork for take in takes.values())
    steps = {
        take: _matched_steps(rig, take.footwork, feet)
        if take.footwork
        else _steps(take.rig, take.clip, take.travel, feet)
        for take in takes.values()
    }
    starts = dict(zip(steps, np.cumsum([0, *map(len, steps.values())]), strict=False))
    clips = np.array(
        [(node, starts[take], len(steps[take]) // 2, _may_hasten(take, feet)) for node, take in takes.items()], np.int64
    )
    moments = np.concatenate(list(steps.values())).view(STEP)
    top = rig.skeleton.common_ancestor(
        *(hip for hip, _, _ in legs), *([rig.roles["head"]] if "head" in rig.roles else [])
    )
    body = (int(top), int(rig.skeleton.subtree_ends[top])) if top >= 0 else (0, len(rig.skeleton.names))
    cadence = config.stair_cadence if config.lock else 1.0
    return Walk(limb_table(rig, legs), table, clips, moments, body, config.lock, cadence)


def _may_hasten(take: Take, feet: tuple[int, ...]) -> bool:
    """Not if it moves its entity: playing it faster would only speed that up."""
    return take.travel != "root_motion" and not take.added_travel and bool(take.gait(feet).footfalls)


def _measure_sole(leg: Record, rig: Rig, foot: int, feet: tuple[int, ...]) -> None:
    rest = rig.rest_matrices[foot, :3]
    local_ball = rig.bones.to_local(foot, rig.bones.tip(foot))
    ankle, ball, floors = rest[:, 3], rest @ local_ball, bearing_points(rig, foot, feet) @ rest[1]
    leg.ball, leg.ankle_height, leg.ball_height = local_ball[:3], ankle[1] - floors[0], ball[1] - floors[1]
    leg.to_ball = np.linalg.norm((ball - ankle)[::2])
    leg.forward = (ball - ankle) * (1, 0, 1) / leg.to_ball if leg.to_ball > 0.01 * leg.length else (0, 0, 1)
    flesh = rig.bones.flesh_below(foot) @ rig.root[:3, :3].T + rig.root[:3, 3] - ankle
    along, across = flesh @ leg.forward, flesh @ np.cross((0, 1, 0), leg.forward)
    least = _LEAST_RIM * leg.length
    leg.to_heel, leg.to_tip = max(-along.min(initial=0), least), max(along.max(initial=0), leg.to_ball + least)
    leg.half_width = max(np.abs(across).max(initial=0), least)


def _toes(rig: Rig, foot: int) -> tuple[int, int]:
    """Their range of joints, which is empty if the foot has none."""
    for side in SIDES:
        if (toes := rig.roles.get(f"{side}_toes")) is not None and toes != foot and rig.skeleton.contains(foot, toes):
            return toes, int(rig.skeleton.subtree_ends[toes])
    return 0, 0


@cached_by_assets
@cached_by_contents
def _steps(rig: Rig, clip: Clip, travel: Travel, feet: tuple[int, ...]) -> Records:
    """[moments, feet] of the clip played forwards, and then of it played backwards."""
    take = Take(clip.name, rig, clip, travel)
    gait = take.gait(feet)
    times = np.linspace(0, take.duration, gait.contacts.shape[1])
    spots = (rig.root @ rig.model.trace(take.clip, times, feet))[..., [0, 2], 3]
    if take.travel != "keep" or gait.footfalls:  # as it is played: with no travel
        spots -= (spots[-1] - spots[0]).mean(axis=0) * (times / take.duration)[:, None, None]
    steps = np.zeros((2, len(times), len(feet)), STEP)
    steps["say"] = _STILL_CLIP_SAY if gait.contacts.all() else 1.0
    stride = len(times) / max(len(gait.footfalls) / len(feet), 1)
    steps["cycle"] = stride * times[1] if gait.footfalls else 0.0
    for foot, planted in enumerate(gait.contacts):
        for played, way in zip(steps, (1, -1), strict=True):
            _time_steps(played[:, foot], planted[::way], spots[::way, foot], stride, times[1])
    return steps.reshape(-1, len(feet))


@cached_by_assets
def _matched_steps(rig: Rig, footwork: Footwork, feet: tuple[int, ...]) -> Records:
    """As `_steps`. A take is no loop, so past each end it is taken to go back the way that it came."""
    steps = np.zeros((len(footwork.contacts), len(feet)), STEP)
    steps["say"] = 1.0
    for first, end in itertools.pairwise([*footwork.firsts, len(steps)]):
        there_and_back = np.concatenate([np.arange(first, end), np.arange(first, end)[::-1]])
        for foot, joint in enumerate(feet):
            side, own = int(rig.rest_matrices[joint, 0, 3] < 0), steps[there_and_back, foot]
            planted, spots = footwork.contacts[there_and_back, side], footwork.spots[there_and_back, side]
            _time_steps(own, planted, spots, 1 / footwork.interval, footwork.interval)
            steps[first:end, foot] = own[: end - first]
    return np.concatenate([steps, steps[::-1]])


def _time_steps(steps: Records, planted: Bools, spots: Floats, stride: float, interval: float) -> None:
    """Fills in one foot's `steps`. `stride` is in samples, which are `interval` seconds apart."""
    steps["spot"] = steps["landing"] = spots
    if planted.all() or not planted.any():
        steps["depth"] = np.where(planted, _MID_STEP, -_MID_STEP)
        return
    since, until = _samples_to(planted[::-1])[::-1], _samples_to(planted)
    landed, lifts = _samples_to(~planted[::-1])[::-1], _samples_to(~planted)
    steps["depth"] = np.where(planted, np.minimum(landed, lifts) - 0.5, 0.5 - np.minimum(since, until)) / stride
    # A blend may lift a foot that this clip has down, so a contact looks back to its landing or on to the next.
    here = np.arange(len(planted))
    lands = np.where(planted & (landed <= lifts), 1 - landed, lifts + until[(here + lifts) % len(here)])
    steps["landing"], steps["to_landing"] = spots[(here + lands) % len(here)], (lands - 0.5) * interval
    steps["stance"] = lifts[(here + lands) % len(here)] * interval
    steps["to_lift"] = np.where(~planted & (since <= until), 1 - since, until + lifts[(here + until) % len(here)])
    steps["to_lift"] *= interval


def _samples_to(marked: Bools) -> Ints:
    """From each sample to the next that is marked, round the loop; 0 if none is."""
    here, found = np.arange(len(marked)), np.flatnonzero(np.tile(marked, 2))
    return np.asarray(found[np.searchsorted(found, here)] - here if len(found) else 0 * here)
