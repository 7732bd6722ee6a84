"""The left arm and leg, dressed."""

import numpy as np

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.figure import rig
from tools.art.figure.build import Build
from tools.art.mesh import Mesh, join
from tools.art.shapes import chain, loft, ramp, stack, tube, vectors

_FINGERS = (0.032, 0.072), (0.011, 0.08), (-0.01, 0.075), (-0.03, 0.06)
"""Each one's place across the palm, and its length."""


def arm(build: Build) -> Mesh:
    return join([_sleeve(build), _hand(build)]).placed(rig.shoulder(build), rig.ARM_SPREAD)


def leg(build: Build) -> Mesh:
    return join([_trouser_leg(build), _boot(build)]).placed((rig.LEG_X, 0, 0))


def _sleeve(build: Build) -> Mesh:
    coat, wool = build.colors.coat, build.colors.wool
    rows = [  # x, y, radius, and the colour from there on
        (-0.066, 0.042, 0.052, coat),
        (-0.03, 0.012, 0.057, coat),
        (-0.012, -0.02, 0.058, coat),
        (-0.003, -0.065, 0.057, coat),
        (0, -0.185, 0.05, coat),
        (0, -0.23, 0.05, coat),
        (0, -0.275, 0.05, coat),
        (0, -0.365, 0.047, wool),
        (0, -0.37, 0.054, wool),
        (0, -0.42, 0.052, wool * 0.4),
        (0, -0.421, 0.025, wool),
    ]
    if build.crowd:
        rows = [rows[i] for i in (0, 1, 5, 7, 9)]
    x, y, radii, colors = zip(*rows, strict=True)
    sleeve = tube(vectors(x, y, 0), radii, colors[:-1], build.sides(10), across=(0, 0, 1))
    along = sleeve.positions[:, 1] - 0.4 * sleeve.positions[:, 0]
    joints = [("left_upper_arm", 0.08, -0.06), ("left_lower_arm", rig.ELBOW + 0.06, rig.ELBOW - 0.06)]
    return sleeve.bound(chain(along, "left_shoulder", joints))


def _hand(build: Build) -> Mesh:
    """Open, with the palm toward the body and the thumb forward. In a crowd, a mitten."""
    skin = build.colors.skin
    palm = [(-0.535, 0.012, 0.04, 0), (-0.51, 0.019, 0.045, 0), (-0.47, 0.022, 0.04, 0), (-0.44, 0.02, 0.027, 0)]
    mitten, wrist = [(-0.565, 0.02, 0.034, 0), (-0.5, 0.036, 0.056, 0)], (-0.41, 0.022, 0.028, 0)
    hand = loft(stack([*mitten, wrist] if build.crowd else [*palm, wrist], build.sides(8), 0.2), skin)
    joints = [
        ("left_hand", rig.WRIST + 0.025, rig.WRIST - 0.02),
        ("left_fingers", rig.KNUCKLES + 0.018, rig.KNUCKLES - 0.018),
        ("left_fingertips", rig.MID_FINGER + 0.014, rig.MID_FINGER - 0.014),
    ]
    if build.crowd:
        return hand.bound(chain(hand.positions[:, 1], "left_lower_arm", joints[:1]))
    hand = join([hand, *(_finger(skin, z, length) for z, length in _FINGERS)])
    path = [(-0.004, -0.458, 0.015), (-0.014, -0.485, 0.045), (-0.026, -0.52, 0.058), (-0.03, -0.532, 0.058)]
    thumb = tube(path, (0.02, 0.017, 0.014, 0.007), skin, 5)
    return join([hand.bound(chain(hand.positions[:, 1], "left_lower_arm", joints)), thumb.bound("left_hand")])


def _finger(skin: Floats, z: float, length: float) -> Mesh:
    t = np.array([-0.25, 0.45, 0.86, 1])
    return tube(vectors(0, rig.KNUCKLES - length * t, z * (1 + 0.15 * t)), (0.0145, 0.0145, 0.013, 0.007), skin, 4)


def _trouser_leg(build: Build) -> Mesh:
    """Breeches that bag over a long sock."""
    cloth, wool = build.colors.trousers, build.colors.wool
    rows = [  # y, radius, z, and the colour from there up
        (0.19, 0.044, 0, wool),
        (0.265, 0.052, 0, build.colors.scarf),
        (0.283, 0.054, 0, wool),
        (0.315, 0.055, 0.002, cloth),
        (0.32, 0.066, 0.002, cloth),
        (0.36, 0.075, 0.002, cloth),
        (0.42, 0.071, 0.01, cloth),
        (0.47, 0.071, 0.015, cloth),
        (0.53, 0.074, 0.013, cloth),
        (0.69, 0.078, 0.003, cloth),
        (0.87, 0.068 if build.crowd else 0.03, 0, cloth),
    ]
    if build.crowd:
        rows = [rows[i] for i in (0, 3, 5, 7, 10)]
    y, radius, z, colors = zip(*rows, strict=True)
    mesh = loft(stack(vectors(y, radius, np.multiply(radius, 1.06), z), build.sides(9)), colors[:-1])
    return mesh.bound(chain(mesh.positions[:, 1], "left_upper_leg", [("left_lower_leg", 0.55, 0.39)]))


def _boot(build: Build) -> Mesh:
    leather = build.colors.boots
    rows = [  # y, half width, heel, toe, and the colour from there up
        (0.0, 0.056, rig.HEEL_Z, 0.185, palette.PEAT),
        (0.024, 0.059, -0.078, 0.19, leather),
        (0.026, 0.054, -0.073, 0.183, leather),
        (0.062, 0.054, -0.073, 0.176, leather),
        (0.088, 0.049, -0.066, 0.14, leather),
        (0.112, 0.047, -0.056, 0.072, leather),
        (0.175, 0.05, -0.055, 0.058, palette.TAN),
        (0.178, 0.058, -0.063, 0.066, palette.TAN),
        (0.215, 0.06, -0.064, 0.068, palette.TAN),
    ]
    if build.crowd:
        rows = [(*rows[0][:4], leather), rows[3], rows[5], rows[8]]
    y, width, heel, toe, colors = zip(*rows, strict=True)
    rings = stack(vectors(y, width, np.subtract(toe, heel) / 2, np.add(toe, heel) / 2), build.sides(10), 0.25)
    rings[..., 0] *= 0.92 + 0.2 * ramp(rings[..., 2], 0, 0.12)
    laces = [
        tube([(-0.022, y, z), (0.022, y, z)], (0.005, 0.005), build.colors.scarf, 3, across=(0, 1, 0))
        for y, z in (() if build.crowd else ((0.104, 0.094), (0.126, 0.067), (0.152, 0.061)))
    ]
    boot = join([loft(rings, colors[:-1]), *laces])
    weights = chain(boot.positions[:, 1], "left_lower_leg", [("left_foot", 0.18, 0.08)])
    toes = ramp(boot.positions[:, 2], 0.07, 0.135)
    return boot.bound({name: pull * (1 - toes) for name, pull in weights.items()} | {"left_toes": toes})
