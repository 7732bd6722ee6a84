import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine import Animator, Transform
from tests.animation.puppets import playing, staged
from tests.assets.documents import Document
from tests.assets.figures import Figure
from tests.support import CORPUS, DATA, needs_corpus

HERO = DATA / "models" / "hero.glb"
ITERATIVE = ("ccd", "fabrik", "jacobian")
SOLVERS = ("two_bone", *ITERATIVE)
ARM = ("right_upper_arm", "right_lower_arm", "right_hand")
LEG = ("left_upper_leg", "left_lower_leg", "left_foot")
GOAL = {"goal": [0, 0, 0]}


def chain_model(folder, lengths):
    """Joints j0, j1, ... in a straight line up the y axis."""
    nodes = [{"name": f"j{i}", "translation": [0, y, 0], "children": [i + 1]} for i, y in enumerate([0, *lengths])]
    nodes[-1].pop("children")
    return Document(nodes=nodes).save(folder / "chain.glb"), [node["name"] for node in nodes]


class Reacher:
    def __init__(self, model, solver, joints, root=None, hero=(), **options):
        step = {solver: [joints[0], joints[-1]], "target": "goal", **options}
        self.sim, self.animator = playing(model, root, GOAL, hero, ik=[step])
        self.joints, self.rest = joints, self.points(joints)
        self.rest_turns = {joint: self.turn(joint) for joint in joints}

    def points(self, joints=None):
        return np.array([self.animator.joint_position(joint) for joint in joints or self.joints])

    def turn(self, joint):
        axes = self.animator.joint_matrix(joint)[:3, :3]
        return Rotation.from_matrix(axes / np.linalg.norm(axes, axis=0))

    def reach(self, goal):
        self.animator.set(goal=goal)
        self.sim.step()
        return self.points()

    def share_reached(self, goals):
        return np.mean([np.linalg.norm(self.reach(goal)[-1] - goal) < 0.005 for goal in goals])


def lengths(points):
    return np.linalg.norm(np.diff(points, axis=0), axis=1)


def posed_tip(rest, turns):
    """Forward kinematics: each turn is about the axes of the rest pose, and is inherited."""
    tip, total = rest[0], Rotation.identity()
    for bone, turn in zip(np.diff(rest, axis=0), turns, strict=True):
        total = total * turn
        tip = tip + total.apply(bone)
    return tip


def reachable(rest, count, seed=0):
    """Half from any rotations at all, and half from nearly straight poses, which iterative solvers find hardest."""
    random, bones = np.random.default_rng(seed), len(rest) - 1
    for index in range(count):
        bends = Rotation.from_rotvec(random.normal(size=(bones - 1, 3)) * (0.15 if index % 2 else 1.5))
        yield posed_tip(rest, [Rotation.random(rng=random), *bends])


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("joints", [ARM, LEG], ids=["arm", "leg"])
@pytest.mark.parametrize("model", [HERO, pytest.param(CORPUS / "gltf/Mannequin.glb", marks=needs_corpus)], ids=str)
def test_nearly_every_reachable_target_is_reached(model, joints, solver):
    reacher = Reacher(model, solver, joints, hero={"transform": {"position": [3, 1, -2], "rotation": [0, 70, 0]}})
    assert reacher.share_reached(reachable(reacher.rest, 200)) >= 0.99


@pytest.mark.parametrize("solver", ITERATIVE)
def test_a_long_chain_reaches_too(tmp_path, solver):
    model, joints = chain_model(tmp_path, [0.3, 0.1, 0.25, 0.2, 0.2, 0.15])
    reacher = Reacher(model, solver, joints)
    assert reacher.share_reached(reachable(reacher.rest, 200)) >= 0.99


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("bones", [(0.5, 0.3), (0.4, 0.4), (0, 0.4), (0.4, 0), (0, 0)], ids=str)
def test_degenerate_targets_keep_the_chain_finite_and_whole(tmp_path, solver, bones):
    model, joints = chain_model(tmp_path, bones)
    reacher, full, inner = Reacher(model, solver, joints), sum(bones), abs(bones[0] - bones[1])
    for direction in np.array([(0, 1, 0), (0, -1, 0), (0.6, 0, 0.8)]):
        for distance in (0, inner, 0.7 * full, full - 1e-7, full, full + 1e-7, 10 * full):
            points = reacher.reach(direction * distance)
            np.testing.assert_allclose(lengths(points), bones, atol=1e-5)
            nearest = abs(distance - np.clip(distance, inner, full))
            assert np.linalg.norm(points[-1] - direction * distance) < nearest + 0.02, (direction, distance)


