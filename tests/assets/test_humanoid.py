import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine.assets.humanoid.names import read_name
from engine.assets.rig import RigConfig, load_rig
from engine.core.errors import DataError
from tests.assets.figures import NAMINGS, Figure, places, turn
from tests.support import CORPUS, needs_corpus

Z_UP = turn("x", 90)


def assert_recognised(rig, figure):
    wanted = {role: figure.name(role) for role in figure.joints if role[:4] != "back" and role not in figure.additions}
    assert {role: rig.skeleton.names[node] for role, node in rig.roles.items()} == wanted


def assert_upright_in_metres(rig, figure):
    for role, place in places(rig, None, [0]).items():
        np.testing.assert_allclose(place[0], figure.rest()[0][role], atol=1e-5)


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize("arm_drop", [0, 45, 88])
def test_every_convention_is_recognised(tmp_path, naming, arm_drop):
    figure = Figure(naming, arm_drop=arm_drop, rolls=3)
    rig = figure.rig(tmp_path)
    assert_recognised(rig, figure)
    np.testing.assert_array_equal(rig.root, np.eye(4))


@pytest.mark.parametrize("naming", ["unreal", "numbers"])
def test_every_pair_of_axes_is_found(tmp_path, naming):
    for space, unit in zip(Rotation.create_group("O"), [1, 0.01, 0.0254, 0.001] * 6, strict=True):
        figure = Figure(naming, space=space, unit=unit, rolls=1)
        rig = figure.rig(tmp_path)
        assert_recognised(rig, figure)
        assert_upright_in_metres(rig, figure)


def test_a_mixamo_rig_under_a_scaled_and_turned_parent(tmp_path):
    figure = Figure("mixamo", unit=0.01, space=Z_UP.inv() * turn("y", 180))
    rig = figure.rig(tmp_path, wrapper={"scale": [0.01] * 3, "rotation": Z_UP.as_quat().tolist()})
    assert (rig.units, rig.up, rig.facing) == (1, "+y", "-z")
    assert_upright_in_metres(rig, figure)
    assert rig.joint("mixamorig:Hips") == rig.joint("hips")


@pytest.mark.parametrize("size", [0.3, 3])
def test_a_stylised_figure_keeps_its_size(tmp_path, size):
    assert Figure(unit=1 / size).rig(tmp_path).units == 1


@pytest.mark.parametrize("rolls", [None, 5])
@pytest.mark.parametrize(("unit", "space", "up"), [(0.01, turn("x", 0), "+y"), (0.0254, Z_UP, "+z")])
def test_a_capture_has_its_units_and_axes_found_from_its_motion(tmp_path, rolls, unit, space, up):
    figure = Figure("plain", unit=unit, space=space, rolls=rolls)
    rig = figure.capture(tmp_path, seconds=1)
    assert_recognised(rig, figure)
    assert (rig.units, rig.up) == (unit, up)
    np.testing.assert_allclose(places(rig, rig.model.clips[0], [0])["head"][0], figure.walk(0.3)[0]["head"], atol=1e-6)


def mirrored(name, parent, *points):
    """A chain on each side."""
    chains = {}
    for side, x in (("left", 1), ("right", -1)):
        above = parent.format(side)
        for i, point in enumerate(points):
            chains[f"{name}{i}.{side[0]}"] = (above, np.multiply(point, (x, 1, 1)))
            above = f"{name}{i}.{side[0]}"
    return chains


@pytest.mark.parametrize("naming", ["unreal", "numbers"])
def test_skirts_pigtails_and_ik_handles_are_not_limbs(tmp_path, naming):
    extras = mirrored("skirt", "hips", (0.15, 0.95, 0), (0.2, 0.7, 0), (0.25, 0.45, 0))
    extras |= mirrored("hair", "head", (0.08, 1.7, 0), (0.2, 1.35, -0.1), (0.2, 1.0, -0.1), (0.2, 0.8, -0.1))
    extras |= mirrored("ik_foot", "hips", (0.09, 0.08, 0))
    extras |= mirrored("thigh_twist", "{}_upper_leg", (0.09, 0.7, 0))
    figure = Figure(naming, additions=extras)
    assert_recognised(figure.rig(tmp_path), figure)


