"""One skin from tail tip to nose, with the legs drawn out of holes in its flanks. Only the left half is modelled."""

from dataclasses import replace

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats, Ints
from tools.art import palette
from tools.art.fox import rig
from tools.art.mesh import Mesh, join, pair
from tools.art.shapes import ball, bands, bump, chain, fan, loft, mix, ramp, turns, vectors

_SECTIONS = np.array(
    [  # z, y, half width, half height, degrees of climb, and how many of the 12 triangles up the side are white
        (-0.83, 0.31, 0, 0, -30, 12),
        (-0.76, 0.272, 0.04, 0.042, -20, 12),
        (-0.7, 0.257, 0.064, 0.066, -8, -1),
        (-0.63, 0.255, 0.08, 0.084, 5, 0),
        (-0.545, 0.275, 0.083, 0.087, 19, 0),
        (-0.465, 0.315, 0.069, 0.072, 30, 0),
        (-0.395, 0.363, 0.047, 0.049, 30, 0),
        (-0.335, 0.39, 0.033, 0.035, 14, 0),
        (-0.305, 0.385, 0.058, 0.06, 4, 0),
        (-0.27, 0.372, 0.082, 0.088, 0, 2),
        (-0.2, 0.368, 0.094, 0.099, 0, 2),
        (-0.12, 0.372, 0.087, 0.092, 0, 2),
        (-0.05, 0.368, 0.082, 0.09, 0, 2),
        (0.02, 0.358, 0.087, 0.102, 0, 2),
        (0.085, 0.355, 0.091, 0.112, 0, 2),
        (0.14, 0.36, 0.096, 0.118, 5, 2),
        (0.195, 0.375, 0.093, 0.117, 15, 4),
        (0.245, 0.41, 0.09, 0.113, 32, 4),
        (0.282, 0.458, 0.082, 0.094, 42, 4),
        (0.31, 0.503, 0.08, 0.08, 38, 4),
        (0.347, 0.54, 0.096, 0.08, 20, 6),
        (0.39, 0.552, 0.1, 0.078, 3, 6),
        (0.428, 0.548, 0.082, 0.067, -5, 6),
        (0.462, 0.529, 0.047, 0.044, -8, 6),
        (0.5, 0.517, 0.031, 0.03, -8, 6),
        (0.548, 0.51, 0.02, 0.02, -5, 6),
        (0.566, 0.511, 0, 0, 0, 0),
    ]
)
_AROUND = np.radians(np.linspace(-90, 90, 7))
_CHEEK = 20
_LEGS = {  # by the first of the three sections round its hole: y, x, z, half width and half depth, from the top down
    14: [
        (0.255, 0.06, 0.135, 0.032, 0.047),
        (0.205, 0.057, 0.132, 0.026, 0.035),
        (0.16, 0.056, 0.137, 0.022, 0.027),
        (0.11, 0.056, 0.143, 0.019, 0.022),
        (0.05, 0.056, 0.152, 0.018, 0.02),
        (0.026, 0.056, 0.166, 0.026, 0.034),
        (0, 0.056, 0.169, 0.025, 0.035),
    ],
    9: [
        (0.265, 0.068, -0.19, 0.04, 0.08),
        (0.21, 0.064, -0.215, 0.029, 0.052),
        (0.165, 0.061, -0.262, 0.02, 0.032),
        (0.125, 0.06, -0.27, 0.018, 0.023),
        (0.05, 0.06, -0.246, 0.018, 0.02),
        (0.026, 0.06, -0.229, 0.026, 0.034),
        (0, 0.06, -0.226, 0.025, 0.035),
    ],
}
_SOCKS = palette.PEAT


def body() -> Mesh:
    skin = _skin()
    nose = ball((0.016, 0.013, 0.014), palette.LASH, 6).placed((0, 0.517, 0.562)).bound("head")
    return join([pair(join([skin.bound(_weights(skin.positions)), _ear(), _eye()])), nose])


def _skin() -> Mesh:
    points = _flank()
    index = np.arange(points[..., 0].size).reshape(points.shape[:2])
    strips = bands(len(_SECTIONS), len(_AROUND))[:, :-2]
    order, white = np.arange(strips.shape[1]), _SECTIONS[:-1, 5:]
    whites = np.where(white < 0, order % 2 == 0, order < white)  # -1 makes a zigzag
    kept = np.ones(whites.shape, bool)
    positions, legs = [points.reshape(-1, 3)], []
    for first, rows in _LEGS.items():
        kept[first : first + 2, 2:6] = False
        rim = index[first + np.array([0, 1, 2, 2, 2, 1, 0, 0]), [3, 3, 3, 2, 1, 1, 1, 2]]
        rings, faces = _leg(np.array(rows), rim, sum(map(len, positions)))
        positions.append(rings)
        legs.append(faces)
    colors = np.concatenate(
        [np.where(whites[kept, None], palette.IVORY * 0.9, palette.FOX), np.tile(palette.FOX, (sum(map(len, legs)), 1))]
    )
    skin = Mesh.of(np.concatenate(positions), np.concatenate([strips[kept], *legs]))
    seamless = rotations.unit(skin.normals * vectors(skin.positions[:, 0] > 1e-6, 1, 1))
    return _marked(replace(skin, normals=seamless).patterned(colors))


