"""The examples do what their comments say."""

import numpy as np
import pytest

from engine import Character, Player, Simulation, Transform
from tests.dynamics.yard import place
from tests.physics.props import track
from tests.support import DATA

pytestmark = pytest.mark.slow


def playground(name, hero_at):
    sim = Simulation.load(DATA / "examples" / f"{name}.scene.yaml")
    sim["hero"].remove(Player)
    sim["hero"][Transform].teleport(hero_at)
    return sim


def test_the_rope_bridge_sags_under_the_hero_and_bears_them_across():
    sim = playground("rigid_bodies", (-7.8, 1, 3))
    sim["hero"][Character].move((1, 0))
    path = track(sim, 185, lambda: place(sim, "hero"))
    assert 0.5 < path[:, 1].min() < 0.8
    assert path[-1] == pytest.approx((-3.3, 1, 3), abs=0.15)


def test_the_plate_fires_a_shot_that_fells_the_tower():
    sim = playground("rigid_bodies", (2, 0, -4))
    sim.step(120)
    assert place(sim, "crate4")[1] < 1.6


def test_a_toadstool_throws_the_hero_again_and_again():
    sim = playground("soft_bodies", (3.3, 1.5, 2))
    assert np.ptp(track(sim, 130, lambda: place(sim, "hero")[1])) == pytest.approx(9**2 / 40, abs=0.3)
    assert sim.events.counts["bounced"] == 3
