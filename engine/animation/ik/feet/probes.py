"""The rays that find the ground for a foot, all straight down in the entity's space.

A planted foot has two. A swinging one has three more, which only tell whether the ground ahead is even. Where it is
not, those give way to a survey: one profile along the foot's path, and another across its landing place.
"""

import math
from typing import NamedTuple

from engine.animation.ik.feet.tables import Rays
from engine.animation.ik.goals import Placement, to_entity, to_world
from engine.core import quat, vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

UNDER_ANKLE, UNDER_BALL, FIRST_SCOUT = range(3)
SCOUTS = 3
FIRST_ON_PATH, ON_SOLE, AHEAD_ON_PATH = 2, 5, 12
ON_PATH = ON_SOLE + AHEAD_ON_PATH
FIRST_AT_LANDING, AT_LANDING = FIRST_ON_PATH + ON_PATH, 25
PLAIN_RAYS, SURVEY_RAYS = FIRST_SCOUT + SCOUTS, FIRST_AT_LANDING + AT_LANDING

MOST_FIT = 0.8
"""Sole lengths by which a foothold may be shifted."""
_SHORTEST_SOLE = 0.3  # legs: a paw is given the room of a foot
_LOOK_AHEAD = 0.4  # of the way that is left
_OWN_GROUND = 0.8  # step heights around the body, beyond which the ground may slope
_SLOPE = 0.6
_HIGHEST = 2.2  # step heights over the line of the climb, to stay under ceilings
_STEEPEST = math.cos(math.radians(50))


class Sample(NamedTuple):
    """What one ray found, in the entity's space."""

    found: bool
    """False over a drop, and inside a wall."""
    height: float
    """With nothing found, that of the line that the body climbs along."""
    normal: Vec
    """Upright, where the ground is too steep for a sole."""


class Extent(NamedTuple):
    """Of a flat foot along a level direction, measured from its ankle."""

    back: float
    front: float
    ball: float


@inline
def extent_along(leg: Record, direction: Vec) -> Extent:
    cosine = vec.dot(vec.load(leg.forward), direction)
    side = leg.half_width * math.sqrt(max(1.0 - cosine * cosine, 0.0))
    heel, tip = -leg.to_heel * cosine, leg.to_tip * cosine
    return Extent(min(heel, tip) - side, max(heel, tip) + side, leg.to_ball * cosine)


@inline
def sole_length(leg: Record) -> float:
    return float(max(leg.to_heel + leg.to_tip, _SHORTEST_SOLE * leg.length))


@inline
def landing_spacing(leg: Record) -> float:
    return sole_length(leg) * (1.0 + 2.0 * MOST_FIT) / (AT_LANDING - 1)


@inline
def aimed_at(foot: Record, stride: Record) -> Vec:
    """Where on the level the ankle is to land."""
    return vec.add(vec.load(stride.landing), (foot.fit[0], 0.0, foot.fit[1]))


@inline
def path_distance(index: int, extent: Extent, remaining: float) -> float:
    """From the ankle to a sample of the path: evenly under the sole, and then ever more sparsely up to the landing."""
    if index < ON_SOLE:
        return extent.back + (extent.front - extent.back) * index / (ON_SOLE - 1)
    return extent.front + remaining * ((index - ON_SOLE + 1) / AHEAD_ON_PATH) ** 2


@inline
def landing_spot(index: int, foot: Record, stride: Record, leg: Record) -> Vec:
    """A sample across the landing place. They are a whole number of spaces from the foothold, so as to stay still."""
    axis, spacing, extent = vec.load(stride.axis), landing_spacing(leg), extent_along(leg, vec.load(stride.axis))
    return vec.along(aimed_at(foot, stride), axis, (index - aimed_sample(foot, stride, extent, spacing)) * spacing)


