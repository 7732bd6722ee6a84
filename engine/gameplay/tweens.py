"""Values on their way from one thing to another."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.config.values import read_number
from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.component import Resource
from engine.ecs.events import call_all
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.saving import Saved
from engine.ecs.world import World
from engine.gameplay.attributes import Attribute


@dataclass
class Tween:
    attribute: Attribute
    start: Floats
    end: Floats
    ticks: int
    curve: Floats
    """[2, keys]: times, then weights."""
    repeat: str
    then: str | None
    elapsed: float = 0.0
    """Ticks of play."""

    @property
    def value(self) -> Floats:
        laps = math.ceil(self.elapsed / self.ticks) - 1
        share = (self.elapsed - laps * self.ticks) / self.ticks
        is_returning = self.repeat == "back_and_forth" and laps % 2
        weight = np.interp(1 - share if is_returning else share, self.curve[0], self.curve[1])
        return np.asarray(self.start * (1 - weight) + self.end * weight)


class Tweens(Resource):
    """The running tweens, at most one to an attribute."""

    saved_as = "tweens"

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.world = world
        self.running: dict[Attribute, Tween] = {}

    def start(self, tween: Tween) -> None:
        self.running[tween.attribute] = tween

    def advance(self) -> None:
        call_all(partial(self._advance, tween) for tween in list(self.running.values()))

    def _advance(self, tween: Tween) -> None:
        attribute, laps = tween.attribute, tween.elapsed // tween.ticks
        elapsed = round(tween.elapsed + self.world.delta_time / TICK_SECONDS, 9)
        has_arrived = elapsed // tween.ticks > laps
        tween.elapsed = float(tween.ticks) if has_arrived and tween.repeat == "none" else elapsed
        try:
            is_running = attribute.ease_to(tween.value)
        except DataError:
            del self.running[attribute]  # or it would be refused on every tick
            raise
        if not is_running or (has_arrived and tween.repeat == "none"):
            del self.running[attribute]
        if is_running and has_arrived and tween.then:
            self.world.events.emit(tween.then, attribute.entity)

    def saved(self) -> Saved:
        tweens = [
            vars(tween) | {"attribute": (attribute.entity, attribute.key, attribute.name)}
            for attribute, tween in self.running.items()
        ]
        return {"tweens": tweens} if tweens else {}

    def restore(self, saved: Saved) -> None:
        self.running.clear()
        for fields in saved.get("tweens", ()):
            attribute = Attribute(*fields["attribute"])
            if attribute.component() is not None:
                start, end, curve = (np.asarray(fields[name], float) for name in ("start", "end", "curve"))
                ticks, elapsed, then = max(int(fields["ticks"]), 1), read_number(fields["elapsed"]), fields["then"]
                tween = Tween(attribute, start, end, ticks, curve, str(fields["repeat"]), then and str(then), elapsed)
                if not np.isfinite(tween.value).all() or tween.value.shape != np.shape(attribute.get()):
                    raise ValueError(f"the tween of `{attribute.name}` no longer fits it")
                self.start(tween)


def advance_tweens(world: World) -> None:
    if (tweens := world.resource(Tweens)).running and world.delta_time:
        tweens.advance()
