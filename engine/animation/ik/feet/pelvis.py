"""How far the pelvis comes down, so that the legs reach the ground.

Each foothold is a ceiling on the pelvis from its landing to its lift. Those are known a swing ahead, so the pelvis
follows them on a critically damped spring. The spring works in the world, and so also takes out the bumps that the
body's capsule makes from edge to edge. A leg that can fold no further is a floor under the pelvis, which wins.
"""

import math

from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline

# Lengths are shares of the leg's.
_MOST_DROP = 0.45
_MOST_FORESEEN = (0.45, 0.22)  # at a walk and a run: for a lower foothold, the body will have come down itself
_PASSING, _LEAST_CROUCH = 0.5, 0.15
_LUNGE = (0.09, 0.07)  # at a walk and a run: a foot that is pushing off lifts, rather than pull the pelvis down further
_PUSH_OFF = (0.18, 0.25)  # the length that it gains by raising its heel, and by lifting early
_LEVER = 0.14  # from the ankle to the ball: what a shorter foot cannot gain by its heel, the pelvis gives
_STIFFNESS = (13.0, 26.0)  # radians a second
_STIFFNESS_BY_SPEED = 3.2  # radians for each step height travelled
_FORESIGHT = 0.35  # seconds
_LAG = 0.1  # seconds by which the spring follows a steady change
_URGENT = 0.03  # a planted foot that lacks this much stiffens the spring


@inline
def lower_pelvis(
    stance: Record, motion: Record, feet: Records, strides: Records, legs: Records, seconds: float
) -> None:
    """Sets `stance.drop`."""
    length, running, climb = legs[0].length, motion.running, motion.grade * motion.speed
    lunge, push_off = _by_pace(_LUNGE, running) * length, _by_pace(_PUSH_OFF, running) * length
    lunge += 1.5 * max(_LEVER * length - legs[0].to_ball, 0.0) * (1.0 - running)
    needed, pressing, most = 0.0, 0.0, _MOST_DROP * length
    easy = limit = math.inf
    for index in range(len(feet)):
        foot, stride = feet[index], strides[index]
        if foot.planted:
            growth = max(stride.shortfall - foot.shortfall, 0.0) / seconds if stride.anchored else 0.0
            coming = stride.shortfall + growth * min(stride.to_lift, _LAG) * stride.trailing
            needed = max(needed, min(coming, most + (lunge - most) * stride.trailing))
            pressing = max(pressing, stride.shortfall * (1.0 - stride.trailing * running))
        foot.shortfall, easy, limit = stride.shortfall, min(easy, stride.easy_drop), min(limit, stride.most_drop)
        at_landing = climb * stride.to_landing - (push_off * stride.trailing if foot.planted else 0.0)
        at_lift = min(climb * stride.to_lift - push_off - stride.ground, lunge)
        foreseen = min(max(at_landing - stride.ground, at_lift), _by_pace(_MOST_FORESEEN, running) * length)
        needed = max(needed, foreseen * vec.smoothstep(2.0 - 2.0 * stride.to_landing / _FORESIGHT))
    # On stairs, a swinging foot must get by between its hip and the edges.
    passing = strides[0].headroom - _PASSING * length - abs(motion.grade) * legs[0].to_ball
    needed = min(
        needed, most + (max(passing, _LEAST_CROUCH * length) - most) * vec.smoothstep(abs(motion.grade) / 0.3), most
    )
    needed = min(needed, easy)
    if motion.snaps:
        stance.drop = needed
        return
    urgency = vec.smoothstep((min(pressing, needed) - stance.drop) / (_URGENT * length))
    stiffness = max(_by_pace(_STIFFNESS, urgency), _STIFFNESS_BY_SPEED * motion.speed / motion.step_height)
    # The exact step of the spring, in a frame that climbs steadily.
    error, rate, decay = stance.drop - needed, stance.climb - stance.pelvis_rate, math.exp(-stiffness * seconds)
    bump = 0.0 if motion.gallops else (motion.velocity[1] - stance.climb) * seconds
    stance.drop = min(needed + (error + (rate + stiffness * error) * seconds) * decay + bump, limit)
    stance.pelvis_rate = stance.climb - (rate - stiffness * (rate + stiffness * error) * seconds) * decay


@inline
def _by_pace(pair: tuple[float, float], running: float) -> float:
    return pair[0] + (pair[1] - pair[0]) * running