def _flank() -> Floats:
    """[sections, 7, 3], from the belly up to the spine, with tufts drawn out at the cheek and the bib."""
    z, y, width, height, climb, _ = _SECTIONS.T[..., None]
    rise, climb = height * np.sin(_AROUND), np.radians(climb)
    points = vectors(width * np.cos(_AROUND).round(9), y + rise * np.cos(climb), z - rise * np.sin(climb))
    points[_CHEEK, 3] += (0.036, -0.022, -0.012)
    points[_CHEEK, 2] += (0.012, -0.006, -0.004)
    points[_CHEEK + 1, 3] += (0.006, -0.014, 0)
    points[_CHEEK + 2, 3] += (0, -0.012, 0)
    points[17, 0] += (0, -0.018, 0.008)
    return points


def _leg(rows: Floats, rim: Ints, first: int) -> tuple[Floats, Ints]:
    """New points, to be numbered from `first`, and the triangles that hang them from a hole's rim."""
    y, x, z, width, depth = rows.T[..., None]
    angle = turns(8) - np.pi / 4
    rings = vectors(
        x + width * np.cos(angle), y + 0.026 * ramp(y, 0.19, 0.27) * np.cos(angle), z + depth * np.sin(angle)
    )
    numbers = np.concatenate([rim, first + np.arange(rings[..., 0].size)])
    return rings.reshape(-1, 3), numbers[np.concatenate([*bands(len(rows) + 1, 8), fan(8) + 8 * len(rows)])]


def _marked(skin: Mesh) -> Mesh:
    """A darker saddle and brush, black stockings, and a smudge from the eye to the muzzle."""
    x, y, z = skin.positions.T
    red = skin.colors[:, 2] < 0.3
    saddle = ramp(skin.normals[:, 1], 0.3, 1) * ramp(z, 0.36, 0.2) * 0.55 + 0.5 * bump(z, -0.66, 0.12)
    skin = skin.painted(palette.FOX * (0.5, 0.36, 0.4), np.minimum(saddle, 1) * red)
    skin = skin.painted(palette.CHESTNUT, 0.7 * red * bump(z, 0.475, 0.03) * ramp(x, 0.02, 0.04))
    return skin.painted(_SOCKS, ramp(y, 0.225, 0.135) * (z > -0.34))


def _weights(points: Floats) -> dict[str, Floats]:
    x, y, z = points.T
    along = z + 0.8 * (y - 0.36) * ramp(z, 0.12, 0.24)  # the neck climbs
    front = [("spine", -0.17, 0), ("chest", -0.03, 0.13), ("neck_1", 0.19, 0.31), ("neck_2", 0.29, 0.39)]
    front += [("neck_3", 0.36, 0.44), ("head", 0.41, 0.48)]
    tail = [(joint, -0.29 - 0.1 * i, -0.36 - 0.11 * i) for i, joint in enumerate(rig.TAIL)]
    weights = chain(along, "hips", front + tail)
    for leg, middle, joint in ("front_left", 0.14, 0.21), ("hind_left", -0.205, 0.15):
        near = ramp(np.abs(z - middle), 0.13, 0.06 + 0.06 * ramp(y, 0.27, 0.22))
        share = ramp(y, 0.43, 0.235) * ramp(x, 0, 0.028) * near
        limb = chain(y, f"{leg}_upper", [(f"{leg}_lower", joint + 0.045, joint - 0.045), (f"{leg}_foot", 0.075, 0.028)])
        weights = {name: pull * (1 - share) for name, pull in weights.items()} | {
            name: pull * share for name, pull in limb.items()
        }
    return weights


def _ear() -> Mesh:
    """Cupped: pale inside a red rim, and black behind."""
    section = np.array([(-1, 0.3), (-0.62, 0.36), (0, -0.15), (0.62, 0.36), (1, 0.3), (0, -1.0)])
    rows = (-0.025, 0.036), (0.03, 0.043), (0.075, 0.028), (0.118, 0.002)
    rings = [vectors(width * section[:, 0], y, width * section[:, 1]) for y, width in rows]
    sides = np.repeat([palette.FOX, palette.FLEECE, palette.FLEECE, palette.FOX, _SOCKS, _SOCKS], 2, axis=0)
    ear = loft(rings, np.stack([mix(sides, palette.FOX, np.arange(12) > 7), sides, sides]))
    ear = ear.painted(_SOCKS, ramp(ear.positions[:, 1], 0.07, 0.115))
    return ear.placed((0.055, 0.6, 0.368), rotations.from_euler((6, 30, -15))).bound("left_ear")


def _eye() -> Mesh:
    glint = ball(0.0038, (1, 1, 1), 4).placed((0.002, 0.004, 0.005))
    eye = join([ball((0.019, 0.0125, 0.006), palette.LASH, 8), glint])
    return eye.placed((0.056, 0.567, 0.443), rotations.from_euler((-32, 38, 14))).bound("head")
