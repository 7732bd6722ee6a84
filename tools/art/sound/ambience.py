"""Sounds that loop."""

import numpy as np
from numpy.random import Generator

from engine.core.arrays import Floats
from tools.art.sound.effects import bubble
from tools.art.sound.instruments import pitch
from tools.art.sound.synth import add, clock, faded, in_a_room, noise, struck, swept


def fire(rng: Generator) -> Floats:
    """A low, fluttering roar under crackles, most of them small."""
    t = clock(3)
    sound = noise(rng, t, 50, 260) * (1 + 0.22 * noise(rng, t, 2, 9)) + 0.12 * noise(rng, t, 500, 4000)
    snap = clock(0.04)
    for start in rng.uniform(0, 3, 90):
        crackle = noise(rng, snap, 900, rng.uniform(2000, 6500)) * struck(snap, rng.uniform(0.001, 0.005), 0.0005)
        add(sound, faded(crackle) * (0.5 + 6 * rng.random() ** 4), start)
    return sound


def wind(rng: Generator) -> Floats:
    """Gentle gusts, which rise in pitch as they blow harder."""
    t = clock(5)
    gust = np.tanh(0.6 * noise(rng, t, 0.1, 0.55))
    rush = swept(rng, t, 380 * 2 ** (0.55 * gust), 0.8) * (1 + 0.25 * gust)
    return np.asarray(rush + 0.7 * noise(rng, t, 50, 160) + 0.1 * noise(rng, t, 1000, 3500) * (1 + 0.5 * gust))


def water(rng: Generator) -> Floats:
    """Small waves lapping, each with its trickle."""
    t = clock(4)
    lap = np.exp(0.5 * noise(rng, t, 0.4, 1.0))
    sound = 0.09 * swept(rng, t, 550 * lap**0.6, 1.1) * lap + 0.05 * noise(rng, t, 70, 250)
    for start in rng.choice(t, 170, p=lap**2 / np.sum(lap**2)):
        add(sound, bubble(330 * 2 ** rng.uniform(0, 2.6)) * (0.06 + 0.5 * rng.random() ** 3), start)
    return in_a_room(rng, sound, wet=0.35, decay=0.08)


def wisp(rng: Generator) -> Floats:
    """Glassy notes that clash a little, wavering over a whisper."""
    seconds = 2
    t = clock(seconds)
    turn = 2 * np.pi * t / seconds
    sound = 0.13 * swept(rng, t, 1900 * 2 ** (0.5 * np.sin(turn)), 0.5)
    for index, name in enumerate(("D4", "G#4", "D5", "D#5", "A5")):
        waver = 0.9 * np.sin((9 + index) * turn)
        sound += (
            np.sin(round(pitch(name) * seconds) * turn + waver)
            * (1 + 0.7 * np.sin((1 + index % 3) * turn + 2 * index))
            / (2 + index)
        )
    return sound