@inline
def aimed_sample(foot: Record, stride: Record, extent: Extent, spacing: float) -> int:
    """The sample across the landing place that the ankle is aimed at."""
    shift = foot.fit[0] * stride.axis[0] + foot.fit[1] * stride.axis[2]
    return int(AT_LANDING // 2 + math.floor((shift - (extent.back + extent.front) / 2.0) / spacing + 0.5))


@inline
def aim_rays(
    rays: Rays, first: int, foot: Record, stride: Record, leg: Record, motion: Record, placement: Placement
) -> int:
    """Writes one foot's rays from `first` on, and returns where they end."""
    ankle, stride.first_ray, stride.surveyed = vec.load(foot.ankle), first, foot.uneven and not foot.planted
    _aim(rays, first + UNDER_ANKLE, ankle, motion, placement)
    _aim(rays, first + UNDER_BALL, vec.add(ankle, vec.load(stride.to_ball)), motion, placement)
    if foot.planted:
        return first + FIRST_SCOUT
    landing, axis = aimed_at(foot, stride), vec.load(stride.axis)
    path = landing[0] - ankle[0], 0.0, landing[2] - ankle[2]
    way = vec.unit(vec.along(path, axis, 0.05 * leg.length), axis)
    vec.store(stride.way, way)
    extent, remaining = extent_along(leg, way), max(vec.dot(path, way), 0.0)
    if not stride.surveyed:
        room = sole_length(leg) * 0.5
        _aim(
            rays, first + FIRST_SCOUT, vec.along(ankle, way, extent.front + _LOOK_AHEAD * remaining), motion, placement
        )
        _aim(rays, first + FIRST_SCOUT + 1, vec.along(landing, way, extent.back - room), motion, placement)
        _aim(rays, first + FIRST_SCOUT + 2, vec.along(landing, way, extent.front + room), motion, placement)
        return first + PLAIN_RAYS
    for index in range(ON_PATH):
        spot = vec.along(ankle, way, path_distance(index, extent, remaining))
        _aim(rays, first + FIRST_ON_PATH + index, spot, motion, placement)
    start, spacing = landing_spot(0, foot, stride, leg), landing_spacing(leg)
    for index in range(AT_LANDING):
        _aim(rays, first + FIRST_AT_LANDING + index, vec.along(start, axis, index * spacing), motion, placement)
    return first + SURVEY_RAYS


@inline
def read_sample(hit: Record, placement: Placement, missed: float) -> Sample:
    if not (hit.hit and hit.distance > 0.0):
        return Sample(False, missed, vec.Y)
    normal = vec.unit(vec.mul(placement[2], quat.rotate(quat.inverse(placement[1]), vec.load(hit.normal))), vec.Y)
    return Sample(True, to_entity(placement, vec.load(hit.point))[1], normal if normal[1] > _STEEPEST else vec.Y)


@inline
def rise_along(normal: Vec, move: Vec) -> float:
    """How far a plane rises over the level part of `move`."""
    return -(normal[0] * move[0] + normal[2] * move[2]) / normal[1]


@inline
def climb_line(spot: Vec, motion: Record) -> float:
    """The height that the body will have at a spot, or had, if it keeps to its grade."""
    ahead = (spot[0] * motion.velocity[0] + spot[2] * motion.velocity[2]) / max(motion.speed, vec.TINY)
    return float(motion.grade * ahead)


@kernel
def _aim(rays: Rays, ray: int, spot: Vec, motion: Record, placement: Placement) -> None:
    """Through the heights at which the body could tread there. What is higher is a wall, and what is lower a drop."""
    sloping = _SLOPE * max(math.sqrt(spot[0] ** 2 + spot[2] ** 2) - _OWN_GROUND * motion.step_height, 0.0)
    line, leeway = climb_line(spot, motion), motion.step_height + sloping
    high, low = max(line, 0.0) + min(leeway, _HIGHEST * motion.step_height), min(line, 0.0) - 1.25 * leeway
    down = quat.rotate(placement[1], (0.0, (low - high) * placement[2][1], 0.0))
    vec.store(rays.origins[ray], to_world(placement, (spot[0], high, spot[2])))
    vec.store(rays.directions[ray], down)
    rays.limits[ray] = (high - low) * abs(placement[2][1])
