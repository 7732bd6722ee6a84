"""Getting up after a fall, from the two ways in which a ragdoll leaves the body lying."""

import numpy as np

from engine.core.arrays import Floats
from tools.art.figure import rig
from tools.art.figure.pose import Foot, Motion
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import mix, vectors

SECONDS = 2.0


def rising_clips(skeleton: Skeleton) -> list[Clip]:
    return [act(skeleton).bake(act.__name__) for act in (rise_from_front, rise_from_back)]


def rise_from_front(skeleton: Skeleton) -> Motion:
    """Head toward +Z: push up onto the knees, bring one foot under and then the other, and stand."""
    motion = Motion(skeleton, SECONDS, rate=60)
    keys = motion.keys
    height = keys((0.1, 0.15), (0.36, 0.44), (0.6, 0.48), (0.95, 0.89))
    _lift_hips(motion, height, keys((0.1, 0), (0.36, -0.26), (0.6, -0.2), (0.95, 0)))
    motion.turn("hips", keys((0.1, 88), (0.36, 74), (0.6, 46), (0.95, 0)))
    motion.turn("spine", keys((0.1, 0), (0.22, -12), (0.4, 10), (0.7, 14), (1, 0)))
    motion.turn("neck", keys((0, -10), (0.25, -30), (0.7, -22), (1, 0)))
    for side, start, end in ("right", 0.34, 0.58), ("left", 0.56, 0.84):
        step, sign = keys((start, 0), (end, 1)), rig.SIDES[side]
        ankle = mix((0.13 * sign, 0.15, -0.76), motion.feet[side].ankle, step) + np.outer(
            step * (1 - step), (0, 0.2, 0)
        )
        motion.feet[side] = Foot(ankle, 85 * (1 - step), 8 * sign * step, 40 * (1 - step))
    _push_off(motion, (0.3, 0.06, 0.24), keys((0.4, 0), (0.8, 1)))
    return motion


def rise_from_back(skeleton: Skeleton) -> Motion:
    """Feet toward +Z: sit up, draw the feet in, rock forward over them, and stand."""
    motion = Motion(skeleton, SECONDS, rate=60)
    keys = motion.keys
    height = keys((0.1, 0.18), (0.4, 0.16), (0.66, 0.46), (0.95, 0.89))
    _lift_hips(motion, height, keys((0.1, 0), (0.45, -0.3), (0.7, -0.2), (0.95, 0)))
    motion.turn("hips", keys((0.1, -80), (0.38, -25), (0.66, 34), (0.95, 0)))
    motion.turn("spine", keys((0.05, 0), (0.3, 22), (0.66, 20), (1, 0)))
    motion.turn("neck", keys((0, 0), (0.18, 24), (0.66, -20), (1, 0)))
    for side, start, end in ("right", 0.12, 0.48), ("left", 0.2, 0.56):
        step, sign = keys((start, 0), (end, 1)), rig.SIDES[side]
        ankle = mix((0.15 * sign, 0.08, 0.8), motion.feet[side].ankle, step)
        motion.feet[side] = Foot(ankle, -65 * (1 - step), 8 * sign * step, 0 * step)
    _push_off(motion, (0.36, 0.06, -0.3), keys((0.45, 0), (0.75, 1)))
    return motion


def _lift_hips(motion: Motion, height: Floats, ahead: Floats) -> None:
    motion.hips += vectors(0, height, ahead) - motion.skeleton.positions["hips"]


def _push_off(motion: Motion, ground: tuple[float, float, float], freed: Floats) -> None:
    """The hands press on the ground, there and at its mirror image, until they are `freed` to hang."""
    for side, sign in rig.SIDES.items():
        hanging = motion.place(f"{side}_upper_arm") + np.array([0.08 * sign, -0.41, 0.07])
        motion.reach(side, mix(np.multiply(ground, (sign, 1, 1)), hanging, freed), elbow=(0.7, 0.2, -1))
        motion.hand(side, grip=0.3 * freed)
