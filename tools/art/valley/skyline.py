"""Far mountains, raised and eroded as the near fells are. A coarse mesh has their shape, and a picture their detail."""

from dataclasses import replace
from functools import cache

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats, Ints
from tools.art import palette
from tools.art.gltf import Part
from tools.art.mesh import Mesh
from tools.art.noise import clouds, fractal
from tools.art.shapes import bump, mix, ramp, turns, vectors
from tools.art.terrain import eroded

SPAN, SAMPLES, PIXELS = 1500.0, 301, 768
INNER = 215.0
"""Metres from the middle at which they start, behind the terrain's own fells."""
CORNERS, SECTORS = 2600, 10
EYE = np.array([0.0, 30.0, 0.0])
SUN_BEARING = np.radians(-82)
"""As a yaw. The range is low there."""
_RANGES = (19, 340, 56, 66), (25, 560, 80, 122)  # peaks, distance, radius, height


def skyline() -> list[Part]:
    """In sectors, so that those out of view are not drawn."""
    x, z = _grid(SAMPLES)
    land = vectors(x, _heights(), z).reshape(-1, 3)
    corners, faces = _triangulated(land[np.abs(np.hypot(x, z).ravel() - 455) < 455 - INNER])
    mesh = Mesh.of(corners, faces)
    middles = corners[faces].mean(axis=1)
    facing = np.cross(*(corners[faces[:, 1:]] - corners[faces[:, :1]]).swapaxes(0, 1))
    is_seen = np.vecdot(rotations.unit(facing), rotations.unit(EYE - middles)) > -0.35
    is_seen &= (np.hypot(middles[:, 0], middles[:, 2]) > INNER) & (corners[faces, 1].max(axis=1) > 30)
    sector = (np.arctan2(middles[:, 0], middles[:, 2]) / (2 * np.pi) % 1 * SECTORS).astype(int)
    meshes = [_trimmed(mesh, faces[is_seen & (sector == index)]) for index in range(SECTORS)]
    return [Part(f"range_{n}", each, uv=each.positions[:, ::2] / SPAN + 0.5) for n, each in enumerate(meshes)]


def skyline_colors(seed: int = 10) -> Floats:
    """From above: forest and turf on gentle ground, ribs of rock on steep, and snow in the high gullies."""
    from scipy.ndimage import gaussian_filter, zoom

    rng = np.random.default_rng(seed)
    ribs = (
        np.abs(clouds(rng, PIXELS, 13))
        + 0.6 * np.abs(clouds(rng, PIXELS, 5.5))
        + 0.3 * np.abs(clouds(rng, PIXELS, 2.5))
    )
    metres = zoom(_heights(), PIXELS / SAMPLES, order=3) - 3 * ribs
    down, across = np.gradient(metres, SPAN / PIXELS)
    slope, ragged = np.hypot(down, across), fractal(rng, PIXELS, 14, 3)
    hollow = gaussian_filter(metres, 3) - metres
    turf = mix(palette.NEEDLES, mix(palette.MOSS, palette.STRAW, 0.3), ramp(metres + 9 * ragged, 35, 60))
    rock = mix(palette.SLATE * 0.7, palette.STONE, ramp(-hollow, -1.6, 1.8))
    color = mix(turf, rock, ramp(slope + metres / 170, 0.8, 1.2))
    color = mix(color, palette.IVORY * 0.85, ramp(metres + 14 * hollow - 22 * slope + 5 * ragged, 94, 100))
    sunward = np.sin(SUN_BEARING) * across + np.cos(SUN_BEARING) * down
    relief = 1 - 0.7 * np.tanh(2.5 * (sunward - gaussian_filter(sunward, 4)))
    return np.asarray(color * (0.66 * relief * ramp(np.hypot(*_grid(PIXELS)), 720, 700))[..., None])


def _grid(samples: int) -> tuple[Floats, Floats]:
    x, z = np.meshgrid(*[np.linspace(-SPAN / 2, SPAN / 2, samples)] * 2)
    return x, z


@cache
def _heights(seed: int = 9) -> Floats:
    rng = np.random.default_rng(seed)
    x, z = _grid(SAMPLES)
    peaks = []
    for count, distance, radius, height in _RANGES:
        for bearing in turns(count) + rng.uniform(-0.12, 0.12, count):
            away, size = distance * rng.uniform(0.88, 1.12), rng.uniform(0.7, 1.15)
            gap = bump(np.angle(np.exp(1j * (bearing - SUN_BEARING))), 0, 0.5)
            apart = np.hypot(x - away * np.sin(bearing), z - away * np.cos(bearing))
            peaks.append(height * size * (1 - 0.4 * gap) * np.exp(-((apart / radius) ** 1.6)))
    ridges = np.sum([-np.abs(clouds(rng, SAMPLES, 26 / 2**octave)) / 2**octave for octave in range(4)], axis=0)
    upland = (
        np.linalg.norm(peaks, 3, axis=0)
        * (1.62 + 0.3 * ridges).clip(0.3)
        * ramp(np.hypot(x, z), INNER - 10, INNER + 70)
    )
    cell = SPAN / (SAMPLES - 1)
    return np.asarray(10 + cell * eroded(upland / cell, 7).clip(0))


def _triangulated(land: Floats, rounds: int = 14) -> tuple[Floats, Ints]:
    """Greedy insertion: each round splits the worst triangles, at the point that looks most wrong from the valley."""
    from scipy.spatial import Delaunay

    flat = land[:, ::2] + np.random.default_rng(0).uniform(-0.01, 0.01, (len(land), 2))  # a grid has ties
    distance, chosen = np.hypot(*flat.T), np.arange(0, len(land), 131)
    weight = ramp(land[:, 1] / distance, 0.05, 0.2) / distance
    for count in np.diff(np.geomspace(len(chosen), CORNERS, rounds + 1).astype(int)):
        net = Delaunay(flat[chosen])
        inside = net.find_simplex(flat)
        shares = np.vecdot(net.transform[inside, :2], (flat - net.transform[inside, 2])[:, None])
        drawn = np.vecdot(np.column_stack([shares, 1 - shares.sum(axis=1)]), land[chosen, 1][net.simplices[inside]])
        worst = np.argsort(-np.abs(drawn - land[:, 1]) * weight * (inside >= 0), kind="stable")
        first = np.sort(np.unique(inside[worst], return_index=True)[1])
        chosen = np.union1d(chosen, worst[first[:count]])
    return land[chosen], Delaunay(flat[chosen]).simplices[:, ::-1].astype(np.int64)


def _trimmed(mesh: Mesh, faces: Ints) -> Mesh:
    used, renumbered = np.unique(faces, return_inverse=True)
    return replace(Mesh.of(mesh.positions[used], renumbered.reshape(-1, 3)), normals=mesh.normals[used])
