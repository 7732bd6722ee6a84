"""Small terrains to stand on, and a slow, plain ray caster to check against."""

import json

import numpy as np

from engine.scene.simulation import Simulation
from engine.terrain.grid import grid_indices

FLAT = "{size: [200, 200]}"


def grid(heights, size):
    return json.dumps({"heights": np.asarray(heights, float).tolist(), "size": list(size)})


def profile(heights, length, width=200):
    """Ground that varies along z alone."""
    return grid(np.repeat(np.asarray(heights, float)[:, None], 2, axis=1), (width, length))


def ramp(degrees, length=200):
    """Rising towards +z, through the origin."""
    return profile(np.array([-0.5, 0.5]) * length * np.tan(np.radians(degrees)), length)


def rough(seed, amplitude, samples=41, size=40):
    return grid(np.random.default_rng(seed).uniform(0, amplitude, (samples, samples)), (size, size))


def scene(terrain=FLAT, **entities):
    lines = [f"  {name}: {{{components}}}" for name, components in entities.items()]
    return "\n".join(["entities:", *lines, f"  land: {{terrain: {terrain}}}" if terrain else ""])


def simulate(terrain=FLAT, **entities):
    return Simulation.from_yaml(scene(terrain, **entities))


def drawn_triangles(heights, size, matrix):
    rows, columns = heights.shape
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, columns) * size[0], np.linspace(-0.5, 0.5, rows) * size[1])
    vertices = np.stack([x, heights, z], axis=-1).reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    return vertices[grid_indices(rows, columns).astype(int)]


def brute_force(triangles, origin, direction):
    """Distance and normal of the nearest triangle from either side, by Cramer's rule."""
    direction = np.asarray(direction) / np.linalg.norm(direction)
    u, v, offset = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0], origin - triangles[:, 0]
    normals = np.cross(u, v)
    with np.errstate(divide="ignore", invalid="ignore"):
        determinant = -(normals @ direction)
        t = np.vecdot(offset, normals) / determinant
        a, b = -(np.cross(offset, v) @ direction) / determinant, -(np.cross(u, offset) @ direction) / determinant
        t = np.where((a >= -1e-9) & (b >= -1e-9) & (a + b <= 1 + 1e-9) & (t >= 0), t, np.inf)
    best = np.argmin(t)
    return t[best], normals[best] / np.linalg.norm(normals[best])
