"""The HUD's dealings with the player's character."""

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
        for _, player in self.all:
            if on and player.enabled:
                player.enabled, player.held = False, True
            elif player.held and not on:
                player.enabled = True
