"""The `camera` component, and which camera is the active one."""

import math
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from engine.config.schema import Config
from engine.config.values import Boolean, Number, Positive
from engine.core.arrays import Floats
from engine.ecs.rows import finite
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.layers import LayerNames, Layers
from engine.physics.queries import Hits, Solids
from engine.physics.viewpoint import Viewpoint


class CameraConfig(Config):
    """A view along the entity's -Z."""

    fov: Annotated[Number, Field(gt=0, lt=180)] = 55.0
    """Degrees from the bottom of the picture to the top."""
    near: Annotated[Number, Field(ge=0.001)] = 0.1
    """Metres: nothing nearer is drawn."""
    far: Positive = 2000.0
    """Metres: nothing further is drawn."""
    active: Boolean | None = None
    """True makes this the camera in use, and false keeps it out of use. Otherwise the first in the scene is used."""

    @model_validator(mode="after")
    def _has_depth(self) -> Self:
        if self.far <= self.near:
            raise ValueError("`far` must be greater than `near`")
        return self


class Cameras:
    """The cameras that may be used, the active one first. When that goes, the next takes over."""

    def __init__(self, world: World) -> None:
        self.queue: list[Camera] = []
        self._viewpoint = world.resource(Viewpoint)

    def arrange(self, queue: list["Camera"]) -> None:
        self.queue = queue
        self._viewpoint.transform = queue[0].transform if queue else None

    def state(self) -> dict[str, Any]:
        return {"queue": [camera.entity for camera in self.queue]}

    def saved(self) -> Saved:
        return self.state()

    def restore(self, saved: Saved) -> None:
        cameras = [
            entity.get(Camera) for entity in saved.get("queue", ()) if isinstance(entity, Entity) and entity.alive
        ]
        if any(cameras) or saved.get("queue") == []:
            self.arrange([camera for camera in cameras if camera])


class _LensNumber:
    """Held to the limits that it has in a scene, so that what code assigns can be drawn and saved."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, camera: "Camera", owner: type) -> float:
        return float(getattr(camera._lens, self._name))

    def __set__(self, camera: "Camera", value: float) -> None:
        camera.restore({self._name: float(finite(value, self._name))})


class Camera:
    fov, near, far = _LensNumber(), _LensNumber(), _LensNumber()

    def __init__(self, entity: Entity, config: CameraConfig) -> None:
        self.entity, self.transform, self._lens = entity, entity[Transform], config
        self._as_built = self.state()
        self.transform.looks_backward = True
        self._cameras = entity.world.resource(Cameras)
        if config.active is None:
            self._cameras.arrange([*self._cameras.queue, self])
        else:
            self.active = config.active

    @property
    def active(self) -> bool:
        """Whether the scene is seen through this camera. Assign true to switch to it."""
        return self._cameras.queue[:1] == [self]

    @active.setter
    def active(self, active: bool) -> None:
        others = [camera for camera in self._cameras.queue if camera is not self]
        self._cameras.arrange([self, *others] if active else others)

    def ray(self, point: ArrayLike, size: tuple[float, float]) -> tuple[Floats, Floats]:
        """The origins, on the near plane, and the unit directions of what is seen at points of a picture.

        `point` is [..., 2] from the top left corner, in the units of `size`: pixel (0, 0) has its centre at (0.5, 0.5).
        """
        points = np.asarray(point, float)
        if points.shape[-1:] != (2,) or not min(size) > 0:
            raise ValueError(f"a point is (x, y) in a picture whose size is not 0, not {point!r} in {size!r}")
        metres = 2 * math.tan(math.radians(self.fov) / 2) / size[1]
        across = (points - np.divide(size, 2)) * (metres, -metres)
        axes = self.transform.matrix[:3, :3]
        axes = axes / (np.linalg.norm(axes, axis=0) * np.sign(np.linalg.det(axes)))
        ahead = across @ axes[:, :2].T - axes[:, 2]
        return self.transform.position + ahead * self.near, ahead / np.linalg.norm(ahead, axis=-1, keepdims=True)

    def pick(
        self,
        point: ArrayLike,
        size: tuple[float, float],
        *,
        layers: LayerNames | None = None,
        ignore: LayerNames = (),
        exclude: Entity | None = None,
    ) -> Hits:
        """The solid at points of a picture, as for `ray`. Unless `layers` says otherwise, characters count too."""
        origins, directions = self.ray(point, size)
        depth_rate = directions @ self.ray(np.divide(size, 2), size)[1]
        world = self.entity.world
        layers = world.resource(Layers).names - {"triggers"} if layers is None else layers
        reach = (self.far - self.near) / depth_rate
        return world.resource(Solids).raycast(origins, directions, reach, layers=layers, ignore=ignore, exclude=exclude)

    def state(self) -> dict[str, Any]:
        return {"fov": float(self.fov), "near": float(self.near), "far": float(self.far)}

    def saved(self) -> Saved:
        return {name: value for name, value in self.state().items() if value != self._as_built[name]}

    def restore(self, saved: Saved) -> None:
        self._lens = CameraConfig.parse({name: saved.get(name, value) for name, value in self.state().items()})

    def detach(self) -> None:
        self.active = False


def active_camera(world: World) -> Entity | None:
    queue = world.resource(Cameras).queue
    return queue[0].entity if queue else None
