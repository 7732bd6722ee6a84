import numpy as np
import pytest

from engine import Animator, Character, DataWarning, Transform
from tests.animation.puppets import playing, staged
from tests.assets.figures import SPEED, Figure

MOVING = {"stride": {"root_motion": True}, "corner": {"root_motion": True}}
MEADOW = {"terrain": {"size": [100, 100]}}


@pytest.mark.parametrize("speed", [1, 0.4, 2.5, -1, -6, 150])
def test_each_event_fires_once_for_each_crossing(puppet, speed):
    events = {"start": 0, "middle": 0.37, "end": 1, "twice": [0.2, 0.7]}
    sim, _ = playing(puppet, {"clip": "slide", "speed": speed}, clips={"slide": {"events": events}})
    sim.step(round(10 * 60 / abs(speed)))
    assert sim.events.counts == {"start": 10, "middle": 10, "end": 10, "twice": 20}


@pytest.mark.parametrize("speed", [1, -1, 500])
def test_a_one_shot_fires_its_first_and_last_events_once(puppet, speed):
    clips = {"slide": {"events": {"start": 0, "end": 1}}}
    sim, _ = playing(puppet, {"clip": "slide", "loop": False, "speed": speed}, clips=clips)
    sim.step(200)
    assert sim.events.counts == {"start": 1, "end": 1}


def test_three_blended_clips_give_one_event_a_cycle_whichever_leads(puppet):
    clips = {name: {"events": {"step": time}} for name, time in zip("xyz", (0.95, 0.05, 0.12), strict=True)}
    sim, animator = playing(puppet, {"lerp3": ["p", "q"], "of": ["x", "y", "z"]}, {"p": 0, "q": 0}, clips=clips)
    random = np.random.default_rng(0)
    sim.step(30)
    for cycle in range(1, 21):
        for _ in range(60):
            animator.set(p=random.random() * 0.7, q=random.random() * 0.7)
            sim.step()
        assert sim.events.counts["step"] == cycle


def test_clips_of_no_weight_and_states_that_fade_out_are_silent(puppet):
    clips = {"x": {"events": {"hidden": 0.5}}, "y": {"events": {"fading": 0.5}}, "z": {"events": {"heard": 0.5}}}
    states = {"a": {"lerp": 1, "of": ["x", "y"]}, "b": "z"}
    sim, _ = playing(
        puppet, {"states": states, "transitions": [{"from": "a", "to": "b", "exit_time": 0.2, "fade": 2}]}, clips=clips
    )
    sim.step(60)
    assert [sim.events.counts[name] for name in ("hidden", "fading", "heard")] == [0, 0, 1]


@pytest.mark.parametrize("speed", [1, 0.5, 3, 7.5, 150])
def test_ten_cycles_of_a_metre_make_ten_metres(puppet, speed):
    turned = {"transform": {"rotation": [0, 90, 0]}}
    sim, animator = playing(puppet, {"clip": "stride", "speed": speed}, hero=turned, clips=MOVING)
    sim.step(round(600 / speed))
    assert sim["hero"][Transform].position == pytest.approx((10, 0, 0), abs=1e-5)
    assert animator.joint_position("base") == pytest.approx((10, 0, 0), abs=1e-5)


