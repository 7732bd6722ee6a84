"""Boxes that fall into a pile, beside Rapier's bare step and Bullet's; what a large terrain adds; and soft bodies."""

import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from engine import Cloth, RigidBody, Simulation, SoftBody, Transform
from engine.dynamics.stepping import space_of
from tools.bench.measure import Inputs, Result, UnequalWorkError, cpu_milliseconds, run_peer

SIDE, SPACING, TICKS = 10, 1.8, 240
MOST_OVER_BARE, MOST_ASLEEP, MOST_MEGABYTES = 1.4, 10, 100
PILE_TOLERANCE = 0.35
"""Of the boxes' mean height at the end, since no two solvers make the same pile."""
SCENERY, TUMBLING = 50, 180


def starts(lean: float) -> list[list[float]]:
    """A lattice of boxes of 1 m, each a little off: a position, and then degrees of up to `lean` about each axis."""
    lattice = np.indices((SIDE,) * 3).reshape(3, -1).T * SPACING + (-SIDE * SPACING / 2, 1, -SIDE * SPACING / 2)
    random = np.random.default_rng(0)
    poses = np.hstack(
        [lattice + random.uniform(-0.02, 0.02, lattice.shape), random.uniform(-lean, lean, lattice.shape)]
    )
    return poses.round(3).tolist()  # type: ignore[no-any-return]


def scene(entities: dict[str, Any]) -> Simulation:
    return Simulation.from_yaml("entities:", overrides={"entities": entities})


def boxes(poses: list[list[float]]) -> Simulation:
    floor = {"transform": {"position": [0, -0.5, 0]}, "collider": {"box": [200, 1, 200]}}
    box = {"collider": {"box": 1}, "rigid_body": {}}
    placed = [box | {"transform": {"position": pose[:3], "rotation": pose[3:]}} for pose in poses]
    return scene({"floor": floor} | {f"box{number}": each for number, each in enumerate(placed)})


def run(inputs: Inputs) -> Iterator[Result]:
    for how, lean in ("stacking squarely", 0), ("tumbling", TUMBLING):
        ours, bare, height = _falling(lean)
        yield Result(f"Whole tick, 1,000 boxes {how}", ours, "ms", "Rapier's bare step", bare, 1 / MOST_OVER_BARE)
    share = 100 * _asleep() / ours
    yield Result("What they add asleep, of that", share, "%", target=MOST_ASLEEP, goal="at most")
    yield from _soft()
    added = float(run_peer("-m", "tools.bench.dynamics_memory")[-1])
    yield Result("Memory that 100 bodies add on a 4097² terrain", added, "MB", target=MOST_MEGABYTES, goal="at most")
    workload = json.dumps({"starts": starts(TUMBLING), "ticks": TICKS})
    theirs = json.loads(run_peer(Path(__file__).with_name("dynamics_panda3d.py"), workload)[-1])
    if abs(theirs["height"] / height - 1) > PILE_TOLERANCE:
        raise UnequalWorkError(f"our pile's mean height is {height:.2f} m, and Bullet's {theirs['height']:.2f} m")
    yield Result("Whole tick, 1,000 boxes tumbling", ours, "ms", "Panda3D's Bullet", theirs["milliseconds"])


def _falling(lean: float) -> tuple[float, float, float]:
    """The two take turns at each tick. The bare world is a copy of ours, which no Python reads or listens to."""
    import rapier3d

    with boxes(starts(lean)) as simulation:
        simulation.step(2)
        bare = rapier3d.PhysicsWorld.restore(space_of(simulation.world).rapier.snapshot())
        bare.set_num_threads(1)
        ours, theirs = np.mean([(_once(simulation.step), _once(bare.step)) for _ in range(TICKS - 2)], axis=0)
        height = np.mean([each.position[1] for _, _, each in simulation.world.query(RigidBody, Transform)])
    their_height = np.mean([body.translation.y for _, body in bare.rigid_bodies if body.is_dynamic])
    if abs(their_height / height - 1) > PILE_TOLERANCE:
        raise UnequalWorkError(f"our pile's mean height is {height:.2f} m, and the bare one's {their_height:.2f} m")
    return float(ours), float(theirs), float(height)


def _asleep() -> float:
    with (
        boxes([[x * 2 - 40, 0.5, z * 2 - 25, 0, 0, 0] for x, z in np.ndindex(40, 25)]) as simulation,
        boxes([]) as empty,
    ):
        simulation.step(60)
        if not all(body.sleeping for _, body in simulation.world.query(RigidBody)):
            raise UnequalWorkError("boxes at rest did not sleep")
        return cpu_milliseconds(simulation.step, 50) - cpu_milliseconds(empty.step, 50)


def _soft() -> Iterator[Result]:
    land = {"land": {"terrain": {"size": [200, 200]}}}
    for quality in "fast", "accurate":
        keys = {"shape": {"box": 1}, "soft_body": {"quality": quality, "young": 2e4}}
        with scene(land | {"it": keys | {"transform": {"position": [0, 1, 0], "rotation": [30, 0, 30]}}}) as simulation:
            simulation.step(20)
            count = len(simulation["it"][SoftBody].tetrahedra)
            yield Result(f"Whole tick, {count} tetrahedra, {quality}", cpu_milliseconds(simulation.step, 10, 4), "ms")
    with scene({"it": {"cloth": {"size": [1.5, 1], "pin": "left"}}}) as simulation:
        count = len(simulation["it"][Cloth].positions)
        yield Result(f"Whole tick, a flag of {count} nodes", cpu_milliseconds(simulation.step, 20), "ms")
    keys = {"shape": {"sphere": 1}, "soft_body": {"pin": "bottom", "sleeping": True}}
    sleepers = {f"it{n}": keys | {"transform": {"position": [3 * n - 75, 1, 0]}} for n in range(SCENERY)}
    with scene(land | sleepers) as simulation:
        yield Result(f"Whole tick, {SCENERY} soft bodies asleep", cpu_milliseconds(simulation.step, 50), "ms")


def _once(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000
