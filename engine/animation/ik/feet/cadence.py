"""Shorter, quicker steps on stairs: the clips that step are played faster.

A walk's step then spans a whole number of treads, and a run's climbs little more than a leg's length.
The body keeps its speed, and the lock holds each foot, so the stride shrinks by as much as the cadence grows.
"""

import math

from engine.animation.ik.feet.tables import Walk
from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline

_GENTLE, _STEEP = 0.15, 0.35  # grades
_MOST_CLIMB = 1.3  # legs in a step of a run
_CADENCE_SECONDS, _TREAD_SECONDS = 0.2, 0.4


@inline
def note_tread(stance: Record, tread: float, seconds: float) -> None:
    """Takes in one survey's distance from edge to edge, which is only as exact as its rays are close."""
    stance.tread += (tread - stance.tread) * (vec.approach(seconds, _TREAD_SECONDS) if stance.tread > 0.0 else 1.0)


@inline
def ease_cadence(stance: Record, motion: Record, feet: Records, cycle: float, walk: Walk, seconds: float) -> None:
    """Sets `stance.haste`. `cycle` is the seconds that a foot now takes from landing to landing."""
    on_stairs, wanted = False, 0.0
    for index in range(len(feet)):
        on_stairs = on_stairs or feet[index].uneven
    if not on_stairs:
        stance.tread = 0.0
    if stance.tread > 0.0 and cycle > 0.0 and motion.anchored and not motion.gallops:
        step, most = motion.speed * cycle * (1.0 + stance.haste) / 2.0, walk.stair_cadence
        treads = step / stance.tread
        walking = max(treads / max(math.ceil(treads / most), 1), 1.0)
        running = vec.clamp(step * abs(motion.grade) / (_MOST_CLIMB * walk.legs[0].length), 1.0, most)
        wanted = walking + (running - walking) * motion.running - 1.0
        wanted *= vec.smoothstep((abs(motion.grade) - _GENTLE) / (_STEEP - _GENTLE))
    stance.haste += (wanted - stance.haste) * vec.approach(seconds, _CADENCE_SECONDS)
    stance.haste = stance.haste if stance.haste > 1e-4 else 0.0


@inline
def hasten_clips(walk: Walk, nodes: Records, states: Records, haste: float) -> None:
    for index in range(len(walk.clips)):
        node = walk.clips[index, 0]
        if walk.clips[index, 3] and nodes[node].loops:
            states[node].haste = haste
