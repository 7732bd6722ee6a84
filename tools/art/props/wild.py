"""Stones and plants that nobody built."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.mesh import Mesh, join
from tools.art.props.kit import block, hull, panel, two_sided, varied, weathered, without, yawed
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
    """A flake of the wall's own rock, with gold lichen on its sill. It juts toward +Z from its origin on the wall."""
    rng = np.random.default_rng(seed)
    sill = [(-0.3, 0.07, -0.2), (-0.22, 0.02, 0.06), (-0.08, 0.04, 0.12), (0.17, 0.03, 0.1), (0.29, 0.08, -0.2)]
    root = [(-0.17, -0.2, 0.04), (0.12, -0.12, 0.09), (-0.34, -0.5, -0.2), (0.02, -0.85, -0.2), (0.3, -0.4, -0.2)]
    flake = hull(np.array([*sill, *root]) + rng.normal(0, 0.008, (10, 3)), palette.STONE * 0.8)
    flake = flake.painted(palette.SLATE, 0.7 * ramp(flake.positions[:, 1], 0, -0.5))
    flake = flake.painted(palette.AUTUMN, 0.6 * ramp(flake.positions[:, 1], -0.14, 0.02) * (flake.positions[:, 2] > 0))
    return flake.painted(mix(palette.AUTUMN, palette.FLEECE, 0.3), ramp(flake.normals[:, 1], 0.5, 0.8)).welded()


def rock_face(seed: int = 24) -> Mesh:
    """A cliff of leaning ribs, cracked along their beds. Up the middle it keeps to z = 0, for a climber."""
    rng = np.random.default_rng(seed)
    top = 9.02
    joints = np.array([-5.2, -3.9, -2.3, -0.9, 1.3, 2.7, 4.1, 5.2])
    levels = np.linspace(-1, top, 5)
    wander = rng.normal(0, 0.38, (len(joints), len(levels))) * (np.abs(joints) < 5)[:, None]
    slabs = [block((0, top / 2 - 0.6, -0.85), (10.2, top + 1, 1.36), palette.SLATE * 0.6)]
    for sides in pairwise(joints[:, None] + wander):
        middle = np.mean(sides)
        beds = np.array([-1, *rng.uniform((2, 5.3), (3.8, 7.1)), top])
        for low, high in pairwise(beds):
            y = np.array([low, low, high, high])
            x = np.array(
                [np.interp(*each) for each in zip(y, [levels] * 4, np.array(sides)[[0, 1, 1, 0]], strict=True)]
            )
            x += np.array([-1, 1, 1, -1]) * 0.3
            y += 0.3 * (x - middle) * (y < top) + np.array([-0.25, -0.25, 0.1, 0.1]) * (y < top)
            outline = np.column_stack([x, y])
            crest = mix(outline, outline.mean(axis=0), rng.uniform(0.15, 0.6, 4))
            proud = rng.uniform(0.5, 0.9) * ramp(abs(middle - 0.2), 2.9, 3.9) * (low > 0)
            points = [
                vectors(x, y, np.where(y == top, -1.5, -0.4)),
                vectors(x, y, 0.4 * proud + rng.uniform(-0.2, -0.08, 4)),
                vectors(*crest.T, proud + rng.uniform(-0.04, 0.04, 4)),
            ]
            slab = hull(np.vstack(points), palette.STONE)
            slab = _mossy(rng, without(slab, slab.normals[::3, 2] < -0.5), 6)
            slabs.append(slab.shaded(rng.uniform(0.85, 1.05, len(slab.faces)).repeat(3)))
    return weathered(slabs, reach=0.8, damp=1.0)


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
                radius * (1.05 - 0.3 * max(low, 0) / height) * np.outer((0.9, 1, 0.95, 0.68), rng.uniform(0.86, 1.1, 6))
            )
            y = np.array([low - 0.35, low + 0.35, high - 0.4, high])[:, None] + rng.normal(0, 0.09, reach.shape)
            points = vectors(x + reach * np.sin(angle), y + 0.16 * reach * np.sin(angle), z + reach * np.cos(angle))
            blocks.append(_mossy(rng, hull(points.reshape(-1, 3), palette.STONE), height))
    scree = [
        _mossy(rng, lump(rng, 10, 0.14).placed((x, 0.1, z), scale=size).faceted(), 1)
        for x, z, size in ((2.6, 3, 0.9), (-0.4, 3.6, 0.6), (-3.9, 2.4, 0.75))
    ]
    return weathered([_exposed([*blocks, *scree])], reach=2.0, damp=1.0)


