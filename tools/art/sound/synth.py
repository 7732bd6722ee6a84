"""Noise, tones, envelopes and a room. Filters and mixing wrap round at the ends, so what they make can loop."""

import io
import wave

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from tools.art.shapes import ramp

RATE = 22050
_CEILING = 0.8


def clock(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def filtered(sound: Floats, low: float, high: float) -> Floats:
    """Without what lies below `low` and above `high` hertz, at 12 and 24 dB an octave."""
    hertz = np.fft.rfftfreq(len(sound), 1 / RATE)
    gain = hertz**2 / np.sqrt(hertz**4 + low**4) / np.sqrt(1 + (hertz / high) ** 8)
    return np.fft.irfft(np.fft.rfft(sound) * gain, len(sound))


def noise(rng: Generator, t: Floats, low: float, high: float) -> Floats:
    """A band of hiss, of deviation 1."""
    band = filtered(rng.standard_normal(len(t)), low, high)
    return np.asarray(band / band.std())


def swept(rng: Generator, t: Floats, center: Floats, octaves: float) -> Floats:
    """Hiss in a band some octaves wide that follows `center`."""
    bands = np.geomspace(80, 8000, 21)
    return np.asarray(
        sum(noise(rng, t, f / 1.2, f * 1.2) * np.exp(-((np.log2(f / center) / octaves) ** 2)) for f in bands)
    )


def struck(t: Floats, decay: ArrayLike, attack: float = 0.003, start: float = 0.0) -> Floats:
    """An envelope that rises over `attack` seconds and falls to a third in each `decay`."""
    return np.asarray(ramp(t, start, start + attack) * np.exp(-np.maximum(t - start, 0) / decay))


def tone(hertz: Floats, harmonics: ArrayLike = (1,)) -> Floats:
    """Follows a pitch that is given for every sample."""
    levels = np.asarray(harmonics, float)
    order = np.arange(1, len(levels) + 1)
    audible = order * hertz.max() < RATE / 2
    return np.asarray(np.sin(np.outer(2 * np.pi * np.cumsum(hertz) / RATE, order)) @ (levels * audible))


def ringing(t: Floats, hertz: Floats, levels: ArrayLike, decays: ArrayLike, attack: float = 0.003) -> Floats:
    """Partials that die away, each at its own rate."""
    partials = np.sin(2 * np.pi * np.outer(t, hertz)) * struck(t[:, None], decays, attack)
    return faded(partials @ (np.asarray(levels) * (hertz < RATE / 2)))


def faded(sound: Floats) -> Floats:
    """Silent at both ends, so that it neither starts nor stops with a click."""
    index = np.arange(len(sound))
    return sound * ramp(index, 0, 24) * ramp(index, len(sound) - 1, 0.8 * len(sound))


def add(track: Floats, sound: Floats, at: float) -> None:
    track[(round(at * RATE) + np.arange(len(sound))) % len(track)] += sound


def in_a_room(rng: Generator, sound: Floats, wet: float, decay: float) -> Floats:
    """With echoes that die away, the high ones first. `wet` is their level where they are strongest."""
    t = np.arange(len(sound)) / RATE
    echoes = noise(rng, t, 150, 1200) * struck(t, decay, 0.03, 0.015) + noise(rng, t, 1200, 4500) * struck(
        t, decay / 2, 0.02, 0.015
    )
    response = np.fft.rfft(echoes)
    response /= np.percentile(np.abs(response), 96)  # any louder, and echoes would cancel some notes and double others
    return sound + wet * np.fft.irfft(np.fft.rfft(sound) * response, len(sound))


def wav(sound: Floats, decibels: float) -> bytes:
    """16-bit mono. Its loudest tenth of a second has the level given, unless a peak would then be too near clipping."""
    window = min(RATE // 10, len(sound) - 1)
    energy = np.cumsum(sound**2)
    loudest = np.sqrt((energy[window:] - energy[:-window]).max() / window)
    gain = min(10 ** (decibels / 20) / loudest, _CEILING / np.abs(sound).max())
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE, 0, "NONE", ""))
        writer.writeframes(np.round(sound * gain * 32767).astype("<i2").tobytes())
    return file.getvalue()
