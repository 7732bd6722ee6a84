"""Four dances of eight beats each. They start on a beat, and every footfall and clap is on one."""

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art.figure import rig
from tools.art.figure.pose import Motion
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import mix, ramp, vectors

BEAT = 0.5
"""Seconds. The dance music keeps the same time."""
_BEATS = 8


def dance_clips(skeleton: Skeleton) -> list[Clip]:
    return [dance(Motion(skeleton, _BEATS * BEAT)).bake(dance.__name__) for dance in (jig, sway, clap, spin)]


def jig(motion: Motion) -> Motion:
    """Springs from foot to foot: four kicks with hands on hips, then four high knees with an arm flung up."""
    hop, lean = _hop(motion), motion.wave(4)
    flung = motion.keys((0.42, 0), (0.54, 1), (0.86, 1), (0.98, 0))
    motion.hips += vectors(-0.035 * lean, 0.15 * hop - 0.085, 0)
    motion.turn("hips", -3, -9 * lean, 3 * lean)
    motion.turn("spine", 3, 8 * lean, 3 * lean)
    motion.turn("chest", -3, 9 * lean)
    motion.turn("head", 4 * motion.wave(8, 0.02) - 6, -6 * lean, -9 * motion.wave(4, 0.02))
    for side, sign in rig.SIDES.items():
        kick = np.maximum(sign * lean, 0)
        free = mix((0.03 * sign, 0.2, 0.42), (-0.02 * sign, 0.33, 0.14), flung) * kick[:, None]
        spot = vectors(0.08 * sign, 0.09 * ramp(hop, 0.45, 1), 0) + free
        motion.feet[side] = motion.standing(side, spot, 12 * sign, 28 * hop * (1 - kick) + (45 * flung - 20) * kick)
        raised = flung * (side == "right")
        akimbo, aloft = motion.place("hips", (0.23 * sign, 0.08, 0.02)), motion.place("chest", (0.33 * sign, 0.5, 0.08))
        wide = vectors(0.2 * sign * np.sin(np.pi * raised) + 0.05 * raised * motion.wave(4, 0.03), 0, 0)
        motion.reach(side, mix(akimbo, aloft, raised) + wide, elbow=mix((1, 0.2, -0.7), (0.4, -1, -0.4), raised))
        motion.hand(side, tilt=20 * (1 - raised))
    return motion


def sway(motion: Motion) -> Motion:
    """Rocks from side to side, drawing the free foot in, with both arms waving overhead."""
    side_on, late, later = (motion.wave(2, lag) for lag in (0, 0.035, 0.07))
    motion.hips += vectors(0.13 * side_on, 0.035 * np.sqrt(_hop(motion) ** 2 + 0.05) - 0.075 + 0.03 * side_on**2, 0)
    motion.turn("hips", 0, 10 * side_on, 6 * side_on)
    motion.turn("spine", -2, 0, -10 * late)
    motion.turn("chest", -4, 8 * late, -9 * late)
    motion.turn("head", -7, 6 * later, -7 * later)
    for side, sign in rig.SIDES.items():
        free = ramp(-sign * side_on, 0.1, 1)
        spot = vectors(sign * (0.19 - 0.17 * free), 0.06 * np.sin(np.pi * free) ** 2, -0.14 * free)
        motion.feet[side] = motion.standing(side, spot, 14 * sign, 42 * free)
        motion.turn(f"{side}_shoulder", roll=14 * sign)
        motion.reach(side, motion.place("chest", vectors(0.33 * sign + 0.1 * later, 0.49 - 0.06 * sign * later, 0.15)))
        motion.hand(side, tilt=-18 * sign * motion.wave(2, 0.1), twist=-20)
    return motion


def clap(motion: Motion) -> Motion:
    """Claps on every beat, twice to the left and twice to the right, stamping the foot on that side."""
    apart = _hop(motion)
    toward = np.tanh(2 * motion.wave(2, 1 / 16))
    motion.hips += vectors(-0.05 * toward, 0.07 * apart - 0.09, -0.02)
    motion.turn("hips", 8 - 5 * apart, 10 * toward, -3 * toward)
    motion.turn("spine", 2 - 4 * apart, 10 * toward, -3 * toward)
    motion.turn("chest", -4, 10 * toward)
    motion.turn("head", 6 * motion.wave(8, 0.015) - 9, -14 * toward, 7 * toward)
    for side, sign in rig.SIDES.items():
        stamp = ramp(sign * toward, 0, 0.9) * apart
        motion.feet[side] = motion.standing(
            side, vectors(0.14 * sign, 0.17 * stamp, 0.06 * stamp), 16 * sign, 14 * stamp
        )
        wrist = vectors(sign * (0.034 + 0.22 * apart), 0.1 + 0.04 * apart, 0.3 - 0.02 * apart)
        motion.reach(side, motion.place("chest", wrist))
        motion.hand(side, tilt=20)
        motion.turn(f"{side}_hand", roll=sign * (24 - 10 * apart))
    return motion


def spin(motion: Motion) -> Motion:
    """Skips twice round to the left with arms spread. A foot turns only while it is in the air."""
    beat, hop = motion.phase * _BEATS, _hop(motion)
    motion.hips[:, 1] += 0.085 * hop - 0.06
    motion.turn("hips", yaw=90 * beat)
    motion.turn("spine", -3, 6, 5 * motion.wave(2))
    motion.turn("chest", -5, 8, 5 * motion.wave(2, 0.03))
    motion.turn("head", -10, 16, -5 * motion.wave(2, 0.06))
    for side, sign in rig.SIDES.items():
        first = 0.5 * sign + 0.5
        steps, part = np.divmod(beat + first, 2)
        moved = ramp(part, 0.68, 2)
        yaw = 180 * (steps + moved) - 90 * first + 30
        home = rotations.rotate(rotations.from_euler(vectors(0, yaw, 0)), (0.1 * sign, 0, -0.04))
        lift = np.sin(np.pi * moved)
        motion.feet[side] = motion.standing(side, home + vectors(0, 0.15 * lift, 0), yaw, 12 + 22 * hop + 14 * lift)
        soar = sign * motion.wave(2, 0.05)
        motion.turn(f"{side}_shoulder", roll=8 * sign)
        motion.arm(side, out=68 + 16 * soar + 5 * motion.wave(8, 0.09), elbow=20, twist=55)
    return motion


def _hop(motion: Motion) -> Floats:
    """0 on each beat and 1 between: the arc of a bouncing ball."""
    return np.asarray(np.abs(np.sin(np.pi * _BEATS * motion.phase)))
