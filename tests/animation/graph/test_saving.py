import numpy as np
import pytest

from engine import Animator
from tests.animation.graph.test_random_graphs import PARAMETERS, posed, random_node, stream
from tests.animation.puppets import playing, trace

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
    saved["playback"][field][:] = value
    with pytest.raises(ValueError, match="animator"):
        animator.restore(saved)
    sim.step()
    assert sim["hero"][Animator].state == "idle"
