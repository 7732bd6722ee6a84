"""What stands between the houses and along the roads."""

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import palette
from tools.art.gltf import Part
from tools.art.lantern import lantern
from tools.art.mesh import Mesh, join
from tools.art.props.cottages import slates
from tools.art.props.kit import around, beam, block, course, hull, lit, panel, two_sided, varied, weathered, yawed
from tools.art.scenery import lump
from tools.art.shapes import lathe, tube, vectors

_FLAGS = palette.ROWAN, palette.GORSE, palette.TEAL, palette.FLEECE, palette.HEATHER


def lamp_post() -> list[Part]:
    """An oak gallows in a stone foot, with a big storm lantern hanging toward +Z."""
    frame, glass = (part.mesh.placed((0, 2.66, 0.62), scale=1.9) for part in lantern())
    pieces = [
        lathe([(-0.3, 0.26), (0.28, 0.22), (0.38, 0.14)], palette.STONE, 6).faceted(),
        _post(2.95, 0.14, palette.OAK),
        beam((0, 2.7, -0.2), (0, 2.7, 0.8), 0.1, palette.OAK * 1.2),
        beam((0, 2.25, 0.03), (0, 2.68, 0.42), 0.07, palette.OAK),
        frame,
    ]
    return lit("lamp_post", weathered(pieces, reach=0.15), [glass])


def fence(seed: int = 14) -> Mesh:
    """3 m along X. The rails end level, so that lengths laid end to end meet."""
    rng = np.random.default_rng(seed)
    posts = [
        _post(rng.uniform(1.05, 1.2), 0.13, varied(rng, palette.OAK * 1.5)).placed(
            (x, 0, 0), rotations.from_euler(rng.uniform(-4, 4, 3))
        )
        for x in (-1.38, 0, 1.38)
    ]
    rails = []
    for y in 0.42, 0.84:
        path = vectors((-1.5, -0.5, 0.5, 1.5), y + rng.uniform(-0.05, 0.05, 4) * (0, 1, 1, 0), 0.08)
        rails.append(tube(path, [(0.075, 0.04)] * 4, varied(rng, palette.DRIFTWOOD), 4, across=(0, 1, 0)).faceted())
    return weathered([*posts, *rails], reach=0.2)


def signpost(seed: int = 15) -> Mesh:
    """The top arm points along +X. Its lettering is a row of painted strokes."""
    rng = np.random.default_rng(seed)
    arms = [
        _sign(rng).placed((0, y, 0.085), rotations.from_euler((0, 0, tilt))).placed(turn=yawed(yaw))
        for y, yaw, tilt in ((1.9, 0, 3), (1.56, 165, -4))
    ]
    stones = [
        lump(rng, 10, 0.12).placed((x, 0.03, z), scale=size).painted(varied(rng, palette.STONE)).faceted()
        for x, z, size in ((0.17, 0.08, 0.2), (-0.16, 0.1, 0.15), (0, -0.17, 0.17))
    ]
    return weathered([_post(2.2, 0.13, palette.OAK), *arms, *stones], reach=0.2, damp=0.25)


def well(seed: int = 16) -> Mesh:
    rng = np.random.default_rng(seed)
    wall = [
        course(rng, 9, low, high, 0.8, 0.24, hollow=True) for low, high in ((-0.3, 0.22), (0.22, 0.48), (0.48, 0.72))
    ]
    wall += [
        course(rng, 8, 0.72, 0.86, 0.9, 0.36, palette.STONE * 1.2, hollow=True),
        lathe([(0, 0.66), (0.45, 0.66)], palette.INDIGO * 0.3, 9).faceted(),
    ]
    frame = [
        block((0, 1.6, 0.72), (0.13, 1.6, 0.13), palette.OAK),
        beam((-0.62, 1.98, 0.72), (0.62, 1.98, 0.72), 0.09, palette.OAK),
        slates(rng, (0, 2.6), (0.85, 1.92), 1.95, 4, palette.TAN),
    ]
    windlass = [
        tube([(0, 1.5, -0.72), (0, 1.5, 0.72)], (0.07, 0.07), palette.DRIFTWOOD, 6),
        tube([(0, 1.5, -0.18), (0, 1.5, 0.18)], (0.1, 0.1), palette.SAND, 6),
        tube([(0, 1.5, 0.7), (0, 1.5, 0.9), (0, 1.27, 0.92), (0, 1.26, 1.1)], [0.022] * 4, palette.IRON, 4),
        beam((0.09, 1.5, 0), (0.09, 1.1, 0), 0.025, palette.SAND),
        lathe(
            [(0.88, 0.11), (1.04, 0.135), (1.08, 0.14), (1.12, 0.145)], [palette.TAN, palette.IRON, palette.TAN], 7
        ).placed((0.09, 0, 0)),
    ]
    ridge = beam((0, 2.62, -1.03), (0, 2.62, 1.03), 0.11, palette.OAK)
    return weathered([*wall, around(join(frame), 2), ridge, *windlass], reach=0.3).placed(turn=yawed(90))


def bunting() -> Mesh:
    """Two poles 6 m apart along X, and a string of flags that sags between their tops."""

    def string(x: Floats) -> Floats:
        return vectors(x, 2.65 + 0.55 * (x / 3) ** 2, 0)

    flags = []
    for index, x in enumerate(np.linspace(-2.6, 2.6, 13)):
        left, right = string(np.array([x - 0.17, x + 0.17]))
        tip = (left + right) / 2 + (0.03 * x, -0.42, 0.1 * np.sin(2.1 * index))
        flags.append(two_sided(panel([left, tip, right], _FLAGS[index % len(_FLAGS)])))
    poles = around(_post(3.35, 0.09, palette.DRIFTWOOD).placed((3, 0, 0)), 2)
    return join(
        [
            weathered([poles]),
            tube(string(np.linspace(-3, 3, 11)), [0.014] * 11, palette.SAND, 3, across=(0, 0, 1)),
            *flags,
        ]
    )


def _post(height: float, width: float, color: Floats) -> Mesh:
    profile = [(-0.4, 0.75 * width), (0.5, 0.72 * width), (height - 0.5 * width, 0.68 * width), (height, 0.2 * width)]
    return lathe(profile, color, 4).placed(turn=yawed(45)).faceted()


def _sign(rng: np.random.Generator) -> Mesh:
    x, y = (-0.22, -0.22, 0.66, 0.66, 0.86), (-0.12, 0.12, -0.13, 0.13, 0)
    board = hull(np.concatenate([vectors(x, y, z) for z in (-0.02, 0.02)]), varied(rng, palette.DRIFTWOOD))
    strokes = []
    for left in np.delete(np.linspace(0.08, 0.6, 8), rng.integers(2, 6)):
        lean, tall = rng.choice([-0.035, 0, 0.035]), rng.uniform(0.04, 0.07)
        strokes.append(
            beam(
                (left - lean / 2, -0.055, 0),
                (left + lean / 2, tall, 0),
                (0.05, 0.022) if lean else (0.022, 0.05),
                palette.FLEECE,
            )
        )
    return join([board, *strokes])
