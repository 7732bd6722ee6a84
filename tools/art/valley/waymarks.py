"""Paper lanterns on sticks along the trails and across the lake, so close that the next always shows in the mist."""

import numpy as np

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.gltf import Material, Part
from tools.art.mesh import join
from tools.art.props.kit import yawed
from tools.art.shapes import lathe, spline, tube
from tools.art.valley import plan
from tools.art.valley.ground import heights

SPACING = 9.0
ASIDE = 2.5
"""Metres from the middle of the way."""
_PAPER = Material("glow", emissive=tuple(palette.FLAME * (1, 0.68, 0.3)))


def waymarks() -> list[Part]:
    """Two parts to a way, so that those out of view are not drawn."""
    stick = tube([(0, -1.2, 0), (0, 1.6, -0.06), (0, 1.98, 0.42)], (0.055, 0.035, 0.015), palette.DRIFTWOOD, 3)
    frame = join(
        lathe(profile, palette.PEAT, 4) for profile in ([(1.74, 0.17), (1.93, 0.005)], [(1.4, 0.02), (1.48, 0.11)])
    ).placed((0, 0, 0.38))
    paper = lathe([(1.48, 0.09), (1.74, 0.125)], palette.FLAME * 0.5, 4).faceted().welded().placed((0, 0, 0.38))
    parts = []
    for number, marks in enumerate(stations()):
        for mesh, material in (join([stick, frame]), Material()), (paper, _PAPER):
            copies = join(mesh.placed(mark[:3], yawed(mark[3])) for mark in marks)
            parts.append(Part(f"{material.name}_{number}", copies, material))
    return parts


def stations() -> list[Floats]:
    """For each way, rows of x, y, z and the yaw at which a mark leans over it. They take its sides in turn."""
    from scipy.ndimage import map_coordinates

    ways = []
    for way in (*plan.TRAILS, *plan.FORDS):
        line = spline(way, 400)
        along = np.cumsum([0, *np.linalg.norm(np.diff(line, axis=0), axis=1)])
        picked = np.searchsorted(along, np.arange(0.6 * SPACING, along[-1] - 1, SPACING))
        heading = np.gradient(line, along, axis=0)[picked]
        outward = heading[:, ::-1] * (1, -1) * (-1) ** np.arange(len(picked))[:, None]
        x, z = (line[picked] + (2 if way in plan.FORDS else 1) * ASIDE * outward).T
        y = np.maximum(map_coordinates(heights(), np.array([z, x]) + plan.SIZE / 2, order=1), plan.WATER)
        is_free = np.min([site.distance(x, z) + site.radius for site in (*plan.BEACONS, plan.WALL_FOOT)], axis=0) > 7
        is_free &= (plan.GREEN.distance(x, z) > 0) & (np.hypot(x - plan.GULLY_MOUTH.at[0], (z + 84) / 4) > 4.5)
        ways.append(np.column_stack([x, y, z, np.degrees(np.arctan2(*-outward.T))])[is_free])
    return [marks for marks in ways if len(marks)]
