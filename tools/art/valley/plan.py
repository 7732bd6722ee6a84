"""The valley's plan, in metres as (x, z), with north at -z. The scenes in data/game/ stand on these places."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats
from tools.art.shapes import spline

SIZE = 384.0
HEIGHT = 100.0
"""Metres for the largest sample."""
WATER = 8.0

Point = tuple[float, float]


@dataclass(frozen=True)
class Site:
    """Level ground, which eases into the land around it over `skirt` metres."""

    at: Point
    radius: float
    level: float
    skirt: float = 12.0

    def distance(self, x: Floats, z: Floats) -> Floats:
        """From its rim; negative inside."""
        return np.asarray(np.hypot(x - self.at[0], z - self.at[1]) - self.radius)


GREEN = Site((0, 126), 25, 21.0, 46)
KNOLL = Site((-10, -16), 5, 15.5, 26)
ISLAND = Site((62, 10), 4.5, 9.6, 7)
SHELF = Site((66, -108), 6, 23.0, 12)
CRAG = Site((-52, -82), 7, 21.0, 5)
GLADE = Site((-84, 72), 6, 17.5, 18)
BEACONS = (KNOLL, ISLAND, SHELF, CRAG, GLADE)

GULLY_MOUTH = Site((62, -66), 9, 12.0, 14)
WALL_FOOT = Site((-50, -65), 8, 12.0, 14)
WALL_Z = -71.0
"""The crag's south face rises within the metre north of this line."""

STACK = Site((-86, -83), 4.6, 21.0)
"""A pillar of rock that holds the crag's beacon. It is a model, and no part of the heightmap."""
FIRES = (KNOLL, ISLAND, SHELF, STACK, GLADE)
"""Where the beacons stand. `BEACONS` is the level ground that leads to each."""
CLEARINGS = (
    ((-52, -82), (-68, -83), (-86, -83)),
    ((-86, -83), (-86, -72), (-83, -60), (-81, -46), (-81, -31)),
    ((30, -49), (22, -51), (12, -52)),
)
"""Lines near which no tree or boulder stands: under the rope bridge, and among the mushrooms."""

LAKE = ((58, 14), (44, 40))
"""Its middle, and its half widths."""
WOOD = ((-86, 16), (32, 52))

FLOOR = (  # x, z, radius: the discs whose union is the land inside the crags
    (0, 122, 42), (0, 64, 56), (-6, 0, 72), (60, 14, 60), (58, -48, 40), (66, -100, 38),
    (4, -70, 42), (-52, -76, 46), (-82, -24, 42), (-86, 22, 42), (-78, 68, 38), (-42, 98, 32),
)  # fmt: skip

ROAD = ((0, 118), (0, 100), (-1.5, 76), (-4, 48), (-7, 18), (-10, -16))
TRAILS = (
    ((-10, -16), (0, -12), (10, -2), (19, 5)),
    ((56, 9), (62, 10), (62, 4)),
    ((62, -24), (58, -38), (61, -52), (62, -64), (62, -78), (62, -92), (66, -108)),
    ((61, -54), (40, -50), (16, -56), (-10, -52), (-34, -56), (-46, -62), (-50, -70)),
    ((-10, -16), (-13, -34), (-10, -52)),
    ((-48, -63), (-62, -54), (-76, -38), (-88, -18), (-80, 2), (-92, 24), (-82, 46), (-84, 72)),
    ((-84, 72), (-66, 84), (-46, 96), (-28, 112), (-10, 123)),
)
FORDS = (((19, 5), (38, 7), (56, 9)), ((62, 4), (62, -10), (62, -24)))
"""The ways across the lake."""


def grid(samples: int, corners: bool = True) -> tuple[Floats, Floats]:
    """x and z of each sample: a heightmap's reach the corners, and a picture's are the middles of its pixels."""
    line = np.linspace(-0.5, 0.5, samples) if corners else (np.arange(samples) + 0.5) / samples - 0.5
    x, z = np.meshgrid(line * SIZE, line * SIZE)
    return x, z


def distance_to(ways: tuple[tuple[Point, ...], ...], x: Floats, z: Floats, limit: float = 40.0) -> Floats:
    from scipy.spatial import KDTree

    points = np.vstack([spline(way, 60 * len(way)) for way in ways])
    return np.asarray(np.minimum(KDTree(points).query(np.stack([x, z], -1), distance_upper_bound=limit)[0], limit))


def within(ellipse: tuple[Point, Point], x: Floats, z: Floats) -> Floats:
    """0 in the middle and 1 on the rim."""
    (middle_x, middle_z), (half_x, half_z) = ellipse
    return np.asarray(np.hypot((x - middle_x) / half_x, (z - middle_z) / half_z))
