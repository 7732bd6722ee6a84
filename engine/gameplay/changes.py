"""The actions that change a value: `set`, `tween` and `trigger`."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from engine.animation.animator import Animator
from engine.animation.graph.curves import NAMED_CURVES
from engine.animation.graph.values import FadeCurve, Kind
from engine.config.schema import Config
from engine.config.values import Name, NonNegative
from engine.core.errors import DataError, located, unknown
from engine.ecs.phases import TICKS_PER_SECOND
from engine.ecs.plugins import Registry
from engine.gameplay.attributes import Attribute, AttributePath
from engine.gameplay.cues import Cue
from engine.gameplay.tweens import Tween, Tweens


class _Change(Config):
    to: Any = None
    """The new value: a number, a vector or a colour, and for `set` also a boolean or text."""
    by: Any = None
    """What to add to it, in place of `to`. If a tween is under way, it is added to where that would have ended."""

    @model_validator(mode="after")
    def _one_goal(self) -> Self:
        if (self.to is None) == (self.by is None):
            raise ValueError("give either `to` or `by`")
        return self


class SetConfig(_Change):
    """Changes a value at once, and stops any tween of it."""

    set: AttributePath
    """`entity.component.attribute`. Under `animator` are its graph's parameters, and under `face` action units."""


class TweenConfig(_Change):
    """Changes a value over time, from whatever it is now."""

    tween: AttributePath
    """`entity.component.attribute`, as for `set`."""
    seconds: NonNegative = 1.0
    """How long it takes, one way."""
    curve: FadeCurve = NAMED_CURVES["linear"]
    """Any of a graph's fade curves."""
    repeat: Literal["none", "loop", "back_and_forth"] = "none"
    """What it does on arriving."""
    then: Name | None = None
    """An event of the tweened entity, emitted each time that it arrives."""

    @property
    def emitted(self) -> list[str]:
        return [self.then] if self.then else []


class TriggerConfig(Config):
    """Fires a trigger of an animation graph."""

    trigger: Name
    """The name of the trigger."""
    entity: Name = "self"
    """The entity with the animator."""


def _goal(cue: Cue, config: _Change, key: str) -> tuple[Attribute, Any] | None:
    """The attribute, and what it is to become. None if its entity is not there."""
    name, component, field = getattr(config, key).rsplit(".", 2)
    with located(config.where(key)):
        if (entity := cue.entity(name)) is None:
            return None
        attribute = Attribute(entity, component, field)
        if name.startswith("$") and attribute.component() is None:
            return None
        now = attribute.get()
        if isinstance(now, bool | str) and (key == "tween" or config.by is not None):
            raise DataError(f"`{field}` is not a number, a vector or a colour", hint="use `set` with `to`")
    with located(config.where("to" if config.by is None else "by")):
        if config.by is None:
            value = attribute.read(config.to)
            if key == "tween" and np.allclose(
                held := attribute.held_in_range(attribute.component(), value), value, rtol=0
            ):
                value = attribute.like(now, held)  # it may head for an end that the range leaves out, such as 0
            return attribute, attribute.checked(value)
        running = cue.world.resource(Tweens).running.get(attribute)
        base = running.end if running and running.repeat == "none" else now
        return attribute, attribute.like(now, np.add(base, attribute.read(config.by, is_offset=True)))


def _set(cue: Cue, config: SetConfig) -> None:
    if goal := _goal(cue, config, "set"):
        attribute, value = goal
        cue.world.resource(Tweens).running.pop(attribute, None)
        attribute.set(value)


def _tween(cue: Cue, config: TweenConfig) -> None:
    if goal := _goal(cue, config, "tween"):
        attribute, value = goal
        start, end = np.array(attribute.get(), float), np.array(value, float)
        ticks, curve = max(round(config.seconds * TICKS_PER_SECOND), 1), np.array(config.curve).T.copy()
        cue.world.resource(Tweens).start(Tween(attribute, start, end, ticks, curve, config.repeat, config.then))


def _check_trigger(cue: Cue, config: TriggerConfig) -> None:
    if entity := cue.entity(config.entity, config.where("entity")):
        declared = entity.require(Animator, "animator").rows.program.parameters.by_name
        triggers = [name for name, parameter in declared.items() if parameter.kind is Kind.TRIGGER]
        if config.trigger not in triggers:
            raise unknown("trigger", config.trigger, triggers, config.where("trigger"))


def _trigger(cue: Cue, config: TriggerConfig) -> None:
    if (entity := cue.entity(config.entity)) and (animator := entity.get(Animator)):
        animator.trigger(config.trigger)


def register_changes(registry: Registry) -> None:
    registry.action("set", SetConfig, _set, lambda cue, config: _goal(cue, config, "set"))
    registry.action("tween", TweenConfig, _tween, lambda cue, config: _goal(cue, config, "tween"))
    registry.action("trigger", TriggerConfig, _trigger, _check_trigger)
