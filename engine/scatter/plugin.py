"""What this folder adds to a scene."""

from engine.ecs.plugins import Registry
from engine.scatter.config import ScatterConfig
from engine.scatter.scatter import build_scatter


def plugin(registry: Registry) -> None:
    registry.component("scatter", ScatterConfig, build_scatter)
