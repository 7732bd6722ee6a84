"""The vertical part of a character's move: floors, ceilings and steps."""

import math
from typing import NamedTuple, cast

import numpy as np

from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import BodyView
from engine.physics.bumping import SKIN, advance, capsule_at, is_walkable, slide, solid_to
from engine.physics.contact import NO_PLATFORM, SNAP, TOUCHING, floor_under, is_slippery, level
from engine.physics.convex import MAY_NOT_LEAVE, Capsule
from engine.physics.sweeps import NO_BODY, sweep
from engine.terrain.surface import Ground


class Footing(NamedTuple):
    """How an upright move ended, in the world."""

    feet: Vec
    found: int
    """`AIR`, `FLOOR`, `STEEP` or `CEILING`."""
    normal: Vec
    height: float
    """Of that surface. On an edge, a round foot hangs below it."""
    body: int
    """Its row, or `NO_BODY` for terrain."""


AIR, FLOOR, STEEP, CEILING = cast(list[int], np.arange(4, dtype=np.int64))
GLANCING = 0.2
"""In the air, it slips past a surface whose normal is less upright than this."""
LIFTS = 4
LEDGE_GRIP = 0.5
"""It lands on an edge only if the normal there is this upright."""


@inline
def _tread(view: BodyView, body: Record, normal: Vec, point: Vec) -> tuple[bool, Vec, float]:
    """Whether it can stand where it touches, and that surface's normal and height.

    A round foot meets an edge at a slant, so this looks down just past the edge, and then past a bevel.
    """
    top = max(point[1], body.floor_height + body.step_height if body.grounded else point[1]) + TOUCHING
    inward, chosen = vec.unit(level(normal), vec.ZERO), solid_to(body, body.transform)
    for probe in range(2 if (0.01 if body.grounded else LEDGE_GRIP) < normal[1] < 1.0 - 1e-9 else 0):
        x, _, z = vec.along(point, inward, -body.radius * 0.5 if probe else -2.0 * SKIN)
        depth, surface, _, _ = sweep(
            view, chosen, Capsule((x, top, z), 0.0, 0.0), (0.0, -1.0, 0.0), top - point[1] + TOUCHING, MAY_NOT_LEAVE
        )
        if 0.0 < depth < math.inf and is_walkable(body, surface):
            return True, surface, top - depth
        if is_walkable(body, normal):
            break
    return body.wedged or is_walkable(body, normal), normal, point[1]


@kernel
def _crease(ground: Ground, view: BodyView, body: Record, feet: Vec, normal: Vec) -> Vec:
    """The normal of the groove in which a second steep surface stops a slide down the first; else the first's."""
    downhill = vec.unit(vec.reject((0.0, -1.0, 0.0), normal), vec.ZERO)
    met = advance(view, body, body.transform, feet, vec.scale(downhill, TOUCHING))
    floor, other = floor_under(ground, feet)
    if met.share < math.inf:
        other = met.normal
    elif feet[1] - floor > TOUCHING:
        return normal
    if is_walkable(body, other) or vec.dot(other, downhill) > -1e-3:
        return normal
    return vec.unit(vec.reject(vec.Y, vec.unit(vec.cross(normal, other), vec.Y)), normal)


