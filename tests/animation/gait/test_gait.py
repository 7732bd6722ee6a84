import json
from dataclasses import replace

import numpy as np
import pytest

from engine.animation.gait.cycle import cut_cycle
from engine.animation.gait.measure import measure_gait
from engine.animation.gait.report import describe
from engine.assets.clip import Clip
from engine.assets.rig import RigConfig, load_rig
from tests.assets.documents import puppet
from tests.assets.figures import PERIOD, STANCE, Figure, places, turn
from tests.support import CORPUS, needs_corpus


def corpus_rig(file):
    return load_rig(RigConfig(file=CORPUS / file))


def apart(a, b):
    """Around a loop of one period."""
    return abs((a - b + PERIOD / 2) % PERIOD - PERIOD / 2)


@pytest.mark.parametrize("travel", [True, False])
@pytest.mark.parametrize("figure", [Figure(), Figure(thigh=0.2, shin=0.2, unit=0.01, space=turn("x", 90), rolls=2)])
def test_a_walk_of_known_speed(tmp_path, figure, travel):
    rig = figure.rig(tmp_path, walking=True, travel=travel)
    gait = measure_gait(rig, rig.model.clips[0])
    assert gait.velocity == pytest.approx((0, figure.speed), abs=0.005)
    assert gait.feet == (rig.roles["left_foot"], rig.roles["right_foot"])
    assert gait.contacts.mean(axis=1) == pytest.approx(STANCE, abs=0.06)
    assert sorted(foot for foot, _ in gait.footfalls) == [0, 1]
    assert all(apart(time, foot / 2) < 0.03 for foot, time in gait.footfalls)


def test_an_idle_has_no_speed_and_no_steps(tmp_path):
    rig = Figure().rig(tmp_path, walking=True, speed=0.01)
    for clip in (rig.model.clips[0], Clip("pose", 0, ())):
        gait = measure_gait(rig, clip)
        assert (gait.speed, gait.footfalls, gait.contacts.all()) == (0, [], True)


def test_a_thing_with_no_feet_moves_as_its_node_does(tmp_path):
    rig = load_rig(RigConfig(file=puppet().save(tmp_path / "puppet.glb")))
    gait = measure_gait(rig, rig.model.clips[0])
    assert (gait.velocity, gait.feet, gait.footfalls) == ((2, 0), (), [])


@pytest.mark.parametrize(("heading", "t_pose_frames"), [(0, 0), (37, 1), (160, 12)])
def test_one_stride_is_cut_from_a_take(tmp_path, heading, t_pose_frames):
    figure = Figure("plain", unit=0.01)
    rig = figure.capture(tmp_path, heading=heading, t_pose_frames=t_pose_frames)
    cycle = cut_cycle(rig, rig.model.clips[0])
    assert cycle.duration == pytest.approx(PERIOD, abs=0.02)
    for role, (first, last) in places(rig, cycle, [0, cycle.duration]).items():
        np.testing.assert_allclose(last - first, (0, 0, figure.speed * cycle.duration), atol=0.002)
        np.testing.assert_allclose(first, figure.walk(0)[0][role], atol=0.04)


def test_a_trimmed_take_is_cut_inside_its_range(tmp_path):
    rig = Figure().capture(tmp_path, t_pose_frames=1, seconds=3)
    shifted = tuple(replace(channel, times=channel.times - 1.2) for channel in rig.model.clips[0].channels)
    assert cut_cycle(rig, Clip("part", 0.7, shifted)).duration <= 0.7


def test_a_take_with_no_strides_becomes_a_loop_on_the_spot(tmp_path):
    rig = Figure().capture(tmp_path, speed=0, t_pose_frames=1)
    loop = cut_cycle(rig, rig.model.clips[0])
    hand = places(rig, loop, np.linspace(0, loop.duration, 30))["left_hand"]
    assert loop.duration == pytest.approx(PERIOD, abs=0.02)
    np.testing.assert_allclose(hand[0], hand[-1], atol=1e-6)
    assert np.ptp(hand[:, 2]) > 0.3


