"""Walking and running. A cycle starts as the left foot lands; a planted foot moves at exactly the ground speed."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art.figure import rig
from tools.art.figure.pose import Foot, Motion
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import mix, ramp, vectors


@dataclass(frozen=True)
class Gait:
    """Metres, seconds and degrees. The defaults are the walk."""

    speed: float = 1.5
    seconds: float = 0.9
    heading: float = 0.0
    """The way it travels, to the left of +Z."""
    facing: float = 0.0
    """The way the hips and feet point; the chest stays toward +Z."""
    stance: float = 0.56
    """The share of the cycle that a foot is down."""
    reach: float = 0.31
    """How far ahead of the hips a foot lands."""
    track: float = 0.075
    """From the centre line to each foot."""
    roll: tuple[tuple[float, float], ...] = ((0, -20), (0.2, 0), (0.5, 0), (0.8, 17), (1, 54))
    """The foot's pitch through the stance."""
    swing: tuple[tuple[float, float, float, float], ...] = (
        (0.25, 0.14, 0.245, 66),
        (0.55, 0.62, 0.17, 18),
        (0.84, 1.0, 0.14, -16),
    )
    """The ankle in the air: share of the time, share of the way, height, and the foot's pitch."""
    crouch: float = 0.024
    bounce: float = 0.017
    highest: float = 0.27
    """The phase at which the hips are highest."""
    sway: float = 0.018
    twist: float = 8.0
    lean: float = 4.0
    arm_swing: float = 23.0
    elbow: float = 24.0
    grip: float = 0.35
    wind: float = 8.0
    """How far the scarf streams out."""


WALK = Gait()
RUN = Gait(
    speed=4.5,
    seconds=2 / 3,
    stance=0.225,
    reach=0.215,
    track=0.06,
    roll=((0, -10), (0.2, 0), (0.38, 0), (1, 64)),
    swing=((0.16, -0.24, 0.38, 100), (0.4, 0.13, 0.47, 92), (0.64, 0.82, 0.33, 28), (0.85, 1.15, 0.215, -10)),
    crouch=0.045,
    bounce=0.034,
    highest=0.37,
    sway=0.008,
    twist=11,
    lean=14,
    arm_swing=43,
    elbow=84,
    grip=0.9,
    wind=46,
)
_SIDESTEP = replace(WALK, reach=0.32, track=0.09, twist=4, arm_swing=12, crouch=0.028, bounce=0.015, elbow=34)
GAITS = {
    "walk": WALK,
    "run": RUN,
    "walk_back": replace(
        _SIDESTEP,
        heading=180,
        reach=0.45,
        roll=((0, 50), (0.2, 20), (0.5, 0), (0.82, 0), (1, -16)),
        swing=((0.2, 0.05, 0.14, -8), (0.5, 0.48, 0.175, 22), (0.8, 0.93, 0.235, 54)),
        lean=6,
        wind=0,
    ),
    "walk_left": replace(_SIDESTEP, heading=90, facing=66),
    "walk_right": replace(_SIDESTEP, heading=-90, facing=-66),
}


def gait_clips(skeleton: Skeleton) -> list[Clip]:
    stride = cycle(skeleton, WALK)
    stride.travel = vectors(0, 0, WALK.speed * stride.times)
    return [*(cycle(skeleton, gait).bake(name) for name, gait in GAITS.items()), stride.bake("stride")]


def cycle(skeleton: Skeleton, gait: Gait) -> Motion:
    motion = Motion(skeleton, gait.seconds, rate=60)
    motion.feet = {side: _step(motion, gait, side) for side in rig.SIDES}
    move_body(motion, gait)
    _settle_hips(motion)
    return motion


def move_body(motion: Motion, gait: Gait) -> None:
    """All but the feet, at each of the motion's phases."""
    _carry_trunk(motion, gait)
    _swing_arms(motion, gait)
    _trail_kit(motion, gait)


