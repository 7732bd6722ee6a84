import numpy as np
import pytest

from engine.testing import NoPops
from tests.animation.modifiers.cast import HERO, KNIGHT, MANNEQUIN, skin, unarmed
from tests.animation.puppets import playing
from tests.assets.figures import Figure, turn
from tests.support import needs_corpus


def lowest_skin(model, source, clip, ticks):
    clips = {"move": {"file": str(source), "clip": clip}}
    sim, _ = playing(model, {"clip": "move", "loop": False}, hero={"model": unarmed(model)}, clips=clips)
    with NoPops(sim, "hero", 0.14):  # Mannequin's own roll has 0.134
        return np.array([sim.step(2) or skin(sim["hero"])[:, 1].min() for _ in range(ticks // 2)])


@pytest.mark.parametrize(
    ("model", "source", "clip", "ticks"),
    [
        pytest.param(HERO, MANNEQUIN, "Roll", 86, marks=needs_corpus),
        pytest.param(KNIGHT, MANNEQUIN, "Roll", 86, marks=needs_corpus),
        pytest.param(KNIGHT, MANNEQUIN, "Death01", 140, marks=needs_corpus),
        pytest.param(MANNEQUIN, KNIGHT, "Death_A", 50, marks=needs_corpus),
    ],
)
def test_a_body_that_rolls_or_falls_stays_on_the_floor(model, source, clip, ticks):
    heights = lowest_skin(model, source, clip, ticks)
    assert heights.min() > -0.035 and heights[-1] < 0.03


@pytest.mark.parametrize(("share", "low", "high"), [(0.08, -0.02, 0.02), (-1, -1.5, -0.8)], ids=["lying", "swimming"])
def test_a_deep_back_lies_on_the_floor_and_a_swimmer_stays_under(tmp_path, share, low, high):
    body = Figure("mixamo")
    document, node = body.document(), list(body.joints).index("hips") + 1
    place, rotation = body.local(body.pose({"hips": turn("x", -90)}), body.space)["hips"][:2]
    keys = {(node, "translation"): [np.multiply(place, share)] * 2, (node, "rotation"): [rotation.as_quat()] * 2}
    document.animate(np.array([0.0, 1.0]), keys, "lie")
    assert low < lowest_skin(HERO, document.save(tmp_path / "lie.glb"), "lie", 6).min() < high
