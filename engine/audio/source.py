"""The `sound` component: what an entity sounds like."""

from collections.abc import Collection
from typing import Annotated, Any

from pydantic import Field

from engine.audio.config import SoundConfig
from engine.audio.sounds import Sounds, Voice
from engine.config.schema import Config
from engine.config.values import Fraction, Names
from engine.ecs.component import Component
from engine.ecs.events import Event
from engine.ecs.fields import state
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


def _held_to_one(volume: Any, name: str) -> float:
    return min(max(float(finite(volume, name)), 0.0), 1.0)


class SoundSource(Component):
    """Loops stop, over their `fade`, when the entity goes; one-shots ring out."""

    schema = SoundSourceConfig

    volume: Fraction = state(1.0, tidy=_held_to_one)
    """A factor on all its sounds, from 0 to 1."""
    _looping: dict[str, bool] = state({})
    """Whether each loop plays, by the names of its files."""

    def __init__(self, entity: Entity, config: SoundSourceConfig) -> None:
        super().__init__(entity)
        self.config, self._sounds = config, entity.world.resource(Sounds)
        self._loops: dict[int, tuple[Voice, float]] = {}
        self._keys: dict[int, str] = {}
        for number, sound in enumerate(config.sounds):
            self._sounds.check(sound)
            if sound.loop:
                files = " ".join([*(file.name for file in sound.file), *sound.on])
                self._keys[number] = (
                    f"{files} {sum(key.rpartition(' ')[0] == files for key in self._keys.values()) + 1}"
                )
        entity.world.resource(_Listeners).add(self)
        self.play()

    def play(self, event: str | None = None) -> None:
        """Start the sounds that wait for `event`, or those that wait for none. A running loop just goes on."""
        for number, sound in enumerate(self.config.sounds):
            if event in sound.on if event else not sound.on:
                self._start(number)
        self._note_loops()

    def stop(self, fade: float | None = None) -> None:
        """Stop its loops."""
        for voice, _ in self._loops.values():
            voice.stop(fade)
        self._loops.clear()
        self._note_loops()

    def restore(self, saved: Saved) -> None:
        if "loops" in saved:  # format 1 has them by their places in the list
            saved = saved | {"looping": {key: number in saved["loops"] for number, key in self._keys.items()}}
        super().restore(saved)

    def changed(self, keys: Collection[str]) -> None:
        for number, key in self._keys.items():
            if self._looping.get(key, number in self._loops):
                self._start(number)
            elif number in self._loops:
                self._loops.pop(number)[0].stop(0)
        self._note_loops()
        for voice, own in self._loops.values():
            voice.volume = own * self.volume

    def detach(self) -> None:
        self.stop()
        self.entity.world.resource(_Listeners).sources.pop(self.entity.id, None)

    def _start(self, number: int) -> None:
        if number not in self._loops:
            voice = self._sounds.play(self.config.sounds[number], self.entity)
            if voice.config.loop:
                self._loops[number], voice.owned = (voice, voice.volume), True
            voice.volume *= self.volume

    def _note_loops(self) -> None:
        self._looping = {key: number in self._loops for number, key in self._keys.items()}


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
