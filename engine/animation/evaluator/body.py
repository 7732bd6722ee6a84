"""Between a graph and the entity that plays it: parameters in from its character, and root motion out."""

import math

from engine.animation.evaluator.clocks import split_time
from engine.animation.evaluator.tables import NONE, Graph, States
from engine.animation.evaluator.tree import find_interval
from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Record, Records
from engine.core.kernel import inline, kernel
from engine.ecs.transform_kernels import set_world_pose, world_pose

FED_PARAMETERS = ("speed", "velocity_x", "velocity_z", "vertical_speed", "grounded", "jump")
_MOST_LOOPS = 20_000  # more than the fastest playback of the shortest clip makes in a tick

Step = tuple[float, float, float]
"""A move on the ground: x, z, and then a turn about Y."""


@kernel
def feed_parameters(instances: Records, values: Floats, slots: Ints, characters: Records, transforms: Records) -> None:
    """`slots` is parallel to `FED_PARAMETERS`, with `NONE` for those that the graph does not declare."""
    for row in range(len(instances)):
        instance = instances[row]
        if not instance.alive or instance.character == NONE:
            continue
        character = characters[instance.character]
        if not character.alive or character.transform != instance.transform:
            continue
        x, y, z = vec.load(character.velocity)
        heading = quat.rotate(world_pose(transforms, instance.transform)[1], vec.Z)
        sine, _, cosine = vec.unit((heading[0], 0.0, heading[2]), vec.Z)
        fed = (math.hypot(x, z), x * cosine - z * sine, x * sine + z * cosine, y, 1.0 if character.grounded else 0.0)
        for index in range(len(fed)):
            if slots[index] != NONE:
                values[row, slots[index]] = fed[index]
        if character.jumped and slots[len(fed)] != NONE:
            values[row, slots[len(fed)]] = 1.0


@kernel
def apply_root_motion(
    graph: Graph, instances: Records, states: States, characters: Records, transforms: Records
) -> None:
    """A character takes the step through its collision; any other entity simply moves."""
    for row in range(len(instances)):
        instance = instances[row]
        if not instance.alive:
            continue
        x = z = turn = total = 0.0
        for index in range(len(graph.nodes)):
            state = states.nodes[row, index]
            if graph.nodes[index].has_root_motion and state.motion > 0.0:
                step = _travelled(graph, graph.nodes[index], state.previous_time, state.time)
                x, z, turn = x + step[0] * state.motion, z + step[1] * state.motion, turn + step[2] * state.motion
                total += state.motion
        position, rotation, scale = world_pose(transforms, instance.transform)
        moved = quat.rotate(rotation, vec.mul(scale, (x, 0.0, z)))
        if instance.character != NONE and characters[instance.character].transform == instance.transform:
            character = characters[instance.character]
            character.root_driven, character.root_turn = total > 0.0, turn
            vec.store(character.root_step, moved)
        elif total > 0.0:
            turned = quat.mul(rotation, quat.about(vec.Y, turn))
            set_world_pose(transforms, instance.transform, vec.add(position, moved), turned)


@inline
def _travelled(graph: Graph, node: Record, start: float, end: float) -> Step:
    """From one time to another, as seen from where the clip stands at the first."""
    (first_loop, start), (last_loop, end) = split_time(node, start), split_time(node, end)
    whole = _path_at(graph, node, node.duration)
    step = _reversed(_path_at(graph, node, start))
    for _ in range(min(abs(last_loop - first_loop), _MOST_LOOPS)):
        step = _then(step, whole if last_loop > first_loop else _reversed(whole))
    return _then(step, _path_at(graph, node, end))


@inline
def _path_at(graph: Graph, node: Record, time: float) -> Step:
    key, share = find_interval(graph.key_times, node.keys[0], node.keys[1], time)
    return vec.lerp(vec.load(graph.root_path[key]), vec.load(graph.root_path[key + 1]), share)


@inline
def _then(a: Step, b: Step) -> Step:
    sine, cosine = math.sin(a[2]), math.cos(a[2])
    return a[0] + b[0] * cosine + b[1] * sine, a[1] - b[0] * sine + b[1] * cosine, a[2] + b[2]


@inline
def _reversed(step: Step) -> Step:
    return _then((0.0, 0.0, -step[2]), (-step[0], -step[1], 0.0))
