import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from engine import Transform
from engine.animation.clips.mirror import mirror_clip, other_side
from engine.assets.loading import load_model
from engine.assets.rig import rig_of
from tests.animation.puppets import playing
from tests.assets.documents import Document
from tests.support import DATA

FLIP = np.array([-1, 1, 1])


@pytest.mark.parametrize(
    "pair",
    [
        "LeftHand RightHand",
        "hand.L hand.R",
        "l_foot r_foot",
        "LHip RHip",
        "eyeBlink_L eyeBlink_R",
        "左腕 右腕",
        "Lip Lip",
    ],
)
def test_names_change_sides(pair):
    left, right = pair.split()
    assert (other_side(left), other_side(right)) == (right, left)


@pytest.mark.parametrize(("model", "clip"), [("hero", "wave"), ("fox", "walk")])
def test_every_joint_goes_to_its_twin_s_reflection(model, clip):
    path = DATA / f"models/{model}.glb"
    plain, mirrored = (playing(path, clip, clips={clip: {"mirror": mirror}}) for mirror in (False, True))
    for sim, _ in (plain, mirrored):
        sim.step(40)
    names = [name for name in plain[1].model.rig.skeleton.names if name != other_side(name) or "head" in name]
    for name in names:
        assert mirrored[1].joint_position(name) == pytest.approx(
            plain[1].joint_position(other_side(name)) * FLIP, abs=1e-4
        )
    assert len(names) > 8 and "mirrored" in mirrored[1].why()


def test_root_motion_is_mirrored_too(puppet):
    sim, _ = playing(puppet, "corner", clips={"corner": {"root_motion": True, "mirror": True}})
    sim.step(60)
    place = sim["hero"][Transform]
    assert place.position == pytest.approx((-1, 0, 1), abs=1e-4) and place.rotation[1] == pytest.approx(-90, abs=1e-3)


@pytest.mark.parametrize("interpolation", ["LINEAR", "CUBICSPLINE"])
@pytest.mark.parametrize("names", [("a", "b"), ("arm.L", "arm.R")])
def test_skin_is_reflected_whatever_the_bones_own_axes(tmp_path, names, interpolation):
    """Each side's frame is turned at random, and one is inside out. A point that rides on each must still mirror."""
    random = np.random.default_rng(3)
    turns, scales = Rotation.random(2, random), np.array([[2, 2, 2], [-1, 1, 1]])
    nodes = [{"name": "body", "children": [1, 2]}]
    for name, x, turn, scale in zip(names, (1, -1), turns, scales, strict=True):
        nodes.append(
            {"name": name, "translation": [x, 2, 3], "rotation": turn.as_quat().tolist(), "scale": scale.tolist()}
        )
    document, count = Document(nodes=nodes), 9 if interpolation == "CUBICSPLINE" else 3
    keys = {(node, "rotation"): Rotation.random(count, random).as_quat() for node in (0, 1)}
    keys |= {(node, "translation"): random.normal(size=(count, 3)) for node in (0, 2)}
    document.animate(
        [0, 0.4, 1], keys | {(1, "scale"): random.uniform(1, 3, (count, 1)).repeat(3, 1)}, "move", interpolation
    )
    rig = rig_of(load_model(document.save(tmp_path / "pair.glb")))
    clip, unpose = rig.model.clips[0], np.linalg.inv(rig.skeleton.rest_matrices)
    plain, mirrored = (rig.model.pose(each, 0.63).matrices @ unpose for each in (clip, mirror_clip(rig, clip)))
    reflection = np.diag([-1, 1, 1, 1])
    assert mirrored == pytest.approx(reflection @ plain[[0, 2, 1]] @ reflection, abs=1e-4)


def test_a_wink_changes_eyes(tmp_path):
    document = Document(nodes=[{"name": "face"}])
    mesh = document.mesh(targets=[{"POSITION": document.accessor(np.eye(3))} for _ in range(3)])
    document["meshes"][mesh]["extras"] = {"targetNames": ["eyeBlinkLeft", "jawOpen", "eyeBlinkRight"]}
    document["nodes"][0]["mesh"] = mesh
    document.animate([0, 1], {(0, "weights"): [1, 0.5, 0, 1, 0.5, 0]}, "wink")
    _, animator = playing(document.save(tmp_path / "face.glb"), "wink", clips={"wink": {"mirror": True}})
    assert animator.model.rows.morphs[0] == pytest.approx((0, 0.5, 1))
