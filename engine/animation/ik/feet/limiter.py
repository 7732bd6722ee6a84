"""The last word on where a joint goes, whatever the ground and the body have done.

A joint gets under two `jolt`s more acceleration than its animation has. Nor may its acceleration turn right round:
each step stays within a jolt of the line between the steps before and after it, unless the animation's own does not.
A joint that keeps to both is left alone, so a pinned foot stays pinned. One that is held back catches up.
"""

import math

from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

_JOLT = 0.04  # metres a tick, in a tick
_SHARES_OF_LEG = 0.025, 0.1  # that it is held between, for giants and mice
_MOST_ADDED = 1.8  # jolts
_UNSEEN = 0.01  # jolts
_CATCH_UP = 0.5  # of its lag in a tick, but no more than a jolt: any faster, and it could not stop


@inline
def jolt_for(leg: float, seconds: float) -> float:
    ticks = max(60.0 * seconds, 1.0)
    return vec.clamp(_JOLT, _SHARES_OF_LEG[0] * leg, _SHARES_OF_LEG[1] * leg) * ticks * ticks


@kernel
def steer(track: Record, wanted: Vec, animated: Vec, jolt: float, fastest: float) -> Vec:
    """The place nearest to `wanted` that the joint can take. Follow it with `arrive`.

    One that has to be held back also steps no further than `fastest`, or a jolt more than its animation does.
    """
    if not track.known:
        vec.store(track.place, wanted)
        vec.store(track.animated, animated)
        for axis in range(3):
            track.step[axis] = track.change[axis] = track.lag[axis] = 0.0
            track.animated_step[axis] = track.animated_change[axis] = 0.0
    own_step, own_before = vec.sub(animated, vec.load(track.animated)), vec.load(track.animated_change)
    own = vec.sub(own_step, vec.load(track.animated_step))
    vec.store(track.animated, animated)
    vec.store(track.animated_step, own_step)
    vec.store(track.animated_change, own)

    place, lag, before = vec.load(track.place), vec.load(track.lag), vec.load(track.change)
    step = vec.load(track.step)
    change = vec.sub(wanted, vec.add(place, step))
    if max(vec.dot(change, change), vec.dot(lag, lag) / _UNSEEN**2) <= jolt * jolt:
        return wanted
    behind = vec.sub(place, wanted)
    lag = behind if vec.dot(behind, behind) < vec.dot(lag, lag) else lag
    asked = vec.add(change, vec.sub(lag, _within(vec.scale(lag, _CATCH_UP), jolt)))
    allowed = _within(asked, vec.length(own) + _MOST_ADDED * jolt)
    allowed = vec.sub(_within(vec.add(step, allowed), max(fastest, vec.length(own_step) + jolt)), step)

    # The accelerations that make no pop fill a cone about the last one, whose tip is rounded off by `most`.
    most, last = max(jolt, _pop(own_before, own) + _UNSEEN * jolt), vec.dot(before, before)
    if last > most * most:
        aside = vec.length(vec.cross(before, allowed)) * most / math.sqrt(last - most * most)
        carried = max(vec.dot(before, allowed) + aside, 0.0) / last
        away = vec.along(allowed, before, -carried)
        allowed = vec.add(allowed, vec.sub(_within(away, (1.0 + carried) * most), away))
    lag = vec.sub(allowed, change)
    return wanted if vec.length(lag) < _UNSEEN * jolt else vec.add(wanted, lag)


@kernel
def arrive(track: Record, place: Vec, lag: Vec) -> None:
    """`place` is where the joint has been put, and `lag` how far `steer` had it from where it was wanted."""
    step = vec.sub(place, vec.load(track.place))
    vec.store(track.change, vec.sub(step, vec.load(track.step)))
    vec.store(track.step, step)
    vec.store(track.place, place)
    vec.store(track.lag, lag)
    track.known = vec.is_finite(vec.add(place, lag))


@inline
def _within(v: Vec, radius: float) -> Vec:
    return vec.scale(v, min(radius / max(vec.length(v), vec.TINY), 1.0))


@inline
def _pop(before: Vec, after: Vec) -> float:
    """From a step to the line between its neighbours, given the accelerations into it and out of it."""
    both = vec.add(before, after)
    share = vec.clamp(vec.dot(before, both) / max(vec.dot(both, both), vec.TINY), 0.0, 1.0)
    return vec.length(vec.along(before, both, -share))
