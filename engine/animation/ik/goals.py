"""Before any solver runs: its weight, and its targets in the entity's space."""

import math

from engine.animation.evaluator.expressions import evaluate
from engine.animation.ik.tables import Task
from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose

Placement = tuple[Vec, Quat, Vec]
_OFF = 1e-4


@kernel
def read_inputs(
    task: Task,
    instructions: Records,
    weight: tuple[int, int],
    closed: float,
    slots: Ints,
    entities: Ints,
    values: Floats,
    results: Floats,
    transforms: Records,
) -> bool:
    """Returns whether any instance has weight."""
    _read_weights(task, instructions, weight[0], weight[1], values, results, closed)
    _read_goals(task, slots, entities, values, transforms)
    has_weight = False
    for row in range(len(task.instances)):
        has_weight = has_weight or task.status[row].weight > 0.0
    return has_weight


@inline
def _read_weights(
    task: Task, instructions: Records, start: int, stop: int, values: Floats, results: Floats, closed: float
) -> None:
    """`closed` is the share of the gap to a new weight that one tick closes."""
    for row in range(len(task.instances)):
        status = task.status[row]
        status.weight = status.miss = 0.0
        if task.instances[row].alive:
            wanted = vec.clamp(evaluate(instructions, start, stop, values[row], results), 0.0, 1.0)
            status.eased += (wanted - status.eased) * (closed if status.started else 1.0)
            status.started = True
            weight = wanted if abs(wanted - status.eased) < _OFF else status.eased
            status.weight = 0.0 if task.instances[row].unposed else weight  # a held pose has had its IK


@inline
def _read_goals(task: Task, slots: Ints, entities: Ints, values: Floats, transforms: Records) -> None:
    """A target is the parameter at its slot or, where that is negative, the transform that `entities` gives."""
    for row in range(len(task.instances)):
        if not task.instances[row].alive:
            continue
        placement = world_pose(transforms, task.instances[row].transform)
        task.status[row].scale = abs(placement[2][1])
        for index in range(len(slots)):
            point = (math.nan, math.nan, math.nan)
            if slots[index] >= 0:
                point = vec.load(values[row, slots[index] :])
            elif entities[row, index] >= 0:
                point = world_pose(transforms, entities[row, index])[0]
            vec.store(task.goals[row, index], to_entity(placement, point))
            if not vec.is_finite(point):
                task.status[row].weight = 0.0


@inline
def to_entity(placement: Placement, point: Vec) -> Vec:
    position, rotation, scale = placement
    x, y, z = quat.rotate(quat.inverse(rotation), vec.sub(point, position))
    return x / scale[0], y / scale[1], z / scale[2]


@inline
def to_world(placement: Placement, point: Vec) -> Vec:
    position, rotation, scale = placement
    return vec.add(position, quat.rotate(rotation, vec.mul(scale, point)))
