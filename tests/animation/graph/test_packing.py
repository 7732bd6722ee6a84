"""Poses are blended packed, and become matrices eight instances at a time. Neither may show in a result."""

import numpy as np
import pytest

from engine import Animator
from tests.animation.puppets import JOINTS, playing, staged, trace, yaw
from tests.assets.documents import Document

FADING = {
    "states": {"a": {"lerp": 0.3, "of": ["wiggle0", "wiggle1"]}, "b": "wiggle2"},
    "transitions": [{"from": "a", "to": "b", "when": "go", "fade": 0.3, "mode": "inertial"}],
}


def test_an_instance_is_posed_alike_in_any_place_of_any_batch(puppet):
    def poses(numbers, deleted=()):
        graph = {"parameters": {"go": False}, "root": FADING}
        sim = staged({f"e{n}": {"model": str(puppet), "animator": {"graph": graph, "phase": n / 20}} for n in numbers})
        for number in deleted:
            sim.world.delete(sim[f"e{number}"])
        animators = {number: sim[f"e{number}"][Animator] for number in numbers if number not in deleted}
        for tick in range(8):
            for number, animator in animators.items():
                animator.set(go=tick > 1 + number % 3)
            sim.step()
        return {
            number: [each.model.rows.morphs[each.model.row].tolist(), *(each.joint_matrix(j).tolist() for j in JOINTS)]
            for number, each in animators.items()
        }

    crowd = poses(range(20), deleted=(0, 7, 8))
    assert len({str(pose) for pose in crowd.values()}) == 17
    for number in (1, 9, 12, 19):
        assert poses([number])[number] == crowd[number]


def write_arm(path, reach=1.0):
    """`hold` keeps the hand `reach` along X, and `nudge` and `tremble` move it on. `turn` turns the shoulder."""
    document = Document(nodes=[{"name": "shoulder", "children": [1]}, {"name": "hand", "translation": [1, 0, 0]}])
    document.animate([0, 1], {(1, "translation"): [[reach, 0, 0]] * 2}, "hold")
    document.animate([0, 1], {(1, "translation"): [[1, 0, 0], [2, 0, 0]]}, "nudge")
    document.animate([0, 1], {(1, "translation"): [[1, 0, 0], [1.0001, 0, 0]]}, "tremble")
    document.animate([0, 1], {(0, "rotation"): yaw([90, 90])}, "turn")
    return document.save(path)


@pytest.mark.parametrize(
    ("root", "packed", "hand"),
    [
        ("hold", 0, [1, 0, 0]),
        ("tremble", 8, [1.00005, 0, 0]),
        ({"lerp": 0.5, "of": ["hold", "turn"]}, 32, [0.5**0.5, 0, -(0.5**0.5)]),
        ({"add": 1, "of": ["turn", "hold"]}, 0, [0, 0, -1]),
        ({"add": 2, "of": ["turn", "nudge"]}, 8, [0, 0, -2]),
    ],
)
def test_only_what_a_graph_can_change_is_packed(tmp_path, root, packed, hand):
    sim, animator = playing(write_arm(tmp_path / "arm.glb"), root)
    assert animator.rows.program.pose_tables.keys.shape[1] == packed
    assert trace(sim, animator, 30, "hand")[-1] == pytest.approx(hand, abs=1e-6)


@pytest.mark.parametrize("mode", ["frozen", "inertial"])
def test_a_saved_fade_plays_on_where_an_edit_packs_more(tmp_path, mode):
    """The edit is to `hold`, which by then shows only as it was remembered."""
    fade = {"from": "a", "to": "b", "when": "time > 0.1", "fade": 0.5, "mode": mode}
    root = {"states": {"a": "hold", "b": "turn"}, "transitions": [fade]}
    sim, before = playing(write_arm(tmp_path / "a.glb"), root)
    edited, after = playing(write_arm(tmp_path / "b.glb", reach=3), root)
    sim.step(15)
    after.restore(before.saved())
    assert after.rows.memory.shape[2] > before.rows.memory.shape[2]
    expected = trace(sim, before, 10, "hand")
    assert np.ptp(expected, axis=0).max() > 0.2
    assert trace(edited, after, 10, "hand") == pytest.approx(expected, abs=1e-6)
