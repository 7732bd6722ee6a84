"""Wiring: from events to actions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from engine.config.nodes import location_of
from engine.config.schema import Config, unknown_key
from engine.config.values import expected, is_boolean, is_number, read_boolean, read_number
from engine.core.errors import DataError, Problems, located, unknown
from engine.ecs.component import Component, Resource
from engine.ecs.events import EVERY_EVENT, Event, call_all
from engine.ecs.fields import state
from engine.ecs.phases import TICK_SECONDS, TICKS_PER_SECOND
from engine.ecs.plugins import Action
from engine.ecs.saving import Saved
from engine.ecs.world import Entity, MissingComponentError, World
from engine.gameplay.cues import Cue, Expected
from engine.gameplay.event_names import check_event_names
from engine.gameplay.schema import WireConfig, WiringConfig
from engine.gameplay.wire_keys import matched, numbered, wire_key

MAX_WAITING = 100_000
"""Events and delayed wires. Wiring that feeds itself would otherwise double them every tick."""
START = "start"
_NO_TICKS = 1e-9

Step: TypeAlias = tuple[Action, Config]
"""One action of a wire, with what was written for it."""
Channel: TypeAlias = tuple[str, str | None]
"""An event's name, and the name of the only entity whose events are wanted, if there is one."""


@dataclass(eq=False)
class Wire:
    config: WireConfig
    steps: list[Step]
    holder: "Wiring | Wires"
    owner: Entity | None
    key: str
    """What a save knows it by: see `wire_key`."""
    order: tuple[int, int]
    is_connected: bool = True

    @property
    def heard(self) -> int:
        return self.holder._heard.get(self.key, 0)

    @property
    def channels(self) -> list[Channel]:
        config = self.config
        name = config.on or f"press {config.on_press}"
        if self.owner and name != START and config.on and not config.tag and config.source in (None, "self"):
            return [(name, self.owner.name), *([] if config.source else [(name, "")])]
        return [(name, None)]


class Wiring(Component):
    """The `wiring` component."""

    schema = WiringConfig
    _heard: dict[str, int] = state({})
    """How many events have matched each wire."""

    def __init__(self, entity: Entity, config: WiringConfig) -> None:
        super().__init__(entity)
        self._board = entity.world.resource(Wires)
        self.wires = self._board.connect(config, self, entity)

    def changed(self, keys: Collection[str]) -> None:
        self._heard = _rekeyed(self._heard, self.wires)

    def detach(self) -> None:
        self._board.disconnect(self.wires)