@pytest.mark.parametrize("solver", ITERATIVE)
@pytest.mark.parametrize("bones", [(0.3, 0.3, 0.3), (0.4, 0.4, 0.3), (0.4, 0.3, 0.4), (0.3, 0, 0.3, 0.3)], ids=str)
def test_a_straight_chain_reaches_targets_on_its_own_line(tmp_path, solver, bones):
    """No bone is longer than the others together, so it can reach every distance from 0 up."""
    model, joints = chain_model(tmp_path, bones)
    reacher = Reacher(model, solver, joints)
    assert reacher.share_reached(np.outer([0, 0.3, 0.5, 0.7, -0.3, -0.7], (0, sum(bones), 0))) == 1


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_target_that_is_no_number_is_ignored_and_leaves_no_trace(solver):
    reacher = Reacher(HERO, solver, ARM)
    goal = reacher.rest[0] + (0, 0, 0.3)
    clean = reacher.reach(goal)
    np.testing.assert_allclose(reacher.reach([np.nan, 0, 0]), reacher.rest, atol=1e-6)
    assert not reacher.animator.ik[0].reached
    np.testing.assert_array_equal(reacher.reach(goal), clean)


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_solver_reports_whether_it_reached_and_by_how_much_it_missed(solver):
    reacher = Reacher(HERO, solver, ARM, hero={"transform": {"scale": 2}})
    reacher.reach(reacher.rest[0] + (0, 0, 0.5))
    assert reacher.animator.ik[0].reached
    reacher.reach(reacher.rest[0] + (0, 0, 3))
    (result,) = reacher.animator.ik
    assert not result.reached and result.miss == pytest.approx(3 - lengths(reacher.rest).sum(), abs=2e-3)
    assert f"ik {solver}, weight 1.00: missed by" in reacher.animator.why()


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(("weight", "degrees"), [(0, 0), (0.5, 45), (1, 90)])
def test_weight_scales_the_turn(tmp_path, solver, weight, degrees):
    model, joints = chain_model(tmp_path, [0.5, 0.5])
    tip = Reacher(model, solver, joints, weight=weight).reach([5, 0, 0])[-1]
    assert tip == pytest.approx((np.sin(np.radians(degrees)), np.cos(np.radians(degrees)), 0), abs=0.02)


def test_damping_eases_a_weight():
    step = {"two_bone": [ARM[0], ARM[2]], "target": "hero", "weight": "on", "damping": 0.5}
    sim, animator = playing(HERO, None, {"on": False}, ik=[step])
    sim.step()
    animator.set(on=True)
    sim.step(30)
    assert animator.ik[0].weight == pytest.approx(1 - np.exp(-1))


def test_an_entity_is_a_target_until_it_is_deleted():
    hero = {"model": str(HERO), "animator": {"graph": {"ik": [{"two_bone": [ARM[0], ARM[2]], "target": "wick"}]}}}
    sim = staged({"hero": hero, "wick": {}})
    animator = sim["hero"][Animator]
    rest = animator.joint_position("right_hand")
    sim["wick"][Transform].position = (-0.2, 1.3, 0.3)
    sim.step()
    assert animator.joint_position("right_hand") == pytest.approx((-0.2, 1.3, 0.3), abs=1e-4)
    sim.world.delete(sim["wick"])
    sim.step(2)
    assert animator.joint_position("right_hand") == pytest.approx(rest)


def test_an_animator_that_is_added_in_play_finds_its_target_entity():
    hero = {"model": str(HERO), "animator": {"graph": {"ik": [{"two_bone": [ARM[0], ARM[2]], "target": "wick"}]}}}
    sim = staged({"first": hero, "second": hero, "wick": {"transform": {"position": [-0.2, 1.3, 0.3]}}})
    config = sim["second"][Animator].config
    sim["second"].remove(Animator)
    sim.step()
    animator = sim["second"].add(Animator(sim["second"], config))
    sim.step()
    assert animator.joint_position("right_hand") == pytest.approx((-0.2, 1.3, 0.3), abs=1e-4)


@pytest.mark.parametrize("solver", SOLVERS)
def test_ik_is_in_metres_on_a_rig_in_centimetres_that_lies_on_its_back(tmp_path, solver):
    lying = Rotation.from_euler("x", -90, degrees=True)
    wrapper = {"scale": [0.01] * 3, "rotation": (Rotation.from_euler("y", np.pi) * lying.inv()).as_quat().tolist()}
    model = Figure(unit=0.01, space=lying, rolls=3).document(wrapper).save(tmp_path / "mixamo.glb")
    points = Reacher(model, solver, ARM).reach([-0.3, 1.3, 0.35])
    assert points[-1] == pytest.approx((-0.3, 1.3, 0.35), abs=1e-3) and lengths(points) == pytest.approx(
        (0.28, 0.26), abs=1e-4
    )


