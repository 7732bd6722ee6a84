"""A* over the grid, and the straightening of what it finds."""

import math
from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from engine.core.arrays import Floats, Ints, Records, record
from engine.core.kernel import inline, kernel
from engine.navigation.lattice import ANY_ISLAND, BLOCKED, NO_NODE, Lattice, Spot, gap, line_cost, nearest_node, spot_of

TRIP = record(start="3f8", goal="2f8", points="i8", reached=bool)
"""The y of `start` may be NaN. The search sets the last two; `points` counts also those that there was no room for."""
VISIT = record(cost="f8", search="i8", parent="i4", slot="i4")
QUEUED = record(priority="f8", node="i8")
CLOSED = -1
DIAGONAL = math.sqrt(2.0)
GREED = 1.02
"""Overrating what is left settles the many ties of open ground, and lengthens a path by at most that factor."""
LEAST_WORK, LOOKS_PER_STEP = 4, 16
"""Work is counted in nodes expanded; merely looking at one is this much cheaper."""
_int64 = cast(Callable[[int], int], np.int64)
"""Numba would compile a function afresh for a literal or a narrower integer."""


class Scratch(NamedTuple):
    """Room for one search at a time. Nothing in it affects the next."""

    visits: Records
    heap: Records
    searches: Ints
    """One number, which marks the visits of the present search."""


def scratch_for(nodes: int) -> Scratch:
    return Scratch(np.zeros(nodes, VISIT), np.zeros(nodes, QUEUED), np.zeros(1, np.int64))


@inline
def _settle(visits: Records, heap: Records, size: int, slot: int, node: int, priority: float) -> None:
    """Put `node` in the hole at `slot`, moved up or down the heap to where it belongs."""
    while True:
        other = (slot - 1) >> 1
        if slot == 0 or heap[other].priority <= priority:
            other = 2 * slot + 1
            if other + 1 < size and heap[other + 1].priority < heap[other].priority:
                other += 1
            if other >= size or heap[other].priority >= priority:
                break
        heap[slot].priority, heap[slot].node = heap[other].priority, heap[other].node
        visits[heap[slot].node].slot, slot = slot, other
    heap[slot].priority, heap[slot].node, visits[node].slot = priority, node, slot


@inline
def _flood(grid: Lattice, scratch: Scratch, source: int, target: int) -> int:
    """Leave parents that lead from `target` to `source`, which is on its island. Returns the nodes expanded."""
    visits, heap, costs, width = scratch.visits, scratch.heap, grid.costs, grid.width
    scratch.searches[0] += 1
    search, size, expanded, node = scratch.searches[0], _int64(0), 0, source
    visits[node].search, visits[node].cost, visits[node].parent = search, 0.0, NO_NODE
    while node != target:
        visits[node].slot, expanded = CLOSED, expanded + 1
        across, down = node % width - target % width, node // width - target // width
        for way in range(9):
            i, j = way % 3 - 1, way // 3 - 1
            to = node + j * width + i
            visit = visits[to]
            if costs[to] == BLOCKED or costs[node + i] == BLOCKED or costs[to - i] == BLOCKED:
                continue
            cost = visits[node].cost + (float(costs[node]) + float(costs[to])) * (DIAGONAL if i * j else 1.0) * 0.5
            if visit.search != search:
                visit.search, visit.slot, size = search, size, size + 1
            elif visit.slot == CLOSED or visit.cost <= cost:
                continue
            visit.cost, visit.parent = cost, node
            u, v = abs(across + i), abs(down + j)
            _settle(visits, heap, size, _int64(visit.slot), to, cost + GREED * (max(u, v) + (DIAGONAL - 1) * min(u, v)))
        node, size = heap[0].node, size - 1
        _settle(visits, heap, size, _int64(0), heap[size].node, heap[size].priority)
    return expanded


@inline
def _add(grid: Lattice, points: Floats, count: int, spot: Spot) -> int:
    if count < len(points):
        points[count, 0], points[count, 1] = grid.x + spot[0] * grid.cell, grid.z + spot[1] * grid.cell
    return count + 1


@inline
def _straighten(grid: Lattice, scratch: Scratch, first: int, start: Spot, end: Spot, points: Floats) -> tuple[int, int]:
    """Add the corners after `start`, each as far down the trail as a line is no dearer. Returns count and looks."""
    visits, trail = scratch.visits, scratch.heap
    last, node = -1, first
    while node != NO_NODE:
        last += 1
        trail[last].node, trail[last].priority, node = node, visits[node].cost, _int64(visits[node].parent)
    # Place -1 is `start`, and the place after `last` is `end`. The next place is always in reach.
    count, looked, at, corner = _int64(1), 0, -1, start
    while at <= last:
        reach, stride, spot = at + 1, last - at, corner
        while stride > 0:
            ahead = min(reach + stride, last + 1)
            spot = end if ahead > last else spot_of(trail[ahead].node, grid.width)
            by_trail = trail[max(at, 0)].priority - trail[min(ahead, last)].priority
            looked += 2 * (ahead - at)
            if ahead > reach and line_cost(grid, corner, spot) <= by_trail * GREED + 2.0:
                reach = ahead
            else:
                stride >>= 1
        spot = end if reach > last else spot_of(trail[reach].node, grid.width)
        if gap(corner, spot) > 1e-9 or (count == 1 and reach > last):
            count = _add(grid, points, count, spot)
        at, corner = reach, spot
    return count, looked


@kernel
def find_routes(grid: Lattice, scratch: Scratch, trips: Records, points: Floats, credit: int) -> tuple[int, int]:
    """Fill `points` [trips, any number, 2] with each one's (x, z), in order, for as long as there is credit.

    Returns how many were served, and the credit that is left or overdrawn.
    """
    served = 0
    while served < len(trips) and credit > 0:
        trip, route, served = trips[served], points[served], served + 1
        start = (trip.start[0] - grid.x) / grid.cell, (trip.start[2] - grid.z) / grid.cell
        end = (trip.goal[0] - grid.x) / grid.cell, (trip.goal[1] - grid.z) / grid.cell
        route[0, 0], route[0, 1], trip.reached = trip.start[0], trip.start[2], True
        credit -= LEAST_WORK + int(min(gap(start, end), grid.width + grid.depth)) // LOOKS_PER_STEP
        if line_cost(grid, start, end) <= gap(start, end) * GREED:
            trip.points = _add(grid, route, _int64(1), end)
            continue
        first, near_start = nearest_node(grid, start, trip.start[1], _int64(ANY_ISLAND))
        if first == NO_NODE:
            trip.points, trip.reached, credit = _add(grid, route, _int64(1), start), False, credit - near_start
            continue
        last, near_end = nearest_node(grid, end, math.nan, _int64(grid.islands[first]))
        trip.reached = gap(spot_of(last, grid.width), end) <= 1.0
        if not trip.reached or line_cost(grid, spot_of(last, grid.width), end) == math.inf:
            end = spot_of(last, grid.width)
        credit -= _flood(grid, scratch, last, first)
        trip.points, straightening = _straighten(grid, scratch, first, start, end, route)
        credit -= (near_start + near_end + straightening) // LOOKS_PER_STEP
    return served, credit
