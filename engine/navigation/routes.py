"""From two anchored places to waypoints: a straight line if that will do, or else a search, straightened."""

import math
from typing import NamedTuple

from engine.core import vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.navigation.lines import line_cost
from engine.navigation.mesh import (
    BRINK,
    NARROW,
    NO_NODE,
    ON_TERRAIN,
    STEPS_X,
    STEPS_Z,
    TWIN,
    Mesh,
    gap,
    island_of,
    neighbor,
    position,
    spot_of,
    tile_of,
    wide,
)
from engine.navigation.orders import DROP_LEFT, DROP_RIGHT, TIGHT
from engine.navigation.search import Links, Scratch, flood, mark_islands, nearest_node

SLACK = 1.02
"""A line is taken if it costs no more than this many times the way that it cuts short."""
LEAST_WORK, LOOKS_PER_STEP = 4, 16
"""Work is counted in nodes expanded; merely looking at one is this much cheaper."""
STAIR = 0.25
"""The gradient of a flight. One who cuts a corner at either end meets its side, or the edge of the floor above."""
ANY_MARK = 0
PERHAPS = 8
"""The shift of a side's bit where the floor ends, perhaps only at a wall."""


class Post(NamedTuple):
    """A point that a line may start or end at, with a node near it on each level, or `NO_NODE`."""

    point: Vec
    coarse: int
    fine: int


@inline
def _post_by(mesh: Mesh, point: Vec, node: int) -> Post:
    twin = neighbor(mesh, node, TWIN)
    return Post(point, twin, node) if tile_of(mesh, node).level else Post(point, node, twin)


@inline
def _post_of(mesh: Mesh, place: Record, anchor: int) -> Post:
    coarse = fine = NO_NODE
    for index in range(place.count):
        node = place.nodes[index]
        if island_of(mesh, node) == island_of(mesh, place.nodes[anchor]):
            coarse, fine = (coarse, node) if tile_of(mesh, node).level else (node, fine)
    return Post(vec.load(place.ends[anchor]), coarse, fine)


@kernel
def _cost_between(mesh: Mesh, a: Post, b: Post) -> float:
    cost = line_cost(mesh, a.coarse, spot_of(a.point), b.coarse, spot_of(b.point))
    return cost if cost < math.inf else line_cost(mesh, a.fine, spot_of(a.point), b.fine, spot_of(b.point))


@inline
def _add(route: Records, count: int, point: Vec, mark: int) -> int:
    if count < len(route):
        route[count].mark = mark
        vec.store(route[count].point, point)
    return count + 1


@inline
def _care_at(mesh: Mesh, node: int, way: Vec) -> int:
    """The marks that a node gives to a leg that goes that way. By a brink, any side with no edge may be the drop."""
    own = mesh.nodes[node]
    length = math.hypot(way[0], way[2])
    is_stair = not own.traits & ON_TERRAIN and abs(way[1]) > STAIR * length
    mark = TIGHT if is_stair or own.traits & (NARROW | BRINK) else 0
    for direction in range(8):
        right, other = STEPS_Z[direction] * way[0] - STEPS_X[direction] * way[2], neighbor(mesh, node, direction)
        if abs(right) > 0.6 * length and mesh.nodes[node if other == NO_NODE else other].traits & BRINK:
            mark |= DROP_RIGHT if right > 0.0 else DROP_LEFT
        elif abs(right) > 0.6 * length and other == NO_NODE and not own.traits & ON_TERRAIN:
            mark |= (DROP_RIGHT if right > 0.0 else DROP_LEFT) << PERHAPS
    return mark


@inline
def _resolved(mark: int) -> int:
    """What may be a wall or a drop counts as a drop if the other side is open, where there is nothing to lose by it."""
    sides, sure = (mark | mark >> PERHAPS) & (DROP_LEFT | DROP_RIGHT), mark & (TIGHT | DROP_LEFT | DROP_RIGHT)
    return sure if sides == DROP_LEFT | DROP_RIGHT else sure | sides


@inline
def _straighten(
    mesh: Mesh, scratch: Scratch, last: int, start: Post, end: Post, route: Records, count: int
) -> tuple[int, int]:
    """Add the corners after `start`, each as far down the trail as a line costs no more. Returns count and looks."""
    # Place -1 is `start`, and the place after `last` is `end`. The next place is always in reach.
    trail, looked, at, corner = scratch.heap, 0, -1, start
    while at <= last:
        reach, stride, found = at + 1, last - at, corner
        while stride >= 0:
            ahead = min(reach + stride, last + 1)
            node = wide(trail[min(ahead, last)].node)
            post = end if ahead > last else _post_by(mesh, position(mesh, node), node)
            if stride == 0:
                found = post
                break
            by_trail = trail[max(at, 0)].priority - trail[min(ahead, last)].priority + 2.0 * tile_of(mesh, node).cell
            looked += 2 * (ahead - at)
            if ahead > reach and _cost_between(mesh, corner, post) <= by_trail * SLACK:
                reach = ahead
            else:
                stride >>= 1
        mark = 0
        for index in range(max(at, 0), min(reach, last) + 1):
            mark |= _care_at(mesh, wide(trail[index].node), vec.sub(found.point, corner.point))
        if gap(spot_of(corner.point), spot_of(found.point)) > 1e-9 or (count == 1 and reach > last):
            count = _add(route, count, found.point, _resolved(mark))
        at, corner = reach, found
    return count, looked