def test_two_bone_keeps_the_animated_bend_or_follows_a_pole():
    reacher = Reacher(HERO, "two_bone", LEG, root={"clip": "run", "speed": 0})
    np.testing.assert_allclose(reacher.reach(reacher.rest[-1]), reacher.rest, atol=1e-5)
    for pole, side in ((None, (0, 0, 1)), ([1, 0, 0], (1, 0, 0)), ([0, 0.5, -1], (0, 0, -1))):
        reacher = Reacher(HERO, "two_bone", LEG, **({"pole": pole} if pole else {}))
        hip, knee, _ = reacher.reach(reacher.rest[0] - (0, 0.5, 0))
        out = (knee - hip) * (1, 0, 1)
        assert out / np.linalg.norm(out) == pytest.approx(side, abs=0.1)


@pytest.mark.parametrize("pole", [[0, 0, 1], None])
@pytest.mark.parametrize("sideways", [0, 1e-3, 0.02])
def test_a_sweep_through_the_pole_moves_the_knee_by_little_each_step(pole, sideways):
    reacher = Reacher(HERO, "two_bone", LEG, **({"pole": pole} if pole else {}))
    angles = np.radians(np.arange(361))
    goals = reacher.rest[0] + 0.55 * np.column_stack([0 * angles + sideways, -np.cos(angles), np.sin(angles)])
    sweep = np.array([reacher.reach(goal) for goal in goals])
    assert np.linalg.norm(np.diff(sweep[:, 1], axis=0), axis=1).max() < 0.04
    np.testing.assert_allclose(sweep[:, 2], goals, atol=1e-4)


def test_soft_reach_nears_full_length_exponentially(tmp_path):
    model, joints = chain_model(tmp_path, [0.5, 0.5])
    reacher = Reacher(model, "two_bone", joints, soft=0.2)
    assert [reacher.reach([x, 0, 0])[-1, 0] for x in (0.7, 1, 1.4)] == pytest.approx(
        [0.7, 1 - 0.2 / np.e, 1 - 0.2 / np.e**3], abs=1e-5
    )


def test_two_bone_bends_at_the_middle_and_carries_the_rest(tmp_path):
    model, joints = chain_model(tmp_path, [0.2] * 4)
    points = Reacher(model, "two_bone", joints, middle="j3").reach([0.3, 0.4, 0])
    assert points[-1] == pytest.approx((0.3, 0.4, 0), abs=1e-5) and np.linalg.norm(points[3]) == pytest.approx(0.6)


def test_ccd_turns_no_joint_past_its_cap_in_a_step(tmp_path):
    model, joints = chain_model(tmp_path, [0.5, 0.5])
    reacher = Reacher(model, "ccd", joints, iterations=2, max_step=5)
    reacher.reach([0.5, -0.2, 0])
    assert np.degrees(reacher.turn("j0").magnitude()) == pytest.approx(10, abs=0.01)


LIMITS = {
    "j0": {"cone": 50, "twist": [-20, 20]},
    "j1": {"hinge": [1, 0, 0], "range": [0, 120]},
    "j2": {"cone": 30, "twist": [0, 0]},
}


def legal_turns(random):
    def swing(most):
        return Rotation.from_rotvec(np.radians(most) * np.sqrt(random.random()) * _level(random.uniform(0, 2 * np.pi)))

    twist, bend = np.radians([random.uniform(-20, 20), random.uniform(0, 120)])
    return swing(50) * Rotation.from_euler("y", twist), Rotation.from_euler("x", bend), swing(30)


def _level(angle):
    return np.array([np.cos(angle), 0, np.sin(angle)])


def swing_and_twist(turn):
    """In degrees, of a bone that lies along y."""
    x, y, z, w = turn.as_quat(canonical=True)
    return np.degrees([2 * np.arctan2(np.hypot(x, z), np.hypot(y, w)), 2 * np.arctan2(y, w)])


@pytest.mark.parametrize("solver", ITERATIVE)
def test_limits_always_hold_and_most_legal_targets_are_reached(tmp_path, solver):
    model, joints = chain_model(tmp_path, [0.4, 0.4, 0.2])
    reacher, random = Reacher(model, solver, joints, limits=LIMITS), np.random.default_rng(0)
    legal = [posed_tip(reacher.rest, legal_turns(random)) for _ in range(300)]
    for goal in [*legal[:50], *random.normal(size=(100, 3))]:
        reacher.reach(goal)
        first, second, third = (reacher.turn(joint) for joint in joints[:3])
        assert np.all(np.abs(swing_and_twist(first)) < (50.01, 20.01))
        bend = (first.inv() * second).as_rotvec(degrees=True)
        assert -0.01 < bend[0] < 120.01 and np.abs(bend[1:]).max() < 0.01
        assert np.all(np.abs(swing_and_twist(second.inv() * third)) < (30.01, 0.01))
    share = reacher.share_reached(legal)
    print(f"share reached under limits, {solver}, chain: {share:.3f}")
    assert share > 0.95


