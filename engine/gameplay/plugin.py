"""What this folder adds to a scene."""

from engine.ecs.plugins import Registry


def plugin(registry: Registry) -> None:
    pass
