"""The hero's clips, as the engine reads them from the committed file."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.animation.gait.measure import measure_gait
from engine.assets.rig import rig_of

GROUND_VELOCITY = {
    "walk": (0, 0, 1.5),
    "run": (0, 0, 4.5),
    "walk_back": (0, 0, -1.5),
    "walk_left": (1.5, 0, 0),
    "walk_right": (-1.5, 0, 0),
}
STANDING = ["idle", "land", "carry", "aim", "flinch", "wave", "dig"]


def ticks(clip, rate=60):
    return np.linspace(0, clip.duration, round(clip.duration * rate) + 1)


def sole(hero, name, side):
    """Times, and the heel's and the ball's points on the ground as they move: [times, 2, 3]."""
    clip, nodes = hero.find_clip(name), [hero.find_node(f"{side}_{joint}") for joint in ("foot", "toes")]
    rest = hero.skeleton.rest_matrices[nodes, :3, 3]
    points = np.column_stack([np.zeros(2), -rest[:, 1], (-0.075, 0), np.ones(2)])
    return ticks(clip), np.einsum("tnij,nj->tni", hero.trace(clip, ticks(clip), nodes), points)[..., :3]


def joints_at(hero, name, phase):
    return hero.pose(name, phase * hero.find_clip(name).duration).matrices


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize("name", [*GROUND_VELOCITY, "stride", *STANDING])
def test_whatever_touches_the_ground_does_not_slide(hero, name, side):
    times, points = sole(hero, name, side)
    in_world = points + np.outer(times, GROUND_VELOCITY.get(name, (0, 0, 0)))[:, None]
    down = points[..., 1] < 2e-4
    planted = down[1:] & down[:-1]
    assert planted.any(axis=1).mean() > (0.2 if name == "run" else 0.5)
    assert np.linalg.norm(np.diff(in_world, axis=0), axis=-1)[planted].max() < 5e-4


@pytest.mark.parametrize("name", GROUND_VELOCITY)
def test_a_gait_starts_as_the_left_foot_lands(hero, name):
    height = sole(hero, name, "left")[1][..., 1].min(axis=1)
    assert abs(height[0]) < 2e-4
    assert height[-4] > 0.003


@pytest.mark.parametrize("name", GROUND_VELOCITY)
def test_boots_stay_above_the_ground_and_knees_never_snap(hero, name):
    clip = hero.find_clip(name)
    assert min(hero.pose(clip, time).vertices("body")[:, 1].min() for time in ticks(clip, 30)) > -0.004
    turned = hero.sample(clip, ticks(clip)).rotations[:, hero.find_node("left_lower_leg")]
    bend = np.degrees(2 * np.arcsin(turned[:, 0]))
    assert np.abs(np.diff(bend, 2)).max() < (20 if name == "run" else 10)


@pytest.mark.parametrize("name", GROUND_VELOCITY)
def test_the_engine_measures_the_authored_speed(hero, name):
    measured = measure_gait(rig_of(hero), hero.find_clip(name))
    assert measured.speed == pytest.approx(np.linalg.norm(GROUND_VELOCITY[name]), rel=0.02)


@pytest.mark.parametrize(
    "name", [*GROUND_VELOCITY, "idle", "fall", "carry", "aim", "flinch", "wave", "climb", "dig", "cheer"]
)
def test_a_clip_ends_where_it_began(hero, name):
    assert_allclose(joints_at(hero, name, 1), joints_at(hero, name, 0), atol=3e-4)
    assert np.abs(joints_at(hero, name, 0.3) - joints_at(hero, name, 0)).max() > 0.02


def test_the_jump_ends_on_the_first_frame_of_the_fall(hero):
    assert_allclose(joints_at(hero, "jump", 1), joints_at(hero, "fall", 0), atol=3e-4)


def test_the_stride_is_the_walk_carried_forward(hero):
    moved = hero.pose("stride", 0.6).all_vertices() - hero.pose("walk", 0.6).all_vertices()
    assert_allclose(moved, np.broadcast_to((0, 0, 1.5 * 0.6), moved.shape), atol=1e-4)


@pytest.mark.parametrize("name", ["walk", "run"])
def test_each_arm_swings_against_its_leg(hero, name):
    clip = hero.find_clip(name)
    hand, knee = hero.trace(clip, ticks(clip), [hero.find_node("left_hand"), hero.find_node("left_lower_leg")]).T[3, 2]
    assert np.corrcoef(hand, knee)[0, 1] < -0.5


@pytest.mark.parametrize("name", ["carry", "aim", "run"])
def test_the_lantern_hangs_plumb(hero, name):
    up = joints_at(hero, name, 0.4)[hero.find_node("lantern"), :3, 1]
    assert up[1] > np.cos(np.radians(8))


def test_the_climber_holds_still_on_the_wall_and_stays_out_of_it(hero):
    clip, ends = hero.find_clip("climb"), ["left_hand", "right_hand", "left_foot", "right_foot"]
    paths = hero.trace(clip, ticks(clip), [hero.find_node(joint) for joint in ends])[..., :3, 3]
    assert np.ptp(paths, axis=0).max() < 0.005
    assert (paths[0, :2, 1] > 1.5).all()
    assert max(hero.pose(clip, time).all_vertices()[:, 2].max() for time in ticks(clip, 5)) == pytest.approx(
        0.35, abs=0.04
    )


def test_the_digging_hand_goes_overhead_then_strikes_ahead(hero):
    wound, struck = (hero.pose("dig", time).matrices[hero.find_node("right_hand"), :3, 3] for time in (0.18, 0.3))
    assert wound[1] > 1.5 > 1.2 > struck[1]
    assert struck[2] > 0.4
