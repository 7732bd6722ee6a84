"""What this folder adds to a scene."""

from engine.core.errors import unknown
from engine.ecs.plugins import Registry
from engine.ecs.world import Entity
from engine.visuals.environment import Environment
from engine.visuals.light import Light, LightConfig
from engine.visuals.material import Material
from engine.visuals.material_config import MaterialConfig
from engine.visuals.model import Model, register_models
from engine.visuals.quality import RenderSettings
from engine.visuals.shape import Shape, ShapeConfig


def check_only(entity: Entity, config: MaterialConfig) -> None:
    if config.only and (instance := entity.get(Model)):
        known = sorted({primitive.material.name for part in instance.model.parts for primitive in part.primitives})
        for name in config.only:
            if name not in known:
                raise unknown("material", name, known, config.where("only"))


def plugin(registry: Registry) -> None:
    registry.setting("render", RenderSettings)
    registry.setting("environment", Environment)
    register_models(registry)
    registry.component("shape", ShapeConfig, Shape)
    registry.component("material", MaterialConfig, Material)
    registry.build_step("material", check_only)
    registry.component("light", LightConfig, Light)
