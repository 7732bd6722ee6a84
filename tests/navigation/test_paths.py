import numpy as np
import pytest

from engine.core.errors import DataError
from engine.ecs.transform import Transform
from engine.navigation.surface import USUAL_COLUMNS
from engine.scene.simulation import Simulation
from engine.terrain.terrain import Terrain
from tests.navigation.mazes import along, find_path, gaps_to_boxes, mesh_of, shortest_round_boxes, walled
from tests.terrain.grounds import grid, ramp, rough, scene, simulate


def test_open_ground_gives_a_straight_line():
    path = find_path(simulate(), (-3.3, 1.7), (40.1, 0, -22.2))
    assert path.reached
    np.testing.assert_allclose(path.points, [(-3.3, 0, 1.7), (40.1, 0, -22.2)], atol=1e-9)


@pytest.mark.parametrize("seed", range(8))
def test_paths_among_cliffs_are_clear_and_nearly_shortest(seed):
    random = np.random.default_rng(seed)
    corners = random.integers(-14, 8, (6, 2))
    walls = np.hstack([corners, corners + random.integers(0, 7, (6, 2))])
    path = find_path(simulate(walled(*walls)), (-18, -17.7), (18.2, 18))
    feet = walls + np.array([-1, -1, 1, 1])  # a cliff falls to the ground over one cell
    assert path.reached
    assert gaps_to_boxes(along(path), walls).min() > 0.7
    assert path.length >= shortest_round_boxes((-18, -17.7), (18.2, 18), walls + np.array([-0.5, -0.5, 0.5, 0.5]))
    assert path.length <= 1.08 * shortest_round_boxes((-18, -17.7), (18.2, 18), feet + np.array([-0.5, -0.5, 0.5, 0.5]))


@pytest.mark.parametrize(
    ("degrees", "limit", "reached"), [(44, 45, True), (46, 45, False), (35, 30, False), (55, 60, True)]
)
def test_the_slope_limit_is_the_walkers_own(degrees, limit, reached):
    sim = simulate(ramp(degrees, 20), goat=f"character: {{slope_limit: {limit}}}")
    assert find_path(sim, (0, -5), (0, 5), walker=sim["goat"]).reached == reached


def test_an_unreachable_goal_gives_the_nearest_place():
    path = find_path(simulate(walled((-20, 0, 20, 1))), (-10, -10), (7, 15))
    assert not path.reached
    np.testing.assert_allclose(path.points[-1], (7, 0, -1.5), atol=1e-9)


@pytest.mark.parametrize("far", [30, 1e11])
def test_a_goal_off_the_map_gives_its_edge(far):
    path = find_path(simulate("{size: [40, 40]}"), (0, 0), (far, 3))
    assert not path.reached
    assert path.points[-1, 0] == 20


def test_a_start_on_a_cliff_face_or_off_the_map_still_finds_its_way():
    sim = simulate(walled((-5, 0, 5, 0)))
    assert find_path(sim, (0, -0.8), (0, 10)).reached
    assert find_path(sim, (-500, 3), (0, 10)).reached


def test_with_no_ground_there_is_no_path():
    path = find_path(Simulation.from_yaml("entities:"), (1, 2, 3), (5, 5))
    assert not path.reached
    assert path.length == 0
    assert np.isfinite(path.points).all()


def test_a_path_of_very_many_corners_is_whole():
    walls = [(-20, z, 15, z) if z % 8 else (-15, z, 20, z) for z in range(-16, 17, 4)]
    path = find_path(simulate(walled(*walls)), (0, -19), (0, 19))
    assert path.reached
    assert path.length > 8 * 30
    assert gaps_to_boxes(along(path), walls).min() > 0.7


@pytest.mark.parametrize("seed", range(3))
def test_no_path_over_rough_ground_is_much_steeper_than_the_limit(seed):
    sim = simulate(rough(seed, 3, samples=17))
    terrain, random = sim["land"][Terrain], np.random.default_rng(seed)
    for start, goal in random.uniform(-18, 18, (10, 2, 2)):
        x, z = along(find_path(sim, start, goal))[100:].T
        east, south = (terrain.height_at(x + i, z + j) - terrain.height_at(x - i, z - j) for i, j in np.eye(2) * 0.3)
        assert np.all(np.hypot(east, south) / 0.6 < 1.1)


def test_a_turned_and_moved_terrain_is_followed():
    sim = simulate(walled((-20, 0, 20, 1)))
    assert not find_path(sim, (-10, -10), (-10, 10)).reached
    sim["land"][Transform].rotation = (0, 90, 0)
    assert find_path(sim, (-10, -10), (-10, 10)).reached
    sim["land"][Transform].position = (100, 7, 0)
    np.testing.assert_allclose(find_path(sim, (90, -10), (90, 10)).points, [(90, 7, -10), (90, 7, 10)], atol=1e-6)


def test_deep_water_is_gone_round_and_shallow_water_only_if_the_way_is_short():
    sim = simulate("{size: [60, 60]}", pond="transform: {position: [0, 2, 0]}, water: {size: [40, 4]}")
    assert gaps_to_boxes(along(find_path(sim, (0, -5), (0, 5))), [(-20, -2, 20, 2)]).min() > 0
    sim["pond"][Transform].position = (0, 0.5, 0)
    assert find_path(sim, (0, -5), (0, 5)).length == pytest.approx(10)
    assert gaps_to_boxes(along(find_path(sim, (19, -5), (19, 5))), [(-19.9, -1.9, 19.9, 1.9)]).min() > 0


def test_searching_changes_no_state():
    sim = simulate(walled((-5, 0, 5, 0)))
    before = sim.state_hash()
    find_path(sim, (0, -5), (0, 5))
    assert sim.state_hash() == before


def test_a_huge_map_gets_a_coarser_grid_or_a_fine_one_over_a_part():
    text = scene(grid(np.zeros((2, 2)), (4096, 4096)))
    sim = Simulation.from_yaml(text)
    assert find_path(sim, (-2000, -2000), (2000, 1000)).length == pytest.approx(5000)
    assert np.count_nonzero(mesh_of(sim).nodes["cost"]) <= USUAL_COLUMNS
    part = Simulation.from_yaml(text, overrides={"navigation": {"size": [20, 10], "center": [100, 0]}})
    np.testing.assert_allclose(find_path(part, (100, 0), (0, 0)).points[-1], (90, 0, 0))
    with pytest.raises(DataError, match="past the limit"):
        find_path(Simulation.from_yaml(text + "\nnavigation: {cell: 0.1}"), (0, 0), (1, 1))


@pytest.mark.parametrize("place", [(1,), (1, 2, 3, 4), (np.nan, 0), (0, np.inf, 0), "hero", None])
def test_what_is_no_place_is_refused(place):
    with pytest.raises(ValueError, match="expected"):
        find_path(simulate(), place, (0, 0))
