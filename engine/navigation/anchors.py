"""Tying a place to the surface: which floor it means, and which nodes a walk joins it to."""

import math

from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.navigation import probes
from engine.navigation.mesh import (
    DECK,
    NO_NODE,
    PAGE,
    Mesh,
    Spot,
    column_at,
    floors_in,
    gap,
    island_of,
    position,
    spot_of,
    tile_of,
)
from engine.navigation.probes import SKY, Site
from engine.navigation.trips import MAX_ANCHORS
from engine.physics.body_kernels import BodyView
from engine.physics.bumping import SKIN, capsule_at
from engine.physics.contact import TOUCHING, floor_under

SLOPPINESS = 0.5
"""Metres by which a place may be under the floor that it means."""


@inline
def _gather(mesh: Mesh, point: Vec, by_height: bool, near: Records) -> int:
    """The nodes of the nine columns about a point, on each level, ranked by distance or else by height."""
    count = 0
    for level in range(2 if mesh.cells[1] < mesh.cells[0] else 1):
        cell = mesh.cells[level]
        column, row = math.floor(point[0] / cell + 0.5), math.floor(point[2] / cell + 0.5)
        for square in range(9):
            first = column_at(mesh, level, column + square % 3 - 1, row + square // 3 - 1)
            for layer in range(floors_in(mesh, first)):
                node = first + layer * PAGE
                own, at = mesh.nodes[node], position(mesh, node)
                rank = gap(spot_of(at), spot_of(point))
                if by_height:
                    rank = 1e-3 * rank + (-SKY - at[1] if own.traits & DECK else at[1])
                else:
                    rank += abs(at[1] - point[1])
                near[count].node, near[count].rank, count = node, rank, count + 1
    return count


@inline
def _take_best(near: Records, count: int) -> int:
    best = 0
    for index in range(1, count):
        if near[index].rank < near[best].rank:
            best = index
    near[best].rank = math.inf
    return int(near[best].node)


@inline
def _is_at(walker: Record, feet: Vec, spot: Spot) -> bool:
    """Whether its body covers the spot, which therefore is not behind a wall."""
    return bool(gap(spot_of(feet), spot) <= walker.radius + 2.0 * TOUCHING)


@inline
def _lowest_floor(mesh: Mesh, site: Site, view: BodyView | None, spot: Spot, heights: Spot, near: Records) -> float:
    """Of those within `heights` on which the walker has room; NaN if there is none."""
    count = _gather(mesh, (spot[0], 0.0, spot[1]), True, near)
    for _ in range(count):
        start = position(mesh, _take_best(near, count))
        if heights[0] <= start[1] <= heights[1]:
            feet, _ = probes.stroll(site, view, start, spot, math.inf)
            if _is_at(site.walker[0], feet, spot):
                return feet[1]
    return math.nan


@inline
def _floor_below(view: BodyView, walker: Record, point: Vec, terrain: float) -> float:
    """The height of feet on what is under a point: -inf if nothing is, and NaN if the point is inside something."""
    leeway, lift = min(SLOPPINESS, 0.5 * walker.height), 2.0 * TOUCHING
    fall = probes.foot_down(view, walker, vec.along(point, vec.Y, lift), min(point[1] + lift - terrain, SKY)).distance
    if 0.0 <= fall <= 5.0 * lift:
        return point[1] + lift - fall
    drop = probes.ray_down(view, walker, vec.along(point, vec.Y, leeway), 2.0 * leeway).distance
    if drop <= 0.0:
        return math.nan
    if drop == math.inf:
        return max(point[1] + lift - max(fall, 0.0), terrain)
    top = point[0], point[1] + leeway - drop + walker.step_height, point[2]
    fall = probes.foot_down(view, walker, top, walker.step_height).distance
    return max(top[1] - (fall if 0.0 <= fall < math.inf else walker.step_height), terrain)


@inline
def _find_floor(mesh: Mesh, site: Site, view: BodyView | None, place: Record, near: Records) -> None:
    (x, y, z), walker = vec.load(place.point), site.walker[0]
    terrain, floor, heights = floor_under(site.ground, (x, 0.0, z)).height, math.nan, (-math.inf, math.inf)
    if view is not None:
        if y > -math.inf:
            y = max(y, terrain)
            floor = _floor_below(view, walker, (x, y, z), terrain)
            heights = y, y + walker.height if math.isnan(floor) else math.inf
        if not floor > -math.inf:
            floor = _lowest_floor(mesh, site, view, (x, z), heights, near)
    else:
        floor = terrain
    place.floored = floor > -math.inf
    place.point[1] = floor if place.floored else max(y, terrain) if max(y, terrain) > -math.inf else 0.0
    place.on_terrain = place.point[1] == terrain


@inline
def _is_tied(mesh: Mesh, place: Record, node: int) -> bool:
    """Whether it has an anchor on that node's island and level."""
    for index in range(place.count):
        other = place.nodes[index]
        if island_of(mesh, other) == island_of(mesh, node) and tile_of(mesh, other).level == tile_of(mesh, node).level:
            return True
    return False


@inline
def _tie(mesh: Mesh, site: Site, view: BodyView | None, place: Record, near: Records) -> None:
    point, walker = vec.load(place.point), site.walker[0]
    count, tolerance = _gather(mesh, point, False, near), walker.step_height + 0.5 * walker.radius
    for _ in range(count):
        node = _take_best(near, count)
        at = position(mesh, node)
        climb = tolerance + max(walker.max_rise, 2.0) * gap(spot_of(at), spot_of(point))
        if place.count == MAX_ANCHORS or abs(at[1] - point[1]) > climb or _is_tied(mesh, place, node):
            continue
        start, end = (point, at) if place.is_start else (at, point)
        feet, _ = probes.stroll(site, view, start, spot_of(end), walker.radius)
        arrived = gap(spot_of(feet), spot_of(end)) < TOUCHING if place.is_start else _is_at(walker, feet, spot_of(end))
        if arrived and abs(feet[1] - end[1]) <= tolerance:
            vec.store(place.ends[place.count], point if place.is_start else feet)
            place.nodes[place.count], place.count = node, place.count + 1


@kernel
def anchor_places(mesh: Mesh, site: Site, view: BodyView | None, places: Records, near: Records) -> None:
    for index in range(len(places)):
        place = places[index]
        place.count, place.nodes[0], place.hemmed = 0, NO_NODE, False
        _find_floor(mesh, site, view, place, near)
        if place.floored:
            _tie(mesh, site, view, place, near)
        if view is not None:  # noqa: SIM102 - Numba prunes only a bare test for None
            if place.is_start and place.floored and place.count == 0:
                walker, feet = site.walker[0], vec.load(place.point)
                heights = feet[1] + walker.step_height, feet[1] + walker.height
                has_room = probes.overlap(view, walker, capsule_at(walker, feet, 2.0 * SKIN)).distance >= 0.0
                place.hemmed = has_room and not (
                    place.on_terrain and probes.is_empty(view, walker, spot_of(feet), 2.0 * walker.radius, heights)
                )
