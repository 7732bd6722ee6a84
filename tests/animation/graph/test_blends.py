import itertools

import numpy as np
import pytest

from engine import Animator, load_model
from tests.animation.puppets import JOINTS, playing, problems_in, staged, trace
from tests.support import CORPUS, needs_corpus


def base_at(sim, animator, **parameters):
    animator.set(**parameters)
    return trace(sim, animator, 1)[0]


def plane(points):
    return {"blend2d": ["p", "q"], "points": [{"at": at, "play": clip} for at, clip in points]}


@pytest.mark.parametrize(
    ("weight", "expected"), [(0, (1, 0, 0)), (0.25, (0.75, 0.25, 0)), (7, (0, 1, 0)), (np.nan, (1, 0, 0))]
)
def test_lerp(puppet, weight, expected):
    assert base_at(*playing(puppet, {"lerp": "w", "of": ["x", "y"]}, {"w": 0}), w=weight) == pytest.approx(expected)


def test_lerp3_gives_the_first_what_is_left(puppet):
    assert base_at(*playing(puppet, {"lerp3": [0.2, 0.5], "of": ["x", "y", "z"]})) == pytest.approx((0.3, 0.2, 0.5))


@pytest.mark.parametrize(
    ("at", "expected"),
    [((1, 1), (0.25, 0.5, 0.25)), ((1, -3), (0.5, 0.5, 0)), ((9, -1), (0, 1, 0)), ((3, 3), (0, 0.5, 0.5))],
)
def test_a_plane_is_barycentric_inside_and_projects_from_outside(puppet, at, expected):
    playback = playing(puppet, plane([([0, 0], "x"), ([2, 0], "y"), ([0, 4], "z")]), {"p": 0, "q": 0})
    assert base_at(*playback, p=at[0], q=at[1]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "layout",
    [
        [[0, 0], [1, 0], [0, 1], [1, 1]],
        [[np.cos(angle), np.sin(angle)] for angle in np.arange(8) * np.pi / 4],
        list(map(list, itertools.product([-1, 0, 1], repeat=2))),
        [[0, 0], [0.5, 0.5], [-1, -1], [1, 1]],
        [[0.3, 0.2]],
    ],
    ids=["square", "cocircular", "grid", "collinear", "single"],
)
def test_a_sweep_is_continuous_and_ignores_the_order_of_points(puppet, layout):
    points = list(zip(layout, itertools.cycle(["x", "y", "z", "lift", "rest"])))
    shuffled = [points[index] for index in np.random.default_rng(0).permutation(len(points))]
    turns = np.linspace(0, 8 * np.pi, 900)
    spiral = np.column_stack([np.cos(turns), np.sin(turns)]) * turns[:, None] / 12
    sweeps = []
    for order in (points, shuffled):
        playback = playing(puppet, plane(order), {"p": 0, "q": 0})
        sweeps.append(np.array([base_at(*playback, p=p, q=q) for p, q in spiral]))
    np.testing.assert_allclose(*sweeps, atol=1e-6)
    assert np.abs(np.diff(sweeps[0], axis=0)).max() < 0.15


def test_repeated_points_are_refused_with_both_places(puppet):
    (problem,) = problems_in(puppet, "root:\n  blend1d: 0\n  points:\n  - {at: 1, play: x}\n  - {at: 1.0, play: y}")
    assert problem.location.line == 5 and "hero.graph.yaml:4" in problem.hint


def test_damping_closes_the_gap_exponentially(puppet):
    sim, animator = playing(puppet, {"lerp": "w", "of": ["x", "y"], "damping": 0.5}, {"w": 0})
    sim.step()
    animator.set(w=1)
    assert trace(sim, animator, 30)[-1, 1] == pytest.approx(1 - np.exp(-1))


def test_additive_is_measured_from_the_first_frame_or_a_chosen_pose(puppet):
    sim, animator = playing(puppet, {"add": 2, "of": ["y", "slide"]})
    assert trace(sim, animator, 15)[-1] == pytest.approx((0.5, 1, 0), abs=1e-5)
    chosen = {"add": 1, "of": ["y", "z"], "reference": {"clip": "slide", "time": 0.5}}
    assert base_at(*playing(puppet, chosen)) == pytest.approx((-0.5, 1, 1))
    assert base_at(*playing(puppet, {"add": 1, "of": ["y", "z"], "reference": "rest"})) == pytest.approx((0, 1, 1))


@pytest.mark.parametrize(
    ("layer", "heights"),
    [
        ({"mask": "arm"}, (0, 0, 1, 2, 0)),
        ({"mask": "arm", "weight": 0.5}, (0, 0, 0.5, 1, 0)),
        ({"mask": ["hand", "leg"]}, (0, 0, 0, 1, 1)),
        ({"mask": {"spine": 1, "hand": 0.25}}, (0, 1, 2, 2.25, 0)),
        ({"mask": "spine", "feather": 2}, (0, 1 / 3, 1, 2, 0)),
        ({"mask": "arm", "additive": True, "reference": "rest"}, (0, 0, 1, 2, 0)),
    ],
)
def test_masks(puppet, layer, heights):
    sim, animator = playing(puppet, {"layers": [{"play": "x"}, {"play": "lift", **layer}]})
    sim.step()
    np.testing.assert_allclose([animator.joint_position(j) for j in JOINTS], [(1, y, 0) for y in heights], atol=1e-6)


@pytest.mark.parametrize(("mask", "expected"), [("spine", (0.5, 0.25)), ("leg", (0, 0))])
def test_morphs_blend_through_the_tree_with_the_joint_that_carries_them(puppet, mask, expected):
    sim, animator = playing(puppet, {"layers": [{"play": {"lerp": 0.5, "of": ["x", "grin"]}, "mask": mask}]})
    sim.step()
    assert animator.model.rows.morphs[0] == pytest.approx(expected)


