"""The one curve that every correction of a foot follows."""

from engine.core import vec
from engine.core.kernel import inline


@inline
def arrival_rate(gap: float, rate: float, time_left: float, seconds: float) -> float:
    """The rate for a tick of `seconds` on the cubic that leaves at `rate` and closes `gap`, at rest, `time_left` later.

    It is planned afresh on every tick, so a goal that moves changes only the acceleration.
    """
    span = time_left + seconds
    u = seconds / span
    return gap * u * (3.0 - 2.0 * u) / span + rate * (1.0 - u) * (1.0 - u)


@inline
def limited(wanted: float, rate: float, most_change: float) -> float:
    return rate + vec.clamp(wanted - rate, -most_change, most_change)
