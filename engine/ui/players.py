"""The HUD's dealings with the player's character."""

from typing import Any

from engine.ecs.saving import Saved
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.player import Player
from engine.physics.viewpoint import Viewpoint


class Players:
    """A resource."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._revision = 0
        self._found: list[tuple[Entity, Player]] = []
        self.held: list[Entity] = []

    @property
    def all(self) -> list[tuple[Entity, Player]]:
        if self._revision != self._world.revisions[Player]:
            self._revision, self._found = self._world.revisions[Player], self._world.query(Player)
        return self._found

    @property
    def transform(self) -> Transform | None:
        """Where distances are measured from: the first player, or else the active camera."""
        return self.all[0][0][Transform] if self.all else self._world.resource(Viewpoint).transform

    def hold(self, on: bool) -> None:
        """Keep input from steering players, or hand it back to those that it was taken from."""
        if on or self.held:
            for entity, player in self.all:
                if on and player.enabled:
                    player.enabled = False
                    self.held.append(entity)
                elif not on and entity in self.held:
                    player.enabled = True
            self.held = self.held if on else []

    def state(self) -> dict[str, Any]:
        return self.saved()

    def saved(self) -> Saved:
        return {"held": [entity for entity in self.held if entity.alive]}

    def restore(self, saved: Saved) -> None:
        self.held = [entity for entity in saved.get("held", ()) if isinstance(entity, Entity)]
