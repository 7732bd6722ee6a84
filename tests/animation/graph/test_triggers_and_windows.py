import numpy as np
import pytest

from engine import Animator, Character
from tests.animation.puppets import playing, problems_in, staged

ONCE = {"clip": "slide", "loop": False}


def gated(opens_at, **more):
    transitions = [
        {"from": "a", "to": "b", "when": f"go and time >= {opens_at}"},
        {"from": "b", "to": "c", "when": "go"},
    ]
    return {"states": {"a": "x", "b": "y", "c": "z"}, "transitions": transitions, **more}


def log_windows(sim):
    """(tick, "+hit" or "-hit")."""
    log = []
    for name, sign in (("window_opened", "+"), ("window_closed", "-")):
        sim.events.on(name, lambda event, sign=sign: log.append((sim.tick + 1, sign + event.data["window"])))
    return log


@pytest.mark.parametrize(
    ("opens_at", "state", "why"), [(0.28, "b", "taken by a -> b after 0.30"), (0.3, "a", "lapsed")]
)
def test_a_trigger_waits_its_time_and_is_taken_once(puppet, opens_at, state, why):
    sim, animator = playing(puppet, gated(opens_at), {"go": {"trigger": 0.3}})
    animator.trigger("go")
    sim.step(6)
    assert animator.get("go") and "trigger go is waiting, for 0.20 s more" in animator.why()
    sim.step(40)
    assert animator.state == state and not animator.get("go") and why in animator.why()


def test_firing_again_renews_the_wait_and_setting_it_false_ends_it(puppet):
    for last_word, state in ((True, "b"), (False, "a")):
        sim, animator = playing(puppet, gated(0.4), {"go": {"trigger": 0.3}})
        animator.trigger("go")
        sim.step(12)
        animator.set(go=last_word)
        sim.step(30)
        assert animator.state == state


def test_every_machine_sees_a_trigger_on_the_tick_that_one_takes_it(puppet):
    layers = [{"play": gated(0.1)}, {"play": gated(0.1)}, {"play": gated(0.2)}]
    sim, animator = playing(puppet, {"layers": layers}, {"go": {"trigger": 1}})
    animator.trigger("go")
    sim.step(30)
    assert animator.states == ["b", "b", "a"]


def test_a_trigger_that_is_only_named_under_not_is_left_waiting(puppet):
    root = gated(9)
    root["transitions"][0]["when"] = "not (go and time > 5)"
    sim, animator = playing(puppet, root, {"go": {"trigger": 1}})
    animator.trigger("go")
    sim.step(2)
    assert animator.state == "c"


def test_a_character_s_jump_may_wait(puppet):
    root = {"states": {"a": "x", "b": "y"}, "transitions": [{"from": "a", "to": "b", "when": "jump and time > 1.4"}]}
    graph = {"parameters": {"jump": {"trigger": 0.5}}, "root": root}
    sim = staged(
        {
            "ground": {"terrain": {"size": [9, 9]}},
            "hero": {"model": str(puppet), "character": {}, "animator": {"graph": graph}},
        }
    )
    for state in "ab":
        sim["hero"][Character].jump()
        sim.step(70)
        assert sim["hero"][Animator].state == state


def test_a_window_opens_and_closes_on_its_ticks(puppet):
    clips = {"slide": {"windows": {"hit": [[0.2, 0.3], [0.5, 0.6]], "all": [0, 1]}}}
    sim, animator = playing(puppet, ONCE, clips=clips)
    log = log_windows(sim)
    sim.step(13)
    assert (
        animator.windows == ["hit", "all"] and "window hit (0.20 to 0.30 s, 0.50 to 0.60 s) is open" in animator.why()
    )
    sim.step(80)
    assert log == [(1, "+all"), (12, "+hit"), (18, "-hit"), (30, "+hit"), (36, "-hit"), (60, "-all")]


@pytest.mark.parametrize("speed", [1, -1, 7.5, -30, 150])
@pytest.mark.parametrize("window", [[0, 0.001], [0.371, 0.372], [0.2, 1]])
def test_no_pass_through_a_window_is_missed_however_fast(puppet, speed, window):
    sim, animator = playing(
        puppet, {"clip": "slide", "speed": "rate"}, {"rate": speed}, clips={"slide": {"windows": {"hit": window}}}
    )
    log = log_windows(sim)
    sim.step(round(5 * 60 / abs(speed)) - 1)
    animator.set(rate=speed * (1 - 0.03 / abs(speed)))  # stops just short of a sixth pass
    sim.step()
    sim["hero"].remove(Animator)
    sim.step()
    assert [change for _, change in log] == ["+hit", "-hit"] * 5


