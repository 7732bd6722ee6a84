"""Feet that swing over uneven ground: where each will land, and how fast it must rise to clear what is on its way.

A swinging foot would like to keep its clip's arc. It leaves that only where the ground's profile asks it to, as a
string would if it were pulled taut over the edges.
"""

import math

from engine.animation.ik.feet.cadence import note_tread
from engine.animation.ik.feet.footholds import choose_foothold
from engine.animation.ik.feet.heights import gaps_under, pace_of
from engine.animation.ik.feet.probes import (
    FIRST_AT_LANDING,
    FIRST_ON_PATH,
    ON_PATH,
    UNDER_ANKLE,
    aimed_at,
    extent_along,
    is_even,
    path_distance,
    read_probes,
)
from engine.animation.ik.feet.tables import Walk, Walkers
from engine.core import vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel

# Lengths are shares of the leg's.
_RIM = 0.7  # the share of the heel and the toes, beyond their joints, that is kept clear of edges
_RUNNING_TOES = 0.12  # at a run, longer ones brush the edges: to clear them, the ankle would have to pass over its hip
_RAMP = 55.0  # step heights a second squared
_ARRIVED = 0.04
_BRUSH_SECONDS, _MARGIN_SECONDS = 0.08, 0.05


@kernel
def survey_ground(walk: Walk, walkers: Walkers, probes: Records, hits: Records, levels: Floats, seconds: float) -> None:
    """Between `step_feet` and `plant_feet`. `levels` is scratch."""
    for row in range(len(walkers.feet)):
        stance, motion = walkers.stances[row], walkers.motions[row]
        for index in range(len(walk.legs) if motion.has_survey else 0):
            foot, stride, leg = walkers.feet[row, index], walkers.strides[row, index], walk.legs[index]
            if not stride.surveyed:
                continue
            own = probes[stride.first_ray : stride.end_ray]
            read_probes(own, hits[stride.first_ray : stride.end_ray], stride, motion)
            has_edge, tread = choose_foothold(foot, stride, leg, motion, own[FIRST_AT_LANDING:], levels)
            foot.has_foothold = walk.locks and not foot.bounds
            foot.uneven = has_edge or not is_even(own[:FIRST_AT_LANDING], leg)
            stride.least_rate = _clearing_rate(foot, stride, leg, motion, own, seconds)
            if tread > 0.0:
                note_tread(stance, tread, seconds)


@inline
def _clearing_rate(foot: Record, stride: Record, leg: Record, motion: Record, probes: Records, seconds: float) -> float:
    """The least rate of rise at which the heel and the toes both pass over all of the path's profile."""
    way, slope, moved = vec.load(stride.way), vec.load(probes[UNDER_ANKLE].slope), vec.load(stride.moved)
    extent, grade = extent_along(leg, way), vec.dot(slope, way)
    remaining = vec.dot(vec.sub(aimed_at(foot, stride), vec.load(foot.ankle)), way)
    speed, time_left = max(vec.dot(moved, way), 0.0) / seconds, max(stride.to_landing, 1e-3)
    if remaining < _ARRIVED * leg.length:
        return -math.inf
    lowest, ankle_gap, ball_gap = gaps_under(foot, stride, leg)  # they dwindle until the landing
    sole = (foot.sole if stride.anchored else lowest + foot.lift) + vec.dot(slope, moved)
    ball = vec.dot(vec.load(stride.to_ball), way)
    behind, ahead = min(extent.ball, 0.0) - extent.back, extent.front - max(extent.ball, 0.0)
    ahead -= max(ahead - _RUNNING_TOES * leg.length, 0.0) * motion.running
    least, start, before = -math.inf, extent.back, -math.inf
    for index in range(ON_PATH):
        end, probe = path_distance(index, extent, remaining), probes[FIRST_ON_PATH + index]
        here = probe.spot[1] - grade * end if probe.found else -math.inf
        height = max(before, here)  # an edge may be anywhere between two samples
        for is_ball in range(2):
            joint, gap = (ball, ball_gap - lowest - grade * ball) if is_ball else (0.0, ankle_gap - lowest)
            is_first = (extent.ball > 0.0) == (is_ball == 1)
            nearest = start - joint - _RIM * (ahead if is_first else 0.0)
            furthest = end - joint + _RIM * (0.0 if is_first else behind)
            if furthest > 0.0 and nearest < remaining:
                margin = 1.5 * motion.clearance * min((remaining - nearest) / (0.1 * leg.length), 1.0)
                arrives = _soonest(max(nearest, 0.0), remaining, speed, time_left)
                bare = _soonest(max(start - joint, 0.0), remaining, speed, time_left)
                arrives = max(arrives, min(bare, _BRUSH_SECONDS))  # a toe may brush a riser, rather than be snatched up
                for time in (arrives, max(_latest(min(furthest, remaining), remaining, speed, time_left), arrives)):
                    needed = height + margin * min((time + seconds) / _MARGIN_SECONDS, 1.0) - sole
                    needed -= max(gap, 0.0) * (1.0 - time / time_left)
                    needed -= _RAMP * pace_of(motion) * time * time / 2.0  # there is no hurry for what is far off
                    least = max(least, needed / (time + seconds))
        start, before = end, here
    return least


@inline
def _soonest(distance: float, whole: float, speed: float, time_left: float) -> float:
    """When at best a foot now at `speed` will have gone `distance` of the `whole` way that it has `time_left` for."""
    push = max(6.0 * whole / time_left - 4.0 * speed, 0.0) / time_left  # as a cubic sets out
    return min(2.0 * distance / max(speed + math.sqrt(speed * speed + 2.0 * push * distance), 1e-9), time_left)


@inline
def _latest(distance: float, whole: float, speed: float, time_left: float) -> float:
    return min(max(distance / max(speed, 1e-9), time_left * (1.0 - math.sqrt(1.0 - distance / whole))), time_left)
