"""Wiring: from events to actions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from engine.config.nodes import location_of
from engine.config.schema import Config, unknown_key
from engine.config.values import expected, is_boolean, is_number, read_boolean, read_number
from engine.core.errors import DataError, Problems, located, unknown
from engine.ecs.events import EVERY_EVENT, Event
from engine.ecs.phases import TICKS_PER_SECOND
from engine.ecs.plugins import Action
from engine.ecs.saving import Saved
from engine.ecs.world import Entity, MissingComponentError, World
from engine.gameplay.cues import Cue, Expected
from engine.gameplay.schema import WireConfig, WiringConfig

MAX_WAITING = 100_000
"""Events and delayed wires. Wiring that feeds itself would otherwise double them every tick."""
START = "start"

Deed: TypeAlias = tuple[Action, Config]
Channel: TypeAlias = tuple[str, str | None]
"""An event's name, and the name of the only entity whose events are wanted, if there is one."""


@dataclass(eq=False)
class Wire:
    config: WireConfig
    deeds: list[Deed]
    owner: Entity | None
    key: str
    """What a save knows it by: what it listens for, and how many wires of its owner do so before it."""
    order: tuple[int, int]
    heard: int = 0
    is_connected: bool = True

    @property
    def channels(self) -> list[Channel]:
        config = self.config
        name = config.on or f"press {config.on_press}"
        if self.owner and name != START and config.on and not config.tag and config.source in (None, "self"):
            return [(name, self.owner.name), *([] if config.source else [(name, "")])]
        return [(name, None)]


class Wiring:
    """The `wiring` component."""

    def __init__(self, entity: Entity, config: WiringConfig) -> None:
        self._board = entity.world.resource(Switchboard)
        self.wires = self._board.connect(config, entity)

    def state(self) -> list[int]:
        return [wire.heard for wire in self.wires]

    def saved(self) -> Saved:
        return _heard(self.wires)

    def restore(self, saved: Saved) -> None:
        _restore_heard(self.wires, saved)

    def detach(self) -> None:
        self._board.disconnect(self.wires)


