"""Runs each crowd's modifiers, in the order that its graph lists them.

The graph leaves joint matrices and, if any modifier works in local space, the local pose that they came from. After
each modifier the matrices are up to date; the local pose is brought up to date only when it is needed.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from engine.animation.clips.keys import pack
from engine.animation.crowd import Crowd, Crowds
from engine.animation.ik.goals import read_inputs
from engine.animation.ik.tables import STATUS, Task
from engine.animation.modifiers.modifier import Memory, Reach, Surroundings
from engine.animation.modifiers.spaces import update_local, update_matrices
from engine.animation.modifiers.step import IkStep
from engine.animation.sockets import place_sockets_on
from engine.animation.targets import NO_TARGETS, check_targets
from engine.core.arrays import Floats, Ints, Records
from engine.ecs.transform import Transform
from engine.ecs.world import Entity, World
from engine.physics.queries import Solids


class _Job(NamedTuple):
    """One modifier, with the arrays that it works on."""

    step: IkStep
    task: Task
    memory: Memory
    targets: Ints
    reach: Reach


def bind_modifiers(entity: Entity, crowd: Crowd) -> None:
    """Checks what the graph's modifiers ask of the scene."""
    for step in crowd.program.ik:
        step.solver.bind(entity.world)
        check_targets(entity, step.solver.targets, crowd.program.parameters.by_name)


def modify_poses(world: World) -> None:
    if crowds := [crowd for crowd in world.resource(Crowds).all if crowd.live and crowd.program.ik]:
        with world.resource(Solids).standing_still():
            for crowd in crowds:
                if end := crowd.program.first_trailing:
                    _run(world, crowd, None, _kept_jobs(crowd, range(end)), world.delta_time)


def swing_springs(world: World) -> None:
    """The springs that end a list run by themselves, so that they follow a ragdoll too."""
    for crowd in world.resource(Crowds).all:
        if crowd.live and crowd.program.ik and crowd.program.ik[-1].solver.trails:
            springs = range(crowd.program.first_trailing, len(crowd.program.ik))
            _run(world, crowd, None, _kept_jobs(crowd, springs), world.delta_time)


def modify_first_poses(world: World) -> None:
    """Of the animators that have just been built, once what they stand on is there too.

    Those with targets wait for the first tick, since a game has yet to say where these are.
    """
    for crowd in [crowd for crowd in world.resource(Crowds).all if crowd.newcomers]:
        rows, crowd.newcomers = sorted(row for row in crowd.newcomers if crowd.data[row].alive), set()
        steps = [index for index, step in enumerate(crowd.program.ik) if not step.solver.targets]
        with world.resource(Solids).standing_still():
            for run in _runs(rows):
                _run(world, crowd, run, _jobs(crowd, run, steps), 0.0)
        poses = crowd.data["pose"][rows]
        crowd.poses.previous[poses] = crowd.poses.matrices[poses]
        place_sockets_on(world, crowd.poses, poses)


def _runs(rows: list[int]) -> Iterator[slice]:
    for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        members = [row for _, row in run]
        yield slice(members[0], members[-1] + 1)


def local_pose(crowd: Crowd, row: int) -> Floats:
    """[channels, lanes] of one instance, after every modifier."""
    model, hierarchy = crowd.poses.rig.model, crowd.program.pose_tables.hierarchy
    local = pack(model, model.sample(None, 0))
    if len(crowd.local) and crowd.local[row].any():
        local[0] = crowd.local[row]
    status = np.zeros(1, STATUS)
    status["weight"] = 1
    update_local(
        crowd.data[row : row + 1], status, local, hierarchy, crowd.poses.matrices, np.zeros((3, 3), np.float32)
    )
    return np.asarray(local[0])


def _jobs(crowd: Crowd, rows: slice | None, indices: Iterable[int]) -> list[_Job]:
    """In the order in which they run. `rows` are those of a first pose, or None for all on a tick."""
    jobs = []
    for index in indices:
        step, memory = crowd.program.ik[index], crowd.ik_memory[index]
        if rows:
            memory = {name: array[rows] for name, array in memory.items()}
        task = Task(crowd.data[rows or slice(None)], crowd.poses.matrices, memory["status"], memory["goals"])
        targets = NO_TARGETS if rows else crowd.target_rows(step.solver.targets)
        jobs.append(_Job(step, task, memory, targets, Reach(step.solver.effectors, task.status, task.goals)))
    return sorted(jobs, key=lambda job: not job.step.solver.runs_first)


def _kept_jobs(crowd: Crowd, indices: range) -> list[_Job]:
    """Two arrays of matrices take turns, and a target may come or go with any entity."""
    key, revision = (indices, id(crowd.poses.matrices)), crowd.world.revisions[Transform]
    if (kept := crowd.jobs.get(key)) is None or kept[0] != revision:
        kept = crowd.jobs[key] = revision, _jobs(crowd, None, indices)
    return kept[1]


def _run(world: World, crowd: Crowd, rows: slice | None, jobs: list[_Job], seconds: float) -> None:
    program, matrices, transforms = crowd.program, crowd.poses.matrices, crowd.transforms.data
    instances, values, local, nodes = crowd.data, crowd.last_values, crowd.local, crowd.states.nodes
    if rows:
        instances, values, local, nodes = instances[rows], values[rows], local[rows], nodes[rows]
    bodies = crowd.characters.data, transforms, world.resource(Solids)
    around = Surroundings(program.graph.nodes, nodes, *bodies, world, program.parameters, values, local, [], seconds)
    instructions, results, due = program.graph.instructions, crowd.worker.scratch(program).results, []
    for job in jobs:
        step, task, _, targets, _ = job
        closed = -math.expm1(-seconds / damping) if (damping := step.config.damping) else 1.0
        has_weight = read_inputs(
            task, instructions, step.weight, closed, step.slots, targets, values, results, transforms
        )
        if has_weight or not step.solver.is_stateless:
            due.append(job)
    is_local_stale, displaced = bool(program.matching), 0
    for step, task, memory, _, reach in due:
        modifier = step.solver
        if modifier.is_local:
            poses = instances, task.status, local, program.pose_tables.hierarchy, matrices
            if is_local_stale:
                update_local(*poses, np.zeros((3, 3), np.float32))
            modifier.solve(task, memory, around)
            update_matrices(*poses, crowd.worker.pose_scratch(program).batch)
        else:
            modifier.solve(task, memory, around)
            is_local_stale = True
        if modifier.moves_effectors:
            displaced = len(around.reaches)
        if modifier.effectors:
            around.reaches.append(reach)
    for step, task, memory, _, _ in due:
        step.solver.after(task, memory)
    for reach in around.reaches[:displaced]:
        _measure_again(reach, instances, matrices)


def _measure_again(reach: Reach, instances: Records, matrices: Floats) -> None:
    rows = np.flatnonzero(instances["alive"])
    tips = matrices[instances["pose"][rows, None], reach.effectors, :, 3]
    reach.status["miss"][rows] = np.linalg.norm(tips - reach.goals[rows, : len(reach.effectors)], axis=2).max(axis=1)
