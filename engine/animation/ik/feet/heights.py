"""How high each foot is: on the ground while it is planted, and over whatever lies before it in the swing.

A swinging foot would like to keep its clip's arc, over a datum that goes smoothly to the height of its foothold. It
leaves that arc only where the ground's profile asks it to, as a string would if it were pulled taut over the edges.
Heights are those of the sole: of the ground on which the foot, as it is pitched, would just rest.
"""

import math

from engine.animation.ik.feet.easing import arrival_rate
from engine.animation.ik.feet.footholds import EDGE, choose_foothold
from engine.animation.ik.feet.probes import (
    FIRST_ON_PATH,
    FIRST_SCOUT,
    ON_PATH,
    SCOUTS,
    UNDER_ANKLE,
    UNDER_BALL,
    Sample,
    aimed_at,
    climb_line,
    extent_along,
    path_distance,
    read_sample,
    rise_along,
)
from engine.animation.ik.goals import Placement, to_entity
from engine.animation.ik.two_bone import softened
from engine.core import vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

# Lengths are shares of the leg's.
_MOST_HOVER = 0.06  # a planted sole that the clip leaves higher than this is standing on something of its own
_MOST_FOLD = 0.45  # the least height of the hip over the ankle, where the clip's own lift can be spared
_FOLD_SPREAD = 0.8
_ROLLING = 0.12  # the slope by which terrain may leave its tangent and still be even
_RIM = 0.7  # the share of the heel and the toes, beyond their joints, that is kept clear of edges
_RUNNING_TOES = 0.12  # at a run, longer ones brush the edges: to clear them, the ankle would have to pass over its hip
_SLOW = 3.0  # how high a moving foot must be, for each unit that it moves in a sixtieth of a second
_HASTE, _BRAKING, _RAMP = 240.0, 60.0, 55.0  # step heights a second squared
_FASTEST = 14.0  # step heights a second, beyond the body's own speed
_NEARING_SECONDS, _SETTLE_SECONDS = 0.4, 0.1
_ARRIVED = 0.04
_BRUSH_SECONDS, _MARGIN_SECONDS = 0.08, 0.05
_TILT_SECONDS, _EVEN_SECONDS = 0.05, 0.15


