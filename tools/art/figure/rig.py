"""The skeleton, in an A pose: metres, Y up, facing +Z, left at +X."""

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art.figure import eyes
from tools.art.figure.build import Build
from tools.art.gltf import Skeleton
from tools.art.mesh import MIRROR

SIDES = {"left": 1, "right": -1}
ARM_SPREAD = rotations.about((0, 0, 1), np.radians(45))
"""Left arms are modelled and posed hanging straight down from the origin; this lifts one into the A pose."""
ELBOW, WRIST, KNUCKLES, MID_FINGER = -0.23, -0.44, -0.525, -0.56
"""Heights on that hanging arm."""
LEG_X = 0.088
HEEL_Z = -0.075
"""Where the sole ends, behind the ankle."""


def shoulder(build: Build) -> Floats:
    return np.array([0.158 * build.girth, 1.235, -0.005])


def skeleton(build: Build) -> Skeleton:
    def on_arm(y: float) -> Floats:
        return shoulder(build) + rotations.rotate(ARM_SPREAD, (0, y, 0))

    joints: dict[str, tuple[str | None, ArrayLike]] = {
        "root": (None, (0, 0, 0)),
        "hips": ("root", (0, 0.9, 0)),
        "spine": ("hips", (0, 0.99, 0)),
        "chest": ("spine", (0, 1.12, 0)),
        "neck": ("chest", (0, 1.3, -0.005)),
        "head": ("neck", (0, 1.38, -0.005)),
    }
    left: dict[str, tuple[str, ArrayLike]] = {
        "left_eye": ("head", eyes.PIVOT),
        "left_shoulder": ("chest", (0.04, 1.245, -0.005)),
        "left_upper_arm": ("left_shoulder", on_arm(0)),
        "left_lower_arm": ("left_upper_arm", on_arm(ELBOW)),
        "left_hand": ("left_lower_arm", on_arm(WRIST)),
        "left_fingers": ("left_hand", on_arm(KNUCKLES)),
        "left_fingertips": ("left_fingers", on_arm(MID_FINGER)),
        "left_upper_leg": ("hips", (LEG_X, 0.85, 0)),
        "left_lower_leg": ("left_upper_leg", (LEG_X, 0.47, 0.015)),
        "left_foot": ("left_lower_leg", (LEG_X, 0.095, 0)),
        "left_toes": ("left_foot", (LEG_X, 0.02, 0.11)),
    }
    joints |= left
    for name, (parent, at) in left.items():
        joints[name.replace("left", "right")] = parent.replace("left", "right"), np.multiply(at, MIRROR)
    joints["lantern"] = "left_hand", on_arm(KNUCKLES) + rotations.rotate(ARM_SPREAD, (-0.026, 0, 0))
    if build.scarf:
        joints["scarf"] = "chest", (0.115, 1.3, -0.115 * build.girth)
        joints["scarf_end"] = "scarf", (0.15, 1.17, -0.16 * build.girth)
    if build.pack:
        joints["pack"] = "chest", (0, 1.24, -0.12 * build.girth)
    return Skeleton(
        {name: parent for name, (parent, _) in joints.items()},
        {name: build.fit(np.array(at, float)) for name, (_, at) in joints.items()},
    )
