"""Authoring swordplay: key poses that place the sword, and a whole body that can tumble."""

from dataclasses import astuple, dataclass, replace

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art.figure import rig
from tools.art.figure.pose import Motion
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import vectors

GRIP_TILT = 32.0
"""Degrees by which the blade leans from the thumb's side of the fist towards the fingers."""
_BREASTBONE = np.array([0, 0.1, 0])
_FLESH = {"hips": 0.16, "spine": 0.16, "chest": 0.18, "head": 0.15, "lower_leg": 0.08, "foot": 0.095, "toes": 0.02}
"""How far the floor must stay from each joint."""


@dataclass(frozen=True)
class Stance:
    """A key pose, in metres and degrees. A bearing is to the left of ahead, and a rise is above level.

    The defaults are the guard, with the right foot forward.
    """

    hand_bearing: float = -30
    hand_rise: float = -36
    hand_reach: float = 0.43
    """Those three place the sword's wrist, from the breastbone."""
    blade_bearing: float = 8
    blade_rise: float = 42
    edge: float = 0
    """The way that the edge faces: 0 is down, 90 to the left and -90 to the right."""
    twist: float = 14
    lean: float = 6
    crouch: float = 0.07
    forward: float = 0
    """Of the hips."""
    free_swing: float = 12
    free_out: float = 26
    free_elbow: float = 78
    """Those three pose the left arm."""
    front: float = 0.2
    front_lift: float = 0
    back: float = -0.2
    back_lift: float = 0
    """Those four place the right foot and the left."""


def fence(skeleton: Skeleton, *keys: tuple[float, Stance]) -> Motion:
    """Through stances, each at its second. The last ends the clip."""
    motion = Motion(skeleton, seconds := keys[-1][0], rate=60)
    phases, columns = [time / seconds for time, _ in keys], zip(*(astuple(stance) for _, stance in keys), strict=True)
    at = Stance(*(motion.keys(*zip(phases, column, strict=True)) for column in columns))  # type: ignore[arg-type]
    motion.hips += vectors(0, -at.crouch, at.forward)
    motion.turn("hips", 0.45 * at.lean, 0.35 * at.twist + 10)
    motion.turn("spine", 0.35 * at.lean, 0.3 * at.twist - 5)
    motion.turn("chest", 0.2 * at.lean, 0.35 * at.twist - 5)
    motion.turn("neck", -0.3 * at.lean, -0.35 * at.twist)
    motion.turn("head", -0.3 * at.lean, -0.45 * at.twist)
    motion.arm("left", at.free_swing, at.free_out, at.free_elbow, -12)
    motion.hand("left", grip=0.9)
    for side, z, lift, yaw in ("right", at.front, at.front_lift, -4), ("left", at.back, at.back_lift, 38):
        pitch = np.asarray(lift) * (260 if side == "left" else -90)
        foot = motion.standing(side, vectors(0.14 * rig.SIDES[side], 0, z), yaw, np.clip(pitch, -15, 40))
        motion.feet[side] = replace(foot, ankle=foot.ankle + vectors(0, lift, 0))
    wield(motion, at)
    return motion


def wield(motion: Motion, at: Stance) -> None:
    """Sets the right arm and hand. Pose the trunk first."""
    ahead = rotations.rotate(rotations.from_euler(vectors(-at.hand_rise, at.hand_bearing, 0)), (0, 0, 1))
    wrist = motion.place("chest", _BREASTBONE) + ahead * np.asarray(at.hand_reach)[..., None]
    motion.reach("right", wrist, elbow=(1, -0.9, -0.15))
    blade = rotations.from_euler(vectors(-at.blade_rise, at.blade_bearing, at.edge))
    motion.hand("right", grip=0.85)
    motion.orient_hand("right", rotations.multiply(blade, rotations.from_euler((-GRIP_TILT, 0, 0))))


def tumbled(skeleton: Skeleton, clip: Clip, degrees: Floats, height: Floats) -> Clip:
    """With the whole body pitched forward about its middle, and its lowest point at `height` above the floor."""
    from scipy import ndimage

    spin = rotations.from_euler(vectors(degrees, 0, 0))
    local = {**clip.rotations, "hips": rotations.multiply(spin, clip.rotations["hips"])}
    turns, places = {"root": local["root"]}, {"root": np.zeros((len(degrees), 3))}
    for joint, parent in skeleton.parents.items():
        if parent:
            places[joint] = places[parent] + rotations.rotate(turns[parent], skeleton.offset(joint))
            turns[joint] = rotations.multiply(turns[parent], local[joint])
    places["head"] = places["head"] + rotations.rotate(turns["head"], (0, 0.14, 0))
    flesh = [(joint, radius) for joint in places for part, radius in _FLESH.items() if joint.endswith(part)]
    lift = height - np.min([places[joint][:, 1] - radius for joint, radius in flesh], axis=0)
    lift = ndimage.gaussian_filter1d(ndimage.maximum_filter1d(lift, 3), 1.0, mode="nearest")
    aloft = np.sin(np.radians(np.clip(np.minimum(degrees, 360 - degrees) * 3, 0, 90))) ** 2
    middle = (places["hips"] + places["head"] + places["left_lower_leg"] + places["right_lower_leg"])[:, 2] / 4
    free = skeleton.offset("hips") + vectors(0, lift, -middle)
    hips = clip.translations["hips"] + (free - clip.translations["hips"]) * aloft[:, None]
    return replace(clip, rotations=local, translations={**clip.translations, "hips": hips})
