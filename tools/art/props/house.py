"""A hall with a gallery and a bedroom above, as a level: its torches, fire, door and cameras are nodes of the file."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np
from numpy.random import Generator

from engine.core import rotations
from tools.art import gltf, palette
from tools.art.gltf import Node
from tools.art.mesh import Mesh, join
from tools.art.props import furniture
from tools.art.props.cottages import slates
from tools.art.props.kit import around, beam, block, hull, masonry, panel, stone_box, varied, yawed
from tools.art.shapes import vectors

Hole = tuple[float, float, float, float]
"""In a wall: its left, right, bottom and top."""

WIDE, DEEP, THICK = 5.0, 4.5, 0.36
"""From the middle to the inside of the walls, along X and Z; and through them."""
UPSTAIRS, EAVES, RIDGE = 3.0, 5.4, 8.6
GALLERY, BEDROOM = -1.0, 1.2
"""The Z of the upper floor's edge, and the X of the wall across it."""
DOORWAY: Hole = (-0.7, 0.7, 0.0, 2.25)
HEARTH = 1.6
"""Its Z, on the wall at +X."""

_BED = 0.375
"""The height of a course of stones."""
_STEPS, _TREAD, _STAIRS_WIDE = 15, 0.28, 1.3
_TORCHLIGHT, _FIRELIGHT = (1.0, 0.56, 0.24), (1.0, 0.4, 0.12)
_TORCHES = {
    "PorchLeft": ((-1.35, 1.85, DEEP + THICK), 0),
    "PorchRight": ((1.35, 1.85, DEEP + THICK), 0),
    "Stairs": ((-WIDE, 3.3, 1.6), 90),
    "Store": ((-2.7, 1.6, -DEEP), 0),
    "Gallery": ((-2.6, 4.5, -DEEP), 0),
    "Bedroom": ((WIDE, 4.5, -2.0), 270),
}
"""Where each is on its wall, and the yaw that it faces."""


def house(seed: int = 21) -> bytes:
    rng = np.random.default_rng(seed)
    nodes = [*_shell(rng), *_upper_floor(rng), *_furnishings(rng), *_lights()]
    nodes += [
        Node("Door", furniture.door(rng, 1.4, 2.25), (DOORWAY[0], 0, DEEP + THICK / 2)),
        Node("Porch", at=(0, 1, DEEP), properties={"trigger": {"box": [2.4, 2, 4.4]}}),
        Node("HallView", at=(-3.2, 1.9, 4.2), turn=rotations.from_euler((7, -38, 0)), fov=66),
        Node("GalleryView", at=(-4.5, 4.9, -3.6), turn=rotations.from_euler((-18, -118, 0)), fov=62),
    ]
    times = np.linspace(0, 4, 25)
    sway = rotations.about((0.6, 0, 0.8), 0.025 * np.sin(times * np.pi / 2))
    return gltf.encode_level(nodes, [gltf.Clip("sway", times, {"Chandelier": sway})])


def _shell(rng: Generator) -> Iterator[Node]:
    def windows(*places: float) -> list[Hole]:
        return [(x - 0.5, x + 0.5, 1.125, 2.25) for x in places]

    def lofty(*places: float) -> list[Hole]:
        return [(x - 0.45, x + 0.45, 3.85, 4.8) for x in places]

    sides = {
        "Front": (0, WIDE + THICK, DEEP, [DOORWAY, *windows(-3, 3)], lofty(-3, 0, 3)),
        "Back": (180, WIDE + THICK, DEEP, windows(-2.4), lofty(-3, 0.2)),
        "Right": (90, DEEP, WIDE, windows(2.6), lofty(3.4)),
        "Left": (270, DEEP, WIDE, windows(-2.8), lofty(-2.8)),
    }
    for name, (yaw, half, out, below, above) in sides.items():
        pieces = [_stone_wall(rng, half, below), _framed_wall(half, UPSTAIRS, EAVES, above, THICK)]
        pieces += [_frame(hole, THICK, has_shutters=True) for hole in (*below, *above)]
        pieces += [_gable(DEEP + THICK, THICK)] * (yaw % 180 != 0)
        yield Node(f"{name}Wall", join(pieces).placed((0, 0, out + THICK / 2)).placed(turn=yawed(yaw)))
    corners = [
        block((x * (WIDE + 0.2), EAVES / 2, z * (DEEP + 0.2)), (0.46, EAVES, 0.46), palette.OAK)
        for x, z in product((1, -1), repeat=2)
    ]
    yield Node("Posts", join(corners))
    yield Node("Floor", _flagstones(rng, WIDE + THICK, DEEP + THICK))
    yield Node("Path", _flagstones(rng, 1.1, 3.2), (0, 0, DEEP + THICK + 3.2))
    yield Node("Roof", _roof(rng))
    yield Node("Chimney", _chimney(rng), (WIDE, 0, HEARTH), yawed(270))


