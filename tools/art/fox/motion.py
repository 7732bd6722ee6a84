"""The fox's clips: curves for the spine and tail, and paths for the paws, met by IK."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art.fox import rig
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import bump, ramp, vectors
from tools.art.timeline import Timeline


@dataclass(frozen=True)
class Gait:
    speed: float
    seconds: float
    stance: float
    """The share of the cycle that a paw is down."""
    landings: tuple[float, float, float, float]
    """The phase at which each of `rig.LEGS` lands."""
    lifts: tuple[float, float]
    """Of a fore paw and a hind paw. Lifted as high, a hock would fold shut and whip round."""
    overreach: float
    """How far a paw swings past each end of its stance."""


TROT = Gait(speed=1.2, seconds=0.5, stance=0.47, landings=(0, 0.5, 0.5, 0), lifts=(0.06, 0.06), overreach=0.02)
GALLOP = Gait(speed=5.0, seconds=0.4, stance=0.15, landings=(0, 0.125, 0.625, 0.5), lifts=(0.15, 0.07), overreach=0.11)


class Motion(Timeline):
    """A fox's clip being authored. A positive pitch dips the nose, and lifts the tail."""

    def __init__(self, skeleton: Skeleton, seconds: float, rate: int) -> None:
        super().__init__(skeleton, seconds, rate)
        self.offsets = {joint: np.tile(skeleton.offset(joint), (len(self.times), 1)) for joint in skeleton.parents}
        self.toes = {leg: skeleton.positions[f"{leg}_foot"] + rig.TOE for leg in rig.LEGS}
        self.rolls = {leg: np.zeros_like(self.times) for leg in rig.LEGS}
        self.stretch, self.give = 0.992, 0.001
        """Shares of a leg: the straightest that it gets, and how gently the shoulder takes over from there."""

    def lay(self, joints: Sequence[str], directions: ArrayLike) -> None:
        """Points each bone of a chain along a direction in model space, without rolling it."""
        for (joint, child), direction in zip(pairwise(joints), np.asarray(directions), strict=True):
            bone = rotations.facing(self.skeleton.offset(child))
            overall = rotations.multiply(rotations.facing(direction), rotations.inverse(bone))
            _, parent = self._overall(self.skeleton.parents[joint])
            self._angles[joint] = rotations.to_euler(rotations.multiply(rotations.inverse(parent), overall))

    def bake(self, name: str) -> Clip:
        local = {joint: rotations.from_euler(self._angles[joint]) for joint in self.skeleton.parents}
        for leg in rig.LEGS:
            local |= self._solve(leg)
        return Clip(name, self.times, local, self.offsets)

    def _overall(self, joint: str | None) -> tuple[Floats, Floats]:
        """A joint's position and rotation in model space."""
        if joint is None:
            return np.zeros(3), np.array([0, 0, 0, 1.0])
        at, turn = self._overall(self.skeleton.parents[joint])
        return at + rotations.rotate(turn, self.offsets[joint]), rotations.multiply(
            turn, rotations.from_euler(self._angles[joint])
        )

    def _solve(self, leg: str) -> dict[str, Floats]:
        """Two bones, with the elbow or hock behind. A shoulder slides over the ribs to a paw that is out of reach."""
        upper, lower, foot = (f"{leg}_{bone}" for bone in rig.BONES)
        socket, trunk = self._overall(upper)
        paw = rotations.from_euler(vectors(self.rolls[leg], 0, 0))
        span = self.toes[leg] - rotations.rotate(paw, rig.TOE) - socket
        first, second, distance = (
            np.linalg.norm(v, axis=1, keepdims=True) for v in (self.offsets[lower], self.offsets[foot], span)
        )
        give = self.give * (first + second)
        axis, slide = span / distance, give * np.logaddexp(0, (distance - self.stretch * (first + second)) / give)
        self.offsets[upper] += rotations.rotate(rotations.inverse(trunk), axis * slide)
        distance -= slide
        along = (first**2 - second**2 + distance**2) / (2 * distance)
        bend = axis * along + rotations.unit(np.cross((1, 0, 0), axis)) * np.sqrt(first**2 - along**2)
        above, below = (
            rotations.between(self.offsets[lower], bend),
            rotations.between(self.offsets[foot], axis * distance - bend),
        )
        pairs = {upper: (trunk, above), lower: (above, below), foot: (below, paw)}
        return {joint: rotations.multiply(rotations.inverse(parent), own) for joint, (parent, own) in pairs.items()}


def fox_clips(skeleton: Skeleton) -> list[Clip]:
    return [act(skeleton).bake(act.__name__) for act in (idle, walk, run, sit)]


def idle(skeleton: Skeleton) -> Motion:
    motion = _watchful(skeleton)
    motion.offsets["hips"] += vectors(0.006 * motion.wave(1, 0.25), -0.004, 0)
    _swish(motion, pitch=(6, 0, 0, 3, 6), yaw=8, cycles=2)
    return motion


def walk(skeleton: Skeleton) -> Motion:
    """At this speed a fox trots: diagonal paws land together, nearly in one line."""
    motion = _stepping(skeleton, TROT)
    bounce, twist = motion.wave(2, 0.48), motion.wave(1)
    motion.offsets["hips"][:, 1] += 0.007 * bounce - 0.02
    motion.turn("hips", 0, 4 * twist, 2 * motion.wave(1, 0.75))
    motion.turn("spine", 0, -3 * twist)
    motion.turn("chest", 0, -4 * twist, -3 * motion.wave(1, 0.75))
    motion.turn("neck_1", 14 + 2 * motion.wave(2, 0.55), 3 * twist)
    motion.turn("head", -11 - 2 * motion.wave(2, 0.6))
    _swish(motion, pitch=(17, 2, -4, -4, -2), yaw=5, nod=2.5, nods=2)
    return motion


