"""How fast a clip covers ground, and when each foot is planted.

A planted foot moves with the ground. Its velocity is therefore the one that low points of the soles most often share,
and a foot is planted while one of its points is low and has about that velocity. Lengths here are in legs.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.animation.gait.feet import find_feet, leg_length, trace_soles
from engine.animation.gait.runs import runs_of, tidy
from engine.assets.clip import Clip
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Bools, Floats

SAMPLE_RATE = 60
FEWEST_SAMPLES, MOST_SAMPLES = 97, 14_401

TOUCHING, LOW, AIRBORNE = 0.02, 0.06, 0.2
"""Heights of a sole: above its own lowest, twice, and above the rest pose's."""
STILL = 0.12
"""Legs a second. Slower than this is standing."""
KEEPS_UP, OUTRUNS = 0.4, 1.5
"""The shares of the ground's speed between which a low foot is planted, in an in-place clip."""
SKIDS = (0.3, 4.0)
"""Between these multiples of a clip's travel, low feet only skid or scuff. Faster ones are on a treadmill."""
SWAY = 0.04
"""Sideways drift under this share of the speed is only sway."""
SHORTEST_STEP, SHORTEST_JOURNEY = 0.08, 0.3
SHORTEST_PHASE = 0.05
"""Seconds."""


@dataclass(frozen=True, eq=False)
class Gait:
    velocity: tuple[float, float]
    """(x, z) in metres a second, in the entity's space: moving at this, planted feet do not slide."""
    feet: tuple[int, ...]
    contacts: Bools
    """[feet, samples]: whether it is planted. The first sample is at 0 and the last at the clip's duration."""
    footfalls: list[tuple[int, float]]
    """(index in `feet`, seconds) of each touch-down, in order of time. Empty unless every foot steps."""

    @property
    def speed(self) -> float:
        return float(np.hypot(*self.velocity))


def measure_gait(rig: Rig, clip: Clip, feet: Sequence[int] | None = None) -> Gait:
    """For travelling and in-place clips alike. The clip counts as a loop."""
    feet = find_feet(rig) if feet is None else tuple(feet)
    times = sample_times(clip.duration)
    if not feet or not (leg := leg_length(rig, feet)) > 1e-9:
        return Gait(_ground_plane(_bare_travel(rig, clip)), feet, np.zeros((len(feet), len(times)), bool), [])
    soles = trace_soles(rig, clip, times, feet) / leg
    grounded = _near_ground(rig, soles, feet, leg)
    if clip.duration < 1e-6:
        return Gait((0.0, 0.0), feet, np.asarray(grounded.any(axis=1)), [])
    travel = _travel(rig, clip, feet) / leg
    ground, contacts = find_contacts(soles, times[1], grounded, travel)
    footfalls = _footfalls(soles - ground * times[:, None], contacts, times)
    velocity = travel - ground if footfalls else travel
    only_shifts = not ground.any() and np.linalg.norm(travel) * clip.duration < SHORTEST_JOURNEY
    if only_shifts or np.linalg.norm(velocity) < STILL or (not footfalls and contacts.all(axis=1).any()):
        velocity = np.zeros(3)
    return Gait(_ground_plane(velocity * leg), feet, contacts, footfalls)


def sample_times(duration: float) -> Floats:
    return np.linspace(0, duration, int(np.clip(round(duration * SAMPLE_RATE) + 1, FEWEST_SAMPLES, MOST_SAMPLES)))


