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
_TEMPLE = [([(66, 40, 0.004), (72, 10, 0.011), (68, -23, -0.001)], 0.025)]
_NAPE = [
    ([(100, 25, -0.002), (108, -3, 0.018), (112, -31, 0.024)], 0.031),
    ([(124, 18, -0.002), (129, -12, 0.02), (135, -41, 0.03)], 0.036),
    ([(152, 12, -0.002), (155, -16, 0.02), (159, -44, 0.028)], 0.037),
]
_TAIL = [([(180, 10, -0.002), (180, -18, 0.021), (183, -48, 0.032)], 0.036)]
_HAT_TILT = rotations.from_euler((-19, 0, 3))
_HAT_SEAT = skull.CENTER + np.array([0, 0.052, -0.012])


def hair(build: Build) -> list[Mesh]:
    left = {"tousled": _TEMPLE + _NAPE, "bun": _TEMPLE, "bald": _TEMPLE + _NAPE}[build.hair]
    locks = left + [(list(path * MIRROR), width) for path, width in left] + (_TAIL if build.hair != "bun" else [])
    if build.hair != "bald":
        locks += _FRINGE
    parts = [] if build.crowd else [_lock(build, np.array(path), width) for path, width in locks]
    if build.hair != "bald":
        parts.append(_mop(build) if build.crowd else _scalp(build))
    if build.hair == "bun":
        parts.append(
            ball(0.058, build.colors.hair, build.sides(10)).placed(skull.point((180, -5 if build.hat else 40, 0.04)))
        )
    if build.hat:
        hat = _bobble_hat(build) if build.hat == "bobble" else _brimmed_hat(build)
        parts.append(hat.placed(_HAT_SEAT, _HAT_TILT))
    return [part.bound("head") for part in parts]


def beard(build: Build, moved: Callable[[Floats], Floats]) -> Mesh:
    """From ear to ear under the mouth, with a moustache. `moved` carries spots as the expression does."""
    around = np.linspace(-80, 80, 7 if build.crowd else 17)
    top = np.interp(np.abs(around), (0, 12, 30, 55, 80), (-42, -41, -33, -24, -2))
    bottom = np.interp(np.abs(around), (0, 50, 80), (-53, -51, -32))
    length = np.interp(np.abs(around), (0, 30, 80), (0.085, 0.058, 0.008)) * (1 - 0.2 * (np.arange(len(around)) % 2))
    ups = vectors(top, top - 4, (top + bottom) / 2, bottom, bottom - 12)
    lifts = vectors(-0.002, 0.008, 0.01 + 0.3 * length, length, -0.005)
    spots = vectors(around[:, None], ups, lifts)
    whiskers = loft(skull.point(moved(spots)), build.colors.hair)
    whiskers = whiskers.shaded(np.repeat(1 - 0.2 * (np.arange(len(around)) % 2), spots.shape[1]))
    half = np.array([(0, -22.5, 0.006), (16, -24.5, 0.012), (32, -35, 0.02)])
    return join([whiskers, *(_lock(build, moved(path), 0.019) for path in (half, half * MIRROR))])


def _lock(build: Build, path: Floats, width: float) -> Mesh:
    """A leaf-shaped hank that lies on the skull, lighter where it swells."""
    spots = spline(path, 3 if build.crowd else 5)
    points, outward = skull.point(spots), skull.normal(spots)
    swell = np.interp(np.linspace(0, 1, len(spots)), (0, 0.3, 0.5, 0.75, 1), (0.7, 1, 1, 0.7, 0.06))
    lock = tube(points, np.outer(swell, (0.42 * width, width)), build.colors.hair, 4, across=outward)
    return lock.shaded(0.75 + 0.5 * np.repeat(swell, 4) * np.tile((1, 0.3, 0, 0.3), len(spots)))


def _scalp(build: Build) -> Mesh:
    around = np.degrees(turns(16))
    hairline = np.interp(np.minimum(around, 360 - around), (0, 45, 68, 92, 112, 180), (42, 32, 5, 3, -28, -42))
    rows = [(0, -0.003), (0.1, 0.01), (0.45, 0.013)] + ([] if build.hat else [(0.72, 0.014), (0.96, 0.013)])
    rings = [vectors(around, hairline + (90 - hairline) * t, lift) for t, lift in rows]
    return loft(skull.point(rings), build.colors.hair * 0.8)


def _mop(build: Build) -> Mesh:
    """A whole head of hair in one piece, with a notched fringe."""
    around = np.array([0, 18, 44, 70, 100, 140, 180, 220, 260, 290, 316, 340])
    hairline = np.array([20, 34, 20, -14, -16, -40, -34, -40, -16, -14, 22, 32])
    rows = [(0, 0.006), (0.36, 0.026)] + ([] if build.hat else [(0.74, 0.024)])
    rings = [
        vectors(around, hairline + (90 - hairline) * t, lift * (0.3 if build.hat and t else 1)) for t, lift in rows
    ]
    return loft(skull.point(rings), build.colors.hair).shaded(np.tile((0.75, 1), 6 * len(rows)))


def _bobble_hat(build: Build) -> Mesh:
    hat, wool, sides = build.colors.hat, build.colors.wool, 18
    if build.crowd:
        profile = [(-0.004, 0.156), (0.04, 0.154), (0.11, 0.11), (0.15, 0.015), (0.18, 0.05), (0.22, 0.02)]
        return lathe(profile, [hat * 0.72, hat, hat, wool, wool], 7)
    y = np.array([0.004, -0.004, 0.036, 0.04, 0.056, 0.078, 0.106, 0.128, 0.138])
    radius = np.array([0.125, 0.149, 0.15, 0.139, 0.136, 0.125, 0.098, 0.056, 0.015])
    rings = stack(vectors(y, radius, radius * 1.04, -0.025 * ramp(y, 0.05, 0.16)), sides)
    rings[5] = (rings[5] + np.roll(rings[5], 1, axis=0)) / 2  # half a step round, to make the zigzag even
    colors = np.tile(hat, (len(y) - 1, 2 * sides, 1))
    colors[:3] *= 0.72
    colors[1, np.arange(2 * sides) // 2 % 2 == 0] *= 0.8
    colors[4, ::2] = wool
    bobble = ball(0.042, wool, 9)
    return join([loft(rings, colors), bobble.placed((0, 0.158, -0.032), rotations.from_euler((-20, 0, 0)))])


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
    if build.crowd:
        return lathe([profile[i] for i in (0, 1, 3, 5)], felt, 8)
    return lathe(profile, [felt, felt, felt, palette.PEAT, felt, felt], build.sides(16))
