"""What surveying asks of the world. A `view` of None says that there is only terrain, as it does for characters."""

import math
from typing import NamedTuple, TypeAlias

from engine.core import vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.navigation.mesh import Spot, gap, spot_of
from engine.physics.body_kernels import MESH, POSTS, BodyView, axes_of, is_chosen
from engine.physics.bumping import SKIN, solid_to
from engine.physics.character_kernels import take_step
from engine.physics.contact import SLOPE_TOLERANCE, TOUCHING, level, mean_slope, slide_along_terrain
from engine.physics.convex import MAY_LEAVE, MAY_NOT_LEAVE, TRIANGLE, Capsule, Piece, Touch, sweep_piece
from engine.physics.footing import settle, stand
from engine.physics.sweeps import Contact, in_own_space, piece_of, sweep
from engine.physics.tree import DONE, START, next_leaf
from engine.terrain.surface import Ground, ground_level

Box: TypeAlias = tuple[float, float, float, float]
"""Least x and z, then most."""
Cursor: TypeAlias = tuple[int, int]
"""A body's leaf in the broad phase, and a piece's leaf in that body's tree."""

BLOCKED, PLAIN, STEEP, WET = 0, 1, 3, 3
"""What a metre is worth: near the slope limit feet may slip, and water that can be waded is still best avoided."""
NEAR_LIMIT = 0.8
DOWN = (0.0, -1.0, 0.0)
SKY = 1e9


class Site(NamedTuple):
    """The world but for its bodies, and who walks it."""

    ground: Ground
    waters: Floats
    """As `water_bodies` gives them."""
    walker: Records
    """One character's row, which `stroll` moves about."""
    wade: float
    decks: int
    """The layers named in `bridges`."""
    extent: Box
    """What level 0 covers."""
    bounds: Box
    """What no node lies beyond."""


@inline
def water_depth(waters: Floats, feet: Vec) -> float:
    depth = 0.0
    for index in range(len(waters)):
        water = waters[index]
        x, z, sine, cosine = feet[0] - water[0], feet[2] - water[2], water[3], water[4]
        within = abs(x * cosine - z * sine) <= water[5] and abs(x * sine + z * cosine) <= water[6]
        if within and feet[1] >= water[1] - water[7]:
            depth = max(depth, water[1] - feet[1])
    return depth


@inline
def floor_cost(site: Site, feet: Vec, rise: float) -> int:
    """Of standing on a slope of that gradient."""
    depth, limit = water_depth(site.waters, feet), site.walker[0].max_rise
    if rise > limit + SLOPE_TOLERANCE or depth > site.wade:
        return BLOCKED
    return WET if depth > 0.0 else STEEP if rise > NEAR_LIMIT * limit else PLAIN


@kernel
def terrain_cost(site: Site, x: float, z: float, cell: float) -> int:
    """Slopes are judged across footprints that touch, which leave no gap between nodes for a cliff to hide in."""
    height, outside = ground_level(site.ground, x, z)
    if outside > 0.0:
        return BLOCKED
    slope = mean_slope(site.ground, (x, height, z), max(site.walker[0].radius, 0.51 * cell))
    return floor_cost(site, (x, height, z), vec.length(slope))


@inline
def ray_down(view: BodyView, walker: Record, start: Vec, reach: float) -> Contact:
    return sweep(view, solid_to(walker, -1), Capsule(start, 0.0, 0.0), DOWN, reach, MAY_NOT_LEAVE)


@inline
def foot_down(view: BodyView, walker: Record, feet: Vec, reach: float) -> Contact:
    """The walker's round foot, which slips past walls that it starts in."""
    foot = Capsule((feet[0], feet[1] + walker.radius - SKIN, feet[2]), 0.0, walker.radius - SKIN)
    return sweep(view, solid_to(walker, -1), foot, DOWN, reach, MAY_LEAVE)


@inline
def upright(spot: Spot, bottom: float, top: float, radius: float) -> Capsule:
    """If it is wider than it is tall, it is a ball on that `bottom`."""
    half = max((top - bottom) * 0.5 - radius, 0.0)
    return Capsule((spot[0], bottom + half + radius, spot[1]), half, radius)


@inline
def overlap(view: BodyView, walker: Record, capsule: Capsule) -> Contact:
    return sweep(view, solid_to(walker, -1), capsule, vec.ZERO, 0.0, MAY_NOT_LEAVE)


