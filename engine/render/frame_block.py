"""Fills the uniform block of glsl/frame.glsl."""

import numpy as np

from engine.core.arrays import Floats
from engine.render.frame import Frame


def frame_block(frame: Frame, jitter: tuple[float, ...]) -> Floats:
    """With the scene shifted so that each pixel shows the point `jitter` pixels from its centre."""
    view, environment, light = frame.view, frame.environment, frame.daylight
    view_projection = view.view_projection.copy()
    view_projection[:2] -= np.outer(2 * np.divide(jitter, frame.size), view_projection[3])
    block = np.zeros((26, 4), np.float32)
    block[0:4], block[4:8], block[8:12] = view_projection, np.linalg.inv(view_projection), view.matrix
    block[12:16, :3] = view.eye, view.pose[:3, 0], view.pose[:3, 1], view.forward
    block[12:15, 3] = frame.time, view.near, view.far
    block[16:18] = (*frame.size, *view.half_extents), (*jitter, *environment.wind)
    block[18:23, :3] = light.to_sun, light.sun, light.zenith, light.horizon, light.ground
    block[18:23, 3] = environment.sky.clouds, environment.sky.haze, light.stars, 0, environment.ambient
    block[23:26] = light.ambient
    return block
