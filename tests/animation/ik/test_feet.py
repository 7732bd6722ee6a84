"""Foot IK, judged from joint positions and the terrain alone."""

import numpy as np
import pytest

from engine import Animator, Character, Simulation, Terrain, Transform
from engine.testing import FeetPlanted
from tests.animation.puppets import staged
from tests.assets.figures import Figure
from tests.support import CORPUS, DATA, EXAMPLES, needs_corpus

HERO = DATA / "models" / "hero.glb"
GAITS = {"blend1d": "speed", "points": [{"at": "auto", "play": clip} for clip in ("idle", "walk", "run")]}
FOOT = ("left_foot", "left_toes")


def ramp(degrees):
    rise = np.tan(np.radians(degrees)) * 50
    return {"size": [100, 100], "heights": [[-rise, -rise], [rise, rise]]}


def walker(terrain, ik=({"feet": "auto"},), speed=1.5, root=GAITS, model=HERO, **others):
    graph = {"parameters": {"speed": 0} if root is GAITS else {}, "root": root, "ik": list(ik)}
    hero = {"transform": {"position": [0, "ground", 0]}, "model": str(model), "character": {"walk_speed": speed}}
    return staged({"valley": {"terrain": terrain}, "hero": hero | {"animator": {"graph": graph}}, **others})


def follow(sim, ticks, joints=FOOT):
    """[ticks, joints, 3], and each joint's distance from the ground, less what it has at rest."""
    animator, terrain = sim["hero"][Animator], sim["valley"][Terrain]
    path = np.array([sim.step() or [animator.joint_position(joint) for joint in joints] for _ in range(ticks)])
    x, y, z = np.moveaxis(path, -1, 0)
    at_rest = animator.model.rig.rest_matrices[[animator.model.rig.joint(joint) for joint in joints], 1, 3]
    return path, (y - terrain.height_at(x, z)) * terrain.normal_at(x, z)[..., 1] - at_rest


def check_walk(sim, least_down):
    sim.step(60)
    with FeetPlanted(sim, "hero", slide=0.02, sink=0.02) as feet:
        sim.step(240)
    assert len(feet.slides["left_foot"]) > 3 and min(feet.share_down.values()) > least_down


@pytest.mark.parametrize("slope", [0, 12, 25])
@pytest.mark.parametrize("direction", [(0, 1), (0, -1), (1, 0), (0.7, 0.7)], ids=["up", "down", "across", "aslant"])
@pytest.mark.parametrize(("speed", "least_down"), [(0.9, 0.45), (1.5, 0.45), (3, 0.25), (4.5, 0.2)])
def test_a_planted_foot_neither_slides_nor_leaves_the_ground(slope, direction, speed, least_down):
    sim = walker(ramp(slope), speed=speed)
    sim["hero"][Character].move(direction)
    check_walk(sim, least_down)


@needs_corpus
@pytest.mark.parametrize("model", ["human-male", "Mannequin", "CesiumMan", "hero"])
@pytest.mark.parametrize("terrain", [{}, {"entities.valley.terrain": ramp(25)}, {"entities.valley.terrain": ramp(-25)}])
def test_retargeted_capture_walks_on_planted_feet(model, terrain):
    path = HERO if model == "hero" else CORPUS / "gltf" / f"{model}.glb"
    sim = Simulation.load(EXAMPLES / "mocap.scene.yaml", overrides={"entities.hero.model": str(path), **terrain})
    sim.input.hold(move=(0, 1))
    check_walk(sim, 0.35)


@needs_corpus
@pytest.mark.parametrize("model", ["Knight", "RobotExpressive"])
def test_stylised_rigs_walk_the_capture_too(model):
    overrides = {"entities.hero.model": str(CORPUS / "gltf" / f"{model}.glb"), "entities.valley.terrain": ramp(15)}
    sim = Simulation.load(EXAMPLES / "mocap.scene.yaml", overrides=overrides)
    sim.input.hold(move=(0, 1))
    sim.step(60)
    path, _ = follow(sim, 240, [joint for joint in FOOT if joint in sim["hero"][Animator].model.rig.roles])
    assert np.quantile(np.linalg.norm(np.diff(path, axis=0), axis=-1).min(axis=1), 0.15) < 0.005


@needs_corpus
@pytest.mark.parametrize("terrain", [{}, {"entities.valley.terrain": ramp(15)}])
def test_a_character_from_fbx_walks_the_capture_over_terrain(terrain):
    model = {"entities.hero.model": str(CORPUS / "fbx" / "maya_kenney_character_7700_binary.fbx")}
    sim = Simulation.load(EXAMPLES / "mocap.scene.yaml", overrides=model | terrain)
    sim.input.hold(move=(0, 1))
    check_walk(sim, 0.35)


