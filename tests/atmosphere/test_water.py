import numpy as np
import pytest

from engine.atmosphere.water import Water
from engine.scene.simulation import Simulation
from tests.support import refusal


def load(keys, transform="{position: [3, 2, 1]}"):
    sim = Simulation.from_yaml(f"entities: {{lake: {{transform: {transform}, water: {keys}}}}}")
    return sim, sim["lake"][Water]


def test_waves_span_their_height_around_the_entity():
    _, water = load("{wave_height: 0.6}")
    heights = water.height_at(*np.random.default_rng(0).uniform(-200, 200, (2, 50_000)))
    assert heights.mean() == pytest.approx(2, abs=0.005)
    assert 0.57 < np.ptp(heights) <= 0.6
    assert isinstance(water.height_at(1, 2), float)


def test_the_longest_waves_run_their_way_at_the_speed_of_deep_water():
    sim, water = load("{wave_length: 8, wave_direction: 90, wave_speed: 1}")
    x = np.arange(0, 1600, 0.25)

    def phase():
        return np.angle(water.height_at(x, 0) @ np.exp(-2j * np.pi * x / 8))

    before = phase()
    sim.step(30)
    travelled = (before - phase()) % (2 * np.pi) / (2 * np.pi) * 8
    assert travelled == pytest.approx(0.5 * np.sqrt(9.81 * 8 / (2 * np.pi)), rel=0.01)


def test_changing_the_speed_does_not_jolt_the_surface():
    sim, water = load("{}")
    sim.step(100)
    before, water.wave_speed = water.height_at(4, 5), 0
    sim.step(5)
    assert water.height_at(4, 5) == pytest.approx(before)


def test_depth_is_zero_outside_the_turned_and_scaled_water():
    _, water = load("{size: [10, 2], depth: 5, wave_height: 0}", "{rotation: [0, 45, 0], scale: 2}")
    points = [(6, -1, -6), (6, -1, 6), (8, -1, -8), (0, 1, 0), (0, -6, 0)]
    assert water.depth_at(points).tolist() == [1, 0, 0, 0, 0]
    assert water.depth_at((0, -3, 0)) == 3


@pytest.mark.parametrize("keys", ["size: [1e9, 1]", "wave_height: 99", "absorption: [1, -1, 0]", "wave_length: 0"])
def test_bad_water_is_refused_at_its_line(keys):
    assert refusal(f"entities:\n  lake:\n    water: {{{keys}}}").location.line == 3
