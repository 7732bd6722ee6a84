"""How high each foot is: on the ground while it is planted, and over whatever lies before it in the swing.

A swinging foot keeps its clip's arc, over a datum that goes smoothly to the height of its foothold.
Heights are those of the sole: of the ground on which the foot, as it is pitched, would just rest.
"""

import math

from engine.animation.ik.feet.easing import arrival_rate
from engine.animation.ik.feet.probes import FIRST_SCOUT, UNDER_ANKLE, UNDER_BALL, aimed_at, climb_line, is_even
from engine.animation.ik.two_bone import softened
from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline
from engine.core.vec import Vec

# Lengths are shares of the leg's.
_MOST_HOVER = 0.06  # a planted sole that the clip leaves higher than this is standing on something of its own
_MOST_FOLD = 0.45  # the least height of the hip over the ankle, where the clip's own lift can be spared
_FOLD_SPREAD = 0.8
_SLOW = 4.0  # how high a moving foot must be, for each unit that it moves in a sixtieth of a second
_HASTE, _BRAKING = 240.0, 60.0  # step heights a second squared
_FASTEST = 14.0  # step heights a second, beyond the body's own speed
_TILT_SECONDS, _EVEN_SECONDS, _SETTLE_SECONDS = 0.05, 0.15, 0.1


@inline
def lift_foot(
    foot: Record, stride: Record, leg: Record, motion: Record, hip: Vec, drop: float, probes: Records, seconds: float
) -> None:
    """Sets `foot.ankle`'s height, and the tilt for the next tick. `hip` is animated, and will sink by about `drop`."""
    ankle, moved, under, under_ball = (
        vec.load(foot.ankle),
        vec.load(stride.moved),
        probes[UNDER_ANKLE],
        probes[UNDER_BALL],
    )
    slope = vec.load(under.slope)
    tilt = 1.0 if motion.snaps else vec.approach(seconds, _TILT_SECONDS)
    vec.store(foot.slope, vec.lerp(vec.load(foot.slope), slope, tilt))
    gap = gaps_under(foot, stride, leg)[0]
    floor = max(
        under.spot[1] + leg.ankle_height * _secant(slope),
        under_ball.spot[1] + leg.ball_height * _secant(vec.load(under_ball.slope)) - stride.to_ball[1],
    )
    floor, arc = floor + gap - ankle[1], gap + leg.ankle_height * (_secant(vec.load(foot.slope)) - 1.0)
    if not stride.anchored:  # it goes on from the correction that it showed last
        foot.sole = foot.wanted = gap + foot.lift
        foot.datum, foot.datum_rate, foot.sole_rate = foot.sole - arc, 0.0, 0.0
    followed = vec.dot(slope, moved)
    foot.sole, foot.datum, foot.wanted = foot.sole + followed, foot.datum + followed, foot.wanted + followed

    if foot.planted:
        stride.ground = floor
        wanted = foot.wanted = floor + max(arc - _MOST_HOVER * leg.length, 0.0)
    else:
        time_left, goal, landing = stride.to_landing, floor, aimed_at(foot, stride)
        if not stride.surveyed:
            foot.has_foothold, foot.uneven, far = False, not is_even(probes, leg), probes[FIRST_SCOUT + 1]
            rise = vec.dot(vec.load(far.slope), vec.sub(landing, vec.load(far.spot)))
            stride.ground = far.spot[1] + rise if far.found else climb_line(ankle, motion)
            time_left = time_left if foot.step_left > 0.0 else min(time_left, _EVEN_SECONDS)
        elif foot.bounds:  # it goes with its hip
            foot.datum += motion.velocity[1] * seconds - followed
            goal, stride.ground = foot.hip_rise, climb_line(landing, motion)
        else:  # it goes along the line of the climb, and takes up its foothold's height over that line
            foot.datum += climb_line(moved, motion) - followed
            goal = stride.ground + climb_line(vec.sub(ankle, landing), motion)
        foot.overhang = floor - stride.ground + vec.dot(slope, vec.sub(landing, ankle))
        foot.datum_rate = arrival_rate(goal - foot.datum, foot.datum_rate, time_left, seconds)
        foot.datum = goal if motion.snaps else foot.datum + foot.datum_rate * seconds
        # A clip's contact starts a little above the ground. That is taken up beforehand, unless it runs.
        hover = min(arc, _MOST_HOVER * leg.length) * vec.smoothstep(1.0 - stride.to_landing / _SETTLE_SECONDS)
        wanted = foot.datum + arc - hover * (1.0 - motion.running) - _tuck(foot, leg, hip, foot.datum + drop)
        # A foot that moves is clear of the ground, or it would seem to slide.
        floor += min(_SLOW * vec.length(moved) / (60.0 * seconds), motion.clearance)
    if motion.snaps:
        foot.sole = foot.wanted = max(wanted, floor)
    else:
        _pursue(foot, motion, wanted, stride.least_rate, floor, seconds)
    if foot.planted:
        foot.datum, foot.datum_rate, foot.wanted = foot.sole - arc, 0.0, foot.sole
    foot.lift = foot.sole - gap
    foot.ankle[1] = ankle[1] + foot.lift


