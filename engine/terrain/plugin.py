"""What this folder adds to a scene."""

from engine.ecs.plugins import Registry
from engine.ecs.world import Entity
from engine.terrain.config import TerrainConfig
from engine.terrain.terrain import Terrain


def build_terrain(entity: Entity, config: TerrainConfig) -> Terrain:
    return Terrain(entity, *config.read())


def plugin(registry: Registry) -> None:
    registry.component("terrain", TerrainConfig, build_terrain)
    registry.foundations.add("terrain")
