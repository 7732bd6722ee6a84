"""What this folder adds to a scene."""

from engine.ecs.plugins import Registry
from engine.visuals.environment import Environment, check_environment
from engine.visuals.light import Light
from engine.visuals.material import Material
from engine.visuals.material_checks import check_material
from engine.visuals.model import register_models
from engine.visuals.quality import RenderSettings
from engine.visuals.shape import Shape


def plugin(registry: Registry) -> None:
    registry.setting("render", RenderSettings)
    registry.setting("environment", Environment, check_environment, repeatable=True)
    register_models(registry)
    registry.component("shape", Shape)
    registry.component("material", Material)
    registry.component("light", Light)


def checks(registry: Registry) -> None:
    """After every plugin that makes something to draw."""
    registry.build_step("material", check_material)
