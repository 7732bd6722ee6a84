import numpy as np
import pytest

from engine.testing import NoPops
from tests.animation.modifiers.cast import HERO, KNIGHT, MANNEQUIN, skin, unarmed
from tests.animation.puppets import playing
from tests.support import DATA, needs_corpus


def lowest_skin(model, source, clip, ticks):
    clips = {"move": {"file": str(source), "clip": clip}}
    sim, _ = playing(model, {"clip": "move", "loop": False}, hero={"model": unarmed(model)}, clips=clips)
    with NoPops(sim, "hero", 0.14):  # Mannequin's own roll has 0.134
        return np.array([sim.step(2) or skin(sim["hero"])[:, 1].min() for _ in range(ticks // 2)])


@pytest.mark.parametrize(
    ("model", "source", "clip", "ticks"),
    [
        (HERO, DATA / "models" / "knight.glb", "roll", 50),
        pytest.param(KNIGHT, MANNEQUIN, "Roll", 86, marks=needs_corpus),
        pytest.param(KNIGHT, MANNEQUIN, "Death01", 140, marks=needs_corpus),
        pytest.param(MANNEQUIN, KNIGHT, "Death_A", 50, marks=needs_corpus),
    ],
)
def test_a_body_that_rolls_or_falls_stays_on_the_floor(model, source, clip, ticks):
    heights = lowest_skin(model, source, clip, ticks)
    assert heights.min() > -0.035 and heights[-1] < 0.03


@needs_corpus
def test_a_swimmer_stays_under():
    assert lowest_skin(HERO, MANNEQUIN, "Swim_Idle_Loop", 10).max() < -0.8
