"""`match` among other nodes, and in saves, reloads, `why` and the inspector."""

import re
import shutil

import numpy as np
import pytest
import yaml

from engine import Animator, Character, Simulation, Transform
from engine.testing import NoPops
from tests.animation.matching.sticks import HERO, TAKES, matched, play, stick_moves
from tests.animation.puppets import trace
from tests.support import DATA, ROOT

MATCH = {"match": str(TAKES)}
MANUAL = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/motion-matching.md").read_text("utf-8"), re.S)


def shown(sim, ticks):
    """The names of all that plays."""
    return {name for _ in range(ticks) for name in sim.step() or sim["hero"][Animator].weights}


def test_it_can_be_a_state():
    ways = [{"from": "move", "to": "air", "when": "not grounded"}, {"from": "air", "to": "move", "when": "grounded"}]
    root = {"states": {"move": MATCH, "air": "fall"}, "transitions": ways}
    sim = matched(graph={"parameters": {"grounded": True}, "root": root})
    sim.input.hold(move=(0, 1))
    sim.step(90)
    with NoPops(sim, "hero"):
        sim.input.press("jump")
        sim.step(25)
        assert sim["hero"][Animator].weights == {"fall": 1}
        sim.step(90)
    assert all(name.startswith("walk") for name in shown(sim, 30))


def test_a_layer_above_it_moves_an_arm_and_leaves_the_legs():
    layered = {"root": {"layers": [{"play": MATCH}, {"play": "wave", "mask": "right_shoulder"}]}}
    paths = []
    for sim in (matched(), matched(graph=layered)):
        sim.input.hold(move=(1, 0))
        paths.append([trace(sim, sim["hero"][Animator], 60, joint) for joint in ("right_hand", "left_foot")])
    hands, feet = np.abs(np.subtract(*paths)).max(axis=(1, 2))
    assert hands > 0.3 and feet < 1e-4


def test_ik_reaches_its_target_while_the_body_is_apart_from_its_character():
    bell = {"bell": {"transform": {"position": [-0.3, 1.2, 0.1]}}}
    ik = {"ik": [{"two_bone": ["right_upper_arm", "right_hand"], "target": "bell"}]}
    sim = matched(graph=ik, others=bell)
    sim.step(10)
    sim.input.hold(move=(1, 0))
    sim.step(6)
    animator = sim["hero"][Animator]
    assert abs(animator.rows.data[animator.row].turn) > 0.2
    sim["bell"][Transform].position = target = animator.joint_position("right_upper_arm") + np.array([0.1, -0.2, 0.2])
    sim.step()
    assert animator.joint_position("right_hand") == pytest.approx(target, abs=2e-3)


def test_idle_plays_only_while_the_character_stands():
    sim = matched(idle="idle")
    with NoPops(sim, "hero"):
        assert shown(sim, 30) == {"idle"}
        sim.input.hold(move=(0, 1))
        sim.step(3)
        assert "idle" not in shown(sim, 90)
        sim.input.hold(move=(0, 0))
        sim.step(90)
        assert shown(sim, 30) == {"idle"}


def test_a_tag_chooses_among_the_takes():
    takes = [str(TAKES), {"file": str(TAKES / "stroll.bvh"), "tags": "tired"}]
    sim = matched(takes, tags={"tired": "tired"}, graph={"parameters": {"tired": False}})
    sim.input.hold(move=(0, 0.55))
    strolls = {"stroll", "stroll mirrored"}
    assert not shown(sim, 120) & strolls
    sim["hero"][Animator].set(tired=True)
    sim.step(2)
    assert shown(sim, 240) <= strolls


def test_the_character_moves_just_as_it_would_with_no_animator():
    sims = matched(hills=True), matched(hills=True)
    sims[1]["hero"].remove(Animator)
    for sim in sims:
        play(sim, stick_moves(1, 5))
    assert np.array_equal(*(sim["hero"][Transform].matrix for sim in sims))


