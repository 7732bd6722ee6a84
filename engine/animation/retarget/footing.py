"""Stands a retargeted body on its own ground, and keeps its feet planted where the source's were.

Copied rotations alone let feet float, sink and slide, because no two rigs have the same feet, shins and hips.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.animation.gait.feet import find_feet, find_sole, leg_length, sole_depth, trace_soles
from engine.animation.gait.measure import measure_gait, sample_times
from engine.animation.gait.runs import runs_of
from engine.animation.retarget.posing import Posing, turns_of
from engine.assets.clip import Clip
from engine.assets.humanoid.figure import legs_of
from engine.assets.humanoid.limbs import Limb
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Bools, Floats

SOFTNESS = 0.02
"""In legs: over this difference in height, the weight passes from one foot to the other."""
MOST_DROP = 0.05
"""In legs: how far the hips may sink so that a foot can reach its place."""
GRAZE = 0.12
"""In legs: a source whose joints go no further under than this is taken to be on the floor."""
GIVE = 3.0
"""How much faster than a deeper source the floor sinks, so that it is soon out of any build's way."""

_DOWNWARD = np.array([(0, -np.cos(pitch), np.sin(pitch)) for pitch in np.radians((-45, -15, 0, 15, 45, 80))])


@dataclass(frozen=True, eq=False)
class Footprints:
    """The source's feet, scaled to the target."""

    soles: Floats
    """[feet, heel and toe, times, 3], with y = 0 for a foot that is flat on the ground."""
    planted: Bools
    """[feet, times]."""
    sunk: Floats
    """[feet, times], 0 or less: how far the source's own mesh goes under the ground, which the target's may too."""
    loops: bool
    floor: float
    """The height of the source's floor, in its own metres."""
    scale: float


def trace_footprints(source: Rig, clip: Clip, times: Floats, t_pose: Floats, scale: float) -> Footprints:
    feet = find_feet(source)
    matrices, gait = source.root @ source.model.trace(clip, times, feet), measure_gait(source, clip)
    soles = np.array([_sole(source, foot, matrices[:, i], t_pose[foot]) for i, foot in enumerate(feet)])
    planted = np.array([np.interp(times, sample_times(clip.duration), foot) > 0.5 for foot in gait.contacts])
    floor = _floor(source, soles, planted, feet)[:, None]
    soles[..., 1] -= floor[..., None]

    nodes = [node for foot in feet for node in range(foot, source.skeleton.subtree_ends[foot])]
    traced = dict(zip(nodes, (source.root @ source.model.trace(clip, times, nodes)).swapaxes(0, 1), strict=True))
    flesh = np.array([_lowest_flesh(source, foot, traced.__getitem__) for foot in feet]) - floor
    sunk = np.minimum(flesh, floor_under(soles[..., 1].min(axis=1), leg_length(source, feet)))
    stance = (soles - soles.mean(axis=(0, 1)))[:, :, [0, -1]]
    loops = np.abs(stance[:, :, 0] - stance[:, :, 1]).max() < 0.02 * leg_length(source, feet)
    return Footprints(soles * scale, planted, sunk * scale, bool(loops), float(floor.min()), scale)


def floor_under(heights: Floats, leg: float) -> Floats:
    """0, unless the source is well under the floor."""
    return np.asarray(GIVE * np.minimum(heights + GRAZE * leg, 0))


