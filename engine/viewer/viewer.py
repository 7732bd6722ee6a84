"""The `viewer` component: it poses its entity's model as the panels say."""

from typing import Any

import numpy as np

from engine.camera.camera import Camera
from engine.config.schema import Config
from engine.config.values import Boolean, FilePath, Name
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.events import Event
from engine.ecs.phases import TICK_SECONDS, Phase
from engine.ecs.plugins import Registry
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.ui.actions import POINTER
from engine.ui.markers import Strokes
from engine.ui.menus.driver import MenuDriver
from engine.ui.menus.menu import Menu
from engine.viewer.subject import Subject
from engine.viewer.turntable import Turntable
from engine.visuals.model import Model

STAGED_SIZE = 2.0
"""Metres. Every model is scaled to this, so that one light and one shadow map suit them all."""
TURN_SPEED = 18.0
"""Degrees a second."""
EASING = 0.15
FLOOR_SHARE = 0.7
HEAD_SHARE = 0.75
"""The radius of a close-up, against the height from the head's joint to the top of the model."""
REST = "rest"


class ViewerConfig(Config):
    """Puts the entity's model on the turntable."""

    clips_from: FilePath | None = None
    """A file whose clips are retargeted, and shown in place of the model's own."""
    clip: Name | None = None
    """The clip to start with, by name or number; by default the first."""
    skeleton: Boolean = False
    """Whether the skeleton shows at first. It always does if there is no mesh."""


class Viewer:
    def __init__(self, entity: Entity, config: ViewerConfig) -> None:
        self.world, self.transform, self.instance = entity.world, entity[Transform], entity[Model]
        self.subject = subject = Subject(self.instance.model.path, config.clips_from)
        self.turntable, self.skeleton = Turntable(), entity.add(Strokes(entity))
        self.settings: dict[str, Any] = {"play": True, "speed": 1.0, "turn": True, "close_up": False}
        self.settings["skeleton"] = config.skeleton or not subject.model.parts
        self.morphs: dict[str, float] = {}
        """The weights that sliders have set, in place of the clip's."""
        self._dragging = False
        self.instance.rows.animated = True
        self.choose(subject.clip_index(config.clip) if config.clip else 0 if subject.clip_names else None)
        self.transform.scale = STAGED_SIZE / (np.ptp(subject.bounds(self.motion), axis=0).max() or 1.0)
        for name in ("menu_pressed", "menu_changed"):
            self.world.events.on(name, self._hear)
        self.show()

    def choose(self, index: int | None) -> None:
        """A clip from its start, or None for the rest pose."""
        self.motion, self.index, self.time = self.subject.motion(index), index, 0.0
        self.name = "Rest pose" if index is None else self.subject.clip_names[index]

    def update(self) -> None:
        if self.settings["play"] and self.motion.duration and not self._scrubbing:
            self.time = (self.time + self.settings["speed"] * TICK_SECONDS) % self.motion.duration
        self._steer()
        self.show(EASING)

    def show(self, easing: float = 1.0) -> None:
        """Pose the model at `time`, and bring the floor, the camera and the panels into line."""
        matrices, weights = self.subject.pose(self.motion, self.time)
        names, poses, row = self.subject.model.morph_names, self.instance.rows, self.instance.row
        poses.matrices[row] = matrices[:, :3]
        poses.morphs[row] = [self.morphs.get(name, weight) for name, weight in zip(names, weights, strict=True)]
        scale = self.transform.scale[0]
        places, (least, greatest) = matrices[:, :3, 3] * scale, self.subject.bounds(self.motion) * scale
        self.skeleton.set(places[self.subject.bones])
        self.skeleton.visible = self.settings["skeleton"]
        sphere = np.append((least + greatest) / 2, max(float(np.linalg.norm(greatest - least)) / 2, 0.01))
        floor = self.world.find("floor")[Transform]
        floor.position = sphere[0], least[1] - 0.012, sphere[2]
        floor.scale = FLOOR_SHARE * sphere[3], 1, FLOOR_SHARE * sphere[3]
        sphere = self._head(places, scale) if self.settings["close_up"] else sphere
        self.turntable.aim(self.world.find("camera")[Camera], sphere, easing)
        self._update_panels()

    def state(self) -> dict[str, Any]:
        return {"clip": self.index, "time": self.time, "morphs": self.morphs, "turntable": vars(self.turntable)}

    @property
    def _scrubbing(self) -> bool:
        driver = self.world.resource(MenuDriver)
        return driver.dragging is not None and driver.dragged is self._menu("timeline")

    def _menu(self, name: str) -> Menu | None:
        return self.world.names[name][Menu] if name in self.world.names else None

    def _head(self, places: Floats, scale: float) -> Floats:
        rig = self.subject.rig
        top = self.subject.bounds(self.subject.motion(None))[1, 1]
        height = max((top - rig.rest_matrices[rig.roles["head"], 1, 3]) * scale, STAGED_SIZE / 10)
        return np.append(places[rig.roles["head"]] + (0, 0.4 * height, 0), HEAD_SHARE * height)

    def _steer(self) -> None:
        actions, turntable = self.world.input, self.turntable
        point = actions.vector(POINTER)
        in_the_open = self.world.resource(MenuDriver).menu_at(point) is None
        if actions.pressed("click") or not actions.held("click"):
            self._dragging = actions.held("click") and in_the_open
        elif self._dragging and actions.held(POINTER):
            turntable.drag(*np.subtract(point, actions.previous.get(POINTER, point)))
        if in_the_open:
            turntable.scroll(actions.axis("menu_scroll"))
        turntable.yaw += TURN_SPEED * TICK_SECONDS * (self.settings["turn"] and not self._dragging)

    def _hear(self, event: Event) -> None:
        item, value = event.data["item"], event.data.get("value", 0.0)
        match event.entity and event.entity.name:
            case "options":
                self.settings[item] = value
                if item == "close_up" and value:
                    self.settings["turn"], self.turntable.yaw, self.turntable.pitch = False, 0.0, 0.0
            case "timeline":
                self.time, self.settings["play"] = value * self.motion.duration, False
            case "morphs":
                self.morphs[self.subject.model.morph_names[int(item)]] = value
            case "clips":
                try:
                    self.choose(None if item == REST else int(item))
                except DataError as error:  # one clip that cannot be retargeted should not close the window
                    self.choose(None)
                    self.name = error.problems[0].message

    def _update_panels(self) -> None:
        if options := self._menu("options"):
            for item in options.items:
                item.value = self.settings[item.name]
        if timeline := self._menu("timeline"):
            slider, duration = timeline.items[0], self.motion.duration
            slider.text = f"{self.time:.2f} s   {self.name}" if duration else self.name
            slider.value, slider.enabled = self.time / (duration or 1), duration > 0
        if morphs := self._menu("morphs"):
            weights = self.instance.rows.morphs[self.instance.row]
            for item in morphs.items[morphs.top : morphs.top + morphs.geometry.rows]:
                item.value = float(np.nan_to_num(weights[int(item.name)]).clip(0, 1))


def update_viewers(world: World) -> None:
    for _, viewer in world.query(Viewer):
        viewer.update()


def plugin(registry: Registry) -> None:
    registry.component("viewer", ViewerConfig, Viewer)
    registry.system(Phase.POSE, update_viewers)
