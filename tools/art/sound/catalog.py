"""Every sound, and how loud it is."""

import zlib
from collections.abc import Callable

import numpy as np

from engine.core.arrays import Floats
from tools.art.sound import ambience, effects, music
from tools.art.sound.synth import wav

SOUNDS: dict[str, tuple[Callable[[np.random.Generator], Floats], float]] = {
    **{f"step_grass_{take}": (effects.step_grass, -23) for take in (1, 2, 3)},
    **{f"step_stone_{take}": (effects.step_stone, -23) for take in (1, 2, 3)},
    **{f"splash_{take}": (effects.splash, -20) for take in (1, 2)},
    **{f"dig_{take}": (effects.dig, -17) for take in (1, 2)},
    "jump": (effects.jump, -23),
    "land": (effects.land, -18),
    "swish": (effects.swish, -21),
    "clang": (effects.clang, -16),
    "ignite": (effects.ignite, -13),
    "snuff": (effects.snuff, -15),
    "fox_yip": (effects.fox_yip, -18),
    "voice_1": (lambda _: effects.voice("D3", (480, 850)), -20),
    "voice_2": (lambda _: effects.voice("E3", (680, 1150)), -20),
    "voice_3": (lambda _: effects.voice("G3", (420, 1600)), -20),
    "menu_move": (lambda _: effects.menu_move(), -24),
    "menu_select": (lambda _: effects.menu_select(), -19),
    "fire": (ambience.fire, -22),
    "wind": (ambience.wind, -24),
    "water": (ambience.water, -22),
    "wisp": (ambience.wisp, -21),
    "music_dusk": (music.dusk, -16),
    "music_dance": (music.dance, -14),
}


def sound(name: str) -> bytes:
    """A WAV. The name seeds it, so takes of one sound differ."""
    make, decibels = SOUNDS[name]
    return wav(make(np.random.default_rng(zlib.crc32(name.encode()))), decibels)
