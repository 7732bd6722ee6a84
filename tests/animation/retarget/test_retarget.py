import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine.animation.gait.cycle import cut_cycle
from engine.animation.gait.measure import measure_gait
from engine.animation.retarget.retarget import retarget
from engine.assets.rig import RigConfig, load_rig
from engine.core.errors import DataError
from tests.assets.documents import Document
from tests.assets.figures import ANKLE_HEIGHT, PERIOD, STANCE, Figure, places, turn
from tests.support import CORPUS, needs_corpus

TIMES = np.linspace(0, PERIOD, 21)
BONES = [
    (f"{side}_{start}", f"{side}_{end}")
    for side in ("left", "right")
    for start, end in [
        ("upper_leg", "lower_leg"),
        ("lower_leg", "foot"),
        ("upper_arm", "lower_arm"),
        ("lower_arm", "hand"),
    ]
]


@pytest.fixture(scope="module")
def walker(tmp_path_factory):
    return Figure("mixamo", rolls=1).rig(tmp_path_factory.mktemp("walker"), walking=True)


def worst_angle(ours, theirs, bones=BONES):
    a, b = (np.array([pose[end] - pose[start] for start, end in bones]) for pose in (ours, theirs))
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), np.vecdot(a, b))).max()


def assert_planted(rig, clip, speed):
    """The left foot's stance, then the distance covered."""
    found = places(rig, clip, np.linspace(0.02, STANCE - 0.02, 30))
    np.testing.assert_allclose(found["left_foot"][:, 1], ANKLE_HEIGHT, atol=0.003)
    assert np.ptp(found["left_foot"], axis=0).max() < 0.003
    hips = places(rig, clip, [0, PERIOD])["hips"]
    np.testing.assert_allclose(hips[1] - hips[0], (0, 0, speed * PERIOD), atol=0.003)


def test_the_same_skeleton_is_unchanged(tmp_path, walker):
    clip, twin = walker.model.clips[0], Figure("mixamo", rolls=1).rig(tmp_path)
    assert retarget(walker, clip, walker) is clip
    np.testing.assert_array_equal(
        twin.model.sample(retarget(walker, clip, twin), TIMES).rotations, walker.model.sample(clip, TIMES).rotations
    )


@pytest.mark.parametrize(
    "figure",
    [
        Figure("mixamo", arm_drop=45, rolls=2),
        Figure("unreal", arm_drop=88, rolls=3, extra_spine=4),
        Figure("numbers", unit=0.01, space=turn("x", 90), rolls=4, extra_spine=0),
        Figure("plain", space=turn("y", 180), without=("neck", "shoulder", "toes")),
        Figure("rigify", rolls=5, reparent={"left_foot": None, "right_foot": None}),
        Figure("biped", reparent=dict.fromkeys(("left_upper_leg", "right_upper_leg", "left_shoulder"))),
        Figure("biped", reparent={"left_upper_leg": "spine", "left_shoulder": "neck", "right_shoulder": "neck"}),
    ],
    ids=["A pose", "arms down", "Z up", "missing joints", "loose feet", "loose limbs", "3ds Max"],
)
def test_limbs_point_the_same_way_on_any_rest_pose(tmp_path, walker, figure):
    target, walk = figure.rig(tmp_path), walker.model.clips[0]
    clip = retarget(walker, walk, target)
    assert worst_angle(places(target, clip, TIMES), places(walker, walk, TIMES)) < 0.5
    assert_planted(target, clip, figure.speed)


def test_no_bone_is_twisted_about_its_length(tmp_path, walker):
    figure = Figure("unreal", arm_drop=45, rolls=7)
    target = figure.rig(tmp_path)
    pose = target.model.pose(retarget(walker, walker.model.clips[0], target), 0.25)
    for role in target.roles.keys() - {"spine", "neck"}:
        wanted = figure.walk(0.25)[1][role] * figure.axes[role]
        assert (Rotation.from_matrix(pose.matrices[target.roles[role], :3, :3]) * wanted.inv()).magnitude() < 0.01