@pytest.mark.parametrize("travel", [True, False])
def test_a_clip_that_is_one_stride_already_is_kept_whole(tmp_path, travel):
    rig = Figure().rig(tmp_path, walking=True, travel=travel)
    cycle = cut_cycle(rig, rig.model.clips[0])
    assert (cycle.duration, measure_gait(rig, cycle).speed) == pytest.approx((PERIOD, Figure().speed), abs=0.02)


def test_a_report_is_plain_data(tmp_path):
    figure = Figure("unreal", unit=0.01)
    report = json.loads(json.dumps(describe(figure.rig(tmp_path, walking=True).model.path)))
    assert (report["units"], report["roles"]["left_foot"], report["feet"]) == (0.01, "foot_l", ["foot_l", "foot_r"])
    assert report["clips"][0]["speed"] == pytest.approx(figure.speed, abs=0.005)
    (tmp_path / "flat.r16").write_bytes(b"\xff" * 18)
    assert describe(tmp_path / "flat.r16").items() >= {"rows": 3, "type": "uint16", "highest": 1}.items()


@needs_corpus
@pytest.mark.parametrize(("clip", "speed"), [("Idle_Loop", 0), ("Walk_Loop", 1.05), ("Jog_Fwd_Loop", 5.9)])
def test_real_clips_in_place(clip, speed):
    rig = corpus_rig("gltf/Mannequin.glb")
    assert measure_gait(rig, rig.model.find_clip(clip)).speed == pytest.approx(speed, rel=0.07)


@needs_corpus
@pytest.mark.parametrize(("file", "clip"), [("Fox", "Walk"), ("Fox", "Run"), ("horse", "Walk"), ("horse", "Trot")])
def test_each_of_four_feet_lands_once(file, clip):
    rig = corpus_rig(f"gltf/{file}.glb")
    gait = measure_gait(rig, rig.model.find_clip(clip))
    assert sorted(foot for foot, _ in gait.footfalls) == [0, 1, 2, 3]
    assert gait.velocity[1] > 10 * abs(gait.velocity[0])


@needs_corpus
@pytest.mark.parametrize("file", ["cmu_02_01_walk", "cmu_02_03_run", "cmu_12_01_walk", "pymo_walk", "walk01"])
def test_real_takes_loop_without_a_jolt(file):
    rig = corpus_rig(f"bvh/{file}.bvh")
    cycle = cut_cycle(rig, rig.model.clips[0])
    gait = measure_gait(rig, cycle)
    assert sorted(foot for foot, _ in gait.footfalls) == [0, 1]
    assert gait.velocity[1] > 0.8 and abs(gait.velocity[0]) < 1e-6
    for path in places(rig, cycle, np.linspace(0, cycle.duration, round(cycle.duration * 60))).values():
        steps = np.diff(path, axis=0)
        np.testing.assert_allclose(path[-1] - path[0], (0, 0, gait.speed * cycle.duration), atol=1e-6)
        assert np.linalg.norm(steps[0] - steps[-1]) < 0.02


@pytest.mark.parametrize("share", [0.4, 0.6, 1.5, 2.5])
def test_a_clip_whose_feet_skid_is_as_fast_as_it_travels(tmp_path, share):
    figure = Figure()
    rig = figure.rig(tmp_path, walking=True, travel=share)
    gait = measure_gait(rig, rig.model.clips[0])
    assert gait.velocity == pytest.approx((0, share * figure.speed), abs=0.005)
    assert sorted(foot for foot, _ in gait.footfalls) == [0, 1]


def test_drift_on_a_treadmill_is_not_the_speed(tmp_path):
    figure = Figure()
    rig = figure.rig(tmp_path, walking=True, travel=0.19)
    assert measure_gait(rig, rig.model.clips[0]).speed == pytest.approx(figure.speed, abs=0.01)
