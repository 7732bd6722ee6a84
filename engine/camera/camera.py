"""The `camera` component, and which camera is the active one."""

import math
from collections.abc import Collection
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from engine.config.schema import Config
from engine.config.values import Boolean, Number, Positive
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.component import Component, Resource
from engine.ecs.fields import setting, state
from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.layers import CollisionLayers, LayerNames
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


class Cameras(Resource):
    """The cameras that may be used, the active one first. When that goes, the next takes over."""

    saved_as = "cameras"
    queue: list[Entity] = state([])

    def restore(self, saved: Saved) -> None:
        """If the scene has lost all the saved cameras, it keeps its own."""
        kept = [entity for entity in saved.get("queue", ()) if isinstance(entity, Entity) and Camera in entity]
        if kept or saved.get("queue") == []:
            self.queue = kept

    def changed(self, keys: Collection[str]) -> None:
        self._world.resource(Viewpoint).transform = self.queue[0][Transform] if self.queue else None


class Camera(Component):
    """A lens on an entity. The scene is seen through the one that is `active`."""

    schema, edits_in_place = CameraConfig, True

    fov: float = setting(unit="°")
    near: float = setting(unit="m")
    far: float = setting(unit="m")

    def __init__(self, entity: Entity, config: CameraConfig) -> None:
        super().__init__(entity, config)
        self.config, self.transform = config, entity[Transform]
        self.transform.looks_backward = True
        self._cameras = entity.world.resource(Cameras)
        self.after_edit(None)

    @property
    def active(self) -> bool:
        """Whether the scene is seen through this camera. Assign true to switch to it."""
        return self._cameras.queue[:1] == [self.entity]

    @active.setter
    def active(self, active: bool) -> None:
        others = [entity for entity in self._cameras.queue if entity != self.entity]
        self._cameras.queue = [self.entity, *others] if active else others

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
        layers = world.resource(CollisionLayers).names - {"triggers"} if layers is None else layers
        reach = (self.far - self.near) / depth_rate
        return world.resource(Solids).raycast(origins, directions, reach, layers=layers, ignore=ignore, exclude=exclude)

    def changed(self, keys: Collection[str]) -> None:
        if self.far <= self.near:
            raise DataError("`far` must be greater than `near`")

    def after_edit(self, before: CameraConfig | None) -> None:
        """The saved order of cameras knows nothing of a new one, nor of an edit to `active`."""
        if before is not None and before.active == self.config.active:
            return
        if self.config.active is not None:
            self.active = self.config.active
        elif self.entity not in self._cameras.queue:
            self._cameras.queue = [*self._cameras.queue, self.entity]

    def detach(self) -> None:
        self.active = False


def active_camera(world: World) -> Entity | None:
    queue = world.resource(Cameras).queue
    return queue[0] if queue else None
