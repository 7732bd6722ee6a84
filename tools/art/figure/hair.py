"""Hair, beards and hats, laid out on the map of the skull."""

from collections.abc import Callable

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.figure import skull
from tools.art.figure.build import Build
from tools.art.mesh import MIRROR, Mesh, join
from tools.art.shapes import ball, lathe, loft, ramp, spline, stack, tube, turns, vectors

# A lock is three spots, from root to tip, and its half width in metres.
_FRINGE = [
    ([(22, 58, 0.004), (8, 39, 0.016), (-7, 21, 0.008)], 0.032),
    ([(2, 58, 0.004), (-19, 41, 0.015), (-35, 23, 0.009)], 0.031),
    ([(-28, 54, 0.004), (-45, 34, 0.014), (-54, 9, 0.007)], 0.027),
    ([(34, 56, 0.004), (30, 40, 0.015), (21, 24, 0.008)], 0.024),
    ([(42, 54, 0.004), (48, 34, 0.015), (53, 11, 0.008)], 0.026),
]
_TEMPLE = [([(66, 40, 0.004), (72, 10, 0.015), (68, -23, 0.006)], 0.025)]
_NAPE = [
    ([(100, 25, 0.004), (108, -3, 0.018), (112, -31, 0.024)], 0.031),
    ([(124, 18, 0.004), (129, -12, 0.02), (135, -41, 0.03)], 0.036),
    ([(152, 12, 0.004), (155, -16, 0.02), (159, -44, 0.028)], 0.037),
]
_TAIL = [([(180, 10, 0.004), (180, -18, 0.021), (183, -48, 0.032)], 0.036)]
_HAT_TILT = rotations.from_euler((-19, 0, 3))
_HAT_SEAT = skull.CENTRE + np.array([0, 0.052, -0.012])


def hair(build: Build) -> Mesh:
    locks = {"tousled": _TEMPLE + _NAPE, "bun": _TEMPLE, "bald": _NAPE}[build.hair]
    locks = locks + [(list(path * MIRROR), width) for path, width in locks] + (_TAIL if build.hair != "bun" else [])
    parts = [_lock(build, np.array(path), width) for path, width in locks + (_FRINGE if build.hair != "bald" else [])]
    if build.hair != "bald":
        parts.append(_scalp(build))
    if build.hair == "bun":
        parts.append(
            ball(0.058, build.colors.hair, build.sides(10)).placed(skull.point((180, -5 if build.hat else 40, 0.04)))
        )
    if build.hat:
        hat = _bobble_hat(build) if build.hat == "bobble" else _brimmed_hat(build)
        parts.append(hat.placed(_HAT_SEAT, _HAT_TILT))
    return join(parts).bound("head")


def beard(build: Build, moved: Callable[[Floats], Floats]) -> Mesh:
    """With a moustache. `moved` carries spots as the expression does."""
    half = [
        ([(1, -24, 0.004), (12, -26, 0.008), (27, -33, 0.008)], 0.012),
        ([(74, -12, 0), (60, -34, 0.008), (44, -54, 0.025)], 0.026),
        ([(46, -30, -0.004), (34, -48, 0.018), (20, -60, 0.06)], 0.032),
    ]
    locks = [*half, *((list(path * MIRROR), width) for path, width in half)]
    locks.append(([(0, -42, -0.002), (0, -52, 0.028), (0, -60, 0.085)], 0.04))
    return join(_lock(build, moved(np.array(path, float)), width) for path, width in locks)


def _lock(build: Build, path: Floats, width: float) -> Mesh:
    """A leaf-shaped hank that lies on the skull, lighter where it swells."""
    spots = spline(path, 3 if build.crowd else 5)
    points, outward = skull.point(spots), skull.normal(spots)
    swell = np.interp(np.linspace(0, 1, len(spots)), (0, 0.3, 0.5, 0.75, 1), (0.7, 1, 1, 0.7, 0.06))
    lock = tube(points, np.outer(swell, (0.42 * width, width)), build.colors.hair, 4, across=outward)
    return lock.shaded(0.75 + 0.5 * np.repeat(swell, 4) * np.tile((1, 0.3, 0, 0.3), len(spots)))


def _scalp(build: Build) -> Mesh:
    around = np.degrees(turns(build.sides(16)))
    hairline = np.interp(np.minimum(around, 360 - around), (0, 45, 68, 92, 112, 180), (42, 32, 5, 3, -28, -42))
    rows = [(0, -0.003), (0.08, 0.009), (0.3, 0.011), (0.55, 0.011)] + (
        [] if build.hat else [(0.78, 0.013), (0.96, 0.013)]
    )
    rings = [vectors(around, hairline + (90 - hairline) * t, lift) for t, lift in rows]
    return loft(skull.point(rings), build.colors.hair * 0.8)


def _bobble_hat(build: Build) -> Mesh:
    hat, wool, sides = build.colors.hat, build.colors.wool, build.sides(20)
    y = np.array([0.004, -0.004, 0.036, 0.04, 0.056, 0.078, 0.106, 0.128, 0.138])
    radius = np.array([0.125, 0.149, 0.15, 0.139, 0.136, 0.125, 0.098, 0.056, 0.015])
    rings = stack(vectors(y, radius, radius * 1.04, -0.025 * ramp(y, 0.05, 0.16)), sides)
    rings[5] = (rings[5] + np.roll(rings[5], 1, axis=0)) / 2  # half a step round, to make the zigzag even
    colors = np.tile(hat, (len(y) - 1, 2 * sides, 1))
    colors[:3] *= 0.72
    colors[1, np.arange(2 * sides) // 2 % 2 == 0] *= 0.8
    colors[4, ::2] = wool
    bobble = ball(0.04, wool, build.sides(10))
    return join([loft(rings, colors), bobble.placed((0, 0.162, -0.034), rotations.from_euler((-20, 0, 0)))])


def _brimmed_hat(build: Build) -> Mesh:
    felt = build.colors.hat
    profile = [
        (0.012, 0.12),
        (-0.012, 0.235),
        (-0.002, 0.235),
        (0.02, 0.143),
        (0.05, 0.138),
        (0.125, 0.112),
        (0.145, 0.06),
    ]
    return lathe(profile, [felt, felt, felt, palette.PEAT, felt, felt], build.sides(16))
