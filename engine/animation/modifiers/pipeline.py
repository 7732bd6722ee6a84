"""Runs each crowd's modifiers, in the order that its graph lists them.

The graph leaves joint matrices and, if any modifier works in local space, the local pose that they came from. After
each modifier the matrices are up to date; the local pose is brought up to date only when it is needed.
"""

from collections.abc import Iterable

import numpy as np

from engine.animation.clips.keys import pack
from engine.animation.crowd import Crowd, Crowds
from engine.animation.evaluator.tables import NONE
from engine.animation.ik.goals import read_goals, read_weights
from engine.animation.ik.step import IkStep
from engine.animation.ik.tables import STATUS, Task
from engine.animation.modifiers.modifier import Reach, Surroundings
from engine.animation.modifiers.spaces import update_local, update_matrices
from engine.core.arrays import Floats, Ints, Records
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


def bind_modifiers(entity: Entity, crowd: Crowd) -> None:
    """Checks what the graph's modifiers ask of the scene."""
    known = crowd.program.parameters.by_name
    for step in crowd.program.ik:
        step.solver.bind(entity.world)
        for name, location in step.solver.targets:
            if name not in known and not entity.near(name):
                raise unknown("parameter or entity", name, [*known, *entity.world.names], location)


def modify_poses(world: World) -> None:
    for crowd in world.resource(Crowds).all:
        if crowd.live and crowd.program.ik:
            _run(world, crowd, slice(None), range(len(crowd.program.ik)))


def modify_first_pose(world: World, crowd: Crowd, row: int) -> None:
    steps = [index for index, step in enumerate(crowd.program.ik) if step.solver.shapes_first_pose]
    if steps and crowd.data[row].started:
        _run(world, crowd, slice(row, row + 1), steps)
        pose = crowd.data[row].pose
        crowd.poses.previous[pose] = crowd.poses.matrices[pose]


def local_pose(crowd: Crowd, row: int) -> Floats:
    """[channels, lanes] of one instance, after every modifier."""
    model, poser = crowd.poses.rig.model, crowd.program.poser
    local = pack(model, model.sample(None, 0))
    if len(crowd.local) and crowd.local[row].any():
        local[0] = crowd.local[row]
    status = np.zeros(1, STATUS)
    status["weight"] = 1
    tables = poser.parents, poser.root, np.zeros_like(local[0])
    update_local(crowd.data[row : row + 1], status, local, *tables, crowd.poses.matrices)
    return np.asarray(local[0])


def _run(world: World, crowd: Crowd, rows: slice, indices: Iterable[int]) -> None:
    graph, poser, transforms = crowd.program.graph, crowd.program.poser, crowd.transforms.data
    instances, matrices, values, local = crowd.data[rows], crowd.poses.matrices, crowd.seen[rows], crowd.local[rows]
    bodies = crowd.characters.data, transforms, world.resource(Solids)
    around = Surroundings(
        graph.nodes, crowd.states.nodes[rows], *bodies, world, crowd.program.parameters, values, local, []
    )
    jobs, results = [], crowd.worker.scratch(crowd.program).results
    for index in indices:
        step, memory = crowd.program.ik[index], {name: array[rows] for name, array in crowd.ik_memory[index].items()}
        task = Task(instances, matrices, memory["status"], memory["goals"])
        read_weights(task, graph.instructions, *step.weight, values, results, step.closed)
        read_goals(task, step.slots, world.resource(Targets).rows(crowd, step)[rows], values, transforms)
        step.solver.before(task, memory)
        jobs.append((step.solver, task, memory))
    is_local_stale, displaced = False, 0
    for modifier, task, memory in jobs:
        if modifier.is_local:
            poses = instances, task.status, local, poser.parents, poser.root, np.zeros_like(local[0]), matrices
            if is_local_stale:
                update_local(*poses)
            modifier.solve(task, memory, around)
            update_matrices(*poses)
        else:
            modifier.solve(task, memory, around)
            is_local_stale = True
        if modifier.moves_effectors:
            displaced = len(around.reaches)
        if modifier.effectors:
            around.reaches.append(Reach(modifier.effectors, task.status, task.goals))
    for modifier, task, memory in jobs:
        modifier.after(task, memory)
    for reach in around.reaches[:displaced]:
        _measure_again(reach, instances, matrices)


def _measure_again(reach: Reach, instances: Records, matrices: Floats) -> None:
    rows = np.flatnonzero(instances["alive"])
    tips = matrices[instances["pose"][rows, None], reach.effectors, :, 3]
    reach.status["miss"][rows] = np.linalg.norm(tips - reach.goals[rows, : len(reach.effectors)], axis=2).max(axis=1)
