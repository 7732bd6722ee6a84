import numpy as np
import pytest

from engine import DataError
from engine.testing import LimbsClear, MotionError, NoPops
from engine.testing.inside import depth_inside
from tests.animation.modifiers.cast import HERO, IDLES, cast
from tests.animation.puppets import playing, problems_in
from tests.support import CORPUS, needs_corpus

REACH, AVOID = {"two_bone": ["right_upper_arm", "right_hand"], "target": "goal"}, {"avoid": "auto"}
FOREARMS = ["left_lower_arm", "right_lower_arm"]


def sweep(model, ik, height, ahead, ticks=80):
    """Sends the right hand from its own side, through the trunk to the other, and back."""
    sim, animator = playing(model, IDLES.get(model), {"goal": [0, 0, 0]}, ik=ik)
    joints = "right_upper_arm", "right_lower_arm", "right_hand", "hips"
    shoulder, elbow, wrist, hips = map(animator.joint_position, joints)
    arm = np.linalg.norm(shoulder - elbow) + np.linalg.norm(elbow - wrist)
    goal = np.array([shoulder[0] - 0.6 * arm, hips[1] + (shoulder - hips)[1] * height, shoulder[2] + ahead * arm])
    animator.set(goal=goal)
    sim.step(5)
    with LimbsClear(sim, "hero", limbs=FOREARMS[1:], body=["trunk"]), NoPops(sim, "hero"):
        for tick in range(ticks + 10):
            animator.set(goal=goal * (np.cos(2 * np.pi * min(tick / ticks, 1)), 1, 1))
            sim.step()
    return animator


@cast("CesiumMan")
@pytest.mark.parametrize(("height", "ahead"), [(0.5, 0), (0.2, 0.3), (0.7, -0.3)])
def test_a_hand_that_is_sent_across_the_body_goes_round_it(model, height, ahead):
    sweep(model, [REACH, AVOID], height, ahead)


def test_without_avoid_the_assertion_names_the_limb_that_went_in(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.testing.footage.Footage.develop", lambda *_: None)
    with pytest.raises(MotionError, match=r"`right_\w+` of `hero` is 0\.0\d+ m inside its trunk"):
        sweep(HERO, [REACH], 0.5, 0)


@needs_corpus
@cast("CesiumMan", "RobotExpressive")
def test_arms_swing_clear_of_the_trunk_in_a_captured_walk(model):
    walk = {"file": str(CORPUS / "bvh" / "cmu_02_01_walk.bvh"), "cycle": "auto"}
    sim, _ = playing(model, "stroll", clips={"stroll": walk}, ik=[AVOID])
    bound = 0.12 if model.stem == "RobotExpressive" else 0.08  # it is over 4 m tall, and its own walk is as rough
    with LimbsClear(sim, "hero", limbs=FOREARMS, body=["trunk"]), NoPops(sim, "hero", bound):
        sim.step(70)


def test_an_arm_that_is_clear_is_left_alone_and_why_tells_of_one_that_is_not():
    sim, animator = playing(HERO, None, {"goal": [-0.3, 1.2, 0.3]}, ik=[REACH, AVOID])
    sim.step(20)
    assert animator.joint_position("right_hand") == pytest.approx((-0.3, 1.2, 0.3), abs=1e-4)
    assert "right arm clear" in animator.why()
    animator.set(goal=(0, 1.1, 0))
    sim.step(30)
    assert "right arm moved 0." in animator.why() and not animator.ik[0].reached
    assert animator.ik[0].miss == pytest.approx(np.linalg.norm(animator.joint_position("right_hand") - (0, 1.1, 0)))


@pytest.mark.parametrize("key", ["avoid", "balance"])
def test_what_needs_a_humanoid_says_so(puppet, key):
    (problem,) = problems_in(puppet, f"ik:\n  - {{{key}: auto}}")
    assert f"`{key}` needs a humanoid" in problem.message and problem.location.line == 2
    with pytest.raises(DataError, match="needs a humanoid"):
        LimbsClear(playing(puppet)[0], "hero")


@pytest.mark.parametrize(("point", "depth"), [((0.5, 0.5, 0.9), 0.1), ((0.95, 0.5, 0.5), 0.5), ((0.5, 1.2, 0.5), 0)])
def test_depth_is_measured_from_the_outside_of_shells_that_overlap(point, depth):
    cube = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
    quads = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
    faces = cube[quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]
    corners = np.concatenate([faces, faces * (1, 1.02, 1.02) + (0.2, -0.01, -0.01)])
    found = depth_inside(np.array(point), corners, np.zeros(len(corners), np.int64), 0.0)
    assert found == pytest.approx(min(depth, 0.25), abs=0.011)
