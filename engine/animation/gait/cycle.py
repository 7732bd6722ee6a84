"""Cuts one seamless loop from a long take: a stride where there are strides, else the stretch that best repeats."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.animation.gait.feet import find_feet, leg_length
from engine.animation.gait.measure import Gait, measure_gait
from engine.assets.clip import Channel, Clip
from engine.assets.humanoid.figure import legs_of
from engine.assets.rig import Rig
from engine.core import rotations, vec
from engine.core.arrays import Floats

KEY_RATE = 120
SEARCH_RATE, MOST_SEARCHED = 60, 1500
LOOP_SECONDS = (0.5, 8.0)
STRIDE_SECONDS = (0.2, 4.0)
SEAM_SPREAD = 0.05
"""Seconds: poses are compared this far to each side of a seam too, so that velocities match."""
JUMP_FACTOR = 6
"""A frame that moves this many times as far as those after it is a calibration pose, not part of the take."""
SHORTEST_STRIDE = 0.3
"""In legs."""


@dataclass(frozen=True)
class _Span:
    start: float
    end: float


class _Take:
    """A clip's poses without their place and heading, so that two moments can be compared."""

    def __init__(self, rig: Rig, clip: Clip, body: int) -> None:
        self.times = np.linspace(0, clip.duration, int(np.clip(clip.duration * SEARCH_RATE, 8, MOST_SEARCHED)))
        moving = sorted({channel.node for channel in clip.channels})
        nodes = [body, *(rig.roles.values() or moving[:: 1 + len(moving) // 64])]
        matrices = rig.root @ rig.model.trace(clip, self.times, nodes)
        self.places = matrices[:, 0, :3, 3]
        self.headings = np.unwrap(_headings(rig, clip, self.times, body))
        offsets = matrices[:, 1:, :3, 3] - self.places[:, None] * (1, 0, 1)
        shapes = rotations.rotate(rotations.about(vec.Y, -self.headings)[:, None], offsets).reshape(len(offsets), -1)
        morphs = rig.model.sample(
            Clip("", 0, tuple(c for c in clip.channels if c.path == "weights")), self.times
        ).morphs
        shapes = np.hstack([shapes, morphs])
        spread, rows = max(1, round(SEAM_SPREAD / self.times[1])), np.arange(len(shapes))
        self.features = np.hstack([shapes[np.clip(rows + shift, 0, rows[-1])] for shift in (-spread, 0, spread)])
        self.features -= self.features.mean(axis=0)

    def row(self, time: float) -> int:
        return round(time / float(self.times[1]))


def cut_cycle(rig: Rig, clip: Clip) -> Clip:
    """One stride that starts at a left footfall over the origin and travels along +Z, its last pose its first.

    A stride taken backward or sideways travels along the nearest axis that leaves the body facing +Z.
    """
    if not clip.channels or clip.duration < STRIDE_SECONDS[0]:
        return clip
    clip = _excerpt(clip, usable_span(rig, clip))
    body = _body(rig, clip)
    take = _Take(rig, clip, body)
    gait = measure_gait(rig, clip)
    loop = _close(rig, _excerpt(clip, _best_stride(rig, take, gait) or _best_loop(take)), body)
    return _start_at_footfall(rig, loop, body)


def _body(rig: Rig, clip: Clip) -> int:
    """The node that carries the travel: the hips or, where limbs hang beside them, what is above them all."""
    moving = [channel.node for channel in clip.channels]
    shared = rig.skeleton.common_ancestor(*(rig.roles.values() or moving))
    return shared if shared >= 0 else rig.roles.get("hips", min(moving))


def _headings(rig: Rig, clip: Clip, times: Floats, body: int) -> Floats:
    """Radians from +Z toward +X."""
    if legs := legs_of(rig.roles):
        hips = (rig.root @ rig.model.trace(clip, times, [leg.upper for leg in legs]))[..., :3, 3]
        left = hips[:, 0] - hips[:, 1]
    else:
        turned = rig.model.trace(clip, times, [body])[:, 0] @ np.linalg.pinv(rig.rest_matrices[body])
        left = (rig.root @ turned)[:, :3, 0]
    return np.asarray(np.arctan2(-left[:, 2], left[:, 0]))


def usable_span(rig: Rig, clip: Clip) -> _Span:
    """Without the T pose that converters put in front of a take, for one frame or held for many."""
    keys = max((channel.times for channel in clip.channels), key=len)
    keys = np.append(0, keys[(keys > 0) & (keys <= clip.duration)])  # a trimmed clip has keys outside its range
    keys = keys[: max(len(keys) // 3, min(len(keys), 12))][:600]
    points = rig.skeleton.world_matrices(rig.model.sample(clip, keys))[..., :3, 3]
    moves = np.linalg.norm(np.diff(points, axis=0), axis=-1).mean(axis=1)
    size = np.ptp(points[0], axis=0).max()
    start = 0.0
    for key, move in enumerate(moves[:-2]):
        if move > max(JUMP_FACTOR * np.median(moves[key + 1 : key + 6]), 0.03 * size):
            start = float(keys[key + 1])
        elif move > 1e-4 * size:
            break
    return _Span(start, clip.duration)


def _best_stride(rig: Rig, take: _Take, gait: Gait) -> _Span | None:
    """The straightest and most regular, with its end moved to where the pose best repeats."""
    if not gait.footfalls:
        return None
    leg, best = leg_length(rig, gait.feet), []
    for foot in range(len(gait.feet)):
        landings = [time for which, time in gait.footfalls if which == foot and time > 0]
        for start, rough_end in pairwise(landings):
            if not STRIDE_SECONDS[0] < rough_end - start < STRIDE_SECONDS[1]:
                continue
            first, slack = take.row(start), 0.12 * (rough_end - start)
            ends = np.arange(take.row(rough_end - slack), min(take.row(rough_end + slack) + 1, len(take.times)))
            gaps = np.linalg.norm(take.features[ends] - take.features[first], axis=1) / np.sqrt(take.features.shape[1])
            last = int(ends[np.argmin(gaps)])
            covered = np.linalg.norm((take.places[last] - take.places[first])[::2]) / leg
            if last > first and (covered > SHORTEST_STRIDE or gait.speed > 0):
                turn, climb = take.headings[last] - take.headings[first], take.places[last, 1] - take.places[first, 1]
                cost = gaps.min() / leg + 0.05 * abs(turn) + 0.1 * abs(climb) / leg + 0.02 / max(covered, 0.1)
                best.append((cost, float(take.times[first]), float(take.times[last])))
    return _Span(*min(best)[1:]) if best else None


def _best_loop(take: _Take) -> _Span:
    """The least change across the seam for the most motion inside, so that a pause does not win."""
    squares = (take.features**2).sum(axis=1)
    gaps = np.sqrt(np.maximum(squares[:, None] + squares - 2 * take.features @ take.features.T, 0))
    lengths = take.times - take.times[:, None]
    farthest = np.maximum.accumulate(np.triu(gaps), axis=1)
    allowed = (lengths >= min(LOOP_SECONDS[0], take.times[-1] / 2)) & (lengths <= max(LOOP_SECONDS[1], take.times[2]))
    drift = np.abs(take.headings - take.headings[:, None])
    costs = (gaps + 0.02 * gaps.max() + 1e-9) / (farthest + 1e-9) + 0.05 * drift + 0.03 * lengths
    first, last = np.unravel_index(np.argmin(np.where(allowed, costs, np.inf)), costs.shape)
    return _Span(float(take.times[first]), float(take.times[last]))


def _excerpt(clip: Clip, span: _Span) -> Clip:
    """With every channel on the same uniform keys."""
    duration = span.end - span.start
    most = max(len(channel.times) for channel in clip.channels)
    times = np.linspace(0, duration, min(round(duration * KEY_RATE) + 2, max(most, 8 * KEY_RATE)))
    channels = (Channel(c.node, c.path, times, c.sample(times + span.start)) for c in clip.channels)
    return Clip(clip.name, duration, tuple(channels))


def _close(rig: Rig, clip: Clip, body: int) -> Clip:
    """Spreads what differs between the ends over the whole loop, and lays it straight along its axis."""
    times = clip.channels[0].times
    share = times / clip.duration
    placed = {(body, "translation"), (body, "rotation")}
    channels = [_looped(channel, share) for channel in clip.channels if (channel.node, channel.path) not in placed]
    world = rig.root @ rig.model.trace(clip, times, [body])[:, 0]
    headings = np.unwrap(_headings(rig, clip, times, body))
    unbend = rotations.about(vec.Y, -(headings[-1] - headings[0]) * (share - 0.5))
    steps = rotations.rotate(unbend[1:], np.diff(world[:, :3, 3], axis=0))
    path = np.vstack([np.zeros(3), np.cumsum(steps, axis=0)])
    travel, heading = path[-1] * (1, 0, 1), float(headings.mean())
    if np.linalg.norm(travel) > SHORTEST_STRIDE * leg_length(rig, find_feet(rig)):
        bearing = np.arctan2(travel[0], travel[2])
        heading = bearing - np.round((bearing - heading) / (np.pi / 2)) * np.pi / 2
    else:
        travel = np.zeros(3)
    aim = rotations.about(vec.Y, -heading)
    path = rotations.rotate(aim, path - (path[-1] - travel) * share[:, None])
    world[:, :3, :3] = rotations.to_matrix(rotations.multiply(aim, unbend)) @ world[:, :3, :3]
    world[:, :3, 3] = path + world[0, :3, 3] * vec.Y
    above = Clip(clip.name, clip.duration, tuple(channels))
    parent = int(rig.skeleton.parents[body])
    space = rig.root @ rig.model.trace(above, times, [parent])[:, 0] if parent >= 0 else rig.root
    translations, turns, _ = rotations.decompose(np.linalg.pinv(space) @ world)
    channels += [
        Channel(body, "translation", times, translations),
        _looped(Channel(body, "rotation", times, turns), share),
    ]
    return Clip(clip.name, clip.duration, tuple(channels))


def _start_at_footfall(rig: Rig, loop: Clip, body: int) -> Clip:
    """The same loop, begun where its first foot lands. The best seam may have been anywhere."""
    landings = [time for foot, time in measure_gait(rig, loop).footfalls if foot == 0]
    times = loop.channels[0].times
    if not landings or not (key := round(landings[0] / times[1])):
        return loop
    channels = []
    for channel in loop.channels:
        values, next_lap = channel.values, channel.values[1 : key + 1]
        if (channel.node, channel.path) == (body, "translation"):
            next_lap = next_lap + values[-1] - values[0]
        channels.append(Channel(channel.node, channel.path, times, np.vstack([values[key:], next_lap])))
    return _close(rig, Clip(loop.name, loop.duration, tuple(channels)), body)


def _looped(channel: Channel, share: Floats) -> Channel:
    values = channel.values
    if channel.path == "rotation":
        mismatch = rotations.multiply(values[0], rotations.inverse(values[-1]))
        values = rotations.multiply(rotations.slerp((0, 0, 0, 1), mismatch, share), values)
    else:
        values = values + (values[0] - values[-1]) * share[:, None]
    return Channel(channel.node, channel.path, channel.times, values)
