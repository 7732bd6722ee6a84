"""Storeys, stairs, doorways and narrow ways."""

import itertools

import numpy as np
import pytest

from engine.ecs.transform import Transform
from engine.navigation.agent import Agent
from engine.navigation.mesh import PAGE
from engine.navigation.paths import Navigation
from engine.physics.collider import Collider
from engine.scene.simulation import Simulation
from engine.voxels.voxels import Voxels
from tests.assets.documents import Document
from tests.navigation.mazes import arrivals, block, find_path, mesh_of, walker
from tests.physics.props import box, numbers
from tests.terrain.grounds import scene, simulate

YARD = "{size: [24, 24]}"
DECK = {"deck": box((0, 2.9, 0), (8, 0.2, 3)), "ramp": box((-8, 1.4, 0), (8.55, 0.2, 3), (0, 0, 20.56))}
FIELD = "{size: [32, 32]}"


def movable(parts, terrain=YARD, character="{}", **settings):
    """The parts hang from `site`."""
    children = ", ".join(f"{name}: {{{part}}}" for name, part in parts.items())
    text = scene(terrain, site=f"children: {{{children}}}", a=f"character: {character}")
    return Simulation.from_yaml(text, overrides={"navigation": settings})


def placings(sim, count, *points):
    """Turns and shifts the site, and yields where the points then are."""
    random, site = np.random.default_rng(count), sim["site"][Transform]
    for turn in range(count):
        site.position = random.uniform(-0.5, 0.5, 3) * (1, 0, 1)
        site.rotation = (0, turn * 45 if turn < 4 else random.uniform(0, 360), 0)
        yield [site.matrix[:3] @ (*point, 1) for point in points]


def room(width, thickness):
    """Its one doorway is at the origin."""
    ends = {"left": (-3, -width / 2), "right": (width / 2, 3)}
    walls = {name: block(west, 0, east, thickness) for name, (west, east) in ends.items()}
    return walls | {"west": block(-3.2, 0, -3, 4), "east": block(3, 0, 3.2, 4), "back": block(-3.2, 4, 3.2, 4.2)}


@pytest.mark.parametrize(
    ("radius", "width", "thickness", "fits"),
    [
        (0.3, 0.7, 0.2, True),
        (0.3, 0.7, 0.02, True),
        (0.3, 0.7, 1.5, True),
        (0.3, 0.58, 0.02, False),
        (0.1, 0.3, 0.2, True),
    ],
)
def test_a_doorway_admits_those_who_fit_wherever_it_stands(radius, width, thickness, fits):
    sim = movable(room(width, thickness), character=f"{{radius: {radius}}}")
    found = [find_path(sim, *ends, walker=sim["a"]).reached for ends in placings(sim, 16, (2, 0, -3), (-2, 0, 3))]
    assert found == [fits] * 16


@pytest.mark.parametrize(
    ("rise", "tread", "width", "climbs"),
    [(0.17, 0.28, 2, True), (0.2, 0.22, 0.8, True), (0.33, 0.3, 1, True), (0.4, 0.5, 2, False)],
)
def test_stairs_are_climbed_wherever_they_stand(rise, tread, width, climbs):
    steps = {f"s{i}": block(-width / 2, i * tread, width / 2, 6, i * rise, (i + 1) * rise) for i in range(10)}
    sim = movable(steps)
    found = [find_path(sim, *ends).reached for ends in placings(sim, 10, (2, 0, -2), (0, 10 * rise, 5.5))]
    assert found == [climbs] * 10


@pytest.mark.parametrize("width", [0.2, 0.6])
def test_a_plank_is_crossed_without_falling(width):
    parts = {"here": block(-2, -6, 2, -2, -1, 0), "there": block(-2, 2, 2, 6, -1, 0)}
    sim = movable(parts | {"plank": block(-width / 2, -2, width / 2, 2, -0.1, 0)}, terrain=None)
    sim["a"].add(Agent(sim["a"], Agent.schema.parse({})))
    for start, goal in placings(sim, 7, (1.5, 0, -3), (1.5, 0, 3)):
        sim["a"][Transform].teleport(start)
        sim["a"][Agent].go_to(goal, run=True)
        sim.step(300)
        np.testing.assert_allclose(sim["a"][Transform].position, goal, atol=0.2)