class Wires(Resource):
    """Every wire of a world, found by what it listens for, so that an event costs only its listeners."""

    saved_as = "wires"
    _heard: dict[str, int] = state({})
    """For the scene's own wires."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.world = world
        self.wires: list[Wire] = []
        """The scene's own."""
        self._config: WiringConfig | None = None
        self._all: dict[Wire, None] = {}
        self._listeners: defaultdict[Channel, dict[Wire, None]] = defaultdict(dict)
        self._waiting: list[tuple[float, Wire, Event]] = []
        """With the ticks that are left."""
        self._steps: dict[int, tuple[WireConfig, list[Step], str]] = {}
        self._is_listening = False

    def connect_scene(self, config: WiringConfig) -> None:
        if config is not self._config:
            self.disconnect(self.wires)
            self.wires, self._config = [], None
            self.wires, self._config = self.connect(config, self, None), config

    def connect(self, config: WiringConfig, holder: "Wiring | Wires", owner: Entity | None) -> list[Wire]:
        if config.wires and not self._is_listening:
            self._is_listening = True
            self.world.events.on(EVERY_EVENT, self._hear)
        steps = self.read(config.wires)
        keys = numbered(self._steps[id(wire)][2] for wire in config.wires)
        wires = [
            Wire(wire, steps[place], holder, owner, keys[place], (owner.id if owner else 0, place))
            for place, wire in enumerate(config.wires)
        ]
        for made in wires:
            self._all[made] = None
            for channel in made.channels:
                self._listeners[channel][made] = None
        return wires

    def disconnect(self, wires: list[Wire]) -> None:
        for wire in wires:
            wire.is_connected = False
            del self._all[wire]
            for channel in wire.channels:
                self._listeners[channel].pop(wire, None)
                if not self._listeners[channel]:
                    del self._listeners[channel]

    def read(self, wires: Iterable[WireConfig]) -> list[list[Step]]:
        """The actions of each wire, parsed once however many entities share it."""
        problems, read = Problems(), []
        for wire in wires:
            if id(wire) not in self._steps:
                steps, before = [], len(problems.found)
                if wire.on_press and wire.on_press not in (known := self.world.input.is_vector):
                    problems.found += unknown("input action", wire.on_press, known, wire.where("on_press")).problems
                for written in wire.do:
                    with problems.collect(location_of(written) or wire.where("do")):
                        steps.append(self._read_action(written))
                if len(problems.found) > before:
                    continue
                self._steps[id(wire)] = wire, steps, wire_key(wire)
            read.append(self._steps[id(wire)][1])
        problems.raise_if_any()
        return read

    def check(self, is_sound: bool, spawned_too: bool = False) -> None:
        """Once every entity exists. Unless the scene `is_sound` so far, a missing component may be old news."""
        problems, host = Problems(), self.world.host
        wires = [wire for wire in self._all if spawned_too or wire.owner is None or host.is_original(wire.owner)]
        for wire in wires:
            cue = Cue(self.world, wire.owner)
            with problems.collect(wire.config.where()):
                _check_filter(wire.config, cue)
            for action, config in wire.steps:
                with problems.collect(config.where() or wire.config.where("do")):
                    try:
                        if action.check:
                            action.check(cue, config)
                    except MissingComponentError:
                        if is_sound:
                            raise
        problems.raise_if_any()
        if is_sound:
            check_event_names(self.world, {id(wire.config): wire.config for wire in wires}.values())

    def listen(self) -> None:
        """For what is not an event: starts and presses."""
        if (START, None) in self._listeners or (self._listeners and self.world.input.presses):
            call_all(
                partial(self._offer, wire, Event(name, wire.owner, {}, self.world)) for wire, name in self._begun()
            )

    def count_down(self) -> None:
        if self._waiting:
            passed = self.world.delta_time / TICK_SECONDS
            left = [(ticks - passed, wire, event) for ticks, wire, event in self._waiting if wire.is_connected]
            self._waiting = [entry for entry in left if entry[0] > _NO_TICKS]
            call_all(partial(self._act, wire, event) for ticks, wire, event in left if ticks <= _NO_TICKS)

    def saved(self) -> Saved:
        waiting = [
            (ticks, wire.owner, wire.key, (event.name, event.entity, event.data))
            for ticks, wire, event in self._waiting
            if wire.is_connected
        ]
        return super().saved() | ({"waiting": waiting} if waiting else {})

    def restore(self, saved: Saved) -> None:
        super().restore(saved)
        self._heard, self._waiting = _rekeyed(self._heard, self.wires), []
        for ticks, owner, key, (name, entity, data) in saved.get("waiting", ()):
            holder = self if owner is None else owner.get(Wiring)
            if holder and (found := matched([key], _described(holder.wires))):
                wire = next(wire for wire in holder.wires if wire.key == found[key])
                self._waiting.append((read_number(ticks), wire, Event(name, entity, dict(data), self.world)))

    def _begun(self) -> Iterator[tuple[Wire, str]]:
        for wire in sorted(self._listeners.pop((START, None), ()), key=lambda wire: wire.order):
            if not wire.heard:
                yield wire, START
        for name in sorted(self.world.input.presses):
            if (channel := (f"press {name}", None)) in self._listeners:
                yield from ((wire, name) for wire in sorted(self._listeners[channel], key=lambda wire: wire.order))

    def _read_action(self, written: Any) -> Step:
        actions = self.world.host.registry.actions
        kinds = [key for key in written if key in actions]
        # An action's other keys may be the names of actions too, as `burst` might be of a plugin's.
        fitting = [kind for kind in kinds if set(kinds) <= actions[kind].schema.model_fields.keys()] or kinds
        if len(fitting) > 1:
            hint = "write a list, with one action in each item"
            raise DataError(f"an action has one kind, not `{kinds[0]}` and `{kinds[1]}`", location_of(kinds[1]), hint)
        if not fitting:
            raise unknown_key(next(iter(written)), list(actions)) if written else expected("an action", None)
        action = actions[fitting[0]]
        config = action.schema.parse(written)
        if spawned := getattr(config, "spawned_name", None):
            self.world.resource(Expected).names.add(spawned)
        self.world.events.declared.update(getattr(config, "emitted", ()))
        return action, config

    def _hear(self, event: Event) -> None:
        channels = (event.name, None), (event.name, event.entity.name if event.entity else "")
        wires = [wire for channel in channels for wire in self._listeners.get(channel, ()) if event.name != START]
        if wires:
            wires.sort(key=lambda wire: wire.order)
            hearing = (wire for wire in wires if _matches(wire.config, Cue(self.world, wire.owner, event), event))
            call_all(partial(self._offer, wire, event) for wire in hearing)

    def _offer(self, wire: Wire, event: Event) -> None:
        config = wire.config
        if not wire.is_connected or (config.once and wire.heard >= config.every):
            return
        wire.holder._heard[wire.key] = wire.heard + 1
        if wire.heard % config.every:
            return
        if ticks := round(config.after * TICKS_PER_SECOND):
            self._waiting.append((float(ticks), wire, event))
        else:
            self._act(wire, event)
        if len(self._waiting) + len(self.world.events.waiting) > MAX_WAITING:
            message = f"wiring has more than the limit of {MAX_WAITING:,} events waiting"
            raise DataError(message, config.where(), "does it emit the event that it listens for?")

    def _act(self, wire: Wire, event: Event) -> None:
        cue = Cue(self.world, wire.owner, event)
        for action, config in wire.steps if wire.is_connected else ():
            with located(config.where()):
                action.run(cue, config)


