"""A humanoid's unit of length, and the axes along which it stands and faces."""

import math
from collections.abc import Iterable

import numpy as np

from engine.assets.humanoid import limbs
from engine.assets.humanoid.bones import Bones
from engine.assets.humanoid.limbs import Pair
from engine.core import rotations
from engine.core.arrays import Floats

# In order of preference, where the evidence is even.
AXES: dict[str, Floats] = {
    name: np.eye(3)["xyz".index(name[1])] * int(f"{name[0]}1") + 0.0 for name in ("+z", "-y", "-z", "+y", "+x", "-x")
}
HUMAN_HEIGHT = 1.72
HUMAN_HEIGHTS = (1.4, 2.1)
STYLISED_HEIGHTS = (0.1, 10.0)
"""A figure between these is taken at its word: glTF is in metres, and FBX states its unit."""
KNOWN_UNITS = (1.0, 0.01, 0.001, 0.0254, 0.0254 / 0.45, 0.1, 0.3048, 100.0)
"""Metres, centimetres, millimetres, inches, the CMU database's unit, decimetres, feet, and centimetres undone twice."""

_ANKLE_TO_SHOULDER = 0.78
_SAMPLES, _CLIPS_CONSULTED = 24, 6


class Stance:
    """How a figure stands: at rest in the first row of each array, and through its clips in the others."""

    def __init__(self, bones: Bones, legs: Pair, arms: Pair) -> None:
        model, rest = bones.model, bones.skeleton.rest_matrices
        self.is_capture, self.declared = model.is_capture, model.convention
        self.declared_up = model.convention.up if model.convention else "+y"
        poses, nodes = rest[None], range(len(rest))
        self._measure(bones, poses, legs, arms)
        if model.is_capture or nearest_axis(self.ups[0], AXES) != self.declared_up:
            moments = np.linspace(0.02, 1, _SAMPLES)
            moving = [model.trace(clip, moments * clip.duration, nodes) for clip in model.clips[:_CLIPS_CONSULTED]]
            self._measure(bones, poses := np.concatenate([poses, *moving]), legs, arms)
        pose = poses[-1] if model.is_capture else rest
        trunk = np.linalg.norm(limbs.root_of(poses, arms) - limbs.root_of(poses, legs), axis=-1)
        trunk = np.median(trunk) if model.is_capture else trunk[0]
        self.height = float(limbs.length_of(bones, pose, legs[0]) + trunk) / _ANKLE_TO_SHOULDER

    def units(self) -> float:
        """Metres in one unit of the file."""
        stated = self.declared.units if self.declared else 1.0
        lowest, highest = HUMAN_HEIGHTS if self.is_capture else STYLISED_HEIGHTS
        if not self.height > 1e-9 or lowest < stated * self.height < highest:
            return stated
        exact = HUMAN_HEIGHT / self.height
        known = min(KNOWN_UNITS, key=lambda unit: abs(math.log(unit / exact)))
        if HUMAN_HEIGHTS[0] < known * self.height < HUMAN_HEIGHTS[1]:
            return known
        return exact if self.is_capture else 10.0 ** round(math.log10(exact))

    def up(self) -> str:
        """The rest pose's, unless the motion hardly ever agrees with it."""
        at_rest, moving = nearest_axis(self.ups[0], AXES), self.ups[1:]
        if not len(moving):
            return at_rest
        in_motion = nearest_axis(moving.mean(axis=0), AXES)
        if not self.is_capture:
            return in_motion if in_motion == self.declared_up else at_rest
        return at_rest if np.mean(moving @ AXES[at_rest] > 0.85) > 0.1 else in_motion

    def facing(self, up: str) -> str:
        """A capture faces the way that it mostly does or, if it turns about, the way that it starts."""
        forwards = rotations.unit(np.cross(self.lefts, AXES[up]))
        forward = forwards[0]
        if len(forwards) > 1 and (self.is_capture or self.ups[0] @ AXES[up] < 0.5):
            usual = forwards[1:].mean(axis=0)
            forward = usual if np.linalg.norm(usual) > 0.7 else forwards[1]
        return nearest_axis(forward, across_from(up))

    def _measure(self, bones: Bones, poses: Floats, legs: Pair, arms: Pair) -> None:
        feet = (limbs.far_end(bones, poses, legs[0]) + limbs.far_end(bones, poses, legs[1])) / 2
        self.ups = rotations.unit(limbs.root_of(poses, arms) - feet)
        self.lefts = rotations.unit(limbs.across(poses, legs)) + rotations.unit(limbs.across(poses, arms))


def nearest_axis(direction: Floats, names: Iterable[str]) -> str:
    return max(names, key=lambda name: float(AXES[name] @ direction))


def across_from(axis: str) -> list[str]:
    return [name for name in AXES if name[1] != axis[1]]


def root_matrix(units: float, up: str, facing: str) -> Floats:
    """[4, 4] that scales to metres and turns these axes to +Y and +Z."""
    matrix = np.eye(4)
    matrix[:3, :3] = units * np.array([np.cross(AXES[up], AXES[facing]), AXES[up], AXES[facing]]) + 0.0
    return matrix
