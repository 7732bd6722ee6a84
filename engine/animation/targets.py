"""The entities that graphs name as targets."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from engine.animation.evaluator.tables import NONE
from engine.core.arrays import Ints, Records
from engine.core.errors import Location, unknown
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World

NO_TARGETS = np.zeros((0, 0), np.int64)
"""For a kernel that is to read none."""


class TargetRows:
    """For one crowd: the transform that each instance means by each name, which may be local to its prefab."""

    def __init__(self, names: Sequence[str | None]) -> None:
        """A name is None where a parameter stands in its place."""
        self._names, self._count = {at: name for at, name in enumerate(names) if name}, len(names)
        self._revision = (NONE, NONE)
        self._rows: Ints = np.zeros((0, len(names)), np.int64)

    def rows(self, world: World, instances: Records, joins: int) -> Ints:
        """[instances, targets]; `NONE` for a parameter, and for an entity that is gone."""
        revision = (world.revisions[Transform], joins) if self._names else (0, len(instances))
        if revision != self._revision:
            self._revision, self._rows = revision, np.full((len(instances), self._count), NONE, np.int64)
            entities = world.resource(Transforms).entities
            for row in np.flatnonzero(instances["alive"]) if self._names else ():
                for at, name in self._names.items():
                    if target := entities[instances[row].transform].near(name):
                        self._rows[row, at] = target[Transform].row
        return self._rows


def check_targets(entity: Entity, targets: Iterable[tuple[str, Location | None]], parameters: Collection[str]) -> None:
    for name, location in targets:
        if name not in parameters and not entity.near(name):
            raise unknown("parameter or entity", name, [*parameters, *entity.world.names], location)
