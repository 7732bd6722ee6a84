"""Which nodes of neighbouring columns are joined. Cheap tests settle most, and walking both ways settles the rest."""

import math

from engine.core import vec
from engine.core.arrays import Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.navigation import probes
from engine.navigation.floors import Column
from engine.navigation.mesh import (
    BENT,
    ON_TERRAIN,
    PAGE,
    ROOMY,
    STEPS_X,
    STEPS_Z,
    TWIN,
    Mesh,
    column_toward,
    floors_in,
    gap,
    position,
    spot_of,
)
from engine.navigation.probes import BLOCKED, Site
from engine.physics.body_kernels import BodyView
from engine.physics.bumping import SKIN, is_walkable, solid_to
from engine.physics.contact import TOUCHING
from engine.physics.convex import MAY_LEAVE
from engine.physics.sweeps import sweep
from engine.terrain.surface import ground_at

NO_WAY = -1
STRAIGHT, LEEWAY = 0.1, 0.4
"""Shares of its radius by which walls may turn the walker aside: on a straight edge, and on a bent one."""
STEEPEST_STAIR = 2.5


@inline
def _is_clear(view: BodyView, walker: Record, a: Vec, b: Vec, radius: float, lift: float) -> bool:
    body = probes.upright(spot_of(a), a[1] + lift, a[1] + walker.height + max(lift, 0.0), radius - SKIN)
    way = vec.unit(vec.sub(b, a), vec.Y)
    return sweep(view, solid_to(walker, -1), body, way, vec.distance(a, b), MAY_LEAVE).distance == math.inf


@inline
def _is_floored(site: Site, view: BodyView, a: Vec, b: Vec) -> bool:
    """Whether there is even floor within half a step of the line, all along it."""
    walker, last = site.walker[0], a[1]
    give, parts = 0.5 * walker.step_height + SKIN, 2 + int(gap(spot_of(a), spot_of(b)) / (2.0 * walker.radius))
    for part in range(1, parts):
        point = vec.lerp(a, b, part / parts)
        floor = probes.ray_down(view, walker, vec.along(point, vec.Y, give), 2.0 * give)
        height = point[1] + give - floor.distance
        terrain, normal, outside = ground_at(site.ground, point[0], point[2])
        if height >= terrain:
            normal = floor.normal
        elif outside > 0.0:
            return False
        height = max(height, terrain)
        if not (abs(height - point[1]) < give and abs(height - last) <= 2.0 * give and is_walkable(walker, normal)):
            return False
        last = height
    return bool(abs(b[1] - last) <= 2.0 * give)


@inline
def _walk_both_ways(site: Site, view: BodyView, a: Vec, b: Vec) -> int:
    radius, most = site.walker[0].radius, 0.0
    start, end = (a, b) if a[1] <= b[1] else (b, a)
    for _ in range(2):
        feet, strayed = probes.stroll(site, view, start, spot_of(end), LEEWAY * radius)
        if gap(spot_of(feet), spot_of(end)) > TOUCHING or abs(feet[1] - end[1]) > 0.5 * radius:
            return NO_WAY
        start, end, most = end, start, max(most, strayed)
    return BENT if most > STRAIGHT * radius else 0


@inline
def _cuts_corner(mesh: Mesh, site: Site, column: Column, node: int, direction: int) -> bool:
    """Whether terrain that cannot be walked on lies to either side of a diagonal."""
    for turn in (7, 1):
        side = (direction + turn) & 7
        beside = column_toward(mesh, node, side)
        if floors_in(mesh, beside) == 0 or mesh.nodes[beside].traits & (ON_TERRAIN | ROOMY) != ON_TERRAIN | ROOMY:
            x, z = column.middle[0] + STEPS_X[side] * column.cell, column.middle[1] + STEPS_Z[side] * column.cell
            if probes.terrain_cost(site, x, z, column.cell) == BLOCKED:
                return True
    return False


@kernel
def _passage(site: Site, view: BodyView, column: Column, a: Vec, b: Vec, on_terrain: int) -> int:
    """`on_terrain` counts the ends that are."""
    walker = site.walker[0]
    if abs(a[1] - b[1]) > walker.step_height + max(STEEPEST_STAIR, walker.max_rise) * gap(spot_of(a), spot_of(b)):
        return NO_WAY
    lift = -0.1 * column.cell if column.coarse and on_terrain == 2 else 0.5 * walker.step_height + SKIN
    leaves_map = on_terrain == 1 and (
        ground_at(site.ground, a[0], a[2]).outside + ground_at(site.ground, b[0], b[2]).outside > 0.0
    )
    if not leaves_map and _is_clear(view, walker, a, b, column.radius, lift):  # noqa: SIM102 - the cheaper test first
        if on_terrain == 2 or _is_floored(site, view, a, b):
            return 0
    return NO_WAY if column.coarse else _walk_both_ways(site, view, a, b)


@inline
def _edge(mesh: Mesh, site: Site, view: BodyView | None, column: Column, node: int, other: int, direction: int) -> int:
    """0 for a straight edge, or `BENT`, or `NO_WAY`."""
    own, theirs = mesh.nodes[node], mesh.nodes[other]
    if direction == TWIN:
        return 0 if vec.distance(position(mesh, node), position(mesh, other)) < TOUCHING else NO_WAY
    on_terrain = (1 if own.traits & ON_TERRAIN else 0) + (1 if theirs.traits & ON_TERRAIN else 0)
    if on_terrain == 2 and direction & 1 and _cuts_corner(mesh, site, column, node, direction):
        return NO_WAY
    if view is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
        if not (own.traits & theirs.traits & ROOMY and (on_terrain == 2 or abs(own.y - theirs.y) < SKIN)):
            return _passage(site, view, column, position(mesh, node), position(mesh, other), on_terrain)
    return 0


@inline
def cut(mesh: Mesh, first: int, direction: int) -> int:
    """Takes away a column's edges in one direction. Returns how many floors it has."""
    floors = floors_in(mesh, first)
    for layer in range(floors):
        mesh.nodes[first + layer * PAGE].edges[direction] = 0
    return floors


@inline
def join(
    mesh: Mesh, site: Site, view: BodyView | None, column: Column, first: int, second: int, direction: int
) -> None:
    """`column` is the `first`'s. A node has one edge each way, so those that are about level are paired first."""
    back, nodes = TWIN if direction == TWIN else direction ^ 4, mesh.nodes
    floors, others, near = cut(mesh, first, direction), cut(mesh, second, back), site.walker[0].step_height
    for sweep_number in range(2):
        for layer in range(floors):
            for other_layer in range(others):
                node, other = first + layer * PAGE, second + other_layer * PAGE
                is_level = abs(nodes[node].y - nodes[other].y) <= near
                if is_level == (sweep_number == 0) and not (nodes[node].edges[direction] or nodes[other].edges[back]):
                    kind = _edge(mesh, site, view, column, node, other, direction)
                    if kind != NO_WAY:
                        nodes[node].edges[direction], nodes[other].edges[back] = (
                            kind + other_layer + 1,
                            kind + layer + 1,
                        )
