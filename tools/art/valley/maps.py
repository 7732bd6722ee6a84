"""Pictures over the whole valley: what covers the ground, and what grows on it."""

import numpy as np

from engine.core.arrays import Floats
from tools.art.noise import fractal
from tools.art.shapes import ramp
from tools.art.valley import plan
from tools.art.valley.ground import heights

SPLAT_PIXELS = 768
MASK_PIXELS = 384
PLAZA_RADIUS = 13.5


def splat(seed: int = 3) -> Floats:
    """The shares of paving, bare earth and dry meadow. Each further layer would slow software rasterisers."""
    from scipy.ndimage import map_coordinates

    rng = np.random.default_rng(seed)
    x, z = plan.grid(SPLAT_PIXELS, corners=False)
    fray, patches = fractal(rng, SPLAT_PIXELS, 7, 2), fractal(rng, SPLAT_PIXELS, 50, 4, gain=0.6)
    paved = _from_paving(x, z)
    paving = ramp(paved + 0.08 * fray, 0.35, -0.25)
    trodden = np.maximum(
        ramp(plan.distance_to(plan.TRAILS, x, z) + 0.2 * fray, 1.5, 0.5), ramp(paved + 0.25 * fray, 1, 0)
    )
    metres = map_coordinates(heights(), np.array([z, x]) + plan.SIZE / 2, order=1)
    earth = np.maximum(trodden, ramp(metres + 0.04 * fray, plan.WATER + 0.35, plan.WATER + 0.1)) * (1 - paving)
    dry = patches + 3 * ramp(metres, 30, 50) - 2 * ramp(plan.GREEN.distance(x, z), 20, 0)
    meadow = ramp(dry, 0.3, 1.0) * (1 - paving - earth)
    return _coarse(np.stack([paving, earth, meadow], axis=-1), 17)


def trees(seed: int = 5) -> Floats:
    """Where pines, birches and boulders stand, and the wood's close pines."""
    rng = np.random.default_rng(seed)
    x, z = plan.grid(MASK_PIXELS, corners=False)
    groves, thickets = fractal(rng, MASK_PIXELS, 40, 2), fractal(rng, MASK_PIXELS, 26, 2)
    sites = np.min([site.distance(x, z) for site in (*plan.BEACONS, plan.GULLY_MOUTH, plan.WALL_FOOT)], axis=0)
    gully = np.hypot(x - plan.GULLY_MOUTH.at[0], np.maximum(np.abs(z + 86) - 20, 0))
    free = (plan.distance_to(plan.TRAILS, x, z) > 3.4) & (_from_paving(x, z) > 3.5) & (sites > 5) & (gully > 7)
    free &= (plan.within(plan.LAKE, x, z) > 1.08) & (plan.GREEN.distance(x, z) > 6)
    free &= (plan.distance_to(plan.CLEARINGS, x, z) > 6) & (plan.STACK.distance(x, z) > 5)
    open_land = np.maximum(ramp(np.hypot((x - 14) / 62, (z - 20) / 96), 1.05, 0.8), ramp(sites, 16, 8))
    wood = ramp(plan.within(plan.WOOD, x, z), 1.1, 0.9)
    pines = ramp(groves, -0.5, 0.7) * (1 - open_land) * (1 - wood)
    birches = ramp(thickets, 0.7, 1.3) * (1 - wood) * ramp(np.hypot(x, z), 150, 120) * (sites > 13)
    boulders = 0.15 + 0.85 * ramp(thickets, -0.6, -1.4)
    return _coarse(np.stack([pines, birches, boulders, wood], axis=-1) * free[..., None], 15)


def plants(seed: int = 8) -> Floats:
    """Where grass, flowers and bushes grow: thickest along the ways, where they are seen."""
    rng = np.random.default_rng(seed)
    x, z = plan.grid(MASK_PIXELS, corners=False)
    clumps, drifts = fractal(rng, MASK_PIXELS, 6, 2), fractal(rng, MASK_PIXELS, 12, 2)
    bare = np.minimum(_from_paving(x, z), plan.distance_to(plan.TRAILS, x, z) - 0.8)
    near = ramp(bare, 0.3, 1.2) * ramp(bare, 38, 4)
    grass = near * ramp(clumps, -1.2, 0.8)
    flowers = near * ramp(bare, 14, 3) * ramp(drifts, 0.4, 1.2) * (plan.within(plan.WOOD, x, z) > 1)
    bushes = near * ramp(bare, 2, 3.5) * ramp(drifts, -0.7, -1.4) * (plan.GREEN.distance(x, z) > 0)
    return _coarse(np.stack([grass, flowers, bushes], axis=-1), 15)


def _coarse(shares: Floats, steps: int) -> Floats:
    """Few levels make a small file."""
    return np.asarray(np.round(shares * steps) / steps)


def _from_paving(x: Floats, z: Floats) -> Floats:
    """Metres from the road, the village square and the ring around each beacon."""
    rings = [site.distance(x, z) + site.radius - 3.4 for site in plan.BEACONS]
    plaza = plan.GREEN.distance(x, z) + plan.GREEN.radius - PLAZA_RADIUS
    return np.asarray(np.min([plan.distance_to((plan.ROAD,), x, z, 44) - 2.1, plaza, *rings], axis=0))
