"""The `camera` component, and which camera is the active one."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from engine.config.schema import Config
from engine.config.values import Boolean, Number, Positive
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.player import Viewpoint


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


class Camera:
    def __init__(self, entity: Entity, config: CameraConfig) -> None:
        self.entity, self.transform = entity, entity[Transform]
        self.fov, self.near, self.far = config.fov, config.near, config.far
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

    def state(self) -> dict[str, Any]:
        return {"fov": self.fov, "near": self.near, "far": self.far}

    def detach(self) -> None:
        self.active = False


def active_camera(world: World) -> Entity | None:
    queue = world.resource(Cameras).queue
    return queue[0].entity if queue else None