def _described(wires: list[Wire]) -> dict[str, WireConfig]:
    return {wire.key: wire.config for wire in wires}


def _rekeyed(heard: dict[str, int], wires: list[Wire]) -> dict[str, int]:
    return {key: heard[saved] for saved, key in matched(heard, _described(wires)).items()}


def _check_filter(config: WireConfig, cue: Cue) -> None:
    if config.source not in (None, "any"):
        cue.entity(str(config.source), config.where("from"))
    for key, wanted in config.data.items():
        is_tag = isinstance(wanted, dict) and list(wanted) == ["tag"] and isinstance(wanted["tag"], str)
        if isinstance(wanted, dict | list) and not is_tag:
            raise expected("a single value, or `{tag: name}`", wanted)
        if key == "other" and not is_tag:
            cue.entity(str(wanted), config.where("data", key))


def _matches(config: WireConfig, cue: Cue, event: Event) -> bool:
    if config.tag and not (event.entity and event.entity.has_tag(config.tag)):
        return False
    if config.source not in (None, "any") and not _holds(event.entity, config.source, cue):
        return False
    return all(key in event.data and _holds(event.data[key], wanted, cue) for key, wanted in config.data.items())


def _holds(value: Any, wanted: Any, cue: Cue) -> bool:
    if isinstance(value, Entity):
        if isinstance(wanted, dict):
            return value.has_tag(wanted.get("tag", ""))
        return value == cue.entity(str(wanted)) or (not value.alive and value.name == wanted)
    if isinstance(value, bool):
        return is_boolean(wanted) and read_boolean(wanted) == value
    if is_number(value) and not isinstance(value, str):
        return is_number(wanted) and bool(read_number(wanted) == value)
    return isinstance(value, str | None) and value == wanted
