"""The beacon: a tapering stone pillar under an iron fire basket, lit from a wick on its front."""

from itertools import pairwise

import numpy as np

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.mesh import Mesh, join
from tools.art.props.kit import around, beam, course, varied, weathered
from tools.art.shapes import lathe, spline, tube, turns, vectors

WICK = (0.0, 1.3, 0.72)


def beacon(seed: int = 11) -> Mesh:
    rng = np.random.default_rng(seed)
    return weathered([_pillar(rng), _basket(), _logs(rng), _wick()], reach=0.3, damp=0.7)


def _pillar(rng: np.random.Generator) -> Mesh:
    beds = np.linspace(0.3, 2.0, 7)
    radii = np.interp(beds, (0.3, 1.0, 1.8), (0.6, 0.49, 0.42))
    shaft = [course(rng, 8, low, high, radius, 0.2) for (low, high), radius in zip(pairwise(beds), radii, strict=False)]
    core = lathe([(0, 0.52), (1, 0.38), (2.1, 0.3)], palette.PEAT, 7)
    plinth = course(rng, 9, -0.4, 0.3, 0.84, 0.45, palette.SLATE * 1.5)
    cap = lathe([(2.0, 0.4), (2.1, 0.58), (2.2, 0.58), (2.25, 0.46)], palette.STONE * 1.2, 8).faceted()
    return join([core, plinth, *shaft, cap])


def _basket() -> Mesh:
    """Eight ribs that swell like a tulip and curl out at the tips, bound by two hoops."""
    curve = spline([(0, 2.24, 0.26), (0, 2.38, 0.2), (0, 2.56, 0.44), (0, 2.85, 0.52), (0, 3.08, 0.66)], 8)
    rib = tube(
        curve,
        np.outer(np.linspace(1, 0.75, 8) * [*[1] * 7, 0.1], (0.022, 0.045)),
        palette.IRON * 1.5,
        3,
        across=(0, -0.3, 1),
    )
    pan = lathe([(2.24, 0.14), (2.38, 0.17), (2.5, 0.37)], palette.IRON, 8).faceted()
    return join([around(rib, 8), pan, _hoop(2.62, 0.47, palette.IRON), _hoop(2.87, 0.535, palette.BRASS)])


def _hoop(y: float, radius: float, color: Floats) -> Mesh:
    ends = vectors(radius * np.sin(turns(8)[:2]), y, radius * np.cos(turns(8)[:2]))
    return around(beam(ends[0], ends[1], (0.03, 0.06), color), 8)


def _logs(rng: np.random.Generator) -> Mesh:
    logs = []
    for angle in turns(5):
        foot, top = (
            vectors(r * np.sin(angle + lean), y, r * np.cos(angle + lean))
            for r, y, lean in ((0.3, 2.5, 0), (0.1, 2.92, 1))
        )
        logs.append(tube([foot, top], (0.07, 0.055), varied(rng, palette.BARK), 5).faceted())
    return join(logs)


def _wick() -> Mesh:
    """A brass oil cup on a bracket, and the pipe that climbs from it to the basket."""
    x, y, z = WICK
    cup = lathe([(-0.2, 0.03), (-0.16, 0.035), (-0.09, 0.11), (-0.06, 0.12)], palette.BRASS, 8).faceted()
    wick = lathe([(-0.07, 0.022), (-0.015, 0.018), (0, 0.008)], [palette.FLEECE, palette.PEAT], 5)
    arms = [beam((x, y - drop, 0.4), (x, y - 0.2, z + 0.03), 0.04, palette.IRON) for drop in (0.2, 0.55)]
    way = [(0, y - 0.09, z - 0.06), (0, 1.22, 0.48), (0, 1.95, 0.43), (0, 2.08, 0.59), (0, 2.22, 0.59), (0, 2.5, 0.36)]
    return join([join([cup, wick]).placed(WICK), *arms, tube(way, [0.02] * len(way), palette.BRASS * 0.6, 4)])
