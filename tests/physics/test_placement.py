import numpy as np
import pytest

from engine.core.errors import DataWarning
from engine.ecs.transform import Transform
from tests.support import refusal
from tests.terrain.grounds import ramp, scene, simulate


def test_ground_is_measured_from_the_terrain_in_position_and_look_at():
    sim = simulate(ramp(45), a="transform: {position: [1, ground+3, 2], look_at: [1, ground-1, 6]}")
    assert np.allclose(sim["a"][Transform].position, (1, 5, 2))
    assert np.allclose(sim["a"][Transform].forward, (0, 0, 1))


def test_a_child_written_before_its_parent_stands_on_the_ground_where_it_ends_up():
    sim = simulate(
        ramp(45),
        child="transform: {position: [0, ground+1, 2], parent: base}",
        base="transform: {position: [0, ground, 10], look_at: [0, 10, 0], scale: 2}",
    )
    assert np.allclose(sim["child"][Transform].position, (0, 7, 6))


def test_a_camera_aims_its_minus_z_and_takes_its_children_with_it():
    sim = simulate(
        lamp="transform: {position: [0, ground, -1], parent: eye}",
        eye="transform: {position: [0, 1, 0], look_at: [9, 1, 0]}, camera: {}",
    )
    assert np.allclose(sim["eye"][Transform].matrix[:3, 2], (-1, 0, 0))
    assert np.allclose(sim["lamp"][Transform].position, (1, 0, 0))


@pytest.mark.parametrize("key", ["position", "look_at"])
def test_ground_without_a_terrain_is_refused_at_the_word(key):
    problem = refusal(scene(None, a=f"transform: {{{key}: [0, ground, 1]}}"))
    assert "needs a terrain" in problem.message
    assert problem.location.text[problem.location.column - 1 :].startswith("ground")


def test_looking_at_its_own_position_is_warned_of():
    with pytest.warns(DataWarning, match="no direction"):
        simulate(a="transform: {look_at: [0, 0, 0]}")
