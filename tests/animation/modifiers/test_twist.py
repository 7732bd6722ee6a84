import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.animation.modifiers.cast import HERO
from tests.animation.puppets import playing, problems_in
from tests.assets.figures import Figure, turn

WRIST_HEIGHT = 1.42


def figure(carries_hand, **options):
    """With twist bones a third and two thirds of the way along the left forearm."""
    places = [(0.46 + 0.26 * share, WRIST_HEIGHT, 0) for share in (1 / 3, 2 / 3)]
    bones = {"twist_a": ("left_lower_arm", places[0]), "twist_b": ("twist_a", places[1])}
    return Figure("unreal", additions=bones, reparent={"left_hand": "twist_b"} if carries_hand else {}, **options)


def wringing(body, path):
    """Its left hand is bent, and turns about the forearm by 200 degrees in a second."""
    times, document = np.linspace(0, 1, 41), body.document()
    poses = [body.pose({"left_hand": turn("x", 200 * time) * turn("z", 40 * time)}) for time in times]
    keys = [body.local(pose, body.space)["left_hand"][1].as_quat() for pose in poses]
    document.animate(times, {(list(body.joints).index("left_hand") + 1, "rotation"): keys}, "wring")
    return document.save(path)


@pytest.mark.parametrize("carries_hand", [False, True])
@pytest.mark.parametrize("is_retargeted", [False, True])
def test_twist_bones_take_their_share_and_the_hand_stays(tmp_path, carries_hand, is_retargeted):
    model = wringing(figure(carries_hand, rolls=3), tmp_path / "own.glb")
    source = wringing(Figure("mixamo", rolls=4), tmp_path / "other.glb") if is_retargeted else model
    clips = {"move": {"file": str(source), "clip": "wring"}}
    sim, animator = playing(
        model, {"clip": "move", "loop": False}, clips=clips, ik=[{"twist": "auto"}] * (not is_retargeted)
    )
    rest = {joint: animator.joint_matrix(joint) for joint in ("twist_a", "twist_b", "left_hand")}
    sim.step(70)
    expected = turn("x", 200 / 3), turn("x", 400 / 3), turn("x", 200) * turn("z", 40)
    for (joint, before), wanted in zip(rest.items(), expected, strict=True):
        now = animator.joint_matrix(joint)
        assert (Rotation.from_matrix(now[:3, :3] @ before[:3, :3].T) * wanted.inv()).magnitude() < 0.01
        assert now[:3, 3] == pytest.approx(before[:3, 3], abs=1e-3)
    assert is_retargeted or "left wrist at 200°" in animator.why()


def test_a_rig_with_no_twist_bones_is_told_so(tmp_path):
    (tmp_path / "hero.glb").write_bytes(HERO.read_bytes())
    (problem,) = problems_in(tmp_path / "hero.glb", "ik:\n  - {twist: auto}")
    assert "has no twist bones" in problem.message and problem.location.line == 2
