"""Fitting a stride to the treads: the landing is shifted, along the line of travel, to where the sole lies on one."""

import math

from engine.animation.ik.feet.probes import (
    AT_LANDING,
    EDGE,
    MOST_FIT,
    Extent,
    aimed_at,
    aimed_sample,
    climb_line,
    extent_along,
    landing_spacing,
    sole_length,
)
from engine.animation.ik.goals import Placement, to_entity, to_world
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline
from engine.core.vec import Vec

_COMMIT_SECONDS = 0.1
_UPHILL = 0.2  # legs for each unit of grade: on stairs, a leg reaches further up than down
_SHEER = 1e3
# Costs, for each sample of the profile.
_IN_RISER, _OVERHANG, _UNDER_JOINTS = 4.0, 0.6, 2.5
_SHIFT, _CHANGE, _LATE_CHANGE = 0.2, 0.05, 0.04


@inline
def expected_fit(foot: Record, stride: Record, leg: Record, placement: Placement) -> Vec:
    """From the clips' landing to the foothold of the previous tick. Until it is about to land, it may drift aside."""
    if not foot.has_foothold:
        return vec.ZERO
    x, _, z = vec.sub(to_entity(placement, vec.load(foot.foothold)), vec.load(stride.landing))
    fit, axis = (x, 0.0, z), vec.load(stride.axis)
    if stride.to_landing > _COMMIT_SECONDS:
        fit = vec.scale(axis, vec.dot(fit, axis))
    return vec.scale(fit, min(1.3 * MOST_FIT * sole_length(leg) / max(vec.length(fit), vec.TINY), 1.0))


@inline
def choose_foothold(
    foot: Record, stride: Record, leg: Record, motion: Record, probes: Records, levels: Floats
) -> tuple[bool, float]:
    """Sets `foot.foothold` and `stride.ground` from the `probes` across the landing place.

    Returns whether there is any edge among them, and the length of a tread, or 0.
    `levels` is scratch: the profile less its slopes, so that each tread is level.
    """
    axis, spacing = vec.load(stride.axis), landing_spacing(leg)
    extent = extent_along(leg, axis)
    aimed = best = aimed_sample(foot, stride, extent, spacing)
    has_edge = _find_levels(probes, vec.scale(axis, spacing), EDGE * leg.length, levels)

    shift = foot.fit[0] * axis[0] + foot.fit[1] * axis[2]
    preferred = aimed + (_UPHILL * leg.length * motion.grade - stride.shortening - shift) / spacing
    change, least = _CHANGE + _LATE_CHANGE / max(stride.to_landing, 0.01), math.inf
    for index in range(math.ceil(-extent.back / spacing), AT_LANDING - math.ceil(extent.front / spacing)):
        cost = _SHIFT * abs(index - preferred) + change * abs(index - aimed) + _misfit(levels, index, extent, spacing)
        if cost < least:
            best, least = index, cost

    spot, stride.ground = vec.along(aimed_at(foot, stride), axis, (best - aimed) * spacing), -math.inf
    for index in (best, best + math.floor(extent.ball / spacing + 0.5)):
        probe = probes[min(max(index, 0), AT_LANDING - 1)]
        if probe.found:
            back_to_ankle = vec.dot(vec.load(probe.slope), axis) * (best - index) * spacing
            stride.ground = max(stride.ground, probe.spot[1] + back_to_ankle)
    if stride.ground == -math.inf:
        stride.ground = climb_line(spot, motion)
    placement = vec.load(motion.position), quat.load(motion.rotation), vec.load(motion.scale)
    vec.store(foot.foothold, to_world(placement, (spot[0], stride.ground, spot[2])))
    return has_edge, _samples_between_edges(levels) * spacing


@inline
def _find_levels(probes: Records, space: Vec, edge: float, levels: Floats) -> bool:
    level, has_edge, last = 0.0, False, 0
    for index in range(AT_LANDING):
        probe, before = probes[index], probes[last]
        if probe.found:
            slope = vec.dot(vec.add(vec.load(before.slope), vec.load(probe.slope)), space) / 2.0
            jump = probe.spot[1] - before.spot[1] - slope * (index - last)
            level, last = level + (jump if before.found and abs(jump) > edge else 0.0), index
        levels[index] = level if probe.found else _SHEER if probe.is_wall else -_SHEER
        has_edge = has_edge or levels[index] != levels[0]
    return has_edge


@inline
def _samples_between_edges(levels: Floats) -> float:
    """On average, of a profile that goes all up or all down; else 0."""
    first = last = edges = 0
    for index in range(1, AT_LANDING):
        rise = levels[index] - levels[index - 1]
        if rise != 0.0:
            if abs(rise) > _SHEER / 2.0 or rise * (levels[index - 1] - levels[0]) < 0.0:
                return 0.0
            first, last, edges = first if edges else index, index, edges + 1
    return (last - first) / (edges - 1) if edges > 1 else 0.0


@inline
def _misfit(levels: Floats, ankle: int, extent: Extent, spacing: float) -> float:
    """The cost of a sole with its ankle at that sample: for being inside a riser, and less for hanging over an edge."""
    tread, cost = levels[min(max(ankle + math.floor(extent.ball / 2.0 / spacing + 0.5), 0), AT_LANDING - 1)], 0.0
    first, last = ankle + math.floor(extent.back / spacing), ankle + math.ceil(extent.front / spacing)
    for index in range(max(first, 0), min(last + 1, AT_LANDING)):
        if levels[index] != tread or abs(tread) == _SHEER:
            is_under_joints = (
                min(extent.ball, 0.0) - spacing < (index - ankle) * spacing < max(extent.ball, 0.0) + spacing
            )
            is_inside = levels[index] > tread or levels[index] == _SHEER
            cost += (_IN_RISER if is_inside else _OVERHANG) * (_UNDER_JOINTS if is_under_joints else 1.0)
    return cost
