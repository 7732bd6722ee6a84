"""All the takes of a `match` node on one rig, end to end, and the index over their frames."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.animation.clips.keys import MAX_BAKED_BYTES, pose_shape, stacked
from engine.animation.clips.library import BakedClip, Footwork
from engine.animation.matching.baking import BakedTake, TakeFile, bake_takes, seconds_in
from engine.animation.matching.coverage import Coverage
from engine.animation.matching.schema import TakesConfig
from engine.animation.matching.search import build_index
from engine.animation.matching.tables import FEATURES, FRAME, FRAME_RATE, GROUPS, STANDING, Library
from engine.animation.matching.takes import SHORTEST_TAKE, check_humanoid, take_files
from engine.assets.cache import cached_by_assets
from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints
from engine.core.disk_cache import content_key
from engine.core.errors import DataError, Problems
from engine.core.files import MEGABYTE

MAX_SECONDS = 7200
"""Mirrors included."""

_LEAST_LEFT = 0.3  # seconds of a take that a jump must leave to play
_LONG_REST = 1.5  # seconds: a take that ends with so long a rest is an idle, which plays on and is never held
_LEAST_SPREAD = 0.05  # keeps a group that hardly varies from counting for everything
_TURNING_RADIUS = 0.3  # metres: of the shoulders, in a turn on the spot
_KEPT = 8
_FEWER = "use fewer, keep parts of them with `range`, or say `mirror: false`"


@dataclass(frozen=True)
class TakeSpan:
    name: str
    is_mirrored: bool
    first: int
    count: int
    start: float
    key_rate: float

    def __str__(self) -> str:
        return self.name + (" mirrored" if self.is_mirrored else "")


@dataclass(frozen=True, eq=False)
class Database:
    takes: list[TakeSpan]
    library: Library
    clip: BakedClip
    footwork: Footwork
    digest: str
    """Of its takes, their order and their lengths: what a frame's number means."""

    def take_at(self, frame: int) -> TakeSpan:
        return self._by_first[int(self.library.frames["first"][frame])]

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage([self.library.frames["velocity"][take.first :][: take.count] for take in self.takes])

    @cached_property
    def _by_first(self) -> dict[int, TakeSpan]:
        return {take.first: take for take in self.takes}


def load_database(sources: Sequence[TakesConfig], rig: Rig, tags: Sequence[str], weights: dict[str, float]) -> Database:
    check_humanoid(rig)
    files = check_takes(sources)
    if sum(map(seconds_in, files)) * FRAME_RATE * np.prod(pose_shape(rig.model)) * 4 > MAX_BAKED_BYTES:
        raise DataError(f"these takes would bake to past the limit of {MAX_BAKED_BYTES // MEGABYTE} MB", hint=_FEWER)
    tagged = ((file, sum(1 << at for at, tag in enumerate(tags) if tag in own)) for file, own in files.items())
    return _build(rig, tuple(tagged), tuple(weights[name] for name in GROUPS))


def check_takes(sources: Sequence[TakesConfig]) -> dict[TakeFile, set[str]]:
    """Each file once, with all its tags. Raises one `DataError` for those that have a fault, and before any baking."""
    problems, files, seconds = Problems(), dict[TakeFile, set[str]](), 0.0
    for source in sources:
        with problems.collect(source.where("file")):
            for path in take_files(source.file):
                with problems.collect(source.where("file")):
                    seconds += 0.0 if (file := TakeFile.of(source, path)) in files else seconds_in(file)
                    files.setdefault(file, set()).update(source.tags)
                if seconds > MAX_SECONDS:
                    raise DataError(f"these takes are past the limit of {MAX_SECONDS:,} s, with mirrors", hint=_FEWER)
    problems.raise_if_any()
    return files


def _assemble(rig: Rig, files: tuple[tuple[TakeFile, int], ...], weights: tuple[float, ...]) -> Database:
    tagged = [(take, tags) for file, tags in files for take in bake_takes(file, rig)]
    if not tagged:
        raise DataError(f"no take is {SHORTEST_TAKE:g} s long, once T poses are left out")
    baked = [take for take, _ in tagged]
    features = np.concatenate([take.features for take in baked])
    frames, spans = np.zeros(len(features), FRAME), list[TakeSpan]()
    targets: dict[int, list[Ints]] = {}
    for take, tags in tagged:
        first, count = spans[-1].first + spans[-1].count if spans else 0, len(take.keys)
        spans.append(TakeSpan(take.name, take.is_mirrored, first, count, take.start, take.key_rate))
        barred = _barred_at_end(take)
        targets.setdefault(tags, []).append(np.arange(first, first + max(count - barred, 1)))
        own = frames[first : first + count]
        own["first"], own["last"], own["holds"] = first, first + count - 1, barred == 0
        own["kind"], own["velocity"] = list(targets).index(tags), take.velocities
    scales = _scales(features, weights)
    index = build_index(features * scales, {tags: np.concatenate(each) for tags, each in targets.items()})
    contacts = np.concatenate([take.contacts for take in baked])
    ankles = features[:, GROUPS["feet"]].reshape(-1, 2, 3)[..., ::2]
    return Database(
        spans,
        Library(frames, features, scales, index),
        BakedClip(np.arange(len(frames)) / FRAME_RATE, stacked([take.keys for take in baked]), None),
        Footwork(contacts, ankles, [span.first for span in spans], 1 / FRAME_RATE),
        content_key([[(str(span), span.count) for span in spans]]),
    )


_build = cached_by_assets(_assemble, _KEPT)


def _barred_at_end(take: BakedTake) -> int:
    """How many of its last frames are never jumped to."""
    speeds = np.linalg.norm(take.velocities * (1, _TURNING_RADIUS, 1), axis=1)
    rest = np.argmax(np.append(speeds[::-1], np.inf) > STANDING) / FRAME_RATE
    return round(FRAME_RATE * (_LEAST_LEFT if rest == 0 else 0.0 if rest < _LONG_REST else _LONG_REST - _LEAST_LEFT))


def _scales(features: Floats, weights: tuple[float, ...]) -> Floats:
    scales, spreads = np.zeros(FEATURES, np.float32), features.std(axis=0, dtype=float)
    for group, weight in zip(GROUPS.values(), weights, strict=True):
        scales[group] = weight / max(spreads[group].mean(), _LEAST_SPREAD)
    return scales
