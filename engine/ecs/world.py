"""`World` and `Entity`."""

import zlib
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from time import perf_counter
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np

from engine.config.schema import Config
from engine.config.values import is_number, read_number
from engine.core.errors import DataError, Location, unknown
from engine.ecs.events import Events
from engine.ecs.host import FileName, Host
from engine.ecs.input import Input
from engine.ecs.phases import TICK_SECONDS, Phase
from engine.ecs.store import Store

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")
Setting = TypeVar("Setting", bound=Config)
System: TypeAlias = Callable[["World"], None]

MIN_TIME_SCALE, MAX_TIME_SCALE = 0.001, 10.0
"""Below the least, time stands still: speeds worked out over so short a tick would be mostly rounding."""


class MissingComponentError(DataError):
    """The loader keeps quiet about one of these if it has already said why the component could not be built."""

    entity = key = ""

    @classmethod
    def on(cls, entity: "Entity", key: str) -> "MissingComponentError":
        error = cls(f"`{entity.name}` needs the `{key}` component for this", hint=f"add `{key}:` to `{entity.name}`")
        error.entity, error.key = entity.name, key
        return error


@dataclass(frozen=True, slots=True)
class Entity:
    """A handle on one entity: `entity[Transform]`, `Transform in entity`.

    Any object can be a component. If it has a `detach()` method, that is called when it leaves the entity.
    """

    world: "World" = field(repr=False)
    id: int
    name: str
    owner: object = field(default=None, compare=False, repr=False)
    """Whatever would close the world if it were collected; holding the handle keeps it open."""

    def __getitem__(self, kind: type[A]) -> A:
        component = self.get(kind)
        if component is None:
            raise KeyError(f"`{self.name}` has no {kind.__name__}" if self.alive else f"`{self.name}` was deleted")
        return component

    def __contains__(self, kind: type) -> bool:
        return self.get(kind) is not None

    @property
    def alive(self) -> bool:
        return self.id in self.world.entities

    def get(self, kind: type[A]) -> A | None:
        return self.world.store.get(self.id, kind)  # type: ignore[no-any-return]

    def require(self, kind: type[A], key: str) -> A:
        """For builders: a component that the scene must have given this entity, under `key`."""
        component = self.get(kind)
        if component is None:
            raise MissingComponentError.on(self, key)
        return component

    def has_tag(self, tag: str) -> bool:
        return self.id in self.world.tags.get(tag, ())

    def near(self, name: str) -> "Entity | None":
        """The entity that `name` means to this one: a child, a sibling, and so on up to the scene's own names.

        `self` is this entity, and to a child, `parent` is the one that it was written under.
        """
        names, scope = self.world.names, self.name
        if name == "self":
            return names.get(scope)
        if name == "parent" and (owner := names.get(scope.rpartition("/")[0])):
            return owner
        while scope:
            if found := names.get(f"{scope}/{name}"):
                return found
            scope = scope.rpartition("/")[0]
        return names.get(name)

    def find(self, name: str, asked_at: Location | None = None) -> "Entity":
        """As `near`, but raises `DataError` if there is none."""
        if found := self.near(name):
            return found
        family = f"{self.name.partition('/')[0]}/"
        local = (other.rpartition("/")[2] for other in self.world.names if other.startswith(family))
        raise unknown("entity", name, chain(local, self.world.names), asked_at)

    def add(self, component: A) -> A:
        """Attach `component`, in place of any other of its type."""
        self.remove(type(component))
        self.world.store.add(self.id, component)
        self.world.revisions[type(component)] += 1
        return component

    def remove(self, kind: type) -> None:
        if (component := self.world.store.remove(self.id, kind)) is not None:
            self.world.revisions[kind] += 1
            if detach := getattr(component, "detach", None):
                detach()


