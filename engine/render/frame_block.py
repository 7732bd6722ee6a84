"""Fills the uniform block of glsl/frame.glsl."""

from functools import lru_cache

import numpy as np

from engine.render.blocks import packed
from engine.render.frame import Frame
from engine.render.light.daylight import Daylight


def frame_block(frame: Frame, jitter: tuple[float, ...]) -> bytes:
    """With the scene shifted so that each pixel shows the point `jitter` pixels from its centre."""
    view, environment = frame.view, frame.environment
    view_projection = view.view_projection
    if any(jitter):
        view_projection = view_projection.copy()
        view_projection[:2] -= np.outer(2 * np.divide(jitter, frame.size), view_projection[3])
    (x, y), near, far, (width, height) = view.half_extents, view.near, view.far, frame.size
    depth = (0, 0, (near - far) / (2 * far * near), (near + far) / (2 * far * near))
    unproject = (x, 0, 0, 2 * x * jitter[0] / width), (0, y, 0, 2 * y * jitter[1] / height), (0, 0, 0, -1), depth
    right, up, back, eye = view.pose[:3].T.tolist()
    return (
        np.array((view_projection, view.pose.dot(unproject), view.matrix), np.float32).tobytes()
        + packed(*eye, frame.time, *right, near, *up, far, -back[0], -back[1], -back[2], 0)
        + packed(width, height, x, y, *jitter, *environment.wind)
        + _sky(frame.daylight, environment.sky.clouds, environment.sky.haze, environment.ambient)
    )


@lru_cache(8)
def _sky(light: Daylight, clouds: float, haze: float, ambient: float) -> bytes:
    sun = *light.to_sun, clouds, *light.sun, haze
    return packed(*sun, *light.zenith, light.stars, *light.horizon, 0, *light.ground, ambient, *light.ambient.flat)