@pytest.mark.parametrize("solver", ITERATIVE)
@pytest.mark.parametrize("drop", [0, 45], ids=["T", "A"])
def test_human_limits_keep_knees_and_elbows_bending_one_way(tmp_path, solver, drop):
    model = Figure(arm_drop=drop, rolls=5).document().save(tmp_path / "figure.glb")
    random = np.random.default_rng(1)
    for joints, forward in ((ARM, 1), (LEG, -1)):
        reacher = Reacher(model, solver, joints, limits="human")
        bone = np.diff(reacher.rest, axis=0)[0] / lengths(reacher.rest)[0]
        hinge = np.cross(bone, (0, 0, forward))
        for goal in reacher.rest[0] + random.normal(size=(40, 3)) * 0.4:
            upper, lower = np.diff(reacher.reach(goal), axis=0)
            axis = (reacher.turn(joints[0]) * reacher.rest_turns[joints[0]].inv()).apply(hinge)
            assert abs(lower @ axis) < 1e-4
            assert -0.1 < np.degrees(np.arctan2(np.cross(upper, lower) @ axis, upper @ lower)) < 150.1
        turns = [
            (Rotation.from_rotvec(random.uniform(-0.5, 0.5, 3)), Rotation.from_rotvec(hinge * random.uniform(0, 2.6)))
            for _ in range(200)
        ]
        share = reacher.share_reached(posed_tip(reacher.rest, pair) for pair in turns)
        print(f"share reached under limits, {solver}, {joints[-1]}: {share:.3f}")
        assert share > 0.95


@pytest.mark.parametrize("limits", [{}, "human"], ids=["free", "human"])
def test_the_jacobian_puts_hands_and_feet_on_a_wall_at_once(limits):
    holds = {
        "left_hand": (0.3, 1.7, 0.3),
        "right_hand": (-0.3, 1.5, 0.3),
        "left_foot": (0.2, 0.5, 0.3),
        "right_foot": (-0.15, 0.25, 0.25),
    }
    step = {"jacobian": "hips", "targets": {joint: f"{joint}_at" for joint in holds}, "limits": limits, "shift": 0.1}
    sim, animator = playing(HERO, None, {f"{joint}_at": list(at) for joint, at in holds.items()}, ik=[step])
    hips = animator.joint_position("hips")
    sim.step()
    np.testing.assert_allclose([animator.joint_position(joint) for joint in holds], list(holds.values()), atol=2e-3)
    assert animator.ik[0].reached and 0 < np.linalg.norm(animator.joint_position("hips") - hips) < 0.1001


def gaze(animator, joint):
    return animator.joint_matrix(joint)[:3, 2]


def test_look_at_spreads_the_turn_and_the_eyes_finish_it():
    goal = np.array([2, 2.2, 1.5])
    sim, animator = playing(HERO, None, {"goal": goal.tolist()}, ik=[{"look_at": "auto", "target": "goal"}])
    sim.step()
    yaws = [
        np.arctan2(*gaze(animator, joint)[[0, 2]]) for joint in ("hips", "spine", "chest", "neck", "head", "left_eye")
    ]
    assert yaws[0] == 0 and np.all(np.diff(yaws) > 0.05)
    for eye in ("left_eye", "right_eye"):
        sight = goal - animator.joint_position(eye)
        assert gaze(animator, eye) == pytest.approx(sight / np.linalg.norm(sight), abs=1e-4)
    assert abs(animator.joint_matrix("head")[1, 0]) < 1e-4 and animator.ik[0].reached


def test_look_at_has_a_limit_and_gives_up_smoothly_behind():
    sim, animator = playing(HERO, None, GOAL, ik=[{"look_at": ["neck", "head"], "target": "goal", "max_angle": 60}])
    yaws = []
    for angle in np.radians(np.arange(361)):
        animator.set(goal=(5 * np.sin(angle), 1.5, 5 * np.cos(angle)))
        sim.step()
        yaws.append(np.degrees(np.arctan2(*gaze(animator, "head")[[0, 2]])))
    assert yaws[30] == pytest.approx(30, abs=0.5) and max(yaws) == pytest.approx(60, abs=0.5)
    assert np.abs(np.diff(yaws)).max() < 3.5
