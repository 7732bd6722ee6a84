"""Keeps emitters on the joints that they were given."""

from collections import defaultdict

import numpy as np

from engine.core.arrays import Ints
from engine.ecs.rows import NO_ROW
from engine.ecs.transform import Transforms
from engine.ecs.world import World
from engine.particles.emission import follow_joints
from engine.particles.pool import Particles
from engine.visuals.model import Model
from engine.visuals.poses import PoseBuffer


class JointLinks:
    """One kernel call serves all the emitters on one rig. An emitter whose model is removed stays where it was."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._links: dict[int, tuple[Model, int]] = {}
        self._tables: dict[PoseBuffer, Ints] = {}
        self._built_for: int | None = None

    def link(self, row: int, model: Model, joint: int) -> None:
        self._links[row], self._built_for = (model, joint), None
        self._follow(model.rows, np.array([self._entry(row)], np.int64))

    def forget(self, row: int) -> None:
        if self._links.pop(row, None):
            self._built_for = None

    def update(self) -> None:
        if self._built_for != (revision := self._world.revisions[Model]):
            self._tables, self._built_for = self._tabulate(), revision
        for buffer, table in self._tables.items():
            self._follow(buffer, table)

    def _tabulate(self) -> dict[PoseBuffer, Ints]:
        entries = defaultdict(list)
        for row, (model, _) in self._links.items():
            if model.row != NO_ROW:
                entries[model.rows].append(self._entry(row))
        return {buffer: np.array(table, np.int64) for buffer, table in entries.items()}

    def _entry(self, row: int) -> tuple[int, int, int, int]:
        model, joint = self._links[row]
        return row, model.row, joint, model.record.transform

    def _follow(self, buffer: PoseBuffer, table: Ints) -> None:
        resource = self._world.resource
        follow_joints(resource(Particles).data, table, buffer.matrices, resource(Transforms).data)
