"""Two tunes. A note is its name and, after a colon, its length in quavers if that is not one."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from engine.core.arrays import Floats
from tools.art.figure.dances import BEAT
from tools.art.sound.instruments import drum, jingles, pitch, pluck, whistle
from tools.art.sound.synth import add, clock, in_a_room

_QUAVERS = 6
"""To a bar, in both tunes."""
_AIR = """
    A4:4 D5:2     | E5:3 D5 C5:2   | A4:3 G4 A4 C5  | G4:6
    A4:4 D5:2     | B4:3 A4 G4:2   | A4:2 C5 D5 G5:2 | E5:6
    F5:3 E5 F5:2  | G5:2 E5:2 C5:2 | D5:3 C5 B4:2   | A4:4 F4 G4
    A4:3 C5 A4:2  | G4:3 F4 E4:2   | G4:2 E4:2 C4:2 | D4:6
"""
_AIR_CHORDS = "Dm C F C  Dm G Am Am  F C G Dm  F C Am Dm"
_JIG = """
    D5 A4 F#4 D4 F#4 A4 | B4 G4 B4 D5:2 B4   | A4 F#4 A4 D5 E5 F#5  | E5 C#5 A4 A4 B4 C#5
    D5 A4 F#4 D4 F#4 A4 | B4 G4 B4 D5 E5 F#5 | G5 F#5 E5 C#5 B4 C#5 | D5:3 D5:2 E5
    F#5 D5 F#5 A5:2 F#5 | G5 D5 G5 B5:2 G5   | F#5 D5 F#5 A5 G5 F#5 | E5 C#5 E5 A5:2 G5
    F#5 D5 F#5 A5:2 F#5 | G5 A5 B5 A5 G5 F#5 | E5 F#5 G5 E5 D5 C#5  | D5:3 A4 B4 C#5
"""
_JIG_CHORDS = "D G D A  D G A D  D G D A  D G A D"
_VOICINGS = {
    "Dm": "D3 A3 D4 F4",
    "C": "C3 G3 C4 E4",
    "F": "F2 F3 A3 C4",
    "G": "G2 G3 B3 D4",
    "Am": "A2 E3 A3 C4",
    "D": "D3 A3 D4 F#4",
    "A": "A2 A3 C#4 E4",
}


def dusk(rng: Generator) -> Floats:
    """A slow air in D Dorian, on a harp over a drone. A low whistle joins for its second half."""
    quaver, chords = 1 / 3, _chords(_AIR_CHORDS)
    seconds = len(chords) * _QUAVERS * quaver
    track = 0.09 * _drone(seconds)
    for start, hertz, length in _notes(_AIR):
        weight = 1 if start % _QUAVERS == 0 else rng.uniform(0.68, 0.85)
        add(track, weight * pluck(hertz, 0.45 + 0.1 * length, 0.8), start * quaver + rng.uniform(0.005, 0.025))
        if start * quaver >= seconds / 2:
            add(track, 0.1 * whistle(rng, hertz, length * quaver, attack=0.09), start * quaver)
    for bar, chord in enumerate(chords):
        for step, string in enumerate((0, 1, 2, 3, 2, 1) if bar % 4 == 3 else (0, 1, 2, 3)):
            weight = 0.55 if step == 0 else rng.uniform(0.24, 0.33)
            add(
                track,
                weight * pluck(chord[string], 0.75, 0.35),
                (bar * _QUAVERS + step) * quaver + rng.uniform(0.005, 0.02),
            )
    return in_a_room(rng, track, wet=0.45, decay=0.42)


def dance(rng: Generator) -> Floats:
    """A jig in D for whistle, strings and drum, with three quavers to each of the dancers' beats."""
    quaver, chords = BEAT / 3, _chords(_JIG_CHORDS)
    track = np.zeros_like(clock(len(chords) * _QUAVERS * quaver))

    def lilted(step: int) -> float:
        return (step + (0, 0.14, 0.04)[step % 3]) * quaver

    for start, hertz, length in _notes(_JIG):
        weight = (1, 0.7, 0.82)[start % 3]
        add(track, 0.42 * weight * whistle(rng, hertz, lilted(start + length) - lilted(start) - 0.015), lilted(start))
        add(track, 0.4 * weight * pluck(hertz, 0.2, 1.1), lilted(start))
    for step in range(len(chords) * _QUAVERS):
        bar, within = divmod(step, _QUAVERS)
        bass, *strings = chords[bar]
        if within % 3 == 0:
            add(track, 0.7 * pluck(bass * (0.75 if within else 1), 0.24, 0.7), lilted(step))
            add(track, 0.5 * drum(rng, 72, 0.08), lilted(step))
        elif within % 3 == 2 or bar % 4 == 3:
            add(track, 0.2 * drum(rng, 118, 0.04), lilted(step))
        if within % 3 != 1:
            for index, hertz in enumerate(strings):
                add(track, 0.17 * pluck(hertz, 0.14, 1.0), lilted(step) + 0.008 * index)
        if within == 3 or bar >= len(chords) / 2:
            add(track, (0.1 if within == 3 else 0.035) * jingles(rng), lilted(step))
    return in_a_room(rng, track, wet=0.3, decay=0.2)


def _notes(tune: str) -> Iterator[tuple[int, float, int]]:
    """The quaver on which each starts, its hertz, and its length."""
    start = 0
    for word in tune.replace("|", " ").split():
        name, _, length = word.partition(":")
        yield start, pitch(name), int(length or 1)
        start += int(length or 1)


def _chords(names: str) -> list[list[float]]:
    return [[pitch(note) for note in _VOICINGS[name].split()] for name in names.split()]


def _drone(seconds: float) -> Floats:
    """D and A, swelling slowly. Each partial fits the loop a whole number of times."""
    t = clock(seconds)
    drone = np.zeros_like(t)
    for index, (name, level) in enumerate((("D2", 1), ("D3", 0.8), ("A3", 0.35), ("D4", 0.16), ("A4", 0.06))):
        hertz = round(pitch(name) * seconds) / seconds
        drone += (
            level * np.sin(2 * np.pi * hertz * t) * (1 + 0.35 * np.sin(2 * np.pi * (2 + index) * t / seconds + index))
        )
    return drone