def test_a_spiral_stair_is_climbed_over_its_own_foot():
    turns = np.radians(np.arange(32) * 22.5)
    steps = {
        f"s{i}": box((0.8 * np.cos(turn), 0.18 * i + 0.13, -0.8 * np.sin(turn)), (1.4, 0.1, 0.6), (0, 22.5 * i, 0))
        for i, turn in enumerate(turns)
    }
    top = (np.cos(turns[-1]), 0.18 * 32, -np.sin(turns[-1]))
    sim = simulate(YARD, post=box((0, 4, 0), (0.3, 8, 0.3)), a=walker(3, 3, f"{{go_to: {numbers(top)}}}"), **steps)
    seen = arrivals(sim)
    sim.step(900)
    assert [reached for *_, reached in seen] == [True]
    np.testing.assert_allclose(sim["a"][Transform].position, top, atol=0.15)


@pytest.mark.parametrize(
    ("goal", "height"),
    [
        *[((1, 0), 0), ((1, 0, 0), 0), ((1, 1.7, 0), 0), ((1, 2.8, 0), 3), ((1, 9, 0), 3), ((1, -9, 0), 0)],
        *[((1, "ground", 0), 0), ((1, "ground+3", 0), 3), ((1, 3, 6), 0)],
    ],
)
def test_a_height_chooses_the_floor_under_it(goal, height):
    path = find_path(simulate(FIELD, **DECK), (0, 8), goal)
    assert path.reached
    np.testing.assert_allclose(path.points[-1], (goal[0], height, goal[-1]), atol=1e-3)


def test_a_place_inside_a_terrace_is_on_it_but_one_inside_a_wall_is_not_upstairs():
    sim = simulate(FIELD, pier=block(0, -1, 2, 1, top=2.8), terrace=block(5, 5, 9, 9, top=0.3), **DECK)
    assert find_path(sim, (0, 8), (7, -0.4, 7)).points[-1, 1] == pytest.approx(0.3)
    assert not find_path(sim, (0, 8), (1, 0, 0)).reached


@pytest.mark.parametrize("has_ramp", [True, False])
def test_a_follower_joins_its_leader_upstairs_or_says_that_it_cannot(has_ramp):
    parts = DECK if has_ramp else {"deck": DECK["deck"]}
    dog = walker(0, 8, "{follow: leader, distance: 4}")
    sim = simulate(FIELD, leader="transform: {position: [0, 3, 0]}, character: {}", dog=dog, **parts)
    seen = arrivals(sim)
    sim.step(900)
    assert [reached for *_, reached in seen] == [has_ramp]
    assert sim["dog"][Transform].position[1] == pytest.approx(3 * has_ramp, abs=0.1)


def test_a_follower_at_rest_notices_its_leader_going_straight_up():
    sim = simulate(FIELD, leader="character: {}", dog=walker(1, 0, "{follow: leader}"), **DECK)
    sim.step(60)
    sim["leader"][Transform].teleport((0, 3, 0))
    sim.step(700)
    assert sim["dog"][Transform].position[1] == pytest.approx(3, abs=0.01)


def test_one_that_is_knocked_off_a_bridge_does_not_arrive_beneath_its_goal():
    sim = simulate(FIELD, a="transform: {position: [-3, 3, 0]}, character: {}, agent: {go_to: [3, 3, 0]}", **DECK)
    heights = []
    sim.events.on("arrived", lambda event: heights.append(event.entity[Transform].position[1]))
    sim.step(60)
    sim["a"][Transform].teleport((0, 0, 0))
    sim.step(2000)
    assert heights == [pytest.approx(3, abs=0.01)]


@pytest.mark.parametrize(
    ("thing", "reached"), [(block(-0.5, 0.5, 0.5, 1.5, top=1), True), (block(-13, 0, 13, 0.1), False)]
)
def test_within_its_distance_it_has_reached_a_crate_but_not_a_place_behind_a_wall(thing, reached):
    seen = arrivals(sim := simulate(YARD, thing=thing, a=walker(0, -4, "{go_to: [0, 1], distance: 2}")))
    sim.step(200)
    assert [each for *_, each in seen] == [reached]


