import sys
import tracemalloc

import numpy as np
import pytest

from engine import Animator
from engine.testing import NoPops
from tests.animation.puppets import playing, staged, trace

MODES = ("smooth", "frozen", "inertial")
ONCE = {"clip": "slide", "loop": False}


def selector(states, **fade):
    """A machine that goes to whichever state the parameter `to` numbers."""
    ways = [{"from": "any", "to": name, "when": f"to == {number}", **fade} for number, name in enumerate(states)]
    return {"states": states, "transitions": ways}


def started(puppet, root, ticks=1):
    sim, animator = playing(puppet, root, {"to": 0})
    sim.step(ticks)
    return sim, animator


@pytest.mark.parametrize(
    ("curve", "quarter", "half"),
    [
        ("linear", 0.25, 0.5),
        ("Smoothstep", 5 / 32, 0.5),
        ("ease_in", 1 / 16, 0.25),
        ("ease_out", 7 / 16, 0.75),
        ("ease_in_out", 1 / 8, 0.5),
        ({"bezier": [1 / 3, 0, 2 / 3, 0]}, 1 / 64, 1 / 8),
        ([[0, 0], [0.5, 0.9], [1, 1]], 0.45, 0.9),
    ],
)
def test_fade_curves(puppet, curve, quarter, half):
    sim, animator = started(puppet, selector({"a": "x", "b": "y"}, fade=1, curve=curve))
    animator.set(to=1)
    assert trace(sim, animator, 60)[[14, 29, 59], 1] == pytest.approx((quarter, half, 1), abs=1e-4)


@pytest.mark.parametrize(("mode", "source_x"), [("smooth", 0.5), ("frozen", 0.25)])
def test_the_source_plays_on_or_holds(puppet, mode, source_x):
    sim, animator = started(puppet, selector({"a": "slide", "b": "y"}, fade=0.5, mode=mode), ticks=15)
    animator.set(to=1)
    assert trace(sim, animator, 15)[-1] == pytest.approx((source_x / 2, 0.5, 0), abs=1e-5)
    assert animator.state == "b"


def test_an_inertial_fade_is_the_cubic_from_the_offset_and_its_velocity(puppet):
    sim, animator = started(puppet, selector({"a": "slide", "b": "slow_slide"}, fade=0.5, mode="inertial"), ticks=30)
    animator.set(to=1)
    t = np.arange(1, 31) / 60
    s = t / 0.5
    expected = t / 2 + 0.5 * (2 * s**3 - 3 * s**2 + 1) + (1 - 0.5) * 0.5 * (s**3 - 2 * s**2 + s)
    np.testing.assert_allclose(trace(sim, animator, 30)[:, 0], expected, atol=1e-4)
    assert animator.rows.sampled == 1


@pytest.mark.parametrize("first", MODES)
@pytest.mark.parametrize("second", MODES)
@pytest.mark.parametrize("then", [0, 2], ids=["back", "onward"])
@pytest.mark.parametrize("state", ["x", {"clip": "slow_slide", "loop": False}], ids=["loop", "once"])
def test_an_interrupted_fade_does_not_pop(puppet, first, second, then, state):
    root = selector({"a": state, "b": "y", "c": "z"}, fade=0.5, mode=second)
    root["transitions"][1]["mode"] = first
    sim, animator = started(puppet, root, ticks=70)
    with NoPops(sim, "hero", metres=0.02, top_speed=6):
        for to, ticks in ((0, 1), (1, 15), (then, 40)):
            animator.set(to=to)
            sim.step(ticks)
    assert list(animator.weights.values()) == [1]


@pytest.mark.parametrize("mode", MODES)
def test_toggling_every_tick_stays_bounded(puppet, mode):
    sim, animator = started(puppet, selector({"a": "x", "b": ONCE}, fade=0.4, mode=mode), ticks=5)
    sizes = []
    tracemalloc.start()
    for tick in range(1000):
        animator.set(to=tick % 2)
        assert np.abs(trace(sim, animator, 1)).max() < 1.01 and animator.rows.sampled <= 2
        if tick in (199, 999):
            sys._clear_type_cache()  # the interpreter's own, which is bounded but takes thousands of ticks to fill
            sizes.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert sizes[1] - sizes[0] < 20_000


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("ticks_away", [5, 40], ids=["during", "after"])
def test_a_nested_machine_is_entered_at_its_start(puppet, mode, ticks_away):
    inner = {
        "states": {"first": "x", "second": "z"},
        "transitions": [{"from": "first", "to": "second", "when": "time > 1"}],
    }
    sim, animator = started(puppet, selector({"inner": inner, "away": "y"}, fade=0.3, mode=mode), ticks=90)
    assert animator.states == ["inner", "second"]
    animator.set(to=1)
    with NoPops(sim, "hero", metres=0.02, top_speed=9):
        sim.step(ticks_away)
        animator.set(to=0)
        sim.step(30)
    assert animator.states == ["inner", "first"]
    assert animator.joint_position("base") == pytest.approx((1, 0, 0))


