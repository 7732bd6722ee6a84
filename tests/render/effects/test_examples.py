import numpy as np
import pytest

from engine.scene.simulation import Simulation
from tests.graphics import needs_gl
from tests.render.effects.pictures import picture
from tests.support import DATA

pytestmark = needs_gl


@pytest.mark.parametrize("name", ["fire", "mist", "water"])
def test_an_example_draws_and_its_effects_move(name):
    still_sky = {"environment.wind": [0, 0], "render.quality": "low"}
    sim = Simulation.load(DATA / "examples" / f"{name}.scene.yaml", overrides=still_sky)
    before = picture(sim, (64, 36))
    sim.step(120)
    assert (np.abs(picture(sim, (64, 36)) - before).max(axis=2) > 0.01).mean() > 0.02
