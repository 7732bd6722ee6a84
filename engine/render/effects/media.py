"""The `Media` uniform block of media.glsl: global fog, and the fog volumes and water that a frame can see."""

import math
import struct
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine.atmosphere.fog_volume import NOISE_PERIOD
from engine.atmosphere.water import STIR_RATE, SWELL_SHARES, footprint, wave_frequencies, wave_vectors
from engine.core.arrays import Bools, Floats
from engine.render.blocks import linear, packed
from engine.render.effects.kernels import describe_volumes, outline_boxes
from engine.render.frame import Frame
from engine.render.view import View

MAX_VOLUMES_IN_VIEW = 128
MAX_WATERS_IN_VIEW = 4
MIN_SOFT_EDGE = 0.005
"""Thinner edges are drawn hard: their closed form would drown in rounding."""

_VOLUME_BYTES, _WATER_BYTES = 7 * 16, 12 * 16


class Media:
    """One frame's block, and the parts of the screen that its volumes and its water may change."""

    def __init__(self, frame: Frame) -> None:
        self.volume_bounds: list[list[float]] = []
        """Left, bottom, right and top on the plane one metre ahead, and then the metres ahead at which it begins."""
        self.water_bounds: list[list[float]] = []
        self.crest = -math.inf
        """The height that the highest wave in view may reach."""
        waters, volumes = self._waters(frame), self._volumes(frame)
        self.block = (
            _air(frame)
            + struct.pack("3i", len(self.volume_bounds), len(self.water_bounds), 0)
            + waters.ljust(MAX_WATERS_IN_VIEW * _WATER_BYTES, b"\0")
            + volumes.ljust(MAX_VOLUMES_IN_VIEW * _VOLUME_BYTES, b"\0")
        )

    def may_be_wet(self, points: Floats, radii: Floats, eye: Floats) -> Bools:
        """Whether any part of each ball may be seen through water."""
        return np.asarray(np.minimum(points[:, 1] - radii, eye[1]) <= self.crest)

    def _volumes(self, frame: Frame) -> bytes:
        if not (count := len(rows := frame.extraction.fog_volumes)):
            return b""
        boxes, volumes = np.empty((count, 3, 4)), np.empty((count, 7, 4), np.float32)
        moment = tuple(frame.view.eye.tolist()), float(frame.seconds_early)
        describe_volumes(rows, frame.matrices, *moment, MIN_SOFT_EDGE, float(NOISE_PERIOD), boxes, volumes)
        densities = volumes[:, 4, 3].tolist()
        seen = [each for each in _in_view(boxes, frame.view) if densities[each[0]] > 0][:MAX_VOLUMES_IN_VIEW]
        self.volume_bounds = [outline for _, outline in seen]
        return b"".join([packed(*outline[:4]) + volumes[index, 1:].tobytes() for index, outline in seen])

    def _waters(self, frame: Frame) -> bytes:
        if not len(rows := frame.extraction.waters):
            return b""
        settled = np.asarray(rows).copy()
        settled["phases"] = settled["stirred"] = 0
        bodies = [_body(row.tobytes(), rows.dtype, frame.matrices[row["transform"]].tobytes()) for row in settled]
        parts, early = [], frame.seconds_early
        for index, outline in _in_view(np.array([body.box for body in bodies]), frame.view)[:MAX_WATERS_IN_VIEW]:
            body, row = bodies[index], rows[index]
            x, y, z = (frame.view.eye - body.center).tolist()
            trains = zip(body.trains, row["phases"].tolist(), strict=True)
            turns = [(across * x + along * z - phase + rate * early) % 1 for (across, along, rate), phase in trains]
            level = sum([math.sin(math.tau * turn) * height for turn, height in zip(turns, body.heights, strict=False)])
            stirred = row["stirred"] - STIR_RATE * row["wave_speed"] * early
            parts += [packed(x, y, z, level), body.look, packed(stirred), body.waves, packed(*turns)]
            # A lake beside the camera begins behind it, and yet what is in view of it lies some way ahead.
            ahead = _distance_to(body.box, (x, y, z)) / math.hypot(1, *frame.view.half_extents)
            self.water_bounds.append([*outline[:4], max(outline[4], ahead)])
            self.crest = max(self.crest, body.center[1] + sum(body.heights))
        return b"".join(parts)


class _Body(NamedTuple):
    """What stays the same about a water while its waves roll."""

    center: Floats
    box: Floats
    heights: list[float]
    trains: list[list[float]]
    """Each one's turns in a metre of x, in a metre of z and in a second."""
    look: bytes
    waves: bytes


@lru_cache(512)
def _body(row: bytes, layout: np.dtype[Any], matrix: bytes) -> _Body:
    water = np.frombuffer(row, layout).view(np.recarray)[0]
    center, (sine, cosine), half = footprint(water, np.frombuffer(matrix, np.float32).reshape(3, 4).astype(float))
    crest, heights, vectors = water.wave_height / 2, SWELL_SHARES * water.wave_height / 2, wave_vectors(water)
    box = [
        [cosine * half[0], 0, sine * half[1], center[0]],
        [0, (crest + water.depth) / 2, 0, center[1] + (crest - water.depth) / 2],
        [-sine * half[0], 0, cosine * half[1], center[2]],
    ]
    trains = np.vstack([vectors, wave_frequencies(water.wave_length, water.wave_speed)]).T.tolist()
    medium = *linear(tuple(water.color)), water.depth, *water.absorption, 0
    look = packed(sine, cosine, *half, *medium, water.ripples, water.shore, water.foam)
    return _Body(center, np.array(box), heights.tolist(), trains, look, packed(*heights, *vectors.flat))


def _distance_to(box: Floats, offset: tuple[float, float, float]) -> float:
    """From a point that is `offset` from its centre."""
    gaps = []
    for x, y, z in box[:, :3].T.tolist():
        half = math.hypot(x, y, z) + 1e-9
        gaps.append(max(abs(x * offset[0] + y * offset[1] + z * offset[2]) / half - half, 0))
    return math.hypot(*gaps)


def _in_view(boxes: Floats, view: View) -> list[tuple[int, list[float]]]:
    """The number and the outline of each box that may be seen, the nearest first."""
    outlines, (x, y) = np.empty((len(boxes), 5)), view.half_extents
    outline_boxes(boxes, view.matrix, outlines)
    seen = [(i, at) for i, at in enumerate(outlines.tolist()) if at[0] < x and at[1] < y and at[2] > -x and at[3] > -y]
    return sorted(seen, key=lambda each: each[1][4])


def _air(frame: Frame) -> bytes:
    fog = frame.extraction.fog
    height = fog.height_density, (frame.view.eye[1] - fog.height) / fog.height_falloff, 1 / fog.height_falloff
    aerial = *linear(fog.aerial_color), fog.aerial
    return packed(*linear(fog.color), fog.density, *aerial, *height, fog.sky_depth, fog.sun_scatter)
