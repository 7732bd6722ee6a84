"""When the clips that are playing have a foot down, and when and where they will next land it."""

from typing import NamedTuple

from engine.animation.evaluator.clocks import split_time
from engine.animation.ik.feet.tables import Walk
from engine.core import vec
from engine.core.arrays import Records
from engine.core.kernel import inline
from engine.core.vec import Vec

_LONGEST_WAIT = 1.5
"""Seconds. A clip that is all but paused lands no later than this, as far as plans go."""
_NO_STEPS = 0.2
"""Seconds to a landing that no clip has, as in a kick or a fall: it keeps receding."""


class Contact(NamedTuple):
    is_down: bool
    to_landing: float
    """Seconds, at the rate at which the clips play. Not negative."""
    to_lift: float
    """Seconds until the contact that it is in, or else the next one, ends."""
    cycle: float
    """Seconds from one landing to the next, or 0."""
    remaining: Vec
    """In the entity's space: the level move that the clips give the ankle between now and its landing."""


@inline
def blended_contact(walk: Walk, nodes: Records, states: Records, leg: int, hurries: bool, seconds: float) -> Contact:
    """`states` is one instance's, parallel to the graph's `nodes`.

    A body that `hurries` on clips that take no steps is skidding: a foot that it planted would be snatched away.
    """
    total = timed = depth = to_landing = to_lift = stance = cycle = x = z = 0.0
    for index in range(len(walk.clips)):
        node, state = nodes[walk.clips[index, 0]], states[walk.clips[index, 0]]
        if state.motion <= 0.0:
            continue
        first, count = walk.clips[index, 1], walk.clips[index, 2]
        rate = (state.time - state.previous_time) / seconds
        progress = vec.clamp(split_time(node, state.time)[1] / node.duration, 0.0, 1.0)
        if rate < 0.0:
            first, progress, rate = first + count, 1.0 - progress, -rate
        moment = min(int(progress * (count - 1)), count - 2)
        past = progress * (count - 1) - moment
        step, after = walk.steps[first + moment, leg], walk.steps[first + moment + 1, leg]
        total += state.motion
        depth += state.motion * step.say * (step.depth + (after.depth - step.depth) * past)
        if step.stance > 0.0:
            elapsed, share = past * node.duration / (count - 1), state.motion / max(rate, 1e-3)
            timed += state.motion
            to_landing, to_lift = to_landing + share * (step.to_landing - elapsed), to_lift + share * step.to_lift
            stance, cycle = stance + share * step.stance, cycle + share * step.cycle
            x += state.motion * (step.landing[0] - step.spot[0] - (after.spot[0] - step.spot[0]) * past)
            z += state.motion * (step.landing[1] - step.spot[1] - (after.spot[1] - step.spot[1]) * past)
    if timed == 0.0:
        return Contact(depth >= 0.0 and not hurries, _NO_STEPS, _NO_STEPS, 0.0, vec.ZERO)
    to_landing = vec.clamp(to_landing / timed, 0.0, _LONGEST_WAIT)
    to_lift = vec.clamp(to_lift / timed if depth >= 0.0 else to_landing + stance / timed, 0.0, 2.0 * _LONGEST_WAIT)
    return Contact(depth >= 0.0, to_landing, to_lift, cycle / timed, (x / total, 0.0, z / total))
