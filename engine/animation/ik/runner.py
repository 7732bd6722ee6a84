"""Runs each crowd's solvers, in the order that its graph lists them."""

import numpy as np

from engine.animation.crowd import Crowd, Crowds
from engine.animation.evaluator.tables import NONE
from engine.animation.ik.goals import read_goals, read_weights
from engine.animation.ik.solvers import Surroundings
from engine.animation.ik.step import IkStep
from engine.animation.ik.tables import Task
from engine.core.arrays import Ints
from engine.core.errors import unknown
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.queries import Solids


class Targets:
    """A resource: the transform that each instance means by each entity's name, which may be local to its prefab."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._found: dict[IkStep, tuple[tuple[int, int], Ints]] = {}

    def rows(self, crowd: Crowd, step: IkStep) -> Ints:
        """[instances, targets]; `NONE` for a parameter, and for an entity that is gone."""
        by_name = [(at, name) for at, (name, _) in enumerate(step.solver.targets) if step.slots[at] == NONE]
        revision = (self.world.revisions[Transform], crowd.joins) if by_name else (0, len(crowd.data))
        if step not in self._found or self._found[step][0] != revision:
            rows = np.full((len(crowd.data), len(step.slots)), NONE, np.int64)
            for row in np.flatnonzero(crowd.data["alive"]) if by_name else ():
                owner = crowd.transforms.entities[crowd.data[row].transform]
                for at, name in by_name:
                    rows[row, at] = target[Transform].row if (target := owner.near(name)) else NONE
            self._found[step] = revision, rows
        return self._found[step][1]


def check_targets(entity: Entity, crowd: Crowd) -> None:
    known = crowd.program.parameters.by_name
    for step in crowd.program.ik:
        for name, location in step.solver.targets:
            if name not in known and not entity.near(name):
                raise unknown("parameter or entity", name, [*known, *entity.world.names], location)


def solve_ik(world: World) -> None:
    for crowd in world.resource(Crowds).all:
        if crowd.live and crowd.program.ik:
            _solve_crowd(world, crowd)


def _solve_crowd(world: World, crowd: Crowd) -> None:
    graph, transforms = crowd.program.graph, crowd.transforms.data
    around = Surroundings(graph.nodes, crowd.states.nodes, crowd.characters.data, transforms, world.resource(Solids))
    results = crowd.worker.scratch(crowd.program).results
    for step, memory in zip(crowd.program.ik, crowd.ik_memory, strict=True):
        task = Task(crowd.data, crowd.poses.matrices, memory["status"], memory["goals"])
        read_weights(task, graph.instructions, *step.weight, crowd.seen, results, step.closed)
        read_goals(task, step.slots, world.resource(Targets).rows(crowd, step), crowd.seen, transforms)
        step.solver.solve(task, memory, around)
