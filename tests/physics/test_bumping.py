"""Characters against colliders, voxels, trunks and each other."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from engine.ecs.phases import Phase
from engine.ecs.transform import Transform
from engine.physics.character import Character
from engine.physics.collider import Collider
from engine.physics.geometry import triangles_of
from engine.physics.queries import Solids
from engine.scatter.scatter import Scatter
from engine.visuals.shape import Shape, unit_mesh
from engine.voxels.voxels import Voxels
from tests.physics.props import axis_of, box, box_distance, in_world, mesh_distance, numbers, placed, track, walker
from tests.terrain.grounds import FLAT, ramp, rough, simulate

FLOOR = box((0, -0.5, 0), (200, 1, 200))
GROUNDS = pytest.mark.parametrize("ground", [{}, {"terrain": None, "floor": FLOOR}], ids=["terrain", "collider"])


def moves(sim, name, velocity=(0, 0, 0), spin=0):
    def move(_):
        transform = sim[name][Transform]
        transform.position += np.divide(velocity, 60)
        transform.rotation = transform.rotation + np.array([0, spin / 60, 0])

    sim.world.add_system(Phase.LOGIC, move)


def test_with_no_terrain_it_stands_walks_jumps_and_falls_off():
    sim, hero, body = walker((0, 1, 0), terrain=None, floor=box((0, 0, 0), (10, 2, 10)))
    sim.step(5)
    assert (hero.grounded, hero.platform, sim.events.counts["landed"]) == (True, sim["floor"], 0)
    hero.jump()
    assert track(sim, 60, lambda: body.position[1]).max() == pytest.approx(2.1, abs=1e-3)
    assert body.position[1] == pytest.approx(1, abs=1e-6)
    hero.move((1, 0))
    sim.step(60)
    assert np.allclose(hero.velocity, (2, 0, 0), atol=1e-5)
    sim.step(200)
    assert body.position[1] < -10
    assert hero.platform is None


@GROUNDS
def test_it_slides_along_a_wall_of_many_boxes_at_the_speed_that_is_left(ground):
    wall = {f"w{i}": box((i, 1, 1.5), (1, 2, 1)) for i in range(-2, 12)}
    sim, hero, body = walker(**ground, **wall)
    hero.move((1, 1), run=True)
    sim.step(30)
    assert np.allclose(track(sim, 60, lambda: hero.velocity), (6 / 2**0.5, 0, 0), atol=1e-4)
    assert body.position[2] == pytest.approx(0.7, abs=1e-6)


@pytest.mark.parametrize("half_angle", [15, 45, 70])
def test_it_comes_to_rest_in_a_corner(half_angle):
    walls = {f"w{side}": box((0, 1, 5), (1e-6, 4, 20), (0, side * half_angle, 0)) for side in (-1, 1)}
    sim, hero, body = walker((0.1, 0, 0), **walls)
    hero.move((0, 1), run=True)
    sim.step(120)
    assert np.allclose(
        track(sim, 10, lambda: body.position), (0, 0, 5 - 0.3 / np.sin(np.radians(half_angle))), atol=5e-3
    )


@pytest.mark.parametrize("pace", [0.05, 0.25, 1])
@pytest.mark.parametrize("lintel", [1.97, 2.05, 2.2])
def test_it_steps_over_a_sill_under_a_lintel(pace, lintel):
    sim, hero, body = walker(sill=box((0, 0, 0.7), (9, 0.2, 0.2)), lintel=box((0, lintel + 0.5, 0.7), (9, 1, 0.2)))
    hero.move((0, pace), run=True)
    sim.step(300)
    assert body.position[2] > 1.1


@GROUNDS
@pytest.mark.parametrize("pace", [0.1, 1])
@pytest.mark.parametrize(("rise", "limit"), [(0.15, 0.36), (0.35, 0.36), (0.38, 0.36), (0.6, 0.7), (0.2, 0)])
def test_it_climbs_a_step_up_to_its_step_height(ground, pace, rise, limit):
    sim, hero, body = walker(settings=f"step_height: {limit}", step=box((0, 0, 21), (9, 2 * rise, 40)), **ground)
    hero.move((0, pace), run=True)
    assert track(sim, 180, lambda: hero.grounded).all()
    assert body.position[1] == pytest.approx(rise if rise <= limit else 0, abs=1e-6)
    assert (body.position[2] > 1.5) == (rise <= limit)


@pytest.mark.parametrize("run", [False, True])
def test_it_takes_stairs_both_ways_without_leaving_them(run):
    stairs = {f"s{i}": box((0, 0.1 + 0.2 * i, 11 + 0.28 * i), (3, 0.2, 20)) for i in range(10)}
    sim, hero, body = walker(**stairs)
    for way, height, seconds in ((1, 2, 1), (-1, 0, 1.5)):
        hero.move((0, way), run)
        assert track(sim, int(seconds * (60 if run else 180)), lambda: hero.grounded).all()
        assert body.position[1] == pytest.approx(height, abs=1e-6)


@pytest.mark.parametrize("start", np.linspace(0, 0.1, 5))
def test_a_run_over_stairs_does_not_jolt_from_edge_to_edge(start):
    """Rolling from a cusp onto the next edge, the capsule would rise 14 cm in one tick, and under 5 in the next."""
    stairs = {f"s{i}": box((0, 0.1 + 0.2 * i, 12 + 0.28 * i), (3, 0.2, 20)) for i in range(10)}
    sim, hero, body = walker((0, 0, start), **stairs)
    for way in (1, -1):
        hero.move((0, way), run=True)
        path = track(sim, 75, lambda: body.position)
        rises = np.diff(path[:, 1])
        assert np.abs(rises - np.clip(rises, *np.sort([np.roll(rises, 1), np.roll(rises, -1)], axis=0))).max() < 0.04
        gaps = [
            box_distance(axis_of(feet), sim[name][Transform].matrix, (1.5, 0.1, 10)) for feet in path for name in stairs
        ]
        assert np.min(gaps) > 0.3 - 2e-3 and np.ptp(path[:, 1]) == pytest.approx(2)


@pytest.mark.parametrize(("height", "stands"), [(1, True), (1.2, False)])
def test_one_that_starts_on_a_collider_is_standing_before_any_graph_asks(height, stands):
    sim, _, _ = walker((0, height, 0), floor=box((0, 0, 0), (10, 2, 10)))
    seen = []
    sim.world.add_system(Phase.GRAPH, lambda world: seen.extend(each.grounded for _, each in world.query(Character)))
    sim.step()
    sim.world.spawn(position=(2, height, 0), character={})
    sim.step()
    assert seen == [stands] * 3


@pytest.mark.parametrize("degrees", [20, 44, 50, 75])
def test_it_keeps_its_speed_up_a_ramp_and_cannot_climb_a_steep_one(degrees):
    sim, hero, body = walker(ramp=f"{placed((0, 0, 1), (-degrees, 0, 0))}, shape: {{plane: [9, 90]}}, collider: {{}}")
    hero.move((0, 1), run=True)
    assert track(sim, 60, lambda: hero.grounded).all()
    if degrees < 45:
        assert np.allclose(
            hero.velocity, (0, 6 * np.sin(np.radians(degrees)), 6 * np.cos(np.radians(degrees))), atol=1e-4
        )
    else:
        assert body.position[1] < 0.01
        assert track(sim, 300, lambda: (hero.jump(), body.position[1])[1]).max() < 1.3


def test_it_slides_down_a_steep_collider_and_stands_on_a_gentle_one():
    for degrees in (30, 60):
        sim, hero, body = walker((0, 21, 0), ramp=box((0, 20, 0), (9, 0.1, 40), (degrees, 0, 0)))
        sim.step(40)
        assert (hero.sliding, hero.grounded) == (degrees > 45, degrees < 45)
        start = body.position
        sim.step(30)
        assert np.allclose(body.position, start, atol=1e-6) == (degrees < 45)


def test_a_ceiling_ends_a_jump_and_a_low_one_needs_a_crouch():
    sim, hero, body = walker(roof=box((0, 2.7, 0), (4, 1, 4)), low=box((0, 1.7, 5), (4, 1, 2)))
    hero.jump()
    heights = track(sim, 20, lambda: body.position[1])
    assert (heights.max(), heights[-1]) == pytest.approx((0.4, 0), abs=1e-6)
    hero.move((0, 1), run=True)
    sim.step(90)
    assert body.position[2] == pytest.approx(3.7, abs=1e-6)
    hero.height = 1.1
    sim.step(60)
    assert body.position[2] > 7


def test_rising_terrain_does_not_push_it_into_a_roof():
    sim, hero, body = walker(terrain=ramp(20), roof=box((0, 3, 0), (40, 0.02, 40)))
    hero.move((0, 1), run=True)
    assert 1.1 < track(sim, 120, lambda: body.position[1]).max() <= 2.99 - 1.8 + 2e-3


@pytest.mark.parametrize("lean", [-15, 15])
@pytest.mark.parametrize("way", [-1, 1])
def test_it_follows_a_leaning_wall_up_and_down_a_hill(lean, way):
    sim, hero, body = walker((-1.5, 0, 0), terrain=ramp(20), wall=box((0, 0, 0), (0.1, 30, 90), (0, 0, lean)))
    hero.move((1, way), run=True)
    assert track(sim, 120, lambda: hero.grounded).all()
    assert body.position[2] * way > 6


@pytest.mark.parametrize("speed", [50, 1000])
@pytest.mark.parametrize("shape", ["plane: [30, 30]", "cylinder: {radius: 15, height: 0.001}"])
def test_nothing_is_too_thin_to_stop_it(speed, shape):
    sheet = f"shape: {{{shape}}}, collider: {{}}"
    sim, hero, body = walker(
        (0, 90, 0),
        terrain=None,
        floor=f"{placed((0, 0, 0))}, {sheet}",
        wall=f"{placed((0, 0, 7), (90, 0, 0))}, {sheet}",
    )
    sim.step(200)
    hero.run_speed = speed
    hero.move((0, 1), run=True)
    sim.step(60)
    assert np.allclose(body.position, (0, 0, 6.7), atol=2e-3)


@pytest.mark.parametrize("velocity", [(3, 0, 1), (0, 4, 0), (0, -8, 0), (50, 0, 0)])
def test_it_rides_a_platform_with_no_velocity_of_its_own(velocity):
    rail = "transform: {parent: lift, position: [-1, 1, 0]}, collider: {box: [0.1, 1, 2]}"
    sim, hero, body = walker((0, 20.1, 0), lift=box((0, 20, 0), (2, 0.2, 2)), rail=rail)
    sim.step()
    moves(sim, "lift", velocity)
    assert np.allclose(track(sim, 60, lambda: (*hero.velocity, hero.grounded)), (0, 0, 0, 1), atol=1e-4)
    assert np.allclose(body.position, np.add((0, 20.1, 0), velocity), atol=1e-5)
    if velocity[1] >= 0:
        hero.jump()
        sim.step(60)
        assert np.allclose(body.position - sim["lift"][Transform].position, (0, 0.1, 0), atol=1e-5)


def test_it_turns_with_a_turntable_and_falls_when_that_is_deleted():
    sim, hero, body = walker((2, 3.1, 0), table=box((0, 3, 0), (6, 0.2, 6)))
    sim.step()
    moves(sim, "table", spin=90)
    sim.step(60)
    assert np.allclose(body.position, (0, 3.1, -2), atol=1e-5)
    assert body.rotation[1] == pytest.approx(90)
    sim, hero, body = walker((2, 3.1, 0), table=box((0, 3, 0), (6, 0.2, 6)), other=box((50, 0, 0), (1, 1, 1)))
    sim.step()
    sim.world.delete(sim["table"])
    sim.step(60)
    assert np.allclose(body.position, (2, 0, 0))
    assert hero.grounded


def test_a_moving_wall_pushes_it_and_a_press_squeezes_it_out():
    sim, _, body = walker(wall=box((-1, 1, 0), (0.2, 2, 4)))
    moves(sim, "wall", (3, 0, 0))
    sim.step(60)
    assert body.position[0] == pytest.approx(2.4, abs=1e-5)
    sim, _, body = walker(press=box((0, 5, 0), (2, 6, 2)))
    moves(sim, "press", (0, -1, 0))
    sim.step(90)
    assert box_distance(axis_of(body.position), sim["press"][Transform].matrix, (1, 3, 1)).min() > 0.298
    assert np.linalg.norm(body.position) < 2


def test_it_passes_through_what_it_ignores_what_is_disabled_and_what_it_carries():
    sim, hero, body = walker(
        settings="ignore: [fog]",
        fog=box((0, 1, 2), (9, 4, 1), more="layer: fog"),
        door=box((0, 1, 6), (9, 4, 1)),
        shield="transform: {parent: hero, position: [0, 1, 0.4]}, collider: {sphere: 0.3}",
    )
    hero.move((0, 1), run=True)
    sim.step(90)
    assert body.position[2] == pytest.approx(5.2, abs=1e-6)
    sim["door"][Collider].enabled = False
    sim.step(30)
    assert body.position[2] > 7


def test_game_code_suspends_it_to_climb_a_wall():
    sim, hero, body = walker(wall=box((0, 1.5, 2), (9, 3, 3)))
    hero.enabled = False
    hero.move((1, 0))
    for place in np.linspace((0, 0, 0.4), (0, 3, 1), 30):
        body.position = place
        sim.step()
        assert np.array_equal(body.position, place)
    hero.stop()
    hero.enabled = True
    assert track(sim, 10, lambda: hero.grounded).all()
    assert np.allclose(body.position, (0, 3, 1))
    assert not sim.events.counts["landed"]


def test_trunks_stop_it_unless_it_ignores_them():
    wood = "scatter: {shape: {cone: {height: 5}}, count: 1, area: [1, 1], trunk_radius: 0.4, scale: [2, 2]}"
    for settings, nearest in (("", 1.1), ("ignore: trunks", 0.2)):
        sim, hero, body = walker((0, 0, -5), settings, wood=wood)
        trunk = sim["wood"][Scatter].positions[0]
        body.position = trunk + np.array([0.2, 0, -5])
        hero.move((0, 1))
        gaps = np.linalg.norm(track(sim, 300, lambda body=body: body.position) - trunk, axis=1)
        assert gaps.min() == pytest.approx(nearest, abs=3e-3)
        assert gaps[-1] > 2


@pytest.mark.parametrize("smooth", [False, True])
def test_it_stands_on_voxels_drops_into_a_carved_pit_and_is_lifted_out_of_a_fill(smooth):
    rock = f"voxels: {{cell: 0.25, smooth: {smooth}, steps: [{{box: [10, 8, 10]}}]}}"
    sim, hero, body = walker((0, 5, 0), terrain=None, rock=rock)
    sim.step(40)
    assert (hero.grounded, hero.platform) == (True, sim["rock"])
    assert body.position[1] == pytest.approx(4, abs=0.02)
    sim["rock"][Voxels].carve((0, 4, 0), box=[3, 6, 3])
    hero.move((1, 0))
    sim.step(120)
    assert np.allclose(body.position, (1.2, 1, 0), atol=0.03)
    hero.stop()
    sim["rock"][Voxels].fill((0, 0, 0), box=[10, 8, 10])
    sim.step(60)
    assert body.position[1] == pytest.approx(4, abs=0.02)


@pytest.mark.parametrize("speed", [2, 6, 50])
def test_two_who_meet_head_on_never_overlap_and_get_past(speed):
    sim, hero, body = walker(other=f"{placed((0, 0, 4))}, character: {{}}")
    other = sim["other"]
    for character, way in ((hero, 1), (other[Character], -1)):
        character.run_speed = speed
        character.move((0, way), run=True)
    apart = track(sim, 240, lambda: body.position - other[Transform].position)
    assert np.linalg.norm(apart, axis=1).min() > 0.595
    assert apart[-1, 2] > 2


def test_it_walks_round_a_bystander_without_moving_them_and_under_one_on_a_bridge():
    sim, hero, body = walker(
        other=f"{placed((0, 0, 9))}, character: {{}}",
        above=f"{placed((0, 2.1, 3))}, character: {{}}",
        bridge=box((0, 2, 3), (4, 0.2, 1)),
    )
    hero.move((0, 1), run=True)
    assert not track(sim, 60, lambda: body.position[0]).any()
    sim.step(120)
    assert body.position[2] > 11
    assert np.allclose(sim["other"][Transform].position, (0, 0, 9), atol=1e-3)


def test_a_heap_spreads_out_and_a_crush_stays_apart():
    names = [f"c{i}" for i in range(40)]
    sim = simulate(**dict.fromkeys(names, "character: {}"))

    def places():
        return np.array([sim[name][Transform].position for name in names])

    sim.step(180)
    assert pdist(places()).min() > 0.59
    for _ in range(20):
        for name, place in zip(names, places(), strict=True):
            sim[name][Character].move(-place)
        sim.step(6)
        assert pdist(places()).min() > 0.5


def random_props(random):
    props = {}
    for i in range(24):
        at, turn, size = (
            random.uniform((-7, 0, -7), (7, 4, 7)),
            random.uniform(-180, 180, 3),
            random.uniform(0.02, 4, 3),
        )
        shapes = [f"box: {numbers(size)}", f"sphere: {size[0] / 2}", "capsule: {radius: 0.4, height: 4}", "cone: {}"]
        props[f"p{i}"] = (
            f"{placed(at, turn, size if i % 4 == 3 else (1, 1, 1))}, shape: {{{shapes[i % 4]}}}, collider: {{}}"
        )
    return props


def gap_to(entity, points):
    shape, matrix = entity[Shape].config, entity[Transform].matrix
    if shape.box:
        return box_distance(points, matrix, np.divide(shape.box, 2)).min()
    if shape.sphere:
        return box_distance(points, matrix, 0).min() - shape.sphere
    if shape.capsule:
        return box_distance(points, matrix, (0, 1.6, 0)).min() - 0.4
    mesh, stretch = unit_mesh(shape)
    triangles, local = triangles_of([mesh]) * stretch, (points - matrix[:3, 3]) @ np.linalg.inv(matrix[:3, :3]).T
    if ((local[:, 1] > -0.5) & (np.hypot(local[:, 0], local[:, 2]) < 0.49 * (0.5 - local[:, 1]))).any():
        return -1
    is_near = np.linalg.norm(points - matrix[:3, 3], axis=1).min() < 3.5
    return mesh_distance(points[::20], in_world(triangles, entity)).min() if is_near else 9


@pytest.mark.parametrize("seed", range(4))
def test_characters_thrown_at_random_geometry_never_end_inside_it(seed):
    random = np.random.default_rng(seed)
    props = random_props(random)
    pen = {
        f"pen{i}": box((8 * np.sin(i * np.pi / 2), 0, 8 * np.cos(i * np.pi / 2)), (17, 400, 0.01), (0, 90 * i, 0))
        for i in range(4)
    }
    crowd = {f"c{i}": f"{placed((i - 5, 9, 0))}, character: {{}}" for i in range(10)}
    sim, touches = simulate(rough(seed, 0.8) if seed % 2 else FLAT, **props, **pen, **crowd), 0
    for _ in range(25):
        for name in crowd:
            sim[name][Character].move(random.normal(size=2), run=True)
            if random.random() < 0.4:
                way = random.normal(size=3) * (1, 0.2, 1)
                sim[name][Character].launch(way / np.linalg.norm(way) * random.uniform(5, 50))
        sim.step(int(random.integers(1, 25)))
        for name in crowd:
            feet = sim[name][Transform].position
            gap = min(gap_to(sim[prop], axis_of(feet)) for prop in props)
            assert gap > 0.298
            assert np.abs(feet[[0, 2]]).max() < 7.7
            assert feet[1] >= sim.world.resource(Solids).ground_height(feet[0], feet[2]) - 1e-9
            touches += gap < 0.31
    assert touches > 20


def leaning(side, degrees, yaw):
    """A plank that rises to one `side` from a level line at a height of 3 m, which runs along the `yaw`."""
    tilt, turn = np.radians(degrees), np.radians(yaw)
    x, y = side * (2 * np.cos(tilt) + 0.1 * np.sin(tilt)), 3 + 2 * np.sin(tilt) - 0.1 * np.cos(tilt)
    return box((x * np.cos(turn), y, -x * np.sin(turn)), (4, 0.2, 100), (0, yaw, side * degrees))


@pytest.mark.parametrize(("left", "right", "yaw"), [(60, 60, 0), (50, 75, 33), (90, 55, 120)])
def test_in_a_level_groove_between_steep_colliders_it_walks_stops_and_jumps(left, right, yaw):
    way = np.array([np.sin(np.radians(yaw)), 0, np.cos(np.radians(yaw))])
    start = np.cross((0, 1, 0), way) * 0.35 + (0, 4.5, 0)
    sim, hero, body = walker(start, terrain=None, left=leaning(-1, left, yaw), right=leaning(1, right, yaw))
    sim.step(60)
    hero.move(way)
    assert track(sim, 60, lambda: hero.grounded).all()
    hero.stop()
    sim.step(15)
    stopped = body.position
    assert stopped @ way == pytest.approx(2, abs=0.1)
    sim.step(60)
    np.testing.assert_allclose(body.position, stopped, atol=0.01)
    hero.jump()
    assert track(sim, 30, lambda: body.position[1]).max() == pytest.approx(stopped[1] + 1.1, abs=0.02)


def test_it_stands_in_the_groove_between_a_wall_and_steep_terrain():
    sim, hero, body = walker((0, 3, 1), terrain=ramp(60, 20), wall=box((0, 0, -0.1), (30, 40, 0.2)))
    body.teleport((0, sim.world.resource(Solids).ground_height(0, 1), 1))
    sim.step(60)
    hero.move((1, 0))
    assert track(sim, 60, lambda: hero.grounded).all()
    hero.stop()
    sim.step(90)
    assert body.position[0] == pytest.approx(2, abs=0.1)
