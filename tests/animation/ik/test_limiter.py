"""The limiter of foot IK, on paths that no ground would give."""

import numpy as np
import pytest

from engine.animation.ik.feet.limiter import arrive, steer
from engine.animation.ik.feet.tables import TRACK
from engine.testing.pops import _gap

JOLT = 0.04


def followed(wanted, animated):
    track, places = np.zeros(1, TRACK)[0], []
    for goal, own in zip(wanted, animated, strict=True):
        places.append(steer(track, tuple(goal), tuple(own), JOLT, np.inf))
        arrive(track, places[-1], tuple(places[-1] - goal))
    return np.array(places)


@pytest.mark.parametrize("size", [0.03, 0.1, 1])
def test_a_target_that_jumps_about_is_followed_with_no_pop_and_then_reached(size):
    random = np.random.default_rng(1)
    wanted = np.repeat(random.normal(0, size, (100, 3)), [*random.integers(1, 6, 99), 200], axis=0)
    places = followed(wanted, 0 * wanted)
    steps = np.diff(places, axis=0)
    assert _gap(steps[1:-1], steps[:-2], steps[2:]).max() < 1.03 * JOLT
    assert np.linalg.norm(np.diff(steps, axis=0), axis=1).max() < 2 * JOLT
    np.testing.assert_array_equal(places[-1], wanted[-1])


def test_an_animation_passes_untouched_even_if_it_pops_itself():
    animated = np.random.default_rng(2).normal(0, 0.2, (100, 3))
    np.testing.assert_allclose(followed(animated, animated), animated, atol=1e-9)


def test_a_foot_may_stop_dead_from_a_run():
    wanted = np.outer(np.maximum(np.arange(-10, 10), 0) * 0.07, (0, 0, -1))
    np.testing.assert_array_equal(followed(wanted, 0 * wanted), wanted)
