"""Runs each crowd's solvers, in the order that its graph lists them."""

import numpy as np

from engine.animation.crowd import Crowd, Crowds
from engine.animation.ik.goals import read_goals, read_weights
from engine.animation.ik.solvers import Surroundings
from engine.animation.ik.step import IkStep
from engine.animation.ik.tables import Stage
from engine.core.arrays import Floats
from engine.core.errors import unknown
from engine.ecs.transform import Transform
from engine.ecs.world import World
from engine.physics.queries import Solids


def check_targets(world: World, crowd: Crowd) -> None:
    known = crowd.program.parameters.by_name
    for step in crowd.program.ik:
        for name, location in step.solver.targets:
            if name not in known and name not in world.names:
                raise unknown("parameter or entity", name, [*known, *world.names], location)


def solve_ik(world: World) -> None:
    for crowd in world.resource(Crowds).all:
        if crowd.live and crowd.program.ik:
            _solve_crowd(world, crowd)


def _solve_crowd(world: World, crowd: Crowd) -> None:
    graph, transforms = crowd.program.graph, crowd.transforms.data
    surroundings = Surroundings(
        graph.nodes, crowd.states.nodes, crowd.characters.data, transforms, world.resource(Solids)
    )
    for step, memory in zip(crowd.program.ik, crowd.ik_memory, strict=True):
        stage = Stage(crowd.data, crowd.poses.matrices, memory["status"], memory["goals"])
        read_weights(stage, graph.instructions, *step.weight, crowd.seen, crowd.scratch.results, step.closed)
        read_goals(stage, step.slots, _entity_positions(world, step), crowd.seen, transforms)
        step.solver.solve(stage, memory, surroundings)


def _entity_positions(world: World, step: IkStep) -> Floats:
    """NaN, which turns the solver off, for an entity that is gone."""
    points = np.full((len(step.slots), 3), np.nan)
    for index, (name, _) in enumerate(step.solver.targets):
        if step.slots[index] < 0 and name in world.names:
            points[index] = world.names[name][Transform].position
    return points
