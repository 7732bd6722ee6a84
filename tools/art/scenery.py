"""Things to scatter. Each stands on the origin and reaches a little below it, so that it meets sloping ground."""

from dataclasses import replace

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.mesh import Mesh, join
from tools.art.shapes import bands, globe, lathe, mix, ramp, spline, tube, turns, vectors

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_UP = np.array([0.0, 1.0, 0.0])


def pine(far: bool = False, seed: int = 1) -> Mesh:
    """7 m tall: tiers of drooping boughs, dark at the trunk and light at the tips."""
    rng = np.random.default_rng(seed)
    levels = np.linspace(0, 1, 3 if far else 6)
    tiers = [_pine_tier(rng, level, far) for level in levels]
    profile = [(-0.4, 0.26), (2.2, 0.14)] if far else [(-0.4, 0.4), (0.3, 0.22), (2.2, 0.15)]
    return join([lathe(profile, palette.BARK, 3 if far else 6), *tiers])


def _pine_tier(rng: np.random.Generator, level: float, far: bool) -> Mesh:
    count = 6 if far else 2 * round(8 - 3 * level)
    base, radius = 1.45 + (3.5 if far else 4.25) * level, 1.95 - (0.95 if far else 1.35) * level
    rise = (2.9 - 0.85 * level) if far else (1.75 - 0.45 * level)
    around = turns(count) + rng.uniform(0, 7)
    tip = np.full(count, 0.5) if far else np.arange(count) % 2 * rng.uniform(0.75, 1.15, count)

    def ring(reach: Floats | float, y: Floats | float) -> Floats:
        return vectors(radius * reach * np.sin(around), y, radius * reach * np.cos(around))

    skirt = ring(0.74 + 0.26 * tip, base + radius * (0.08 - 0.2 * tip))
    rings = [skirt] if far else [skirt, ring(0.42 + 0.07 * tip, base + 0.4 * rise + 0.05 * tip)]
    boughs = _cone(np.array(rings), (0, base + rise, 0))
    outward = np.hypot(*boughs.positions[:, ::2].T) / radius
    color = mix(palette.NEEDLES * 0.8, palette.NEW_NEEDLES, ramp(outward + 0.4 * level, 0.2, 1.3))
    underside = _cone(skirt[None, ::-1], (0, base + 0.3, 0)).painted(palette.NEEDLES * 0.55)
    return join([softened(boughs.painted(color).faceted(), (0, base - radius, 0), 0.45), underside])


def _cone(rings: Floats, apex: tuple[float, float, float]) -> Mesh:
    """Rings that close on a point, open at the first."""
    count, sides, _ = rings.shape
    last = (count - 1) * sides + np.arange(sides)
    peak = np.column_stack([last, np.roll(last, -1), np.full(sides, count * sides)])
    return Mesh.of([*rings.reshape(-1, 3), apex], [*bands(count, sides).reshape(-1, 3), *peak])


def birch(far: bool = False, seed: int = 4) -> Mesh:
    """6.5 m tall: a leaning white stem under clouds of leaves that are turning gold."""
    rng = np.random.default_rng(seed)
    stem = spline([(0, -0.4, 0), (0.14, 1.2, 0.05), (-0.05, 2.9, 0), (0.1, 4.8, -0.05)], 41)
    if far:
        crown = [_leaves(rng, np.array([0, y, 0]), radius, 11) for y, radius in ((3.7, 1.55), (5.1, 1.25))]
        return join([tube(stem[[0, 28]], (0.19, 0.08), palette.BIRCH_BARK, 3), *crown])
    knots = np.array([0, 6, 10, 11, 16, 17, 22, 23, 38])
    bark = np.tile(palette.BIRCH_BARK, (len(knots) - 1, 10, 1))
    for band, start in (2, 0), (2, 6), (4, 3), (4, 8), (6, 1), (6, 5):
        bark[band, start : start + 2] = palette.PEAT
    trunk = tube(stem[knots], np.interp(knots, (0, 6, 40), (0.22, 0.13, 0.05)), bark, 5)
    parts = [
        trunk.painted(palette.SLATE, ramp(trunk.positions[:, 1], 0.8, -0.5)),
        _leaves(rng, stem[-1] * 1.15, 0.9, 20),
    ]
    for index, height in enumerate(np.linspace(3.0, 4.8, 6)):
        around, reach = index * GOLDEN_ANGLE, 1.0 - 0.09 * index
        center = vectors(reach * np.sin(around), height, reach * np.cos(around))
        parts.append(_leaves(rng, center, rng.uniform(0.78, 0.98), 20))
        if index < 3:
            parts.append(tube([stem[19 + 2 * index], center], (0.05, 0.03), palette.BIRCH_BARK, 3, across=_UP))
    return join(parts)


