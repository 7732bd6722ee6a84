"""Values on their way from one thing to another."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.core.arrays import Floats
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
    elapsed: int = 0

    @property
    def value(self) -> Floats:
        laps, ticks = divmod(self.elapsed - 1, self.ticks)
        share = (ticks + 1) / self.ticks
        is_returning = self.repeat == "back_and_forth" and laps % 2
        weight = np.interp(1 - share if is_returning else share, self.curve[0], self.curve[1])
        return np.asarray(self.start * (1 - weight) + self.end * weight)


class Tweens:
    """A resource: the running tweens, at most one to an attribute."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.running: dict[Attribute, Tween] = {}

    def start(self, tween: Tween) -> None:
        self.running[tween.attribute] = tween

    def advance(self) -> None:
        for attribute, tween in list(self.running.items()):
            if attribute.component() is None:
                del self.running[attribute]
                continue
            tween.elapsed += 1
            attribute.set(attribute.like(attribute.get(), tween.value))
            if tween.elapsed % tween.ticks == 0:
                if tween.repeat == "none":
                    del self.running[attribute]
                if tween.then:
                    self.world.events.emit(tween.then, attribute.entity)

    def state(self) -> dict[str, Any]:
        return self.saved()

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
                ticks, elapsed, then = max(int(fields["ticks"]), 1), int(fields["elapsed"]), fields["then"]
                tween = Tween(attribute, start, end, ticks, curve, str(fields["repeat"]), then and str(then), elapsed)
                if not np.isfinite(tween.value).all() or tween.value.shape != np.shape(attribute.get()):
                    raise ValueError(f"the tween of `{attribute.name}` no longer fits it")
                self.start(tween)


def advance_tweens(world: World) -> None:
    if (tweens := world.resource(Tweens)).running:
        tweens.advance()