def _solid_parts(half: float, low: float, high: float, holes: Sequence[Hole]) -> Iterator[Hole]:
    edges = [-half, *sorted(edge for hole in holes for edge in hole[:2]), half]
    for left, right in pairwise(edges):
        bottom, top = next((hole[2:] for hole in holes if hole[0] == left), (high, high))
        yield from ((left, right, a, b) for a, b in ((low, bottom), (top, high)) if a < b)


def _stone_wall(rng: Generator, half: float, holes: Sequence[Hole]) -> Mesh:
    pieces = []
    for left, right, low, high in _solid_parts(half, 0, UPSTAIRS, holes):
        faces = (masonry(rng, right - left, low, high, _BED).placed((0, 0, THICK / 2)) for _ in "ab")
        sides = [face.placed(turn=yawed(yaw)) for face, yaw in zip(faces, (0, 180), strict=True)]
        mortar = block((0, (low + high) / 2, 0), (right - left, high - low, THICK), palette.STONE * 0.4)
        pieces.append(join([mortar, *sides]).placed(((left + right) / 2, 0, 0)))
    return join(pieces)


def _framed_wall(half: float, low: float, high: float, holes: Sequence[Hole], thick: float) -> Mesh:
    """Plaster between timbers, which stand proud of both faces."""
    pieces = [block((0, y, 0), (2 * half, 0.22, thick + 0.12), palette.OAK) for y in (low - 0.1, high - 0.1)]
    for left, right, bottom, top in _solid_parts(half, low, high, holes):
        middle = (left + right) / 2, (bottom + top) / 2, 0
        pieces.append(block(middle, (right - left, top - bottom, thick), palette.LIMEWASH))
        if top - bottom == high - low:
            studs = np.linspace(left + 0.08, right - 0.08, max(round((right - left) / 1.1), 1) + 1)
            pieces += [block((x, middle[1], 0), (0.16, high - low, thick + 0.08), palette.OAK) for x in studs]
            foot, head = studs[[0, 1]] if middle[0] < 0 else studs[[-1, -2]]
            pieces.append(beam((foot, low, 0), (head, high - 0.15, 0), (thick + 0.05, 0.13), palette.OAK))
    return join(pieces)


def _frame(hole: Hole, thick: float, has_shutters: bool = False) -> Mesh:
    left, right, low, high = hole
    x, y, deep, is_door = (left + right) / 2, (low + high) / 2, thick + 0.16, high - low > 2
    jambs = left - 0.05, right + 0.05
    pieces = [block((edge, y, 0), (0.14, high - low, deep - 0.04), palette.OAK) for edge in jambs]
    pieces.append(block((x, high + 0.07, 0), (right - left + 0.5, 0.18, deep), palette.OAK))
    if not is_door:
        pieces.append(block((x, low - 0.03, 0), (right - left + 0.35, 0.1, deep + 0.08), palette.OAK))
        pieces += [
            block((x, y, 0), size, palette.OAK) for size in ((0.05, high - low, 0.05), (right - left, 0.05, 0.04))
        ]
    if has_shutters and not is_door:
        size = 0.42, high - low, 0.05
        pieces += [block((edge, y, thick / 2 + 0.08), size, palette.TEAL) for edge in (left - 0.34, right + 0.34)]
    return join(pieces)


def _roof_height(z: float) -> float:
    return RIDGE - (RIDGE - EAVES) * abs(z) / (DEEP + THICK)


def _gable(half: float, thick: float) -> Mesh:
    outline = np.array([(-half, EAVES), (half, EAVES), (0, RIDGE)])
    plaster = hull(np.concatenate([vectors(*outline.T, z) for z in (-thick / 2, thick / 2)]), palette.LIMEWASH)
    tops = {x: _roof_height(x) - 0.1 for x in np.linspace(-3.3, 3.3, 7)}
    return join(
        [plaster, *(beam((x, EAVES, 0), (x, y, 0), (0.16, thick + 0.08), palette.OAK) for x, y in tops.items())]
    )


