"""`Sounds`: what is playing in a world. It makes no noise itself; `mix()` tells a speaker what to play."""

import math
import warnings
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.audio.config import GROUPS, MASTER, AudioSettings, MusicConfig, SoundConfig
from engine.audio.files import load_sound
from engine.audio.hearing import distance_gain, pan_of
from engine.config.edits import edited_keys
from engine.config.schema import Config
from engine.config.values import read_number
from engine.core.errors import DataWarning, unknown
from engine.ecs.component import Resource
from engine.ecs.fields import state
from engine.ecs.phases import TICK_SECONDS, TICKS_PER_SECOND
from engine.ecs.rows import finite
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.physics.viewpoint import Viewpoint

MAX_ONE_SHOTS = 1024
"""Past this many at once, the oldest gives way."""
JUST_ENDED = 8
PITCH_STEPS = 2
"""Variation comes in this many steps to a semitone, since a speaker keeps a resampled copy for each."""

Playable: TypeAlias = SoundConfig | str | PathLike[str]


@dataclass(eq=False)
class Voice:
    """One playing of a sound. Times are in ticks of `Sounds.clock`."""

    sounds: "Sounds"
    config: SoundConfig
    path: Path
    pitch: float
    volume: float
    """Assign it to change the loudness as it plays."""
    entity: Entity | None
    """What it moves with."""
    position: tuple[float, ...] | None
    started: int
    ends: float
    fade_in: float
    fade_out: float = 0.0
    stopped: bool = False
    """Whether it has been cut short."""
    owned: bool = False
    """Whether a component sees to saving it."""

    @property
    def playing(self) -> bool:
        return self.sounds.clock < self.ends

    @property
    def level(self) -> float:
        """From 0 to 1, by its fades. Two fades that cross keep a constant power."""
        now = self.sounds.clock
        rising = min((now - self.started) / self.fade_in, 1) if self.fade_in else 1
        falling = min((self.ends - now) / self.fade_out, 1) if self.fade_out else 1
        return 0.0 if self.stopped and not self.playing else math.sqrt(rising * falling)

    def stop(self, fade: float | None = None) -> None:
        """Over `fade` seconds, by default the sound's own."""
        ticks = max(self.config.fade if fade is None else fade, 0) * TICKS_PER_SECOND
        if (now := self.sounds.clock) + ticks < self.ends:
            remaining = min((self.ends - now) / self.fade_out, 1) if self.fade_out else 1
            self.ends, self.fade_out, self.stopped = now + ticks * remaining, ticks, True
            self.sounds.next_end = min(self.sounds.next_end, self.ends)


@dataclass(frozen=True)
class Heard:
    voice: Voice
    gain: float
    """Its volume, fades, group, the master and its distance, multiplied."""
    pan: float
    """From -1 on the left to 1 on the right."""


