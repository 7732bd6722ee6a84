"""Keeping characters apart. Each gives up the part of its own step that would run into another, so none is shoved."""

import math

import numpy as np

from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import UPRIGHT
from engine.physics.contact import level
from engine.physics.tree import DONE, next_neighbor

PARTING_SPEED = 4.0
"""Metres a second at which those that overlap move apart, at most."""
SIDESTEP = 0.15
"""The share of a blocked step that goes to its right, so that two who meet head on get past each other."""
GRAIN = 2.0**-30
"""Sums of multiples of this are exact, so they do not depend on the order of the tree."""


@inline
def _give_way(own: Record, other: Record, seconds: float) -> tuple[Vec, Vec]:
    """The change to its step that keeps it out of the other, and the one that takes it out if it is in."""
    apart, room = level(vec.sub(vec.load(own.feet), vec.load(other.feet))), own.radius + other.radius
    mine, theirs = vec.scale(level(vec.load(own.motion)), seconds), vec.scale(level(vec.load(other.motion)), seconds)
    closing = vec.sub(mine, theirs)
    nearest = vec.along(
        apart, closing, vec.clamp(-vec.dot(apart, closing) / max(vec.dot(closing, closing), vec.TINY), 0.0, 1.0)
    )
    if min(vec.length(nearest), vec.length(vec.add(apart, mine))) >= room:
        return vec.ZERO, vec.ZERO
    angle = 2.4 * (own.transform + other.transform) + (math.pi if own.transform < other.transform else 0.0)
    away, gap = vec.unit(apart, (math.cos(angle), 0.0, math.sin(angle))), vec.length(apart) - room
    my_approach, their_approach = max(-vec.dot(mine, away), 0.0), max(vec.dot(theirs, away), 0.0)
    excess = max(my_approach - max(gap, 0.0) * my_approach / max(my_approach + their_approach, vec.TINY), 0.0)
    right = vec.cross(vec.Y, away)
    aside = vec.scale(right, -SIDESTEP if vec.dot(mine, right) < -SIDESTEP * my_approach else SIDESTEP)
    return vec.scale(vec.add(away, aside), excess), vec.scale(away, max(-gap, 0.0) * 0.5)


@inline
def _add_exactly(total: Vec, v: Vec) -> Vec:
    return total[0] + np.rint(v[0] / GRAIN) * GRAIN, 0.0, total[2] + np.rint(v[2] / GRAIN) * GRAIN


@inline
def _at_most(v: Vec, length: float) -> Vec:
    return vec.scale(v, min(length / max(vec.length(v), vec.TINY), 1.0))


@kernel
def keep_apart(characters: Records, bodies: Records, tree: Records, seconds: float) -> None:
    """Sets each character's `shove`."""
    longest = 0.0
    for row in range(len(characters)):
        longest = max(longest, vec.length(level(vec.load(characters[row].motion))) * seconds)
    for row in range(len(bodies)):
        if not (bodies[row].alive and bodies[row].kind == UPRIGHT and characters[bodies[row].link].enabled):
            continue
        own, home = characters[bodies[row].link], bodies[row].leaf
        stride, half = vec.length(level(vec.load(own.motion))) * seconds, own.height * 0.5
        middle, reach = vec.along(vec.load(own.feet), vec.Y, half), own.radius + stride + longest
        low, high = vec.sub(middle, (reach, half * 0.9, reach)), vec.add(middle, (reach, half * 0.9, reach))
        held, parted, leaf = vec.ZERO, vec.ZERO, home
        while True:
            leaf = next_neighbor(tree, home, leaf, low, high)
            if leaf == DONE:
                break
            body = bodies[tree[leaf]["item"]]
            if body.kind == UPRIGHT and body.layers & own.skipped == 0:
                hold, part_by = _give_way(own, characters[body.link], seconds)
                held, parted = _add_exactly(held, hold), _add_exactly(parted, part_by)
        vec.store(own.shove, vec.add(_at_most(held, stride * 1.02), _at_most(parted, PARTING_SPEED * seconds)))