@pytest.mark.parametrize("mode", ["smooth", "frozen", "inertial"])
@pytest.mark.parametrize(("to", "reopens"), [("idle", False), ("next", True), ("attack", True)])
def test_an_interruption_closes_a_window_at_once(puppet, mode, to, reopens):
    clips = {name: {"windows": {"hit": [0, 0.9]}} for name in ("slide", "stride")}
    inner = {"states": {"only": ONCE}}
    routes = [{"from": "attack", "to": to, "when": "go", "fade": 0.5, "mode": mode}]
    root = {
        "states": {"attack": inner, to: inner if to == "attack" else "stride" if reopens else "x"},
        "transitions": routes,
    }
    sim, animator = playing(puppet, root, {"go": "trigger"}, clips=clips)
    sim.step(9)
    log = log_windows(sim)
    animator.trigger("go")
    sim.step(5)
    assert log == [(10, "-hit"), (10, "+hit")][: 1 + reopens]


def test_a_buffered_attack_waits_for_the_cancel_window(puppet):
    root = {
        "states": {"one": ONCE, "two": "y"},
        "transitions": [{"from": "one", "to": "two", "when": "attack and cancel"}],
    }
    sim, animator = playing(
        puppet, root, {"attack": {"trigger": 0.3}}, clips={"slide": {"windows": {"cancel": [0.5, 0.8]}}}
    )
    sim.step(20)
    animator.trigger("attack")
    sim.step(10)
    assert animator.state == "one" and "`cancel` is false (cancel = closed)" in animator.why()
    sim.step()
    assert animator.state == "two" and "window cancel (0.50 to 0.80 s) is closed, as its state" in animator.why()


def test_openings_and_closings_alternate_in_any_blend(puppet):
    clips = {name: {"windows": {"hit": [0.1 + 0.2 * n, 0.5 + 0.2 * n]}} for n, name in enumerate("xyz")}
    root = {"layers": [{"play": {"lerp": "p", "of": ["x", "y"]}}, {"play": "z", "weight": "q"}]}
    sim, animator = playing(puppet, root, {"p": 0, "q": 0}, clips=clips)
    log, random = log_windows(sim), np.random.default_rng(0)
    for tick in range(1, 300):
        p, q, time = random.random(), float(random.random() < 0.5), tick % 60 / 60 + 1e-9
        animator.set(p=p, q=q)
        sim.step()
        starts = [0.3 if p > 0.5 else 0.1, *([0.5] if q else [])]
        assert bool(animator.windows) == any(start <= time < start + 0.4 for start in starts) == len(log) % 2
    assert [change for _, change in log] == (["+hit", "-hit"] * len(log))[: len(log)]


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ("clips: {x: {windows: {hit: [0.5, 2]}}}", "runs past the clip's end"),
        ("clips: {x: {windows: {hit: [0.5, 0.2]}}}", "the end after the start"),
        ("clips: {x: {windows: {hit: [[0, 0.5], [0.4, 0.6]]}}}", "must not overlap"),
        ("clips: {x: {windows: {hit: 0.5}}}", "a list of 2 numbers"),
        ("clips: {x: {windows: {time: [0, 1]}}}", "cannot be a window's name"),
        ("clips: {x: {windows: {hit: [0, 1]}}}\nparameters: {hit: 0}", "both a parameter and a window"),
        ("parameters: {go: {trigger: -1}}", "the seconds that it waits"),
        ("parameters: {go: {triger: 1}}", "unknown key `triger`"),
        ("root: {clip: x, steer: 90}", "no root motion to steer"),
        ("root: {clip: x, travel: [0, 0, 1], warp: hero}", "a loop has no end"),
        ("root: {clip: x, travel: [0, 0, 1], loop: false, warp: nobody}", "unknown parameter or entity `nobody`"),
        ("root: {clip: x, travel: {by: [0, 0, 1], during: [0, 3]}}", "runs past the clip's end"),
        ("root: {select: 0, of: [{lerp: 0, of: [x, y]}]}", "chooses among clips"),
        (
            "clips: {a: nothing}\nroot: {clip: a, travel: {by: [0, 0, 1], during: [0, 1]}, steer: 1}",
            "no clip `nothing`",
        ),
    ],
)
def test_a_slip_gives_one_located_error(puppet, graph, message):
    (problem,) = problems_in(puppet, graph)
    assert message in problem.message and problem.location.line
