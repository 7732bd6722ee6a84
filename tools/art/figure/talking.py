"""The keeper: an old man who talks with his hands."""

from tools.art.figure import gestures, rig
from tools.art.figure.pose import Motion
from tools.art.gltf import Clip, Skeleton


def talking_clips(skeleton: Skeleton) -> list[Clip]:
    return [_stooped(act(skeleton)).bake(act.__name__) for act in (gestures.idle, talk, point)]


def talk(skeleton: Skeleton) -> Motion:
    """One hand offers a thought, the other adds to it, and both spread. Hands and head mark the stresses."""
    motion = gestures.at_ease(skeleton, 6.0)
    gestures.breathe(motion, 2)
    stress = motion.wave(9) * (0.6 + 0.4 * motion.wave(2, 0.2))
    spread = motion.keys((0.62, 0), (0.74, 1), (0.85, 1), (1, 0))
    offers = {
        "right": motion.keys((0, 0), (0.08, 1), (0.3, 0.9), (0.42, 0.1), (0.6, 0)),
        "left": motion.keys((0.3, 0), (0.42, 1), (0.56, 0.9), (0.7, 0)),
    }
    for side, sign in rig.SIDES.items():
        offer, busy = offers[side], offers[side] + spread
        motion.arm(
            side, 8 + 18 * offer + 8 * spread, 12 * spread, 34 + busy * (28 + 9 * stress), 24 * offer + 48 * spread
        )
        motion.hand(side, grip=-0.22 * busy, tilt=8 * stress * busy, twist=70 * busy)
        motion.turn(f"{side}_shoulder", roll=7 * sign * spread)
        motion.turn("chest", yaw=-6 * sign * offer)
        motion.turn("head", yaw=5 * sign * offer, roll=4 * sign * offer)
    motion.hips[:, 0] += 0.018 * motion.wave(1, 0.5)
    motion.turn("spine", 3 * sum(offers.values()) - 4 * spread)
    motion.turn("head", -2.5 * stress - 3 * spread)
    return motion


def point(skeleton: Skeleton) -> Motion:
    """The right arm gathers, sweeps out to show the way ahead and to the right, and drops. The eyes go first."""
    motion = gestures.at_ease(skeleton, 2.6)
    gather = motion.keys((0, 0), (0.15, 1), (0.3, 0), (0.76, 0), (0.88, 0.45), (1, 0))
    held = motion.keys((0.04, 0), (0.3, 1.06), (0.4, 1), (0.72, 1), (1, 0))
    look = motion.keys((0, 0), (0.18, 1), (0.56, 1), (0.72, 0))
    motion.hips[:, 2] += 0.02 * held
    motion.turn("spine", -2 * held, -6 * held, -3 * held)
    motion.turn("head", -7 * look, 6 * held - 38 * look)
    motion.turn("right_shoulder", roll=-8 * held)
    motion.arm("right", swing=94 * held, out=30 * held, elbow=75 * gather - 16 * held)
    motion.hand("right", grip=-0.3 * held, tilt=-8 * held, twist=20 * held)
    motion.arm("left", swing=-10 * held, elbow=22 * held)
    return motion


def _stooped(motion: Motion) -> Motion:
    motion.hips += (0, -0.008, -0.02)
    motion.turn("chest", 6)
    motion.turn("neck", 4)
    motion.turn("head", -13)
    motion.turn("scarf", -14)
    for side in rig.SIDES:
        motion.arm(side, swing=6, out=4, elbow=8)
    return motion
