"""Chooses the point and spot lights that shine in a frame, and fills the `Lights` block of lighting.glsl."""

import math
from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Floats, Records
from engine.render.blocks import linear, packed
from engine.render.frame import Frame
from engine.visuals.light import ALL_ROUND

_LIGHT_BYTES = 3 * 16


@dataclass(frozen=True)
class Shining:
    """The lights of a frame, those with shadows first."""

    lights: Records
    matrices: Floats
    strengths: list[float]
    """From 0 to 1: a light dims as the first one left out catches up with it, so that they trade places unseen."""
    shows_figures: list[bool]
    """For each that has shadows, whether it is within their budget. Past that, figures cast none from it."""


def light_slots(frame: Frame) -> int:
    return _slots(len(frame.extraction.lights), frame.quality.point_lights)


def shadow_slots(frame: Frame) -> tuple[int, int]:
    """For the lights with shadows that are lit, and for all of them."""
    lights, most = frame.extraction.lights, frame.quality.point_lights if frame.quality.shadowed_lights else 0
    intensities = lights["intensity"].compress(lights["shadows"]).tolist()
    return _slots(sum(map(bool, intensities)), most), _slots(len(intensities), most)


def choose_lights(frame: Frame, slots: int, has_shadows: bool) -> Shining:
    """Of the lights that reach into view, those that are brightest at the camera."""
    lights, planes = frame.extraction.lights, frame.view.planes
    matrices = frame.matrices.take(lights["transform"], 0)
    in_view = np.minimum.reduce(matrices[:, :, 3].dot(planes[:, :3].T) + planes[:, 3], 1) > -lights["range"]
    ranks = in_view * lights["intensity"] / (np.add.reduce(np.square(matrices[:, :, 3] - frame.view.eye), 1) + 1)
    rank, wants = ranks.tolist(), lights["shadows"].tolist()
    order = [number for number in (-ranks).argsort(kind="stable")[: slots + 1].tolist() if rank[number] > 0]
    left_out = rank[order.pop()] if len(order) > slots else 0.0
    shadowed = [number for number in order if has_shadows and wants[number]]
    chosen = sorted(shadowed) + [number for number in order if number not in shadowed]
    strengths = [min(4 * (1 - left_out / rank[number]), 1.0) for number in chosen]
    shows_figures = [number in shadowed[: frame.quality.shadowed_lights] for number in sorted(shadowed)]
    return Shining(lights.take(chosen), matrices.take(chosen, 0), strengths, shows_figures)


def light_block(shining: Shining, slots: int) -> bytes:
    columns = [shining.lights[key].tolist() for key in ("color", "intensity", "range", "spot", "spot_blend")]
    axes, parts = shining.matrices.swapaxes(1, 2).tolist(), []
    for (_, _, back, place), strength, *light in zip(axes, shining.strengths, *columns, strict=True):
        color, intensity, reach, spot, blend = light
        cone = [0.0, 0.0, 0.0, 1.0]
        if spot < ALL_ROUND:
            # As in glTF: linear in the cosine from the outer cone to the inner, and then squared.
            half = math.radians(spot) / 2
            scale = 1 / max(math.cos(half * (1 - blend)) - math.cos(half), 1e-5)
            cone = [*(way * scale / max(math.hypot(*back), 1e-12) for way in back), -math.cos(half) * scale]
        shine = [channel * intensity * strength for channel in linear(tuple(color))]
        parts.append(packed(*place, max(reach, 1e-6) ** -2, *shine, 0, *cone))
    return b"".join(parts).ljust(slots * _LIGHT_BYTES, b"\0")


def _slots(count: int, most: int) -> int:
    """A power of two, so that lights can come and go without a new shader for each count."""
    return min(1 << (count - 1).bit_length(), most) if count else 0
