"""The viewer's camera."""

import math
from dataclasses import dataclass, field

import numpy as np

from engine.camera.camera import Camera
from engine.core.arrays import Floats

DEGREES_PER_POINT = 0.4
ZOOM_PER_SCROLL = 0.02
STEEPEST = 85.0
NEAREST, FURTHEST = 0.05, 6.0


@dataclass
class Turntable:
    """It circles a sphere, at the distance from which that just fits the picture's height, times `zoom`."""

    yaw: float = 30.0
    pitch: float = 10.0
    zoom: float = 1.25
    sphere: Floats = field(default_factory=lambda: np.zeros(4))
    """Its centre and radius."""

    def drag(self, right: float, down: float) -> None:
        self.yaw -= right * DEGREES_PER_POINT
        self.pitch = min(max(self.pitch + down * DEGREES_PER_POINT, -STEEPEST), STEEPEST)

    def scroll(self, amount: float) -> None:
        self.zoom = min(max(self.zoom * math.exp(min(amount, 100) * ZOOM_PER_SCROLL), NEAREST), FURTHEST)

    def aim(self, camera: Camera, sphere: Floats, share: float) -> None:
        """Move `share` of the way to framing `sphere`."""
        self.sphere = self.sphere + (sphere - self.sphere) * share
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        back = np.array([math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)])
        distance = self.zoom * self.sphere[3] / math.sin(math.radians(camera.fov / 2))
        camera.transform.position = self.sphere[:3] + back * distance
        camera.transform.look_at(self.sphere[:3])
