"""The fox's skeleton: metres, Y up, facing +Z, left at +X."""

import numpy as np

from tools.art.gltf import Skeleton
from tools.art.mesh import MIRROR

NECK = ("neck_1", "neck_2", "neck_3")
TAIL = ("tail_1", "tail_2", "tail_3", "tail_4", "tail_5")
LEGS = ("front_left", "front_right", "hind_left", "hind_right")
BONES = ("upper", "lower", "foot")
TOE = np.array([0, -0.035, 0.04])
"""From a foot's joint to the point on which its paw rolls."""

_CHAINS = {  # by the joint that each hangs from, with (x, y, z) down the chain
    ("root", ("hips", "spine", "chest")): [(0, 0.38, -0.2), (0, 0.38, -0.04), (0, 0.38, 0.11)],
    ("chest", (*NECK, "head")): [(0, 0.4, 0.21), (0, 0.45, 0.27), (0, 0.5, 0.305), (0, 0.54, 0.35)],
    ("hips", TAIL): [(0, 0.395, -0.31), (0, 0.35, -0.41), (0, 0.29, -0.51), (0, 0.255, -0.62), (0, 0.265, -0.73)],
    ("head", ("left_ear",)): [(0.055, 0.6, 0.365)],
    ("chest", tuple(f"front_left_{bone}" for bone in BONES)): [
        (0.056, 0.37, 0.165),
        (0.056, 0.21, 0.125),
        (0.056, 0.035, 0.155),
    ],
    ("hips", tuple(f"hind_left_{bone}" for bone in BONES)): [
        (0.06, 0.37, -0.19),
        (0.06, 0.15, -0.275),
        (0.06, 0.035, -0.24),
    ],
}


def skeleton() -> Skeleton:
    parents: dict[str, str | None] = {"root": None}
    positions = {"root": np.zeros(3)}
    for (anchor, names), points in _CHAINS.items():
        twins = tuple(name.replace("left", "right") for name in names)
        for chain, at in {twins: points * MIRROR, names: np.array(points)}.items():
            parents |= zip(chain, (anchor, *chain), strict=False)
            positions |= zip(chain, at + 0.0, strict=True)
    return Skeleton(parents, positions)