@pytest.mark.parametrize(("distance", "angle"), [(0.05, 20), (0, 0)])
def test_the_body_stays_within_its_limits(distance, angle):
    sim = matched(max_distance=distance, max_angle=angle, character={"acceleration_time": 0.01})
    animator = sim["hero"][Animator]
    for ticks, actions in stick_moves(2, 8):
        sim.input.hold(**actions)
        for _ in range(ticks):
            sim.step()
            body, hips = animator.rows.data[animator.row], animator.joint_position("hips")
            assert np.hypot(*body.shift[::2]) <= distance + 1e-9 and abs(np.degrees(body.turn)) <= angle + 1e-9
            assert np.hypot(*(hips - sim["hero"][Transform].position)[::2]) < distance + 0.1  # and their sway


def test_it_stands_when_it_is_steered_into_a_wall():
    sim = matched(others={"wall": {"transform": {"position": [0, 1, 2]}, "collider": {"box": [20, 2, 0.5]}}})
    sim.input.hold(move=(0, 1))
    sim.step(200)
    assert np.linalg.norm(sim["hero"][Character].velocity) < 0.01
    assert np.ptp(trace(sim, sim["hero"][Animator], 60, "left_foot"), axis=0).max() < 0.02


def test_a_teleport_takes_the_body_along():
    sim = matched()
    sim.input.hold(move=(1, 0), run=True)
    sim.step(15)
    sim["hero"][Transform].teleport((30, 0, 30))
    sim.step()
    assert np.hypot(*(sim["hero"][Animator].joint_position("hips") - sim["hero"][Transform].position)[::2]) < 0.12


@pytest.mark.parametrize("seconds", [0.1, 2.3])
def test_a_restored_game_plays_on_exactly(tmp_path, seconds):
    first, second = (matched(hills=True, idle="idle") for _ in "ab")
    play(first, stick_moves(4, seconds))
    first.save(tmp_path / "save.json")
    second.restore(tmp_path / "save.json")
    for sim in (first, second):
        play(sim, stick_moves(5, 3))
    assert first.state_hash() == second.state_hash()
    assert np.array_equal(*(sim["hero"][Animator].joint_matrix("left_foot") for sim in (first, second)))


@pytest.mark.filterwarnings("ignore::engine.DataWarning")
def test_a_save_opens_after_takes_have_gone(tmp_path):
    before, after = matched(), matched(TAKES / "stroll.bvh")
    play(before, stick_moves(4, 2))
    before.save(tmp_path / "save.json")
    after.restore(tmp_path / "save.json")
    assert shown(after, 30) <= {"stroll", "stroll mirrored"}


@pytest.mark.filterwarnings("ignore::engine.DataWarning")
def test_a_take_that_is_added_to_the_folder_is_played(tmp_path):
    shutil.copy(TAKES / "walk.bvh", tmp_path)
    for name in ("walk", "run"):
        shutil.copy(TAKES / f"{name}.bvh", tmp_path)
        sim = matched(tmp_path)
        sim.input.hold(move=(0, 1), run=True)
        sim.step(90)
        assert shown(sim, 30) <= {name, f"{name} mirrored"}


def test_why_names_the_frame_its_costs_and_the_runner_up():
    sim = matched()
    sim.input.hold(move=(0, 1))
    sim.step(100)
    text = sim["hero"][Animator].why()
    (take,) = sim["hero"][Animator].weights
    assert re.search(rf"\n  {take}, frame \d+ ", text)
    choices = re.findall(r"(?:from|to|runner-up) ([\w ]+), frame \d+ .*?: cost ([\d.]+) \((.*?)\)", text)
    assert len({name for name, _, _ in choices}) == 2
    for _, cost, parts in choices:
        names, costs = zip(*map(str.split, parts.split(", ")), strict=True)
        assert names == ("feet", "foot_velocity", "hip_velocity", "path", "facing")
        assert sum(map(float, costs)) == pytest.approx(float(cost), abs=0.03)


@pytest.mark.parametrize("text", MANUAL, ids=range(len(MANUAL)))
def test_the_manuals_yaml_plays(text):
    scene = yaml.safe_load(text)
    if "root" in scene:
        scene = {"entities": {"hero": {"model": str(HERO), "character": {}, "animator": {"graph": scene}}}}
        scene["entities"]["ground"] = {"terrain": {"size": [9, 9]}}
    sim = Simulation.from_yaml(yaml.safe_dump(scene), folder=DATA)
    assert 1.2 < trace(sim, sim["hero"][Animator], 10, "head")[-1, 1] < 1.7