def test_a_scaled_and_turned_parent_changes_nothing(tmp_path, walker):
    figure = Figure("mixamo", unit=0.01, space=turn("x", -90) * turn("y", 180))
    target = figure.rig(tmp_path, wrapper={"scale": [0.01] * 3, "rotation": turn("x", 90).as_quat().tolist()})
    assert_planted(target, retarget(walker, walker.model.clips[0], target), figure.speed)


@pytest.mark.parametrize(("thigh", "shin"), [(0.215, 0.205), (0.86, 0.82), (0.55, 0.3), (0.3, 0.6)])
def test_other_legs_stay_grounded_with_the_stride_scaled(tmp_path, walker, thigh, shin):
    figure = Figure("unreal", thigh=thigh, shin=shin, foot=0.2)
    target = figure.rig(tmp_path)
    assert_planted(target, retarget(walker, walker.model.clips[0], target), figure.speed)


def test_a_model_saved_in_mid_action_is_posed_from_its_bind_pose(tmp_path, walker):
    figure = Figure("unreal", arm_drop=40, rolls=2)
    action = {
        "spine": turn("x", 15),
        "head": turn("y", 40),
        "left_upper_leg": turn("x", 25),
        "left_foot": turn("x", 40),
    }
    target = load_rig(RigConfig(file=figure.skinned(figure.pose(action)).save(tmp_path / "posed.glb")))
    foot = target.roles["left_foot"]
    assert target.rest_matrices[foot, :3, 3] == pytest.approx(figure.rest()[0]["left_foot"], abs=1e-5)
    assert target.still_matrices[foot, :3, 3] == pytest.approx(figure.pose(action)[0]["left_foot"], abs=1e-5)
    clip = retarget(walker, walker.model.clips[0], target)
    ours, theirs = places(target, clip, TIMES), places(walker, walker.model.clips[0], TIMES)
    assert worst_angle(ours, theirs, [*BONES, ("hips", "head")]) < 0.5
    np.testing.assert_allclose(target.model.pose(clip, 0.3).vertices("soles")[:3, 1], 0, atol=0.002)


def test_a_clip_in_place_keeps_its_scaled_speed(tmp_path):
    figure = Figure("daz", thigh=0.3, shin=0.2)
    source, target = Figure().rig(tmp_path, walking=True, travel=False), figure.rig(tmp_path)
    assert measure_gait(target, retarget(source, source.model.clips[0], target)).speed == pytest.approx(
        figure.speed, 0.01
    )


@pytest.mark.parametrize(("rolls", "t_pose_frames"), [(None, 0), (4, 0), (6, 1)])
def test_a_capture_works_even_if_its_rest_is_no_pose(tmp_path, walker, rolls, t_pose_frames):
    source = Figure("cmu", unit=0.01, rolls=rolls).capture(tmp_path, start=0, t_pose_frames=t_pose_frames)
    figure = Figure("unreal", arm_drop=45, rolls=2)
    target, times = figure.rig(tmp_path), TIMES + 0.025 * t_pose_frames
    ours = places(target, retarget(source, source.model.clips[0], target), times)
    others = [("hips", "head"), ("left_foot", "left_toes"), ("left_upper_arm", "right_upper_arm")]
    assert worst_angle(ours, places(walker, walker.model.clips[0], TIMES), BONES + others) < 2
    assert ours["left_foot"][:, 1].min() == pytest.approx(ANKLE_HEIGHT, abs=0.005)


def test_fingers_follow_where_both_hands_have_them_and_else_relax(tmp_path, walker):
    def with_fingers(pattern):
        fingers = {}
        for finger, z in (("Index", 0.03), ("Middle", 0), ("Ring", -0.03)):
            names = ["left_hand", *(pattern.format(finger, i) for i in (1, 2, 3))]
            fingers |= {names[i + 1]: (names[i], (0.8 + 0.03 * i, 1.42, z)) for i in range(3)}
        return fingers

    figure = Figure(additions=with_fingers("LeftHand{}{}"))
    document = figure.document()
    knuckle = list(figure.joints).index("LeftHandIndex1") + 1
    document.animate([0], {(knuckle, "rotation"): [turn("z", -90).as_quat()]})
    source = load_rig(RigConfig(file=document.save(tmp_path / "fist.glb")))
    target = Figure("unreal", rolls=3, arm_drop=40, additions=with_fingers("{}_0{}_l")).rig(tmp_path)
    pose = target.model.pose(retarget(source, source.model.clips[0], target))
    np.testing.assert_allclose(pose.position("Index_03_l") - pose.position("Index_01_l"), (0, -0.06, 0), atol=1e-5)
    np.testing.assert_allclose(pose.position("Ring_03_l") - pose.position("Ring_01_l"), (0.06, 0, 0), atol=1e-5)
    pose = target.model.pose(retarget(walker, walker.model.clips[0], target), 0.25)
    assert pose.position("Ring_03_l")[0] < pose.position("Ring_01_l")[0] - 0.01, "a hanging left hand curls inward"