@pytest.mark.parametrize(
    "reparent",
    [
        {"left_upper_leg": "spine", "right_upper_leg": "spine", "left_shoulder": "neck", "right_shoulder": "neck"},
        {"left_foot": None, "right_foot": None},
        dict.fromkeys(("left_upper_leg", "right_upper_leg", "left_shoulder", "right_shoulder")),
    ],
    ids=["as 3ds Max hangs them", "feet under the root", "limbs under the root"],
)
def test_limbs_may_hang_from_unusual_parents(tmp_path, reparent):
    figure = Figure("biped", reparent=reparent)
    assert_recognised(figure.rig(tmp_path), figure)


def test_deforming_bones_beat_the_control_rig_beside_them(tmp_path):
    """A whole Rigify export: each limb also exists as ORG, MCH and FK copies, which move no vertices."""
    copies = {}
    for pattern in ("ORG-{}.{}", "MCH-{}_ik.{}", "{}_fk.{}"):
        for side, x in (("L", 1), ("R", -1)):
            above = "hips"
            for bone, y, z in (("thigh", 0.92, 0), ("shin", 0.49, 0), ("foot", 0.08, 0), ("toe", 0, 0.14)):
                copies[pattern.format(bone, side)] = (above, (0.09 * x, y, z))
                above = pattern.format(bone, side)
    figure = Figure("rigify", additions=copies)
    document = figure.skinned(figure.rest())
    document["nodes"][1]["children"].reverse()
    assert_recognised(load_rig(RigConfig(file=document.save(tmp_path / "a.glb"))), figure)


@pytest.mark.parametrize("naming", ["plain", "numbers"])
def test_joints_may_be_missing(tmp_path, naming):
    figure = Figure(naming, without=("toes", "shoulder", "neck"), extra_spine=0)
    assert_recognised(figure.rig(tmp_path), figure)


@pytest.mark.parametrize("naming", ["mixamo", "numbers"])
def test_a_figure_on_all_fours_is_an_animal(tmp_path, naming):
    figure = Figure(naming, arm_drop=90)
    hanging = {f"{side}_upper_arm": turn("z", -90 * x) for side, x in (("left", 1), ("right", -1))}
    figure.rest = lambda: figure.pose({"spine": turn("x", 88), **hanging})
    rig = figure.rig(tmp_path)
    assert rig.roles == {}
    np.testing.assert_array_equal(rig.root, np.eye(4))


def test_nameless_rigid_parts_are_not_taken_for_a_body(tmp_path):
    document = Figure("numbers", space=Z_UP).document(walking=True)
    document["nodes"][1]["mesh"] = document.mesh()
    assert load_rig(RigConfig(file=document.save(tmp_path / "crane.glb"))).roles == {}


def test_a_vrm_says_its_own_roles(tmp_path):
    figure = Figure("numbers", space=turn("y", 180))
    document = figure.document()
    bones = [{"bone": "chest", "node": 3}, {"bone": "leftEye", "node": 6}, {"bone": "jaw", "node": -1}]
    document["extensions"] = {"VRM": {"humanoid": {"humanBones": bones}}}
    rig = load_rig(RigConfig(file=document.save(tmp_path / "avatar.vrm")))
    assert rig.skeleton.file_indices[[rig.roles["chest"], rig.roles["left_eye"]]].tolist() == [3, 6]
    assert rig.facing == "-z"


