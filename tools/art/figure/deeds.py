"""What the hero does at the beacons."""

from dataclasses import replace

import numpy as np

from tools.art.figure import rig
from tools.art.figure.gestures import at_ease, breathe, crouch
from tools.art.figure.pose import Foot, Motion
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import vectors

WALL = 0.35
"""How far ahead of a climber the rock is."""


def deed_clips(skeleton: Skeleton) -> list[Clip]:
    return [act(skeleton).bake(act.__name__) for act in (climb, dig, cheer)]


def climb(skeleton: Skeleton) -> Motion:
    """Hanging on with every limb bent, so that IK has slack to use. The weight shifts; hands and feet stay."""
    motion = Motion(skeleton, 2.0)
    shift = motion.wave(1, 0.25)
    breathe(motion, 1)
    motion.hips += vectors(0.025 * shift, 0.012 * motion.wave(2) - 0.015, 0.075)
    motion.turn("hips", 5, 0, 3 * shift)
    motion.turn("spine", -2, 0, -2 * shift)
    motion.turn("neck", -9)
    motion.turn("head", -16, 10 * motion.wave(1, 0.3))
    motion.turn("scarf", 6 + 3 * shift)
    still = np.zeros_like(shift)
    for side, sign in rig.SIDES.items():
        motion.feet[side] = Foot(vectors(0.21 * sign, 0.27 + 0.04 * sign, WALL - 0.15 + still), still, 55 * sign, still)
        motion.turn(f"{side}_shoulder", roll=18 * sign)
        motion.reach(side, (0.25 * sign, 1.58 - 0.02 * sign, WALL - 0.09), elbow=(1, -0.8, 0))
        motion.hand(side, grip=0.45, twist=-55)
        motion.turn(f"{side}_hand", roll=28 * sign)
    return motion


def dig(skeleton: Skeleton) -> Motion:
    """The right arm winds up over the shoulder and strikes down and ahead, landing 0.3 s in."""
    motion = at_ease(skeleton, 0.7, rate=60)
    wind = motion.keys((0, 0), (0.26, 1), (0.43, 0))
    strike = motion.keys((0.27, 0), (0.43, 1), (0.56, 0.92), (1, 0))
    crouch(motion, 0.4 * strike)
    motion.turn("spine", 8 * strike - 6 * wind, 10 * strike - 14 * wind)
    motion.turn("chest", 6 * strike - 4 * wind, 14 * strike - 16 * wind, -7 * wind)
    motion.turn("head", 6 * wind - 8 * strike, 24 * wind - 20 * strike)
    motion.turn("right_shoulder", roll=-14 * wind)
    motion.arm("right", swing=135 * wind + 72 * strike, out=14 * wind + 4 * strike, elbow=62 * wind - 6 * strike)
    motion.hand("right", grip=0.65 * motion.keys((0, 0), (0.15, 1), (0.7, 1), (1, 0)), tilt=20 * (wind - strike))
    motion.arm("left", swing=24 * wind - 22 * strike, out=10 * strike, elbow=30 * (wind + strike))
    motion.turn("scarf", motion.keys((0.3, 0), (0.52, 40), (0.85, -3), (1, 0)))
    return motion


def cheer(skeleton: Skeleton) -> Motion:
    """A dip, a hop with both fists thrown up, and a shake of them."""
    motion = at_ease(skeleton, 1.8, rate=60)
    dip = motion.keys((0, 0), (0.12, 0.8), (0.2, 0), (0.4, 0), (0.48, 0.55), (0.66, 0))
    leap = 0.2 * np.maximum(1 - ((motion.phase - 0.3) / 0.11) ** 2, 0)
    up = motion.keys((0.1, 0), (0.26, 1), (0.78, 1), (1, 0))
    shake = motion.keys((0.4, 0), (0.5, 1), (0.75, 1), (0.85, 0)) * (1 + motion.wave(6, 0.5)) / 2
    crouch(motion, dip)
    motion.hips[:, 1] += leap
    motion.stand(heel_lift=motion.keys((0.13, 0), (0.22, 36), (0.38, 30), (0.46, 0)))
    motion.turn("chest", -8 * up)
    motion.turn("head", -12 * up)
    motion.turn("scarf", motion.keys((0.2, 0), (0.42, 65), (0.6, 0)))
    for side, sign in rig.SIDES.items():
        foot = motion.feet[side]
        motion.feet[side] = replace(foot, ankle=foot.ankle + np.outer(leap, (0, 1.4, -0.5)))
        motion.turn(f"{side}_shoulder", roll=16 * sign * up)
        motion.arm(side, swing=150 * up - 30 * shake, out=27 * up, elbow=45 * (dip + shake))
        motion.hand(side, grip=0.65 * up)
    return motion
