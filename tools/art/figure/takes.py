"""Takes for motion matching: a person starts, turns and stops along a planned route, one footfall at a time."""

from dataclasses import dataclass

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art import bvh
from tools.art.figure import rig
from tools.art.figure.build import Build
from tools.art.figure.gaits import RUN, WALK, move_body
from tools.art.figure.pose import Foot, Motion
from tools.art.gltf import Clip, Skeleton
from tools.art.shapes import mix, ramp, vectors

RATE = 30
_MARGIN = 1.5  # seconds planned before and after a take, so that each foot comes from somewhere and goes somewhere
_PACES = (0.0, 0.8, WALK.speed, 2.0, 2.8, RUN.speed)
_STRIDE_SECONDS = (0.9, 1.0, WALK.seconds, 0.82, 0.74, RUN.seconds)
_STANCES = (0.62, 0.6, WALK.stance, 0.5, 0.33, RUN.stance)
_LEFT_OUT = ("root", "eye", "fingers", "fingertips", "lantern", "scarf", "scarf_end", "pack")


@dataclass(frozen=True)
class Route:
    seconds: float
    speeds: tuple[tuple[float, float], ...]
    """Seconds, and metres a second."""
    turn: tuple[float, float, float] = (0.0, 1.0, 0.0)
    """From and to which second it turns, and by how many degrees to the left. Mirroring gives the right turns."""
    phase: float = 0.0
    """Of its stride as it begins: at 0 the left foot lands."""


def _turning(speed: float, slowest: float, seconds: float, degrees: float) -> Route:
    speeds = (0.6, speed), (0.7 + seconds / 2, slowest), (0.9 + seconds, speed)
    return Route(round(1.8 + seconds, 1), speeds, (0.7, 0.7 + seconds, degrees))


TAKES = {
    "stand": Route(4.0, ((0, 0),)),
    "stroll": Route(4.4, ((0.4, 0), (0.9, 0.8), (3.1, 0.8), (3.6, 0))),
    "walk": Route(4.4, ((0.4, 0), (1.0, 1.5), (3.1, 1.5), (3.7, 0))),
    "jog": Route(4.0, ((0.4, 0), (1.1, 2.6), (2.6, 2.6), (3.3, 0))),
    "run": Route(4.2, ((0.4, 0), (1.3, 4.5), (2.7, 4.5), (3.6, 0))),
    "walk_to_run": Route(4.0, ((0.6, 1.5), (1.3, 4.0), (2.2, 4.0), (2.9, 1.5))),
    "walk_veer": _turning(1.5, 1.4, 1.0, 50),
    "walk_turn": _turning(1.5, 0.9, 0.8, 90),
    "walk_cut": _turning(1.5, 1.1, 0.4, 90),
    "walk_about": _turning(1.5, 0.15, 1.0, 180),
    "run_veer": _turning(4.2, 4.0, 0.9, 50),
    "run_turn": _turning(4.2, 2.5, 0.8, 90),
    "run_about": _turning(4.0, 0.3, 1.3, 180),
    "start_turn": Route(2.6, ((0.6, 0), (1.3, 1.5)), (0.3, 1.1, 90)),
    "start_about": Route(2.8, ((0.9, 0), (1.6, 1.5)), (0.3, 1.4, 180)),
    "turn": Route(2.0, ((0, 0),), (0.3, 1.3, 90)),
}


def capture(name: str) -> bytes:
    """A BVH of the body alone."""
    skeleton = rig.skeleton(Build())
    clip = _act(skeleton, TAKES[name])
    kept = {joint: parent for joint, parent in skeleton.parents.items() if not joint.endswith(_LEFT_OUT)}
    hips = clip.translations["root"] + rotations.rotate(clip.rotations["root"], clip.translations["hips"])
    turns = {**clip.rotations, "hips": rotations.multiply(clip.rotations["root"], clip.rotations["hips"])}
    frames = slice(round(_MARGIN * RATE), -round(_MARGIN * RATE))
    times = clip.times[frames] - _MARGIN
    tips = {"head": np.array([0, 0.25, 0])}
    for side in rig.SIDES:
        tips |= {f"{side}_hand": skeleton.offset(f"{side}_fingers"), f"{side}_toes": np.array([0, 0, 0.06])}
    take = Clip(name, times, {joint: turns[joint][frames] for joint in kept}, {"hips": hips[frames]})
    return bvh.encode(Skeleton(kept | {"hips": None}, skeleton.positions), take, tips)


@dataclass(frozen=True)
class _Plan:
    """For each frame."""

    speed: Floats
    heading: Floats
    place: Floats
    phase: Floats
    running: Floats
    """From 0 at a walk to 1 at a run."""


def _plan(route: Route, times: Floats) -> _Plan:
    speed = np.full(len(times), float(route.speeds[0][1]))
    for (start, before), (end, after) in zip(route.speeds, route.speeds[1:], strict=False):
        speed += (after - before) * ramp(times, start, end)
    heading = route.turn[2] * ramp(times, *route.turn[:2])
    place = np.cumsum(rotations.rotate(_yaw(heading), vectors(0, 0, speed)), axis=0) / RATE
    hurry = 1 + np.abs(np.gradient(heading, 1 / RATE)) / 600 * ramp(speed, 3, 1)  # a sharp turn takes quick steps
    phase = np.cumsum(hurry / np.interp(speed, _PACES, _STRIDE_SECONDS)) / RATE
    start = round(_MARGIN * RATE)
    return _Plan(speed, heading, place - place[start], phase - phase[start] + route.phase, ramp(speed, 1.7, 3.8))


