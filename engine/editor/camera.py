"""The editor's free camera."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats
from engine.render.view import View

FOV = 50.0
DEGREES_PER_POINT = 0.25
STEEPEST = 89.0
NEAREST, FURTHEST = 0.2, 20_000.0
DOLLY_PER_NOTCH = 0.18


@dataclass
class FreeCamera:
    """It looks at a pivot. Speeds follow the distance to that, so that a room and a valley feel alike."""

    pivot: Floats = field(default_factory=lambda: np.zeros(3))
    yaw: float = 30.0
    pitch: float = -25.0
    distance: float = 14.0

    @property
    def axes(self) -> Floats:
        """Its right, up and back, as columns."""
        return rotations.to_matrix(rotations.from_euler((self.pitch, self.yaw, 0)))

    @property
    def eye(self) -> Floats:
        return np.asarray(self.pivot + self.axes[:, 2] * self.distance)

    def view(self, aspect: float) -> View:
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = self.axes, self.eye
        return View(pose, FOV, aspect, max(self.distance / 200, 0.05), max(self.distance * 20, 2000))

    def take_over(self, view: View) -> None:
        pitch, self.yaw, _ = rotations.to_euler(rotations.from_matrix(view.pose)).tolist()
        self.pitch = min(max(pitch, -STEEPEST), STEEPEST)
        self.pivot = view.eye - self.axes[:, 2] * self.distance

    def orbit(self, right: float, down: float) -> None:
        self.yaw -= right * DEGREES_PER_POINT
        self.pitch = min(max(self.pitch - down * DEGREES_PER_POINT, -STEEPEST), STEEPEST)

    def look(self, right: float, down: float) -> None:
        eye = self.eye
        self.orbit(right, down)
        self.pivot = self.pivot + eye - self.eye

    def pan(self, right: float, down: float) -> None:
        """By shares of the picture's height. What lies at the pivot's depth follows the pointer."""
        height = 2 * self.distance * math.tan(math.radians(FOV / 2))
        self.pivot = self.pivot + self.axes @ (-right, down, 0) * height

    def dolly(self, notches: float) -> None:
        self.distance = min(max(self.distance * math.exp(-notches * DOLLY_PER_NOTCH), NEAREST), FURTHEST)

    def fly(self, way: ArrayLike, seconds: float) -> None:
        """To the right, up the world's y, and ahead."""
        right, up, ahead = np.multiply(way, max(self.distance, 4) * seconds)
        self.pivot = self.pivot + self.axes @ (right, 0, -ahead) + (0, up, 0)

    def frame(self, bounds: Floats, room: float = 0.6) -> None:
        """Until a box of [2, 3] corners takes that share of the picture's height."""
        radius = max(float(np.linalg.norm(bounds[1] - bounds[0])) / 2, 0.75)
        self.pivot = bounds.mean(axis=0)
        self.distance = min(radius / room / math.tan(math.radians(FOV / 2)), FURTHEST)


def fitted_above(view: View, covered: float) -> View:
    """What it saw from top to bottom, in the picture that is left over a panel of that share of the height."""
    half = view.half_extents[1] / (1 - covered)
    tilt = np.eye(4)
    tilt[:3, :3] = rotations.to_matrix(rotations.about((1, 0, 0), -math.atan(half * covered)))
    return replace(view, pose=view.pose @ tilt, fov=math.degrees(2 * math.atan(half)))
