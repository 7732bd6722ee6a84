"""A save laid over a world that its scene has just built."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from engine.core.errors import DataError, Problem, Problems, warn
from engine.ecs.events import Event
from engine.ecs.saving import Saveable
from engine.ecs.transform import Transform, TransformConfig
from engine.ecs.world import Entity
from engine.scene.blueprints import MAX_ENTITIES
from engine.scene.capture import CLOCKS
from engine.scene.expansion import Plan
from engine.scene.host import SceneHost, Spawn, has_plain_fields
from engine.scene.plain import Decoder, known_classes, saved_name
from engine.scene.userdata import UNTOUCHED, read_data

Count = Annotated[int, Field(ge=0, lt=2**53)]
_MISFITS = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


class SavedSpawn(BaseModel):
    name: str
    written: dict[str, Any] | None = Field(None, alias="from")
    at: dict[str, Any] = {}
    order: dict[str, dict[str, int]] = {}


class Save(BaseModel):
    """The outline of a save. Keys that a later release adds are passed over."""

    scene: str | None
    seed: int = 0
    tick: Count
    paused_ticks: Count = 0
    created: Count = 0
    spawned: Count = 0
    paused: bool = False
    carried: dict[str, Any] = {}
    input: dict[str, Any] = {}
    event_counts: dict[str, Count] = {}
    events_waiting: list[Any] = []
    events_latest: list[Any] = []
    deleted: list[str] = []
    doomed: list[str] = []
    spawns: Annotated[list[SavedSpawn], Field(max_length=MAX_ENTITIES)] = []
    entities: dict[str, dict[str, dict[str, Any] | None]] = {}
    resources: dict[str, Any] = {}


def read_save(path: Path) -> Save:
    try:
        return Save.model_validate(read_data(path))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise DataError(f"this is damaged, or not a save: `{place}`: {first['msg'].lower()}", path, UNTOUCHED) from None


class Revival:
    """What no longer fits the scene or the code is left out with a warning; what has left the scene, in silence."""

    def __init__(self, host: SceneHost, save: Save, path: Path) -> None:
        self.host, self.world, self.save, self.path = host, host.world, save, path
        self.decoder = Decoder(self.world, known_classes(host.registry.plugins))

    def run(self) -> None:
        save, world = self.save, self.world
        world.tick, world.paused_ticks = save.tick, save.paused_ticks
        self._delete()
        self._spawn()
        for entity in list(world.entities.values()):
            for key, state in save.entities.get(entity.name, {}).items():
                with self._tolerating(f"`{key.removeprefix('+')}` of `{entity.name}`"):
                    self._restore_component(entity, key, state)
        self._restore_resources()
        with self._tolerating("the events, the input or `carried`"):
            self._restore_rest()
        for name in save.doomed:
            if name in world.names:
                world.delete(world.names[name])
        for clock in CLOCKS:
            setattr(world, clock, max(getattr(save, clock), getattr(world, clock)))
        world.paused, self.host.spawned = save.paused, save.spawned

    def _delete(self) -> None:
        deleted = [self.world.names[name] for name in self.save.deleted if name in self.world.names]
        for entity in deleted:
            for child in list(entity[Transform].children if Transform in entity else ()):
                if "parent" in (self.save.entities.get(child.entity.name, {}).get("transform") or {}):
                    child.attach(None)  # it had moved out by then
            self.world.delete(entity)
        self.world.run_commands()
        for name, changes in self.save.entities.items():
            if name in self.world.names:
                self._remove_components(self.world.names[name], changes)

    def _remove_components(self, entity: Entity, changes: dict[str, Any]) -> None:
        for kind in self.host.built_with.get(entity.id, ()):
            if changes.get(self.host.key_of(kind), {}) is None and kind is not Transform:
                entity.remove(kind)

    def _spawn(self) -> None:
        """As one batch, so that each may name any other."""
        plans: dict[str, tuple[Plan, Spawn | None]] = {}
        for entry in self.save.spawns:
            with self._tolerating(f"the spawned `{entry.name}`"):
                plans |= {plan.name: (plan, spawn) for plan, spawn in self._plans(entry) if plan.name in entry.order}
            if len(plans) + len(self.world.entities) > MAX_ENTITIES:
                raise DataError(f"this save is past the limit of {MAX_ENTITIES:,} entities", self.path)
        orders = (order for entry in self.save.spawns for order in entry.order.items())
        rows = {(name, key): row for name, keys in orders for key, row in keys.items()}
        problems, new = Problems(), [plan for plan, _ in plans.values() if plan.name not in self.world.names]
        for entity in self.host.build(new, problems, rows):
            if spawn := plans[entity.name][1]:
                self.host.spawns[entity.id] = spawn
            self._remove_components(entity, self.save.entities.get(entity.name, {}))
        self._leave_out(problems.found)

    def _leave_out(self, problems: list[Problem]) -> None:
        for problem in problems:
            warn(f"part of a spawned entity was left out: {problem.message}", self.path)

    def _plans(self, entry: SavedSpawn) -> Iterator[tuple[Plan, Spawn | None]]:
        if entry.written is None:
            is_placed = "transform" in entry.order.get(entry.name, {})
            yield Plan(entry.name, {"transform": TransformConfig.parse({})} if is_placed else {}, set()), None
            return
        spawn = Spawn(entry.name, self.host.prefab(None, entry.written), entry.at)
        # Its parent may be gone by now; the saved transform says what it hangs from.
        unhung = replace(spawn, placement={key: value for key, value in entry.at.items() if key != "parent"})
        yield from ((plan, spawn) for plan in self.host.plans(unhung))

    def _restore_component(self, entity: Entity, key: str, state: dict[str, Any] | None) -> None:
        if state is None:
            return
        if key.startswith("+"):
            component = entity.add(self.decoder.make(self.decoder.classes[key[1:]], state["fields"]))
            state = state.get("saved", {})
        else:
            parts = self.world.store.components(entity.id)
            component = next((part for part in parts if self.host.key_of(type(part)) == key), None)
        if isinstance(component, Saveable):
            component.restore(self.decoder.decode(state))
        elif has_plain_fields(component):
            self.decoder.fill(component, state)

    def _restore_resources(self) -> None:
        kinds = self.decoder.classes | {saved_name(kind): kind for kind in self.world.resources}
        for name, state in self.save.resources.items():
            if name in kinds and issubclass(kinds[name], Saveable):
                with self._tolerating(f"`{name}`"):
                    self.world.resource(kinds[name]).restore(self.decoder.decode(state))

    def _restore_rest(self) -> None:
        save, world, decode = self.save, self.world, self.decoder.decode
        world.carried = dict(decode(save.carried))
        world.events.counts = Counter(save.event_counts)
        world.events.waiting = [_event(*decode(event)) for event in save.events_waiting]
        world.events.latest = [_event(*decode(event)) for event in save.events_latest]
        world.input.resume(decode(save.input))

    @contextmanager
    def _tolerating(self, what: str) -> Iterator[None]:
        try:
            yield
        except _MISFITS as error:
            reason = error.problems[0].message if isinstance(error, DataError) else f"{type(error).__name__}: {error}"
            warn(f"{what} no longer fits the game, and was not restored ({reason})", self.path)


def _event(name: Any, entity: Any, data: Any) -> Event:
    return Event(str(name), entity if isinstance(entity, Entity) else None, dict(data))
