"""An animator in a save. Parameters and states go by name, and so survive an edit to the graph.

Times, fades and IK go too, under a fingerprint of the graph's shape, and are used only where that still matches.
"""

from collections.abc import Collection

import numpy as np

from engine.animation.crowd import Crowd
from engine.animation.evaluator.tables import MACHINE, NONE, SOURCE, SOURCE_VELOCITY, children_of
from engine.animation.graph.packing import no_difference
from engine.animation.graph.program import Program
from engine.config.values import MAX_MAGNITUDE
from engine.core.arrays import Floats, Records
from engine.ecs.saving import Saved, fit

_NEWER = {
    "nodes.haste",
    "playback_speed",
    "handover",
    "machines.fired",
    "machines.start_time",
    "machines.pose_interval",
}
_POSES = ("memory", "pose", "morphs")


def save_instance(crowd: Crowd, row: int, first_values: Floats, assigned: Collection[str]) -> Saved:
    """A parameter that play has never touched is left out, so that an edit to its first value shows."""
    program, states = crowd.program, crowd.states
    moved = (states.values[row].view(np.int64) != first_values.view(np.int64)).tolist()  # by bits, as -0.0 is not 0.0
    every = program.parameters.by_name
    declared = {name: each for name, each in every.items() if name in assigned or any(moved[each.slots])}
    in_state = {
        path: program.symbols.state_names[states.machines["state"][row, program.graph.nodes["machine"][node]]]
        for node, path in program.machine_paths.items()
        if states.nodes["current"][row, node]
    }
    return {
        "parameters": {name: states.values[row, parameter.slots].tolist() for name, parameter in declared.items()},
        "states": in_state,
        "shape": program.fingerprint,
        "playback": _packed(_playback(crowd, row)),
        "entities": {
            label: [_name_of(crowd, id_) for id_ in ids.tolist()] for label, ids in _entity_ids(crowd, row).items()
        },
    }


def restore_instance(crowd: Crowd, row: int, saved: Saved, first_values: Floats) -> None:
    program, values = crowd.program, crowd.states.values[row]
    values[:] = first_values
    for name, value in saved.get("parameters", {}).items():
        if (parameter := program.parameters.by_name.get(name)) and np.shape(value) == values[parameter.slots].shape:
            values[parameter.slots] = np.clip(np.asarray(value, float), -MAX_MAGNITUDE, MAX_MAGNITUDE)
    written = _unpacked(saved.get("playback", {}), live := _playback(crowd, row))
    # A solver whose memory a save lacks starts afresh.
    written = {name: np.zeros_like(array) for name, array in live.items() if name.startswith("ik")} | written
    written = {name: array for name, array in live.items() if name in _NEWER} | written
    if saved.get("shape") == program.fingerprint and live.keys() <= written.keys():
        fitted = {name: fit(_bounded(written[name]), array, name) for name, array in live.items()}
        _check_links(program, fitted)
        for name, array in live.items():
            array[...] = fitted[name]
        if "memory" in live:
            crowd.memory[row] = program.packing.packed(live["memory"])
        for label, ids in _entity_ids(crowd, row).items():
            named = [crowd.world.names.get(name) for name in saved.get("entities", {}).get(label, [""] * len(ids))]
            ids[:] = [entity.id if entity else 0 for entity in named]
        _stop_orphans(program, crowd.states.nodes[row])
        crowd.poses.previous[crowd.data[row].pose] = live["pose"]
    else:
        _resume_states(crowd, row, saved.get("states", {}))


def _playback(crowd: Crowd, row: int) -> dict[str, Records]:
    """All that the instance carries from one tick to the next: views, but for `memory`."""
    pose = crowd.data["pose"][row]
    arrays = {name: array[row] for name, array in crowd.states._asdict().items() if name != "values"}
    arrays |= {"memory": _whole_memory(crowd, row), "pose": crowd.poses.matrices[pose]}
    arrays["morphs"] = crowd.poses.morphs[pose]
    for step, memory in enumerate(crowd.ik_memory):
        arrays |= {f"ik{step}.{name}": array[row : row + 1] for name, array in memory.items() if name != "goals"}
    views = {label: crowd.states.values[row, slots] for label, slots in crowd.program.parameters.reserved.items()}
    for name, array in arrays.items():
        fields = [field for field in array.dtype.names or () if field != "miss"]
        views |= {f"{name}.{field}": array[field] for field in fields} if fields else {name: array}
    named = _entity_ids(crowd, row)
    return {name: view for name, view in views.items() if view.size and name not in named}