@inline
def lift_foot(
    foot: Record,
    stride: Record,
    leg: Record,
    motion: Record,
    hip: Vec,
    drop: float,
    hits: Records,
    placement: Placement,
    levels: Floats,
    locks: bool,
    seconds: float,
) -> None:
    """Sets `foot.ankle`'s height, and the tilt for the next tick.

    `hip` is animated, in the entity's space, and will be lowered by about `drop`. `hits` start with the foot's own.
    """
    ankle, to_ball = vec.load(foot.ankle), vec.load(stride.to_ball)
    under_ankle = read_sample(hits[UNDER_ANKLE], placement, 0.0)
    under_ball = read_sample(hits[UNDER_BALL], placement, under_ankle.height)
    if not under_ankle.found:
        under_ankle = Sample(False, under_ball.height, under_ball.normal)
    tilt = 1.0 if motion.snaps else vec.approach(seconds, _TILT_SECONDS)
    vec.store(foot.normal, vec.unit(vec.lerp(vec.load(foot.normal), under_ankle.normal, tilt), vec.Y))

    # How far the clip has each joint above where it would rest, and the least of those once the foot lies on its tilt.
    slope, tilted = under_ankle.normal, vec.load(foot.normal)
    ankle_gap = ankle[1] - leg.ankle_height / tilted[1]
    ball_gap = ankle[1] + to_ball[1] - leg.ball_height / tilted[1]
    gap = min(ankle_gap, ball_gap - rise_along(tilted, to_ball))
    floor = gap + max(
        under_ankle.height + leg.ankle_height / slope[1] - ankle[1],
        under_ball.height + leg.ball_height / under_ball.normal[1] - ankle[1] - to_ball[1],
    )
    arc = gap + leg.ankle_height * (1.0 / tilted[1] - 1.0)
    followed = rise_along(slope, vec.load(stride.moved))
    if not stride.anchored:  # it goes on from the correction that it showed last
        foot.sole = foot.wanted = gap + foot.lift
        foot.datum, foot.datum_rate, foot.sole_rate, foot.arc_rate = foot.sole - arc, 0.0, 0.0, 0.0
    foot.sole, foot.datum, foot.wanted = foot.sole + followed, foot.datum + followed, foot.wanted + followed

    least_rate = -math.inf
    if foot.planted:
        stride.ground = floor
        wanted = foot.wanted = floor + max(arc - _MOST_HOVER * leg.length, 0.0)
    else:
        time_left, goal = stride.to_landing, floor
        foot.sole += foot.hoist if stride.anchored else 0.0
        if stride.surveyed:
            has_edge = choose_foothold(foot, stride, leg, motion, hits, placement, levels)
            foot.has_foothold = locks and not foot.bounds
            foot.uneven = has_edge or not _is_even(hits, FIRST_ON_PATH, ON_PATH, ankle, under_ankle, leg, placement)
            way_left = vec.sub(aimed_at(foot, stride), ankle)
            foot.overhang = floor - stride.ground + rise_along(slope, way_left)
            if foot.bounds:  # it goes with its hip
                foot.datum += motion.velocity[1] * seconds - followed
                goal, stride.ground = foot.hip_rise, climb_line(aimed_at(foot, stride), motion)
            else:  # it goes along the line of the climb, and takes up its foothold's height over that line as it nears
                foot.datum += climb_line(vec.load(stride.moved), motion) - followed
                leeway = motion.step_height * (1.5 - 1.2 * vec.smoothstep(time_left / _NEARING_SECONDS))
                over_line = stride.ground - climb_line(aimed_at(foot, stride), motion)
                goal = climb_line(ankle, motion) + vec.clamp(over_line, -leeway, leeway)
            gaps = ankle_gap - gap, ball_gap - gap
            least_rate = _clearing_rate(foot, stride, leg, motion, hits, placement, gaps, slope, seconds)
        else:
            foot.has_foothold = False
            foot.uneven = not _is_even(hits, UNDER_BALL, SCOUTS + 1, ankle, under_ankle, leg, placement)
            far = read_sample(hits[FIRST_SCOUT + 1], placement, 0.0)
            to_landing = vec.sub(aimed_at(foot, stride), to_entity(placement, vec.load(hits[FIRST_SCOUT + 1].point)))
            stride.ground = far.height + rise_along(far.normal, to_landing) if far.found else climb_line(ankle, motion)
            time_left = time_left if foot.step_left > 0.0 else min(time_left, _EVEN_SECONDS)
        foot.datum_rate = arrival_rate(goal - foot.datum, foot.datum_rate, time_left, seconds)
        foot.datum = goal if motion.snaps else foot.datum + foot.datum_rate * seconds
        # A clip's contact starts a little above the ground. That is taken up beforehand, or the knee would jerk.
        hover = min(arc, _MOST_HOVER * leg.length) * vec.smoothstep(1.0 - stride.to_landing / _SETTLE_SECONDS)
        hover *= 1.0 - motion.running  # a runner's leg has no length to spare for it
        wanted = foot.datum + arc - hover - _tuck(foot, leg, hip, foot.datum + drop)
        # A foot that moves is clear of the ground, or it would seem to slide.
        floor += min(_SLOW * vec.length(vec.load(stride.moved)) / (60.0 * seconds), motion.clearance)
    if motion.snaps:
        foot.sole = foot.wanted = max(wanted, floor)
    else:
        _pursue(foot, motion, wanted, least_rate, floor, seconds)
    if foot.planted:
        foot.datum, foot.datum_rate, foot.wanted = foot.sole - arc, 0.0, foot.sole
    foot.lift = foot.sole - gap
    foot.ankle[1] = ankle[1] + foot.lift


@inline
def _pursue(foot: Record, motion: Record, wanted: float, least_rate: float, floor: float, seconds: float) -> None:
    """Moves the sole with the `wanted` height and towards it, braking evenly, but never into the `floor`.

    Whatever the rays find, its rate strays only so far in a tick from what it was, or from that of the arc.
    """
    pace = _pace(motion)
    error, arc_rate, braking = foot.wanted - foot.sole, (wanted - foot.wanted) / seconds, _BRAKING * pace
    closing = math.sqrt(2.0 * braking * abs(error) + (braking * seconds / 2.0) ** 2) - braking * seconds / 2.0
    closing = min(closing, abs(error) / seconds)
    most = _HASTE * motion.step_height * seconds
    low, high = min(foot.sole_rate, arc_rate) - most, max(foot.sole_rate, arc_rate) + most
    low = max(low, foot.sole_rate + min(arc_rate - foot.arc_rate, 0.0) - most)  # nor is what an edge held up let fall
    if foot.sole_rate > max(foot.arc_rate, 0.0) and not foot.planted:  # what was hoisted comes round gently
        low = max(low, arc_rate + foot.sole_rate - foot.arc_rate - 2.0 * braking * seconds)
    foot.arc_rate = arc_rate
    rate = vec.clamp(max(arc_rate + math.copysign(closing, error), least_rate), low, high)
    rate = max(rate, min((floor - foot.sole) / seconds, max(high, 0.0) + 0.7 * most))
    foot.sole_rate = min(rate, max(arc_rate, 0.0) + _FASTEST * pace)
    foot.sole, foot.wanted = foot.sole + foot.sole_rate * seconds, wanted


@inline
def _pace(motion: Record) -> float:
    """The length by which rates are scaled: a step's height, and more for a body that is in a hurry."""
    return float(motion.step_height + motion.speed / _FASTEST)