def test_every_guess_can_be_overridden(tmp_path):
    overrides = {"units": 2, "up": "+Z", "facing": "-x", "roles": {"chest": "back0"}}
    rig = Figure().rig(tmp_path, overrides=overrides)
    assert rig.skeleton.names[rig.roles["chest"]] == "back0"
    np.testing.assert_allclose(rig.root[:3, :3] @ np.transpose([(0, 0, 1), (-1, 0, 0)]), [[0, 0], [2, 0], [0, 2]])
    assert np.linalg.det(rig.root) > 0


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"roles": {"left_fot": "back0"}}, "did you mean `left_foot`"),
        ({"roles": {"chest": "bak0"}}, "did you mean `back0`"),
        ({"up": "+y", "facing": "-y"}, "different axes"),
    ],
)
def test_bad_overrides(tmp_path, overrides, words):
    with pytest.raises(DataError, match=words):
        Figure().rig(tmp_path, overrides=overrides)


def test_a_role_beats_a_joint_of_the_same_name_that_plays_another(tmp_path):
    figure = Figure("smpl")
    figure.name = lambda role: Figure.name(figure, role).lower()
    rig = figure.rig(tmp_path)
    meant = {"left_foot": "left_ankle", "left_toes": "left_foot", "left_shoulder": "left_collar"}
    assert {name: rig.skeleton.names[rig.joint(name)] for name in meant} == meant
    assert rig.joint("left_ankle") == rig.roles["left_foot"]


def test_equal_configs_share_a_rig(tmp_path):
    rig = Figure().rig(tmp_path)
    assert load_rig(RigConfig.parse(str(rig.model.path))) is rig
    assert load_rig(RigConfig(file=rig.model.path, units=2)) is not rig
    with pytest.raises(DataError, match="did you mean `mixamorig:Head`"):
        rig.joint("mixamorig:Hed")


@pytest.mark.parametrize(
    ("name", "side", "part"),
    [
        ("CC_Base_L_Forearm", "left", "lower_arm"),
        ("RIGHTUPLEG", "right", "upper_leg"),
        ("Armature|mixamorig1:LeftHandIndex1_011", "left", "index"),
        ("arm_lower.R", "right", "lower_arm"),
        ("lowerback", "", ""),
        ("ring", "", "ring"),
        ("HeadTop_End", "", ""),
        ("左ひじ", "left", "elbow"),
    ],
)
def test_names(name, side, part):
    assert (read_name(name).side, read_name(name).part) == (side, part)


@needs_corpus
@pytest.mark.parametrize(
    ("file", "joints"),
    [
        ("gltf/Mannequin.glb", "DEF-hips DEF-head DEF-shin.L DEF-foot.L DEF-hand.R"),
        ("gltf/human-male.glb", "pelvis head calf_l foot_l hand_r"),
        ("gltf/Knight.glb", "hips head lowerleg.l foot.l hand.r"),
        ("gltf/RobotExpressive.glb", "Body Head LowerLeg.L Foot.L"),
        ("gltf/CesiumMan.glb", "Skeleton_torso_joint_1 Skeleton_neck_joint_2 leg_joint_L_2 leg_joint_L_3"),
        ("bvh/cmu_02_01_walk.bvh", "Hips Head LeftLeg LeftFoot RightHand"),
        ("bvh/cmu_jumping_jacks.bvh", "Hips Head LeftKnee LeftAnkle RightWrist"),
        ("bvh/cmu_pirouette_daz.bvh", "hip head lShin lFoot rHand"),
    ],
)
def test_real_humanoids(file, joints):
    rig = load_rig(RigConfig(file=CORPUS / file))
    for role, name in zip(("hips", "head", "left_lower_leg", "left_foot", "right_hand"), joints.split(), strict=False):
        assert rig.skeleton.names[rig.roles[role]] == name


@needs_corpus
@pytest.mark.parametrize("file", ["Fox.glb", "horse.glb", "phoenix_bird.glb"])
def test_real_animals(file):
    assert not load_rig(RigConfig(file=CORPUS / "gltf" / file)).roles