@kernel
def settle(ground: Ground, view: BodyView | None, body: Record, feet: Vec, rise: float, leeway: float) -> Footing:
    """Go up or down by `rise`, but not under the terrain. It may go `leeway` aside to get past a leaning wall."""
    goal = feet[1] + rise
    floor, normal = floor_under(ground, feet)
    if view is not None:
        aside = vec.ZERO
        for attempt in range(5):  # upright moves, with one aside between each two
            floor, normal = floor_under(ground, feet)
            rise = max(goal, floor) - feet[1]
            step = aside if attempt & 1 else (0.0, rise, 0.0)
            feet, share, slant, point, row = advance(view, body, body.transform, feet, step)
            if attempt & 1:
                continue
            if share == math.inf:
                break
            if rise < 0.0:
                holds, surface, height = _tread(view, body, slant, point)
                if holds:
                    return Footing(feet, FLOOR, surface, height, row)
                groove = _crease(ground, view, body, feet, slant)
                if is_walkable(body, groove):
                    return Footing(feet, FLOOR, groove, feet[1], row)
            if attempt == 4 or leeway == 0.0 or (abs(slant[1]) > GLANCING and not body.grounded):
                return Footing(feet, STEEP if rise < 0.0 else CEILING, slant, point[1], row)
            needed = abs(rise * slant[1]) * (1.0 - share) / max(vec.length(level(slant)), vec.TINY)
            aside = vec.scale(vec.unit(level(slant), vec.ZERO), min(needed, leeway) + SKIN)
    feet = feet[0], max(goal, floor), feet[2]
    found = AIR if floor < goal else STEEP if is_slippery(ground, body, feet, normal) else FLOOR
    if view is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
        if found == STEEP:
            groove = _crease(ground, view, body, feet, normal)
            if is_walkable(body, groove):
                return Footing(feet, FLOOR, groove, floor, NO_BODY)
    return Footing(feet, found, normal, floor, NO_BODY)


@inline
def step_up(ground: Ground, view: BodyView, body: Record, feet: Vec, step: Vec, stopped_at: Vec) -> Footing:
    """Tries a blocked `step` again, lifted. That finds a FLOOR if it gets further, and onto something low enough."""
    top = (feet[1] if body.platform == NO_PLATFORM else body.floor_height) + body.step_height
    lift = max(top - feet[1], 0.0)
    for _ in range(LIFTS):
        lifted = advance(view, body, body.transform, feet, (0.0, lift, 0.0)).feet
        ahead = slide(ground, view, body, lifted, step).feet
        if vec.dot(vec.sub(ahead, stopped_at), step) > 1e-3 * vec.dot(step, step):
            footing = settle(ground, view, body, ahead, feet[1] - ahead[1] - SNAP, 0.0)
            if footing.height <= top + SKIN:
                return footing
        met = advance(view, body, body.transform, lifted, step)
        if met.share == math.inf or met.normal[1] > -1e-3:
            break
        lift = (lifted[1] - feet[1]) / 2.0  # its head met a lintel
    return Footing(feet, AIR, vec.Y, top, NO_BODY)


@inline
def round_off(ground: Ground, view: BodyView, body: Record, was: float, feet: Vec, step: Vec) -> Vec:
    """`feet`, raised so as to pass over the notch between two edges of a stair. All is in the world.

    A round foot goes over each edge in an arc, and the arcs meet in cusps, where a run would jolt by half a riser in a
    tick. So it is never lower than half way between the height that it `was` at and the one that a further `step` has.
    """
    top, next_feet = body.floor_height + body.step_height, vec.add(feet, step)
    next_height, is_on_edge = floor_under(ground, next_feet).height, feet[1] < body.floor_height - SKIN
    lifted = capsule_at(body, (next_feet[0], top, next_feet[2]), SKIN)
    reach = top - max(next_height, feet[1] - body.step_height)
    below = sweep(view, solid_to(body, body.transform), lifted, (0.0, -1.0, 0.0), reach, MAY_NOT_LEAVE)
    if below.distance < math.inf:
        if below.distance <= 0.0 or below.point[1] > top:
            return feet
        next_height, is_on_edge = (
            top - below.distance + SKIN,
            is_on_edge or below.normal[1] < body.floor_normal[1] - 0.1,
        )
    rise = min((was + next_height) / 2.0 - feet[1], SNAP / 2.0)
    if rise > SKIN and (is_on_edge or was > feet[1] + body.max_rise * vec.length(step)):
        return advance(view, body, body.transform, feet, (0.0, rise, 0.0)).feet
    return feet


@inline
def stand(view: BodyView | None, body: Record, footing: Footing) -> None:
    body.floor_height, body.platform, row = footing.height, NO_PLATFORM, footing.body
    vec.store(body.floor_normal, footing.normal)
    if view is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
        if row != NO_BODY:
            body.platform = view.bodies[row].transform
