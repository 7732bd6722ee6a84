"""Sounds that play once."""

import numpy as np
from numpy.random import Generator

from engine.core.arrays import Floats
from tools.art.shapes import bump, ramp
from tools.art.sound.instruments import bell, pitch, pluck
from tools.art.sound.synth import add, clock, faded, filtered, noise, ringing, struck, swept, tone


def step_grass(rng: Generator) -> Floats:
    """A soft heel, then stems crushed under the sole."""
    t = clock(0.22)
    crush = struck(t, 0.035, 0.012) + 0.6 * struck(t, 0.04, 0.025, rng.uniform(0.045, 0.07))
    stems = noise(rng, t, rng.uniform(700, 1100), 4200) * np.abs(noise(rng, t, 40, 300))
    return faded(_thud(rng, t, 0.028) + 0.4 * stems * crush)


def step_stone(rng: Generator) -> Floats:
    """Heel, toe, and a little grit."""
    t = clock(0.18)
    taps = struck(t, 0.009, 0.001) + 0.45 * struck(t, 0.008, 0.001, rng.uniform(0.04, 0.055))
    knock = noise(rng, t, 450, rng.uniform(1700, 2400)) * taps
    return faded(0.8 * _thud(rng, t, 0.018) + knock + 0.09 * noise(rng, t, 2000, 5500) * struck(t, 0.045, 0.01))


def splash(rng: Generator) -> Floats:
    t = clock(0.5)
    sound = 0.35 * swept(rng, t, 600 + 2400 * ramp(t, 0, 0.2), 1.0) * struck(t, 0.09, 0.03)
    for start in rng.uniform(0, 0.55, 22) ** 2:
        add(sound, bubble(rng.uniform(350, 900) * (1 + 5 * start)) * rng.uniform(0.2, 0.8) * (1 - 2.5 * start), start)
    return faded(sound)


def bubble(hertz: float) -> Floats:
    """It rises in pitch as it nears the surface, and a small one dies sooner."""
    t = clock(55 / hertz)
    return faded(tone(hertz * (1 + 0.7 * t / t[-1])) * struck(t, t[-1] / 4, 0.001))


def jump(rng: Generator) -> Floats:
    t = clock(0.25)
    return faded(0.7 * _thud(rng, t, 0.02) + 0.35 * swept(rng, t, 400 + 5000 * t, 0.7) * bump(t, 0.09, 0.06))


def swish(rng: Generator) -> Floats:
    """A blade through the air."""
    t = clock(0.28)
    return faded(swept(rng, t, 500 + 2200 * bump(t, 0.1, 0.07), 0.5) * bump(t, 0.1, 0.055))


def clang(rng: Generator) -> Floats:
    """Steel on plate. The partials are near those of a free bar."""
    t = clock(0.5)
    ring = ringing(
        t, 540 * np.array([1, 1.47, 2.76, 3.9, 5.4]), (1, 0.7, 0.8, 0.4, 0.4), (0.12, 0.08, 0.1, 0.05, 0.04), 0.001
    )
    return faded(0.45 * ring + _thud(rng, t, 0.03) + 0.5 * noise(rng, t, 1500, 6000) * struck(t, 0.012, 0.001))


def land(rng: Generator) -> Floats:
    """Two boots, not quite together, and the pack settling."""
    t = clock(0.3)
    sound = _thud(rng, t, 0.05) + 0.22 * noise(rng, t, 500, 3000) * (
        struck(t, 0.04) + 0.4 * struck(t, 0.04, 0.02, 0.11)
    )
    add(sound, 0.7 * faded(_thud(rng, clock(0.2), 0.04)), 0.035)
    return faded(sound)


def dig(rng: Generator) -> Floats:
    """A crunch, then pebbles running."""
    t = clock(0.5)
    gravel = noise(rng, t, 400, 3200) * np.abs(noise(rng, t, 20, 160))
    sound = _thud(rng, t, 0.04) + 0.6 * gravel * (struck(t, 0.05) + 0.2 * struck(t, 0.12, 0.05, 0.08))
    for start in rng.uniform(0.06, 0.4, 12):
        pebble = ringing(clock(0.04), rng.uniform(700, 3200, 4), 1, 0.005, attack=0.0005)
        add(sound, pebble * (0.45 - start) * 0.6, start)
    return faded(sound)


def ignite(rng: Generator) -> Floats:
    """The flame catches with a whoosh, and a D chord with no third rings out of it, to suit either tune."""
    t = clock(2.1)
    swell = ramp(t, 0, 0.28) * np.exp(-np.maximum(t - 0.28, 0) / 0.22)
    sound = (0.22 * swept(rng, t, 180 + 1300 * swell**2, 1.0) + 0.45 * noise(rng, t, 45, 160)) * swell
    for index, name in enumerate(("D4", "A4", "D5", "E5", "A5")):
        add(sound, (0.55 - 0.05 * index) * bell(pitch(name), 0.45 - 0.02 * index), 0.28 + 0.085 * index)
    return faded(sound)


def snuff(rng: Generator) -> Floats:
    """A puff, a sinking note, and a last hiss."""
    t = clock(0.65)
    puff = 0.5 * swept(rng, t, 200 + 1800 * np.exp(-t / 0.08), 0.9) * struck(t, 0.08, 0.02)
    sinking = tone(140 + 300 * np.exp(-t / 0.2), (1, 0.2)) * struck(t, 0.16, 0.03)
    return faded(puff + 0.6 * sinking + 0.06 * noise(rng, t, 3000, 6500) * struck(t, 0.18, 0.08))


def fox_yip(rng: Generator) -> Floats:
    sound = np.zeros_like(clock(0.36))
    for start, seconds, top, level in (0, 0.11, 1050, 0.75), (0.16, 0.18, 1250, 1):
        t = clock(seconds)
        hertz = top * (0.55 + 0.45 * bump(t / seconds, 0.35, 0.33)) * (1 + 0.015 * noise(rng, t, 30, 150))
        throat = tone(hertz, (1, 0.75, 0.3, 0.12, 0.05)) + 0.12 * noise(rng, t, 1200, 3500)
        add(sound, level * faded(throat * ramp(t, 0, 0.02) * ramp(t, seconds, 0.4 * seconds)), start)
    return sound


def voice(note: str, formants: tuple[float, float]) -> Floats:
    """One hummed syllable, whose vowel is set by two formants."""
    t, hertz, order = clock(0.11), pitch(note), np.arange(1, 15)
    levels = (0.5 + 3 * bump(order[:, None] * hertz, formants, (170, 260)).sum(axis=1)) / order**1.3
    hum = tone(hertz * (1.04 - 0.8 * t), levels) * ramp(t, 0, 0.018) * ramp(t, 0.11, 0.04)
    return faded(filtered(hum, 80, 2200))


def menu_move() -> Floats:
    return pluck(pitch("A5"), 0.028)


def menu_select() -> Floats:
    sound = np.zeros_like(clock(0.4))
    add(sound, 0.8 * pluck(pitch("D5"), 0.05), 0)
    add(sound, bell(pitch("A5"), 0.08) * 0.6, 0.07)
    return sound


def _thud(rng: Generator, t: Floats, decay: float) -> Floats:
    weight = tone(rng.uniform(75, 100) * (1 + np.exp(-t / 0.015))) + 0.5 * noise(rng, t, 90, 420)
    return weight * struck(t, decay, 0.004)