@inline
def gaps_under(foot: Record, stride: Record, leg: Record) -> tuple[float, float, float]:
    """How far the clip has the foot above where it would rest on its tilt; and the same of its ankle and its ball."""
    slope = vec.load(foot.slope)
    ankle = foot.ankle[1] - leg.ankle_height * _secant(slope)
    ball = foot.ankle[1] + stride.to_ball[1] - leg.ball_height * _secant(slope)
    return min(ankle, ball - vec.dot(slope, vec.load(stride.to_ball))), ankle, ball


@inline
def pace_of(motion: Record) -> float:
    """The length by which rates are scaled: a step's height, and more for a body that is in a hurry."""
    return float(motion.step_height + motion.speed / _FASTEST)


@inline
def _secant(slope: Vec) -> float:
    """The height over a slope of a point that is one unit from it."""
    return math.sqrt(1.0 + vec.dot(slope, slope))


@inline
def _pursue(foot: Record, motion: Record, wanted: float, least_rate: float, floor: float, seconds: float) -> None:
    """Moves the sole with the `wanted` height and towards it, braking evenly, but never into the `floor`.

    Whatever the rays find, its rate strays only so far in a tick from what it was, or from that of the arc.
    """
    pace, most = pace_of(motion), _HASTE * motion.step_height * seconds
    error, arc_rate, braking = foot.wanted - foot.sole, (wanted - foot.wanted) / seconds, _BRAKING * pace
    closing = math.sqrt(2.0 * braking * abs(error) + (braking * seconds / 2.0) ** 2) - braking * seconds / 2.0
    closing = min(closing, abs(error) / seconds)
    low, high = min(foot.sole_rate, arc_rate) - most, max(foot.sole_rate, arc_rate) + most
    rate = vec.clamp(max(arc_rate + math.copysign(closing, error), least_rate), low, high)
    rate = max(rate, min((floor - foot.sole) / seconds, max(high, 0.0) + 0.7 * most))
    foot.sole_rate = min(rate, max(arc_rate, 0.0) + _FASTEST * pace)
    foot.sole, foot.wanted = foot.sole + foot.sole_rate * seconds, wanted


@inline
def _tuck(foot: Record, leg: Record, hip: Vec, raised: float) -> float:
    """How much of the height by which it is `raised` towards its hip a foot gives up, not to fold its leg shut."""
    spread = ((foot.ankle[0] - hip[0]) ** 2 + (foot.ankle[2] - hip[2]) ** 2) / (_FOLD_SPREAD * leg.length) ** 2
    room = max(hip[1] - _MOST_FOLD * leg.length * (1.0 - spread) - foot.ankle[1], 0.0)
    return raised - softened(raised, room, min(room, 0.15 * leg.length))
