"""A reload in place: only the entities that an edit reaches are touched, so that its cost follows the edit."""

import warnings
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from engine.config.edits import edited_keys, is_same
from engine.config.schema import Config
from engine.core.errors import DataWarning, Problems
from engine.ecs.component import Component, Declared
from engine.ecs.fields import Field, Role
from engine.ecs.rows import RowHandle
from engine.ecs.tracing import Trace
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, is_built_in
from engine.scene.builder import Builder
from engine.scene.built import Built
from engine.scene.carryover import announce_edits, announce_settings, carry_settings
from engine.scene.difference import Difference, TooWideError
from engine.scene.encoding import Decoder
from engine.scene.expansion import Plan
from engine.scene.history import History
from engine.scene.host import SceneHost
from engine.scene.restore import Restore
from engine.scene.saves import Save
from engine.scene.snapshot import Snapshot, edited_fields


class Patch:
    """If `run` raises, it has put everything back as it was."""

    def __init__(self, host: SceneHost, difference: Difference) -> None:
        self.host, self.world, self.ledger, self.difference = host, host.world, host.ledger, difference
        self.snapshot, self.history = Snapshot(host.ledger), History(host.world.tick, host.history)
        self._before: dict[Entity, tuple[Built, dict[str, Any]]] = {}
        """Each entity that is touched: what it was built from, and its whole state."""
        self._reconfigured: list[tuple[Component, Config, set[str]]] = []
        self._rebuilt: list[Entity] = []
        self._added: list[Entity] = []
        self._rest: Save | None = None
        self._spares: dict[tuple[str, str], Component] = {}
        self._rows: dict[tuple[str, str], int] = {}
        self._settings, self._first_settings = dict(host.world.settings), host.first_settings

    def run(self) -> None:
        try:
            self._apply()
        except Exception:
            with warnings.catch_warnings(action="ignore", category=DataWarning):
                self._undo()
            raise
        self._commit()

    def _apply(self) -> None:
        difference, fields = self.difference, set[Hashable]()
        refused = [entity for entity, plan in difference.changed.items() if not self._reconfigure(entity, plan, fields)]
        rebuilt = difference.reach(refused, fields)
        for entity in (*rebuilt, *difference.removed):
            self._note(entity)
        if rebuilt or difference.reshapes:
            rest = self.snapshot.clocks() | {"resources": self.snapshot.resources(built_in_only=True)}
            self._rest, self._rebuilt = Save.model_validate(rest), rebuilt
            for entity in difference.removed:  # out of sight, until it is sure that nothing misses them
                del self.world.names[entity.name]
            sections = self.host.registry.sections
            self.host.first_settings = self._first_settings | {
                sections[k].schema: v for k, v in difference.settings.items()
            }
            for key, settings in difference.settings.items():
                if apply := sections[key].apply:
                    apply(self.world, settings)
            plans = [difference.changed.get(entity) or self._plan(entity) for entity in rebuilt]
            with self.host.reading(difference.blueprints):
                self._rebuild([*plans, *difference.added])
        kept = [entity for entity in (*self._before, *self._added) if entity.name in self.world.names]
        self._lay_over({entity: self.history.recall(self.ledger, entity) for entity in kept})

    def _undo(self) -> None:
        self.world.names |= {entity.name: entity for entity in self.difference.removed}
        self.host.first_settings = self._first_settings
        for entity in self._added:
            self._take_down(entity)
            self.world.delete_now(entity)
            del self.ledger.built[entity.id]
        for component, config, keys in reversed(self._reconfigured):
            if component.entity not in self._rebuilt:
                component.reconfigure(config, keys)
        if self._rest:
            self._rebuild([Plan(entity.name, self._before[entity][0].configs, set()) for entity in self._rebuilt], True)
        for entity, (built, _) in self._before.items():
            self.ledger.built[entity.id] = replace(built, trace=self.ledger.built[entity.id].trace)
        self._lay_over({entity: state for entity, (_, state) in self._before.items()})

    def _commit(self) -> None:
        host, difference = self.host, self.difference
        for entity in difference.removed:
            self.world.names[entity.name] = entity
            self._take_down(entity)
            self.world.delete_now(entity)
            del self.ledger.built[entity.id]
        for number, built in self.ledger.built.items() if difference.deleted else ():
            if plan := difference.deleted.get(built):
                self.ledger.built[number] = replace(built, configs=plan.components)
        for recipe, blueprint in difference.recipes.items():
            recipe.blueprint = blueprint
        host.history, host.scene.settings = self.history, host.scene.settings | difference.settings
        host.adopt(difference.blueprints, difference.planned or {}, difference.written, difference.files)
        announce_edits(host, {entity: self._before[entity][0].configs for entity in self._rebuilt})
        announce_edits(host, {entity: {} for entity in self._added})
        if difference.settings:
            announce_settings(host, self._first_settings)

    def _note(self, entity: Entity) -> None:
        if entity not in self._before:
            built = self.ledger.built[entity.id]
            with warnings.catch_warnings(action="ignore", category=DataWarning):  # what play added stays where it is
                changes, whole = (_built_only(self.snapshot.changes(entity, whole)) for whole in (False, True))
            self._before[entity] = built, whole
            self.history.note(self.ledger, entity, changes)
            self.ledger.built[entity.id] = replace(built, configs=dict(built.configs), baselines=dict(built.baselines))

    def _plan(self, entity: Entity) -> Plan:
        return Plan(entity.name, self.ledger.built[entity.id].configs, set())

    def _reconfigure(self, entity: Entity, plan: Plan, fields: set[Hashable]) -> bool:
        """Offer each edit to its component. Adds the fields that this changes to `fields`."""
        self._note(entity)
        built = self.ledger.built[entity.id]
        if built.configs.keys() != plan.components.keys():
            return False
        for key, old in list(built.configs.items()):
            if is_same(old, new := plan.components[key]):
                continue
            if not isinstance(component := self.ledger.component(entity, key), Component):
                return False
            keys, before = edited_keys(old, new), self.snapshot.baseline(component)
            if not component.reconfigure(new, keys):
                return False
            self._reconfigured.append((component, old, keys))
            after = self.snapshot.baseline(component)
            keys = keys | edited_fields(before, after)
            built.baselines[type(component)] = built.baselines[type(component)] | {k: after[k] for k in keys & {*after}}
            built.configs[key] = new
            fields.update((entity.name, each) for each in keys)
        return True

    def _rebuild(self, plans: list[Plan], is_undoing: bool = False) -> None:
        """Builders see the others as they were before play, just as when the scene loads."""
        world, problems, rewind = self.world, Problems(), _Rewind(self.host, {plan.name for plan in plans})
        for entity in reversed(self._rebuilt):
            self._take_down(entity)
        world.settings = world.settings | self.host.first_settings
        builder = Builder(world, self.ledger, self.host.registry, problems, self._rows)
        builder.spares, builder.existing = self._spares, {entity.name: entity for entity in self._rebuilt}
        builder.new_trace = lambda: Trace(on_use=rewind.take_back, on_opaque=None if is_undoing else _give_up)
        try:
            self.host.run_builder(builder, plans)
            for finish in filter(is_built_in, self.host.registry.finishers):
                with problems.collect():
                    finish(world, not problems.found)
            if not is_undoing:
                problems.raise_if_any()
        finally:
            self._added = [entity for entity in builder.entities if entity.name not in builder.existing]
            self.host.record_baselines(builder.entities)
            for entity in builder.entities:
                trace = self.ledger.built[entity.id].trace
                trace.on_use = trace.on_opaque = None
            rewind.put_forward()
            carry_settings(self.host, self._first_settings, self._settings)

    def _take_down(self, entity: Entity) -> None:
        """All that was built for it but its transform, to which other rows link."""
        built, events = self.ledger.built[entity.id], self.world.events
        for kind in reversed(built.baselines):
            if kind is not Transform and (component := entity.get(kind)) is not None:
                place = entity.name, self.ledger.key_of(kind)
                self._rows |= {place: component.row} if isinstance(component, RowHandle) else {}
                self._spares |= {place: component} if isinstance(component, Component) else {}
                self.world.take_off(entity, kind)
        for name, handler in built.trace.handlers:
            if not is_built_in(getattr(handler, "func", handler)) and events.handles(name, handler):
                events.off(name, handler)

    def _lay_over(self, states: dict[Entity, dict[str, Any]]) -> None:
        restore = Restore(self.host, self._rest or Save(tick=0), self.host.scene.path or Path("<scene>"))
        for entity, changes in states.items():
            restore.entity(entity, changes)
        if self._rest:
            carried, self._rest.carried = self.world.carried, self._rest.carried
            restore.rest()
            kept, self.world.carried = self.world.carried, carried  # code may hold that very dict
            carried.clear()
            carried.update(kept)


