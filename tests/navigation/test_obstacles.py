import numpy as np
import pytest

from engine.ecs.transform import Transform
from engine.physics.collider import Collider
from engine.scatter.scatter import Scatter
from engine.scene.simulation import Simulation
from engine.voxels.voxels import Voxels
from tests.navigation.mazes import along, arrivals, block, find_path, gaps_to_boxes, shortest_round_boxes, spot, walker
from tests.support import DATA
from tests.terrain.grounds import profile, scene, simulate

YARD = "{size: [40, 40]}"


def doorway(width):
    return {"left": block(-21, -0.1, -width / 2, 0.1), "right": block(width / 2, -0.1, 21, 0.1)}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("radius", [0.3, 0.8])
def test_paths_keep_the_walkers_radius_clear_and_are_nearly_shortest(seed, radius):
    random = np.random.default_rng(seed)
    corners = random.uniform(-13, 7, (7, 2))
    boxes = np.hstack([corners, corners + random.uniform(0.05, 7, (7, 2))]).round(2)
    blocks = {f"b{i}": block(*box) for i, box in enumerate(boxes.tolist())}
    sim = simulate(YARD, a=f"character: {{radius: {radius}}}", **blocks)
    start, goal, outward = (-17, -16.3), (16.4, 17), np.array([-1, -1, 1, 1])
    path = find_path(sim, start, goal, walker=sim["a"])
    assert path.reached
    assert gaps_to_boxes(along(path), boxes).min() > radius - 0.12
    assert path.length >= shortest_round_boxes(start, goal, boxes)
    assert path.length <= 1.08 * shortest_round_boxes(start, goal, boxes + outward * (radius + 0.5))


@pytest.mark.parametrize("yaw", [0, 17, 45, 63, 90])
@pytest.mark.parametrize("cell", [0.5, 2])
def test_no_wall_is_too_thin_to_stop_a_path(yaw, cell):
    wall = f"transform: {{position: [0.23, 1, 0.26], rotation: [0, {yaw}, 0]}}, collider: {{box: [99, 4, 0.01]}}"
    sim = Simulation.from_yaml(scene(YARD, wall=wall), overrides={"navigation.cell": cell})
    assert not find_path(sim, (-9, -9), (9, 9)).reached


def test_a_doorway_admits_only_those_who_fit():
    big, tall = "character: {radius: 0.7}", "character: {height: 2.6}"
    sim = simulate(YARD, lintel=block(-1, -0.1, 1, 0.1, bottom=2.1), big=big, tall=tall, **doorway(1.2))
    fits = [find_path(sim, (5, -5), (5, 5), walker=who).reached for who in (None, sim["big"], sim["tall"])]
    assert fits == [True, False, False]


@pytest.mark.parametrize(("top", "reached"), [(0.2, True), (0.5, False), (0.9, False)])
def test_a_kerb_is_stepped_over_and_a_ledge_is_not(top, reached):
    assert find_path(simulate(YARD, kerb=block(-21, -2.1, 21, 2.3, top=top)), (0, -5), (0, 5)).reached == reached


def test_an_agent_climbs_stairs_to_a_terrace():
    steps = {f"s{i}": block(4, i * 0.4, 7, 10, top=0.2 * (i + 1)) for i in range(8)}
    sim = simulate(YARD, terrace=block(-5, 3, 7, 10, top=1.6), a=walker(0, 0, "{go_to: [0, 6]}"), **steps)
    np.testing.assert_allclose(find_path(sim, (0, 0), (0, 6)).points[-1], (0, 1.6, 6), atol=1e-5)
    sim.step(500)
    np.testing.assert_allclose(sim["a"][Transform].position, (0, 1.6, 6), atol=0.1)


def test_a_floor_of_colliders_needs_no_terrain_and_a_roof_does_not_hide_it():
    rooms = {"floor": block(-9, -9, 9, 9, -1, 0), "roof": block(-9, -9, 9, 9, 3, 3.3), "wall": block(-9, 0, 5, 0.2)}
    path = find_path(simulate(None, **rooms), (0, 0, -5), (0, 5))
    assert path.reached
    assert path.points[:, 0].max() > 5
    np.testing.assert_allclose(path.points[:, 1], 0, atol=1e-5)


def test_a_bridge_is_taken_and_a_place_with_no_height_is_on_it_only_if_its_layer_is_named():
    gorge = profile([0] * 17 + [-5] * 7 + [0] * 17, 40, 40)
    text = scene(gorge, deck=block(8, -5, 11, 5, -0.2, 0.05, "layer: decks"))
    wet = text + "\n  river: {transform: {position: [0, -2, 0]}, water: {}}"
    for each, reached in ((text, False), (wet, True), (text + "\nnavigation: {bridges: decks}", True)):
        sim = Simulation.from_yaml(each)
        assert find_path(sim, (0, -9), (0, 9)).reached
        assert find_path(sim, (0, -9), (9.5, 0)).reached == reached


def test_an_agent_waits_at_a_door_and_goes_through_when_it_opens():
    sim = simulate(YARD, door=block(-1, -0.1, 1, 0.1), a=walker(3, -4, "{go_to: [3, 4]}"), **doorway(2))
    seen = arrivals(sim)
    sim.step(200)
    sim["door"][Collider].enabled = False
    sim.step(400)
    assert [reached for *_, reached in seen] == [False, True]
    assert np.linalg.norm(spot(sim, "a") - (3, 4)) < 0.1


def test_an_agent_finds_another_way_when_one_closes_before_it():
    sim = simulate(YARD, wall=block(-3, 15, 3, 15.2), a=walker(0, -6, "{go_to: [0, 6]}"))
    seen = arrivals(sim)
    sim.step(20)
    sim["wall"][Transform].teleport((0, 1.5, 0))
    sim.step(700)
    assert [reached for *_, reached in seen] == [True]


def test_an_ignored_layer_is_no_obstacle():
    text = scene(YARD, door=block(-1, -0.1, 1, 0.1, more="layer: doors"), **doorway(2))
    assert find_path(Simulation.from_yaml(text + "\nnavigation: {ignore: doors}"), (0, -5), (0, 5)).reached


def test_paths_wind_between_scattered_trunks():
    sim = simulate(YARD, wood="scatter: {shape: {box: [0.3, 5, 0.3]}, count: 250, spacing: 1.5, trunk_radius: 0.25}")
    wood, path = sim["wood"][Scatter], find_path(sim, (-19, -19), (19, 19))
    gaps = np.linalg.norm(along(path)[50:-50, None] - wood.positions[:, ::2], axis=2) - 0.25 * wood.scales
    assert len(path.points) > 2
    assert gaps.min() > 0.2


def test_a_tunnel_carved_through_voxels_opens_a_way():
    sim = simulate(YARD, rock="voxels: {cell: 0.5, steps: [{box: [44, 8, 3]}]}")
    assert not find_path(sim, (0, -5), (0, 5)).reached
    sim["rock"][Voxels].carve(box=(3, 6, 5), at=(6, 0, 0))
    path = find_path(sim, (0, -5), (0, 5))
    assert path.reached
    assert path.points[:, 0].max() > 4.5


def test_in_the_example_everyone_gets_about():
    seen = arrivals(sim := Simulation.load(DATA / "examples/navigation.scene.yaml"))
    sim.step(1800)
    assert {name for name, _, _, reached in seen if reached} >= {"guard", "friend", "courier"}
