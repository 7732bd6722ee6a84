"""Plays what a world's `Sounds` say, through SDL_mixer."""

import logging
from functools import lru_cache

import numpy as np

from engine.audio.files import SoundFile, load_sound
from engine.audio.hearing import ear_gains
from engine.audio.sounds import Heard, Sounds, Voice
from engine.core.errors import DataError
from engine.platform.sdl import pygame

RATE = 44100
CHANNELS = 32
"""The loudest voices get one each."""
BUFFER_SAMPLES = 1024
CACHED_SOUNDS = 256
INAUDIBLE = 1 / 128
"""SDL_mixer's least volume."""
LATEST_START = 0.5
"""Seconds. A one-shot that finds no channel sooner than this is left out, since it would start from its beginning."""
FADE_MILLISECONDS = 40

log = logging.getLogger("fellwalk")


class Speaker:
    """Call `update` once a frame. It opens the device at the first sound, and with no device does nothing."""

    def __init__(self) -> None:
        self.available: bool | None = None
        """Not known until there is something to play."""
        self.playing: dict[Voice, pygame.mixer.Channel] = {}
        self._free: list[pygame.mixer.Channel] = []
        self._sounds: Sounds | None = None
        self._spent: set[Voice] = set()
        self._decoded = lru_cache(CACHED_SOUNDS)(self._decode)

    def update(self, sounds: Sounds) -> None:
        if self._sounds and self._sounds is not sounds:
            sounds.take_over(self._sounds)
            self._hand_over_loops(sounds)
        self._sounds = sounds
        if not (self.playing or sounds.voices or sounds.just_ended) or not self._open():
            return
        voices = [*sounds.just_ended, *sounds.voices]
        self._spent.intersection_update(voices)
        wanted = [heard for heard in sounds.mix(voices) if self._wants(heard, sounds)]
        chosen = {heard.voice: heard for heard in sorted(wanted, key=lambda heard: -heard.gain)[:CHANNELS]}
        for voice in self.playing.keys() - chosen.keys():
            self._let_go(voice, voice.sounds is sounds)
        for voice, heard in chosen.items():
            left, right = (heard.gain * ear for ear in ear_gains(heard.pan))
            if voice in self.playing:
                self.playing[voice].set_volume(left, right)
            else:
                self._start(voice, left, right)

    def silence(self) -> None:
        """Until the next `update`, when loops start again."""
        for voice in list(self.playing):
            self._let_go(voice, False)

    def close(self) -> None:
        if self.available:
            self.playing.clear()
            self._decoded.cache_clear()
            pygame.mixer.quit()
        self.available = None

    def _hand_over_loops(self, sounds: Sounds) -> None:
        """A loop that the new world plays too goes on from where it is, unless its file has been edited."""
        loops = [voice for voice in self.playing if voice.config.loop and not voice.stopped]
        for voice in (voice for voice in sounds.voices if voice.config.loop and not voice.stopped):
            same = (old for old in loops if (old.path, old.pitch) == (voice.path, voice.pitch))
            if (old := next(same, None)) and self.playing[old].get_sound() is self._sound_of(voice):
                loops.remove(old)
                self.playing[voice], voice.fade_in = self.playing.pop(old), 0

    def _sound_of(self, voice: Voice) -> pygame.mixer.Sound | None:
        try:
            return self._decoded(load_sound(voice.path), voice.pitch)
        except DataError:  # the file has gone since the scene was loaded
            return None

    def _open(self) -> bool:
        if self.available is None:
            try:
                pygame.mixer.init(RATE, -16, 2, BUFFER_SAMPLES, allowedchanges=0)
            except (pygame.error, NotImplementedError) as error:
                log.warning("there is no audio device, so the game will be silent (%s)", error)
                self.available = False
            else:
                pygame.mixer.set_num_channels(2 * CHANNELS)  # half are for sounds that are dying away
                self.available, self._free = True, [pygame.mixer.Channel(i) for i in range(2 * CHANNELS)]
        return self.available

    def _wants(self, heard: Heard, sounds: Sounds) -> bool:
        """What has no place keeps its channel while silent, so that music goes on from where it is."""
        voice = heard.voice
        if not voice.playing and (voice.stopped or voice in self.playing):
            return False
        if voice in self._spent or (heard.gain < INAUDIBLE and voice.position is not None):
            return False
        return voice in self.playing or voice.config.loop or sounds.seconds_into(voice) <= LATEST_START

    def _start(self, voice: Voice, left: float, right: float) -> None:
        if (sound := self._sound_of(voice)) is None:
            self._spent.add(voice)
            return
        self.playing[voice] = channel = min(self._free, key=lambda channel: channel.get_busy())
        self._free.remove(channel)
        # Playing resets the channel's volume. For a loop, which may start far off, a short fade covers that moment.
        channel.play(sound, -1 if voice.config.loop else 0, fade_ms=FADE_MILLISECONDS * voice.config.loop)
        channel.set_volume(left, right)

    def _let_go(self, voice: Voice, same_world: bool) -> None:
        """A one-shot that has run its length rings out, since the device is a little behind the game."""
        channel = self.playing.pop(voice)
        if voice.playing or voice.stopped or not same_world:
            channel.fadeout(FADE_MILLISECONDS)
        if not voice.config.loop:
            self._spent.add(voice)
        self._free.append(channel)

    @staticmethod
    def _decode(file: SoundFile, pitch: float) -> pygame.mixer.Sound | None:
        try:
            sound = pygame.mixer.Sound(file.path)
        except (pygame.error, OSError) as error:
            log.warning("%s cannot be played: %s", file.path, error)
            return None
        if not pitch or not sound.get_length():
            return sound
        samples = pygame.sndarray.samples(sound)
        times, moments = np.arange(len(samples)), np.arange(0, len(samples), 2 ** (pitch / 12))
        sides = [np.interp(moments, times, side).astype(np.int16) for side in samples.T]
        return pygame.sndarray.make_sound(np.column_stack(sides))
