"""What the tunes and chimes are played on."""

from functools import cache

import numpy as np
from numpy.random import Generator

from engine.core.arrays import Floats
from tools.art.shapes import ramp
from tools.art.sound.synth import clock, faded, noise, ringing, struck, tone

_SCALE = ("C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B")


def pitch(name: str) -> float:
    """The hertz of a note such as F#4."""
    return float(440 * 2 ** (int(name[-1]) - 4 + (_SCALE.index(name[:-1]) - 9) / 12))


@cache
def pluck(hertz: float, ring: float, brightness: float = 0.5) -> Floats:
    """A string plucked a fifth of the way along, beside a twin that is not quite in tune with it."""
    order, t = np.arange(1, 11), clock(4 * ring)
    levels = np.sin(0.21 * np.pi * order) / order ** (2.2 - brightness)
    decays = ring / (1 + 0.3 * (order - 1) + (order * hertz / 2500) ** 2)
    return ringing(t, hertz * order, levels, decays) + 0.25 * ringing(
        t, 1.002 * hertz * order[:3], levels[:3], decays[:3]
    )


def bell(hertz: float, ring: float) -> Floats:
    partials = hertz * np.array([1, 1.003, 2, 3.01, 4.2])
    return ringing(clock(4 * ring), partials, (1, 0.4, 0.3, 0.12, 0.05), ring * np.array([1, 1, 0.55, 0.3, 0.15]))


def whistle(rng: Generator, hertz: float, seconds: float, attack: float = 0.02) -> Floats:
    """It scoops up to each note, and wavers on a long one."""
    t = clock(seconds + 0.04)
    bend = 0.005 * np.sin(2 * np.pi * 5.3 * t) * ramp(t, 0.15, 0.5) - 0.02 * np.exp(-t / 0.015)
    breath = noise(rng, t, hertz, 3 * hertz) * (0.015 + 0.07 * np.exp(-t / 0.03))
    held = ramp(t, 0, attack) * ramp(t, t[-1], t[-1] - 2.5 * attack) * (0.75 + 0.25 * np.exp(-t / 0.15))
    return np.asarray((tone(hertz * (1 + bend), (1, 0.22, 0.16, 0.04, 0.02)) + breath) * held)


def drum(rng: Generator, hertz: float, ring: float) -> Floats:
    """A frame drum, whose skin starts sharp."""
    t = clock(5 * ring)
    skin = tone(hertz * (1 + 0.7 * np.exp(-t / 0.02)), (1, 0.35, 0.12)) * struck(t, ring)
    return faded(skin + 0.25 * noise(rng, t, 300, 2000) * struck(t, 0.015))


def jingles(rng: Generator) -> Floats:
    t = clock(0.2)
    return faded(noise(rng, t, 4500, 7500) * struck(t, 0.035))
