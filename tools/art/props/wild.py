"""Stones and plants that nobody built."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.mesh import Mesh, join
from tools.art.props.kit import hull, two_sided, varied, weathered
from tools.art.scenery import GOLDEN_ANGLE, lump, softened
from tools.art.shapes import lathe, mix, ramp, stack, tube, turns, vectors


def standing_stone(seed: int = 19) -> Mesh:
    """A leaning slab with a spiral cut in its flat face."""
    rng = np.random.default_rng(seed)
    rings = stack(
        [(-0.4, 0.5, 0.34, 0), (0.5, 0.62, 0.38, 0), (1.5, 0.58, 0.36, 0), (2.3, 0.44, 0.3, 0), (2.62, 0.24, 0.16, 0)],
        8,
        0.3,
    )
    points = (rings + rng.normal(0, 0.04, rings.shape)).reshape(-1, 3)
    points[:, 1] += 0.4 * points[:, 0] * ramp(points[:, 1], 1.6, 2.4)
    points[:, 2] = np.minimum(points[:, 2], 0.24)
    slab = _mossy(rng, hull(points, palette.STONE), 2.2)
    angle = np.linspace(0.5, 5 * np.pi, 30)
    spiral = vectors(0.02 * angle * np.sin(angle), 1.45 - 0.022 * angle * np.cos(angle), 0.24)
    carving = tube([*spiral, (-0.12, 1.79, 0.24)], [(0.012, 0.026)] * 31, palette.LIMEWASH * 0.8, 4, across=(0, 0, 1))
    stones = [
        _mossy(rng, lump(rng, 11, 0.12).placed((x, 0.03, z), scale=size).faceted(), 0.3)
        for x, z, size in ((0.6, 0.25, 0.27), (-0.5, 0.32, 0.18))
    ]
    return weathered(
        [join([slab, carving]).placed(turn=rotations.from_euler((-3, 0, 3))), *stones], reach=0.1, damp=0.6
    )


def hold(seed: int = 20) -> Mesh:
    """A jug of pale rock, chalked on top. Its origin is on the wall, and it juts toward +Z."""
    rng = np.random.default_rng(seed)
    rings = stack(
        [(-0.15, 0.06, 0.04, -0.02), (-0.03, 0.15, 0.11, 0), (0.025, 0.16, 0.135, 0), (0.05, 0.12, 0.1, 0)], 7, 0.2
    )
    jug = hull((rings + rng.normal(0, 0.008, rings.shape)).reshape(-1, 3), palette.GORSE * 0.8)
    return (
        jug.painted(palette.FLEECE, ramp(jug.normals[:, 1], 0.2, 0.8))
        .shaded(0.5 + 0.5 * ramp(jug.positions[:, 1], -0.15, 0.02))
        .welded()
    )


def crag(seed: int = 21) -> Mesh:
    """A buttress of jointed blocks, all tilted on one bed, with turf on its ledges and scree at its foot."""
    rng = np.random.default_rng(seed)
    columns = [  # x, z, radius, height
        (0, -0.8, 3.0, 9),
        (-2.9, -0.3, 2.3, 7.2),
        (2.9, -0.6, 2.3, 6.2),
        (0.9, 1.5, 2.0, 5.2),
        (-1.8, 1.8, 1.7, 3.4),
        (4.2, 0.9, 1.5, 2.8),
        (-4.6, 0.6, 1.4, 3.9),
        (-0.8, -2.7, 2.2, 4.8),
    ]
    blocks = []
    for x, z, radius, height in columns:
        beds = np.linspace(-1.5, height, round(height / 2.8) + 2)
        angle = turns(6) + rng.uniform(0, 7) + rng.uniform(-0.3, 0.3, 6)
        for low, high in pairwise(beds):
            reach = (
                radius * (1.05 - 0.3 * max(low, 0) / height) * np.outer((0.9, 1, 0.97, 0.78), rng.uniform(0.86, 1.1, 6))
            )
            y = np.array([low - 0.35, low + 0.35, high - 0.4, high])[:, None] + rng.normal(0, 0.09, reach.shape)
            points = vectors(x + reach * np.sin(angle), y + 0.16 * reach * np.sin(angle), z + reach * np.cos(angle))
            blocks.append(_mossy(rng, hull(points.reshape(-1, 3), palette.STONE), height))
    scree = [
        _mossy(rng, lump(rng, 10, 0.14).placed((x, 0.1, z), scale=size).faceted(), 1)
        for x, z, size in ((2.6, 3, 0.9), (-0.4, 3.6, 0.6), (-3.9, 2.4, 0.75))
    ]
    return weathered([*blocks, *scree], reach=2.0, damp=1.0)


def bush(seed: int = 22) -> Mesh:
    """Gorse: dark cushions, speckled with yellow."""
    rng = np.random.default_rng(seed)
    cushions = [
        ((0, 0.45, 0), 0.62),
        ((0.55, 0.26, 0.15), 0.45),
        ((-0.5, 0.24, 0.25), 0.42),
        ((-0.1, 0.22, -0.5), 0.42),
    ]
    mass = join(lump(rng, 15, 0.13).placed(at, scale=radius) for at, radius in cushions).faceted()
    height = mass.positions[:, 1] + rng.normal(0, 0.07, len(mass.faces)).repeat(3)
    mass = mass.painted(mix(palette.NEEDLES * 0.8, palette.LEAF * 0.85, ramp(height, 0, 1.15)))
    corners, facing = mass.positions[mass.faces], mass.normals[::3]
    sunny = rng.choice(np.flatnonzero(facing[:, 1] > 0.1), 26, replace=False)
    middles = np.einsum("nc,ncx->nx", rng.dirichlet([4] * 3, len(sunny)), corners[sunny])
    blooms = [
        _bloom(0.06, 4, palette.GORSE, palette.GORSE).placed(at + 0.025 * up, rotations.between((0, 1, 0), up))
        for at, up in zip(middles, facing[sunny], strict=True)
    ]
    return softened(join([mass, *blooms]), (0, -0.2, 0), 0.55).welded()


def flowers(seed: int = 23) -> Mesh:
    """A patch of daisies, with a few spikes of purple."""
    rng = np.random.default_rng(seed)
    pieces = []
    for index in range(8):
        height, lean = rng.uniform(0.22, 0.4), rng.uniform(0.03, 0.1)
        if index % 3 == 1:
            head = lathe([(-0.03, 0.012), (0.01, 0.036), (0.17, 0.004)], [palette.HEATHER, palette.HEATHER * 2], 3)
        else:
            head = _bloom(0.058, 6, palette.IVORY, palette.GORSE).placed(turn=rotations.from_euler((28, 0, 0)))
        plant = join([blade(height, 0.012, lean, palette.GRASS), head.placed((0, height, lean))])
        pieces.append(
            plant.placed((0, 0, 0.11 * np.sqrt(index))).placed(turn=rotations.about((0, 1, 0), index * GOLDEN_ANGLE))
        )
    return lit_from_above(join(pieces))


def blade(height: float, width: float, lean: float, tip: Floats) -> Mesh:
    """A leaf that rises from the origin and bows toward +Z."""
    points = np.array([(-0.7, -0.2, 0), (0.7, -0.2, 0), (1, 0.6, 0.3), (-1, 0.6, 0.3), (0, 1, 1)]) * (
        width,
        height,
        lean,
    )
    return two_sided(Mesh.of(points, [(0, 1, 2), (0, 2, 3), (3, 2, 4)], mix(palette.MOSS, tip, (0, 0, 0.7, 0.7, 1))))


def lit_from_above(mesh: Mesh) -> Mesh:
    """Thin things are lit like the ground that they grow from, or half of each would be black."""
    return replace(mesh, normals=np.zeros_like(mesh.normals) + np.array([0, 1, 0])).welded()


def _bloom(radius: float, petals: int, color: Floats, heart: Floats) -> Mesh:
    rim = vectors(radius * np.sin(turns(petals)), 0, radius * np.cos(turns(petals)))
    faces = [(index, (index + 1) % petals, petals) for index in range(petals)]
    return Mesh.of([*rim, (0, 0.25 * radius, 0)], faces, [*[color] * petals, heart])


def _mossy(rng: Generator, stone: Mesh, height: float) -> Mesh:
    """A faceted stone, paler toward `height`, and green where it faces the sky."""
    y, level = stone.positions[:, 1], stone.normals[:, 1]
    stone = stone.painted(mix(palette.SLATE, varied(rng, palette.STONE, 0.14), ramp(y, -0.4 * height, height)))
    return stone.painted(palette.MOSS * 1.3, ramp(level, 0.62, 0.9))