@pytest.mark.parametrize("speed", [1, 4, 120])
def test_four_quarter_turns_close_a_square(puppet, speed):
    sim, _ = playing(puppet, {"clip": "corner", "speed": speed}, clips=MOVING)
    sim.step(120 // speed)
    assert sim["hero"][Transform].position == pytest.approx((2, 0, 0), abs=1e-4)
    sim.step(120 // speed)
    assert sim["hero"][Transform].matrix == pytest.approx(np.eye(4), abs=1e-4)


def test_reverse_play_returns_home(puppet):
    sim, animator = playing(puppet, {"clip": "corner", "speed": "rate"}, {"rate": 1.3}, clips=MOVING)
    sim.step(77)
    animator.set(rate=-1.3)
    sim.step(77)
    assert sim["hero"][Transform].matrix == pytest.approx(np.eye(4), abs=1e-5)


def test_root_motion_is_blended_and_left_alone_by_an_upper_layer(puppet):
    layers = [{"play": {"lerp": 0.25, "of": ["stride", "y"]}}, {"play": "lift", "mask": "arm"}]
    sim, _ = playing(puppet, {"layers": layers}, clips=MOVING)
    sim.step(120)
    assert sim["hero"][Transform].position == pytest.approx((0, 0, 1.5), abs=1e-5)


def test_root_motion_goes_through_collision(puppet):
    cliff = {"terrain": {"size": [8, 8], "heights": [[0, 0]] * 7 + [[9, 9]] * 2}}
    hero = {"model": str(puppet), "character": {}, "animator": {"graph": {"root": "stride", "clips": MOVING}}}
    sim = staged({"cliff": cliff, "hero": hero})
    sim.step(60)
    assert sim["hero"][Transform].position == pytest.approx((0, 0, 1), abs=1e-3)
    sim.step(300)
    assert sim["hero"][Transform].position[2] < 2.1 and sim["hero"][Character].grounded


def test_root_motion_is_in_metres_on_a_rig_in_centimetres_that_faces_backwards(tmp_path):
    wrapper = {"scale": [0.01] * 3, "rotation": [0, 1, 0, 0]}
    path = Figure(unit=0.01).document(wrapper, walking=True).save(tmp_path / "mixamo.glb")
    sim, animator = playing(path, "Walk", clips={"Walk": {"root_motion": True}})
    sim.step(180)
    assert sim["hero"][Transform].position == pytest.approx((0, 0, 3 * SPEED), abs=1e-3)
    assert 0.8 < animator.joint_position("hips")[1] < 1


@pytest.mark.filterwarnings("ignore::engine.DataWarning")
def test_a_character_feeds_the_parameters_that_the_graph_declares(puppet):
    fed = {"speed": 0, "velocity_x": 0, "velocity_z": 0, "vertical_speed": 0, "grounded": False, "jump": "trigger"}
    root = {"states": {"stand": "x", "leap": "y"}, "transitions": [{"from": "stand", "to": "leap", "when": "jump"}]}
    hero = {
        "model": str(puppet),
        "character": {"walk_speed": 2},
        "animator": {"graph": {"parameters": fed, "root": root}},
    }
    sim = staged({"meadow": MEADOW, "hero": hero})
    character, animator = sim["hero"][Character], sim["hero"][Animator]
    character.face((1, 0))
    character.move((0.6, -0.8))
    sim.step(120)
    assert [animator.get(name) for name in list(fed)[:5]] == pytest.approx([2, 1.6, 1.2, 0, True])
    character.jump()
    sim.step(3)
    assert animator.state == "leap" and animator.get("vertical_speed") > 1 and not animator.get("grounded")


@pytest.mark.parametrize(("scale", "speed", "cycles"), [(1, SPEED, 1), (1, 2 * SPEED, 2), (2, 2 * SPEED, 1)])
def test_at_auto_places_a_clip_at_its_speed_and_keeps_up_beyond_it(tmp_path, scale, speed, cycles):
    path = Figure().document(walking=True).save(tmp_path / "walker.glb")
    root = {"blend1d": speed, "points": [{"at": "auto", "play": "rest"}, {"at": "auto", "play": "Walk"}]}
    clips = {"Walk": {"events": {"cycle": 0.5}}}
    sim, animator = playing(path, root, hero={"transform": {"scale": scale}}, clips=clips)
    sim.step(600)
    assert sim.events.counts["cycle"] == 10 * cycles and animator.weights["Walk"] > 0.99
    assert abs(animator.joint_position("hips")[2]) < 0.01  # the clip travels, and is played in place


def test_a_socket_carries_an_entity_on_a_joint(puppet):
    hero = {"model": str(puppet), "transform": {"position": [5, 0, 0]}, "animator": {"graph": {"root": "corner"}}}
    torch = {"socket": {"entity": "hero", "joint": "hand"}, "transform": {"position": [0, 0, 1]}}
    sim = staged({"torch": torch, "hero": hero})
    sim.step(30)
    assert sim["torch"][Transform].position == pytest.approx((6, 0, np.sqrt(2)), abs=1e-4)
    assert sim["torch"][Transform].rotation == pytest.approx((0, 45, 0), abs=1e-2)
    sim.world.delete(sim["hero"])
    sim.step(2)
    assert "torch" not in sim


def test_a_row_that_is_used_again_starts_clean(puppet):
    member = {"model": str(puppet), "animator": {"graph": {"root": "slide"}}}
    sim = staged({"old": member, "other": member})
    sim.step(20)
    sim.world.delete(sim["old"])
    sim.step()
    sim.world.spawn(name="new", **member)
    sim.step(6)
    assert [sim[name][Animator].joint_position("base")[0] for name in ("new", "other")] == pytest.approx(
        [0.1, 0.45], abs=1e-5
    )


@pytest.mark.parametrize(("slip", "meant"), [("footstpe", "footstep"), ("window_opend", "window_opened")])
def test_wiring_is_warned_of_a_slip_in_the_name_of_a_graph_s_event(puppet, slip, meant):
    def wired(name):
        hero = {"wiring": [{"on": name, "do": {"emit": "heard"}}]}
        return playing(puppet, "x", hero=hero, clips={"x": {"events": {"footstep": 0.1}}})

    wired(meant)
    with pytest.warns(DataWarning, match=f"did you mean `{meant}`"):
        wired(slip)
