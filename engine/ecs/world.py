"""`World` and `Entity`."""

import zlib
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import itemgetter
from time import perf_counter
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
from pydantic_core import CoreSchema, core_schema

from engine.config.schema import Config
from engine.config.values import is_number, read_name, read_number
from engine.core.errors import DataError, Location, unknown
from engine.ecs import tracing
from engine.ecs.dependents import Dependents
from engine.ecs.events import Events, call_all
from engine.ecs.handle import GoneError, Handle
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
        if not tracing.active:
            try:
                return self.world.store.by_entity[self.id][kind]  # type: ignore[no-any-return]
            except KeyError:
                pass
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
        component = self.world.store.get(self.id, kind)
        if tracing.active:
            tracing.active[-1].read.add(self.name)
            tracing.active[-1].found.add(self.id)
            if isinstance(component, Handle):
                tracing.active[-1].use(component)
        return component  # type: ignore[no-any-return]

    def require(self, kind: type[A], key: str) -> A:
        """For builders: a component that the scene must have given this entity, under `key`.

        One of the engine's cannot be removed for as long as what is being built stays on the same entity.
        """
        component = self.get(kind)
        if component is None:
            raise MissingComponentError.on(self, key)
        if self.world.building and self.world.building.id == self.id and isinstance(component, Handle):
            self.world.required.append(kind)
        return component

    def has_tag(self, tag: str) -> bool:
        tracing.note(self.name)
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
            tracing.note(f"{scope}/{name}")
            if found := names.get(f"{scope}/{name}"):
                return found
            scope = scope.rpartition("/")[0]
        tracing.note(name)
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
        world, kind = self.world, type(component)
        world.check_living(self)
        if isinstance(component, Handle):
            if component._gone:
                raise GoneError(f"this {kind.__name__} {component._gone}")
            if component.__dict__.get("entity", self) != self:
                raise ValueError(f"this {kind.__name__} was made for another entity than `{self.name}`")
            component.__dict__["_attached"] = True
        if (present := world.store.get(self.id, kind)) is not component:
            if present is not None:
                self.remove(kind)
            world.store.add(self.id, component)
            world._revise(kind)
        return component

    def remove(self, kind: type) -> None:
        """Raises `ValueError` if another component depends on it."""
        if (component := self.get(kind)) is None:
            return
        users = [(other.name, its) for other, its in self.world.dependents.on(self, kind)]
        if getattr(component, "holds_all", False):
            parts = self.world.store.components(self.id)
            users += [(self.name, type(part)) for part in parts if isinstance(part, Handle) and part is not component]
        if users:
            name, user = users[0]
            raise DataError(
                f"the {kind.__name__} of `{self.name}` cannot go while the {user.__name__} of `{name}` needs it"
            )
        self.world.take_off(self, kind)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        return core_schema.is_instance_schema(cls)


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
        self._time_scale = 1.0
        self.delta_time = TICK_SECONDS
        """The seconds of play that this tick stands for: `TICK_SECONDS` times `time_scale`."""
        self.lost_ticks = 0.0
        """How far `time_scale` has put play behind the ticks."""
        self.store = Store()
        self.events = Events(self)
        self.input = Input()
        self.entities: dict[int, Entity] = {}
        self.names: dict[str, Entity] = {}
        self.created = 0
        """How many entities there have been."""
        self.tags: dict[str, set[int]] = {}
        self.building: Entity | None = None
        """The entity whose builder is running, and to which `find` takes a name to be local."""
        self.required: list[type] = []
        """What that builder has required of it."""
        self.dependents = Dependents()
        self.carried: dict[str, Any] = {}
        """Plain data for a game's own use, which is hashed, saved, and kept through a change of scene."""
        self.revisions: Counter[type] = Counter()
        """For each component type, a number that changes when one is added or removed: a key for caches."""
        self.rewinds = 0
        """How often it was put back to another tick. Revisions go back too, so a cache outside it must heed this."""
        self.resources: dict[type, Any] = {}
        self.resource_trace = tracing.Trace()
        """What resources looked at as they were made, and may have kept."""
        self.settings: dict[type, Config] = {}
        self.stopwatch: Callable[[Phase, object, float], None] | None = None
        """While set, it is told each system's phase, function and seconds."""
        self._commands: deque[Callable[[], object]] = deque()
        self._systems: list[tuple[Phase, System, bool, type | None]] = []
        self._answers: dict[tuple[type, ...], list[Any]] = {}
        """To queries. esper forgets its own at every spawn; these last until one of their types is revised."""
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
        is_resting, self.delta_time = self.paused, TICK_SECONDS * scale
        self.store.check_open()
        self.input.latch()
        for phase, system, in_pause, needs in self._systems:
            if needs and needs not in self.resources:
                continue
            if (is_resting or (not scale and Phase.GRAPH <= phase <= Phase.EFFECTS)) and not in_pause:
                continue
            if stopwatch := self.stopwatch:
                began = perf_counter()
                system(self)
                stopwatch(phase, system, perf_counter() - began)
            else:
                system(self)
        self.tick += 1
        self.paused_ticks += is_resting
        self.lost_ticks += 0.0 if is_resting else 1 - scale

    def add_system(self, phase: Phase, system: System, in_pause: bool = False, needs: type | None = None) -> None:
        self._systems = sorted([*self._systems, (phase, system, in_pause, needs)], key=itemgetter(0))

    def create(self, name: str | None = None) -> Entity:
        """A new entity with no components."""
        name = None if name is None else read_name(name)
        if name in self.names:
            raise DataError(f"there is already an entity named `{name}`")
        if tracing.active:
            tracing.active[-1].turn_opaque()
        number = self.store.create()
        self.created += 1
        while name is None and f"#{self.created}" in self.names:
            self.created += 1
        entity = Entity(self, number, f"#{self.created}" if name is None else name)
        self.entities[number] = self.names[entity.name] = entity
        return entity

    def find(self, name: str, asked_at: Location | None = None) -> Entity:
        if self.building:
            return self.building.find(name, asked_at)
        if tracing.active:
            tracing.note(name)
        if name not in self.names:
            raise unknown("entity", name, self.names, asked_at)
        return self.names[name]

    def check_own(self, entity: Entity) -> None:
        """Ids and rows mean something else in another world."""
        if not isinstance(entity, Entity):
            raise TypeError(f"expected an entity, found {entity!r}")
        if entity.world is not self:
            hint = "a restore or a change of scene makes a new world: look its entities up again"
            raise DataError(f"`{entity.name}` belongs to another world", hint=hint)

    def check_living(self, entity: Entity) -> None:
        self.check_own(entity)
        if not entity.alive:
            raise DataError("this world is closed" if self.store.closed else f"`{entity.name}` was deleted")

    def tagged(self, tag: str) -> list[Entity]:
        """Oldest first."""
        tracing.note(Entity)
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
        if isinstance(parent, Entity):
            self.check_living(parent)
        placement = {"position": position, "rotation": rotation, "scale": scale, "parent": parent}
        given = {key: value for key, value in placement.items() if value is not None}
        return self.host.spawn(self.host.prefab(prefab, components), None if name is None else read_name(name), given)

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
        self.check_own(entity)
        self.later(partial(self.delete_now, entity))

    @property
    def doomed(self) -> list[Entity]:
        """Those that wait to be deleted."""
        return [call.args[0] for call in self._commands if isinstance(call, partial) and call.func == self.delete_now]

    def later(self, command: Callable[[], object]) -> None:
        """Run `command` at the end of the tick, when no system is walking the entities."""
        self._commands.append(command)

    def run_commands(self) -> None:
        if commands := self._commands:
            call_all(iter(lambda: commands.popleft() if commands else None, None))

    @overload
    def query(self, a: type[A], /) -> list[tuple[Entity, A]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /) -> list[tuple[Entity, A, B]]: ...
    @overload
    def query(self, a: type[A], b: type[B], c: type[C], /) -> list[tuple[Entity, A, B, C]]: ...
    def query(self, *kinds: type) -> list[Any]:
        """Each entity that has all of `kinds`, oldest first, followed by those components."""
        if tracing.active:
            tracing.active[-1].read.update(kinds)
        if (answer := self._answers.get(kinds)) is None or not self.store.by_entity:
            found = sorted(self.store.query(kinds))
            answer = self._answers[kinds] = [(self.entities[number], *parts) for number, parts in found]
        return answer.copy()

    def _revise(self, kind: type) -> None:
        """A component of that type has come or gone."""
        self.revisions[kind] += 1
        for kinds in [kinds for kinds in self._answers if kind in kinds]:
            del self._answers[kinds]

    def resource(self, kind: Callable[["World"], A]) -> A:
        """The world's one instance of a class, made as `kind(world)` on first use.

        It is saved and hashed if it is a `Resource`, or has `saved` and `restore` methods.
        """
        key: Any = kind
        if tracing.active and not is_built_in(key):
            tracing.active[-1].turn_opaque()
        if (resource := self.resources.get(key)) is None:
            with tracing.traced(self.resource_trace):
                resource = self.resources[key] = kind(self)
        return resource

    def setting(self, kind: type[Setting]) -> Setting:
        """A top-level section of the scene, at its defaults if the scene has none."""
        tracing.note(kind)
        if kind not in self.settings:
            self.settings[kind] = kind.parse({})
        return self.settings[kind]  # type: ignore[return-value]

    def random(self, purpose: str) -> np.random.Generator:
        """A new generator that depends on the world's seed and on `purpose` alone."""
        return np.random.default_rng([self.seed % 2**64, zlib.crc32(purpose.encode())])

    def close(self) -> None:
        if not self.store.closed:
            for number in self.entities:
                for component in self.store.components(number):
                    if isinstance(component, Handle):
                        component._retire("belongs to a world that is closed: after a restore, look it up again")
            self.entities, self._answers = {}, {}
        self.store.close()

    def delete_now(self, entity: Entity) -> None:
        """Not for systems, since another may be holding the entity. Its children go at the end of the tick."""
        self.check_own(entity)
        if entity.alive:
            for component in reversed(self.store.components(entity.id)):
                self.take_off(entity, type(component), f"was removed when `{entity.name}` was deleted")
            self.store.delete(entity.id)
            del self.entities[entity.id], self.names[entity.name]

    def take_off(self, entity: Entity, kind: type, why: str = "was removed from its entity") -> None:
        """Remove a component, after all that depend on it."""
        for other, its in self.dependents.on(entity, kind):
            self.take_off(other, its)
        if (component := self.store.remove(entity.id, kind)) is not None:
            self._revise(kind)
            self.dependents.forget(entity, kind)
            if detach := getattr(component, "detach", None):
                detach()
            if isinstance(component, Handle):
                component._retire(why)


def is_built_in(kind: Any) -> bool:
    return str(getattr(kind, "__module__", "")).startswith("engine.")


def deliver_events(world: World) -> None:
    world.events.deliver()
