"""Added travel, steering and warping."""

import numpy as np
import pytest

from engine import Animator, Character, DataWarning, Transform
from tests.animation.puppets import playing, staged

MOVING = {"stride": {"root_motion": True}, "corner": {"root_motion": True}}
ROLL = {"clip": "y", "loop": False, "travel": [0, 0, 3]}


def arena(puppet, root, hero=(), foe=(4, 0, 3), **graph):
    hero = {"model": str(puppet), "animator": {"graph": {"clips": MOVING, "root": root, **graph}}, **dict(hero)}
    sim = staged(
        {"ground": {"terrain": {"size": [60, 60]}}, "hero": hero, "foe": {"transform": {"position": list(foe)}}}
    )
    return sim, sim["hero"][Transform]


def track(sim, place, ticks):
    return np.array([sim.step() or place.position for _ in range(ticks)])


def between_idles(move, **fade):
    transitions = [{"from": "idle", "to": "move", "when": "time > 0.1", **fade}, {"from": "move", "to": "done", **fade}]
    return {"states": {"idle": "x", "move": move, "done": "x"}, "transitions": transitions}


@pytest.mark.parametrize("hero", [{}, {"character": {}}], ids=["plain", "character"])
@pytest.mark.parametrize("fade", [{"fade": 0}, {}, {"mode": "frozen"}, {"mode": "inertial"}], ids=str)
def test_travel_covers_its_distance_whatever_the_fades(puppet, hero, fade):
    sim, place = arena(puppet, between_idles(ROLL, **fade), hero | {"transform": {"rotation": [0, 90, 0]}})
    sim.step(120)
    assert place.position == pytest.approx((3, 0, 0), abs=1e-5)


def test_travel_under_clips_replaces_the_clip_s_own_and_follows_its_curve(puppet):
    travel = {"by": [2, 0, 0], "during": [0.25, 0.75], "curve": "ease_in"}
    sim, place = arena(puppet, "roll", clips={"roll": {"clip": "stride", "travel": travel}})
    time = np.arange(1, 121) / 60
    expected = 2 * (time // 1 + np.clip((time % 1 - 0.25) / 0.5, 0, 1) ** 2)
    assert track(sim, place, 120) == pytest.approx(expected[:, None] * (1, 0, 0), abs=1e-4)
    assert sim["hero"][Animator].joint_position("base") == pytest.approx((4, 0, 0), abs=1e-4)
    assert "travels [2, 0, 0] from 0.25 to 0.75 s" in sim["hero"][Animator].why()


def test_at_auto_is_the_speed_of_added_travel(puppet):
    points = [{"at": 0, "play": "x"}, {"at": "auto", "play": {"clip": "slow_slide", "travel": [0, 0, 8]}}]
    assert playing(puppet, {"blend1d": 1, "points": points})[1].weights["slow_slide"] == pytest.approx(0.25)


@pytest.mark.parametrize("hero", [{}, {"character": {}}], ids=["plain", "character"])
def test_travel_may_rise(puppet, hero):
    sim, place = arena(puppet, ROLL | {"travel": [0, 2, 1]}, hero)
    path = track(sim, place, 120)
    assert path[[29, 59]] == pytest.approx(np.array([(0, 1, 0.5), (0, 2, 1)]), abs=1e-4)
    assert path[:, 1].max() < 2.0001 and path[-1, 1] == pytest.approx(0 if hero else 2)


def test_a_character_runs_on_while_its_roll_fades_out(puppet):
    sim, place = arena(puppet, between_idles(ROLL, fade=0.5), {"character": {"walk_speed": 2}})
    sim["hero"][Character].move((0, 1))
    speeds = np.diff(track(sim, place, 110)[:, 2]) * 60
    assert speeds[40] == pytest.approx(3) and speeds[81] == pytest.approx(1, abs=0.1) and speeds[-1] == pytest.approx(2)


@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, 1, -1), (-2, 2, -2)])
@pytest.mark.parametrize("hero", [{}, {"character": {}}], ids=["plain", "character"])
def test_root_motion_mirrors_with_its_entity(puppet, scale, hero):
    paths = [track(*arena(puppet, "corner", hero | {"transform": {"scale": list(s)}}), 150) for s in ((1, 1, 1), scale)]
    assert paths[1] == pytest.approx(paths[0] * scale, abs=1e-5)


