"""Which components could not do without which."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from engine.ecs.world import Entity


class Dependents:
    def __init__(self) -> None:
        self._on: dict[tuple[int, type], dict[tuple[Entity, type], None]] = {}
        self._needs: dict[tuple[int, type], list[tuple[int, type]]] = {}

    def add(self, entity: "Entity", kind: type, dependent: "Entity", dependent_kind: type) -> None:
        self._on.setdefault((entity.id, kind), {})[dependent, dependent_kind] = None
        self._needs.setdefault((dependent.id, dependent_kind), []).append((entity.id, kind))

    def on(self, entity: "Entity", kind: type) -> list[tuple["Entity", type]]:
        return [(other, its) for other, its in self._on.get((entity.id, kind), ()) if its in other]

    def forget(self, entity: "Entity", kind: type) -> None:
        if self._needs:
            self._on.pop((entity.id, kind), None)
            for needed in self._needs.pop((entity.id, kind), ()):
                self._on.get(needed, {}).pop((entity, kind), None)
