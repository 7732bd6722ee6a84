"""Turns authored curves into a clip: angles for the trunk and arms, and paths for the hips and feet, met by IK."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art.figure import rig
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import vectors
from tools.art.timeline import Timeline

_STRAIGHTEST = 0.998
"""The share of its length to which a leg extends; nearer to 1, the knee snaps."""


@dataclass(frozen=True)
class Foot:
    """In model space, for each frame. Angles are degrees; a positive pitch lifts the heel."""

    ankle: Floats
    pitch: Floats
    yaw: Floats | float
    toes: Floats
    """How far the toes bend up."""


class Motion(Timeline):
    """A person's clip being authored."""

    def __init__(self, skeleton: Skeleton, seconds: float, rate: int = 30) -> None:
        super().__init__(skeleton, seconds, rate)
        self.travel: Floats = np.zeros((len(self.times), 3))
        """Of the root."""
        self.hips = np.zeros((len(self.times), 3))
        """From their place at rest."""
        self.feet: dict[str, Foot] = {}
        self.stand()

    def arm(
        self, side: str, swing: ArrayLike = 0, out: ArrayLike = 0, elbow: ArrayLike = 0, twist: ArrayLike = 0
    ) -> None:
        """Adds degrees to an arm that hangs straight down. A positive twist carries the bent forearm outward."""
        sign = rig.SIDES[side]
        self.turn(f"{side}_upper_arm", np.negative(swing), np.multiply(twist, sign), np.multiply(out, sign))
        self.turn(f"{side}_lower_arm", np.negative(elbow))

    def reach(self, side: str, wrist: ArrayLike, elbow: ArrayLike = (1, -1, -0.5)) -> None:
        """Sets an arm so that its wrist is at a point in model space. Pose the trunk first.

        The elbow points as near as it can along `elbow`, which is given as for the left arm.
        """
        from scipy.spatial.transform import Rotation

        upper, lower = (np.linalg.norm(self.skeleton.offset(f"{side}_{end}")) for end in ("lower_arm", "hand"))
        span = np.subtract(wrist, self.place(f"{side}_upper_arm"))
        axis, distance = rotations.unit(span), np.minimum(np.linalg.norm(span, axis=1), 0.99 * (upper + lower))
        outward = rotations.unit(np.cross(np.cross(axis, np.multiply(elbow, (rig.SIDES[side], 1, 1))), axis))
        opening = np.arccos((upper**2 + distance**2 - lower**2) / (2 * upper * distance))[:, None]
        up = -axis * np.cos(opening) - outward * np.sin(opening)
        ahead = axis * np.sin(opening) - outward * np.cos(opening)
        overall = rotations.from_matrix(np.stack([np.cross(up, ahead), up, ahead], axis=-1))
        local = rotations.multiply(rotations.inverse(self._overall(f"{side}_shoulder")), overall)
        bend = np.degrees(np.arccos((distance**2 - upper**2 - lower**2) / (2 * upper * lower)))
        self._angles[f"{side}_upper_arm"] = Rotation.from_quat(local).as_euler("XZY", degrees=True)[:, [0, 2, 1]]
        self._angles[f"{side}_lower_arm"] = vectors(-bend, 0, 0)

    def place(self, joint: str, offset: ArrayLike = (0, 0, 0)) -> Floats:
        """Where a joint of the trunk or an arm is in each frame, or a point that it carries."""
        parent, carried = self.skeleton.parents[joint], rotations.rotate(self._overall(joint), offset)
        origin = self.place(parent, self.skeleton.offset(joint)) if parent else 0.0
        return origin + carried + (self.hips if joint == "hips" else 0.0)

    def hand(self, side: str, grip: ArrayLike = 0, tilt: ArrayLike = 0, twist: ArrayLike = 0) -> None:
        """`grip` runs from 0, flat, to 1, a fist; `tilt` is toward the thumb; a positive `twist` turns the palm up."""
        sign = rig.SIDES[side]
        self.turn(f"{side}_hand", np.negative(tilt), np.multiply(twist, sign))
        self.turn(f"{side}_fingers", roll=np.multiply(grip, -80 * sign))
        self.turn(f"{side}_fingertips", roll=np.multiply(grip, -90 * sign))

    def orient_hand(self, side: str, rotation: Floats) -> None:
        """Sets a hand's rotation in model space, from how it hangs at the side. Pose the arm first."""
        from scipy.spatial.transform import Rotation

        forearm = rotations.multiply(self._overall(f"{side}_lower_arm"), rig.ARM_SPREAD * (1, 1, rig.SIDES[side], 1))
        local = Rotation.from_quat(rotations.multiply(rotations.inverse(forearm), rotation))
        self._angles[f"{side}_hand"] = local.as_euler("XZY", degrees=True)[:, [0, 2, 1]]

    def stand(self, heel_lift: Floats | float = 0.0) -> None:
        """Both feet side by side and a little turned out, with the heels raised by some degrees."""
        for side, sign in rig.SIDES.items():
            self.feet[side] = self.standing(side, vectors(sign * 0.105, 0, 0), sign * 8, 0 * self.times + heel_lift)

    def standing(self, side: str, spot: Floats, yaw: Floats | float, pitch: Floats) -> Foot:
        """A foot that, laid flat, has its ankle over `spot`. It rocks on its heel or ball, which stays put."""
        ankle = self.skeleton.positions[f"{side}_foot"] * (0, 1, 0)
        ball = ankle + self.skeleton.offset(f"{side}_toes")
        pivot = np.where(pitch[:, None] > 0, ball, (0, 0, rig.HEEL_Z))
        rocked = pivot + rotations.rotate(rotations.from_euler(vectors(pitch, 0, 0)), ankle - pivot)
        return Foot(
            rotations.rotate(rotations.from_euler(vectors(0, yaw, 0)), rocked) + spot, pitch, yaw, np.maximum(pitch, 0)
        )

    def headroom(self) -> Floats:
        """How far the hips could rise in each frame before a foot is out of reach; negative if one already is."""
        room = []
        for side, foot in self.feet.items():
            x, y, z = (self._hip_socket(side) - foot.ankle).T
            reach = _STRAIGHTEST * sum(np.linalg.norm(bone) for bone in self._leg_bones(side))
            room.append(np.sqrt(np.maximum(reach**2 - x**2 - z**2, 0)) - y)
        return np.asarray(np.min(room, axis=0))

    def bake(self, name: str) -> Clip:
        self.hips[:, 1] += np.minimum(self.headroom(), 0)
        local = {joint: self._rotation(joint) for joint in self.skeleton.parents}
        for side in rig.SIDES:
            local |= self._solve_leg(side)
        local["lantern"] = rotations.multiply(rotations.inverse(self._overall("left_hand")), local["lantern"])
        return Clip(name, self.times, local, {"root": self.travel, "hips": self.skeleton.offset("hips") + self.hips})

    def _rotation(self, joint: str) -> Floats:
        side, _, part = joint.partition("_")
        if part not in ("upper_arm", "lower_arm", "hand", "fingers", "fingertips"):
            return rotations.from_euler(self._angles[joint])
        pitch, yaw, roll = np.radians(self._angles[joint]).T
        swung = rotations.multiply(rotations.about((1, 0, 0), pitch), rotations.about((0, 0, 1), roll))
        spread = rig.ARM_SPREAD * (1, 1, rig.SIDES[side], 1)
        turn = rotations.multiply(rotations.multiply(swung, rotations.about((0, 1, 0), yaw)), rotations.inverse(spread))
        return turn if part == "upper_arm" else rotations.multiply(spread, turn)

    def _overall(self, joint: str) -> Floats:
        """In model space. The lantern's joint undoes this for the hand, so that what it holds hangs plumb."""
        parent, own = self.skeleton.parents[joint], self._rotation(joint)
        return rotations.multiply(self._overall(parent), own) if parent else own

    def _hip_socket(self, side: str) -> Floats:
        offset = rotations.rotate(self._rotation("hips"), self.skeleton.offset(f"{side}_upper_leg"))
        return self.skeleton.positions["hips"] + self.hips + offset

    def _leg_bones(self, side: str) -> tuple[Floats, Floats]:
        return self.skeleton.offset(f"{side}_lower_leg"), self.skeleton.offset(f"{side}_foot")

    def _solve_leg(self, side: str) -> dict[str, Floats]:
        """Two-bone IK, with the knee over the toes."""
        foot, (thigh, shin) = self.feet[side], self._leg_bones(side)
        span = foot.ankle - self._hip_socket(side)
        distance, axis = np.linalg.norm(span, axis=1, keepdims=True), rotations.unit(span)
        forward = rotations.unit(
            np.cross(axis, rotations.rotate(rotations.from_euler(vectors(0, foot.yaw, 0)), (1, 0, 0)))
        )
        along = (thigh @ thigh - shin @ shin + distance**2) / (2 * distance)
        knee = axis * along + forward * np.sqrt(np.maximum(thigh @ thigh - along**2, 0))
        hinge = np.cross(forward, axis)
        upper, lower = _aimed(thigh, knee, hinge), _aimed(shin, span - knee, hinge)
        sole = rotations.from_euler(vectors(foot.pitch, foot.yaw, 0))
        return {
            f"{side}_upper_leg": rotations.multiply(rotations.inverse(self._rotation("hips")), upper),
            f"{side}_lower_leg": rotations.multiply(rotations.inverse(upper), lower),
            f"{side}_foot": rotations.multiply(rotations.inverse(lower), sole),
            f"{side}_toes": rotations.from_euler(vectors(-foot.toes, 0, 0)),
        }


def _aimed(rest: Floats, bone: Floats, hinge: Floats) -> Floats:
    """The rotation that takes a bone from `rest` to `bone`, and its hinge from +X to `hinge`."""

    def frame(along: Floats, across: Floats) -> Floats:
        return np.stack([across, rotations.unit(along), np.cross(across, rotations.unit(along))], axis=-1)

    return rotations.from_matrix(frame(bone, hinge) @ frame(rest, np.array([1.0, 0, 0])).T)
