"""A knight's clips. All are made in place, with both feet off the ground while a graph's `travel` carries them."""

from dataclasses import replace

from tools.art.figure import gaits
from tools.art.figure.gestures import breathe
from tools.art.gltf import Clip, Skeleton
from tools.art.knight.fencer import Stance, fence, tumbled, wield

GUARD = Stance()
_LUNGE = Stance(lean=18, crouch=0.17, forward=0.08, front=0.38, back=-0.32)


def _sword(
    stance: Stance, hand: tuple[float, float, float], blade: tuple[float, float, float], **body: float
) -> Stance:
    """`hand` is its bearing, rise and reach, and `blade` its bearing, rise and edge."""
    names = ("hand_bearing", "hand_rise", "hand_reach", "blade_bearing", "blade_rise", "edge")
    return replace(stance, **dict(zip(names, (*hand, *blade), strict=True)), **body)


_HOP = replace(_LUNGE, crouch=0.07, forward=0.03, front=0.33, front_lift=0.1, back=-0.3, back_lift=0.06)
_RECOVER = Stance(crouch=0.09, front=0.28, front_lift=0.05, back=-0.32, forward=-0.05)
_SETTLE = Stance(back=-0.26, back_lift=0.035, forward=0.02)
_ACROSS = _sword(_LUNGE, (52, -20, 0.42), (128, 4, -25), twist=58, free_swing=-42, free_out=34, free_elbow=50)


def guard(skeleton: Skeleton) -> Clip:
    dipped = replace(GUARD, crouch=0.088, lean=8, blade_rise=39, hand_rise=-38)
    motion = fence(skeleton, (0, GUARD), (0.8, dipped), (1.6, GUARD))
    breathe(motion, 1)
    return motion.bake("guard")


def walk(skeleton: Skeleton) -> Clip:
    motion = gaits.cycle(skeleton, replace(gaits.WALK, elbow=50, grip=0.9, arm_swing=16))
    wield(motion, replace(GUARD, hand_bearing=-42, hand_rise=-44, blade_rise=36 + 3 * motion.wave(2, 0.35)))  # type: ignore[arg-type]
    return motion.bake("walk")


def run(skeleton: Skeleton) -> Clip:
    """The sword is held low and wide."""
    motion = gaits.cycle(skeleton, gaits.RUN)
    pump = motion.wave(1, 0.9)
    wield(motion, _sword(GUARD, (-78 + 20 * pump, -42, 0.5), (-38 + 8 * pump, 4 + 10 * pump, 10)))  # type: ignore[arg-type]
    return motion.bake("run")


def slash(skeleton: Skeleton) -> Clip:
    """A forehand cut from right to left, which lands 0.28 s in."""
    wound = _sword(GUARD, (-92, 4, 0.48), (-150, 42, 60), twist=-44, crouch=0.12, free_swing=55, free_elbow=60)
    return fence(
        skeleton,
        (0, GUARD),
        (0.13, wound),
        (0.21, _sword(_HOP, (-66, 2, 0.56), (-118, 22, 80), twist=-24, free_swing=40, free_elbow=55)),
        (0.28, _sword(_LUNGE, (-6, -10, 0.58), (-18, 2, 80), twist=22, free_swing=-10)),
        (0.36, _sword(_ACROSS, (42, -20, 0.47), (88, -6, 45), twist=50)),
        (0.48, _ACROSS),
        (0.66, _sword(_RECOVER, (2, -32, 0.42), (50, 32, -10), twist=28)),
        (0.76, _SETTLE),
        (0.85, GUARD),
    ).bake("slash")


def backhand(skeleton: Skeleton) -> Clip:
    """From where the slash ends, back and upwards. It lands 0.25 s in."""
    wide = _sword(
        _LUNGE, (-88, 14, 0.62), (-102, 34, -70), twist=-40, lean=10, free_swing=20, free_out=62, free_elbow=35
    )
    return fence(
        skeleton,
        (0, _ACROSS),
        (0.1, _sword(_ACROSS, (62, -24, 0.38), (152, 2, -75), twist=66)),
        (0.18, _sword(_HOP, (38, -20, 0.46), (116, -4, -90), twist=48, free_swing=-20)),
        (0.25, _sword(_LUNGE, (-18, -6, 0.58), (22, 4, -90), twist=8, free_out=45)),
        (0.33, _sword(wide, (-74, 10, 0.62), (-72, 22, -85), twist=-30)),
        (0.46, wide),
        (0.66, _sword(_RECOVER, (-50, -22, 0.48), (-28, 46, -20), twist=0)),
        (0.76, _SETTLE),
        (0.85, GUARD),
    ).bake("backhand")


