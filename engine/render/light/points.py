"""Chooses the point and spot lights that shine in a frame, and fills the `Lights` block of lighting.glsl."""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Records
from engine.core.color import to_linear
from engine.render.frame import Frame
from engine.visuals.light import ALL_ROUND


@dataclass(frozen=True)
class Shining:
    """The lights of a frame, those with shadows first."""

    lights: Records
    matrices: Floats
    strengths: Floats
    """From 0 to 1: a light dims as the first one left out catches up with it, so that they trade places unseen."""
    shadowed: int


def light_slots(frame: Frame) -> int:
    return _slots(len(frame.extraction.lights), frame.quality.point_lights)


def shadow_slots(frame: Frame) -> int:
    most = min(frame.quality.shadowed_lights, frame.quality.point_lights)
    return _slots(int(frame.extraction.lights["shadows"].sum()), most)


def choose_lights(frame: Frame, slots: int, shadow_slots: int) -> Shining:
    """Of the lights that reach into view, those that are brightest at the camera.

    One that wants shadows and is past their budget stays dark, rather than shine through walls.
    """
    lights = frame.extraction.lights
    places, planes = frame.matrices[lights["transform"], :, 3], frame.view.planes
    in_view = (places @ planes[:, :3].T + planes[:, 3]).min(axis=1) > -lights["range"]
    rank = in_view * lights["intensity"] / (((places - frame.view.eye) ** 2).sum(axis=1) + 1)
    order, strengths = np.argsort(-rank, kind="stable")[: np.count_nonzero(rank)], np.ones(len(lights))
    if shadow_slots:
        wanting = order[lights["shadows"][order]]
        strengths[wanting] = _strengths(rank[wanting], shadow_slots)
        order = order[~np.isin(order, wanting[shadow_slots:])]
    strengths[order] *= _strengths(rank[order], slots)
    chosen = order[:slots]
    shadowed = lights["shadows"][chosen] & bool(shadow_slots)
    chosen = np.concatenate([np.sort(chosen[shadowed]), chosen[~shadowed]])
    return Shining(lights[chosen], frame.matrices[lights["transform"][chosen]], strengths[chosen], int(shadowed.sum()))


def light_block(shining: Shining, slots: int) -> Floats:
    lights, count = shining.lights, len(shining.lights)
    block = np.zeros((slots, 3, 4), np.float32)
    block[:count, 0, :3], block[:count, 0, 3] = shining.matrices[:, :, 3], np.maximum(lights["range"], 1e-6) ** -2
    block[:count, 1, :3] = to_linear(lights["color"][:, :3]) * (lights["intensity"] * shining.strengths)[:, None]
    block[:count, 2, 3] = 1
    if len(spots := np.flatnonzero(lights["spot"] < ALL_ROUND)):
        # As in glTF: linear in the cosine from the outer cone to the inner, and then squared.
        half, back = np.radians(lights["spot"][spots]) / 2, shining.matrices[spots, :, 2]
        scale = 1 / np.maximum(np.cos(half * (1 - lights["spot_blend"][spots])) - np.cos(half), 1e-5)
        block[spots, 2, :3] = back * (scale / np.maximum(np.linalg.norm(back, axis=1), 1e-12))[:, None]
        block[spots, 2, 3] = -np.cos(half) * scale
    return block


def _slots(count: int, most: int) -> int:
    """A power of two, so that lights can come and go without a new shader for each count."""
    return min(1 << (count - 1).bit_length(), most) if count else 0


def _strengths(ranks: Floats, slots: int) -> Floats:
    """For `ranks` in falling order."""
    strengths = np.ones(len(ranks))
    if len(ranks) > slots:
        strengths[:slots], strengths[slots:] = np.clip(4 * (1 - ranks[slots] / ranks[:slots]), 0, 1), 0
    return strengths