def run(skeleton: Skeleton) -> Motion:
    """A rotary gallop: the back arches as the paws gather, and hollows in the long leap from hind to fore."""
    motion = _stepping(skeleton, GALLOP)
    motion.stretch, motion.give = 0.93, 0.05
    arch, dive = motion.wave(1, 0.39), motion.wave(1, 0.12)
    motion.offsets["hips"] += vectors(0, 0.014 * motion.wave(2, 0.39) + 0.022 * dive - 0.018 * arch - 0.03, 0.02 * arch)
    motion.turn("hips", 7 * dive - 19 * arch - 3)
    motion.turn("spine", 3 + 16 * arch)
    motion.turn("chest", 11 * arch)
    motion.turn("neck_1", 22 - 5 * arch - 4 * dive)
    motion.turn("neck_2", 6 - 2 * arch)
    motion.turn("head", -25 - 2 * dive)
    for ear in "left_ear", "right_ear":
        motion.turn(ear, -32 + 7 * motion.wave(1, 0.3))
    for leg, landing in zip(rig.LEGS[2:], GALLOP.landings[2:], strict=True):
        since = (motion.phase - landing) % 1
        trailing = ramp(since, 0.17, 0.38) * ramp(since, 0.8, 0.38)
        motion.toes[leg] += np.outer(trailing, (0, 0.02, -0.13))
        motion.rolls[leg] += 45 * trailing
    motion.turn("tail_1", 15 * arch)
    _swish(motion, pitch=(28, 4, -10, -14, -8), yaw=1.5, nod=7)
    return motion


def sit(skeleton: Skeleton) -> Motion:
    """Upright on folded haunches, with the brush curled round to the left."""
    motion = _watchful(skeleton)
    motion.offsets["hips"] += (0, -0.262, 0.1)
    for joint, pitch in ("hips", -62), ("spine", 10), ("chest", 12), ("neck_1", 24), ("neck_2", 6), ("head", 5):
        motion.turn(joint, pitch)
    for side, sign in ("left", 1), ("right", -1):
        motion.toes[f"front_{side}"] = np.array([0.042 * sign, 0, 0.19])
        motion.toes[f"hind_{side}"] = np.array([0.1 * sign, 0, 0.1])
        motion.offsets[f"hind_{side}_upper"] += (0.026 * sign, -0.012, 0.145)  # up the flank, as a folded knee would be
    motion.lay(rig.TAIL, [(0.5, 0.3, -0.85), (1, 0.12, -0.1), (0.6, 0, 0.8), (0.05, 0, 1)])
    motion.turn("tail_5", 10 * motion.wave(3) - 10, -25)
    return motion


def _watchful(skeleton: Skeleton) -> Motion:
    """Breathing, with a look each way, a tilt of the head, and a flick of each ear."""
    motion = Motion(skeleton, 5.0, rate=24)
    left, right = (ramp(motion.phase, t, t + 0.07) * ramp(motion.phase, t + 0.32, t + 0.24) for t in (0.1, 0.55))
    motion.turn("spine", 0.7 * motion.wave(4))
    motion.turn("chest", -1.2 * motion.wave(4))
    for joint in rig.NECK:
        motion.turn(joint, -2 * left, 7 * left - 5 * right)
    motion.turn("head", 3 * right, 9 * left - 6 * right, 15 * right)
    motion.turn("left_ear", -24 * bump(motion.phase, 0.08, 0.015), 20 * left)
    motion.turn("right_ear", -24 * bump(motion.phase, 0.52, 0.015), -20 * right)
    return motion


def _stepping(skeleton: Skeleton, gait: Gait) -> Motion:
    """A planted toe moves at exactly the ground's speed, and leaves and meets the ground without a jolt."""
    from scipy.interpolate import CubicHermiteSpline

    motion = Motion(skeleton, gait.seconds, rate=120)
    stride, down = gait.speed * gait.seconds, gait.stance
    half, ease = stride * down / 2, 2.5 * gait.overreach / stride
    over = half + gait.overreach
    times, places = (0, down, down + ease, 1 - ease, 1), (half, -half, -over, over, half)
    path = CubicHermiteSpline(times, places, (-stride, -stride, 0, 0, -stride))
    for leg, landing in zip(rig.LEGS, gait.landings, strict=True):
        phase = (motion.phase - landing).round(9) % 1
        aloft = np.maximum(phase - down, 0) / (1 - down)
        x, _, z = skeleton.positions[f"{leg}_upper"]
        height = gait.lifts["hind" in leg] * np.tanh(1.4 * np.sin(np.pi * aloft))
        motion.toes[leg] = vectors(0.75 * x, height, z + 0.015 + path(phase))
        motion.rolls[leg] = (
            (85 if "front" in leg else 60) * ramp(phase, 0.6 * down, down + 0.17) * ramp(aloft, 0.92, 0.35)
        )
    return motion


def _swish(
    motion: Motion, pitch: tuple[float, ...], yaw: float, cycles: int = 1, nod: float = 0, nods: int = 1
) -> None:
    """Carries the tail at some angles, and sends waves down it: `yaw` from side to side, `nod` up and down."""
    for index, (joint, carried) in enumerate(zip(rig.TAIL, pitch, strict=True)):
        lag = 0.11 * index
        motion.turn(
            joint,
            carried + nod * motion.wave(nods, (0.3 + lag) / nods),
            yaw * motion.wave(cycles, (0.5 + lag) / cycles),
        )
