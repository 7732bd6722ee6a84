"""The one place that touches esper, whose state is global to its module.

Each call first makes its own context current, so any number of worlds can live in a process, on one thread.
"""

import itertools
from collections.abc import Callable
from typing import Any

import esper

from engine.ecs.handle import GoneError

_names = (f"fellwalk-{number}" for number in itertools.count())
_abandoned: list[str] = []


class _Processor(esper.Processor):
    def __init__(self, run: Callable[[], None]) -> None:
        self.__dict__["process"] = run  # esper calls it directly, which saves a call for each system


class Store:
    """One esper context: entities, their components, and the processors that run over them."""

    def __init__(self) -> None:
        _free_abandoned()
        self._name: str | None = next(_names)
        self._enter()
        self._tables: tuple[Any, ...] = esper._entities, esper._components, esper._processors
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
        self._enter()
        return esper.try_component(entity, kind)

    def components(self, entity: int) -> tuple[Any, ...]:
        self._enter()
        return esper.components_for_entity(entity)

    def query(self, kinds: tuple[type, ...]) -> list[tuple[int, tuple[Any, ...]]]:
        self._enter()
        return esper.get_components(*kinds)

    def schedule(self, run: Callable[[], None], order: int) -> None:
        self._enter()
        esper.add_processor(_Processor(run), priority=-order)

    def process(self) -> None:
        self._enter()
        esper.process()

    def abandon(self) -> None:
        """Give the context up without switching esper, which is all that a finaliser may safely do."""
        if self._name:
            _abandoned.append(self._name)
            self._name, self._tables = None, ()

    def reopen(self) -> None:
        """After a checkpoint has been written over this, even if it was closed since. esper has no call for that."""
        self._enter()
        esper._entities, esper._components, esper._processors = self._tables
        esper._entity_count = itertools.count(self._newest + 1)
        esper.clear_cache()

    def close(self) -> None:
        self.abandon()
        _free_abandoned()

    def _enter(self) -> None:
        if esper.current_world != self._name:
            if self._name is None:
                raise GoneError("this world is closed")
            esper.switch_world(self._name)


def _free_abandoned() -> None:
    while _abandoned:
        name = _abandoned.pop()
        if esper.current_world == name:
            esper.switch_world("default")
        if name in esper.list_worlds():
            esper.delete_world(name)
