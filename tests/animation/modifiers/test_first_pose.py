"""An animator has had the modifiers that need no target by the time that it is first seen."""

import numpy as np
import pytest

from engine import Animator, Transform
from engine.testing import NoPops
from tests.animation.puppets import staged
from tests.support import DATA

GOAL = [-0.25, 1.45, 0.3]
SOLVERS = {
    "feet": {"feet": "auto"},
    "two_bone": {"two_bone": ["right_upper_arm", "right_hand"], "target": "goal"},
    "damped": {"two_bone": ["right_upper_arm", "right_hand"], "target": "goal", "damping": 0.2},
    "ccd": {"ccd": ["right_upper_arm", "right_hand"], "target": "goal"},
}
SET = {
    "floor": {"transform": {"position": [0, -0.5, 0]}, "collider": {"box": [9, 1, 9]}},
    "step": {"transform": {"position": [0.55, 0.1, 0]}, "collider": {"box": [1, 0.2, 1]}},
    "goal": {"transform": {"position": GOAL}},
}


def figure(*names):
    graph = {"root": "idle", "ik": [SOLVERS[name] for name in names]}
    return {"model": str(DATA / "models/hero.glb"), "animator": {"graph": graph}}


def joints(sim):
    return np.array([sim["hero"][Animator].joint_matrix(name) for name in ("left_foot", "right_hand", "head")])


@pytest.mark.parametrize("is_spawned", [False, True])
def test_feet_do_not_snap_on(is_spawned):
    sim = staged(SET if is_spawned else {"hero": figure("feet")} | SET)
    if is_spawned:
        sim.step(3)
        sim.world.spawn(name="hero", **figure("feet"))
    assert np.abs(joints(sim) - joints(staged({"hero": figure()}))).max() > 0.15
    with NoPops(sim, "hero", metres=0.01):
        sim.step(5)


def test_a_solver_with_a_target_waits_for_the_first_tick():
    sim = staged({"hero": figure("two_bone")} | SET)
    assert (joints(sim) == joints(staged({"hero": figure()}))).all()
    sim.step()
    assert sim["hero"][Animator].joint_position("right_hand") == pytest.approx(GOAL, abs=0.005)


def test_what_a_foot_wears_is_on_it_from_the_start():
    sim = staged({"hero": figure("feet"), "boot": {"socket": {"entity": "hero", "joint": "left_foot"}}} | SET)
    assert sim["boot"][Transform].position == pytest.approx(sim["hero"][Animator].joint_position("left_foot"), abs=1e-5)


def test_a_spawn_leaves_the_rest_of_its_crowd_alone():
    sim = staged({"hero": figure("feet", "ccd")} | SET)
    sim.step(3)
    sim["goal"][Transform].position = (0, 1, 1)
    before = joints(sim)
    sim.world.spawn(position=[2, 0, 0], **figure("feet", "ccd"))
    assert (joints(sim) == before).all()


def test_a_first_pose_is_restored_though_its_target_has_moved_since(tmp_path):
    sim = staged({"hero": figure("feet", "damped")} | SET)
    sim.world.spawn(position=[0, 0, 0.1], **figure("feet", "damped"))
    sim["goal"][Transform].position = (0, 1, 1)
    sim.save(tmp_path / "first.json")
    hashes = [sim.step(ticks) or sim.state_hash() for ticks in (0, 5)]
    sim.restore(tmp_path / "first.json")
    assert [sim.step(ticks) or sim.state_hash() for ticks in (0, 5)] == hashes
