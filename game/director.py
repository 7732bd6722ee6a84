"""The `director` component and wiring's `show`: a camera that glides between the player's view and set shots."""

from engine import Camera, Config, Cue, Entity, Name, Phase, Positive, Registry, World, lerp, smoothstep, wrap_angle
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


class Director:
    def __init__(self, entity: Entity, config: DirectorConfig) -> None:
        self.camera, self.home = entity[Camera], entity.find(config.home)[Camera]
        self.shot = self.source = entity.find(config.shot)[Camera]
        self.progress, self.seconds = 1.0, 1.0
        self.update()

    def show(self, shot: Camera, seconds: float) -> None:
        if shot is self.source and self.progress < 1:  # turning back half way
            self.source, self.shot, self.progress = self.shot, shot, 1 - self.progress
        elif shot is not self.shot:
            self.source, self.shot, self.progress = self.shot, shot, 0.0
        self.seconds = seconds

    def update(self) -> None:
        self.progress = toward(self.progress, 1, self.seconds)
        if self.shot is self.home and self.progress == 1:
            if not self.home.active:
                self.home.active = True
            return
        own, start, end = self.camera.transform, self.source.transform, self.shot.transform
        share = smoothstep(self.progress)
        position = lerp(start.position, end.position, share)
        own.position = position
        own.rotation = start.rotation + wrap_angle(end.rotation - start.rotation) * share
        self.camera.fov = lerp(self.source.fov, self.shot.fov, share)
        if not self.camera.active:
            own.teleport(position)
            self.camera.active = True

    def state(self) -> dict[str, object]:
        return {"shot": self.shot.entity, "progress": self.progress}

    def saved(self) -> dict[str, Entity]:
        return {"shot": self.shot.entity}

    def restore(self, saved: dict[str, Entity]) -> None:
        self.shot = self.source = saved["shot"][Camera]


def show(cue: Cue, config: ShowConfig) -> None:
    if (shot := cue.entity(config.show, config.where("show"))) and cue.event:
        cue.world.find("director")[Director].show(shot[Camera], config.seconds)


def direct(world: World) -> None:
    for _, director in world.query(Director):
        director.update()


def plugin(registry: Registry) -> None:
    registry.component("director", DirectorConfig, Director)
    registry.action("show", ShowConfig, show, show)
    registry.system(Phase.CAMERA, direct)