def bush(seed: int = 22) -> Mesh:
    """Dark cushions, shingled with leaves that are turning gold on top."""
    rng = np.random.default_rng(seed)
    cushions = [((0, 0.42, 0), 0.58), ((0.55, 0.2, 0.15), 0.44), ((-0.48, 0.18, 0.1), 0.42)]
    leaf = panel([(0, -0.02, -0.13), (-0.1, 0.01, 0.02), (0, 0.05, 0.18), (0.1, 0.01, 0.02)], 1).shaded(
        (0.55, 1, 1.3, 1)
    )
    pieces = []
    for center, radius in cushions:
        pieces.append(lump(rng, 12, 0.05).placed(center, scale=1.04 * radius).painted(palette.NEEDLES))
        for index, up in enumerate(np.linspace(0.99, -0.35, round(150 * radius**2))):
            down_the_side = rotations.from_euler((np.degrees(np.arccos(up)), np.degrees(index * GOLDEN_ANGLE), 0))
            at = center + rotations.rotate(down_the_side, (0, radius * rng.uniform(0.95, 1.05), 0))
            if all(np.linalg.norm(at - other) > 0.9 * size for other, size in cushions):
                color = mix(palette.MOSS, mix(palette.LEAF, palette.AUTUMN, rng.random() ** 4), ramp(at[1], 0, 0.9))
                turn = rotations.multiply(down_the_side, rotations.from_euler(rng.normal((-8, 0, 0), (6, 30, 6))))
                pieces.append(leaf.painted(leaf.colors * varied(rng, color)).placed(at, turn))
    return softened(join(pieces), (0, -0.2, 0), 0.6).welded()


def flowers(seed: int = 23) -> Mesh:
    """A patch of daisies, with a few spikes of purple."""
    rng = np.random.default_rng(seed)
    petals = _rosette(np.tile((0.07, 0.046), 6), -0.012, palette.IVORY, palette.IVORY * 0.8)
    daisy = join([petals, _rosette(np.full(4, 0.026), 0.018, palette.GORSE, palette.GORSE)])
    spike = lathe([(-0.04, 0.012), (0, 0.04), (0.18, 0.004)], [palette.HEATHER, palette.HEATHER * 2.2], 3)
    pieces = []
    for index in range(7):
        height, lean = rng.uniform(0.2, 0.36), rng.uniform(0.03, 0.1)
        head = spike if index % 3 == 1 else daisy.placed(turn=rotations.from_euler((24, 0, 0)))
        leaf = blade(0.2, 0.03, 0.14, palette.LEAF).placed(turn=yawed(rng.uniform(60, 300)))
        plant = join(
            [blade(height, 0.012, lean, palette.LEAF), head.placed((0, height - 0.01, lean)), *[leaf] * (index < 4)]
        )
        pieces.append(
            plant.placed((0, 0, 0.1 * np.sqrt(index))).placed(turn=rotations.about((0, 1, 0), index * GOLDEN_ANGLE))
        )
    return lit_from_above(join(pieces))


def blade(height: float, width: float, lean: float, tip: Floats) -> Mesh:
    """A leaf that rises from the origin and bows toward +Z."""
    points = np.array([(-0.7, -0.2, 0), (0.7, -0.2, 0), (1, 0.6, 0.3), (-1, 0.6, 0.3), (0, 1, 1)]) * (
        width,
        height,
        lean,
    )
    return two_sided(Mesh.of(points, [(0, 1, 2), (0, 2, 3), (3, 2, 4)], mix(palette.MOSS, tip, (0, 0, 0.8, 0.8, 1))))


def lit_from_above(mesh: Mesh) -> Mesh:
    """Thin things are lit like the ground that they grow from, or half of each would be black."""
    return replace(mesh, normals=np.zeros_like(mesh.normals) + np.array([0, 1, 0])).welded()


def _rosette(radii: Floats, height: float, rim: Floats, middle: Floats) -> Mesh:
    """A fan of triangles round a point on the Y axis."""
    count = len(radii)
    corners = vectors(radii * np.sin(turns(count)), 0, radii * np.cos(turns(count)))
    faces = [(index, (index + 1) % count, count) for index in range(count)]
    return Mesh.of([*corners, (0, height, 0)], faces, [*[rim] * count, middle])


def _exposed(stones: list[Mesh]) -> Mesh:
    """Convex stones, less the triangles that lie wholly inside a neighbour."""
    heap = join(stones)
    buried = np.zeros(len(heap.faces), bool)
    for stone in stones:
        heights = heap.positions @ stone.normals.T - np.vecdot(stone.normals, stone.positions)
        buried |= (heights < -1e-3).all(axis=1)[heap.faces].all(axis=1)
    return without(heap, buried)


def _mossy(rng: Generator, stone: Mesh, height: float) -> Mesh:
    """A faceted stone, paler toward `height`, and green where it faces the sky."""
    y, level = stone.positions[:, 1], stone.normals[:, 1]
    stone = stone.painted(mix(palette.SLATE, varied(rng, palette.STONE, 0.24), ramp(y, -0.4 * height, height)))
    return stone.painted(palette.MOSS * 1.3, ramp(level, 0.45, 0.8))
