"""Two houses, with their doors toward +Z."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from engine.core.arrays import Floats
from tools.art import palette
from tools.art.gltf import Part
from tools.art.mesh import Mesh, join
from tools.art.props.kit import around, beam, block, hull, lit, panel, stone_box, varied, weathered, yawed
from tools.art.shapes import ball, bump, lathe, loft, ramp, stack, vectors

Spot = tuple[float, float, float, float]
"""On a wall: its yaw, then x along it, y, and how far it is from the middle of the house."""


def thatched(seed: int = 12) -> list[Part]:
    """Long and low, of rubble stone under deep thatch."""
    rng = np.random.default_rng(seed)
    windows = [
        (0, -1.8, 1.35, 2),
        (0, 1.8, 1.35, 2),
        (90, 0, 1.35, 3),
        (270, 0, 1.35, 3),
        (180, -1.3, 1.35, 2),
        (180, 1.3, 1.35, 2),
    ]
    pieces = [
        stone_box(rng, 6, 4, -0.6, 2.6, 0.46),
        _thatch(rng),
        _chimney(rng, 3.4, 5.6).placed((1.6, 0, 0)),
        _door(rng, palette.TEAL).placed((0, 0, 2)),
        _on_walls(_window(palette.TEAL), windows),
        _on_walls(_flower_box(rng), windows[:2]),
    ]
    return lit("cottage", weathered(pieces, damp=0.9), [_on_walls(_pane(), windows)])


def slated(seed: int = 13) -> list[Part]:
    """Tall and narrow: a timber-framed loft juts over a stone room, with its gable to the front."""
    rng = np.random.default_rng(seed)
    windows = [(0, 1.05, 1.35, 2.4), (0, 0, 3.5, 2.72), (180, 0, 3.5, 2.72), (180, 0, 1.35, 2.4)]
    windows += [(yaw, x, 1.35, 2.1) for yaw in (90, 270) for x in (-1.1, 1.1)]
    pieces = [
        stone_box(rng, 4.2, 4.8, -0.6, 2.4, 0.46),
        _loft(),
        around(slates(rng, (0, 5.95), (2.8, 2.95), 6.1, 8), 2),
        beam((0, 5.96, -3.1), (0, 5.96, 3.1), (0.22, 0.16), palette.ROOF_SLATE * 0.7),
        _chimney(rng, 4.0, 6.5).placed((-1.0, 0, -1.2)),
        _door(rng, palette.ROWAN).placed((-0.95, 0, 2.4)),
        _on_walls(_window(palette.ROWAN * 0.8), windows),
        _on_walls(_flower_box(rng), windows[:2]),
    ]
    return lit("cottage", weathered(pieces, damp=0.9), [_on_walls(_pane(), windows)])


def slates(
    rng: Generator,
    ridge: tuple[float, float],
    eave: tuple[float, float],
    length: float,
    rows: int,
    color: Floats = palette.ROOF_SLATE,
) -> Mesh:
    """One pitch of a roof that runs along Z, between two (x, y) points. Each slate laps the row below."""
    top, bottom = np.array([*ridge, 0.0]), np.array([*eave, 0.0])
    down, along = (bottom - top) / rows, np.array([0, 0, 1.0])
    lift, size = 0.16 * np.cross(along, down), float(np.linalg.norm(down))
    pieces = [beam(top - 0.7 * lift, bottom - 0.7 * lift, (length - 0.06, 0.2 * size), palette.OAK * 0.6)]
    for row in range(rows):
        joints = np.linspace(-length / 2, length / 2, round(length / size) + row % 2)
        for near, far in pairwise(joints):
            head, tail = top + down * row, top + down * (row + rng.uniform(1.05, 1.22)) + lift
            corners = [
                head + near * along,
                head + far * along,
                tail + (far - 0.015) * along,
                tail + (near + 0.015) * along,
            ]
            pieces.append(panel(corners, varied(rng, color, 0.22)).shaded((0.55, 0.55, 1.15, 1.15)))
    for z in -length / 2, length / 2:
        pieces.append(beam(top + z * along, bottom + 0.2 * down + z * along, (0.2 * size, 0.5 * size), palette.OAK))
    return join(pieces)


def _thatch(rng: Generator) -> Mesh:
    """A hipped roof in three ragged layers, lifted in an eyebrow over the door."""
    sides = 56
    rows = [(2.55, 0.28, 0.3), (2.2, 0.04, 0.5), (2.42, 0, 1)]  # y, the share of the way in to the ridge, and light
    rows += [(3.15, 0.26, 0.6), (3.17, 0.205, 1.15), (3.95, 0.53, 0.62), (3.97, 0.475, 1.2), (4.6, 0.77, 0.6)]
    rows += [(4.6, 0.73, 0.75), (4.95, 0.9, 0.85), (5.02, 0.98, 0.9)]
    y, inward, light = np.transpose(rows)
    outlines = stack(vectors(y, 3.75 - 1.65 * inward, 2.72 * (1 - inward), 0), 400, 0.62)
    walked = np.linalg.norm(np.diff(outlines[4], axis=0, append=outlines[4, :1]), axis=1).cumsum()
    bundles = np.arange(sides) * walked[-1] / sides + 1e-9  # the quarters tie, and processors round them differently
    rings = outlines[:, np.searchsorted(walked, bundles)]
    rings[..., 1] += rng.uniform(-0.035, 0.035, (5, sides))[[0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4]]
    rings[..., 1] += (
        0.42 * bump(rings[..., 0], 0, 1.0) * ramp(rings[..., 2], 1.2, 2.6)
        - 0.14 * bump(rings[..., 0], 0, 1.5) * inward[:, None]
    )
    rings[[4, 6, 8], ::2, 1] -= 0.11
    layers = rng.uniform(0.8, 1.16, (4, sides))[[0, 0, 0, 1, 1, 2, 2, 3, 3, 3]]
    thatch = loft(rings, palette.THATCH).shaded(light.repeat(sides)).faceted()
    return thatch.shaded(np.append(layers.repeat(2), np.ones(2 * sides - 4)).repeat(3))


def _loft() -> Mesh:
    outline = np.array([(-2.3, 2.4), (2.3, 2.4), (2.3, 3.3), (0, 5.8), (-2.3, 3.3)])
    plaster = hull(np.concatenate([vectors(*outline.T, z) for z in (-2.7, 2.7)]), palette.LIMEWASH)
    half = [
        ((0, 2.46), (2.38, 2.46)),
        ((2.26, 2.4), (2.26, 3.4)),
        ((0.95, 2.5), (0.95, 4.75)),
        ((0, 4.25), (1.45, 4.25)),
    ]
    half += [((2.1, 2.5), (1.0, 3.75)), ((0, 4.3), (0.6, 5.1))]
    timbers = [
        beam((sign * a, b, 2.7), (sign * c, d, 2.7), 0.15 - 0.004 * i, palette.OAK)
        for sign in (1, -1)
        for i, ((a, b), (c, d)) in enumerate(half)
    ]
    timbers += [beam((x, 2.3, 2.3), (x, 2.3, 2.82), 0.17, palette.OAK) for x in np.linspace(-2, 2, 6)]
    timbers += [beam((2.3, 2.4, z), (2.3, 3.25, z), 0.13, palette.OAK) for z in np.linspace(-1.8, 1.8, 5)]
    timbers.append(beam((2.3, 2.46, -2.7), (2.3, 2.46, 2.7), 0.16, palette.OAK))
    return join([plaster, around(join(timbers), 2)])


def _chimney(rng: Generator, low: float, high: float) -> Mesh:
    pot = lathe([(high, 0.19), (high + 0.36, 0.14), (high + 0.4, 0.18)], palette.TAN, 6).faceted()
    return join(
        [stone_box(rng, 0.75, 0.75, low, high, 0.34), block((0, high, 0), (0.95, 0.14, 0.95), palette.SLATE), pot]
    )


def _door(rng: Generator, paint: Floats) -> Mesh:
    planks = [block((x, 1.02, 0.03), (0.225, 1.8, 0.08), varied(rng, paint, 0.12)) for x in np.linspace(-0.36, 0.36, 4)]
    frame = [block((x, 0.9, 0.05), (0.15, 2.1, 0.2), palette.OAK) for x in (-0.55, 0.55)]
    hinges = [block((-0.14, y, 0.075), (0.62, 0.06, 0.02), palette.IRON) for y in (0.5, 1.55)]
    lintel, step = (
        block((0, 2.02, 0.06), (1.5, 0.2, 0.26), palette.OAK),
        block((0, -0.2, 0.3), (1.5, 0.66, 0.7), palette.STONE),
    )
    return join([*planks, *frame, *hinges, lintel, step, ball(0.045, palette.BRASS, 5).placed((0.32, 1.05, 0.11))])


def _window(paint: Floats) -> Mesh:
    bars = [block((0, 0, 0.07), size, palette.OAK) for size in ((0.05, 0.8, 0.05), (0.7, 0.05, 0.04))]
    beams = [block((0, y, 0.06), (1.0, 0.12, 0.2), palette.OAK) for y in (-0.45, 0.45)]
    shutters = [block((x, 0, 0.07), (0.32, 0.78, 0.08), paint) for x in (-0.5, 0.5)]
    return join([*bars, *beams, *shutters])


def _pane() -> Mesh:
    return panel(vectors((0.35, -0.35, -0.35, 0.35), (0.4, 0.4, -0.4, -0.4), 0.055), palette.FLAME)


def _flower_box(rng: Generator) -> Mesh:
    def tuft(x: float, y: float, z: float, size: float, color: Floats) -> Mesh:
        return hull(np.concatenate([np.eye(3), -np.eye(3)]) * size + rng.normal((x, y, z), size / 5, (6, 3)), color)

    leaves = [tuft(x, -0.47, 0.27, 0.15, varied(rng, palette.GRASS)) for x in np.linspace(-0.33, 0.33, 4)]
    blooms = [
        tuft(x, rng.uniform(-0.44, -0.34), 0.35, 0.06, palette.ROWAN if i % 2 else palette.FLEECE)
        for i, x in enumerate(np.linspace(-0.36, 0.36, 5))
    ]
    return join([block((0, -0.6, 0.24), (0.92, 0.2, 0.24), palette.DRIFTWOOD), *leaves, *blooms])


def _on_walls(fitting: Mesh, spots: Sequence[Spot]) -> Mesh:
    return join(fitting.placed(at).placed(turn=yawed(yaw)) for yaw, *at in spots)
