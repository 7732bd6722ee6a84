"""One file's takes on one rig: poses over the origin, features and foot contacts. They are cached on disk."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.animation.clips.keys import pack
from engine.animation.clips.mirror import mirror_clip
from engine.animation.clips.travel import without_path
from engine.animation.gait.feet import find_feet
from engine.animation.gait.measure import measure_gait, sample_times
from engine.animation.matching import takes
from engine.animation.matching.schema import TakesConfig
from engine.animation.matching.tables import AHEAD, FRAME_RATE, STANDING
from engine.animation.retarget.retarget import retarget
from engine.assets.cache import cached_by_assets, cached_by_file
from engine.assets.clip import Clip
from engine.assets.derived import key_of
from engine.assets.limits import MAX_MODEL_BYTES
from engine.assets.loading import load_model
from engine.assets.rig import Rig, load_rig
from engine.config.versions import Versions, noting
from engine.core.arrays import Bools, Floats
from engine.core.disk_cache import cached_on_disk, content_key
from engine.core.errors import DataError
from engine.core.files import read_bytes

_SELF_CONTAINED = (".bvh", ".fbx")
_END_SECONDS = 0.2  # over which a take's last velocity is measured


@dataclass(frozen=True, eq=False)
class BakedTake:
    """Each array has a row for each frame."""

    name: str
    is_mirrored: bool
    start: float
    """The seconds into its clip at which it begins."""
    key_rate: float
    """Its file's frames a second."""
    keys: Floats
    features: Floats
    velocities: Floats
    contacts: Bools


@dataclass(frozen=True)
class TakeFile:
    """A file, and how it is to be read. Those with equal contents and options share what is cached."""

    config: TakesConfig
    key: str

    @classmethod
    def of(cls, config: TakesConfig, path: Path) -> "TakeFile":
        options = config.model_dump(exclude={"file", "tags"})
        return cls(config.model_copy(update={"file": path}), content_key([_contents(path), path.name, options]))

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TakeFile) and self.key == other.key

    def open(self) -> tuple[Rig, list[Clip]]:
        config, rig = self.config, load_rig(self.config)
        takes.check_humanoid(rig)
        if not rig.model.clips:
            raise DataError(f"{config.file.name} has no motion in it")
        named = [rig.model.find_clip(name, config.where("clips", at)) for at, name in enumerate(config.clips)]
        return rig, named or list(rig.model.clips)

    def excerpts(self) -> Iterator[tuple[str, Clip, float, float]]:
        """Each take's name, what is kept of it, the seconds at which that starts, and its file's frames a second."""
        rig, clips = self.open()
        for clip in clips:
            span = self.config.range or takes.kept_span(rig, clip)
            if kept := takes.excerpt(clip, span):
                keys = max((channel.times for channel in clip.channels), key=len)
                name = self.config.file.stem + (f"/{clip.name}" if len(rig.model.clips) > 1 else "")
                yield name, kept, span[0], (len(keys) - 1) / max(keys[-1] - keys[0], 1e-9)


@cached_by_assets
def seconds_in(file: TakeFile) -> float:
    """At most, mirrors included. It is known long before the takes are baked."""

    def measure() -> float:
        start, end = file.config.range or (0.0, np.inf)
        return float(np.sum([max(min(clip.duration, end) - start, 0.0) for clip in file.open()[1]]))

    return cached_on_disk([file.key], measure) * (1 + file.config.mirror)


def bake_takes(file: TakeFile, rig: Rig) -> list[BakedTake]:
    def bake() -> list[BakedTake]:
        source, baked = file.open()[0], []
        for name, clip, start, key_rate in file.excerpts():
            own = retarget(source, clip, rig)
            for is_mirrored in (False, True)[: 1 + file.config.mirror]:
                arrays = _bake(rig, mirror_clip(rig, own) if is_mirrored else own)
                baked.append(BakedTake(name, is_mirrored, float(start), float(key_rate), *arrays))
        return baked

    return cached_on_disk([file.key, key_of(rig)], bake)


def _bake(rig: Rig, clip: Clip) -> tuple[Floats, Floats, Floats, Bools]:
    """The arrays of a `BakedTake`."""
    times, gait, path = takes.frame_times(clip), measure_gait(rig, clip), takes.body_path(rig, clip)
    poses = rig.model.sample(clip, times)
    places = (rig.root @ rig.model.trace(clip, times, [*find_feet(rig), rig.roles["hips"]]))[..., :3, 3]
    treadmill = takes.treadmill_travel(path, gait)
    places[..., ::2] += treadmill[:, None, :2]
    contacts = [np.interp(times, sample_times(clip.duration), foot) > 0.5 for foot in gait.contacts]
    return (
        pack(rig.model, without_path(rig, poses, path)),
        _features(places, path + treadmill).astype(np.float32),
        takes.body_velocities(path + treadmill),
        np.transpose(contacts),
    )


def _features(places: Floats, path: Floats) -> Floats:
    """`places` is [frames, (left foot, right foot, hips), 3]."""
    count, yaw = len(path), path[:, 2, None]
    feet, velocities = places[:, :2].copy(), np.gradient(places, 1 / FRAME_RATE, axis=0)
    feet[..., ::2] = takes.seen_from(yaw, feet[..., ::2] - path[:, None, :2])
    velocities[..., ::2] = takes.seen_from(yaw, velocities[..., ::2])
    future = _extended(path)[np.arange(count)[:, None] + np.round(np.multiply(AHEAD, FRAME_RATE)).astype(int)]
    ahead, turns = takes.seen_from(yaw, future[..., :2] - path[:, None, :2]), future[..., 2] - yaw
    groups = feet, velocities, ahead, np.stack([np.sin(turns), np.cos(turns)], axis=-1)
    return np.hstack([group.reshape(count, -1) for group in groups])


def _extended(path: Floats) -> Floats:
    """A take may end before a trajectory does. Then it goes straight on at its last speed, or stays at rest."""
    velocity = (path[-1] - path[-1 - round(_END_SECONDS * FRAME_RATE)]) / _END_SECONDS * (1, 1, 0)
    seconds = np.arange(1, round(AHEAD[-1] * FRAME_RATE) + 1) / FRAME_RATE
    return np.vstack([path, path[-1] + np.outer(seconds * (np.linalg.norm(velocity) > STANDING), velocity)])


def _read_contents(path: Path) -> str:
    """A glTF may keep its keys in other files."""
    named: Versions = {}
    if path.suffix.lower() not in _SELF_CONTAINED:
        with noting(named):
            load_model(path)
    others = [file for file in named if file != path and file.exists()]
    return content_key(read_bytes(file, MAX_MODEL_BYTES) for file in (path, *others))


_contents = cached_by_file(_read_contents, takes.MAX_FILES)
