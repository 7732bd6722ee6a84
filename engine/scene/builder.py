"""Plans to entities. One fault gives one message, and does not hide the faults that have nothing to do with it."""

from collections.abc import Iterable, Mapping

from engine.config.schema import Config
from engine.core.errors import DataError, Problems
from engine.ecs.plugins import BuildStep, Registry
from engine.ecs.rows import preferring_row
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, MissingComponentError, World
from engine.scene.expansion import Plan

FOUNDATIONS = {"terrain"}
"""So much stands on these that nothing more is built once one has failed."""


class Builder:
    """Builds one batch: each step of the registry runs for every entity of it before the next step starts."""

    def __init__(
        self,
        world: World,
        registry: Registry,
        problems: Problems,
        keys: dict[type, str],
        rows: Mapping[tuple[str, str], int] | None = None,
    ) -> None:
        self.world, self.registry, self.problems = world, registry, problems
        self.entities: list[Entity] = []
        self.keys = keys
        """The key that each type of component was built from. It adds to them."""
        self._rows = rows or {}
        self._failed: dict[str, set[str]] = {}
        self._by_key: dict[str, list[tuple[Entity, Config, Plan]]] = {}

    def build(self, plans: Iterable[Plan]) -> None:
        for plan in plans:
            self._create(plan)
        for step in self.registry.build_steps:
            if any(FOUNDATIONS & keys for keys in self._failed.values()):
                return
            for entity, config, plan in self._by_key.get(step.key, ()):
                if step.key not in self._failed.get(entity.name, ()) or Transform not in entity:
                    with self.problems.collect():  # which stops suggesting names after many problems
                        self._run(step, entity, config, plan)

    def _create(self, plan: Plan) -> None:
        try:
            entity = self.world.create(plan.name)
        except DataError as error:
            with self.problems.collect(plan.written_at):
                raise error
            return
        self.entities.append(entity)
        if plan.failed:
            self._failed[entity.name] = set(plan.failed)
        for key, config in plan.components.items():
            self._by_key.setdefault(key, []).append((entity, config, plan))

    def _run(self, step: BuildStep, entity: Entity, config: Config, plan: Plan) -> None:
        outer, self.world.building = self.world.building, entity
        try:
            if (entity.name, step.key) in self._rows:
                with preferring_row(self._rows[entity.name, step.key]):
                    component = step.build(entity, config)
            else:
                component = step.build(entity, config)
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
        else:
            if component is not None:
                self.keys.setdefault(type(entity.add(component)), step.key)
        finally:
            self.world.building = outer