def worm(path, prefix, length, morphs):
    nodes = [{"name": f"{prefix}{i}", "translation": [0, 0, length * bool(i)], "children": [i + 1]} for i in range(3)]
    document = Document(nodes=nodes)
    mesh = document.mesh(targets=[{"POSITION": document.accessor(np.eye(3))} for _ in morphs])
    document["meshes"][mesh]["extras"] = {"targetNames": morphs}
    document.add("nodes", name="skin", mesh=mesh)
    tracks = {(0, "translation"): [[0, 0, 0], [0, 0, 1]], (1, "rotation"): [[0, 0, 0, 1], turn("y", 90).as_quat()]}
    document.animate([0, 1], tracks | {(3, "weights"): [0, 0, 0.25, 0.75]})
    return load_rig(RigConfig(file=document.save(path)))


def test_other_creatures_take_a_joint_map_and_morphs_go_by_name(tmp_path):
    source, target = (
        worm(tmp_path / "a.glb", "a", 1, ["grin", "wink"]),
        worm(tmp_path / "b.glb", "b", 2, ["wink", "pout"]),
    )
    pose = target.model.pose(retarget(source, source.model.clips[0], target, {"b0": "a0", "b1": "a1"}), 1)
    np.testing.assert_allclose(pose.position("b2"), (2, 0, 4), atol=1e-6)
    np.testing.assert_allclose(pose.morphs, (0.75, 0))
    with pytest.raises(DataError, match="map the model's joints"):
        retarget(source, source.model.clips[0], target)
    with pytest.raises(DataError, match="has no joint `b7`"):
        retarget(source, source.model.clips[0], target, {"b7": "a0"})


@needs_corpus
@pytest.mark.parametrize("model", ["human-male", "Mannequin", "Knight", "CesiumMan", "RobotExpressive"])
@pytest.mark.parametrize("take", ["cmu_02_01_walk", "cmu_02_03_run"])
def test_real_capture_on_real_models(model, take):
    source, target = (load_rig(RigConfig(file=CORPUS / file)) for file in (f"bvh/{take}.bvh", f"gltf/{model}.glb"))
    cycle = cut_cycle(source, source.model.clips[0])
    clip, times = retarget(source, cycle, target), np.linspace(0, cycle.duration, 13)
    ours, theirs = places(target, clip, times), places(source, cycle, times)
    assert worst_angle(ours, theirs, [bone for bone in BONES if "arm" in bone[0]]) < 0.5
    legs = [(f"{s}_upper_leg", f"{s}_foot") for s in ("left", "right")]
    has_huge_feet = model in ("Knight", "RobotExpressive")
    assert worst_angle(ours, theirs, legs) < (25 if has_huge_feet else 10)
    for first, last in (path[[0, -1]] for path in ours.values()):
        np.testing.assert_allclose(last - first, ours["hips"][-1] - ours["hips"][0], atol=1e-4)
    gait = measure_gait(target, clip)
    assert gait.velocity[1] > 0 and sorted(foot for foot, _ in gait.footfalls) == [0, 1]
    body = [(part, p) for part in target.model.parts for p in part.primitives if part.skin]
    for pose in (target.model.pose(clip, time) for time in times[:4] if model != "RobotExpressive"):
        lowest = min(part.deform(p, pose.matrices, pose.morphs)[:, 1].min() for part, p in body)
        assert -0.01 < lowest < 0.04
