"""What the trunk wears: coat, scarf and pack."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.figure.build import Build
from tools.art.mesh import Mesh, join, pair
from tools.art.shapes import chain, lathe, loft, ramp, spline, stack, tube, turns, vectors

_CUT = np.array(  # the coat: y, half width, half depth, z
    [
        (0.45, 0.245, 0.225, 0),
        (0.72, 0.204, 0.158, 0),
        (0.84, 0.18, 0.135, 0),
        (0.955, 0.146, 0.11, 0.002),
        (0.995, 0.145, 0.11, 0.004),
        (1.03, 0.155, 0.12, 0.005),
        (1.14, 0.16, 0.124, 0.006),
        (1.22, 0.158, 0.11, 0),
        (1.275, 0.13, 0.085, -0.004),
        (1.315, 0.06, 0.055, -0.005),
    ]
)
_ALONG_X = rotations.from_euler((0, 0, 90))


def trunk(build: Build) -> Mesh:
    worn = [_coat(build)]
    if not build.crowd:
        worn += [_fastenings(build), pair(_pocket(build))]
    if build.pack and not build.crowd:
        worn.append(pair(_strap(build)))
    if build.scarf:
        worn.append(_scarf_loops(build))
    body = join(worn)
    throat = [(1.29, 0.05), (1.35, 0.044), (1.41, 0.05)]
    neck = lathe(throat[::2] if build.crowd else throat, build.colors.skin * 0.8, build.sides(8))
    parts = [
        body.bound(_trunk_weights(body.positions)),
        neck.bound(chain(neck.positions[:, 1], "neck", [("head", 1.33, 1.41)])),
    ]
    return join(parts + ([_scarf_tail(build)] if build.scarf else []) + ([_pack(build)] if build.pack else []))


def _trunk_weights(points: Floats) -> dict[str, Floats]:
    """Up the spine; below the belt, the skirts follow whichever thigh they lie on."""
    x, y, _ = points.T
    weights = chain(y, "hips", [("spine", 0.93, 1.05), ("chest", 1.04, 1.19), ("neck", 1.3, 1.42)])
    skirt, left = 0.92 * ramp(y, 0.94, 0.68), ramp(x, -0.07, 0.07)
    weights["hips"] = weights["hips"] * (1 - skirt)
    return weights | {"left_upper_leg": skirt * left, "right_upper_leg": skirt * (1 - left)}


def _section(build: Build, y: ArrayLike, lift: ArrayLike = 0.0) -> Floats:
    """Rows for `stack`: the coat at some heights, let out by `lift`."""
    width, depth, z = (np.interp(np.asarray(y, float), _CUT[:, 0], column) for column in _CUT.T[1:])
    return vectors(y, width * build.girth + lift, depth * build.girth + lift, z)


def _on_coat(build: Build, degrees: ArrayLike, y: ArrayLike, lift: ArrayLike = 0.0) -> Floats:
    """Points on the cloth, `degrees` round from the front toward the left."""
    height, width, depth, z = np.moveaxis(_section(build, y, lift), -1, 0)
    around = np.radians(np.asarray(degrees, float))
    return vectors(width * np.sin(around), height, z + depth * np.cos(around))


def _coat(build: Build) -> Mesh:
    coat, hem = build.colors.coat, build.hem
    trim = coat * (0.62, 0.5, 0.45)
    rows = [  # y, lift, and the colour from there up
        (0.88, -0.06, coat * 0.15),
        (hem, -0.006, trim),
        (hem, 0.004, trim),
        (hem + 0.028, 0.003, coat),
        (0.82, 0.002, coat),
        (0.9, 0.002, coat),
        (0.955, 0, build.colors.boots),
        (0.956, 0.006, build.colors.boots),
        (0.994, 0.006, build.colors.boots),
        (0.995, 0, coat),
        *((y, 0, coat) for y in _CUT[5:, 0]),
    ]
    if build.crowd:
        rows = [rows[i] for i in (0, 3, 4, 6, 9, 11, 13, 14)]
    y, lift, colors = zip(*rows, strict=True)
    rings = stack(_section(build, y, lift), build.sides(16))
    folds = 0.035 * np.cos(4 * turns(rings.shape[1])) * ramp(y, 0.95, 0.75)[:, None]
    rings[..., ::2] *= 1 - folds[..., None] * np.abs(np.sin(turns(rings.shape[1]) / 2))[:, None]
    return loft(rings, colors[:-1])


def _fastenings(build: Build) -> Mesh:
    y = np.array([build.hem, 0.82, 0.9, 0.955, 1.03, 1.14, 1.22, 1.275])
    placket = tube(_on_coat(build, 0, y, 0.001), [(0.018, 0.006)] * len(y), build.colors.coat * (0.8, 0.72, 0.6), 4)
    toggle = lathe([(-0.02, 0.006), (0.02, 0.008)], palette.PEAT, 4)
    toggles = [toggle.placed(at, _ALONG_X) for at in _on_coat(build, 0, (1.06, 1.13, 1.2), 0.008)]
    buckle = loft(stack([(-0.023, 0.026, 0.005, 0), (0.023, 0.026, 0.005, 0)], 8, 0.7), palette.BRASS)
    return join([placket, *toggles, buckle.placed(_on_coat(build, 0, 0.975, 0.008))])


def _pocket(build: Build) -> Mesh:
    around, lift = np.array([28, 44, 60, 60, 44, 28]), np.array([1, 1, 1, -1, -1, -1])
    rows = (0.795, 0.008), (0.865, 0.011), (0.866, 0.016), (0.895, 0.009)
    coat = build.colors.coat
    return loft([_on_coat(build, around, y, lift * out) for y, out in rows], [coat * 0.9, coat * 0.3, coat * 0.7])


def _scarf_loops(build: Build) -> Mesh:
    """Two turns of wool, lower at the front."""
    profile = [
        (1.268, 0.085),
        (1.285, 0.116),
        (1.312, 0.118),
        (1.327, 0.096),
        (1.345, 0.104),
        (1.372, 0.094),
        (1.38, 0.04),
    ]
    y, radius = np.array(profile[::2] if build.crowd else profile).T
    rings = stack(vectors(y, radius, radius * 0.98, 0.002), build.sides(12))
    rings[..., 1] += -0.2 * rings[..., 2] + 0.1 * rings[..., 0] * np.cos(np.arange(len(y)) * 0.9)[:, None] - 0.008
    return loft(rings, build.colors.scarf)


def _scarf_tail(build: Build) -> Mesh:
    scarf, wool = build.colors.scarf, build.colors.wool
    way = np.array([(0.04, 1.335, -0.05), (0.112, 1.29, -0.115), (0.15, 1.17, -0.16), (0.162, 1.02, -0.17)])
    path = spline(way * (1, 1, build.girth), 25)[[0, 4, 8, 13, 17, 20, 22, 24]]
    path = path[[0, 2, 4, 7]] if build.crowd else path
    radii = vectors(np.linspace(0.036, 0.05, len(path)), 0.014)
    tail = tube(path, radii, scarf if build.crowd else [*[scarf] * 5, wool, scarf], build.sides(6), across=(1, 0, 0.8))
    return tail.bound(chain(tail.positions[:, 1], "chest", [("scarf", 1.33, 1.26), ("scarf_end", 1.22, 1.12)]))


def _strap(build: Build) -> Mesh:
    """A ribbon over the shoulder and back under the arm."""
    around = (150, 115, 90, 60, 40, 33, 38, 60, 90, 120, 145)
    y = (1.225, 1.275, 1.285, 1.275, 1.225, 1.14, 1.08, 1.045, 1.035, 1.035, 1.04)
    path = _on_coat(build, around, y, [0.025, 0.01, *[0.006] * 9])
    outward = path - vectors(0, np.minimum(path[:, 1], 1.17), 0)
    return tube(path, [(0.005, 0.02)] * len(path), palette.LEATHER, 3, across=-outward)


def _pack(build: Build) -> Mesh:
    """A satchel worn on the back, with a blanket rolled beneath it."""
    sides = 8
    bag = [(0.995, 0.085, 0.04, 0), (1.015, 0.112, 0.062, 0), (1.1, 0.116, 0.068, 0), (1.2, 0.104, 0.056, 0.004)]
    flap = [(1.15, 0.11, 0.06, 0), (1.148, 0.121, 0.076, 0), (1.215, 0.112, 0.066, 0.004), (1.25, 0.08, 0.04, 0.014)]
    lid = stack(flap, sides, 0.55)
    lid[:2, :, 1] -= 0.04 * ramp(lid[:2, :, 2], 0, -0.07)
    parts = [loft(stack(bag, sides, 0.55), palette.TAN), loft(lid, palette.LEATHER)]
    if not build.crowd:
        path = vectors(0.055, (1.05, 1.1, 1.15, 1.215), (-0.06, -0.071, -0.072, -0.06))
        buckle = loft(stack([(-0.012, 0.02, 0.008, 0), (0.012, 0.02, 0.008, 0)], 4), palette.BRASS).placed(
            (0.055, 1.09, -0.072)
        )
        parts += [_blanket(build), pair(join([tube(path, [(0.012, 0.005)] * 4, palette.PEAT, 4), buckle]))]
    return join(parts).placed((0, 0, -0.048 - 0.115 * build.girth)).bound("pack")


def _blanket(build: Build) -> Mesh:
    wool, strap = build.colors.hat, palette.PEAT
    half = [(0.062, 0.047), (0.085, 0.047), (0.15, 0.054), (0.162, 0.036), (0.164, 0.02)]
    colors = [strap, wool, wool, build.colors.wool]
    profile = [(-y, radius) for y, radius in half[::-1]] + half
    roll = lathe(profile, [*colors[::-1], wool, *colors], build.sides(8))
    return roll.placed((0, 0.95, -0.008), _ALONG_X)
