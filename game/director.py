"""The `director` component and wiring's `show`: a camera that glides between the player's view and set shots."""

from engine import (
    Camera,
    Component,
    Config,
    Cue,
    Entity,
    Fraction,
    Name,
    Phase,
    Positive,
    Registry,
    World,
    lerp,
    link,
    smoothstep,
    state,
    wrap_angle,
)
from game.deeds import toward


class DirectorConfig(Config):
    """Makes this `camera` the active one for as long as the view is not the player's own."""

    shorthand = "shot"

    shot: Name
    """The camera whose view it starts with."""
    home: Name = "camera"
    """The player's camera."""


class ShowConfig(Config):
    """Glides to another camera's view, and then stays with it."""

    show: Name
    """A camera, which may be the player's."""
    seconds: Positive = 1.0
    """How long the glide takes."""


class Director(Component):
    schema = DirectorConfig

    shot: Entity | None = link()
    source: Entity | None = link()
    """The camera that it is gliding away from."""
    progress: Fraction = state(1.0)
    seconds: Positive = state(1.0, unit="s")

    def __init__(self, entity: Entity, config: DirectorConfig) -> None:
        super().__init__(entity, config)
        self.camera, self.home = entity[Camera], entity.find(config.home)
        self.shot = self.source = entity.find(config.shot)
        self.update()

    def show(self, shot: Entity, seconds: float) -> None:
        if shot == self.source and self.progress < 1:  # turning back half way
            self.source, self.shot, self.progress = self.shot, shot, 1 - self.progress
        elif shot != self.shot:
            self.source, self.shot, self.progress = self.shot, shot, 0.0
        self.seconds = seconds

    def update(self) -> None:
        if self.progress < 1:
            self.progress = toward(self.progress, 1, self.seconds, self.entity.world.delta_time)
        source, shot = ((each or self.home)[Camera] for each in (self.source, self.shot))
        if shot.entity == self.home and self.progress == 1:
            if not shot.active:
                shot.active = True
            return
        own, start, end = self.camera.transform, source.transform, shot.transform
        share = smoothstep(self.progress)
        position = lerp(start.position, end.position, share)
        own.position = position
        own.rotation = start.rotation + wrap_angle(end.rotation - start.rotation) * share
        self.camera.fov = lerp(source.fov, shot.fov, share)
        if not self.camera.active:
            own.teleport(position)
            self.camera.active = True


def show(cue: Cue, config: ShowConfig) -> None:
    if (shot := cue.entity(config.show, config.where("show"))) and cue.event:
        cue.world.find("director")[Director].show(shot, config.seconds)


def direct(world: World) -> None:
    for _, director in world.query(Director):
        director.update()


def plugin(registry: Registry) -> None:
    registry.component("director", Director)
    registry.action("show", ShowConfig, show, show)
    registry.system(Phase.CAMERA, direct)
