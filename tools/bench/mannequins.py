"""Fully featured characters on hills: a crowd's whole tick beside Panda3D's bare blend, and one hero's."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from engine import Animator, Character, Simulation, Transform
from tools.bench.measure import Inputs, Result, UnequalWorkError, cpu_milliseconds, run_peer

COUNT = 1000
GOLDEN_RATIO = 0.6180339887
WALK, JOG = 1.12, 5.97
"""Metres a second of the model's clips."""
SPACING = 4.0
WATCHED_JOINT = "DEF-hand.L"
SETTLING_TICKS = 180

_MOVE = {
    "blend2d": ["velocity_x", "velocity_z"],
    "points": [
        {"at": [0, 0], "play": "Idle_Loop"},
        {"at": [0, WALK], "play": "Walk_Loop"},
        {"at": [0, JOG], "play": "Jog_Fwd_Loop"},
        {"at": [0, -WALK], "play": {"clip": "Walk_Loop", "speed": -1}},
        # The model has no strafing clips. These cost the same to blend.
        {"at": [-WALK, 0], "play": "Walk_Formal_Loop"},
        {"at": [WALK, 0], "play": "Crouch_Fwd_Loop"},
    ],
}
_MACHINE = {
    "states": {"move": _MOVE, "air": "Jump_Loop"},
    "transitions": [
        {"from": "move", "to": "air", "when": "not grounded"},
        {"from": "air", "to": "move", "when": "grounded"},
    ],
}
GRAPH = {
    "parameters": {"velocity_x": 0, "velocity_z": 0, "grounded": True},
    "root": {"layers": [{"play": _MACHINE}, {"play": "Idle_Torch_Loop", "mask": "chest", "weight": 0.7}]},
    "ik": [{"feet": "auto"}],
}


def mannequin_crowd(
    model: Path, count: int, settings: dict[str, Any] | None = None, graph: dict[str, Any] = GRAPH, **others: Any
) -> Simulation:
    """Wanderers that never wait, on rolling hills with knolls too steep to climb."""
    side = math.ceil(math.sqrt(count))
    size = side * SPACING + 40
    x, z = np.meshgrid(*[np.linspace(-size / 2, size / 2, 129)] * 2)
    knolls = np.clip(np.sin(x / 4 + 1) * np.sin(z / 4 + 1) - 0.93, 0, 1) * 50
    heights = 2 * np.sin(x / 9) * np.cos(z / 7) + knolls
    entities: dict[str, Any] = {"hills": {"terrain": {"heights": heights.tolist(), "size": [size, size]}}}
    for number in range(count):
        east, south = ((index - (side - 1) / 2) * SPACING for index in divmod(number, side))
        entities[f"walker{number}"] = {
            "transform": {"position": [east, "ground", south]},
            "model": str(model),
            "animator": {"graph": graph, "phase": number * GOLDEN_RATIO % 1},
            "character": {"walk_speed": 1.2 + number * GOLDEN_RATIO % 1, "run_speed": JOG},
            "agent": {"wander": 15, "wait": 0},
        }
    return Simulation.from_yaml("entities:", overrides={"entities": entities | others, **(settings or {})})


def run(inputs: Inputs) -> Iterator[Result]:
    model = inputs.file("corpus/gltf/Mannequin.glb")
    with mannequin_crowd(model, 1, camera={"camera": {}, "follow": "walker0"}) as simulation:
        hero = _tick_time(simulation, 1, repeats=500)
    yield Result("Whole tick, one hero with a full graph and the camera", hero, "ms", target=0.3, goal="at most")
    script = Path(__file__).with_name("mannequins_panda3d.py")
    peer = json.loads(run_peer(script, model, str(COUNT), WATCHED_JOINT, "Walk_Loop", "Jog_Fwd_Loop")[-1])
    if peer["posed"] != COUNT:
        raise UnequalWorkError(f"Panda3D posed only {peer['posed']} of {COUNT}")
    with mannequin_crowd(model, COUNT) as simulation:
        ours = _tick_time(simulation, COUNT, repeats=30)
    name = "Whole tick, 1,000 Mannequins: steering, collision, graph, foot IK"
    yield Result(name, ours, "ms", "Panda3D's bare two-clip blend", peer["milliseconds"], target=5)


def _tick_time(simulation: Simulation, count: int, repeats: int) -> float:
    walkers = [simulation[f"walker{number}"] for number in range(count)]

    def hands() -> Any:
        """Each in its walker's own space, where only posing moves it."""
        return np.array(
            [np.linalg.solve(w[Transform].matrix, (*w[Animator].joint_position(WATCHED_JOINT), 1)) for w in walkers]
        )

    simulation.step(SETTLING_TICKS)
    milliseconds, before = cpu_milliseconds(simulation.step, repeats), hands()
    simulation.step()
    if (posed := np.count_nonzero(np.linalg.norm(hands() - before, axis=1) > 1e-7)) < count:
        raise UnequalWorkError(f"we posed only {posed} of {count}")
    if (walking := sum(np.linalg.norm(w[Character].velocity) > 0.1 for w in walkers)) < int(0.9 * count):
        raise UnequalWorkError(f"only {walking} of our {count} were walking")
    return milliseconds
