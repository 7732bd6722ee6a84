"""Feet under motion matching. A jump changes their contacts at once, while the pose only fades, and a body that is
drawn after its character can leave a pinned foot behind within a few ticks.
"""

import math

from engine.animation.ik.feet.contacts import Contact
from engine.animation.ik.goals import Placement, to_entity
from engine.animation.joints import origin_of, point_on
from engine.core import vec
from engine.core.arrays import Floats, Record
from engine.core.kernel import inline

# Lengths are shares of the leg's.
_NEAR_GROUND = 0.08
_MOST_OFFSET, _LANDING_OFFSET = 0.26, 0.15
_FASTEST_LANDING = 3.5  # legs a second
_SHORTEST_PIN, _BRIEF, _FORESIGHT = 0.025, 0.06, 0.05  # seconds


@inline
def steadied(
    contact: Contact, foot: Record, leg: Record, joint: Floats, placement: Placement, seconds: float
) -> Contact:
    """A foot lands only once the pose has it slow and near the ground, and neither lands nor lifts for a moment."""
    ankle, was = origin_of(joint), to_entity(placement, vec.load(foot.ankle_at))
    gap = min(ankle[1] - leg.ankle_height, point_on(joint, leg.ball)[1] - leg.ball_height)
    is_near = gap < _NEAR_GROUND * leg.length
    if foot.planted:
        is_down = contact.is_down or foot.pinned < _SHORTEST_PIN or (is_near and contact.to_landing < _BRIEF)
    else:
        speed = math.hypot(ankle[0] + foot.offset[0] - was[0], ankle[2] + foot.offset[1] - was[2]) / seconds
        is_ready = speed < _FASTEST_LANDING * leg.length and _astray(foot, 0.0) < _LANDING_OFFSET * leg.length
        is_down = contact.is_down and is_near and contact.to_lift > _BRIEF and (is_ready or foot.step_left > seconds)
    return Contact(is_down, max(contact.to_landing, _BRIEF), contact.to_lift, contact.cycle, contact.remaining)


@inline
def is_outrun(foot: Record, leg: Record) -> bool:
    """Whether a pinned foot must step now, to be gone before its leg snatches it up."""
    return bool(foot.pinned > _SHORTEST_PIN and _astray(foot, _FORESIGHT) > _MOST_OFFSET * leg.length)


@inline
def _astray(foot: Record, seconds: float) -> float:
    """How far it will be from where it belongs."""
    x, z = foot.offset[0] - foot.fit[0], foot.offset[1] - foot.fit[1]
    return math.hypot(x + foot.offset_rate[0] * seconds, z + foot.offset_rate[1] * seconds)