class Sounds(Resource):
    """`world.resource(Sounds).play("bell.wav", at=tower)`."""

    saved_as = "sounds"
    played: int = state(0)
    """How many sounds have been started."""
    _choices: dict[str, int] = state({})
    """For each list of files, the one that was played last."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.voices: list[Voice] = []
        """Oldest first."""
        self.just_ended: deque[Voice] = deque(maxlen=JUST_ENDED)
        """The last few that ran their length: a click may be over between one slow frame and the next."""
        self.music: Voice | None = None
        self.clock = 0
        """Ticks so far, paused ones included."""
        self.next_end = math.inf
        self._volumes = dict.fromkeys(GROUPS, 1.0) | world.setting(AudioSettings).volumes
        self._chosen: dict[str, float] = {}
        self._revision = 0

    def play(self, sound: Playable, at: Entity | ArrayLike | None = None, **options: Any) -> Voice:
        """Start a sound at a point, on an entity, or from no place. `options` are `SoundConfig`'s keys."""
        config = _configured(SoundConfig, sound, options)
        self.check(config)
        if isinstance(at, Entity):
            self._world.check_own(at)
        entity = at if isinstance(at, Entity) and at.alive else None
        point = entity[Transform].position if entity else None if isinstance(at, Entity) else at
        position = _point(point) if point is not None and config.positional else None
        path, pitch, volume = self._variation(config)
        ticks = math.inf if config.loop else load_sound(path).seconds / 2 ** (pitch / 12) * TICKS_PER_SECOND
        fade_in = config.fade * TICKS_PER_SECOND
        voice = Voice(self, config, path, pitch, volume, entity, position, self.clock, self.clock + ticks, fade_in)
        if len(self.voices) >= MAX_ONE_SHOTS and (oldest := next((v for v in self.voices if not v.config.loop), None)):
            oldest.stop(0)
            self.voices.remove(oldest)
        self.voices.append(voice)
        self.played += 1
        self.next_end = min(self.next_end, voice.ends)
        return voice

    def play_music(self, music: Playable | None, **options: Any) -> Voice | None:
        """Cross-fade to other music, or with None to silence. Asking for what already plays changes nothing."""
        config = None if music is None else _configured(MusicConfig, music, options)
        if config and self.music and self.music.playing and not self.music.stopped and self.music.config == config:
            return self.music
        before, self.music = self.music, self.play(config) if config else None
        if before:
            before.stop(config.fade if config else options.get("fade"))
        return self.music

    def check(self, config: SoundConfig) -> None:
        """For builders: raise now what `play` would raise later."""
        if config.group not in self._volumes:
            raise unknown("volume group", config.group, self._volumes, config.where("group"))

    def volume(self, group: str = MASTER) -> float:
        if group not in self._volumes:
            raise unknown("volume group", group, self._volumes)
        return self._volumes[group]

    def set_volume(self, group: str, volume: float) -> None:
        """From 0 to 1. Volumes are the player's choice, so they are no part of the state hash."""
        self.volume(group)
        self._volumes[group] = self._chosen[group] = float(np.clip(finite(volume, "volume"), 0, 1))

    def take_over(self, other: "Sounds") -> None:
        """Keep the volumes that were set in an earlier world, unless they have been set in this one."""
        self._chosen = other._chosen | self._chosen
        self._volumes |= {group: volume for group, volume in self._chosen.items() if group in self._volumes}

    def mix(self, voices: list[Voice] | None = None) -> list[Heard]:
        """Every voice as the active camera hears it. With no camera, places make no difference."""
        voices = [voice for voice in self.voices if voice.playing] if voices is None else voices
        gains = np.array([min(max(v.volume, 0), 1) * v.level * self._group_gain(v.config.group) for v in voices])
        pans = np.zeros(len(voices))
        placed = [i for i, voice in enumerate(voices) if voice.position is not None]
        if placed and (listener := self._world.resource(Viewpoint).transform):
            origins, ear = self._world.resource(Transforms).matrices()[:, :, 3], listener.matrix
            points = [_place_of(voices[i], origins) for i in placed]
            offsets, right = np.array(points) - ear[:3, 3], ear[:3, 0] / np.linalg.norm(ear[:3, 0])
            near, far = np.array([(voices[i].config.near, voices[i].config.far) for i in placed]).T
            gains[placed] *= distance_gain(np.linalg.norm(offsets, axis=1), near, far)
            pans[placed] = pan_of(offsets, right, near)
        return [Heard(*heard) for heard in zip(voices, gains.tolist(), pans.tolist(), strict=True)]

    def seconds_into(self, voice: Voice) -> float:
        return (self.clock - voice.started) * TICK_SECONDS

    def advance(self) -> None:
        """A loop stops with the entity that it moves with."""
        self.clock += 1
        if self._revision != self._world.revisions[Transform]:
            self._revision = self._world.revisions[Transform]
            for voice in self.voices:
                if voice.config.loop and voice.entity and not voice.entity.alive:
                    voice.stop()
        if self.clock >= self.next_end:
            self.just_ended += [voice for voice in self.voices if not (voice.playing or voice.stopped)]
            self.voices = [voice for voice in self.voices if voice.playing]
            self.next_end = min((voice.ends for voice in self.voices), default=math.inf)

    def saved(self) -> Saved:
        """One-shots that are under way are not part of it."""
        lasting = [voice for voice in self._lasting() if not voice.owned]
        loops = [_described(voice) | {"music": voice is self.music, "volume": float(voice.volume)} for voice in lasting]
        return super().saved() | ({"loops": loops} if loops else {})

    def restore(self, saved: Saved) -> None:
        """A loop that the scene has started anyway goes on. The one-shots that it set off have been heard before."""
        spare = [voice for voice in self.voices if not (voice.owned or voice.stopped)]
        try:
            for loop in saved.get("loops", ()):
                with warnings.catch_warnings(action="ignore", category=DataWarning):  # it has every key, idle or not
                    config = (MusicConfig if loop["music"] else SoundConfig).parse(loop["sound"])
                same = (v for v in spare if _described(v) == {"sound": _written(config), "at": loop["at"]})
                if voice := next(same, None):
                    spare.remove(voice)
                voice = voice or self.play(config, loop["at"])
                voice.volume = read_number(loop.get("volume", voice.volume))
                self.music = voice if loop["music"] else self.music
            for voice in spare:
                voice.stop(0)
        finally:
            super().restore(saved)

    def after_edit(self, before: Mapping[type, Config]) -> None:
        if "music" in edited_keys(before.get(AudioSettings), settings := self._world.setting(AudioSettings)):
            if self.music:
                self.music.stop(0)
            self.play_music(settings.music)

    def _lasting(self) -> list[Voice]:
        loops = (voice for voice in self.voices if voice.config.loop and not voice.stopped)
        return [voice for voice in loops if voice.entity is None or voice.entity.alive]

    def _group_gain(self, group: str) -> float:
        return self._volumes[MASTER] * (1.0 if group == MASTER else self._volumes[group])

    def _variation(self, config: SoundConfig) -> tuple[Path, float, float]:
        files = config.file
        if len(files) == 1 and not config.vary:
            return files[0], config.pitch, config.volume
        choice, higher, quieter = self._world.random(f"sound {self.played}").random(3).tolist()
        key = "|".join(file.name for file in files)
        others = [i for i in range(len(files)) if i != self._choices.get(key)] or [0]
        self._choices[key] = chosen = others[int(choice * len(others))]
        steps = int(config.vary * PITCH_STEPS)
        shift = (int(higher * (2 * steps + 1)) - steps) / PITCH_STEPS
        return files[chosen], config.pitch + shift, config.volume * 10 ** (-quieter * config.vary / 20)


