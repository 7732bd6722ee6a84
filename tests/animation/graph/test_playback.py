"""Playback speed, loops whose keys start late, `select`, and workers."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine import Animator, Transform, load_model
from engine.animation.evaluator.advance import advance
from engine.animation.worker import Worker
from tests.animation.graph.test_random_graphs import PARAMETERS, random_node
from tests.animation.puppets import playing, staged, trace
from tests.assets.documents import Document

pytestmark = pytest.mark.filterwarnings("ignore::engine.DataWarning")


@pytest.mark.parametrize("mode", ["smooth", "frozen", "inertial"])
def test_playback_speed_scales_clips_fades_and_time_alike(puppet, mode):
    leave = {"from": "a", "to": "b", "when": "time >= 0.5", "fade": 0.4, "mode": mode}
    root = {"states": {"a": "slide", "b": {"clip": "y", "travel": [0, 0, 1]}}, "transitions": [leave]}
    (sim, normal), (slow_sim, slow) = playing(puppet, root), playing(puppet, root)
    slow.playback_speed = 0.25
    assert trace(slow_sim, slow, 280)[3::4] == pytest.approx(trace(sim, normal, 70), abs=0.007)
    assert slow.why().startswith("playback speed 0.25\n")


def test_a_hit_stop_holds_everything_and_an_inertial_fade_begun_in_it_does_not_burst(puppet):
    leave = {"from": "a", "to": "b", "when": "go", "fade": 0.3, "mode": "inertial"}
    for slowest in (0, 1e-4, 0.01):
        sim, animator = playing(
            puppet, {"states": {"a": "slide", "b": "stride"}, "transitions": [leave]}, {"go": "trigger"}
        )
        before = trace(sim, animator, 30)[-1]
        animator.playback_speed = slowest
        animator.trigger("go")
        assert trace(sim, animator, 5) == pytest.approx(np.tile(before, (5, 1)), abs=2e-3)
        assert "a -> b fired 0.00 s ago" in animator.why()
        animator.playback_speed = 1
        assert np.abs(np.diff(trace(sim, animator, 30), axis=0)).max() < 0.06


def test_wiring_sets_playback_speed_and_only_within_its_range(puppet):
    wiring = {"on": "start", "do": {"set": "self.animator.playback_speed", "to": 2}}
    sim, animator = playing(puppet, "slide", hero={"wiring": wiring})
    assert np.diff(trace(sim, animator, 9)[-2:, 0]) == pytest.approx(2 / 60, abs=1e-5)
    for speed in (-1, 101, np.nan):
        with pytest.raises(ValueError, match="playback_speed"):
            animator.playback_speed = speed


@pytest.fixture(scope="module")
def late(tmp_path_factory):
    """Keys from 0.25 to 0.75 s, at 1 m/s."""
    document = Document(nodes=[{"name": "base"}])
    document.animate([0.25, 0.75], {(0, "translation"): [[0, 0, 0], [0.5, 0, 0]]}, "go")
    return document.save(tmp_path_factory.mktemp("late") / "late.glb")


def test_a_loop_runs_from_its_first_key_and_its_moments_stay_with_their_poses(late):
    clips = {"go": {"root_motion": True, "events": {"half": 0.5, "end": 0.75}, "windows": {"first": [0, 0.35]}}}
    sim, animator = playing(late, "go", clips=clips)
    heard = []
    for name in ("half", "end", "window_closed"):
        sim.events.on(name, lambda _: heard.append(sim["hero"][Transform].position[0]))
    assert trace(sim, animator, 60)[:, 0] == pytest.approx(np.arange(1, 61) / 60, abs=1e-5)
    assert heard == pytest.approx([0.1, 0.25, 0.5, 0.6, 0.75, 1], abs=1e-5)


def test_a_one_shot_a_range_and_the_model_keep_the_file_s_times(late):
    assert load_model(late).pose("go", 0.5).position("base")[0] == pytest.approx(0.25)
    for root, clips in (({"clip": "go", "loop": False}, {}), ("go", {"go": {"range": [0, 0.75]}})):
        assert trace(*playing(late, root, clips=clips), 30)[-1, 0] == pytest.approx(0.25, abs=1e-5)


def test_each_instance_selects_its_own_clip_and_time(puppet):
    root = {"select": "clip", "start": "at", "of": ["slide", {"clip": "stride", "loop": False}]}
    choices = {"a": (0, 0.25), "b": (1, 0.5), "c": (7, 9), "d": (-3, 2.5), "e": (0.4, -1)}
    graph = {"parameters": {"clip": 0, "at": 0}, "root": root}
    sim = staged(
        {
            n: {"model": str(puppet), "animator": {"graph": graph, "parameters": {"clip": c, "at": t}}}
            for n, (c, t) in choices.items()
        }
    )
    sim.step(6)
    places = [sim[name][Animator].joint_position("base") for name in choices]
    assert places == pytest.approx(np.array([(0.35, 0, 0), (0, 0, 0.6), (0, 0, 1), (0.6, 0, 0), (0.1, 0, 0)]), abs=1e-5)
    assert (
        "select clip = 1, from 0.50 s" in sim["b"][Animator].why()
        and not sim.events.counts
        and not sim["a"][Animator].states
    )


def test_a_jump_within_a_clip_is_smooth_and_skips_the_events_and_travel_between(puppet):
    clips = {"slide": {"events": {"skipped": 0.4, "heard": 0.8}, "travel": [0, 0, 1]}, "leg_slide": {}}
    root = {"select": 0, "start": "at", "when": "jump", "fade": 0.2, "of": ["leg_slide"]}
    sim, animator = playing(puppet, root, {"at": 0, "jump": "trigger"}, clips={"leg_slide": clips["slide"]})
    sim.step(12)
    animator.set(at=0.7, jump=True)
    own = [sim.step() or animator.joint_position("leg")[2] - sim["hero"][Transform].position[2] for _ in range(18)]
    assert sim.events.counts == {"heard": 1} and sim["hero"][Transform].position[2] == pytest.approx(0.25)
    assert animator.rows.states.nodes[0, 1].time == pytest.approx(1) and np.abs(np.diff(own)).max() < 0.05


def test_a_selected_one_shot_is_finished_at_its_end(puppet):
    chosen = {"select": 0, "start": 0.75, "of": [{"clip": "slide", "loop": False}]}
    sim, animator = playing(puppet, {"states": {"a": chosen, "b": "y"}, "transitions": [{"from": "a", "to": "b"}]})
    assert [sim.step(ticks) or animator.state for ticks in (15, 1)] == ["a", "b"]


def test_two_workers_may_share_a_crowd(puppet):
    random = np.random.default_rng(5)
    member = {
        "model": str(puppet),
        "animator": {"graph": {"parameters": PARAMETERS, "root": random_node(random, 3, ["smooth"])}},
    }
    whole, split = (staged({f"e{n}": member for n in range(8)})["e0"][Animator].rows for _ in "ab")
    workers = [Worker(), Worker()]

    def run(crowd, worker, first, end):
        scratch = worker.scratch(crowd.program, end - first)
        count = advance(crowd.program.graph, crowd.data, crowd.states, scratch, first, end, 1 / 60)
        return scratch.events[:count].tolist()

    with ThreadPoolExecutor(2) as threads:
        for _ in range(40):
            whole.states.values[:, 2:] = split.states.values[:, 2:] = random.random(
                whole.states.values[:, 2:].shape
            ).round()
            halves = threads.map(run, [split] * 2, workers, (0, 4), (4, 8))
            assert [event for half in halves for event in half] == run(whole, whole.worker, 0, 8)
            assert np.array_equal(whole.states.nodes, split.states.nodes)
