"""The `remember` setting, by which a game knows that a player is there."""

from engine.config.schema import Config
from engine.config.values import Boolean
from engine.ecs.plugins import Registry


class Remember(Config):
    """Whether to use the player's saves and settings. `play` turns it on in a window, unless it records or replays."""

    shorthand = "on"

    on: Boolean = False
    """While it is false a game should leave those files alone, so that no test or replay depends on them."""


def plugin(registry: Registry) -> None:
    registry.setting("remember", Remember)
    registry.replaceable.add("remember")  # release 732fdb3 left it to each game to define