def _act(skeleton: Skeleton, route: Route) -> Clip:
    from scipy import ndimage

    motion = Motion(skeleton, route.seconds + 2 * _MARGIN, RATE)
    plan = _plan(route, motion.times - _MARGIN)
    moving = np.minimum(plan.speed / WALK.speed, 1)
    for gait, weights in ((WALK, moving * (1 - plan.running)), (RUN, moving * plan.running)):
        stride = Motion(skeleton, motion.times[-1], RATE)
        stride.phase = plan.phase.astype(float)
        move_body(stride, gait)
        motion.add_turns(stride, weights)
        motion.hips += stride.hips * weights[:, None]
    _stand(motion, 1 - moving)
    _lean(motion, plan)
    motion.feet = {side: _step(motion, plan, side) for side in rig.SIDES}
    motion.hips[:, 1] += ndimage.gaussian_filter1d(ndimage.minimum_filter1d(np.minimum(motion.headroom(), 0), 5), 1)
    motion.travel = plan.place
    motion.turn("root", yaw=plan.heading)
    return motion.bake("take")


def _stand(motion: Motion, weights: Floats) -> None:
    breath = np.sin(2 * np.pi * motion.times / 2.0)
    motion.hips[:, 1] -= 0.012 * weights
    motion.turn("chest", 1.2 * breath * weights)
    motion.turn("head", -0.8 * breath * weights)
    for side in rig.SIDES:
        motion.arm(side, (2 * breath - 2) * weights, (13 + breath) * weights, 14 * weights)


def _lean(motion: Motion, plan: _Plan) -> None:
    """Into each change of speed or direction, with the head turned ahead of the body."""
    turning = np.gradient(plan.heading, 1 / RATE)
    ahead, inward = np.gradient(plan.speed, 1 / RATE), plan.speed * np.radians(turning)
    motion.turn("hips", 12 * np.tanh(ahead / 6), 0, -14 * np.tanh(inward / 7))
    for joint, seconds in (("chest", 0.04), ("head", 0.09)):
        motion.turn(joint, yaw=np.roll(turning, -3) * seconds)


def _step(motion: Motion, plan: _Plan, side: str) -> Foot:
    """Each footfall is under where the body is early in its stance. Between two, the foot swings over an arc."""
    sign, phase = rig.SIDES[side], plan.phase + (0 if side == "left" else 0.5)
    strides = np.arange(np.floor(phase[0]), np.floor(phase[-1]) + 2)
    stances = np.interp(np.interp(strides, phase, plan.speed), _PACES, _STANCES)

    def at_footfalls(values: Floats) -> Floats:
        return np.asarray(np.interp(strides + 0.4 * stances, phase, values))

    headings, places = at_footfalls(plan.heading), np.column_stack([*map(at_footfalls, plan.place.T)])
    tracks = np.interp(at_footfalls(plan.speed), (0, WALK.speed, RUN.speed), (0.105, WALK.track, RUN.track))
    spots = places + rotations.rotate(_yaw(headings), vectors(sign * tracks, 0, 0))
    efforts = np.tanh(np.linalg.norm(np.diff(spots, axis=0), axis=1) / 0.5 + np.abs(np.diff(headings)) / 70)

    stride = (np.floor(phase) - strides[0]).astype(int)
    down, aloft = np.minimum(phase % 1 / stances[stride], 1), np.maximum(phase % 1 - stances[stride], 0)
    aloft /= 1 - stances[stride]
    way = ramp(aloft ** (1 - 0.25 * plan.running * (1 - aloft)), 0, 1)  # a runner's foot is off at once
    spot, yaw = mix(spots[stride], spots[stride + 1], way), headings[stride] + np.diff(headings)[stride] * way
    walk, run = (_roll(down + aloft, gait.roll, gait.swing) for gait in (WALK, RUN))
    pitch = (walk + (run - walk) * plan.running) * np.minimum(plan.speed / WALK.speed, 1)
    seen = rotations.rotate(_yaw(-plan.heading), spot - plan.place)
    foot = motion.standing(side, seen, yaw - plan.heading + 6 * sign, pitch)
    lift = efforts[stride] * (0.06 + 0.22 * plan.running) * np.sin(np.pi * aloft ** (1 - 0.25 * plan.running)) ** 1.5
    return Foot(foot.ankle + vectors(0, lift, 0), pitch, foot.yaw, foot.toes * ramp(aloft, 0.35, 0.03))


def _roll(progress: Floats, stance: tuple[tuple[float, float], ...], swing: tuple[tuple[float, ...], ...]) -> Floats:
    """A gait's pitch of the foot. `progress` goes from 0 to 1 on the ground, and on to 2 in the air."""
    from scipy.interpolate import PchipInterpolator

    keys = [*stance, *((1 + key[0], key[-1]) for key in swing), (2, stance[0][1])]
    return np.asarray(PchipInterpolator(*zip(*keys, strict=True))(progress))


def _yaw(degrees: Floats) -> Floats:
    return rotations.from_euler(vectors(0, degrees, 0))
