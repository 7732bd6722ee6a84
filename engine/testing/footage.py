"""The last few ticks of a simulation, kept so that a failure can show what led to it."""

import os
import re
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from engine.app.offscreen import screenshot
from engine.app.pictures import save_picture
from engine.camera.camera import Camera, CameraConfig
from engine.core.arrays import Pixels
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity
from engine.platform.context import GraphicsError
from engine.scene.simulation import Simulation
from engine.testing.pictures import contact_sheet
from engine.visuals.model import Model
from engine.visuals.poses import Poses

FOLDER_VARIABLE = "FELLWALK_FILMSTRIPS"
FRAMES = 8
SIZE = (240, 240)


class Footage:
    """It keeps transforms and poses. Particles and the HUD are drawn as they are at the end."""

    def __init__(self, sim: Simulation) -> None:
        self._sim = sim
        self._frames: deque[tuple[int, list[Any]]] = deque(maxlen=FRAMES)
        self._layout: object = None

    def record(self) -> None:
        world = self._sim.world
        layout = id(world), world.revisions[Transform], world.revisions[Model]
        if layout != self._layout:  # rows have changed hands
            self._frames.clear()
        self._layout = layout
        self._frames.append((world.tick, [array.copy() for array in self._arrays()]))

    def develop(self, subject: str | None, name: str) -> Path | None:
        """Writes a filmstrip, and leaves the poses as they were. None if there is no GL."""
        latest = [array.copy() for array in self._arrays()]
        try:
            with _side_view(self._sim.world.names.get(subject or "")):
                pictures = [self._picture(tick, kept) for tick, kept in self._frames]
        except GraphicsError:
            return None
        finally:
            self._put_back(latest)
        folder = Path(os.environ.get(FOLDER_VARIABLE) or tempfile.mkdtemp(prefix="fellwalk-"))
        test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition("::")[2].removesuffix(" (call)")
        path = folder / (re.sub(r"[^\w-]+", "_", f"{test[:100]}-{name}").strip("_-") + ".png")
        folder.mkdir(parents=True, exist_ok=True)
        save_picture(contact_sheet(pictures), path)
        return path

    def _picture(self, tick: int, kept: list[Any]) -> Pixels:
        from PIL import Image, ImageDraw

        self._put_back(kept)
        picture = Image.fromarray(screenshot(self._sim, SIZE))
        ImageDraw.Draw(picture).text((6, 4), f"tick {tick}", "white", font_size=14, stroke_width=1, stroke_fill="black")
        return np.asarray(picture)

    def _arrays(self) -> list[Any]:
        buffers = self._sim.world.resource(Poses).buffers.values()
        poses = [array for buffer in buffers for array in (buffer.matrices, buffer.previous, buffer.morphs)]
        return [self._sim.world.resource(Transforms).data, *poses]

    def _put_back(self, kept: list[Any]) -> None:
        (transforms, *poses), (old_transforms, *old_poses) = self._arrays(), kept
        rows = np.flatnonzero(old_transforms["alive"])  # and so not the side view's camera
        transforms[rows] = old_transforms[rows]
        for array, old in zip(poses, old_poses, strict=False):
            array[: len(old)] = old


@contextmanager
def _side_view(subject: Entity | None) -> Iterator[None]:
    if subject is None or Model not in subject:
        yield
        return
    matrix, model = subject[Transform].matrix, subject[Model]
    points = np.nan_to_num(model.rows.matrices[model.row, :, :, 3] @ matrix[:3, :3].T + matrix[:3, 3])
    middle, size = (points.min(axis=0) + points.max(axis=0)) / 2, max(np.ptp(points, axis=0).max(), 1.0)
    side = np.cross((0, 1, 0), subject[Transform].forward)
    camera = subject.world.create("the filmstrip's camera")
    try:
        camera.add(Transform(camera)).teleport(middle + size * (2.2 * side + (0, 0.4, 0.01)))
        camera.add(Camera(camera, CameraConfig(fov=38, active=True)))
        camera[Transform].look_at(middle)
        yield
    finally:
        subject.world.delete_now(camera)
