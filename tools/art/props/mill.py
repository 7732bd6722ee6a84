"""A tower mill as a level: three dark floors, a flight of stairs round the wall of each, and a deck for a beacon.

Bearings are counted in sectors, anticlockwise from +Z as seen from above.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import gltf, palette
from tools.art.gltf import Node
from tools.art.mesh import Mesh, join
from tools.art.props import furniture
from tools.art.props.kit import around, beam, block, masonry, panel, two_sided, varied, yawed
from tools.art.shapes import lathe, loft, vectors

STOREY, SECTORS = 3.4, 32
WELL, INSIDE, THICK = 3.05, 4.6, 0.4
"""From the middle to the stairs' inner edge and to the wall; and through the wall."""
FLIGHTS, FLIGHT = (3, 30, 19), 11
"""The sector at which each starts, and how many it takes."""

_SIDES, _PARAPET = 16, 0.8
_WIDE = 2 * (INSIDE + THICK) * np.tan(np.pi / _SIDES)
_OPENINGS = {(0, 0): (0.75, 0, 2.5)} | dict.fromkeys(
    ((0, 11), (1, 0), (1, 9), (1, 12), (2, 6), (2, 15)), (0.22, 1.3, 2.3)
)
"""By storey and side: half the width, the bottom and the top."""
_LOOSE = {"solid": False}


def mill(seed: int = 31) -> bytes:
    rng = np.random.default_rng(seed)
    sides = [_side(rng, storey, side) for storey in range(3) for side in range(_SIDES)]
    walls, timbers, stones = ([piece for side in sides for piece in side[kind]] for kind in range(3))
    nodes = [
        Node("Walls", join([*walls, _parapet()]).welded()),
        Node("Facing", join(timbers).welded(), properties=_LOOSE),
        Node("Masonry", join(stones).welded(), properties=_LOOSE | {"material.casts_shadows": False}),
        Node("Floors", join(_floors(rng)).welded()),
        Node("Stairs", join(_stairs(rng)).welded()),
        Node("Rails", join(_rails()).welded(), properties={"collider.layer": "rails"}),
        Node("Stores", join(_stores(rng)).welded(), properties={"collider.layer": "rails"}),
        Node("Wheel", _wheel(), (0, STOREY - 0.75, 0), properties=_LOOSE),
        Node("Axle", beam((0, 0, -1), (0, 0, 0.2), 0.36, palette.OAK), _at(4, 5.8, 7.7), yawed(45), properties=_LOOSE),
        Node("Sails", _sails(), parent="Axle", properties=_LOOSE),
    ]
    times, turn = np.linspace(0, 24, 13), np.linspace(0, 2 * np.pi, 13)
    turning = {"Sails": rotations.about((0, 0, 1), turn), "Wheel": rotations.about((0, 1, 0), 2 * turn)}
    return gltf.encode_level(nodes, [gltf.Clip("turn", times, turning)])


def _at(sector: ArrayLike, radius: ArrayLike, y: ArrayLike) -> Floats:
    angle = np.multiply(sector, 2 * np.pi / SECTORS)
    return vectors(np.multiply(radius, np.sin(angle)), y, np.multiply(radius, np.cos(angle)))


def _slab(start: float, end: float, inner: float, outer: float, low: float, high: float, color: ArrayLike) -> Mesh:
    rings = [_at((start, end, end, start), (outer, outer, inner, inner), y) for y in (low, high)]
    return loft(rings, color).faceted()


def _side(rng: Generator, storey: int, side: int) -> list[list[Mesh]]:
    """What is solid of one side of one storey, its timbers, and the stones on both its faces."""
    half, bottom, top = _OPENINGS.get((storey, side), (0, 0, 0))
    edge, low = _WIDE / 2, 0 if storey else -1
    parts = [(-edge, -half, low, STOREY), (half, edge, low, STOREY), (-half, half, top, STOREY)]
    parts = [*parts, (-half, half, low, bottom - 0.02)] if half else [(-edge, edge, low, STOREY)]
    color = varied(rng, palette.LIMEWASH, 0.05) if storey else palette.STONE * 0.45
    solid = [block(((a + b) / 2, (c + d) / 2, 0), (b - a, d - c, THICK), color) for a, b, c, d in parts]
    facing = [block((0, STOREY - 0.14, 0.1), (_WIDE + 0.06, 0.26, THICK), palette.OAK)]
    stones = []
    if storey:
        facing.append(block((edge, STOREY / 2, 0), (0.2, STOREY, THICK + 0.14), palette.OAK))
    else:
        for a, b, c, d in parts:
            faces = (masonry(rng, b - a, c, d, 0.45).placed((0, 0, THICK / 2)) for _ in "ab")
            sides = [face.placed(turn=yawed(yaw)) for face, yaw in zip(faces, (0, 180), strict=True)]
            stones.append(join(sides).placed(((a + b) / 2, 0, 0)))
    if half:
        size = 0.12, top - bottom, THICK + 0.16
        facing += [block((x, (bottom + top) / 2, 0), size, palette.OAK) for x in (-half - 0.05, half + 0.05)]
        facing.append(block((0, top + 0.08, 0), (2 * half + 0.4, 0.2, THICK + 0.2), palette.OAK))
    at, turn = (0, storey * STOREY, INSIDE + THICK / 2), yawed(360 * side / _SIDES)
    return [[piece.placed(at).placed(turn=turn) for piece in pieces] for pieces in (solid, facing, stones)]