def _step(motion: Motion, gait: Gait, side: str) -> Foot:
    """One foot: rolling over the ground as it passes, then swinging through with no jolt at either end."""
    from scipy.interpolate import CubicSpline, PchipInterpolator

    sign = rig.SIDES[side]
    way = rotations.rotate(rotations.from_euler((0, gait.heading, 0)), (0, 0, 1))
    home = rotations.rotate(rotations.from_euler((0, gait.facing, 0)), (sign * gait.track, 0, 0))
    roll = PchipInterpolator(*zip(*gait.roll, strict=True))

    def planted(phase: Floats) -> Foot:
        spot = home + np.outer(gait.reach - gait.speed * gait.seconds * phase, way)
        return motion.standing(side, spot, gait.facing + 5 * sign, roll(np.minimum(phase / gait.stance, 1)))

    ends = planted(np.array([gait.stance - 1e-4, gait.stance, 0, 1e-4]))
    before, off, on, after = np.column_stack([ends.ankle, ends.pitch])  # each is x, y, z and pitch
    when, far, height, pitch = np.transpose(gait.swing)
    x, _, z, _ = mix(off, on, far).T
    rate = (1 - gait.stance) / 1e-4
    slopes = (1, (off - before) * rate), (1, (after - on) * rate)
    flight = CubicSpline([0, *when, 1], [off, *vectors(x, height, z, pitch), on], bc_type=slopes)

    phase = (motion.phase + (0 if side == "left" else 0.5)).round(9) % 1
    down, aloft = planted(phase), np.maximum(phase - gait.stance, 0) / (1 - gait.stance)
    path = np.where(aloft[:, None] > 0, flight(aloft), np.column_stack([down.ankle, down.pitch]))
    # The toes stay bent for a moment after they push off, and bend early if they are to land first.
    bent = np.maximum(path[:, 3], 0)
    toes = np.minimum(bent, max(off[3], 0) * ramp(aloft, 0.35, 0.03) + max(on[3], 0) * ramp(aloft, 0.7, 0.95))
    return Foot(path[:, :3], path[:, 3], down.yaw, np.where(aloft > 0, toes, bent))


def _carry_trunk(motion: Motion, gait: Gait) -> None:
    """The hips ride over the planted foot and turn with the legs. The chest turns back; the head stays level."""
    over_left, left_ahead = motion.wave(1, gait.stance / 2), _left_ahead(motion, gait)
    sway = rotations.rotate(rotations.from_euler((0, gait.facing, 0)), (gait.sway, 0, 0))
    motion.hips += np.outer(over_left, sway) + vectors(0, gait.bounce * motion.wave(2, gait.highest) - gait.crouch, 0)
    twist, hitch = gait.twist * left_ahead, 3.5 * motion.wave(1, gait.stance / 3)
    nod, turned = gait.bounce * 70 * motion.wave(2, gait.highest - 0.18), 0.8 * gait.facing
    motion.turn("hips", 0.5 * gait.lean, turned - twist, hitch)
    motion.turn("spine", 0.4 * gait.lean + nod, 0.9 * twist - 0.4 * turned, -0.8 * hitch)
    motion.turn("chest", 0.1 * gait.lean, 1.0 * twist - 0.4 * turned, -0.5 * hitch)
    motion.turn("neck", -0.3 * gait.lean - nod, -0.45 * twist - 0.1 * turned, 0.2 * hitch)
    motion.turn(
        "head",
        -0.45 * gait.lean + 0.7 * gait.bounce * 70 * motion.wave(2, gait.highest - 0.1),
        -0.3 * twist - 0.1 * turned,
    )


def _left_ahead(motion: Motion, gait: Gait, lag: float = 0.0) -> Floats:
    """1 when the left leg is furthest toward the front of the body, -1 when the right is."""
    forwards = 1 if abs(gait.heading - gait.facing) < 90 else -1
    return forwards * motion.wave(1, (gait.stance - 0.6) / 2.4 + lag)


def _swing_arms(motion: Motion, gait: Gait) -> None:
    """Against the legs, each joint a little later than the one above it."""
    for side, sign in rig.SIDES.items():
        shoulder, elbow, wrist = (-sign * _left_ahead(motion, gait, lag) for lag in (0.01, 0.07, 0.14))
        swing = gait.arm_swing * shoulder - 0.12 * gait.elbow
        motion.turn(f"{side}_shoulder", yaw=-sign * 0.12 * gait.arm_swing * shoulder)
        motion.arm(
            side,
            swing,
            14 - 2 * shoulder,
            gait.elbow + 0.45 * gait.arm_swing * elbow,
            -6 - 0.12 * gait.elbow * (1 + elbow) / 2,
        )
        motion.hand(side, gait.grip, tilt=7 * wrist)


def _trail_kit(motion: Motion, gait: Gait) -> None:
    """The scarf and pack answer the body's bounce late."""
    flutter = 3 + 0.2 * gait.wind
    motion.turn(
        "scarf", gait.wind + flutter * (0.5 + motion.wave(2, gait.highest + 0.1)), 0, 4 + 5 * motion.wave(1, 0.2)
    )
    motion.turn(
        "scarf_end", 0.3 * gait.wind + 2 * flutter * motion.wave(2, gait.highest + 0.22), 0, 7 * motion.wave(1, 0.35)
    )
    motion.turn("pack", 110 * gait.bounce * (1 + motion.wave(2, gait.highest + 0.12)), 0, 2.5 * motion.wave(1, 0.15))


def _settle_hips(motion: Motion) -> None:
    """Lowers the hips early and smoothly wherever a leg could not otherwise reach."""
    from scipy import ndimage

    shortfall = ndimage.minimum_filter1d(np.minimum(motion.headroom()[:-1], 0), 7, mode="wrap")
    drop = ndimage.gaussian_filter1d(shortfall, 1.8, mode="wrap", radius=3)
    motion.hips[:, 1] += np.append(drop, drop[0])
