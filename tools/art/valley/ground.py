"""The valley's heights: eroded fells behind a ring of crags, and a floor that is shaped for each task."""

from functools import cache

import numpy as np

from engine.core.arrays import Bools, Floats
from tools.art.noise import clouds, fractal
from tools.art.shapes import bump, ramp
from tools.art.terrain import eroded
from tools.art.valley import plan

SAMPLES = 385
"""One a metre."""
WADING_DEPTH = 0.85
_PEAKS = (  # x, z, radius, height. The north-west is left low, for the sun.
    (18, -172, 52, 62), (128, -140, 56, 66), (168, -30, 52, 54), (140, 100, 60, 58), (60, 178, 48, 48),
    (-70, 170, 52, 44), (-170, 90, 46, 30), (-176, 10, 36, 14), (-60, -176, 34, 26),
)  # fmt: skip


@cache
def heights(seed: int = 11) -> Floats:
    """Metres; rows run along +Z and columns along +X."""
    from scipy.ndimage import gaussian_filter, maximum_filter

    rng = np.random.default_rng(seed)
    x, z = plan.grid(SAMPLES)
    rough = _buttresses(rng)
    beyond = _beyond_floor(x, z) + 3.2 * fractal(rng, SAMPLES, 44, 2)
    land = _floor(rng, x, z, beyond)
    land = _with_shelf(land, x, z, rough)
    land = _with_crag(land, x, z, rough)
    # The crags' top is measured from the highest ground nearby, or the shelf would be a step up to it.
    brow = gaussian_filter(maximum_filter(land, 17), 5) + 8 + 2.2 * clouds(rng, SAMPLES, 30).clip(-1, 2)
    land += (brow - land) * _cliff(beyond + 1.3 * rough)
    return _without_pits((land + _fells(rng, x, z, beyond)).clip(0, plan.HEIGHT), beyond < -8)


def _without_pits(land: Floats, safe: Bools) -> Floats:
    """Fills each hollow until it drains to `safe` ground."""
    from scipy.ndimage import minimum_filter

    level = np.where(safe, land, np.inf)
    while ((lowered := np.maximum(land, minimum_filter(level, 3))) < level).any():
        level = np.minimum(level, lowered)
    return level


def _buttresses(rng: np.random.Generator) -> Floats:
    """Noise with creases in it. Added to the distance from a cliff's foot, it breaks the face into ribs and clefts."""
    ribs = np.abs(clouds(rng, SAMPLES, 15)) + 0.45 * np.abs(clouds(rng, SAMPLES, 6))
    return np.asarray((ribs - ribs.mean()) / ribs.std()).clip(max=2)


def _cliff(field: Floats, width: float = 4.5) -> Floats:
    """From 0 to 1 within `width` metres of where the field turns positive, so that no noise leaves a ramp."""
    from scipy.ndimage import distance_transform_edt, zoom

    depth = distance_transform_edt(zoom(field, (3 * SAMPLES - 2) / SAMPLES, order=1) > 0)[::3, ::3] / 3
    return ramp(depth, 0, width)


def _beyond_floor(x: Floats, z: Floats) -> Floats:
    """Metres outside a smooth union of the floor's discs."""
    distances = np.array([np.hypot(x - px, z - pz) - radius for px, pz, radius in plan.FLOOR])
    return np.asarray(-5 * np.log(np.exp(-distances / 5).sum(axis=0)))


def _floor(rng: np.random.Generator, x: Floats, z: Floats, beyond: Floats) -> Floats:
    from scipy.ndimage import gaussian_filter

    knolls = 0.9 * fractal(rng, SAMPLES, 44, 3, gain=0.35)
    land = np.maximum(10.6 + knolls, plan.WATER + 0.9) + 5 * ramp(beyond, -26, 4)
    for site in plan.GREEN, plan.KNOLL, plan.GLADE:
        land = _levelled(land, site, x, z)
    ways = plan.distance_to((plan.ROAD, *plan.TRAILS), x, z)
    land += (gaussian_filter(land, 4) - land) * ramp(ways, 9, 2)
    shore = plan.within(plan.LAKE, x, z) + 0.045 * fractal(rng, SAMPLES, 34, 2)
    land += (np.interp(shore, (0.8, 1, 1.3), (-WADING_DEPTH, 0, 1.6)) + plan.WATER - land) * ramp(shore, 1.4, 1.02)
    for site in plan.ISLAND, plan.GULLY_MOUTH, plan.WALL_FOOT:
        land = _levelled(land, site, x, z)
    return land


def _levelled(land: Floats, site: plan.Site, x: Floats, z: Floats) -> Floats:
    return np.asarray(land + (site.level - land) * ramp(site.distance(x, z), site.skirt, 0))


def _with_shelf(land: Floats, x: Floats, z: Floats, rough: Floats) -> Floats:
    """A shelf with cliffs all round, and one gully that climbs into it from the south."""
    mouth_x, mouth_z = plan.GULLY_MOUTH.at
    aside = np.abs(x - mouth_x)
    inside = 46 - np.hypot(0.9 * (x - 66), z + 112) + 1.3 * rough * ramp(aside, 4, 12)
    top = _levelled(21.5 + 0.25 * rough, plan.SHELF, x, z)
    shelf = land + (np.maximum(top, land + 6) - land) * _cliff(inside, 3.5) * ramp(inside, 30, 12)
    shelf += (top - land) * ramp(inside, 12, 30)
    bed = np.interp(z, (-102, -80), (plan.SHELF.level, plan.GULLY_MOUTH.level))
    cut = ramp(aside + 0.25 * rough, 5.2, 2.2) * ramp(z, -104, -100) * ramp(z, mouth_z + 4, mouth_z)
    return np.asarray(shelf + (bed - shelf) * cut)


def _with_crag(land: Floats, x: Floats, z: Floats, rough: Floats) -> Floats:
    """A tower of rock with one flat face."""
    face = ramp(np.abs(x - plan.WALL_FOOT.at[0]), 11, 6)
    inside = 21 - np.hypot(0.9 * (x + 52), z + 84) + 1.2 * rough * (1 - face)
    rise = np.minimum(_cliff(inside), ramp(z, plan.WALL_Z + (1 - face) * (3 + rough), plan.WALL_Z - 1))
    top = plan.CRAG.level + 0.2 * rough * (1 - face)
    return np.asarray(land + (top - land) * rise)


def _fells(rng: np.random.Generator, x: Floats, z: Floats, beyond: Floats) -> Floats:
    peaks = np.linalg.norm([high * bump(np.hypot(x - px, z - pz), 0, wide) for px, pz, wide, high in _PEAKS], 3, axis=0)
    ridges = np.sum([-np.abs(clouds(rng, SAMPLES, 64 / 2**octave)) / 2**octave for octave in range(4)], axis=0)
    upland = (peaks + 5) * (1.22 + 0.15 * ridges) * ramp(beyond, -6, 52)
    fells = eroded(upland, 16).clip(0)
    fells += 1.1 * np.sin((fells + 4 * fractal(rng, SAMPLES, 26, 3)) * 0.62) * ramp(fells, 4, 16)  # ledges
    return np.asarray(fells * ramp(beyond, 2, 14))