def _roof(rng: Generator) -> Mesh:
    reach, length = DEEP + THICK + 0.65, 2 * (WIDE + THICK + 0.5)
    pitch = slates(rng, (0, RIDGE + 0.12), (reach, _roof_height(reach) + 0.12), length, 14)
    timbers = [
        beam((0, RIDGE - 0.16, z), (DEEP + 0.2, _roof_height(DEEP + 0.2) - 0.16, z), (0.14, 0.2), palette.DRIFTWOOD)
        for z in np.linspace(-WIDE + 0.5, WIDE - 0.5, 9)
    ]
    ties = [beam((-DEEP, EAVES, z), (DEEP, EAVES, z), 0.24, palette.OAK) for z in (-2.25, 1.125)]
    ties += [beam((0, EAVES, z), (0, RIDGE - 0.1, z), 0.2, palette.OAK) for z in (-2.25, 1.125)]
    cap = beam((0, RIDGE + 0.12, -length / 2), (0, RIDGE + 0.12, length / 2), (0.34, 0.22), palette.ROOF_SLATE * 0.7)
    return join([around(join([pitch, *timbers]), 2), *ties, cap]).placed(turn=yawed(90))


def _flagstones(rng: Generator, wide: float, deep: float) -> Mesh:
    stones = [block((0, -0.09, 0), (2 * wide, 0.2, 2 * deep), palette.EARTH * 0.35)]
    for row, (near, far) in enumerate(pairwise(np.linspace(-deep, deep, round(deep / 0.36) + 1))):
        joints = np.linspace(-wide, wide, round(wide / 0.48) + 1 + row % 2)
        joints[1:-1] += rng.uniform(-0.18, 0.18, len(joints) - 2)
        for left, right in pairwise(joints):
            x, z = np.array([left + 0.02, right - 0.02]), np.array([near + 0.02, far - 0.02])
            corners = vectors(x[[0, 0, 1, 1]], 0, z[[0, 1, 1, 0]]) + rng.uniform(-0.012, 0.012, (4, 3)) * (1, 0, 1)
            stones.append(panel(np.add(corners, (0, 0.02, 0)), varied(rng, palette.SAND * 0.62, 0.24)))
    return join(stones)


def _chimney(rng: Generator) -> Mesh:
    """Against a wall at z = 0."""
    pieces = [stone_box(rng, 0.5, 0.9, 0, 1.5).placed((x, 0, 0.45)) for x in (-1, 1)]
    pieces += [
        block((0, 0.75, 0.05), (1.6, 1.5, 0.1), palette.PEAT * 0.6),
        block((0, 0.05, 0.6), (2.7, 0.1, 1.3), palette.SLATE),
        block((0, 1.63, 0.5), (2.8, 0.26, 1.1), palette.OAK),
        stone_box(rng, 2.2, 0.8, 1.76, 3.2).placed((0, 0, 0.4)),
        stone_box(rng, 1.4, 0.7, 3.2, RIDGE + 0.5).placed((0, 0, 0.35)),
        block((0, RIDGE + 0.55, 0.35), (1.6, 0.14, 0.9), palette.SLATE),
        furniture.logs(rng).placed((0, 0.1, 0.5)),
        *(furniture.pot(rng, size).placed((x, 1.76, 0.92)) for x, size in ((-1.1, 0.3), (-0.8, 0.2), (0.9, 0.26))),
    ]
    return join(pieces)


def _upper_floor(rng: Generator) -> Iterator[Node]:
    middle, deep = (GALLERY - DEEP) / 2, GALLERY + DEEP
    boards = [
        block(((a + b) / 2, UPSTAIRS - 0.04, middle), (b - a, 0.08, deep), varied(rng, palette.DRIFTWOOD, 0.22))
        for a, b in pairwise(np.linspace(-WIDE, WIDE, 33))
    ]
    boards += [block((x, UPSTAIRS - 0.19, middle), (0.16, 0.22, deep), palette.OAK) for x in np.linspace(-4.5, 4.5, 10)]
    boards.append(block((0, UPSTAIRS - 0.21, GALLERY - 0.1), (2 * WIDE, 0.34, 0.26), palette.OAK))
    for x in (-2.25, BEDROOM):
        boards.append(beam((x, 0, GALLERY - 0.1), (x, EAVES, GALLERY - 0.1), 0.24, palette.OAK))
        boards += [beam((x, 2, GALLERY - 0.1), (x + arm, 2.7, GALLERY - 0.1), 0.14, palette.OAK) for arm in (-0.7, 0.7)]
    yield Node("UpperFloor", join(boards))
    landing = (_STAIRS_WIDE - WIDE, UPSTAIRS, GALLERY - 0.1)
    yield Node("Stairs", _stairs(rng), (_STAIRS_WIDE / 2 - WIDE, 0, GALLERY))
    rails = [
        furniture.railing(landing, (BEDROOM, UPSTAIRS, GALLERY - 0.1)),
        furniture.railing((landing[0], 0.6, GALLERY + (_STEPS - 3) * _TREAD), landing),
    ]
    yield Node("Railings", join(rails))
    window, doorway, half = (-0.5, 0.5, 3.9, 4.75), (-0.6, 0.6, UPSTAIRS, 5.1), (WIDE - BEDROOM) / 2
    front = join([_framed_wall(half, UPSTAIRS, EAVES, [window], 0.14), _frame(window, 0.14)])
    side = join([_framed_wall(deep / 2, UPSTAIRS, EAVES, [doorway], 0.14), _frame(doorway, 0.14)])
    walls = [
        front.placed((BEDROOM + half, 0, GALLERY - 0.1)),
        side.placed((BEDROOM, 0, middle), yawed(90)),
        block((BEDROOM + half, EAVES, middle), (2 * half, 0.08, deep), palette.DRIFTWOOD),
    ]
    yield Node("BedroomWalls", join(walls))


