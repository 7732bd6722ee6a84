"""The view of a frame: the active camera's, or one that takes in the whole scene."""

import math

import numpy as np

from engine.camera.camera import Camera, active_camera
from engine.core import rotations
from engine.core.arrays import Floats
from engine.ecs.world import World
from engine.render.view import View

OVERVIEW_FOV = 40.0
OVERVIEW_FROM = (0.45, 0.38, 1.0)


def camera_view(world: World, matrices: Floats, aspect: float) -> View | None:
    entity = active_camera(world)
    if entity is None:
        return None
    camera = entity[Camera]
    right, up, back, eye = matrices[camera.transform.row].T.tolist()
    handedness = sum([right[i] * (up[i - 2] * back[i - 1] - up[i - 1] * back[i - 2]) for i in range(3)])
    x, y, z = (math.copysign(math.hypot(*axis), handedness) or math.nan for axis in (right, up, back))
    pose = np.array([*[(right[i] / x, up[i] / y, back[i] / z, eye[i]) for i in range(3)], (0.0, 0.0, 0.0, 1.0)])
    return View(pose, camera.fov, aspect, camera.near, camera.far)


def overview(spheres: Floats, aspect: float) -> View:
    """From the front, a little above and to the right, with all of `spheres` [count, 4] in sight."""
    spheres = spheres[np.isfinite(spheres).all(axis=1) & (spheres[:, 3] > 0)].astype(float)
    if not len(spheres):
        spheres = np.array([[0.0, 1, 0, 3]])
    centers, radii = spheres[:, :3], spheres[:, 3:]
    center = ((centers - radii).min(axis=0) + (centers + radii).max(axis=0)) / 2
    radius = float((np.linalg.norm(centers - center, axis=1) + radii[:, 0]).max())
    distance = radius / math.sin(math.atan(math.tan(math.radians(OVERVIEW_FOV / 2)) * min(aspect, 1)))
    back = rotations.unit(OVERVIEW_FROM)
    pose = rotations.compose(center + back * distance, rotations.facing(back), (1, 1, 1))
    return View(pose, OVERVIEW_FOV, aspect, distance / 50, distance + 2 * radius)
