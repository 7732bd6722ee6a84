"""What stands and hangs in a house. Each has its origin on the floor, or on the wall, and faces +Z."""

from itertools import pairwise, product

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.gltf import Material
from tools.art.mesh import Mesh, join
from tools.art.props.kit import around, beam, block, panel, two_sided, varied
from tools.art.shapes import ball, lathe, tube, vectors

BURNING = Material("glow", emissive=(1.0, 0.8, 0.45))

_GLAZES = (palette.TAN, palette.TEAL, palette.FLEECE, palette.LODEN, palette.ROWAN)


def _boards(rng: Generator, length: float, width: float, top: float, count: int) -> Mesh:
    """On two trestles."""
    pieces = [
        block((0, top - 0.035, (a + b) / 2), (length, 0.07, b - a - 0.012), varied(rng, palette.DRIFTWOOD))
        for a, b in pairwise(np.linspace(-width / 2, width / 2, count + 1))
    ]
    for x, z in product((0.3 - length / 2, length / 2 - 0.3), (-1, 1)):
        pieces.append(beam((x, 0, 0.45 * width * z), (x, top - 0.06, 0.25 * width * z), 0.1, palette.OAK))
    return join(pieces)


def table(rng: Generator) -> Mesh:
    plate = lathe([(0, 0.1), (0.03, 0.17)], palette.SILVER * 0.7, 10).faceted()
    places = list(product((-0.75, 0, 0.75), (-0.3, 0.3)))
    pieces = [plate.placed((x, 0.76, z)) for x, z in places]
    pieces += [pot(rng, 0.13).placed((x + 0.28, 0.76, z * 0.8)) for x, z in places[::2]]
    loaf = ball((0.2, 0.09, 0.11), palette.GORSE * 0.7).placed((0.4, 0.82, 0.02))
    return join([_boards(rng, 2.5, 1.05, 0.76, 4), *pieces, loaf, pot(rng, 0.32).placed((-0.4, 0.76, 0.05))])


def bench(rng: Generator) -> Mesh:
    return _boards(rng, 2.3, 0.36, 0.44, 1)


def pot(rng: Generator, height: float) -> Mesh:
    profile = np.array([(0, 0.24), (0.35, rng.uniform(0.36, 0.48)), (0.78, rng.uniform(0.18, 0.32)), (1, 0.28)])
    return lathe(profile * height, varied(rng, _GLAZES[rng.integers(len(_GLAZES))]), 8)


def barrel(rng: Generator) -> Mesh:
    y = np.array([0, 0.16, 0.23, 0.5, 0.77, 0.84, 1])
    staves = np.array([varied(rng, palette.TAN * 0.7) for _ in range(12)]).repeat(2, axis=0)
    colors = np.where(np.isin(range(6), (1, 4))[:, None, None], palette.IRON, staves)
    return lathe(vectors(y, 0.31 + 0.08 * np.sin(np.pi * y)), colors, 12).faceted()


def shelves(rng: Generator) -> Mesh:
    pieces = [block((x, 1, 0), (0.07, 2, 0.42), palette.OAK) for x in (-1, 1)]
    for y in (0.35, 0.9, 1.45):
        pieces.append(block((0, y - 0.025, 0), (2, 0.05, 0.4), palette.DRIFTWOOD))
        places = np.linspace(-0.75, 0.75, 5) + rng.uniform(-0.06, 0.06, 5)
        pieces += [pot(rng, rng.uniform(0.18, 0.38)).placed((x, y, 0.03)) for x in places]
    return join(pieces)


def bed() -> Mesh:
    posts = product((-0.62, 0.62), ((-1, 1.15), (1, 0.7)))
    return join(
        [
            *(beam((x, 0, z), (x, high, z), 0.1, palette.OAK) for x, (z, high) in posts),
            block((0, 0.7, -1), (1.2, 0.6, 0.06), palette.DRIFTWOOD),
            block((0, 0.28, 0), (1.26, 0.16, 2), palette.OAK),
            block((0, 0.44, 0), (1.16, 0.18, 1.92), palette.FLEECE),
            block((0, 0.44, 0.28), (1.3, 0.26, 1.36), palette.HEATHER),
            ball((0.42, 0.1, 0.22), palette.IVORY).placed((0, 0.6, -0.7)),
        ]
    )