def test_only_branches_with_weight_are_sampled(puppet):
    line = {"blend1d": "w", "points": [{"at": at, "play": clip} for at, clip in enumerate("xyz")]}
    sim, animator = playing(puppet, {"layers": [{"play": line}, {"play": "lift", "weight": 0}]}, {"w": 1})
    sim.step()
    assert animator.rows.sampled == 1
    base_at(sim, animator, w=1.5)
    assert animator.rows.sampled == 2


def test_steps_stay_steps(puppet):
    sim, animator = playing(puppet, {"clip": "steps", "loop": False})
    times = np.arange(1, 61) / 60
    assert trace(sim, animator, 60)[:, 0].tolist() == np.select([times < 0.33, times < 0.71], [0, 1], 5).tolist()


@pytest.mark.parametrize(
    ("clip", "after_15_ticks"),
    [
        ({"speed": 0}, 0),
        ({"speed": 2}, 0.5),
        ({"speed": -1}, 0.75),
        ({"speed": -1, "loop": False}, 0.75),
        ({"speed": 9, "loop": False}, 1),
    ],
)
def test_speed_and_loop(puppet, clip, after_15_ticks):
    assert trace(*playing(puppet, {"clip": "slide", **clip}), 15)[-1, 0] == pytest.approx(after_15_ticks, abs=1e-5)


def test_a_range_plays_part_of_a_clip(puppet):
    sim, animator = playing(puppet, "middle", clips={"middle": {"clip": "slide", "range": [0.25, 0.75]}})
    assert trace(sim, animator, 45)[[5, -1], 0] == pytest.approx((0.35, 0.5), abs=1e-5)


def test_phase_offsets_loops(puppet):
    sim = staged({"hero": {"model": str(puppet), "animator": {"graph": {"root": "slow_slide"}, "phase": 0.4}}})
    assert sim["hero"][Animator].joint_position("base")[0] == pytest.approx(0.4, abs=1e-5)
    assert trace(sim, sim["hero"][Animator], 12)[-1, 0] == pytest.approx(0.5, abs=1e-5)


def test_clips_in_a_blend_keep_in_phase_unless_told_not_to(puppet):
    for sync, expected in ((True, (1 / 3, 1 / 3)), (False, (0.5, 0.25))):
        sim, animator = playing(puppet, {"lerp": 0.5, "of": ["slide", "leg_slide"], "sync": sync})
        assert 2 * trace(sim, animator, 30, "leg")[-1, [0, 2]] == pytest.approx(expected, abs=1e-5)


def test_markers_coincide_for_twenty_cycles_when_one_clip_leads_with_the_other_foot(puppet):
    clips = {"slide": {"markers": {"left": 0.1, "right": 0.5}}, "leg_slide": {"markers": {"right": 0.4, "left": 1.6}}}
    sim, animator = playing(puppet, {"lerp": 0.5, "of": ["slide", "leg_slide"]}, clips=clips)
    walk, run = (2 * trace(sim, animator, 20 * 90, "leg")[:, [0, 2]]).T
    wanted = np.interp((walk - 0.1) % 1, [0, 0.4, 1], [0.8, 1.2, 1.8])
    assert np.abs((run - wanted + 0.5) % 1 - 0.5).max() < 1e-4
    assert np.count_nonzero(np.diff(walk) < 0) in (19, 20)


def test_a_clip_at_full_weight_in_a_marked_blend_plays_as_authored(puppet):
    clips = {"slide": {"markers": {"left": 0.1, "right": 0.3}}, "slow_slide": {"markers": {"left": 1.5, "right": 0.9}}}
    sim, animator = playing(puppet, {"lerp": "w", "of": ["slide", "slow_slide"]}, {"w": 0}, clips=clips)
    animator.set(w=1)
    np.testing.assert_allclose(trace(sim, animator, 110)[:, 0], np.arange(1, 111) / 120, atol=1e-5)


@needs_corpus
@pytest.mark.parametrize(
    "name",
    [
        "Fox",
        "Mannequin",
        "Knight",
        "CesiumMan",
        "RobotExpressive",
        "horse",
        "phoenix_bird",
        "RiggedFigure",
        "InterpolationTest",
        "BoxAnimated",
    ],
)
def test_baked_playback_matches_the_exact_keys(name):
    path = CORPUS / "gltf" / f"{name}.glb"
    model = load_model(path)
    size = np.linalg.norm(np.ptp(model.pose().all_vertices(), axis=0))
    for index in range(0, len(model.clips), 1 + len(model.clips) // 10):
        speed = model.clips[index].duration * 2.93
        sim, animator = playing(path, {"clip": str(index), "loop": False, "speed": speed})
        for tick in range(1, 23):
            sim.step()
            exact = (animator.model.rig.root @ model.pose(index, tick / 60 * speed).matrices)[:, :3]
            posed = animator.model.rows.matrices[0]
            assert np.abs(posed[..., 3] - exact[..., 3]).max() < 1e-4 * size * animator.model.rig.units
            assert np.abs(posed - exact)[..., :3].max() < 1e-3 * np.abs(exact[..., :3]).max()


@pytest.mark.parametrize("weight", [-1, -0.5, 0.5, 1.5, 2])
def test_an_additive_weight_multiplies_the_angle(puppet, weight):
    sim, animator = playing(puppet, {"add": weight, "of": ["y", {"clip": "corner", "loop": False}]})
    sim.step(70)
    x, _, z = animator.joint_matrix("base")[:3, 2]
    assert np.degrees(np.arctan2(x, z)) % 360 == pytest.approx(90 * weight % 360, abs=0.01)
