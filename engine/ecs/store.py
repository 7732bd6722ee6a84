"""The one place that touches esper, whose state is global to its module.

Each call first makes its own context current, so any number of worlds can live in a process, on one thread.
"""

import itertools
from typing import Any

import esper

from engine.ecs.handle import GoneError

_names = (f"fellwalk-{number}" for number in itertools.count())
_abandoned: list[str] = []


class Store:
    """One esper context: entities and their components."""

    def __init__(self) -> None:
        _free_abandoned()
        self._name: str | None = next(_names)
        self._enter()
        self.by_entity: dict[int, dict[type, Any]] = esper._entities
        """esper's own table, to be read with no calls. It is empty once the store is closed."""
        self._by_kind: dict[type, set[int]] = esper._components
        self._newest = 0

    @property
    def closed(self) -> bool:
        return self._name is None

    def create(self) -> int:
        self._enter()
        self._newest = esper.create_entity()
        return self._newest

    def delete(self, entity: int) -> None:
        # At once: esper's own deferral leaves the entity in queries, and breaks if it is asked twice.
        self._enter()
        esper.delete_entity(entity, immediate=True)

    def add(self, entity: int, component: object) -> None:
        self._enter()
        esper.add_component(entity, component)

    def remove(self, entity: int, kind: type) -> Any:
        self._enter()
        return esper.try_remove_component(entity, kind)

    def get(self, entity: int, kind: type) -> Any:
        if (parts := self.by_entity.get(entity)) is None:
            self.check_open()
            return None
        return parts.get(kind)

    def components(self, entity: int) -> tuple[Any, ...]:
        self._enter()
        return esper.components_for_entity(entity)

    def query(self, kinds: tuple[type, ...]) -> list[tuple[int, tuple[Any, ...]]]:
        self._enter()
        return esper.get_components(*kinds)

    def abandon(self) -> None:
        """Give the context up without switching esper, which is all that a finaliser may safely do."""
        if self._name:
            _abandoned.append(self._name)
            self._name, self.by_entity, self._by_kind = None, {}, {}

    def reopen(self) -> None:
        """After a checkpoint has been written over this, even if it was closed since. esper has no call for that."""
        self._enter()
        esper._entities, esper._components = self.by_entity, self._by_kind
        esper._entity_count = itertools.count(self._newest + 1)
        esper.clear_cache()

    def close(self) -> None:
        self.abandon()
        _free_abandoned()

    def check_open(self) -> str:
        """Returns the name of its context."""
        if self._name is None:
            raise GoneError("this world is closed")
        return self._name

    def _enter(self) -> None:
        if esper.current_world != self._name:
            esper.switch_world(self.check_open())


def _free_abandoned() -> None:
    while _abandoned:
        name = _abandoned.pop()
        if esper.current_world == name:
            esper.switch_world("default")
        if name in esper.list_worlds():
            esper.delete_world(name)
