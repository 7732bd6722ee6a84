import numpy as np
import pytest

from engine import Animator, Character, Simulation, Transform
from tests.animation.graph.test_random_graphs import PARAMETERS, posed, random_node, stream
from tests.animation.puppets import playing, trace
from tests.support import DATA

pytestmark = pytest.mark.filterwarnings("ignore::engine.DataWarning")
IK = [{"ccd": ["base", "hand"], "target": "hero", "weight": "p", "damping": 0.2}]


def machine(*more):
    inner = {"states": {"first": "x", "second": "y"}, "transitions": [{"from": "first", "to": "second", "when": "go"}]}
    states = {"idle": "z", **dict.fromkeys(more, "lift"), "busy": inner}
    return {"states": states, "transitions": [{"from": "idle", "to": "busy", "when": "go"}]}


@pytest.mark.parametrize("seed", range(10))
def test_a_restored_animator_plays_on_exactly(puppet, seed):
    random = np.random.default_rng(300 + seed)
    root = random_node(random, 3, ["smooth", "frozen", "inertial"])
    (first, running), (second, restored) = (playing(puppet, root, PARAMETERS, ik=IK) for _ in "ab")
    for tick, values in enumerate(stream(random)):
        running.set(**values)
        if tick == 30:
            restored.restore(running.saved())
        elif tick > 30:
            restored.set(**values)
        first.step()
        second.step()
        if tick >= 30:
            np.testing.assert_array_equal(posed(running)[0], posed(restored)[0])


def test_after_an_edit_to_the_graph_parameters_and_states_carry_over(puppet):
    sim, before = playing(puppet, machine(), {"go": False, "gone": 1})
    before.set(go=True)
    sim.step(30)
    before.set(go=False)
    sim, after = playing(puppet, machine("added"), {"new": 4, "go": True})
    after.restore(before.saved())
    assert trace(sim, after, 3)[0] == pytest.approx((0, 1, 0))
    assert after.states == ["busy", "second"] and (after.get("go"), after.get("new")) == (False, 4)


@pytest.mark.parametrize(("field", "value"), [("machines.state", 99), ("machines.entered_by", 7), ("clocks", 1e300)])
def test_a_damaged_save_is_refused_before_a_kernel_sees_it(puppet, field, value):
    sim, animator = playing(puppet, machine(), {"go": False})
    saved = animator.saved()
    sizes = dict(entry.split("=") for entry in saved["playback"]["sizes"].split(","))
    parts = np.split(saved["playback"]["numbers"], np.cumsum([int(size) for size in sizes.values()]))
    parts[list(sizes).index(field)][:] = value
    with pytest.raises(ValueError, match="animator"):
        animator.restore(saved)
    sim.step()
    assert sim["hero"][Animator].state == "idle"


def test_a_fed_parameter_that_returns_to_its_default_hashes_alike_after_a_restore(puppet, tmp_path):
    root = {"lerp": "speed", "of": ["x", "y"]}
    (first, _), (second, _) = (playing(puppet, root, {"speed": 0}, hero={"character": {}}) for _ in "ab")
    first["hero"][Character].move((0, 1))
    first.step(20)
    first.save(tmp_path / "moving.json")
    second.restore(tmp_path / "moving.json")
    for sim in (first, second):
        sim["hero"][Character].stop()
        sim.step(90)
    assert first["hero"][Animator].get("speed") == 0 and first.state_hash() == second.state_hash()


def test_a_restore_takes_back_what_was_set_since_the_save(puppet):
    _, animator = playing(puppet, machine(), {"go": False})
    saved = animator.saved()
    animator.set(go=True)
    animator.restore(saved)
    assert animator.get("go") is False and animator.saved()["parameters"] == {}


def test_a_character_that_feeds_the_graph_cannot_be_removed(puppet):
    sim, _ = playing(puppet, {"lerp": "speed", "of": ["x", "y"]}, {"speed": 0}, hero={"character": {}})
    with pytest.raises(ValueError, match="the Animator of `hero` needs it"):
        sim["hero"].remove(Character)
    sim, _ = playing(puppet, "x", hero={"character": {}})
    sim["hero"].remove(Character)
    sim.step()


def test_a_foot_rides_on_with_a_platform_whose_id_a_restore_changes(tmp_path):
    graph = {"root": "idle", "ik": [{"feet": "auto"}]}
    hero = {"transform": {"position": [0, 0.2, 0]}, "model": str(DATA / "models/hero.glb"), "character": {}}
    scene = {
        "prefabs": {"lift": {"collider": {"box": [3, 0.3, 3]}}},
        "entities": {"hero": hero | {"animator": {"graph": graph}}},
    }
    first, second = (Simulation.from_yaml("entities:", overrides=scene) for _ in "ab")
    first.world.delete(first.world.spawn("lift", position=[9, 0, 0]))
    lift = first.world.spawn("lift", position=[0, 0, 0])

    def slide(sim, ticks):
        for _ in range(ticks):
            sim[lift.name][Transform].position = sim[lift.name][Transform].position + np.array([0.01, 0, 0])
            sim.step()

    slide(first, 30)
    first.save(tmp_path / "riding.json")
    second.restore(tmp_path / "riding.json")
    assert second[lift.name].id != lift.id
    for sim in (first, second):
        slide(sim, 2)
    assert first.state_hash() == second.state_hash()