@inline
def _tuck(foot: Record, leg: Record, hip: Vec, raised: float) -> float:
    """How much of the height by which it is `raised` towards its hip a foot gives up, not to fold its leg shut."""
    spread = ((foot.ankle[0] - hip[0]) ** 2 + (foot.ankle[2] - hip[2]) ** 2) / (_FOLD_SPREAD * leg.length) ** 2
    room = max(hip[1] - _MOST_FOLD * leg.length * (1.0 - spread) - foot.ankle[1], 0.0)
    return raised - softened(raised, room, min(room, 0.15 * leg.length))


@inline
def _is_even(
    hits: Records, first: int, count: int, ankle: Vec, under: Sample, leg: Record, placement: Placement
) -> bool:
    """Whether those rays all found the plane that is under the ankle. Terrain may roll away from it a little."""
    for index in range(first, first + count):
        hit = hits[index]
        if (hit.hit and hit.distance > 0.0) != under.found:
            return False
        if under.found:
            x, y, z = vec.sub(to_entity(placement, vec.load(hit.point)), (ankle[0], under.height, ankle[2]))
            is_same = hit.entity == hits[UNDER_ANKLE].entity and hit.normal[1] != hits[UNDER_ANKLE].normal[1]
            leeway = EDGE * leg.length + (_ROLLING * math.sqrt(x * x + z * z) if is_same else 0.0)
            if abs(y - rise_along(under.normal, (x, y, z))) > leeway:
                return False
    return True


@kernel
def _clearing_rate(
    foot: Record,
    stride: Record,
    leg: Record,
    motion: Record,
    hits: Records,
    placement: Placement,
    gaps: tuple[float, float],
    slope: Vec,
    seconds: float,
) -> float:
    """The least rate of rise at which the heel and the toes both pass over all of the path's profile.

    `gaps` are how far the foot's pitch has the ankle and the ball above the sole. They dwindle until the landing.
    """
    way, ankle = vec.load(stride.way), vec.load(foot.ankle)
    extent, grade = extent_along(leg, way), rise_along(slope, way)
    remaining = vec.dot(vec.sub(aimed_at(foot, stride), ankle), way)
    speed, time_left = max(vec.dot(vec.load(stride.moved), way), 0.0) / seconds, max(stride.to_landing, 1e-3)
    if remaining < _ARRIVED * leg.length:
        return -math.inf
    ball = vec.dot(vec.load(stride.to_ball), way)
    behind, ahead = min(extent.ball, 0.0) - extent.back, extent.front - max(extent.ball, 0.0)
    ahead -= max(ahead - _RUNNING_TOES * leg.length, 0.0) * motion.running
    least, start, before = -math.inf, extent.back, -math.inf
    for index in range(ON_PATH):
        end = path_distance(index, extent, remaining)
        sample = read_sample(hits[FIRST_ON_PATH + index], placement, -math.inf)
        height = max(before, sample.height - grade * end)  # an edge may be anywhere between two samples
        for is_ball in range(2):
            joint, gap = (ball, gaps[1] - grade * ball) if is_ball else (0.0, gaps[0])
            is_first = (extent.ball > 0.0) == (is_ball == 1)
            nearest = start - joint - _RIM * (ahead if is_first else 0.0)
            furthest = end - joint + _RIM * (0.0 if is_first else behind)
            if furthest > 0.0 and nearest < remaining:
                margin = 1.5 * motion.clearance * min((remaining - nearest) / (0.1 * leg.length), 1.0)
                arrives = _time_to_cover(max(nearest, 0.0), remaining, speed, time_left, True)
                bare = _time_to_cover(max(start - joint, 0.0), remaining, speed, time_left, True)
                arrives = max(arrives, min(bare, _BRUSH_SECONDS))  # a toe may brush a riser, rather than be snatched up
                leaves = _time_to_cover(min(furthest, remaining), remaining, speed, time_left, False)
                for time in (arrives, max(leaves, arrives)):
                    needed = height + margin * min((time + seconds) / _MARGIN_SECONDS, 1.0) - foot.sole
                    needed -= max(gap, 0.0) * (1.0 - time / time_left)
                    needed -= _RAMP * _pace(motion) * time * time / 2.0  # there is no hurry for what is far off
                    least = max(least, needed / (time + seconds))
        start, before = end, sample.height - grade * end
    return least


@inline
def _time_to_cover(distance: float, whole: float, speed: float, time_left: float, soonest: bool) -> float:
    """Bounds on when a foot now at `speed` will have gone `distance` of the `whole` way that it has `time_left` for."""
    if soonest:
        push = max(6.0 * whole / time_left - 4.0 * speed, 0.0) / time_left  # as a cubic sets out
        return min(2.0 * distance / max(speed + math.sqrt(speed * speed + 2.0 * push * distance), 1e-9), time_left)
    return min(max(distance / max(speed, 1e-9), time_left * (1.0 - math.sqrt(1.0 - distance / whole))), time_left)
