"""Things to bump into, and a slow, plain measure of the gap to them."""

import numpy as np

from engine.ecs.transform import Transform
from engine.physics.character import Character
from tests.terrain.grounds import FLAT, simulate


def numbers(values):
    return "[" + ", ".join(f"{value:.10f}" for value in values) + "]"


def placed(at, turn=(0, 0, 0), scale=(1, 1, 1)):
    return f"transform: {{position: {numbers(at)}, rotation: {numbers(turn)}, scale: {numbers(scale)}}}"


def box(at, size, turn=(0, 0, 0), more=""):
    return f"{placed(at, turn)}, collider: {{box: {numbers(size)}, {more}}}"


def walker(at=(0, 0, 0), settings="", terrain=FLAT, **others):
    hero = f"{placed(at)}, character: {{walk_speed: 2, run_speed: 6, {settings}}}"
    sim = simulate(terrain, hero=hero, **others)
    return sim, sim["hero"][Character], sim["hero"][Transform]


def track(sim, ticks, read):
    return np.array([(sim.step(), read())[1] for _ in range(ticks)])


def axis_of(feet, radius=0.3, height=1.8):
    """Points along a capsule's axis, 5 mm apart."""
    return feet + np.linspace(radius, height - radius, 241)[:, None] * (0, 1, 0)


def box_distance(points, matrix, half):
    """From a box that is turned and moved, but not scaled."""
    local = (points - matrix[:3, 3]) @ matrix[:3, :3]
    return np.linalg.norm(np.maximum(np.abs(local) - half, 0), axis=-1)


def mesh_distance(points, triangles):
    """The least of the distances to each edge, and to each plane where the foot of the normal is inside."""
    p, (a, b, c) = np.reshape(points, (-1, 1, 3)), triangles.transpose(1, 0, 2)
    distances = []
    for start, end in ((a, b), (b, c), (c, a)):
        t = np.clip(np.vecdot(p - start, end - start) / np.vecdot(end - start, end - start), 0, 1)
        distances.append(np.linalg.norm(start + t[..., None] * (end - start) - p, axis=-1))
    normal = np.cross(b - a, c - a)
    basis = np.stack([b - a, c - a, normal / np.linalg.norm(normal, axis=-1, keepdims=True)], axis=-1)
    u, v, height = np.einsum("tij,ptj->ipt", np.linalg.inv(basis), p - a)
    return np.min([*distances, np.where((u >= 0) & (v >= 0) & (u + v <= 1), np.abs(height), np.inf)], axis=(0, 2))


def in_world(triangles, entity):
    matrix = entity[Transform].matrix
    return triangles @ matrix[:3, :3].T + matrix[:3, 3]
