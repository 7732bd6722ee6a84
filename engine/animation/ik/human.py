"""A person's joint limits, by role. They lie on the body's own axes, so they fit a T pose and an A pose alike."""

import math

import numpy as np

from engine.animation.ik.schema import Limit
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats
from engine.core.errors import DataError

_CONES: dict[str, tuple[float, float, tuple[float, float, float] | None]] = {
    # Half angle, twist either way, and the cone's middle for the left side: None is the bone at rest.
    "hips": (45, 60, None),
    "spine": (30, 25, None),
    "chest": (30, 25, None),
    "neck": (40, 40, None),
    "head": (35, 40, None),
    "eye": (35, 0, None),
    "shoulder": (25, 10, None),
    "upper_arm": (110, 90, (1, 0, 0.6)),
    "hand": (70, 30, None),
    "upper_leg": (80, 50, (0.25, -1, 0.7)),
    "foot": (45, 20, None),
    "toes": (45, 0, None),
}
_HINGES = {"lower_arm": (1, 150, 90), "lower_leg": (-1, 150, 10)}
"""Whether the bone swings to the front or the back, how far, and its twist either way."""
_FINGER = Limit(cone=80, twist=(0, 0))
_RIGID = Limit(cone=0, twist=(-90, 90))
"""For a joint in the middle of a limb's bone, which is there to spread its twist."""


def human_limit(rig: Rig, joint: int, bone: Floats) -> Limit:
    if not rig.is_humanoid:
        hint = "give each joint a `hinge` or a `cone`, or name the model's `roles`"
        raise DataError(f"{rig.model.path.name} was not recognised as a humanoid", hint=hint)
    roles = {node: role for role, node in rig.roles.items()}
    owner = next((node for node in reversed(rig.skeleton.lineage(joint)) if node in roles), None)
    if owner is None:
        return _RIGID
    side, _, part = roles[owner].partition("_") if "_" in roles[owner] else ("", "", roles[owner])
    if owner != joint:
        if side:
            return _FINGER if part == "hand" else _RIGID
        part = "spine" if part == "hips" else part
    if part in _HINGES:
        return _hinge(rig, joint, bone, *_HINGES[part])
    half_angle, twist, middle = _CONES[part]
    axis = (middle[0] * (-1 if side == "right" else 1), middle[1], middle[2]) if middle else None
    return Limit(cone=half_angle, twist=(-twist, twist), axis=axis)


def _hinge(rig: Rig, joint: int, bone: Floats, towards: int, most: float, twist: float) -> Limit:
    """The range runs from dead straight, however bent the rest pose is."""
    points = rig.rest_matrices[:, :3, 3]
    above = next(node for node in reversed(rig.skeleton.lineage(joint)) if np.any(points[node] != points[joint]))
    upper = rotations.unit(points[joint] - points[above])
    axis = rotations.unit(np.cross(upper, (0, 0, towards)) if abs(upper[2]) < 0.95 else np.cross(upper, (0, 1, 0)))
    bent = math.degrees(math.atan2(np.cross(upper, bone) @ axis, upper @ bone))
    return Limit(hinge=tuple(axis), range=(min(-bent, 0), most - bent), twist=(-twist, twist))
