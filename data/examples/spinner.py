"""A component, a system and an action of one's own, for spinner.scene.yaml."""

from engine import Component, Config, Cue, Name, Number, Phase, Registry, Transform, World, setting, state


class Spinner(Component):
    """Turns the entity about its y."""

    speed: Number = setting(90.0, unit="°/s")
    """Degrees a second."""
    angle: Number = state(0.0, unit="°")


class ReverseConfig(Config):
    """Makes a spinner turn the other way."""

    reverse: Name
    """The entity."""


def spin(world: World) -> None:
    for _, spinner, transform in world.query(Spinner, Transform):
        spinner.angle += spinner.speed * world.delta_time
        transform.rotation = (0, spinner.angle, 0)


def reverse(cue: Cue, config: ReverseConfig) -> None:
    if entity := cue.entity(config.reverse):
        entity[Spinner].speed *= -1


def check_reverse(cue: Cue, config: ReverseConfig) -> None:
    if entity := cue.entity(config.reverse):
        entity.require(Spinner, "spinner")


def plugin(registry: Registry) -> None:
    registry.component("spinner", Spinner)
    registry.system(Phase.LOGIC, spin)
    registry.action("reverse", ReverseConfig, reverse, check_reverse)