def chest() -> Mesh:
    straps = [block((x, 0.31, 0), (0.07, 0.62, 0.58), palette.IRON) for x in (-0.36, 0.36)]
    box, lid = (
        block((0, 0.22, 0), (1.1, 0.44, 0.52), palette.LEATHER),
        block((0, 0.52, 0), (1.14, 0.16, 0.56), palette.TAN),
    )
    return join([box, lid, *straps, block((0, 0.42, 0.28), (0.1, 0.14, 0.04), palette.BRASS)])


def rug(wide: float, deep: float, color: Floats) -> Mesh:
    """`wide` and `deep` are from its middle."""
    borders = (
        (0, color * 0.55),
        (0.12, palette.GORSE * 0.8),
        (0.18, color * 0.8),
        (0.38, palette.FLEECE * 0.7),
        (0.42, color * 0.6),
    )
    return join(
        panel(
            vectors(np.multiply((-1, -1, 1, 1), wide - inset), inset / 40, np.multiply((-1, 1, 1, -1), deep - inset)),
            dye,
        )
        for inset, dye in borders
    )


def banner(color: Floats) -> Mesh:
    """It hangs from its origin."""
    cloth = panel(vectors((0.36, -0.36, -0.36, 0, 0.36), (0, 0, -1.25, -1.6, -1.25), 0), color)
    badge = panel(vectors((0, -0.2, 0, 0.2), (-0.4, -0.72, -1.04, -0.72), 0.01), palette.GORSE)
    return join([two_sided(cloth), badge, beam((-0.44, 0, 0), (0.44, 0, 0), 0.05, palette.BRASS)])


def door(rng: Generator, width: float, height: float) -> Mesh:
    """Its hinge is on the origin."""
    planks = [
        block(((a + b) / 2, height / 2 + 0.02, 0), (b - a, height - 0.04, 0.08), varied(rng, palette.ROWAN * 0.7))
        for a, b in pairwise(np.linspace(0, width, 7))
    ]
    hinges = [block((0.45, y, 0), (0.9, 0.08, 0.11), palette.IRON) for y in (0.5, height - 0.45)]
    return join([*planks, *hinges, ball((0.05, 0.05, 0.12), palette.BRASS, 6).placed((width - 0.16, 1.05, 0))])


def railing(start: ArrayLike, end: ArrayLike) -> Mesh:
    first, last, up = np.asarray(start, float), np.asarray(end, float), np.array([0, 0.95, 0])
    feet = np.linspace(first, last, round(np.linalg.norm(last - first) / 0.33))
    pieces = [beam(foot - up / 5, foot + up, 0.05, palette.DRIFTWOOD) for foot in feet[1:-1]]
    pieces += [beam(foot - up / 5, foot + 1.15 * up, 0.13, palette.OAK) for foot in feet[[0, -1]]]
    return join([*pieces, beam(feet[0] + up, feet[-1] + up, (0.11, 0.08), palette.OAK)])


def logs(rng: Generator) -> Mesh:
    path = np.linspace((0.4, 0.06, 0), (-0.06, 0.26, 0.05), 2)
    return around(tube(path, (0.07, 0.06), varied(rng, palette.PEAT), 6, (0, 0, 1)), 5)


def torch() -> Mesh:
    staff = tube([(0, -0.25, 0.12), (0, 0.24, 0.35), (0, 0.34, 0.39)], (0.018, 0.028, 0.045), palette.PEAT, 6)
    plate, arm = block((0, 0, 0.04), (0.1, 0.3, 0.06), palette.IRON), beam((0, 0, 0), (0, 0, 0.26), 0.04, palette.IRON)
    return join([staff, plate, arm])


def chandelier() -> tuple[Mesh, Mesh]:
    """The wheel, which hangs from the origin, and its candles."""
    low, radius = -1.75, 0.62
    rim = beam((-0.26, low, radius), (0.26, low, radius), (0.05, 0.06), palette.IRON)
    candle = lathe([(low, 0.03), (low + 0.18, 0.028)], palette.FLEECE, 6).placed((0, 0, radius))
    flame = lathe([(0.19, 0.008), (0.23, 0.026), (0.31, 0.002)], palette.FLAME, 5).placed((0, low, radius))
    chains = around(beam((0.24, low, radius), (0, 0, 0), 0.012, palette.IRON), 4)
    return join([around(join([rim, candle]), 8), chains]), around(flame, 8)