def plant_feet(posing: Posing, prints: Footprints, t_pose: Floats, body: list[int]) -> None:
    """`body` is the hips, and whatever else must move for the whole figure to follow."""
    rig, feet = posing.rig, find_feet(posing.rig)
    legs, leg = legs_of(rig.roles) or (), leg_length(rig, feet)
    soles = np.array([_sole(rig, foot, posing.matrix(foot), t_pose[foot]) for foot in feet])
    soles[..., 1] -= sole_depth(rig, feet)
    heights = prints.soles[..., 1].min(axis=1)
    fixes = np.array(
        [_unslide(*foot, prints.loops, leg) for foot in zip(prints.soles, soles, prints.planted, strict=True)]
    )
    clear = prints.sunk - [_lowest_flesh(rig, foot, posing.matrix) for foot in feet]
    fixes[..., 1] = np.maximum(heights - soles[..., 1].min(axis=1), clear)
    goals = [posing.position(foot) + fix for foot, fix in zip(feet, fixes, strict=True)]
    lift = (fixes[..., 1] * _lowest(heights, 4 * SOFTNESS * leg)).sum(axis=0)
    jointed = [(limb, goal) for limb, goal in zip(legs, goals, strict=True) if None not in (limb.lower, limb.end)]
    if jointed:
        short = np.max([shortfall(posing, limb, goal - lift[:, None] * (0, 1, 0)) for limb, goal in jointed], axis=0)
        lift -= blur(np.clip(short, 0, MOST_DROP * leg), posing.times, prints.loops)
    for node, position in [(node, posing.position(node).copy()) for node in body]:
        posing.set_position(node, position + lift[:, None] * (0, 1, 0))
    for limb, goal in jointed:
        reach(posing, limb, goal, t_pose)


def _sole(rig: Rig, foot: int, matrices: Floats, flat: Floats) -> Floats:
    """[heel and toe, times, 3]. With no mesh, the heel is put level with the toe as the foot stands in the T pose."""
    normal = rotations.rotate(rotations.inverse(flat), (0, 1, 0))
    sole = find_sole(rig, foot, rotations.rotate(turns_of(rig.rest_matrices[foot]), normal))
    points = np.einsum("tij,pj->pti", matrices[:, :3], sole)
    if rig.model.parts:
        return np.asarray(points)
    up = rotations.rotate(turns_of(matrices), normal)
    return np.array([points[0] + np.vecdot(points[1] - points[0], up)[:, None] * up, points[1]])


def _lowest_flesh(rig: Rig, foot: int, matrix: Callable[[int], Floats]) -> Floats:
    """[times]: the height of a foot's mesh, whose toe cap reaches past the sole's points. Infinite with no mesh."""
    lowest = np.full(len(matrix(foot)), np.inf)
    for node in range(foot, rig.skeleton.subtree_ends[foot]):
        if node in rig.bones.flesh:
            flesh = rig.bones.flesh[node]
            corners = flesh[np.argmax(flesh @ rig.root[:3, :3].T @ _DOWNWARD.T, axis=0)]
            local = np.array([rig.bones.to_local(node, corner) for corner in corners])
            lowest = np.minimum(lowest, (matrix(node)[:, 1] @ local.T).min(axis=1))
    return lowest


def _floor(rig: Rig, soles: Floats, planted: Bools, feet: tuple[int, ...]) -> Floats:
    """For each foot: the rest pose's ground where that can be trusted, otherwise the level of its own contacts."""
    leg, at_rest = leg_length(rig, feet), float(trace_soles(rig, None, np.zeros(1), feet)[..., 1].min())
    heights = soles[..., 1].min(axis=1)
    if not rig.model.is_capture and (abs(at_rest) < 0.2 * leg or abs(heights.min() - at_rest) < 0.1 * leg):
        return np.full(len(feet), at_rest)
    levels = np.array(
        [np.quantile(h[on], 0.4) if on.any() else h.min() for h, on in zip(heights, planted, strict=True)]
    )
    return np.where(levels - levels.min() < 0.04 * leg, levels, levels.min())


def _lowest(heights: Floats, softness: float) -> Floats:
    """Weights along the first axis that favour the lowest."""
    weights = np.exp((heights.min(axis=0) - heights) / softness)
    return np.asarray(weights / weights.sum(axis=0))


