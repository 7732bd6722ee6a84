"""Grounds to find a way over, and plain references to judge the way by."""

import itertools

import numpy as np
from scipy.sparse import csgraph

from engine.ecs.transform import Transform
from engine.navigation.paths import Navigation
from engine.navigation.walker import walker_of
from tests.physics.props import numbers
from tests.terrain.grounds import grid

SIDE = 40


def walled(*walls):
    """Flat ground 40 m square, with cliffs 6 m high over each (least x, least z, most x, most z), in whole metres."""
    heights = np.zeros((SIDE + 1, SIDE + 1))
    for x0, z0, x1, z1 in np.add(walls, SIDE // 2):
        heights[max(z0, 0) : z1 + 1, max(x0, 0) : x1 + 1] = 6
    return grid(heights, (SIDE, SIDE))


def walker(x, z, agent="{}", character="{walk_speed: 3}"):
    return f"transform: {{position: [{x}, ground, {z}]}}, character: {character}, agent: {agent}"


def find_path(sim, start, goal, **options):
    return sim.world.resource(Navigation).find_path(start, goal, **options)


def mesh_of(sim, navigation=None):
    return (navigation or sim.world.resource(Navigation)).prepared(walker_of(None)).mesh


def block(x0, z0, x1, z1, bottom=0.0, top=3.0, more=""):
    center, size = [(x0 + x1) / 2, (bottom + top) / 2, (z0 + z1) / 2], [x1 - x0, top - bottom, z1 - z0]
    return f"transform: {{position: {numbers(center)}}}, collider: {{box: {numbers(size)}, {more}}}"


def spot(sim, name):
    return sim[name][Transform].position[::2]


def arrivals(sim):
    """A list that fills with (name, tick, (x, z), reached)."""
    seen, world = [], sim.world
    sim.events.on(
        "arrived",
        lambda e: seen.append((e.entity.name, world.tick, e.entity[Transform].position[::2], e.data["reached"])),
    )
    return seen


def along(path, step=0.02):
    """[points, 2], close together all along a path."""
    corners = path.points[:, ::2]
    return np.vstack([np.linspace(a, b, int(np.linalg.norm(b - a) / step) + 2) for a, b in itertools.pairwise(corners)])


def gaps_to_boxes(points, boxes):
    """[points]: metres to the nearest of the boxes."""
    boxes = np.asarray(boxes, float)
    outside = np.maximum(np.maximum(boxes[:, :2] - points[:, None], points[:, None] - boxes[:, 2:]), 0)
    return np.linalg.norm(outside, axis=2).min(axis=1)


def shortest_round_boxes(start, goal, boxes):
    """The exact length for a point among rectangles: Dijkstra over the graph of corners that see each other."""
    boxes = np.asarray(boxes, float)
    corners = [(box[i], box[j]) for box in boxes for i in (0, 2) for j in (1, 3)]
    points = np.array([start, goal, *(corner for corner in corners if max(map(abs, corner)) < SIDE / 2)], float)
    lengths = np.zeros((len(points), len(points)))
    for i, j in itertools.combinations(range(len(points)), 2):
        line = np.linspace(points[i], points[j], 600)[:, None]
        if not ((line > boxes[:, :2] + 1e-6) & (line < boxes[:, 2:] - 1e-6)).all(axis=2).any():
            lengths[i, j] = np.linalg.norm(points[i] - points[j])
    return csgraph.dijkstra(lengths, directed=False, indices=0)[1]