def test_a_goal_just_behind_a_thin_wall_is_not_reached():
    sim = simulate(YARD, wall=block(-13, 0, 13, 0.02))
    assert [find_path(sim, (0, -4), (0.2, z)).reached for z in (-0.01, 0.06, 0.4)] == [True, False, False]


def test_a_character_that_ignores_a_layer_has_a_path_through_it():
    sim = simulate(YARD, wall=block(-13, 0, 13, 0.2, more="layer: wards"), ghost="character: {ignore: wards}")
    assert [find_path(sim, (0, -4), (0, 4), walker=who).reached for who in (None, sim["ghost"])] == [False, True]


def test_a_house_on_a_huge_map_keeps_its_doorway():
    sim = movable(room(0.8, 0.2), terrain="{size: [4000, 4000]}")
    for start, goal in placings(sim, 3, (300, 0, -400), (-2, 0, 3)):
        path = find_path(sim, start, goal)
        assert path.reached
        assert path.length < 1.02 * np.linalg.norm(goal - start)


def test_a_pier_leads_off_the_map():
    sim = simulate(YARD, pier=block(10, -1, 40, 1, -0.1, 0.1), a=walker(8, 3, "{go_to: [38, 0], run: true}"))
    sim.step(400)
    np.testing.assert_allclose(sim["a"][Transform].position, (38, 0.1, 0), atol=0.1)


@pytest.mark.parametrize("smooth", [False, True])
def test_a_cave_in_voxels_is_a_floor_under_their_top(smooth):
    rock = f"voxels: {{cell: 0.25, smooth: {smooth}, steps: [{{box: [10, 8, 4]}}]}}"
    sim = simulate(None, rock=rock, a="transform: {position: [-4, 4.1, 0]}, character: {}, agent: {}")
    assert not find_path(sim, (-4, 4, 0), (4, -2, 0)).reached
    for depth, x in enumerate(np.arange(-3, 3, 0.5)):
        sim["rock"][Voxels].carve(box=(1, 3, 1.5), at=(x, 5.25 - depth / 4, 0))
    sim["rock"][Voxels].carve(box=(2, 2.25, 1.5), at=(3.5, 2.125, 0))
    assert find_path(sim, (-4, 4, 0), (4, 4, 0)).points[-1, 1] == pytest.approx(4, abs=0.1)
    sim["a"][Agent].go_to((4, 1, 0))
    sim.step(600)
    np.testing.assert_allclose(sim["a"][Transform].position, (4, 1, 0), atol=0.15)


def test_a_crate_is_an_obstacle_once_it_has_settled():
    pytest.importorskip("rapier3d")
    crate = box((0, 1.6, -0.5), (1.5, 1.5, 0.8)) + ", rigid_body: {}"
    sim = simulate(YARD, crate=crate, **room(1, 0.2))
    assert find_path(sim, (0, -4), (0, 3)).reached
    sim.step(300)
    assert not find_path(sim, (0, -4), (0, 3)).reached


def layout(mesh):
    """All that a search reads, in an order that owes nothing to history."""
    rows = []
    for key, tile in zip(mesh.keys, mesh.tiles[mesh.order], strict=True):
        nodes = mesh.nodes[tile["first"] : tile["first"] + tile["layers"] * PAGE]
        slots = np.flatnonzero(nodes["cost"])
        fields = [nodes[slots][name] for name in ("y", "shift_x", "shift_z", "cost", "traits", "edges")]
        islands = mesh.islands[tile["first_region"] + nodes["region"][slots]]
        rows.append(np.column_stack([np.full(len(slots), key % 1_000_003), slots, *fields, islands]))
    table = np.vstack(rows)
    _, firsts, which = np.unique(table[:, -1], return_index=True, return_inverse=True)
    return np.column_stack([table[:, :-1], firsts[which]])


