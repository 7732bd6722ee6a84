"""The `sound` component: what an entity sounds like."""

from typing import Annotated, Any

from pydantic import Field

from engine.audio.config import SoundConfig
from engine.audio.sounds import Sounds, Voice
from engine.config.schema import Config
from engine.config.values import Names
from engine.ecs.events import Event
from engine.ecs.rows import finite
from engine.ecs.saving import Saved
from engine.ecs.world import Entity, World

MAX_SOUNDS = 64


class EntitySoundConfig(SoundConfig):
    """One of an entity's sounds."""

    on: Names = ()
    """Events of this entity that play it, such as `footstep`. With none, it plays when the entity appears."""


class SoundSourceConfig(Config):
    """A sound that moves with the entity, or a list of them."""

    shorthand = "sounds"

    sounds: Annotated[tuple[EntitySoundConfig, ...], Field(max_length=MAX_SOUNDS)]
    """The list. It may stand directly under `sound`, and so may a single sound."""

    @classmethod
    def _expand(cls, value: Any) -> dict[str, Any]:
        written = super()._expand(value)
        sounds = written.get("sounds", value)
        return written if isinstance(sounds, list | tuple) else super()._expand([value])


class SoundSource:
    """Loops stop, over their `fade`, when the entity goes; one-shots ring out."""

    def __init__(self, entity: Entity, config: SoundSourceConfig) -> None:
        self.entity, self.config = entity, config
        self._sounds = entity.world.resource(Sounds)
        self._volume = 1.0
        self._loops: dict[int, tuple[Voice, float]] = {}
        for sound in config.sounds:
            self._sounds.check(sound)
        entity.world.resource(_Listeners).add(self)
        self.play()

    @property
    def volume(self) -> float:
        """A factor on all its sounds, from 0 to 1."""
        return self._volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._volume = min(max(float(finite(volume, "volume")), 0.0), 1.0)
        for voice, own in self._loops.values():
            voice.volume = own * self._volume

    def play(self, event: str | None = None) -> None:
        """Start the sounds that wait for `event`, or those that wait for none. A running loop just goes on."""
        for number, sound in enumerate(self.config.sounds):
            if event in sound.on if event else not sound.on:
                self._start(number)

    def stop(self, fade: float | None = None) -> None:
        """Stop its loops."""
        for voice, _ in self._loops.values():
            voice.stop(fade)
        self._loops.clear()

    def state(self) -> dict[str, Any]:
        return self.saved()

    def saved(self) -> Saved:
        return {"volume": self._volume, "loops": sorted(self._loops)}

    def restore(self, saved: Saved) -> None:
        """The one-shots that its building set off have been heard before."""
        running = saved.get("loops", list(self._loops))
        for voice in self._sounds.voices:
            if voice.entity == self.entity and not voice.config.loop:
                voice.stop(0)
        for number, sound in enumerate(self.config.sounds):
            if sound.loop and number in running:
                self._start(number)
            elif number in self._loops:
                self._loops.pop(number)[0].stop(0)
        self.volume = saved.get("volume", self._volume)

    def detach(self) -> None:
        self.stop()
        self.entity.world.resource(_Listeners).sources.pop(self.entity.id, None)

    def _start(self, number: int) -> None:
        if number not in self._loops:
            voice = self._sounds.play(self.config.sounds[number], self.entity)
            if voice.config.loop:
                self._loops[number], voice.owned = (voice, voice.volume), True
            voice.volume *= self._volume


class _Listeners:
    """One handler for each event name, however many entities wait for it."""

    def __init__(self, world: World) -> None:
        self._events = world.events
        self._names: set[str] = set()
        self.sources: dict[int, SoundSource] = {}

    def add(self, source: SoundSource) -> None:
        self.sources[source.entity.id] = source
        for name in (name for sound in source.config.sounds for name in sound.on):
            if name not in self._names:
                self._names.add(name)
                self._events.on(name, self._hear)

    def _hear(self, event: Event) -> None:
        if event.entity and (source := self.sources.get(event.entity.id)):
            source.play(event.name)