def ticks_until_change(sim, animator, most=200):
    first = animator.state
    return next((tick for tick in range(1, most) if sim.step() or animator.state != first), None)


@pytest.mark.parametrize(
    ("state", "way", "ticks"),
    [
        (ONCE, {"when": "finished"}, 61),
        (ONCE, {}, 61),
        ("slide", {"when": "finished"}, 61),
        (ONCE | {"speed": 2}, {"exit_time": 0.5}, 16),
        ("slide", {"exit_time": 2}, 121),
        ("slide", {"when": "time >= 0.5"}, 31),
        ("slide", {"when": "time > 0.1", "exit_time": 0.5}, 31),
        ({"states": {"p": ONCE, "q": ONCE}, "transitions": [{"from": "p", "to": "q"}]}, {}, 121),
        (ONCE | {"speed": 0}, {}, None),
    ],
)
def test_when_a_state_is_left(puppet, state, way, ticks):
    root = {"states": {"a": state, "b": "y"}, "transitions": [{"from": "a", "to": "b", **way}]}
    assert ticks_until_change(*playing(puppet, root)) == ticks


def test_machines_that_differ_only_in_the_order_of_their_states_each_start_in_their_first(puppet):
    def hero(order):
        ways = [{"from": "any", "to": name} for name in "xy"]
        root = {"states": {name: name for name in order}, "transitions": ways}
        return {"model": str(puppet), "animator": {"graph": {"root": root}}}

    sim = staged({order: hero(order) for order in ("xy", "yx")})
    assert [sim[order][Animator].state for order in ("xy", "yx")] == ["x", "y"]


def test_the_first_transition_that_applies_wins(puppet):
    ways = [{"from": "a", "to": "b", "when": "to > 1"}, {"from": "any", "to": "c", "when": "to > 0"}]
    sim, animator = started(puppet, {"states": {"a": "x", "b": "y", "c": "z"}, "transitions": ways})
    animator.set(to=2)
    assert [sim.step() or animator.state for _ in range(3)] == ["b", "c", "c"]
    assert sim.events.counts["state_entered"] == 3


def test_a_trigger_lasts_one_tick_for_every_machine(puppet):
    ways = [{"from": "a", "to": "b", "when": "go"}, {"from": "b", "to": "a", "when": "go"}]
    machine = {"states": {"a": "x", "b": "y"}, "transitions": ways}
    sim, animator = playing(puppet, {"layers": [{"play": machine}, {"play": machine, "weight": 0}]}, {"go": "trigger"})
    animator.trigger("go")
    sim.step(5)
    assert animator.states == ["b", "b"] and not animator.get("go")


def test_a_synced_entry_starts_at_the_phase_of_the_source(puppet):
    sim, animator = started(puppet, selector({"a": "slide", "b": "slow_slide"}, fade=0, sync=True), ticks=45)
    animator.set(to=1)
    assert trace(sim, animator, 1)[0, 0] == pytest.approx(0.75 + 1 / 120, abs=1e-5)


def test_states_are_left_from_the_inside_and_entered_from_the_outside(puppet):
    sim, animator = playing(puppet, selector({"outer": {"states": {"inner": "x"}}, "other": "y"}), {"to": 0})
    seen = []
    sim.events.on("*", lambda event: seen.append((event.name[6:], event.data["state"], event.entity.name)))
    sim.step(3)
    animator.set(to=1)
    sim.step(30)
    expected = [
        ("entered", "outer"),
        ("entered", "inner"),
        ("exited", "inner"),
        ("exited", "outer"),
        ("entered", "other"),
    ]
    assert seen == [(*pair, "hero") for pair in expected]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("1 < a < 3", True),
        ("a * 2 + 1 == 5 and not flag", True),
        ("flag or a % 2 != 0", False),
        ("abs(-a) >= max(a, 1) and min(a, 1) <= 1", True),
        ("clamp(a, 3, 4) ** 2 == 9", True),
        ("v.z - v.x > a", False),
        ("(a if flag else -a) < 0", True),
        ("a / 0 == 0", True),
        ("flag == false", True),
    ],
)
@pytest.mark.filterwarnings("ignore::engine.DataWarning")
def test_conditions_read_as_python(puppet, condition, holds):
    root = {"states": {"no": "x", "yes": "y"}, "transitions": [{"from": "no", "to": "yes", "when": condition}]}
    sim, animator = playing(puppet, root, {"a": 2, "flag": False, "v": [1, 2, 3]})
    sim.step()
    assert animator.state == ("yes" if holds else "no")
