"""The actions that take the pace or the controls from the player: `time_scale` and `lock`."""

from typing import Annotated

from pydantic import Field

from engine.config.schema import Config
from engine.config.values import Boolean, NonNegative, Positive
from engine.ecs.component import Resource
from engine.ecs.fields import state
from engine.ecs.phases import TICKS_PER_SECOND, Phase
from engine.ecs.plugins import Registry
from engine.ecs.world import MAX_TIME_SCALE, World
from engine.gameplay.cues import Cue
from engine.physics.player import Player

Scale = Annotated[NonNegative, Field(le=MAX_TIME_SCALE)]


class TimeScaleConfig(Config):
    """Slows play down or speeds it up, from the next tick."""

    time_scale: Scale
    """1 is normal speed, 0.1 slow motion and 0 a freeze."""
    seconds: Positive | None = None
    """Of real time, after which it goes back to what it was, as for hit-stop. By default it lasts."""


class LockConfig(Config):
    """Takes the controls from every `player`, as for a cut-scene."""

    lock: Boolean
    """False hands them back."""


class Pace(Resource):
    """A time scale that is to end."""

    saved_as = "pace"
    _ticks_left: int = state(0)
    _afterwards: Scale = state(1.0)

    def change(self, config: TimeScaleConfig) -> None:
        if not self._ticks_left:
            self._afterwards = self._world.time_scale
        self._ticks_left = max(round(config.seconds * TICKS_PER_SECOND), 1) + 1 if config.seconds else 0
        self._world.time_scale = config.time_scale

    def count_down(self) -> None:
        if self._ticks_left > 0:
            self._ticks_left -= 1
            if not self._ticks_left:
                self._world.time_scale, self._afterwards = self._afterwards, 1.0


def _lock(cue: Cue, config: LockConfig) -> None:
    for _, player in cue.world.query(Player):
        player.enabled = not config.lock


def end_time_scale(world: World) -> None:
    if not world.paused:
        world.resource(Pace).count_down()


def register_pace(registry: Registry) -> None:
    registry.action("time_scale", TimeScaleConfig, lambda cue, config: cue.world.resource(Pace).change(config))
    registry.action("lock", LockConfig, _lock)
    registry.system(Phase.COMMANDS, end_time_scale, needs=Pace)
