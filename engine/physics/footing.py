"""The vertical part of a character's move: floors, ceilings and steps."""

import math
from typing import TypeAlias, cast

import numpy as np

from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.body_kernels import BodyView
from engine.physics.bumping import SKIN, advance, is_walkable, slide, solid_to
from engine.physics.character_record import NO_PLATFORM
from engine.physics.contact import SNAP, TOUCHING, floor_under, is_slippery, level
from engine.physics.convex import MAY_NOT_LEAVE
from engine.physics.sweeps import NO_BODY, sweep
from engine.terrain.surface import Ground

Footing: TypeAlias = tuple[Vec, int, Vec, float, int]
"""Where the feet end, what they found there, its normal and height, and its body's row."""

AIR, FLOOR, STEEP, CEILING = cast(list[int], np.arange(4, dtype=np.int64))
GLANCING = 0.2
"""In the air, it slips past a surface whose normal is less upright than this."""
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
            view, chosen, ((x, top, z), 0.0, 0.0), (0.0, -1.0, 0.0), top - point[1] + TOUCHING, MAY_NOT_LEAVE
        )
        if 0.0 < depth < math.inf and is_walkable(body, surface):
            return True, surface, top - depth
        if is_walkable(body, normal):
            break
    return body.wedged or is_walkable(body, normal), normal, point[1]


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
            feet, (share, slant, point, row) = advance(view, body, body.transform, feet, step)
            if attempt & 1:
                continue
            if share == math.inf:
                break
            if rise < 0.0:
                holds, surface, height = _tread(view, body, slant, point)
                if holds:
                    return feet, FLOOR, surface, height, row
            if attempt == 4 or leeway == 0.0 or (abs(slant[1]) > GLANCING and not body.grounded):
                return feet, STEEP if rise < 0.0 else CEILING, slant, point[1], row
            needed = abs(rise * slant[1]) * (1.0 - share) / max(vec.length(level(slant)), vec.TINY)
            aside = vec.scale(vec.unit(level(slant), vec.ZERO), min(needed, leeway) + SKIN)
    feet = feet[0], max(goal, floor), feet[2]
    found = AIR if floor < goal else STEEP if is_slippery(ground, body, feet, normal) else FLOOR
    return feet, found, normal, floor, NO_BODY


@inline
def step_up(ground: Ground, view: BodyView, body: Record, feet: Vec, step: Vec, stopped_at: Vec) -> Footing:
    """Tries a blocked `step` again, lifted. That finds a FLOOR if it gets further, and onto something low enough."""
    top = (feet[1] if body.platform == NO_PLATFORM else body.floor_height) + body.step_height
    lifted = advance(view, body, body.transform, feet, (0.0, max(top - feet[1], 0.0), 0.0))[0]
    ahead = slide(ground, view, body, lifted, step)[0]
    if vec.dot(vec.sub(ahead, stopped_at), step) > 1e-3 * vec.dot(step, step):
        footing = settle(ground, view, body, ahead, feet[1] - ahead[1] - SNAP, 0.0)
        if footing[3] <= top + SKIN:
            return footing
    return feet, AIR, vec.Y, top, NO_BODY


@inline
def stand(view: BodyView | None, body: Record, footing: Footing) -> None:
    _, _, normal, body.floor_height, row = footing
    vec.store(body.floor_normal, normal)
    body.platform = NO_PLATFORM
    if view is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
        if row != NO_BODY:
            body.platform, body.platform_entity = view.bodies[row].transform, view.bodies[row].entity
