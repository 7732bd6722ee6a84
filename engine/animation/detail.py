"""Animation level of detail: distant and unseen characters are posed less often. Their graphs still run every tick."""

import math
from typing import Annotated

from pydantic import Field

from engine.animation.crowd import Crowds
from engine.animation.evaluator.detail import choose_posed
from engine.camera.camera import Camera, active_camera
from engine.config.needs import Needs
from engine.config.schema import Config
from engine.config.values import Boolean, Integer, Positive
from engine.ecs.transform import Transform
from engine.ecs.world import World

_WIDEST_SCREEN = 32 / 9
Interval = Annotated[Integer, Field(ge=1, le=600)]


class AnimationSettings(Config):
    """How much work goes into posing."""

    lod: Boolean = False
    """Whether to pose distant and unseen characters less often. States, events and root motion stay exact."""
    lod_distance: Annotated[Positive, Needs("lod")] = 15.0
    """Metres from the camera. Each further multiple of it adds a tick between poses."""
    slowest: Annotated[Interval, Needs("lod")] = 6
    """The most ticks between poses, for a character in view."""
    unseen: Annotated[Interval, Needs("lod")] = 20
    """The ticks between poses, for one out of view."""


def choose_detail(world: World) -> None:
    settings = world.setting(AnimationSettings)
    if not settings.lod or not (camera := active_camera(world)):
        return
    half_angle = math.atan(math.tan(math.radians(camera[Camera].fov) / 2) * math.hypot(1, _WIDEST_SCREEN))
    view, intervals = (camera[Transform].row, half_angle), (settings.slowest, settings.unseen)
    for crowd in world.resource(Crowds).all:
        choose_posed(crowd.data, crowd.transforms.data, view, crowd.reach, settings.lod_distance, intervals, world.tick)
