"""Finding the clip that a graph names, and making it playable on a rig. The costly steps are cached, on disk too."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np

from engine.animation.clips.keys import difference, key_poses, pack
from engine.animation.clips.mirror import mirror_clip
from engine.animation.clips.schema import ClipConfig, TravelConfig
from engine.animation.clips.travel import AddedTravel, Path, extract_root_motion, in_place
from engine.animation.gait.cycle import cut_cycle
from engine.animation.gait.measure import Gait, measure_gait
from engine.animation.retarget.retarget import retarget
from engine.assets.cache import cached_by_assets
from engine.assets.clip import Clip
from engine.assets.derived import cached_by_contents
from engine.assets.loading import MODEL_SUFFIXES
from engine.assets.rig import Rig, load_rig
from engine.core.arrays import Bools, Floats
from engine.core.errors import DataError, Location, located

Travel: TypeAlias = Literal["keep", "in_place", "root_motion"]
Moments: TypeAlias = dict[str, tuple[float, ...]]
Stretch: TypeAlias = tuple[float, float]

REST = Clip("rest", 0.0, ())
SHORTEST_CLIP = 1e-3
"""A single pose plays as a clip this long."""
_END_SLACK = 0.01  # people round a clip's length when they type it


@dataclass(frozen=True)
class Reference:
    """The pose that an additive clip is measured from. With no clip, that is its own first frame."""

    clip: Clip | None = None
    time: float = 0.0


@dataclass(frozen=True, eq=False)
class BakedClip:
    times: Floats
    keys: Floats
    """[keys, channels, lanes]."""
    path: Path | None
    """Of the root motion that was taken out of the keys."""

    @cached_property
    def bounds(self) -> Floats:
        """[(least, most), channels, lanes]."""
        return np.stack([self.keys.min(axis=0), self.keys.max(axis=0)])


@dataclass(frozen=True, eq=False)
class Footwork:
    """The left and right foot in takes that lie end to end, at evenly spaced frames."""

    contacts: Bools
    """[frames, feet]."""
    spots: Floats
    """[frames, feet, (x, z)] of the ankles."""
    firsts: list[int]
    """The frame at which each take starts."""
    interval: float
    """Seconds between frames."""


@dataclass(frozen=True, eq=False)
class Take:
    """A clip on a rig's own skeleton, with what the graph says about it."""

    name: str
    rig: Rig
    clip: Clip
    travel: Travel = "keep"
    events: Moments = field(default_factory=dict)
    written_markers: Moments | None = None
    windows: dict[str, tuple[Stretch, ...]] = field(default_factory=dict)
    added_travel: AddedTravel | None = None
    lead_in: float = 0.0
    """The seconds before its first key."""
    is_mirrored: bool = False
    footwork: Footwork | None = None
    """Of the takes that a `match` node plays, for which `clip` only stands in."""

    @property
    def duration(self) -> float:
        return max(self.clip.duration, SHORTEST_CLIP)

    @cached_property
    def looped(self) -> "Take":
        """Without its lead-in, at which a loop would halt. Its moments stay with their poses."""
        if not (start := self.lead_in):
            return self

        def earlier(times: Any) -> Any:
            return max(times - start, 0.0) if isinstance(times, float) else tuple(map(earlier, times))

        def all_earlier(named: Any) -> Any:
            return named and {name: earlier(times) for name, times in named.items()}

        added = self.added_travel
        return replace(
            self,
            clip=_cut(self.clip, (start, self.clip.duration)),
            events=all_earlier(self.events),
            written_markers=all_earlier(self.written_markers),
            windows=all_earlier(self.windows),
            added_travel=added and replace(added, during=earlier(added.during)),
            lead_in=0.0,
        )

    @property
    def velocity(self) -> tuple[float, float]:
        """Over the ground, as (x, z)."""
        if added := self.added_travel:
            return added.by[0] / self.duration, added.by[2] / self.duration
        return self.gait().velocity

    def travelling(self, config: TravelConfig) -> "Take":
        added = AddedTravel(config.by, self.stretch(config.during, config.where("during")), config.curve)
        return replace(self, travel="in_place", added_travel=added)

    def stretch(self, written: Stretch | None, location: Location | None) -> Stretch:
        """Checked against the clip's end. None is all of it."""
        start, end = written or (0.0, self.duration)
        if end > self.clip.duration + _END_SLACK or start >= self.duration:
            raise DataError(f"[{start:g}, {end:g}] runs past the clip's end, at {self.clip.duration:.3f} s", location)
        return start, min(end, self.duration)

    def gait(self, feet: tuple[int, ...] | None = None) -> Gait:
        return _measure(self.rig, self.clip, feet)

    @cached_property
    def markers(self) -> list[tuple[float, str]]:
        """Times and names, in order."""
        if self.written_markers is not None:
            marks = [(time, name) for name, times in self.written_markers.items() for time in times]
        else:
            names = ("left", "right") if self.rig.is_humanoid else ()
            marks = [(time, names[foot] if names else f"foot{foot}") for foot, time in self.gait().footfalls]
        return sorted({(time % self.duration, name) for time, name in marks})

    def bake(self, stays_in_place: bool, reference: Reference | None) -> BakedClip:
        travel = "in_place" if stays_in_place and self.travel == "keep" else self.travel
        return _bake(self.rig, self.clip, travel, reference)


