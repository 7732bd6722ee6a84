"""Things that move in play: what is pushed, floated, rolled, swung and bounced on."""

from itertools import pairwise, product

import numpy as np

from tools.art import palette
from tools.art.mesh import Mesh, join, pair
from tools.art.props.kit import around, beam, block, varied
from tools.art.scenery import lump
from tools.art.shapes import ball, lathe, mix, ramp, tube, vectors

_ROPE = palette.THATCH * 1.2


def crate(seed: int = 32) -> Mesh:
    """A cube of 0.7 m about its origin."""
    rng = np.random.default_rng(seed)
    boards = [
        block((0, (low + high) / 2, 0), (0.64, high - low, 0.64), varied(rng, palette.TAN, 0.25))
        for low, high in pairwise(np.linspace(-0.33, 0.33, 5))
    ]
    side = [block((0, y, 0.31), (0.54, 0.08, 0.08), palette.DRIFTWOOD) for y in (-0.31, 0.31)]
    side.append(block((0.31, 0, 0.31), (0.08, 0.7, 0.08), palette.DRIFTWOOD * 0.8))
    side.append(beam((-0.28, -0.28, 0.32), (0.28, 0.28, 0.32), (0.04, 0.08), palette.DRIFTWOOD))
    return join([*boards, around(join(side), 4)]).welded()


def raft(seed: int = 33) -> Mesh:
    """Logs along Z, whose tops are at y = 0.15, and a mast with a yard at the bow."""
    rng = np.random.default_rng(seed)
    pieces = [
        tube(vectors(x, 0, rng.uniform(1.3, 1.45, 2) * (-1, 1)), (0.17, 0.16), varied(rng, palette.DRIFTWOOD, 0.25), 6)
        for x in np.linspace(-1.15, 1.15, 8)
    ]
    pieces += [block((0, 0.13, z), (2.7, 0.08, 0.14), palette.OAK) for z in (-1.1, 1.1)]
    pieces.append(beam((0, 0, 1.1), (0, 4.4, 1.1), 0.1, palette.OAK))
    pieces.append(beam((-0.9, 4.2, 1.18), (0.9, 4.2, 1.18), 0.06, palette.OAK))
    return join(pieces).faceted().welded()


def boulder(seed: int = 34) -> Mesh:
    """Nearly a ball, of radius 0.6."""
    rng = np.random.default_rng(seed)
    stone = lump(rng, 34, 0.08).placed(scale=0.62).faceted()
    return stone.painted(mix(palette.STONE, palette.LIMEWASH, rng.random(len(stone.faces)).repeat(3))).welded()


def span(seed: int = 35) -> Mesh:
    """A metre of rope bridge along X: three slats, and the ropes under and beside them."""
    rng = np.random.default_rng(seed)
    slats = [
        block((x, 0, rng.normal(0, 0.03)), (0.29, 0.08, 1.6), varied(rng, palette.DRIFTWOOD, 0.3))
        for x in (-1 / 3, 0, 1 / 3)
    ]
    ropes = [beam((-0.53, y, z), (0.53, y, z), 0.045, _ROPE) for y, z in product((-0.06, 0.95), (-0.76, 0.76))]
    ropes += [beam((0, -0.06, z), (x, 0.95, z), 0.025, _ROPE) for x, z in product((-0.5, 0.5), (-0.76, 0.76))]
    return join([*slats, *ropes]).welded()


def landing(seed: int = 36) -> Mesh:
    """Where a bridge is made fast: a deck that runs 2 m back along -Z from its origin, with a post each side."""
    rng = np.random.default_rng(seed)
    planks = [block((0, -0.05, z), (1.9, 0.1, 0.32), varied(rng, palette.DRIFTWOOD)) for z in np.arange(-5.5, 0) / 3]
    frame = [
        beam((0.88, -1.2, -0.1), (0.88, 1.35, -0.1), 0.18, palette.OAK),
        beam((0.88, -2, -1.8), (0.88, -0.15, -0.1), 0.14, palette.OAK),
        beam((0.88, 1, -0.1), (0.88, -0.05, -1.9), 0.045, _ROPE),
    ]
    return join([*planks, pair(join(frame))]).welded()


def mushroom_cap(seed: int = 37) -> Mesh:
    """Closed, for a `soft_body`, with a radius of 1. Its origin is under its middle."""
    rng = np.random.default_rng(seed)
    heights, radii = (0, -0.04, 0.04, 0.18, 0.3, 0.38, 0.42), (0.2, 0.85, 1, 0.96, 0.78, 0.48, 0.12)
    red = mix(palette.ROWAN, palette.GORSE, (0.3, 0.1, 0, 0))
    cap = lathe(vectors(heights, radii), [palette.FLEECE * 0.7, palette.FLEECE, *red], 16)
    spots = []
    for number, radius in enumerate(np.linspace(0.25, 0.88, 13)):
        y, size = np.interp(radius, radii[:1:-1], heights[:1:-1]), rng.uniform(0.07, 0.12)
        at = radius * np.sin(2.4 * number), y - 0.015, radius * np.cos(2.4 * number)
        spots.append(ball((size, 0.05, size), palette.IVORY, 6).placed(at))
    return join([cap, *spots])


def mushroom_stem() -> Mesh:
    """It hangs from its origin, far enough for the tallest mushroom."""
    y = np.array([-1.6, -1, -0.5, -0.24, -0.22, -0.12, 0.05])
    stem = lathe(vectors(y, (0.42, 0.32, 0.24, 0.22, 0.33, 0.21, 0.24)), palette.FLEECE, 10)
    return stem.shaded(1 - 0.5 * ramp(stem.positions[:, 1], -0.3, -1.4))


def wisp() -> Mesh:
    """A drop with its tail in the air, for a shader to fray."""
    profile = [(-0.24, 0.04), (-0.18, 0.16), (-0.04, 0.24), (0.12, 0.21), (0.32, 0.12), (0.55, 0.05), (0.8, 0.005)]
    return lathe(profile, palette.IVORY, 10)
