"""The rays that find the ground for a foot, all straight down in the entity's space.

A planted foot has two. A swinging one has three more, which only tell whether the ground ahead is even. Where it is
not, those give way to a survey: one profile along the foot's path, and another across its landing place.
"""

import math
from typing import NamedTuple

from engine.animation.ik.feet.tables import Rays
from engine.animation.ik.goals import Placement, to_world
from engine.core import quat, vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

UNDER_ANKLE, UNDER_BALL, FIRST_SCOUT = range(3)
SCOUTS = 3
FIRST_ON_PATH, ON_SOLE, AHEAD_ON_PATH = 2, 5, 12
ON_PATH = ON_SOLE + AHEAD_ON_PATH
FIRST_AT_LANDING, AT_LANDING = FIRST_ON_PATH + ON_PATH, 25
PLAIN_RAYS, SURVEY_RAYS = FIRST_SCOUT + SCOUTS, FIRST_AT_LANDING + AT_LANDING

EDGE = 0.04
"""Legs: the least break in the ground that counts as an edge."""
MOST_FIT = 0.8
"""Sole lengths by which a foothold may be shifted."""
_SHORTEST_SOLE = 0.3  # legs: a paw is given the room of a foot
_LOOK_AHEAD = 0.4  # of the way that is left
_OWN_GROUND = 0.8  # step heights around the body, beyond which the ground may slope
_SLOPE = 0.6
_HIGHEST = 2.2  # step heights over the line of the climb, to stay under ceilings
_STEEPEST = math.tan(math.radians(50))
_STAIRS = 0.8  # the steepest: ground that rises or falls by a step's height more than this is a wall or a drop
_ROLLING = 0.12  # the slope by which terrain may leave its tangent and still be even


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
def aimed_sample(foot: Record, stride: Record, extent: Extent, spacing: float) -> int:
    """The sample across the landing place that the ankle is aimed at."""
    shift = foot.fit[0] * stride.axis[0] + foot.fit[1] * stride.axis[2]
    return int(AT_LANDING // 2 + math.floor((shift - (extent.back + extent.front) / 2.0) / spacing + 0.5))


@inline
def place_probes(probes: Records, foot: Record, stride: Record, leg: Record) -> int:
    """Sets where on the level one foot's probes are, and returns how many it has."""
    ankle = vec.load(foot.ankle)
    vec.store(probes[UNDER_ANKLE].spot, ankle)
    vec.store(probes[UNDER_BALL].spot, vec.add(ankle, vec.load(stride.to_ball)))
    if foot.planted:
        vec.store(stride.way, vec.ZERO)
        return FIRST_SCOUT
    landing, axis = aimed_at(foot, stride), vec.load(stride.axis)
    path = landing[0] - ankle[0], 0.0, landing[2] - ankle[2]
    way = vec.unit(vec.along(path, axis, 0.05 * leg.length), axis)
    vec.store(stride.way, way)
    extent, remaining = extent_along(leg, way), max(vec.dot(path, way), 0.0)
    if not stride.surveyed:
        vec.store(probes[FIRST_SCOUT].spot, vec.along(ankle, way, extent.front + _LOOK_AHEAD * remaining))
        vec.store(probes[FIRST_SCOUT + 1].spot, vec.along(landing, way, extent.back - sole_length(leg) / 2.0))
        vec.store(probes[FIRST_SCOUT + 2].spot, vec.along(landing, way, extent.front + sole_length(leg) / 2.0))
        return PLAIN_RAYS
    for index in range(ON_PATH):
        vec.store(probes[FIRST_ON_PATH + index].spot, vec.along(ankle, way, path_distance(index, extent, remaining)))
    # Those across the landing place are a whole number of spaces from the foothold, so as to stay still.
    spacing = landing_spacing(leg)
    aimed = aimed_sample(foot, stride, extent_along(leg, axis), spacing)
    for index in range(AT_LANDING):
        vec.store(probes[FIRST_AT_LANDING + index].spot, vec.along(landing, axis, (index - aimed) * spacing))
    return SURVEY_RAYS


@inline
def aim_rays(rays: Rays, probes: Records, first: int, end: int, motion: Record, placement: Placement) -> None:
    """Through the heights at which the body could tread at each probe, which takes the highest of them."""
    down = quat.rotate(placement[1], (0.0, -placement[2][1], 0.0))
    for ray in range(first, end):
        x, _, z = vec.load(probes[ray].spot)
        sloping = _SLOPE * max(math.sqrt(x * x + z * z) - _OWN_GROUND * motion.step_height, 0.0)
        line, leeway = climb_line((x, 0.0, z), motion), motion.step_height + sloping
        high, low = max(line, 0.0) + min(leeway, _HIGHEST * motion.step_height), min(line, 0.0) - 1.25 * leeway
        probes[ray].spot[1], rays.limits[ray] = high, (high - low) * abs(placement[2][1])
        vec.store(rays.origins[ray], to_world(placement, (x, high, z)))
        vec.store(rays.directions[ray], down)


@kernel
def read_probes(probes: Records, hits: Records, stride: Record, motion: Record) -> None:
    """Fills in one foot's probes. Ground that no stairs lead to, from the probes before, is none to stand on."""
    undo, scale, way = quat.inverse(quat.load(motion.rotation)), vec.load(motion.scale), vec.load(stride.way)
    highest, lowest, last = 0.0, 0.0, vec.dot(vec.load(probes[UNDER_ANKLE].spot), way)
    for index in range(len(probes)):
        probe, hit = probes[index], hits[index]
        height, along = probe.spot[1] - hit.distance / abs(scale[1]), vec.dot(vec.load(probe.spot), way)
        leeway = motion.step_height + _STAIRS * max(along - last, 0.0) if index >= FIRST_SCOUT else math.inf
        probe.is_wall = hit.distance <= 0.0 or height > highest + leeway
        probe.found, probe.entity, slope = (
            hit.hit and not probe.is_wall and height > lowest - leeway,
            hit.entity,
            vec.ZERO,
        )
        if probe.found:
            x, y, z = vec.mul(scale, quat.rotate(undo, vec.load(hit.normal)))
            if x * x + z * z < (_STEEPEST * max(y, 0.0)) ** 2:
                slope = -x / y, 0.0, -z / y
            highest, lowest = max(highest, height), min(lowest, height)
        probe.spot[1], last = height if probe.found else 0.0, along
        vec.store(probe.slope, slope)
    ankle, ball = probes[UNDER_ANKLE], probes[UNDER_BALL]
    if not ball.found:
        ball.spot[1] = ankle.spot[1]
    elif not ankle.found:
        ankle.spot[1] = ball.spot[1]
        vec.store(ankle.slope, vec.load(ball.slope))


@kernel
def is_even(probes: Records, leg: Record) -> bool:
    """Whether they all found the plane that is under the ankle. Terrain may roll away from it a little."""
    under = probes[UNDER_ANKLE]
    slope = vec.load(under.slope)
    for index in range(UNDER_BALL, len(probes)):
        probe = probes[index]
        x, y, z = vec.sub(vec.load(probe.spot), vec.load(under.spot))
        rolls = probe.entity == under.entity and vec.load(probe.slope) != slope
        leeway = EDGE * leg.length + (_ROLLING * math.sqrt(x * x + z * z) if rolls else 0.0)
        if probe.found != under.found or (under.found and abs(y - slope[0] * x - slope[2] * z) > leeway):
            return False
    return True


@inline
def climb_line(spot: Vec, motion: Record) -> float:
    """The height that the body will have at a spot, or had, if it keeps to its grade."""
    return vec.dot(spot, vec.load(motion.slope))
