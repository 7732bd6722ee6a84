"""Things at the water's edge."""

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.mesh import Mesh, join, pair
from tools.art.props.kit import beam, block, varied, weathered, yawed
from tools.art.props.wild import blade, lit_from_above
from tools.art.scenery import GOLDEN_ANGLE
from tools.art.shapes import lathe, loft, mix, tube, vectors

DECK = 0.5


def jetty(seed: int = 17) -> Mesh:
    """It runs 6 m along +Z from its origin, on piles that go 2 m down."""
    rng = np.random.default_rng(seed)
    planks = [
        block((0, 0, 0), (rng.uniform(1.6, 1.78), 0.06, 0.27), varied(rng, palette.DRIFTWOOD, 0.24)).placed(
            (rng.uniform(-0.04, 0.04), DECK - 0.03, z), yawed(rng.uniform(-1.5, 1.5))
        )
        for z in np.linspace(0.15, 5.85, 20)
    ]
    piles = [
        _pile(rng).placed((x, 0, z), rotations.from_euler(rng.uniform(-2.5, 2.5, 3)))
        for x in (-0.86, 0.86)
        for z in (0.4, 3.1, 5.75)
    ]
    bearers = pair(beam((0.68, DECK - 0.15, 0), (0.68, DECK - 0.15, 6), (0.14, 0.18), palette.OAK))
    return weathered([*planks, *piles, bearers], reach=0.25, damp=0.3)


def _pile(rng: np.random.Generator) -> Mesh:
    wood, top = varied(rng, palette.OAK * 1.3), rng.uniform(1.0, 1.2)
    profile = [
        (-2, 0.12),
        (0.3, 0.11),
        (0.72, 0.105),
        (0.73, 0.13),
        (0.84, 0.13),
        (0.85, 0.105),
        (top, 0.1),
        (top + 0.03, 0.07),
    ]
    return lathe(profile, [wood, wood, palette.SAND, palette.SAND, palette.SAND, wood, wood * 1.8], 6).faceted()


def boat() -> Mesh:
    """A clinker-built rowing boat with its bow toward +Z. The origin is on its waterline, and its floor is above."""
    paint, wood = palette.TEAL, palette.DRIFTWOOD
    strakes = [  # from the keel out and up, then back down inside: share of the beam, of the height, and colour
        (0.01, 0, palette.ROWAN * 0.6),
        (0.62, 0.2, palette.ROWAN * 0.6),
        (0.8, 0.46, paint * 0.4),
        (0.85, 0.45, paint),
        (0.92, 0.72, paint * 0.4),
        (0.97, 0.71, palette.FLEECE),
        (1.0, 0.93, palette.OAK),
        (1.05, 0.93, palette.OAK),
        (1.04, 1.0, palette.OAK * 1.4),
        (0.91, 1.0, wood),
        (0.8, 0.68, wood * 0.75),
        (0.66, 0.42, wood * 0.55),
        (0.01, 0.4, wood * 0.55),
    ]
    wide, high, colors = (np.array(column) for column in zip(*strakes, strict=True))
    along = np.sin(np.linspace(-1.45, 1.45, 11))[:, None] / np.sin(1.45)
    shell = loft(_planking(along, wide, high), np.broadcast_to(colors.repeat(2, axis=0), (10, 2 * len(wide), 3)))
    stems = [
        tube(_planking(np.full((1, 1), end), np.zeros(4), np.array([0, 0.5, 1, 1.3]))[0], [0.05] * 4, palette.OAK, 4)
        for end in (-1, 1)
    ]
    thwarts = [
        block((0, 0.27, z), (width, 0.04, 0.26), wood * 1.2) for z, width in ((-0.8, 0.84), (0, 1.1), (0.8, 0.84))
    ]
    oar = tube(
        vectors(0, 0, (-1, 0.55, 0.7, 1.15)),
        [(0.022, 0.022), (0.022, 0.022), (0.07, 0.015), (0.08, 0.012)],
        palette.SAND,
        4,
    )
    oars = [
        oar.placed((x, 0.33, -0.1), rotations.from_euler((-pitch, yaw, 0)))
        for x, pitch, yaw in ((0.22, 1, -6), (-0.3, 9, -24))
    ]
    return weathered([pair(shell.faceted()), *stems, *thwarts, *oars], reach=0.25, damp=-0.05)


def _planking(along: Floats, wide: Floats, high: Floats) -> Floats:
    """Points on the hull, `along` from -1 at the stern to 1 at the bow."""
    keel, sheer = -0.2 + 0.1 * along**4, 0.4 + 0.2 * along**2 + 0.05 * along
    return vectors(
        wide * (0.63 * (1 - np.abs(along) ** 2.4) + 0.02),
        keel + high * (sheer - keel),
        along * (1.4 + 0.32 * high**0.7),
    )


def reeds(seed: int = 18) -> Mesh:
    """A clump of long leaves and a few bulrushes."""
    rng = np.random.default_rng(seed)
    leaves = [
        blade(
            rng.uniform(0.9, 1.45),
            0.04,
            0.12 + 0.035 * index,
            1.3 * mix(palette.LEAF, palette.AUTUMN, rng.uniform(0.1, 0.8)),
        )
        .placed((0, 0, 0.05 + 0.02 * index))
        .placed(turn=rotations.about((0, 1, 0), index * GOLDEN_ANGLE))
        for index in range(11)
    ]
    profile = [(-0.3, 0.014), (1.2, 0.009), (1.23, 0.036), (1.45, 0.032), (1.47, 0.007), (1.6, 0.002)]
    rush = lathe(profile, [palette.STRAW, palette.LEATHER, palette.LEATHER, palette.LEATHER, palette.STRAW], 3)
    rushes = [
        rush.placed((0, 0, 0), rotations.from_euler((6 + 3 * index, 130 * index, 0)), 1.05 - 0.1 * index)
        for index in range(3)
    ]
    return lit_from_above(join([*leaves, *rushes]))