def test_a_mirrored_character_is_fed_its_velocity_mirrored(puppet):
    root = {"clip": "x", "speed": "velocity_x"}
    sim, _ = arena(puppet, root, {"character": {}, "transform": {"scale": [-1, 1, 1]}}, parameters={"velocity_x": 0})
    sim["hero"][Character].face((0, 1))
    sim["hero"][Character].move((1, 0))
    sim.step(30)
    assert sim["hero"][Animator].get("velocity_x") == pytest.approx(-1.5)


@pytest.mark.parametrize(("steer", "degrees"), [(0, 0), (30, 30), (500, 90), ("120 if aim else 0", 30)])
def test_steering_turns_no_faster_than_its_rate(puppet, steer, degrees):
    clips = {"y": {"windows": {"aim": [0.25, 0.5]}}}
    sim, place = arena(puppet, ROLL | {"steer": steer}, {"character": {}}, clips=clips)
    sim["hero"][Character].move((1, 0))
    sim.step(60)
    assert place.rotation[1] == pytest.approx(degrees, abs=1e-4)
    assert "steered by its character, at up to" in sim["hero"][Animator].why()


def test_steering_to_a_target_needs_no_character(puppet):
    sim, place = arena(puppet, {"clip": "stride", "steer": {"rate": 180, "target": "foe"}}, foe=(-20, 0, 0))
    sim.step(15)
    assert place.rotation[1] == pytest.approx(-45)
    sim.step(45)
    offset = (-20, 0, 0) - place.position
    assert place.forward == pytest.approx(offset / np.linalg.norm(offset), abs=1e-3)
    with pytest.warns(DataWarning, match="nothing steers"):
        arena(puppet, {"clip": "stride", "steer": 180})


@pytest.mark.parametrize("hero", [{}, {"character": {}}, {"transform": {"scale": [-2, 2, 2], "rotation": [0, 160, 0]}}])
@pytest.mark.parametrize(
    "move", [ROLL, {"clip": "corner"}, ROLL | {"travel": [0, 0, 0]}], ids=["travel", "own", "none"]
)
@pytest.mark.parametrize("fade", [0, 0.3])
def test_a_warp_lands_on_its_target(puppet, hero, move, fade):
    sim, place = arena(puppet, between_idles(move | {"loop": False, "warp": "foe"}, fade=fade), hero)
    path = track(sim, place, 110)
    assert path[-1] == pytest.approx((4, 0, 3), abs=1e-5)
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 1.6 * 5 / 60


def test_a_warp_stops_short_facing_a_target_that_moves(puppet):
    warp = {"target": "spot", "distance": 1, "during": [0.2, 0.7]}
    travel = {"by": [0, 0, 1], "during": [0.3, 0.7]}
    sim, place = arena(puppet, ROLL | {"travel": travel, "warp": warp}, parameters={"spot": [0, 0, 0]})
    animator = sim["hero"][Animator]
    for tick in range(1, 61):
        animator.set(spot=(spot := np.array([-3, 0, min(tick, 42) / 42])))
        sim.step()
        assert tick > 18 or np.abs(place.position).max() < 1e-9  # it stands while the clip does
    assert place.position + place.forward == pytest.approx(spot, abs=1e-5)
    assert "warped to spot by" in animator.why()


@pytest.mark.parametrize(
    ("lost", "why"), [(False, "foe was 4.91 m away, and `within` is 4"), (True, "there was no foe")]
)
def test_with_no_target_in_reach_as_it_begins_a_warp_plays_as_made(puppet, lost, why):
    sim, place = arena(puppet, ROLL | {"warp": {"target": "foe", "within": 4, "during": [0.05, 1]}})
    if lost:
        sim.world.delete(sim["foe"])
    sim.step(70)
    assert place.position == pytest.approx((0, 0, 3)) and why in sim["hero"][Animator].why()


def test_each_entry_into_a_state_warps_afresh(puppet):
    leap = ROLL | {"warp": {"target": "foe", "within": 4.5}}
    sim, place = arena(puppet, {"states": {"leap": leap}, "transitions": [{"from": "leap", "to": "leap"}]})
    path = track(sim, place, 120)
    assert path[[59, 119]] == pytest.approx(np.array([(0, 0, 3), (4, 0, 3)]), abs=1e-5)