def _unslide(wanted: Floats, sole: Floats, planted: Bools, loops: bool, leg: float) -> Floats:
    """[times, 3]: the least shift that makes the bearing point move as the source's does through each contact."""
    bearing = _lowest(wanted[..., 1], SOFTNESS * leg / 2)[..., None]
    slips = (np.diff(wanted - sole, axis=1) * (bearing[:, 1:] + bearing[:, :-1]) / 2).sum(axis=0)
    count = len(slips) if loops and len(slips) else len(planted)
    slips, fixes = np.vstack([slips, np.zeros(3)]), np.zeros((count, 3))
    for run in runs_of(planted[:count], loops):
        drift = np.cumsum(slips[run], axis=0) - slips[run]
        if loops and len(run) == count:
            drift -= slips[run].sum(axis=0) * (run / count)[:, None]
        fixes[run] = drift - drift.mean(axis=0)
    if not len(known := np.flatnonzero(planted[:count])):
        return np.zeros((len(planted), 3))
    frames = np.arange(len(planted))
    return np.stack(
        [np.interp(frames, known, axis, period=count if loops else None) for axis in fixes[known].T], axis=1
    )


def _joints(posing: Posing, leg: Limb) -> tuple[Floats, Floats, Floats]:
    assert leg.lower is not None and leg.end is not None
    return posing.position(leg.upper), posing.position(leg.lower), posing.position(leg.end)


def _distance(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.linalg.norm(a - b, axis=-1))


def shortfall(posing: Posing, leg: Limb, goal: Floats) -> Floats:
    """Past full stretch. A knee that the source keeps bent is not allowed to snap straight either."""
    hip, knee, ankle = _joints(posing, leg)
    longest = _distance(hip, knee) + _distance(knee, ankle)
    return np.asarray(_distance(hip, goal) - np.maximum(0.995 * longest, _distance(hip, ankle)))


def blur(drop: Floats, times: Floats, loops: bool) -> Floats:
    """Widened and then smoothed, so that it still covers every peak."""
    radius = min(round(0.06 / times[1]), len(times) - 2) if times[-1] > 0 else 0
    padded = np.pad(drop[:-1], (2 * radius, 2 * radius + 1), "wrap") if loops else np.pad(drop, 2 * radius, "edge")
    widened = np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1).max(axis=1)
    window = np.hanning(2 * radius + 3)[1:-1]
    return np.convolve(widened, window / window.sum(), "valid")


def reach(posing: Posing, leg: Limb, goal: Floats, t_pose: Floats, front: int = 1) -> None:
    """Two-bone IK that keeps the knee's side and the foot's rotation. `front` is -1 for an elbow, which points back."""
    assert leg.lower is not None and leg.end is not None
    hip, knee, ankle = _joints(posing, leg)
    turns = {node: posing.turn(node) for node in (leg.upper, leg.lower, leg.end)}
    thigh, shin = _distance(hip, knee), _distance(knee, ankle)
    span = np.clip(_distance(hip, goal), np.abs(thigh - shin) + 1e-9, thigh + shin + 1e-9)
    along, swing = rotations.unit(goal - hip), rotations.between(ankle - hip, goal - hip)
    kneecap = rotations.rotate(rotations.multiply(turns[leg.upper], rotations.inverse(t_pose[leg.upper])), (0, 0, 1))
    bulge = rotations.rotate(swing, knee - hip + 0.01 * front * thigh[:, None] * kneecap)
    bulge = rotations.unit(bulge - np.vecdot(bulge, along)[:, None] * along)
    ahead = (span**2 + thigh**2 - shin**2) / (2 * span)
    new_knee = along * ahead[:, None] + bulge * np.sqrt(np.maximum(thigh**2 - ahead**2, 0))[:, None]
    turns[leg.upper] = rotations.multiply(rotations.between(knee - hip, new_knee), turns[leg.upper])
    turns[leg.lower] = rotations.multiply(
        rotations.between(ankle - knee, along * span[:, None] - new_knee), turns[leg.lower]
    )
    posing.set_turns(turns)
    if not posing.rig.skeleton.contains(leg.lower, leg.end):
        posing.carry(leg.end, leg.lower)
