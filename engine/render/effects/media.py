"""The `Media` uniform block of media.glsl: global fog, and the fog volumes and water that a frame can see."""

import itertools
import math

import numpy as np

from engine.atmosphere.fog_volume import NOISE_PERIOD
from engine.atmosphere.water import STIR_RATE, SWELL_SHARES, footprint, wave_frequencies, wave_vectors
from engine.core.arrays import Bools, Floats, Ints, Record
from engine.core.color import linear_rgba, to_linear
from engine.render.frame import Frame
from engine.render.view import View
from engine.visuals.fog import FogConfig

MAX_VOLUMES_IN_VIEW = 128
MAX_WATERS_IN_VIEW = 4
MIN_SOFT_EDGE = 0.005
"""Thinner edges are drawn hard: their closed form would drown in rounding."""

_VOLUME = np.dtype([("bounds", "4f4"), ("axes", "(3,4)f4"), ("color", "4f4"), ("form", "4f4"), ("grain", "4f4")])
_WATER = np.dtype(
    [(name, "4f4") for name in ("place", "frame", "color", "absorption", "look", "heights")]
    + [(name, "8f4") for name in ("across", "along", "phases")]
)
MEDIA = np.dtype(
    [
        ("air", "4f4"),
        ("aerial", "4f4"),
        ("height", "3f4"),
        ("sky_depth", "f4"),
        ("sun_scatter", "f4"),
        ("volume_count", "i4"),
        ("water_count", "i4"),
        ("padding", "i4"),
        ("waters", _WATER, MAX_WATERS_IN_VIEW),
        ("volumes", _VOLUME, MAX_VOLUMES_IN_VIEW),
    ]
)

_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]).T
_CUT = 1e-4
"""Metres ahead of the eye at which a box that reaches behind it is cut."""
_MARGIN = 0.01


class Media:
    """One frame's block, and the parts of the screen that its volumes and its water may change."""

    def __init__(self, frame: Frame) -> None:
        self.block = np.zeros(1, MEDIA)
        block = self.block[0]
        _write_air(block, frame.extraction.fog, frame.view)
        self.volume_bounds = _write_volumes(block, frame)
        self.water_bounds = _write_waters(block, frame)

    def may_be_wet(self, points: Floats, radii: Floats, eye: Floats) -> Bools:
        """Whether any part of each ball may be seen through water."""
        wet = np.zeros(len(points), bool)
        for water in self.block[0]["waters"][: len(self.water_bounds)]:
            crest = eye[1] - water["place"][1] + water["heights"].sum()
            wet |= np.minimum(points[:, 1] - radii, eye[1]) <= crest
        return wet


def screen_bounds(boxes: Floats, view: View, most: int) -> tuple[Ints, Floats]:
    """For [n, 3, 4] matrices that place the cube from -1 to 1: the nearest `most` in view, and their bounds.

    Bounds are left, bottom, right and top on the plane one metre ahead.
    """
    local = view.matrix[:3, :3] @ boxes
    local[:, :, 3] += view.matrix[:3, 3]
    corners = _CORNERS @ local[:, :, :3].transpose(0, 2, 1) + local[:, None, :, 3]
    start, end = corners[:, _EDGES[0]], corners[:, _EDGES[1]]
    # The outline is made by the corners that are ahead, and the points where edges pass behind the eye.
    is_cut = (start[..., 2] < -_CUT) != (end[..., 2] < -_CUT)
    share = (-_CUT - start[..., 2]) / np.where(is_cut, end[..., 2] - start[..., 2], 1.0)
    points = np.concatenate([corners, start + (end - start) * share[..., None]], axis=1)
    counts = np.concatenate([corners[..., 2] < -_CUT, is_cut], axis=1)[..., None]
    projected = points[..., :2] / np.maximum(-points[..., 2:], _CUT)
    low = np.where(counts, projected, np.inf).min(axis=1) - _MARGIN
    high = np.where(counts, projected, -np.inf).max(axis=1) + _MARGIN
    seen = np.flatnonzero(((low < view.half_extents) & (-high < view.half_extents)).all(axis=1))
    seen = seen[np.argsort(-corners[seen, :, 2].max(axis=1), kind="stable")][:most]
    return seen, np.concatenate([low, high], axis=1)[seen]