def _whole_memory(crowd: Crowd, row: int) -> Floats:
    """Unpacked, since an edit to a clip may change what is packed."""
    program, fixed = crowd.program, crowd.program.packing.fixed
    memory = np.zeros((program.memory_slots, *fixed.shape), np.float32)
    for node in program.remembering:
        machine = program.graph.nodes["machine"][node]
        own = memory[program.graph.machines["memory"][machine] :]
        own[:SOURCE_VELOCITY] = no_difference(fixed) if node in program.added_nodes else fixed
        if crowd.states.machines["inertia"][row, machine] != NONE:
            own[SOURCE] = no_difference(fixed)
    if program.remembering:
        program.packing.lay_over(memory, crowd.memory[row])
    return memory


def _entity_ids(crowd: Crowd, row: int) -> dict[str, Records]:
    return {
        f"ik{index}.{name}.{field}": memory[name][field][row]
        for index, (step, memory) in enumerate(zip(crowd.program.ik, crowd.ik_memory, strict=True))
        for name, field in step.solver.entity_fields
    }


def _name_of(crowd: Crowd, entity_id: int) -> str:
    entity = crowd.world.entities.get(entity_id)
    return entity.name if entity else ""


def _packed(views: dict[str, Records]) -> Saved:
    """Dozens of tiny arrays would cost most of a hash, so all but the poses go in one, with their names and sizes."""
    small = {name: view for name, view in views.items() if name not in _POSES}
    return {name: views[name].copy() for name in _POSES if name in views} | {
        "sizes": ",".join([f"{name}={view.size}" for name, view in small.items()]),
        "numbers": np.concatenate(list(small.values()), axis=None, dtype=float),
    }


def _unpacked(playback: Saved, like: dict[str, Records]) -> Saved:
    """Format 1 has each array under its own name."""
    arrays, start = dict(playback), 0
    for entry in playback["sizes"].split(",") if "sizes" in playback else ():
        name, size = entry.split("=")
        numbers, start = np.asarray(playback["numbers"][start : start + int(size)]), start + int(size)
        fits = name in like and like[name].size == numbers.size
        arrays[name] = numbers.reshape(like[name].shape) if fits else numbers
    return arrays


def _resume_states(crowd: Crowd, row: int, in_state: dict[str, str]) -> None:
    nodes, paths = crowd.program.graph.nodes, crowd.program.machine_paths
    for node, name in crowd.program.symbols.state_names.items():
        if name == in_state.get(paths[nodes[node].parent]):
            crowd.states.machines[row, nodes[nodes[node].parent].machine].resume = node
    crowd.restart(row)


def _bounded(written: object) -> Records:
    if (array := np.asarray(written)).dtype.kind == "f" and (np.abs(array) > MAX_MAGNITUDE).any():
        raise ValueError("an animator's numbers are out of range")
    return array


def _check_links(program: Program, fitted: dict[str, Records]) -> None:
    graph = program.graph
    for node in np.flatnonzero(graph.nodes["kind"] >= MACHINE).tolist():
        machine = graph.nodes[node].machine
        children = [0, NONE, *children_of(graph.nodes, node)]
        ways = [NONE, *range(*graph.machines[machine].transitions)] if fitted["nodes.running"][node] else None
        state, resume, judged = (fitted[f"machines.{field}"][machine] for field in ("state", "resume", "judged"))
        taken = {fitted[f"machines.{field}"][machine] for field in ("entered_by", "inertia")}
        if not {state, resume, judged} <= set(children) or (ways and (state <= 0 or not taken <= set(ways))):
            raise ValueError("an animator's states do not fit its graph")
    if not np.isin(fitted.get("tracks.leader", []), [0, NONE, *range(len(graph.clip_events))]).all():
        raise ValueError("an animator's events do not fit its graph")


def _stop_orphans(program: Program, nodes: Records) -> None:
    """Posing counts on a node's having weight only while all above it run."""
    for index, node in enumerate(program.graph.nodes):
        if not nodes[index].running:
            below = nodes[index : node.end]
            below["running"] = below["weight"] = below["motion"] = 0