def _configured(kind: type[SoundConfig], sound: Playable, options: dict[str, Any]) -> SoundConfig:
    if not isinstance(sound, SoundConfig):
        return kind.parse({"file": Path(sound), **options})
    if isinstance(sound, kind) and not options:
        return sound
    written = {key: getattr(sound, key) for key in sound.model_fields_set if key in SoundConfig.model_fields}
    return (type(sound) if isinstance(sound, MusicConfig) else kind).parse(written | options)


def _written(config: SoundConfig) -> Saved:
    return {key: getattr(config, key) for key in SoundConfig.model_fields} | {"file": list(config.file)}


def _described(voice: Voice) -> Saved:
    return {
        "sound": _written(voice.config),
        "at": voice.entity if voice.entity and voice.entity.alive else voice.position,
    }


def _point(point: ArrayLike) -> tuple[float, ...]:
    numbers = finite(np.asarray(point, float), "a sound's place")
    if numbers.shape != (3,):
        raise ValueError(f"a sound's place is an entity or 3 numbers, not {point!r}")
    return tuple(numbers.tolist())


def _place_of(voice: Voice, origins: Any) -> Any:
    """A sound that outlives its entity stays where that was last heard."""
    if voice.entity and voice.entity.alive:
        voice.position = tuple(origins[voice.entity[Transform].row].tolist())
    return voice.position