def test_the_lock_holds_a_foot_whose_clip_is_too_slow_for_the_body():
    slides = []
    for lock in (True, False):
        sim = walker(ramp(0), [{"feet": "auto", "lock": lock}], speed=1.7, root="walk")
        sim["hero"][Character].move((0, 1))
        sim.step(60)
        with FeetPlanted(sim, "hero", slide=1) as feet:
            sim.step(240)
        slides.append(np.median(feet.slides["left_foot"]))
    assert slides[0] < 0.02 and slides[1] > 0.08


def test_standing_across_a_slope_lowers_the_hips_and_aligns_the_soles():
    plain, planted = (walker(ramp(25), ik, root="idle") for ik in ([], [{"feet": "auto"}]))
    for sim in (plain, planted):
        sim["hero"][Transform].rotation = (0, 90, 0)
        sim.step(30)
    assert np.abs(follow(planted, 1, ["left_foot", "right_foot"])[1]).max() < 0.005
    assert np.abs(follow(plain, 1, ["left_foot", "right_foot"])[1]).min() > 0.03
    assert (
        planted["hero"][Animator].joint_position("hips")[1] < plain["hero"][Animator].joint_position("hips")[1] - 0.01
    )
    sole_up = planted["hero"][Animator].joint_matrix("left_foot")[:3, 1]
    assert sole_up == pytest.approx(planted["valley"][Terrain].normal_at(0, 0), abs=0.02)


def test_a_swinging_foot_rises_for_a_step_before_it_gets_there():
    def lifts(edge):
        heights = np.where(np.linspace(-10, 10, 401) > edge, 0.15, 0)[:, None].repeat(2, axis=1)
        sim = walker({"size": [20, 20], "heights": heights.tolist()}, root="walk")
        sim["hero"][Character].move((0, 1))
        return follow(sim, 150)[0][:, 1]

    level = lifts(99)
    landing = level[100:][np.argmin(np.abs(np.diff(level[100:, 2]))), 2]
    stepped = lifts(landing - 0.25)
    approach = (stepped[:, 2] > landing - 0.55) & (stepped[:, 2] < landing - 0.35)
    assert approach.any() and np.all(
        stepped[approach, 1] > np.interp(stepped[approach, 2], level[:, 2] + np.arange(150) * 1e-9, level[:, 1]) + 0.05
    )


def left_legs(terrain, speed, ticks=150):
    """[ticks, (hip, knee, ankle), 3] of a walk along z: as animated, and then with foot IK."""
    paths = []
    for ik in ([], [{"feet": "auto"}]):
        sim = walker(terrain, ik, speed)
        sim["hero"][Character].move((0, 1))
        sim.step(40)
        paths.append(follow(sim, ticks, ("left_upper_leg", "left_lower_leg", "left_foot"))[0])
    return paths


def knee_bulge(legs):
    """The knee's distance from the line between hip and ankle."""
    thigh, whole = legs[:, 1] - legs[:, 0], legs[:, 2] - legs[:, 0]
    return np.linalg.norm(np.cross(thigh, whole), axis=1) / np.linalg.norm(whole, axis=1)


@pytest.mark.parametrize("slope", [0, 12, 25, -25])
@pytest.mark.parametrize("speed", [1.5, 3])
def test_a_knee_never_locks_straight_or_snaps(slope, speed):
    animated, planted = map(knee_bulge, left_legs(ramp(slope), speed))
    assert planted.min() > 0.5 * animated.min() and np.abs(np.diff(planted)).max() < 0.06


@pytest.mark.parametrize("speed", [1.5, 3, 4.5])
def test_a_climb_does_not_pull_the_hips_down(speed):
    """A flat foot 0.35 m behind the hip is 0.35 tan 25 = 0.16 m lower. The heel and the lift take over half."""
    animated, planted = left_legs(ramp(25), speed)
    assert (animated - planted)[:, 0, 1].max() < 0.08


def test_a_raised_heel_leaves_the_toes_flat_on_the_slope():
    sim = walker(ramp(25))
    sim["hero"][Character].move((0, 1))
    sim.step(40)
    animator, normal, tilts = sim["hero"][Animator], sim["valley"][Terrain].normal_at(0, 0), []
    for _ in range(120):
        if follow(sim, 1)[1][0, 1] < 0.005:
            tilts.append([np.degrees(np.arccos(min(animator.joint_matrix(j)[:3, 1] @ normal, 1))) for j in FOOT])
    foot, toes = np.array(tilts)[np.argmax(np.array(tilts)[:, 0])]
    assert foot > 45 and toes < 10