def _leaves(rng: np.random.Generator, center: Floats, radius: float, corners: int) -> Mesh:
    leaves = lump(rng, corners, 0.16).placed(center, scale=radius).faceted()
    height = leaves.positions[:, 1] + rng.normal(0, 0.16, len(leaves.faces)).repeat(3)
    color = mix(palette.LEAF * 0.8, palette.AUTUMN, ramp(1.6 * height - 0.6 * center[1], 2.2, 7))
    return softened(leaves.painted(color), (0, 0.5 * center[1] + 1.6, 0), 0.55)


def rock(far: bool = False, seed: int = 5) -> Mesh:
    """A boulder 1.8 m across with moss on its crown, and two stones at its foot."""
    rng = np.random.default_rng(seed)
    stones = [lump(rng, 12 if far else 26, 0.12).placed((0, 0.25, 0), scale=(0.95, 0.8, 0.75))]
    if not far:
        stones.append(lump(rng, 13, 0.12).placed((0.85, 0.05, 0.5), scale=(0.42, 0.36, 0.36)))
        stones.append(lump(rng, 10, 0.12).placed((-0.6, 0, 0.7), scale=(0.26, 0.2, 0.24)))
    mesh = join(stones).faceted()
    height, level = mesh.positions[:, 1], mesh.normals[:, 1]
    facets = rng.uniform(-0.12, 0.12, len(mesh.faces)).repeat(3)
    mesh = mesh.painted(mix(palette.SLATE * 0.8, palette.STONE, ramp(height + facets, -0.3, 0.9)))
    return mesh.painted(palette.MOSS * 1.3, ramp(level, 0.55, 0.8) * ramp(height, 0.45, 0.85))


def grass_tuft(seed: int = 6) -> Mesh:
    """Knee-high blades. Both sides of each are lit like the ground, so that a tuft sits in the turf."""
    rng = np.random.default_rng(seed)
    blades = []
    for index in range(7):
        height, lean = rng.uniform(0.3, 0.48) - 0.015 * index, 0.06 + 0.035 * index
        points = [(-0.02, -0.15, 0), (0.02, -0.15, 0), (0.026, 0.5, 0.3), (-0.026, 0.5, 0.3), (0, 1, 1)]
        front = np.array([(0, 1, 2), (0, 2, 3), (3, 2, 4)])
        colors = mix(palette.MOSS, mix(palette.GRASS, palette.STRAW, rng.uniform(0.5, 1)), (0.1, 0.1, 0.6, 0.6, 1))
        blade = Mesh.of(
            np.multiply(points, (1, height, lean)) + np.array([0, 0, 0.03]), [*front, *front[:, ::-1]], colors
        )
        blades.append(
            blade.placed((0.02 + 0.016 * index, 0, 0)).placed(turn=rotations.about(_UP, index * GOLDEN_ANGLE))
        )
    tuft = join(blades)
    return replace(tuft, normals=np.zeros_like(tuft.normals) + _UP)


def lump(rng: np.random.Generator, corners: int, roughness: float) -> Mesh:
    """A closed, uneven ball of radius about 1."""
    y, around = np.linspace(-1, 1, 2 * corners + 1)[1::2], np.arange(corners) * GOLDEN_ANGLE + rng.uniform(0, 7)
    even = vectors(np.sqrt(1 - y**2) * np.sin(around), y, np.sqrt(1 - y**2) * np.cos(around))
    rays = rotations.unit(even + rng.normal(0, roughness, even.shape))
    return Mesh.of(rays * rng.uniform(1 - roughness, 1 + roughness, (corners, 1)), globe(rays))


def softened(mesh: Mesh, center: tuple[float, float, float], amount: float) -> Mesh:
    """Normals bent away from a point, so that foliage is lit as one mass and its facets only hint."""
    return replace(mesh, normals=rotations.unit(mix(mesh.normals, rotations.unit(mesh.positions - center), amount)))