@inline
def _trace(
    mesh: Mesh, links: Links, scratch: Scratch, node: int, start: Post, end: Post, route: Records
) -> tuple[int, int]:
    """Follow the parents that a search has left, one stretch between links at a time. Returns count and looks."""
    visits, trail, count, looked = scratch.visits, scratch.heap, 1, 0
    while True:
        last = -1
        while node >= 0:
            last += 1
            trail[last].node, trail[last].priority, node = node, visits[node].cost, wide(visits[node].parent)
        stop = end
        if node != NO_NODE:
            stop = _post_by(mesh, vec.load(links.passages[-2 - node].start), links.passages[-2 - node].source)
        count, looks = _straighten(mesh, scratch, last, start, stop, route, count)
        looked += looks
        if node == NO_NODE:
            return count, looked
        passage = links.passages[-2 - node]
        start, node = _post_by(mesh, vec.load(passage.end), passage.target), passage.target
        count = _add(route, count, start.point, passage.kind)


@inline
def _pair_anchors(mesh: Mesh, links: Links, scratch: Scratch, ends: Records, kinds: int) -> tuple[int, int]:
    """Which anchor of the start leads to which of the goal; -1 for the goal's if none does."""
    for first in range(ends[0].count):
        stamp = mark_islands(mesh, links, scratch, ends[0].nodes[first], kinds)
        for last in range(ends[1].count):
            if scratch.marks[island_of(mesh, ends[1].nodes[last])] >= stamp:
                return first, last
    return 0, -1


@inline
def _route(mesh: Mesh, links: Links, scratch: Scratch, ends: Records, trip: Record, route: Records) -> int:
    """Returns the work that it took."""
    origin, goal, work, looked = ends[0], ends[1], LEAST_WORK, 0
    here, anchored = vec.load(origin.point), origin.count > 0
    trip.points, trip.reached = _add(route, 0, here, 0), False
    if not anchored:  # on a cliff, in a wall or off the map
        origin.nodes[0], looked = nearest_node(mesh, scratch.marks, ANY_MARK, here, False)
        if origin.nodes[0] == NO_NODE:
            trip.points = _add(route, 1, here, 0)
            return work
        origin.count = 1
    from_anchor, to_anchor = _pair_anchors(mesh, links, scratch, ends, trip.kinds)
    first = origin.nodes[from_anchor]
    start = _post_of(mesh, origin, from_anchor) if anchored else Post(here, NO_NODE, NO_NODE)
    if to_anchor >= 0:
        last, end, trip.reached = goal.nodes[to_anchor], _post_of(mesh, goal, to_anchor), not origin.hemmed
    else:  # it takes no link that it could not come back by
        mark = mark_islands(mesh, links, scratch, first, trip.kinds) + 1
        last, looks = nearest_node(mesh, scratch.marks, mark, vec.load(goal.point), goal.on_terrain)
        end, looked = _post_by(mesh, position(mesh, last), last), looked + looks
    length = gap(spot_of(here), spot_of(end.point))
    looked += int(min(length / mesh.cells[0], 1e4))
    if _cost_between(mesh, start, end) <= length * SLACK:
        way = vec.sub(end.point, here)
        trip.points = _add(route, 1, end.point, _resolved(_care_at(mesh, first, way) | _care_at(mesh, last, way)))
        return work + looked // LOOKS_PER_STEP
    work += flood(mesh, links, scratch, first, last, trip.kinds)
    trip.points, looks = _trace(mesh, links, scratch, first, start, end, route)
    return work + (looked + looks) // LOOKS_PER_STEP


@kernel
def find_routes(
    mesh: Mesh, links: Links, scratch: Scratch, places: Records, trips: Records, routes: Records, credit: int
) -> tuple[int, int]:
    """Fill `routes` [trips, any number] between `places` [trips, 2], in order, for as long as there is credit.

    Returns how many were served, and the credit that is left or overdrawn.
    """
    served = 0
    while served < len(trips) and credit > 0:
        credit -= _route(mesh, links, scratch, places[served], trips[served], routes[served])
        served += 1
    return served, credit
