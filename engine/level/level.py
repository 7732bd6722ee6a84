"""The `level` component: a file whose nodes are entities."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.assets.layout import load_layout
from engine.assets.rig import PlacedFile
from engine.camera.camera import Camera
from engine.config.values import Boolean, NonNegative
from engine.core.color import to_srgb
from engine.core.errors import DataError, warn
from engine.ecs.component import Component
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.environment import Environment, SunConfig
from engine.visuals.material_config import MAX_BRIGHTNESS
from engine.visuals.model import Model


class LevelConfig(PlacedFile):
    """Each node of a glTF, GLB, FBX or OBJ file as a child entity of its name, with its mesh, light or camera."""

    solid: Boolean = True
    """Whether meshes get a `collider`, where their own `solid` property does not say."""
    lights: NonNegative = 1.0
    """Multiplies the file's lights. 0 leaves them out."""
    shadows: Boolean = True
    """Whether its lights cast shadows."""
    properties: Boolean = True
    """Whether the nodes' custom properties name prefabs and give components."""


class Level(Component):
    """Its nodes are entities named `level/node`, however deep they lie in the file."""

    schema = LevelConfig

    def __init__(self, entity: Entity, config: LevelConfig) -> None:
        super().__init__(entity, config)
        self._layout, self._config = load_layout(config), config
        if armature := self._layout.armature:
            if Model in entity:
                raise DataError("an animated level is its entity's model", hint="move the `model` to a child")
            entity.add(Model(entity, armature))

    @property
    def nodes(self) -> dict[str, Entity]:
        """Those that are still there, by name."""
        names = (self._layout.names[node] for node in self._layout.nodes)
        return {name: found for name in names if (found := self._world.names.get(f"{self.entity.name}/{name}"))}

    def properties(self, node: str) -> Mapping[str, Any]:
        """A node's custom properties, as the file has them."""
        return self._layout.model.properties.get(self._layout.node_named(node), {})


def join_scene(entity: Entity, config: LevelConfig) -> None:
    """Once all is placed. The file's cameras and sun serve only a scene that has none of its own."""
    layout, world = entity[Level]._layout, entity.world
    for node in layout.model.lenses:
        child = world.names.get(f"{entity.name}/{layout.names[node]}")
        if child and (camera := child.get(Camera)) and camera.config.active is None:
            camera.active = False
            camera.after_edit(None)
    suns = {node: lamp for node, lamp in layout.model.lamps.items() if lamp.kind == "sun" and config.lights}
    if len(suns) > 1:
        warn(f"{layout.model.path.name} has {len(suns)} directional lights; only the first is drawn", config.where())
    for node, lamp in list(suns.items())[:1]:
        environment = world.setting(Environment)
        child = world.names.get(f"{entity.name}/{layout.names[node]}")
        if child and "sun" not in environment.model_fields_set:
            way = -child[Transform].matrix[:3, 2]
            sun = {
                "direction": (way / math.hypot(*way)).tolist(),
                "color": srgb(lamp.color),
                "intensity": min(lamp.intensity * config.lights, MAX_BRIGHTNESS),
                "shadows": config.shadows and lamp.shadows is not False,
            }
            world.settings[Environment] = environment.model_copy(update={"sun": SunConfig.parse(sun)})


def srgb(linear: tuple[float, ...]) -> list[float]:
    return [float(channel) for channel in np.clip(to_srgb(linear), 0, 1)]
