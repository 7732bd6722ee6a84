import numpy as np
import pytest

from engine.particles.motion import swirl
from engine.terrain.terrain import Terrain
from tests.particles.emitters import load

FLAT = "ground: {terrain: {size: [20, 20]}}"


@pytest.mark.parametrize("space", ["world", "local"])
def test_free_flight_is_a_parabola_however_the_emitter_is_turned(space):
    sim, emitter = load(
        f"{{burst: 1, life: 9, velocity: [5, 0, 0], gravity: 9.8, space: {space}}}", "{rotation: [0, 0, 90]}"
    )
    sim.step(120)
    assert emitter.positions[0] == pytest.approx([0, 5 * 2 - 4.9 * 4, 0], abs=1e-3)


@pytest.mark.parametrize(("drag", "mass"), [(0.5, 1), (6, 2), (1e9, 0.001)])
def test_drag_and_wind_follow_the_closed_form(drag, mass):
    sim, emitter = load(
        f"{{burst: 1, life: 9, velocity: [0, 0, 1], gravity: 3, wind: [2, 0, 0], drag: {drag}, mass: {mass}}}"
    )
    sim.step(60)
    k = drag / mass
    terminal = np.array([2, -3 / k, 0])
    gap = np.array([0, 0, 1]) - terminal
    assert emitter.velocities[0] == pytest.approx(terminal + gap * np.exp(-k), abs=1e-4)
    assert emitter.positions[0] == pytest.approx(terminal + gap * (1 - np.exp(-k)) / k, abs=0.02 if k > 99 else 1e-3)


def test_turbulence_has_no_divergence_and_no_net_push():
    points = np.random.default_rng(0).uniform(-50, 50, (2000, 3))
    pushes = np.array([swirl(tuple(point), 0.3) for point in points])
    assert np.abs(pushes.mean(axis=0)).max() < 0.06
    assert np.sqrt((pushes**2).sum(axis=1).mean()) == pytest.approx(1, abs=0.15)
    for axis, step in enumerate(np.eye(3) * 0.1):
        assert swirl(tuple(points[0] + step), 0.3)[axis] == pushes[0, axis]


def test_turbulence_moves_still_particles():
    sim, emitter = load("{burst: 300, life: 9, box: [20, 20, 20], turbulence: 6}")
    sim.step(1)
    assert np.sqrt((emitter.velocities**2).sum(axis=1).mean()) == pytest.approx(6 / 60, rel=0.2)


def test_a_bounce_reaches_the_square_of_its_share_of_the_height():
    keys = "{burst: 1, life: 9, gravity: 10, on_terrain: bounce, bounce: 0.6, friction: 0.25, velocity: [1, 0, 0]}"
    sim, emitter = load(keys, "{position: [0, 5, 0]}", FLAT)
    sim.step(60 + 37)
    assert emitter.positions[0, 1] == pytest.approx(0.36 * 5, abs=0.08)
    assert emitter.velocities[0, 0] == pytest.approx(0.75)


def test_no_bouncing_particle_is_ever_under_rough_ground():
    hills = "ground: {terrain: {heights: [[0, 3, 0], [2, 0, 4], [0, 1, 0]], size: [60, 60]}}"
    sim, emitter = load(
        "{rate: 200, life: 2, prewarm: 2, speed: 9, gravity: 20, on_terrain: bounce}", "{position: [0, 2, 0]}", hills
    )
    for _ in range(30):
        x, y, z = emitter.positions.T
        assert (y - sim["ground"][Terrain].height_at(x, z)).min() > -1e-3
        sim.step(3)


@pytest.mark.parametrize(("rule", "x", "left"), [("die", 0, 0), ("pass", 0, 5), ("die", 11, 5)])
def test_particles_die_on_the_terrain_only_if_asked_and_only_over_it(rule, x, left):
    sim, emitter = load(f"{{burst: 5, life: 9, gravity: 10, on_terrain: {rule}}}", f"{{position: [{x}, 5, 0]}}", FLAT)
    sim.step(59)
    assert emitter.count == 5
    sim.step(3)
    assert emitter.count == left
