"""A* over the surface and its links, and the questions that spare it a hopeless search."""

import math
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Ints, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.navigation.mesh import (
    BENT,
    NO_NODE,
    ON_TERRAIN,
    PAGE,
    SIDE,
    TWIN,
    Mesh,
    Spot,
    first_at_least,
    gap,
    island_of,
    neighbor,
    position,
    spot_of,
    tile_of,
    wide,
)

VISIT = record(cost="f4", search="i4", parent="i4", slot="i4")
"""A parent under `NO_NODE` is a passage: -2 for the first."""
QUEUED = record(priority="f4", node="i4")
CLOSED = -1
GREED = 1.08
"""Overrating what is left settles the many ties of open ground, and lengthens a path by at most that factor."""
FINE = 1.1
"""What a metre of level 1 is worth, so that a search keeps to coarse nodes where they will do."""
STOREY_WEIGHT = 3.0
"""In finding the nearest place, a metre of height between floors is worth this many on the level."""


class Links(NamedTuple):
    passages: Records
    targets: Ints
    """Of each passage. They are in order of these."""


class Scratch(NamedTuple):
    """Room for one search at a time. Nothing in it affects the next."""

    visits: Records
    heap: Records
    marks: Ints
    """For each island."""
    searches: Ints
    """One number, which stamps the visits and marks of the present search."""


def scratch_for(nodes: int, islands: int) -> Scratch:
    return Scratch(np.zeros(nodes, VISIT), np.zeros(nodes, QUEUED), np.zeros(islands, np.int64), np.zeros(1, np.int64))


@inline
def mark_islands(mesh: Mesh, links: Links, scratch: Scratch, node: int, kinds: int) -> int:
    """Returns the mark of those that links lead to from a node's. Those that also lead back get one more."""
    scratch.searches[0] += 1
    marks, stamp, spreading = scratch.marks, 2 * scratch.searches[0], True
    marks[island_of(mesh, node)] = stamp + 1
    while spreading:
        spreading = False
        for index in range(len(links.passages)):
            passage = links.passages[index]
            mark, beyond = marks[island_of(mesh, passage.source)], island_of(mesh, passage.target)
            mark = mark if passage.two_way else min(mark, stamp)
            if kinds >> passage.kind & 1 and mark >= stamp and marks[beyond] < mark:
                marks[beyond], spreading = mark, True
    return int(stamp)


@inline
def _tile_gap(mesh: Mesh, tile: Record, spot: Spot, marks: Ints, least_mark: int, within: float) -> float:
    """Squared, to the nearest place where a node of it could be. It is inf if none has that mark."""
    middle = (SIDE - 1) / 2
    x = max(abs(spot[0] / tile.cell - tile.column - middle) - middle - 1.0, 0.0) * tile.cell
    z = max(abs(spot[1] / tile.cell - tile.row - middle) - middle - 1.0, 0.0) * tile.cell
    for region in range(tile.regions if x * x + z * z < within else 0):
        if marks[mesh.islands[tile.first_region + region]] >= least_mark:
            return float(x * x + z * z)
    return math.inf


@kernel
def nearest_node(mesh: Mesh, marks: Ints, least_mark: int, point: Vec, on_terrain: bool) -> tuple[int, int]:
    """On an island with at least that mark, and how many were looked at. From terrain to terrain, height is ignored."""
    likeliest, least = -1, math.inf
    for index in range(len(mesh.order)):
        apart = _tile_gap(mesh, mesh.tiles[mesh.order[index]], spot_of(point), marks, least_mark, least)
        if apart < least:
            likeliest, least = index, apart
    best, least, looked = NO_NODE, math.inf, 0
    for index in range(-1, len(mesh.order) if likeliest >= 0 else -1):
        tile = mesh.tiles[mesh.order[likeliest if index < 0 else index]]
        if index == likeliest or _tile_gap(mesh, tile, spot_of(point), marks, least_mark, least) == math.inf:
            continue
        for node in range(tile.first, tile.first + tile.layers * PAGE):
            own = mesh.nodes[node]
            if own.cost and marks[mesh.islands[tile.first_region + own.region]] >= least_mark:
                x, y, z = position(mesh, node)
                rise = 0.0 if on_terrain and own.traits & ON_TERRAIN else STOREY_WEIGHT * (y - point[1])
                apart, looked = (x - point[0]) ** 2 + (z - point[2]) ** 2 + rise * rise, looked + 1
                if apart < least:
                    best, least = node, apart
    return best, looked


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
def _offer(scratch: Scratch, size: int, node: int, parent: int, cost: float, spot: Spot, aim: Spot) -> int:
    """Returns the heap's new size."""
    visit = scratch.visits[node]
    if visit.search != scratch.searches[0]:
        visit.search, visit.slot, size = scratch.searches[0], size, size + 1
    elif visit.slot == CLOSED or visit.cost <= cost + 1e-4:
        return size
    visit.cost, visit.parent, u, v = cost, parent, abs(spot[0] - aim[0]), abs(spot[1] - aim[1])
    left = GREED * (max(u, v) + (math.sqrt(2.0) - 1.0) * min(u, v))
    _settle(scratch.visits, scratch.heap, size, wide(visit.slot), node, cost + left)
    return size


@kernel
def flood(mesh: Mesh, links: Links, scratch: Scratch, first: int, last: int, kinds: int) -> int:
    """Leave parents that lead from `first` to `last`, which can be reached. Returns the nodes expanded."""
    visits, heap, nodes, aim = scratch.visits, scratch.heap, mesh.nodes, spot_of(position(mesh, first))
    scratch.searches[0] += 1
    search, size, expanded, node = scratch.searches[0], 0, 0, last
    visits[node].search, visits[node].cost, visits[node].parent = search, 0.0, NO_NODE
    while node != first:
        visits[node].slot, expanded = CLOSED, expanded + 1
        own, here, so_far = nodes[node], spot_of(position(mesh, node)), np.float64(visits[node].cost)
        rate = 0.5 * FINE if tile_of(mesh, node).level else 0.5
        for direction in range(TWIN + 1):
            other = neighbor(mesh, node, direction)
            if other != NO_NODE and not (visits[other].search == search and visits[other].slot == CLOSED):
                there = spot_of(position(mesh, other))
                worth = wide(own.cost) + wide(nodes[other].cost) + (2 if own.edges[direction] >= BENT else 0)
                size = _offer(scratch, size, other, node, so_far + gap(here, there) * worth * rate, there, aim)
        index = first_at_least(links.targets, node)
        while index < len(links.targets) and links.targets[index] == node:
            passage, index = links.passages[index], index + 1
            if kinds >> passage.kind & 1:
                there = spot_of(position(mesh, passage.source))
                size = _offer(scratch, size, passage.source, -1 - index, so_far + passage.cost, there, aim)
        node, size = wide(heap[0].node), size - 1
        _settle(visits, heap, size, 0, wide(heap[size].node), np.float64(heap[size].priority))
    return expanded