class Switchboard:
    """A resource: every wire of a world, found by what it listens for, so that an event costs only its listeners."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.scene_wires: list[Wire] = []
        self._listeners: defaultdict[Channel, dict[Wire, None]] = defaultdict(dict)
        self._waiting: list[tuple[int, Wire, Event]] = []
        self._deeds: dict[int, tuple[WireConfig, list[Deed]]] = {}
        self._unchecked: list[Wire] = []
        self._clock = 0
        self._is_listening = False

    def connect(self, config: WiringConfig, owner: Entity | None) -> list[Wire]:
        if config.wires and not self._is_listening:
            self._is_listening = True
            self.world.events.on(EVERY_EVENT, self._hear)
        wires: list[Wire] = []
        for wire, deeds in zip(config.wires, self.read(config.wires), strict=True):
            name = wire.on or f"press {wire.on_press}"
            earlier = sum((other.config.on, other.config.on_press) == (wire.on, wire.on_press) for other in wires)
            wires.append(Wire(wire, deeds, owner, f"{name} {earlier + 1}", (owner.id if owner else 0, len(wires))))
        for made in wires:
            for channel in made.channels:
                self._listeners[channel][made] = None
        if self.world.resource(Expected).is_loading:
            self._unchecked += wires
        return wires

    def disconnect(self, wires: list[Wire]) -> None:
        for wire in wires:
            wire.is_connected = False
            for channel in wire.channels:
                self._listeners[channel].pop(wire, None)
                if not self._listeners[channel]:
                    del self._listeners[channel]

    def read(self, wires: Iterable[WireConfig]) -> list[list[Deed]]:
        """The actions of each wire, parsed once however many entities share it."""
        problems, read = Problems(), []
        for wire in wires:
            if id(wire) not in self._deeds:
                deeds, before = [], len(problems.found)
                if wire.on_press and wire.on_press not in (known := self.world.input.is_vector):
                    problems.found += unknown("input action", wire.on_press, known, wire.where("on_press")).problems
                for written in wire.do:
                    with problems.collect(location_of(written) or wire.where("do")):
                        deeds.append(self._read_action(written))
                if len(problems.found) > before:
                    continue
                self._deeds[id(wire)] = wire, deeds
            read.append(self._deeds[id(wire)][1])
        problems.raise_if_any()
        return read

    def check(self, is_sound: bool) -> None:
        """Once every entity exists. Unless the scene `is_sound` so far, a missing component may be old news."""
        problems = Problems()
        for wire in (wire for wire in self._unchecked if wire.is_connected):
            cue = Cue(self.world, wire.owner)
            with problems.collect(wire.config.where()):
                _check_filter(wire.config, cue)
            for action, config in wire.deeds:
                with problems.collect(config.where() or wire.config.where("do")):
                    try:
                        if action.check:
                            action.check(cue, config)
                    except MissingComponentError:
                        if is_sound:
                            raise
        self._unchecked, self.world.resource(Expected).is_loading = [], False
        problems.raise_if_any()

    def listen(self) -> None:
        """For what is not an event: starts and presses."""
        if not self._listeners:
            return
        for wire in sorted(self._listeners.pop((START, None), ()), key=lambda wire: wire.order):
            if not wire.heard:
                self._offer(wire, Event(START, wire.owner, {}))
        for name in sorted(self.world.input.command):
            if (channel := (f"press {name}", None)) in self._listeners and self.world.input.pressed(name):
                for wire in sorted(self._listeners[channel], key=lambda wire: wire.order):
                    self._offer(wire, Event(name, wire.owner, {}))

    def count_down(self) -> None:
        if self._waiting:
            self._clock += 1
            due = [entry for entry in self._waiting if entry[0] <= self._clock]
            self._waiting = [entry for entry in self._waiting if entry[0] > self._clock]
            for _, wire, event in due:
                if wire.is_connected:
                    self._act(wire, event)

    def state(self) -> dict[str, Any]:
        return self.saved()

    def saved(self) -> Saved:
        waiting = [
            {"ticks": due - self._clock, "owner": wire.owner, "wire": wire.key, "event": (e.name, e.entity, e.data)}
            for due, wire, e in self._waiting
            if wire.is_connected
        ]
        return {key: value for key, value in (("heard", _heard(self.scene_wires)), ("waiting", waiting)) if value}

    def restore(self, saved: Saved) -> None:
        _restore_heard(self.scene_wires, saved.get("heard", {}))
        for entry in saved.get("waiting", ()):
            owner, (name, entity, data) = entry["owner"], entry["event"]
            wires = self.scene_wires if owner is None else owner[Wiring].wires
            due, event = self._clock + int(entry["ticks"]), Event(name, entity, dict(data))
            self._waiting += [(due, wire, event) for wire in wires if wire.key == entry["wire"]]

    def _read_action(self, written: Any) -> Deed:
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
        return action, config

    def _hear(self, event: Event) -> None:
        channels = (event.name, None), (event.name, event.entity.name if event.entity else "")
        wires = [wire for channel in channels for wire in self._listeners.get(channel, ()) if event.name != START]
        for wire in sorted(wires, key=lambda wire: wire.order):
            if _matches(wire.config, Cue(self.world, wire.owner, event), event):
                self._offer(wire, event)

    def _offer(self, wire: Wire, event: Event) -> None:
        config = wire.config
        if config.once and wire.heard >= config.every:
            return
        wire.heard += 1
        if wire.heard % config.every:
            return
        if ticks := round(config.after * TICKS_PER_SECOND):
            self._waiting.append((self._clock + ticks, wire, event))
        else:
            self._act(wire, event)
        if len(self._waiting) + len(self.world.events.waiting) > MAX_WAITING:
            message = f"wiring has more than the limit of {MAX_WAITING:,} events waiting"
            raise DataError(message, config.where(), "does it emit the event that it listens for?")

    def _act(self, wire: Wire, event: Event) -> None:
        cue = Cue(self.world, wire.owner, event)
        for action, config in wire.deeds:
            with located(config.where()):
                action.run(cue, config)


def _heard(wires: list[Wire]) -> Saved:
    return {wire.key: wire.heard for wire in wires if wire.heard}


def _restore_heard(wires: list[Wire], saved: Saved) -> None:
    for wire in wires:
        wire.heard = int(saved.get(wire.key, 0))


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