class World:
    """Entities, the systems that run over them, and what those share."""

    host: Host
    """Set by whatever loaded the scene."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self.tick = 0
        """Ticks completed, paused or not."""
        self.paused = False
        """While true, a tick runs only input, events, commands and the systems that asked to run `in_pause`.

        A change takes effect at the next tick, so that no tick is half run.
        """
        self.paused_ticks = 0
        self._resting = False
        self._time_scale = 1.0
        self.delta_time = TICK_SECONDS
        """The seconds of play that this tick stands for: `TICK_SECONDS` times `time_scale`."""
        self.lost_ticks = 0.0
        """How far `time_scale` has put play behind the ticks."""
        self.store = Store()
        self.events = Events()
        self.input = Input()
        self.entities: dict[int, Entity] = {}
        self.names: dict[str, Entity] = {}
        self.created = 0
        """How many entities there have been."""
        self.tags: dict[str, set[int]] = {}
        self.building: Entity | None = None
        """The entity whose builder is running, and to which `find` takes a name to be local."""
        self.carried: dict[str, Any] = {}
        """Plain data for a game's own use, which is hashed, saved, and kept through a change of scene."""
        self.revisions: Counter[type] = Counter()
        """For each component type, a number that changes when one is added or removed: a key for caches."""
        self.resources: dict[type, Any] = {}
        self.settings: dict[type, Config] = {}
        self.stopwatch: Callable[[Phase, object, float], None] | None = None
        """While set, it is told each system's phase, function and seconds."""
        self._commands: deque[Callable[[], object]] = deque()
        self.store.schedule(self.input.latch, Phase.INPUT)
        self.add_system(Phase.EVENTS, deliver_events, in_pause=True)
        self.add_system(Phase.COMMANDS, World.run_commands, in_pause=True)

    @property
    def time(self) -> float:
        """Seconds of play, which stand still during a pause, and pass at `time_scale`."""
        return (self.tick - self.paused_ticks - self.lost_ticks) * TICK_SECONDS

    @property
    def time_scale(self) -> float:
        """How fast play passes, from the next tick: 0.1 is slow motion, and at 0 game code runs but nothing moves."""
        return self._time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if not (is_number(scale) and 0 <= read_number(scale) <= MAX_TIME_SCALE):
            raise DataError(f"time_scale goes from 0 to {MAX_TIME_SCALE:g}, not {scale!r}")
        self._time_scale = read_number(scale)

    def step(self) -> None:
        scale = self._time_scale if self._time_scale >= MIN_TIME_SCALE else 0.0
        self._resting, self.delta_time = self.paused, TICK_SECONDS * scale
        self.store.process()
        self.tick += 1
        self.paused_ticks += self._resting
        self.lost_ticks += 0.0 if self._resting else 1 - scale

    def add_system(self, phase: Phase, system: System, in_pause: bool = False) -> None:
        needs_time = Phase.GRAPH <= phase <= Phase.EFFECTS

        def run() -> None:
            if not in_pause and (self._resting or (needs_time and not self.delta_time)):
                return
            if stopwatch := self.stopwatch:
                began = perf_counter()
                system(self)
                stopwatch(phase, system, perf_counter() - began)
            else:
                system(self)

        self.store.schedule(run, phase)

    def create(self, name: str | None = None) -> Entity:
        """A new entity with no components."""
        if name in self.names:
            raise DataError(f"there is already an entity named `{name}`")
        number = self.store.create()
        self.created += 1
        entity = Entity(self, number, f"#{self.created}" if name is None else name)
        self.entities[number] = self.names[entity.name] = entity
        return entity

    def find(self, name: str, asked_at: Location | None = None) -> Entity:
        if self.building:
            return self.building.find(name, asked_at)
        if name not in self.names:
            raise unknown("entity", name, self.names, asked_at)
        return self.names[name]

    def tagged(self, tag: str) -> list[Entity]:
        """Oldest first."""
        return [self.entities[number] for number in sorted(self.tags.get(tag, ()))]

    def spawn(
        self,
        prefab: FileName | None = None,
        name: str | None = None,
        *,
        position: Any = None,
        rotation: Any = None,
        scale: Any = None,
        parent: Entity | str | None = None,
        **components: Any,
    ) -> Entity:
        """Build a prefab now, by its name in the scene or its path from the scene's folder.

        `components` are written as in YAML, and laid over the prefab's. Each distinct set of them is parsed once.
        """
        placement = {"position": position, "rotation": rotation, "scale": scale, "parent": parent}
        given = {key: value for key, value in placement.items() if value is not None}
        return self.host.spawn(self.host.prefab(prefab, components), name, given)

    def change_scene(self, path: FileName) -> None:
        """Once this tick is over, replace the world with that of another scene, named from this one's folder."""
        self.host.ask("change_scene", path)

    def save(self, slot: str) -> None:
        """Once this tick is over, save the game. If that fails, the event `save_failed` follows with a `message`."""
        self.host.ask("save", slot)

    def has_save(self, slot: str) -> bool:
        return self.host.has_save(slot)

    def restore(self, slot: str) -> None:
        """Once this tick is over, go back to a save. If that fails, `restore_failed` follows with a `message`."""
        self.host.ask("restore", slot)

    def delete(self, entity: Entity) -> None:
        """Delete `entity` and its children at the end of the tick. Asking twice does no harm."""
        self.later(partial(self.delete_now, entity))

    @property
    def doomed(self) -> list[Entity]:
        """Those that wait to be deleted."""
        return [call.args[0] for call in self._commands if isinstance(call, partial) and call.func == self.delete_now]

    def later(self, command: Callable[[], object]) -> None:
        """Run `command` at the end of the tick, when no system is walking the entities."""
        self._commands.append(command)

    def run_commands(self) -> None:
        while self._commands:
            self._commands.popleft()()

    @overload
    def query(self, a: type[A], /) -> list[tuple[Entity, A]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /) -> list[tuple[Entity, A, B]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], /) -> list[tuple[Entity, A, B, C]]: ...
    def query(self, *kinds: type) -> list[Any]:
        """Each entity that has all of `kinds`, oldest first, followed by those components."""
        return [(self.entities[number], *found) for number, found in sorted(self.store.query(kinds))]

    def resource(self, kind: Callable[["World"], A]) -> A:
        """The world's one instance of a class, made as `kind(world)` on first use.

        If it has a `state()` method that returns a dict of arrays and plain values, that joins the state hash.
        """
        key: Any = kind
        if key not in self.resources:
            self.resources[key] = kind(self)
        return self.resources[key]  # type: ignore[no-any-return]

    def setting(self, kind: type[Setting]) -> Setting:
        """A top-level section of the scene, at its defaults if the scene has none."""
        if kind not in self.settings:
            self.settings[kind] = kind.parse({})
        return self.settings[kind]  # type: ignore[return-value]

    def random(self, purpose: str) -> np.random.Generator:
        """A new generator that depends on the world's seed and on `purpose` alone."""
        return np.random.default_rng([self.seed % 2**64, zlib.crc32(purpose.encode())])

    def close(self) -> None:
        self.store.close()

    def delete_now(self, entity: Entity) -> None:
        """Not for systems, since another may be holding the entity. Its children go at the end of the tick."""
        if entity.alive:
            for component in reversed(self.store.components(entity.id)):
                entity.remove(type(component))
            self.store.delete(entity.id)
            del self.entities[entity.id], self.names[entity.name]


def deliver_events(world: World) -> None:
    world.events.deliver()
