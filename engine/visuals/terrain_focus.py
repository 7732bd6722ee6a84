"""Lets a feature ask for terrain to be drawn in full detail under its entities."""

from engine.ecs.rows import Rows
from engine.ecs.world import World


class TerrainFocus:
    def __init__(self, world: World) -> None:
        self.tables: list[Rows] = []
        """Each has a `transform` field."""