def _parapet() -> Mesh:
    y, z = 3 * STOREY, INSIDE + THICK / 2
    boards = block((0, y + _PARAPET / 2, z + 0.05), (_WIDE + 0.04, _PARAPET, THICK + 0.1), palette.ROWAN * 0.55)
    coping = block((0, y + _PARAPET, z + 0.05), (_WIDE + 0.1, 0.1, THICK + 0.3), palette.ROOF_SLATE)
    return around(join([boards, coping]), _SIDES)


def _floors(rng: Generator) -> Iterator[Mesh]:
    yield block((0, -0.5, INSIDE + THICK + 0.4), (2.4, 0.74, 1), palette.STONE)
    for sector in range(SECTORS):
        for inner, outer in pairwise((0.01, 1.6, WELL, INSIDE + 0.2)):
            yield _slab(sector, sector + 1, inner, outer, -0.6, 0, varied(rng, palette.SAND * 0.7))
        for storey, start in enumerate(FLIGHTS, 1):
            is_open = 2 <= (sector - start) % SECTORS < FLIGHT
            top, thick = storey * STOREY, 0.45 if storey == len(FLIGHTS) else 0.2
            outer = WELL if is_open else INSIDE + 0.2
            yield _slab(sector, sector + 1, 0.01, outer, top - thick, top, varied(rng, palette.DRIFTWOOD))


def _stairs(rng: Generator) -> Iterator[Mesh]:
    steps = 2 * FLIGHT
    for storey, start in enumerate(FLIGHTS):
        for step in range(steps):
            top, sector = STOREY * (storey + (step + 1) / steps), start + step / 2
            yield _slab(sector, sector + 0.5, WELL, INSIDE + 0.2, top - 0.24, top, varied(rng, palette.DRIFTWOOD))


def _rails() -> Iterator[Mesh]:
    """Up each flight and round its well. Their balusters are what the lantern throws on the walls."""
    for storey, start in enumerate(FLIGHTS):
        along = np.linspace(2, FLIGHT, 4)
        rising = _at(start + along, WELL + 0.05, STOREY * (storey + along / FLIGHT))
        rim = _at(start + np.array([2, *along]), [INSIDE, *[WELL - 0.08] * 4], STOREY * (storey + 1))
        yield from (furniture.railing(a, b) for a, b in (*pairwise(rising[:3]), *pairwise(rim)))


def _stores(rng: Generator) -> Iterator[Mesh]:
    yield lathe([(0, 0.26), (3 * STOREY - 0.4, 0.26)], palette.OAK, 8).faceted()
    yield lathe([(0, 1), (0.5, 1), (0.52, 0.85), (0.9, 0.85)], palette.STONE, 14).faceted().placed((0, STOREY, 0))
    sack = lathe([(0, 0.3), (0.15, 0.4), (0.6, 0.36), (0.82, 0.1), (0.95, 0.17)], palette.THATCH, 7)
    for storey, sectors in enumerate(((17, 18.1, 19.2, 22, 26, 27.1), (20, 21.1, 22.2, 25), (13, 14.1))):
        for number, sector in enumerate(sectors):
            piece = furniture.barrel(rng) if number % 3 == 2 else sack.shaded(rng.uniform(0.7, 1.1))
            yield piece.placed(_at(sector, INSIDE - 0.45, storey * STOREY))


def _wheel() -> Mesh:
    spoke, rim = beam((0, 0, 0), (0, 0, 1.7), 0.14, palette.OAK), block((0, 0, 1.7), (1.5, 0.2, 0.2), palette.OAK)
    return join([around(join([spoke, rim]), 8), around(block((0, 0, 1.95), (0.1, 0.1, 0.3), palette.DRIFTWOOD), 24)])


def _sails() -> Mesh:
    """In the plane z = 0."""
    pieces = [beam((0, 0, 0.1), (0, 4.8, 0.1), 0.16, palette.OAK), beam((1.2, 1, 0), (1.2, 4.7, 0), 0.07, palette.OAK)]
    pieces += [beam((-0.25, y, 0.05), (1.25, y, 0.05), 0.06, palette.OAK) for y in np.linspace(1, 4.7, 7)]
    pieces.append(two_sided(panel(vectors((0.1, 1.15, 1.15, 0.1), (1.6, 1.3, 4.6, 4.6), 0), palette.GORSE)))
    return join(join(pieces).placed(turn=rotations.about((0, 0, 1), arm * np.pi / 2)) for arm in range(4)).welded()