def load_take(name: str, config: ClipConfig, rig: Rig) -> Take:
    source = load_rig(config.file) if config.file else rig
    if not config.file and config.clip and config.clip.lower().endswith(MODEL_SUFFIXES):
        _refuse_path(config.clip, rig, config.where("clip"))
    is_only = config.clip is None and config.file and _has_one_clip(source)
    clip = source.model.find_clip(0 if is_only else config.clip or name, config.where("clip"))
    if config.range and config.range[1] > clip.duration + _END_SLACK:
        raise DataError(f"`{clip.name}` is only {clip.duration:.3f} s long", config.where("range"))
    lead_in = 0.0 if config.range or config.cycle == "auto" else lead_in_of(clip)
    with located(config.where()):
        joints = tuple(config.joints.items()) if config.joints else None
        clip = _adapt(source, clip, config.range, config.cycle == "auto", rig, joints)
        clip = _mirror(rig, clip) if config.mirror else clip
    for key, moments in (("events", config.events), ("markers", config.markers or {})):
        for moment, times in moments.items():
            if max(times) > clip.duration + _END_SLACK:
                message = f"`{moment}` at {max(times):g} s is past the clip's end, at {clip.duration:.3f} s"
                raise DataError(message, config.where(key, moment))
    travel: Travel = "root_motion" if config.root_motion else "in_place" if config.cycle == "auto" else "keep"
    take = Take(name, rig, clip, travel, config.events, config.markers, lead_in=lead_in, is_mirrored=config.mirror)
    for window, stretches in config.windows.items():
        take.windows[window] = tuple(take.stretch(each, config.where("windows", window)) for each in stretches)
    return take.travelling(config.travel) if config.travel else take


def _has_one_clip(rig: Rig) -> bool:
    """Not counting empty ones after it, as Mixamo's FBX has."""
    return bool(clips := rig.model.clips) and not any(clip.channels for clip in clips[1:])


def lead_in_of(clip: Clip) -> float:
    """Blender counts frames from 1, so the first key of what it exports is a frame late."""
    start = min((float(channel.times[0]) for channel in clip.channels if len(channel.times) > 1), default=0.0)
    return start if 0.0 < start < clip.duration else 0.0


def _refuse_path(written: str, rig: Rig, location: Location | None) -> None:
    if all(clip.name != written for clip in rig.model.clips):
        raise DataError(f"`{written}` is a file, where a clip's name belongs", location, f"write `{{file: {written}}}`")


@cached_by_assets
def _adapt(
    source: Rig,
    clip: Clip,
    span: tuple[float, float] | None,
    cycle: bool,
    target: Rig,
    joints: tuple[tuple[str, str], ...] | None,
) -> Clip:
    if span:
        clip = _cut(clip, span)
    if cycle:
        clip = _cut_cycle(source, clip)
    return clip if source is target else _retarget(source, clip, target, dict(joints) if joints else None)


@cached_by_assets
def _cut(clip: Clip, span: Stretch) -> Clip:
    channels = tuple(replace(channel, times=channel.times - span[0]) for channel in clip.channels)
    return Clip(clip.name, max(min(span[1], clip.duration) - span[0], 0.0), channels)


_cut_cycle = cached_by_contents(cut_cycle)
_retarget = cached_by_contents(retarget)
_measure = cached_by_assets(cached_by_contents(measure_gait))
_mirror = cached_by_assets(cached_by_contents(mirror_clip))


@cached_by_assets
@cached_by_contents
def _bake(rig: Rig, clip: Clip, travel: Travel, reference: Reference | None) -> BakedClip:
    times, poses = key_poses(rig.model, clip)
    path = None
    if travel == "root_motion":
        poses, path = extract_root_motion(rig, times, poses)
    elif travel == "in_place":
        poses = in_place(rig, times, poses)
    if reference:
        poses = difference(poses, rig.model.sample(reference.clip or clip, reference.time))
    return BakedClip(times, pack(rig.model, poses), path)
