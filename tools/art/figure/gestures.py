"""Standing, jumping, and what the arms do."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Floats
from tools.art.figure import rig
from tools.art.figure.pose import Motion
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import vectors


def gesture_clips(skeleton: Skeleton) -> list[Clip]:
    return [act(skeleton).bake(act.__name__) for act in (idle, jump, fall, land, carry, aim, flinch, wave)]


def idle(skeleton: Skeleton) -> Motion:
    """Two breaths, while the weight drifts from foot to foot."""
    motion = at_ease(skeleton, 5.0)
    shift, glance = (
        motion.wave(1, 0.25),
        motion.keys((0.1, 0), (0.22, 1), (0.42, 1), (0.58, -0.6), (0.76, -0.6), (0.92, 0)),
    )
    breathe(motion, 2)
    motion.hips += vectors(0.02 * shift, -0.003 * shift**2, 0)
    motion.turn("hips", yaw=2 * shift, roll=2.4 * shift)
    motion.turn("spine", roll=-2.2 * shift)
    motion.turn("chest", yaw=2 * glance - 2 * shift, roll=-1.4 * motion.wave(1, 0.3))
    motion.turn("neck", yaw=3 * glance)
    motion.turn("head", -1.5 * glance, 7 * glance, 1.8 * motion.wave(1, 0.36))
    motion.turn("scarf", 2 + 2 * motion.wave(2, 0.1), 0, 2 * motion.wave(1, 0.4))
    motion.turn("scarf_end", 2 + 4 * motion.wave(3, 0.2), 0, 3 * motion.wave(2, 0.3))
    return motion


def jump(skeleton: Skeleton) -> Motion:
    """The push starts at once, since the game leaves the ground at once. It ends on the first frame of `fall`."""
    motion = at_ease(skeleton, 0.4, rate=60)
    coil, stretch = motion.keys((0, 1), (0.3, 0)), motion.keys((0, 0), (0.3, 1), (1, 0))
    crouch(motion, 0.55 * coil)
    motion.hips[:, 1] += 0.05 * stretch
    motion.turn("chest", -7 * stretch)
    motion.turn("head", -7 * stretch)
    motion.stand(heel_lift=42 * stretch)
    for side, sign in rig.SIDES.items():
        motion.arm(side, swing=(30 - 32 * sign) * stretch - 40 * coil, elbow=40 * stretch)
    _airborne(motion, motion.keys((0.15, 0), (1, 1)))
    return motion


def fall(skeleton: Skeleton) -> Motion:
    motion = at_ease(skeleton, 0.8)
    _airborne(motion, np.ones_like(motion.times))
    paddle, flap = motion.wave(1, 0.25), motion.wave(2, 0.125)
    for side, sign in rig.SIDES.items():
        foot = motion.feet[side]
        motion.feet[side] = replace(foot, ankle=foot.ankle - sign * np.outer(paddle, (0, 0.03, 0.045)))
        motion.arm(side, swing=9 * sign * paddle, out=4 * flap)
    motion.turn("chest", yaw=-3 * paddle)
    motion.turn("scarf", 9 * flap)
    motion.turn("scarf_end", 22 * motion.wave(4, 0.0625))
    return motion


def land(skeleton: Skeleton) -> Motion:
    motion = at_ease(skeleton, 0.5, rate=60)
    crouch(motion, motion.keys((0, 0.25), (0.22, 1), (0.85, 0)))
    late = motion.keys((0, 0), (0.36, 1), (1, 0))
    motion.turn("head", 12 * late)
    motion.turn("scarf", motion.keys((0, 70), (0.4, -4), (0.7, 8), (1, 0)))
    motion.turn("scarf_end", motion.keys((0, 20), (0.25, 35), (0.6, -8), (1, 0)))
    for side in rig.SIDES:
        motion.arm(side, swing=14 * late, out=motion.keys((0, 42), (0.4, 10), (1, 0)), elbow=22 * late)
    return motion


def carry(skeleton: Skeleton) -> Motion:
    """A lantern hangs from the left fist, out to the side so that it shows from behind."""
    motion = at_ease(skeleton, 2.5)
    breathe(motion, 1)
    motion.arm("left", swing=24, out=12, elbow=54 + 1.5 * motion.wave(1, 0.5), twist=26)
    motion.hand("left", grip=0.65, twist=-70)
    motion.turn("lantern", 6 * motion.wave(3, 0.1), 30, 3 * motion.wave(2))
    return motion


def aim(skeleton: Skeleton) -> Motion:
    """The lantern is held up and ahead, clear of the face."""
    motion = at_ease(skeleton, 2.5)
    breathe(motion, 1)
    motion.turn("spine", 2, -5)
    motion.turn("chest", 0, -9)
    motion.turn("head", -2, 14)
    motion.turn("left_shoulder", 0, -8, 9)
    motion.arm("left", swing=110 + motion.wave(1, 0.5), out=14, elbow=10, twist=8)
    motion.hand("left", grip=0.65, twist=-85)
    motion.turn("lantern", 2 * motion.wave(2, 0.1))
    motion.arm("right", swing=-12, out=5, elbow=38)
    motion.hand("right", grip=0.5)
    return motion


def flinch(skeleton: Skeleton) -> Motion:
    """Starts and ends at ease, so that it can be added to any other clip."""
    motion = at_ease(skeleton, 0.6, rate=60)
    hit, late = (
        motion.keys((0, 0), (0.13, 1), (0.65, -0.1), (1, 0)),
        motion.keys((0, 0), (0.24, 1), (0.8, -0.05), (1, 0)),
    )
    motion.turn("spine", -9 * hit, 5 * hit)
    motion.turn("chest", -8 * hit + 6 * late, 8 * hit, 3 * hit)
    motion.turn("neck", 9 * late)
    motion.turn("head", 10 * late - 8 * hit, 18 * late)
    for side, sign in rig.SIDES.items():
        motion.turn(f"{side}_shoulder", roll=13 * sign * hit)
        motion.arm(side, swing=(26 - 12 * sign) * late, out=-4 * late, elbow=(52 - 22 * sign) * late, twist=-18 * late)
    return motion


def wave(skeleton: Skeleton) -> Motion:
    """With the right hand, which holds no lantern."""
    motion = at_ease(skeleton, 2.0)
    up, bent = motion.keys((0, 0), (0.22, 1), (0.76, 1), (1, 0)), motion.keys((0, 0), (0.15, 1), (0.84, 1), (1, 0))
    motion.hips[:, 0] += 0.02 * up
    motion.turn("spine", roll=-3 * up)
    motion.turn("chest", roll=-4 * up)
    motion.turn("head", -3 * up, 0, 10 * up)
    motion.turn("right_shoulder", roll=-12 * up)
    motion.arm("right", swing=42 * up, out=52 * up, elbow=62 * bent + 10 * up * motion.wave(5, 0.3), twist=48 * up)
    motion.arm("right", twist=16 * up * motion.wave(5, 0.2))
    motion.hand("right", grip=-0.33 * up, tilt=16 * up * motion.wave(5, 0.34), twist=-40 * up)
    return motion


def at_ease(skeleton: Skeleton, seconds: float, rate: int = 30) -> Motion:
    motion = Motion(skeleton, seconds, rate)
    motion.hips += (0, -0.002, 0.012)
    for side in rig.SIDES:
        motion.arm(side, swing=-3, out=13, elbow=16, twist=-10)
        motion.hand(side, grip=0.33)
    return motion


def breathe(motion: Motion, breaths: int) -> None:
    full = (1 - motion.wave(breaths)) / 2
    motion.turn("chest", -2.2 * full)
    motion.turn("neck", 1.6 * full)
    for side, sign in rig.SIDES.items():
        motion.turn(f"{side}_shoulder", roll=2 * sign * full)
        motion.arm(side, swing=-1.5 * full, out=-1.2 * full, elbow=2 * full)


def crouch(motion: Motion, depth: Floats) -> None:
    motion.hips += np.outer(depth, (0, -0.19, -0.07))
    motion.turn("hips", 16 * depth)
    motion.turn("spine", 10 * depth)
    motion.turn("neck", -12 * depth)
    for side in rig.SIDES:
        motion.arm(side, swing=16 * depth, elbow=14 * depth)


def _airborne(motion: Motion, amount: Floats) -> None:
    """The left knee up, the right leg trailing, the arms out for balance."""
    for side, tuck, pitch in ("left", (0, 0.24, 0.16), 14), ("right", (0, 0.15, -0.26), 58):
        foot = motion.feet[side]
        motion.feet[side] = replace(foot, ankle=foot.ankle + np.outer(amount, tuck), pitch=foot.pitch + pitch * amount)
        swing = 10 - 20 * rig.SIDES[side]
        motion.arm(side, swing=swing * amount, out=42 * amount, elbow=26 * amount, twist=30 * amount)
        motion.hand(side, grip=-0.2 * amount)
    motion.turn("spine", 6 * amount)
    motion.turn("head", 3 * amount)
    motion.turn("scarf", 75 * amount)
    motion.turn("scarf_end", 25 * amount)