def find_contacts(soles: Floats, step: float, grounded: Bools, journey: Floats) -> tuple[Floats, Bools]:
    """The ground's velocity under `soles` [feet, points, samples, 3], and [feet, samples] of contact with it.

    `journey` is the body's mean velocity.
    """
    travel = float(np.linalg.norm(journey))
    velocities = np.gradient(soles, step, axis=2)
    heights = soles[..., 1] - np.quantile(soles[..., 1], 0.04, axis=2, keepdims=True)
    low, touching = (heights < LOW) & grounded, (heights < TOUCHING) & grounded
    shortest = min(round(SHORTEST_PHASE / step), soles.shape[2] // 16)
    speeds, ground = np.linalg.norm(velocities, axis=-1), _commonest(velocities[touching] * (1, 0, 1))
    if travel > 2 * STILL and SKIDS[0] * travel < np.linalg.norm(ground) < SKIDS[1] * travel:
        lags = velocities @ rotations.unit(journey) < (1 - KEEPS_UP) * travel
        return np.zeros(3), np.array([tidy(foot.any(axis=0), shortest) for foot in low & lags])
    stops = np.count_nonzero(low & (speeds < min(2 * STILL, np.linalg.norm(ground) / 4))) > 0.2 * np.count_nonzero(low)
    if stops or np.linalg.norm(ground) < max(STILL, SKIDS[0] * travel):
        roams = travel > 2 * STILL or np.ptp(soles.mean(axis=(0, 1)), axis=0).max() > 2
        pace = float(speeds.mean()) if roams else 0.0
        # On stairs and rough ground, a foot that stops is planted at any height.
        planted = (low & (speeds < 0.2 * pace + 2 * STILL)) | (speeds < 0.25 * pace)
        return np.zeros(3), np.array([tidy(foot.any(axis=0), shortest) for foot in planted])
    planted = low & _keeps_up(velocities, ground, np.inf)
    bearing: Bools = planted & (soles[..., 1] == np.where(planted, soles[..., 1], np.inf).min(axis=1, keepdims=True))
    if bearing.any():  # each foot has the same say, since animators rarely give both quite the same speed
        by_foot = [np.median(velocities[i][bearing[i]], axis=0) for i in range(len(soles)) if bearing[i].any()]
        ground = np.array(by_foot).mean(axis=0) * (1, 0, 1)
    ground = np.where(np.abs(ground) < SWAY * np.linalg.norm(ground), 0, ground)
    planted = low & _keeps_up(velocities, ground, np.where(touching, np.inf, OUTRUNS))
    return ground, np.array([tidy(foot.any(axis=0), shortest) for foot in planted])


def _keeps_up(velocities: Floats, ground: Floats, most: Floats | float) -> Bools:
    """Feet animated by hand drift well ahead of the ground and behind it, but never against it."""
    pace = np.linalg.norm(ground)
    along = velocities @ rotations.unit(ground)
    astray = np.linalg.norm(velocities - along[..., None] * rotations.unit(ground), axis=-1)
    return np.asarray((along > KEEPS_UP * pace) & (along < most * pace) & (astray < 0.8 * np.maximum(along, pace)))


def _near_ground(rig: Rig, soles: Floats, feet: Sequence[int], leg: float) -> Bools:
    """Rules out the lowest moments of a swim or a fall, where the rest pose shows where the ground is."""
    if rig.model.is_capture:
        return np.ones(soles.shape[:-1], bool)
    at_rest = trace_soles(rig, None, np.zeros(1), feet)[..., 1] / leg
    if abs(at_rest.min()) > AIRBORNE:
        return np.ones(soles.shape[:-1], bool)
    return np.asarray(np.abs(soles[..., 1] - at_rest) < AIRBORNE)


def _commonest(velocities: Floats) -> Floats:
    """The median of the tightest half, which a foot that skims forward just above the ground cannot sway."""
    if not len(velocities):
        return np.zeros(3)
    few = velocities[:: 1 + len(velocities) // 160]
    distances = np.linalg.norm(few[:, None] - few, axis=-1)
    center = np.argmin(np.quantile(distances, 0.35, axis=1))
    return np.asarray(np.median(few[distances[center] <= np.median(distances[center])], axis=0))


def _footfalls(soles: Floats, contacts: Bools, times: Floats) -> list[tuple[int, float]]:
    """`soles` is relative to the ground. A foot that only shuffles, rocks or stutters takes no step."""
    footfalls = []
    for foot, planted in enumerate(contacts):
        moved = np.linalg.norm(np.diff(soles[foot], axis=1), axis=-1).min(axis=0)
        swings = runs_of(~planted[:-1]) if planted[:-1].any() else []
        lengths = [moved[swing].sum() for swing in swings]
        least = max(SHORTEST_STEP, 0.3 * max(lengths, default=0))
        steps = [swing for swing, length in zip(swings, lengths, strict=True) if length > least]
        if not steps:
            return []
        footfalls += [(foot, float(times[(swing[-1] + 1) % len(moved)])) for swing in steps]
    return sorted(footfalls, key=lambda footfall: footfall[1])


def _travel(rig: Rig, clip: Clip, feet: Sequence[int]) -> Floats:
    """The body's mean velocity from first frame to last."""
    body = rig.roles.get("hips", rig.skeleton.common_ancestor(*feet))
    ends = (rig.root @ rig.model.trace(clip, (0, clip.duration), [body] if body >= 0 else feet))[..., :3, 3].mean(
        axis=1
    )
    return np.asarray((ends[1] - ends[0]) / clip.duration * (1, 0, 1))


def _bare_travel(rig: Rig, clip: Clip) -> Floats:
    """With no feet, a clip is as fast as its topmost moving node."""
    moving = [channel.node for channel in clip.channels if channel.path == "translation"]
    return _travel(rig, clip, [min(moving)]) if moving and clip.duration > 1e-6 else np.zeros(3)


def _ground_plane(velocity: Floats) -> tuple[float, float]:
    return float(velocity[0]), float(velocity[2])
