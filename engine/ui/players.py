"""The HUD's dealings with the player's character."""

from engine.ecs.transform import Transform
from engine.ecs.world import World
from engine.physics.player import Player
from engine.physics.viewpoint import Viewpoint


class Players:
    """A resource."""

    def __init__(self, world: World) -> None:
        self._world = world

    @property
    def transform(self) -> Transform | None:
        """Where distances are measured from: the first player, or else the active camera."""
        players = self._world.query(Player)
        return players[0][0][Transform] if players else self._world.resource(Viewpoint).transform

    def hold(self, on: bool) -> None:
        """Keep input from steering players, or hand it back to those that it was taken from."""
        for _, player in self._world.query(Player):
            if on and player.enabled:
                player.enabled, player.held = False, True
            elif player.held and not on:
                player.enabled = True