def _stairs(rng: Generator) -> Mesh:
    """Down from the origin's Z, toward +Z."""
    pieces = []
    for step in range(1, _STEPS):
        top, z = UPSTAIRS * (1 - step / _STEPS), (step - 0.5) * _TREAD
        pieces.append(
            block((0, top - 0.03, z + 0.01), (_STAIRS_WIDE + 0.06, 0.06, _TREAD + 0.02), varied(rng, palette.DRIFTWOOD))
        )
        pieces.append(block((0, top / 2 - 0.03, z), (_STAIRS_WIDE, top - 0.06, _TREAD), varied(rng, palette.OAK)))
    return join(pieces)


def _furnishings(rng: Generator) -> Iterator[Node]:
    barrel, bench, loose = furniture.barrel(rng), furniture.bench(rng), {"solid": False}
    yield Node("Table", furniture.table(rng), (1.7, 0, 1.3))
    yield from (Node(f"Bench{n}", bench, (1.7, 0, z)) for n, z in enumerate((0.4, 2.2), 1))
    yield Node("Rug", furniture.rug(2.1, 1.5, palette.ROWAN), (1.6, 0.025, 1.3), properties=loose)
    barrels = (-4.4, -3.9), (-3.6, -4.0), (-4.35, -3.05), (4.3, -3.8), (4.35, 3.9), (4.4, DEEP + 1), (-2.3, DEEP + 0.95)
    yield from (Node(f"Barrel{n}", barrel, (x, 0, z), yawed(50 * n)) for n, (x, z) in enumerate(barrels, 1))
    yield Node("Shelves", furniture.shelves(rng), (0.6, 0, 0.25 - DEEP))
    yield Node("Bed", furniture.bed(), (3.9, UPSTAIRS, -3.65), yawed(270))
    yield Node("Chest", furniture.chest(), (-0.6, UPSTAIRS, 0.4 - DEEP))
    yield Node("Runner", furniture.rug(1.9, 0.6, palette.TEAL), (-1.4, UPSTAIRS + 0.005, -2.6), properties=loose)
    for number, (x, color) in enumerate(((-1.2, palette.TEAL), (0.15, palette.ROWAN)), 1):
        yield Node(f"Banner{number}", furniture.banner(color), (x, UPSTAIRS + 0.9, GALLERY + 0.05), properties=loose)


def _lights() -> Iterator[Node]:
    torch, flame, loose = furniture.torch(), {"prefab": "flame"}, {"solid": False}
    for name, (at, yaw) in _TORCHES.items():
        yield Node(f"{name}Torch", torch, at, yawed(yaw), properties=loose)
        light = gltf.Lamp(_TORCHLIGHT, 3.0, 10)
        yield Node(f"{name}Flame", at=(0, 0.56, 0.42), parent=f"{name}Torch", lamp=light, properties=flame)
    yield Node("Fire", at=(WIDE - 0.6, 0.5, HEARTH), lamp=gltf.Lamp(_FIRELIGHT, 5, 11), properties={"prefab": "fire"})
    wheel, candles = furniture.chandelier()
    yield Node("Chandelier", wheel, (1.125, EAVES, 1.6), properties=loose)
    yield Node("Candles", candles, parent="Chandelier", material=furniture.BURNING, properties=loose)
    yield Node("Candlelight", at=(1.125, 4.3, 1.6), lamp=gltf.Lamp((1.0, 0.72, 0.42), 4.2, 11))
