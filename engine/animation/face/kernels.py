"""Channel levels to morph weights, for a crowd of faces."""

import math

from engine.core import vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel

CORRECTIVE = record(channel="i8", count="i8", inputs="(4,2)i8")

SET, EXPRESSION_BEFORE, EXPRESSION, KEY_POSES, SPEECH, LAYERS = range(6)
"""A face's levels come in layers, which add up."""

_CLOSING, _SHUT, _OPENING = 0.06, 0.03, 0.12


@kernel
def clear_morphs(faces: Records, defaults: Floats, morphs: Floats) -> None:
    for row in range(len(faces)):
        for slot in range(len(defaults) if faces[row].alive else 0):
            morphs[faces[row].pose, slot] = defaults[slot]


@kernel
def pose_faces(
    faces: Records,
    layers: Floats,
    matrix: Floats,
    correctives: Records,
    blink: tuple[int, float],
    clock: tuple[float, float],
    levels: Floats,
    morphs: Floats,
) -> None:
    """Adds to `morphs`. `blink` is its first channel and its interval; `clock` is the time and the tick's length."""
    for row in range(len(faces)):
        face, own = faces[row], layers[row]
        if not face.alive:
            continue
        face.faded += clock[1]
        shown = vec.smoothstep(face.faded / face.fade) if face.fade > 0.0 else 1.0
        for c in range(len(levels)):
            expression = own[EXPRESSION_BEFORE, c] * (1.0 - shown) + own[EXPRESSION, c] * shown
            levels[c] = own[SET, c] + expression + own[KEY_POSES, c] + own[SPEECH, c]
        if blink[1] > 0.0:
            closed = _lids(face, clock[0], blink[1])
            levels[blink[0]], levels[blink[0] + 1] = levels[blink[0]] + closed, levels[blink[0] + 1] + closed
        for corrective in correctives:
            product = 1.0
            for index in range(corrective.count):
                product *= min((levels[corrective.inputs[index, 0]] + levels[corrective.inputs[index, 1]]) / 2.0, 1.0)
            levels[corrective.channel] += product
        _add_morphs(levels, matrix, morphs[face.pose])


@inline
def _add_morphs(levels: Floats, matrix: Floats, morphs: Floats) -> None:
    """Units that share a morph do not push it past 1."""
    for channel in range(len(levels)):
        if levels[channel] != 0.0:
            for slot in range(len(morphs)):
                added = min(levels[channel], 1.0) * matrix[channel, slot]
                morphs[slot] = min(morphs[slot] + added, max(morphs[slot], 1.0))


@inline
def _lids(face: Record, time: float, interval: float) -> float:
    """One blink in each interval, at a moment that only looks random."""
    slot = math.floor(time / interval + face.seed)
    chance = (math.sin(slot * 12.9898 + face.seed * 78.233) * 43758.5453) % 1.0
    since = (time / interval + face.seed - slot) * interval - chance * 0.8 * max(
        interval - _CLOSING - _SHUT - _OPENING, 0.0
    )
    return vec.smoothstep(since / _CLOSING) - vec.smoothstep((since - _CLOSING - _SHUT) / _OPENING)