def _write_air(block: Record, fog: FogConfig, view: View) -> None:
    colors = to_linear([fog.color[:3], fog.aerial_color[:3]])
    block["air"], block["aerial"] = (*colors[0], fog.density), (*colors[1], fog.aerial)
    block["height"] = fog.height_density, (view.eye[1] - fog.height) / fog.height_falloff, 1 / fog.height_falloff
    block["sky_depth"], block["sun_scatter"] = fog.sky_depth, fog.sun_scatter


def _write_volumes(block: Record, frame: Frame) -> Floats:
    rows = frame.extraction.fog_volumes
    rows = rows[rows["density"] * rows["color"][:, 3] > 0]
    if not len(rows):
        return np.zeros((0, 4))
    boxes = frame.matrices[rows["transform"]].astype(float)
    boxes[:, :, :3] *= rows["size"][:, None] / 2
    seen, bounds = screen_bounds(boxes, frame.view, MAX_VOLUMES_IN_VIEW)
    rows, boxes, volumes = rows[seen], boxes[seen], block["volumes"][: len(seen)]
    # Transforms never shear, so the inverse is the transpose over each axis's squared length.
    axes = boxes[:, :, :3].transpose(0, 2, 1)
    axes = axes / np.maximum((axes**2).sum(axis=2, keepdims=True), 1e-18)
    volumes["bounds"] = bounds
    volumes["axes"] = np.concatenate([axes, axes @ (frame.view.eye - boxes[:, :, 3])[..., None]], axis=2)
    volumes["color"] = linear_rgba(rows["color"])
    volumes["color"][:, 3] *= rows["density"]
    soft_edge = np.where(rows["soft_edge"] < MIN_SOFT_EDGE, 0.0, rows["soft_edge"])
    volumes["form"] = np.column_stack([rows["is_round"], soft_edge, rows["noise"], rows["sun_scatter"]])
    fineness = 1 / rows["noise_size"][:, None]
    eye = (frame.view.eye + rows["drift"] * frame.seconds_early) * fineness - rows["drifted"]
    volumes["grain"] = np.hstack([eye % NOISE_PERIOD, fineness])
    block["volume_count"] = len(seen)
    return bounds


def _write_waters(block: Record, frame: Frame) -> Floats:
    rows = frame.extraction.waters
    if not len(rows):
        return np.zeros((0, 4))
    prints = [footprint(water, frame.matrices[water.transform].astype(float)) for water in rows]
    boxes = np.array([_water_box(water, *placed) for water, placed in zip(rows, prints, strict=True)])
    seen, bounds = screen_bounds(boxes, frame.view, MAX_WATERS_IN_VIEW)
    for slot, index in zip(block["waters"], seen, strict=False):
        water, (center, turn, half) = rows[index], prints[index]
        eye, (across, along) = frame.view.eye - center, wave_vectors(water)
        phases = water.phases - wave_frequencies(water.wave_length, water.wave_speed) * frame.seconds_early
        turns, heights = (across * eye[0] + along * eye[2] - phases) % 1, SWELL_SHARES * water.wave_height / 2
        slot["place"], slot["frame"] = (*eye, np.sin(math.tau * turns[:4]) @ heights), (*turn, *half)
        slot["color"], slot["absorption"][:3] = (*to_linear(water.color[:3]), water.depth), water.absorption
        stirred = water.stirred - STIR_RATE * water.wave_speed * frame.seconds_early
        slot["look"], slot["heights"] = (water.ripples, water.shore, water.foam, stirred), heights
        slot["across"], slot["along"], slot["phases"] = across, along, turns
    block["water_count"] = len(seen)
    return bounds


def _water_box(water: Record, center: Floats, turn: tuple[float, float], half: Floats) -> list[list[float]]:
    (sine, cosine), crest = turn, water.wave_height / 2
    return [
        [cosine * half[0], 0, sine * half[1], center[0]],
        [0, (crest + water.depth) / 2, 0, center[1] + (crest - water.depth) / 2],
        [-sine * half[0], 0, cosine * half[1], center[2]],
    ]
