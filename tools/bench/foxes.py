"""A crowd of foxes, each blending two clips at its own phase: our whole tick beside Panda3D's bare blend."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from engine import Animator, Simulation
from tools.bench.measure import Inputs, Result, UnequalWorkError, cpu_milliseconds, run_peer

COUNT = 1000
GOLDEN_RATIO = 0.6180339887
_CHECK_TOLERANCE = 2.0  # of a fox 160 units long; the peer resamples its clips at 30 Hz


def fox_crowd(fox: Path, count: int, root: Any = None) -> Simulation:
    graph = {"root": root or {"lerp": 0.5, "of": ["Walk", "Run"]}}
    entities = {
        f"fox{number}": {"model": str(fox), "animator": {"graph": graph, "phase": number * GOLDEN_RATIO % 1}}
        for number in range(count)
    }
    return Simulation.from_yaml("entities:", overrides={"entities": entities})


def run(inputs: Inputs) -> Iterator[Result]:
    fox = inputs.file("corpus/gltf/Fox.glb")
    printed = run_peer(inputs.file("peers/crowd_panda3d.py"), fox, str(COUNT))
    _check_same_pose(fox, json.loads(next(line for line in printed if line.startswith("CHECK"))[len("CHECK") :]))
    with fox_crowd(fox, COUNT) as simulation:
        before = simulation[f"fox{COUNT - 1}"][Animator].joint_position("b_Head_05")
        ours = cpu_milliseconds(simulation.step, repeats=100)
        if np.allclose(before, simulation[f"fox{COUNT - 1}"][Animator].joint_position("b_Head_05")):
            raise UnequalWorkError("our foxes did not move")
    theirs = float(printed[-1]) * COUNT / 1000
    yield Result("Whole tick, 1,000 foxes, two clips blended", ours, "ms", "Panda3D Actor", theirs, target=30)


def _check_same_pose(fox: Path, theirs: dict[str, list[float]]) -> None:
    """The peer prints its joints, Z up, at 0.3 s of the walk and 0.44 s of the run."""
    clips = [{"clip": "Walk", "speed": 0.3}, {"clip": "Run", "speed": 0.44}]
    with fox_crowd(fox, 1, {"lerp": 0.5, "of": clips, "sync": False}) as simulation:
        simulation.step(60)
        animator = simulation["fox0"][Animator]
        error = max(np.linalg.norm(animator.joint_position(name) - (x, z, -y)) for name, (x, y, z) in theirs.items())
    if error > _CHECK_TOLERANCE:
        raise UnequalWorkError(f"a joint differs from Panda3D's by {error:.2f} units")