@pytest.mark.parametrize("edge", np.linspace(1.8, 2.8, 6))
def test_a_foot_clears_a_step_without_counting_its_height_twice(edge):
    def highest(rise):
        step = {"transform": {"position": [0, rise - 0.5, edge + 5]}, "collider": {"box": [4, 1, 10]}}
        sim = walker(ramp(0), step=step)
        sim["hero"][Character].move((0, 1))
        return follow(sim, 180, ("left_foot", "right_foot"))[0][..., 1].max()

    assert highest(0.17) < highest(0) + 0.17 + 0.02


def test_feet_do_not_follow_a_stranger_who_takes_over_their_characters_row():
    sim = walker(ramp(20), root="idle")
    sim["hero"].remove(Character)
    sim.world.spawn(position=(9, 50, 9), character={})
    sim.step(20)
    assert sim["hero"][Animator].ik[0].weight == 1


def test_it_is_off_in_the_air_and_recovers_from_a_teleport():
    plain, planted = walker(ramp(20), []), walker(ramp(20))
    for sim in (plain, planted):
        sim.step(10)
        sim["hero"][Character].jump()
        sim.step(15)
    np.testing.assert_array_equal(follow(planted, 1)[0], follow(plain, 1)[0])
    planted.step(90)
    planted["hero"][Transform].position = (20, planted["valley"][Terrain].height_at(20, 20), 20)
    path, heights = follow(planted, 5)
    assert np.abs(path[..., [0, 2]] - 20).max() < 0.3 and np.abs(heights[-1]).max() < 0.02


def test_a_body_that_stops_or_turns_steps_its_feet_back_under_itself():
    plain, planted = walker(ramp(0), []), walker(ramp(0))
    for sim in (plain, planted):
        sim["hero"][Character].move((0, 1))
        sim.step(70)
        sim["hero"][Character].move((0, 0))
        sim["hero"][Character].face((1, 0))
        sim.step(120)
    both = ["left_foot", "right_foot"]
    assert np.linalg.norm(follow(planted, 1, both)[0] - follow(plain, 1, both)[0], axis=-1).max() < 0.06


def test_feet_are_planted_on_a_rig_in_centimetres_with_its_own_bone_axes(tmp_path):
    model = (
        Figure(unit=0.01, rolls=2)
        .document({"scale": [0.01] * 3}, walking=True, travel=False)
        .save(tmp_path / "figure.glb")
    )
    sim = walker(ramp(20), speed=1.2, root="Walk", model=model)
    sim["hero"][Character].move((0, 1))
    check_walk(sim, 0.45)


@needs_corpus
@pytest.mark.parametrize("listed", [False, True])
def test_a_quadruped_stands_on_all_four_feet(listed):
    feet = ["b_LeftHand_011", "b_RightHand_08", "b_LeftFoot02_018", "b_RightFoot02_022"]
    fox = {"file": str(CORPUS / "gltf/Fox.glb"), "units": 0.01}
    gaps = []
    for slope, ik in ((0, []), (12, [{"feet": feet if listed else "auto"}])):
        graph = {"root": {"clip": "Survey", "speed": 0}, "ik": ik}
        sim = staged({"valley": {"terrain": ramp(slope)}, "hero": {"model": fox, "animator": {"graph": graph}}})
        gaps.append(follow(sim, 20, feet)[1][-1])
    np.testing.assert_allclose(*gaps, atol=0.02)


@pytest.mark.parametrize("without", [(), ("toes",)])
def test_a_bare_skeleton_keeps_its_ankles_off_the_ground(tmp_path, without):
    source = Figure("unreal").rig(tmp_path, walking=True, travel=False).model.path
    figure = Figure(thigh=0.5, without=without)
    figure.joints = {role: (parent, np.add(at, (0, 0.01, 0))) for role, (parent, at) in figure.joints.items()}
    graph = {"clips": {"walk": {"file": str(source)}}, "root": "walk", "ik": [{"feet": "auto"}]}
    hero = {"model": str(figure.rig(tmp_path).model.path), "animator": {"graph": graph}}
    sim = staged({"valley": {"terrain": ramp(0)}, "hero": hero})
    assert follow(sim, 120, ("left_foot",))[1].min() == pytest.approx(0, abs=0.003)