def chop(skeleton: Skeleton) -> Clip:
    """A leap, with the sword brought down from behind the head. It lands 0.52 s in."""
    leap = Stance(crouch=-0.3, front=0.26, front_lift=0.56, back=-0.26, back_lift=0.4, free_swing=70, free_elbow=40)
    down = replace(
        _LUNGE, crouch=0.3, lean=38, forward=0.1, front=0.44, back=-0.4, free_swing=-50, free_out=40, free_elbow=25
    )
    return fence(
        skeleton,
        (0, _sword(GUARD, (-70, 0, 0.52), (-50, 55, -30), twist=-20)),
        (0.16, _sword(GUARD, (-72, 38, 0.46), (-10, 125, 0), twist=-30, crouch=0.22, lean=12, free_swing=45)),
        (0.34, _sword(leap, (-62, 66, 0.56), (0, 168, 0), twist=-22, lean=-14)),
        (
            0.44,
            _sword(
                leap,
                (-30, 48, 0.58),
                (0, 112, 0),
                twist=0,
                lean=4,
                crouch=-0.18,
                free_swing=15,
                front_lift=0.32,
                back_lift=0.3,
            ),
        ),
        (0.52, _sword(down, (-12, -8, 0.58), (4, 16, 0), twist=22, crouch=0.2, lean=26)),
        (0.59, _sword(down, (-10, -42, 0.56), (6, -24, 0), twist=28)),
        (0.8, _sword(down, (-10, -42, 0.55), (6, -21, 0), twist=26, crouch=0.27, lean=33)),
        (1.0, replace(_RECOVER, blade_rise=22, back=-0.4)),
        (1.1, replace(_SETTLE, back=-0.3)),
        (1.2, GUARD),
    ).bake("chop")


def roll(skeleton: Skeleton) -> Clip:
    """Head over heels, with the sword held out along the axis of the roll."""
    ready = _sword(GUARD, (-62, -34, 0.5), (-70, 10, 0), twist=0, free_swing=60, free_out=15, free_elbow=60)
    dive = replace(ready, lean=48, crouch=0.2, front=0.05, back=-0.25, back_lift=0.08)
    tuck = _sword(ready, (-66, -40, 0.46), (-88, 0, 0), lean=105, crouch=0.5, front=0.16, back=0.12, free_elbow=110)
    tuck = replace(tuck, front_lift=0.06, back_lift=0.03, free_swing=70)
    squat = replace(ready, lean=46, crouch=0.36, front=0.2, back=-0.2)
    motion = fence(skeleton, (0, GUARD), (0.1, dive), (0.24, tuck), (0.46, tuck), (0.61, squat), (0.8, GUARD))
    curled = motion.keys((0.1, 0), (0.28, 1), (0.55, 1), (0.75, 0))
    motion.turn("neck", 52 * curled)
    motion.turn("head", 50 * curled)
    degrees = motion.keys((0.05, 0), (0.27, 80), (0.55, 262), (0.77, 360))
    hop = motion.keys((0.08, 0), (0.2, 0.12), (0.36, 0))
    return tumbled(skeleton, motion.bake("roll"), degrees, hop)


def stagger(skeleton: Skeleton) -> Clip:
    thrown = _sword(
        GUARD, (-75, -8, 0.55), (-55, 62, -10), lean=-24, twist=-14, free_swing=40, free_out=58, free_elbow=40
    )
    return fence(
        skeleton,
        (0, GUARD),
        (0.1, replace(thrown, crouch=0.04, forward=-0.06, front=0.26, front_lift=0.09, back_lift=0.04)),
        (0.24, replace(thrown, lean=-6, crouch=0.15, forward=-0.08)),
        (0.36, Stance(lean=16, crouch=0.15, hand_bearing=-48, blade_bearing=-15)),
        (0.6, GUARD),
    ).bake("stagger")


CLIPS = guard, walk, run, slash, backhand, chop, roll, stagger
