"""Chooses the point lights that shine in a frame."""

import numpy as np

from engine.core.arrays import Floats
from engine.core.color import to_linear
from engine.render.frame import Frame


def light_slots(frame: Frame) -> int:
    """A power of two, so that lights can come and go without a new shader for each count."""
    count = len(frame.extraction.lights)
    return min(1 << (count - 1).bit_length(), frame.quality.point_lights) if count else 0


def light_block(frame: Frame, slots: int) -> Floats:
    """[slots, 2, 4] for lighting.glsl: of the lights that reach into view, those that are brightest at the camera."""
    lights = frame.extraction.lights
    lights = lights[(lights["intensity"] > 0) & (lights["range"] > 0)]
    places, planes = frame.matrices[lights["transform"], :, 3], frame.view.planes
    in_view = (places @ planes[:, :3].T + planes[:, 3]).min(axis=1) > -lights["range"]
    rank = in_view * lights["intensity"] / (((places - frame.view.eye) ** 2).sum(axis=1) + 1)
    order = np.argsort(-rank, kind="stable")[: min(slots + 1, in_view.sum())]
    chosen = order[:slots]
    # A light dims as the first one left out catches up with it, so that they trade places unseen.
    strength = np.clip(4 * (1 - rank[order[slots]] / rank[chosen]), 0, 1) if len(order) > slots else 1.0
    block = np.zeros((slots, 2, 4), np.float32)
    block[: len(chosen), 0] = np.column_stack([places[chosen], np.maximum(lights["range"][chosen], 1e-6) ** -2])
    block[: len(chosen), 1, :3] = (
        to_linear(lights["color"][chosen, :3]) * (lights["intensity"][chosen] * strength)[:, None]
    )
    return block
