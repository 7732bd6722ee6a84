"""A snapshot laid over a world."""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.core.errors import DataError, Problem, Problems, warn
from engine.ecs.events import Event
from engine.ecs.saving import Saveable
from engine.ecs.transform import Transform, TransformConfig
from engine.ecs.world import Entity
from engine.scene.blueprints import MAX_ENTITIES
from engine.scene.encoding import Decoder
from engine.scene.expansion import Plan
from engine.scene.host import SceneHost, Spawn
from engine.scene.saves import Save, SavedSpawn

_MISFITS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


class Restore:
    """What no longer fits the scene or the code is left out with a warning; what has left the scene, in silence."""

    def __init__(self, host: SceneHost, save: Save, path: Path) -> None:
        self.host, self.world, self.ledger, self.save, self.path = host, host.world, host.ledger, save, path
        self.decode = Decoder(host.ledger)

    def run(self) -> None:
        """Over a world that its scene has just built."""
        save, world = self.save, self.world
        world.tick, world.paused_ticks, world.lost_ticks = save.tick, save.paused_ticks, save.lost_ticks
        self._delete()
        self._spawn()
        for entity in list(world.entities.values()):
            self.entity(entity, self.state_of(entity))
        self.rest()
        for name in save.doomed:
            if name in world.names:
                world.delete(world.names[name])
        world.created, self.host.spawned = max(save.created, world.created), save.spawned

    def state_of(self, entity: Entity) -> dict[str, Any]:
        return self.save.entities.get(entity.name, {})

    def entity(self, entity: Entity, changes: dict[str, Any]) -> None:
        for key, state in changes.items():
            with self._tolerating(f"`{key.removeprefix('+')}` of `{entity.name}`"):
                self._component(entity, key, state)

    def rest(self) -> None:
        """The resources, and all that belongs to no entity."""
        save, world = self.save, self.world
        present = {self.ledger.classes.name(kind): kind for kind in world.resources if hasattr(kind, "restore")}
        for name, state in save.resources.items():
            kind = present.get(name) or self.ledger.classes.find(name)
            if kind and issubclass(kind, Saveable):
                with self._tolerating(f"`{name.removeprefix('engine.')}`"):
                    resource = world.resource(kind)
                    resource.restore(self.decode(state, getattr(resource, "__dict__", None)))
        with self._tolerating("`carried`"):
            world.carried = dict(self.decode(save.carried, world.carried))
        with self._tolerating("the events or the input"):
            world.events.counts = Counter(save.event_counts)
            world.events.waiting = [self._event(*self.decode(event)) for event in save.events_waiting]
            world.events.latest = [self._event(*self.decode(event)) for event in save.events_latest]
            world.input.resume(self.decode(save.input))
        world.paused, world.time_scale = save.paused, save.time_scale

    def leave_out(self, problems: list[Problem]) -> None:
        for problem in problems:
            warn(f"part of a spawned entity was left out: {problem.message}", self.path)

    def _delete(self) -> None:
        deleted = [self.world.names[name] for name in self.save.deleted if name in self.world.names]
        for entity in deleted:
            for child in list(entity[Transform].children if Transform in entity else ()):
                moved = self.save.entities.get(child.entity.name, {}).get("transform")
                if isinstance(moved, dict) and "parent" in moved:
                    child.attach(None)  # it had moved out by then
            self.world.delete(entity)
        self.world.run_commands()

    def _spawn(self) -> None:
        """As one batch, so that each may name any other."""
        plans: dict[str, tuple[Plan, Spawn | None]] = {}
        for entry in self.save.spawns:
            with self._tolerating(f"the spawned `{entry.name}`"):
                plans |= {plan.name: (plan, spawn) for plan, spawn in self._plans(entry) if plan.name in entry.order}
            if len(plans) + len(self.world.entities) > MAX_ENTITIES:
                raise DataError(f"this save is past the limit of {MAX_ENTITIES:,} entities", self.path)
        for name, changes in self.save.entities.items():  # so that the rows of what play removed are free again
            if name in self.world.names:
                self.entity(self.world.names[name], {key: None for key, state in changes.items() if state is None})
        orders = (order for entry in self.save.spawns for order in entry.order.items())
        rows = {(name, key): row for name, keys in orders for key, row in keys.items()}
        problems, new = Problems(), [plan for plan, _ in plans.values() if plan.name not in self.world.names]
        for entity in self.host.build(new, problems, rows):
            if spawn := plans[entity.name][1]:
                self.ledger.built[entity.id].spawn = spawn
            else:
                del self.ledger.built[entity.id]
        self.leave_out(problems.found)

    def _plans(self, entry: SavedSpawn) -> Iterator[tuple[Plan, Spawn | None]]:
        if entry.written is None:
            is_placed = "transform" in entry.order.get(entry.name, {})
            yield Plan(entry.name, {"transform": TransformConfig.parse({})} if is_placed else {}, set()), None
            return
        spawn = Spawn(entry.name, self.host.prefab(None, entry.written), entry.at)
        yield from ((plan, spawn) for plan in self.host.plans(spawn.unhung()))

    def _component(self, entity: Entity, key: str, state: Any) -> None:
        if key.startswith("+"):
            component = entity.add(self.decode.make(self.ledger.classes[key[1:]], state["fields"]))
            state = state.get("saved", {}) if isinstance(component, Saveable) else {}
        else:
            component = self.ledger.component(entity, key)
        if component is None:
            return
        if state is None:
            if not isinstance(component, Transform):
                self.world.take_off(entity, type(component))
        elif isinstance(component, Saveable):
            component.restore(self.decode(state, getattr(component, "__dict__", None)))
        elif dataclasses.is_dataclass(component):
            for name in (field.name for field in dataclasses.fields(component) if field.name in state):
                with self._tolerating(f"`{key}.{name}` of `{entity.name}`"):
                    object.__setattr__(component, name, self.decode(state[name], getattr(component, name, None)))

    def _event(self, name: Any, entity: Any, data: Any) -> Event:
        return Event(str(name), entity if isinstance(entity, Entity) else None, dict(data), self.world)

    @contextmanager
    def _tolerating(self, what: str) -> Iterator[None]:
        try:
            yield
        except _MISFITS as error:
            reason = error.problems[0].message if isinstance(error, DataError) else f"{type(error).__name__}: {error}"
            warn(f"{what} no longer fits the game, and was not restored ({reason})", self.path)
