"""The sky pass. It comes after the opaque one, so that only what is seen of the sky is shaded."""

from functools import cached_property

import numpy as np

from engine.core.noise import tiling_noise
from engine.render.frame import Frame
from engine.render.gl import set_state
from engine.render.objects import Texture
from engine.render.passes import Pass
from engine.render.targets import Targets

NOISE_SIDE = 256


class SkyPass(Pass):
    name = "sky"

    def prepare(self, frame: Frame) -> bool:
        return frame.environment.background is None

    def draw(self, frame: Frame, targets: Targets) -> None:
        set_state(depth_test=True)
        cloudy, starry = frame.environment.sky.clouds > 0, frame.daylight.stars > 0
        self._clouds.bind("cloud_noise")
        self.gpu.program("light/sky.glsl", CLOUDS=cloudy, STARS=starry).use()
        self.gpu.draw_screen()

    @cached_property
    def _clouds(self) -> Texture:
        noise = tiling_noise(NOISE_SIDE, longest=NOISE_SIDE / 5, falloff=2.0)
        slopes = [(np.roll(noise, -3, axis) - np.roll(noise, 3, axis)) / 4 + 0.5 for axis in (1, 0)]
        channels = np.dstack([np.tanh(noise * 0.85) / 2 + 0.5, *slopes, noise * 0])
        pixels = (np.clip(channels, 0, 1) * 255).astype(np.uint8)
        return Texture(self, (NOISE_SIDE, NOISE_SIDE), "rgba8", [pixels], repeat=True)
