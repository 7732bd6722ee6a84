"""A component, a system and an action of one's own, for spinner.scene.yaml."""

from dataclasses import dataclass

from engine import TICK_SECONDS, Config, Cue, Entity, Phase, Registry, Transform, World
from engine.config.values import Name, Number


class SpinnerConfig(Config):
    """Turns the entity about its y."""

    speed: Number = 90.0
    """Degrees a second."""


@dataclass
class Spinner:
    speed: float
    angle: float = 0.0


class ReverseConfig(Config):
    """Makes a spinner turn the other way."""

    reverse: Name
    """The entity."""


def build_spinner(entity: Entity, config: SpinnerConfig) -> Spinner:
    return Spinner(config.speed)


def spin(world: World) -> None:
    for _, spinner, transform in world.query(Spinner, Transform):
        spinner.angle += spinner.speed * TICK_SECONDS
        transform.rotation = (0, spinner.angle, 0)


def reverse(cue: Cue, config: ReverseConfig) -> None:
    if entity := cue.entity(config.reverse):
        entity[Spinner].speed *= -1


def check_reverse(cue: Cue, config: ReverseConfig) -> None:
    if entity := cue.entity(config.reverse):
        entity.require(Spinner, "spinner")


def plugin(registry: Registry) -> None:
    registry.component("spinner", SpinnerConfig, build_spinner)
    registry.system(Phase.LOGIC, spin)
    registry.action("reverse", ReverseConfig, reverse, check_reverse)