class _Rewind:
    """Puts the fields of whatever a builder looks at back to their baseline, for a while."""

    def __init__(self, host: SceneHost, rebuilt: set[str]) -> None:
        self._ledger, self._rebuilt = host.ledger, rebuilt
        self._snapshot, self._decode = Snapshot(host.ledger), Decoder(host.ledger)
        self._played: dict[Component, dict[Field, Any]] = {}

    def take_back(self, component: Any) -> None:
        if not isinstance(component, Component) or component in self._played or component.entity.name in self._rebuilt:
            return
        built = self._ledger.built.get(component.entity.id)
        if (baseline := built.baselines.get(type(component)) if built else None) is None:
            return
        now, changed = Declared._values(component), edited_fields(baseline, self._snapshot.baseline(component))
        fields = [field for key in changed if _can_rewind(field := component.fields[key])]
        self._played[component] = {field: _copy(now[field.key]) for field in fields}
        for field in fields:
            field.store(component, self._decode(baseline[field.key]))
        if isinstance(component, Transform):
            self.take_back(component.parent)

    def put_forward(self) -> None:
        for component, played in self._played.items():
            baselines, now = self._ledger.built[component.entity.id].baselines, self._snapshot.baseline(component)
            baselines[type(component)] = baselines[type(component)] | {
                k: now[k] for k in now if _can_rewind(component.fields[k])
            }
            component._write(played)


def _can_rewind(field: Field) -> bool:
    return field.role is Role.SETTING or (field.in_row and field.role is Role.STATE)


def _copy(value: Any) -> Any:
    return value.copy() if hasattr(value, "dtype") else value


def _built_only(changes: dict[str, Any]) -> dict[str, Any]:
    return {key: state for key, state in changes.items() if not key.startswith("+")}


def _give_up() -> NoReturn:
    raise TooWideError