@kernel
def next_piece(view: BodyView, walker: Record, cursor: Cursor, spot: Spot, half: float, heights: Spot) -> Cursor:
    """The next whose bounds may reach into a square column between two heights. It starts and ends at `DONE`."""
    leaf, part = cursor
    while True:
        if part == DONE:
            start, pad = (spot[0], heights[1], spot[1]), (half, 0.0, half)
            leaf = next_leaf(view.tree, START, len(view.tree) // 2, leaf, start, DOWN, pad, heights[1] - heights[0])
            if leaf == DONE:
                return leaf, part
        body = view.bodies[view.tree[leaf]["item"]]
        if not is_chosen(body, solid_to(walker, -1)):
            continue
        if body.kind != MESH and body.kind != POSTS:
            return leaf, part
        axes, top = axes_of(body), min(heights[1], body.high[1] + 1.0)
        start = in_own_space(body, axes, vec.sub((spot[0], top, spot[1]), vec.load(body.position)))
        pad = (
            half * (abs(axes[0][0]) + abs(axes[0][2])) / abs(body.scale[0]),
            half * (abs(axes[1][0]) + abs(axes[1][2])) / abs(body.scale[1]),
            half * (abs(axes[2][0]) + abs(axes[2][2])) / abs(body.scale[2]),
        )
        rate, depth = in_own_space(body, axes, DOWN), top - max(heights[0], body.low[1] - 1.0)
        part = next_leaf(view.nodes, body.first, body.leaves, part, start, rate, pad, depth)
        if part != DONE:
            return leaf, part


@inline
def is_empty(view: BodyView, walker: Record, spot: Spot, half: float, heights: Spot) -> bool:
    return next_piece(view, walker, (DONE, DONE), spot, half, heights)[0] == DONE


@inline
def body_at(view: BodyView, cursor: Cursor) -> Record:
    return view.bodies[view.tree[cursor[0]]["item"]]


@inline
def piece_at(view: BodyView, cursor: Cursor) -> Piece:
    body = body_at(view, cursor)
    return piece_of(view, body, axes_of(body), cursor[1])


@inline
def top_of(body: Record, piece: Piece, spot: Spot, radius: float) -> Touch:
    """Where a ball that falls on one piece touches it."""
    start = spot[0], body.high[1] + radius + 1.0, spot[1]
    return sweep_piece(piece, Capsule(start, 0.0, radius), DOWN, start[1] - body.low[1] + 1.0, MAY_NOT_LEAVE)


@kernel
def covers(body: Record, piece: Piece, spot: Spot, half: float) -> bool:
    """Whether one face of the piece lies over the whole of a square."""
    normal = vec.ZERO
    for corner in range(4):
        x, z = spot[0] + (half if corner & 1 else -half), spot[1] + (half if corner & 2 else -half)
        touch = top_of(body, piece, (x, z), 0.0)
        if touch.distance == math.inf or (corner > 0 and vec.dot(normal, touch.normal) < 1.0 - 1e-6):
            return False
        normal = touch.normal
    return piece.rounding == TRIANGLE or piece.rounding == 0.0


@kernel
def stroll(site: Site, view: BodyView | None, start: Vec, goal: Spot, leeway: float) -> tuple[Vec, float]:
    """Head for `goal` by the character controller's own steps, until there, stopped or `leeway` off the line.

    Returns the last place at which it stood, and the furthest that it strayed.
    """
    ground, body, feet, strayed = site.ground, site.walker[0], start, 0.0
    body.grounded, body.floor_height = True, start[1]
    stand(view, body, settle(ground, view, body, vec.along(start, vec.Y, 2.0 * SKIN), -2.0 * TOUCHING, 0.0))
    way, stride = vec.unit((goal[0] - start[0], 0.0, goal[1] - start[2]), vec.ZERO), 0.5 * body.radius
    for _ in range(4 + int(3.0 * gap(spot_of(start), goal) / stride)):
        left = gap(spot_of(feet), goal)
        if left < 1e-9:
            break
        step = vec.scale((goal[0] - feet[0], 0.0, goal[1] - feet[2]), min(stride / left, 1.0))
        moved = take_step(ground, view, body, feet, slide_along_terrain(ground, body, feet, step), 1.0)
        aside = vec.length(vec.reject(level(vec.sub(moved, start)), way))
        if not body.grounded or aside > leeway or water_depth(site.waters, moved) > site.wade:
            break
        feet, strayed = moved, max(strayed, aside)
        if left - gap(spot_of(feet), goal) < 0.1 * min(stride, left):
            break
    return feet, strayed