@pytest.mark.parametrize("cell", [0.5, 2])
def test_a_surface_kept_up_to_date_equals_one_built_afresh(cell):
    random = np.random.default_rng(4)
    parts = {f"b{i}": block(-3, 0, 3, 0.3 + i % 2 * 2, i // 4 * 2.1, 0.2 + i / 2) for i in range(6)}
    sim = Simulation.from_yaml(scene(YARD, **parts), overrides={"navigation.cell": cell})
    for turn in range(24):
        moved = sim[f"b{random.integers(6)}"]
        stray = random.uniform(-4, 4, 3) * (1, 0, 1) * (1 if turn % 5 else 12)
        moved[Transform].position = moved[Transform].position * (0.3, 1, 0.3) + stray
        moved[Transform].rotation = (0, random.uniform(0, 180), 0)
        moved[Collider].enabled = turn % 7 != 3
        np.testing.assert_array_equal(layout(mesh_of(sim)), layout(mesh_of(sim, Navigation(sim.world))))


def test_a_door_that_opens_is_all_that_is_surveyed_again():
    sim = simulate("{size: [60, 60]}", door=block(-0.5, 0, 0.5, 0.2), **room(1, 0.2))
    nodes = mesh_of(sim).nodes
    nodes["cost"][nodes["cost"] == 1] = 9  # a mark that surveying takes off
    sim["door"][Collider].enabled = False
    assert 0 < np.count_nonzero(mesh_of(sim).nodes["cost"] == 1) < 100
    assert find_path(sim, (0, -4), (0, 3)).reached


def test_a_surface_from_the_disk_cache_is_the_one_that_was_built_and_can_be_kept_up_to_date(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.core.disk_cache.derived_folder", lambda: tmp_path)
    monkeypatch.setattr("engine.navigation.surface.CACHED_TILES", range(1000))
    parts = {"door": block(-0.5, 0, 0.5, 0.2), **room(1, 0.2)}
    built, read = (simulate(YARD, a=walker(x, -5), **parts) for x in (1, 2))
    for _ in range(2):
        np.testing.assert_array_equal(layout(mesh_of(built)), layout(mesh_of(read)))
        built["door"][Collider].enabled = read["door"][Collider].enabled = False
    assert len(list(tmp_path.iterdir())) == 1
    assert find_path(simulate(YARD, **room(1, 0.2)), (0, -4), (0, 3)).reached
    assert not find_path(simulate(YARD, **parts), (0, -4), (0, 3)).reached


def test_a_level_is_walked_upstairs(tmp_path):
    def strip(x0, x1, start, end):
        (y0, z0), (y1, z1) = start, end
        return [[x0, y0, z0], [x0, y1, z1], [x1, y1, z1], [x0, y0, z0], [x1, y1, z1], [x1, y0, z0]]

    profile = [((step + 1) // 2 * 0.2, step // 2 * 0.25) for step in range(31)]
    flight = [corner for ends in itertools.pairwise(profile) for corner in strip(0, 1, *ends)]
    document = Document(nodes=[{"name": "rooms", "mesh": 0}])
    document.mesh(flight + strip(-4, 4, (0, -3), (0, 7)) + strip(-4, 4, (3, 3.75), (3, 7)))
    document.save(tmp_path / "house.glb")
    house = "level: house.glb, transform: {rotation: [0, 33, 0]}"
    a = "transform: {position: [0, 0, -1]}, character: {}, agent: {go_to: [1, 3, 6], run: true}"
    (tmp_path / "house.scene.yaml").write_text(scene(None, house=house, a=a))
    sim = Simulation.load(tmp_path / "house.scene.yaml")
    assert find_path(sim, (0, -1), (1, 6)).points[-1, 1] == pytest.approx(0, abs=1e-3)
    sim.step(500)
    np.testing.assert_allclose(sim["a"][Transform].position, (1, 3, 6), atol=0.1)


@pytest.mark.parametrize("side", [-1, 1])
def test_it_passes_a_bystander_on_the_side_away_from_a_drop(side):
    lane = 2.6 * side
    post, a = (
        f"transform: {{position: [{lane - 0.05 * side}, 0, 0]}}, character: {{}}",
        f"transform: {{position: [{lane}, 0, -4]}}",
    )
    sim = simulate(
        None, deck=block(-2.8, -6, 2.8, 6, -1, 0), post=post, a=f"{a}, character: {{}}, agent: {{go_to: [{lane}, 4]}}"
    )
    sim.step(600)
    np.testing.assert_allclose(sim["a"][Transform].position, (lane, 0, 4), atol=0.1)
