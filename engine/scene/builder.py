"""Plans to entities. One fault gives one message, and does not hide the faults that have nothing to do with it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from engine.config.schema import Config
from engine.core.errors import DataError, Problems
from engine.ecs import tracing
from engine.ecs.component import Component
from engine.ecs.plugins import BuildStep, Registry
from engine.ecs.rows import NO_ROW, RowHandle, preferring_row
from engine.ecs.saving import is_frozen
from engine.ecs.tracing import Trace
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, MissingComponentError, World, is_built_in
from engine.scene.built import Built, Ledger
from engine.scene.expansion import Plan


class Builder:
    """Builds one batch: each step of the registry runs for every entity of it before the next step starts."""

    def __init__(
        self,
        world: World,
        ledger: Ledger,
        registry: Registry,
        problems: Problems,
        rows: Mapping[tuple[str, str], int] | None = None,
    ) -> None:
        self.world, self.ledger, self.registry, self.problems = world, ledger, registry, problems
        self.entities: list[Entity] = []
        self.existing: Mapping[str, Entity] = {}
        """Those that a reload has taken down, to be built again."""
        self.spares: Mapping[tuple[str, str], Component] = {}
        """Their old components, by name and key. These are used again, so that code which holds one keeps working."""
        self.new_trace: Callable[[], Trace] = Trace
        self._rows = rows or {}
        self._failed: dict[str, set[str]] = {}
        self._by_key: dict[str, list[tuple[Entity, Config, Plan]]] = {}

    def build(self, plans: Iterable[Plan], is_original: bool) -> None:
        for plan in plans:
            self._create(plan, is_original)
        for step in self.registry.build_steps:
            if self._failed and any(self.registry.foundations & keys for keys in self._failed.values()):
                return
            for entity, config, plan in self._by_key.get(step.key, ()):
                if step.key not in self._failed.get(entity.name, ()) or Transform not in entity:
                    with self.problems.collect():  # which stops suggesting names after many problems
                        self._run(step, entity, config, plan)
        for finish in () if self.problems.found or self.world.building else self.registry.after_builds:
            with self.problems.collect():
                finish(self.world)

    def _create(self, plan: Plan, is_original: bool) -> None:
        try:
            entity = self.existing.get(plan.name) or self.world.create(plan.name)
        except DataError as error:
            with self.problems.collect(plan.written_at):
                raise error
            return
        self.entities.append(entity)
        built = self.ledger.built.get(entity.id) or Built(plan.name, {}, is_original=is_original)
        self.ledger.built[entity.id] = replace(built, configs=plan.components, trace=self.new_trace(), baselines={})
        if plan.failed:
            self._failed[entity.name] = set(plan.failed)
        for key, config in plan.components.items():
            self._by_key.setdefault(key, []).append((entity, config, plan))

    def _run(self, step: BuildStep, entity: Entity, config: Config, plan: Plan) -> None:
        world, built = self.world, self.ledger.built[entity.id]
        outer, (world.building, world.required) = (world.building, world.required), (entity, [])
        present = len(world.store.components(entity.id))
        tracing.active.append(built.trace)
        try:
            if (component := self._make(step, entity, config)) is not None:
                self.ledger.keys.setdefault(type(entity.add(component)), step.key)
                for kind in () if is_frozen(component) and is_built_in(type(component)) else world.required:
                    world.dependents.add(entity, kind, entity, type(component))
        except DataError as error:
            follows = isinstance(error, MissingComponentError) and error.key in self._failed.get(error.entity, ())
            self._failed.setdefault(entity.name, set()).add(step.key)
            if not follows:
                with self.problems.collect(config.where() or plan.written_at):
                    raise
        except KeyError:
            if not self._failed:
                raise
            self._failed.setdefault(entity.name, set()).add(step.key)  # it counted on a component that had failed
        finally:
            tracing.active.pop()
            world.building, world.required = outer
            parts = world.store.components(entity.id) if entity.alive else ()
            built.baselines.update(
                {type(part): {} for part in (*parts[:1], *parts[present:])}
            )  # the first is its transform

    def _make(self, step: BuildStep, entity: Entity, config: Config) -> object:
        if (row := self._rows.get((entity.name, step.key))) is None:
            return self._construct(step, entity, config)
        with preferring_row(row):
            return self._construct(step, entity, config)

    def _construct(self, step: BuildStep, entity: Entity, config: Config) -> object:
        kind: Any = step.build
        if not (isinstance(kind, type) and issubclass(kind, Component)):
            return kind(entity, config)
        component = self.spares.get((entity.name, step.key))
        if component is None or not isinstance(component, kind):
            component = kind.__new__(kind)
        component._revive()
        try:
            type(component).__init__(component, entity, config)
        except Exception:
            if isinstance(component, RowHandle) and vars(component).get("row", NO_ROW) != NO_ROW:
                RowHandle.detach(component)
            raise
        return component
