import numpy as np
import pytest

from engine.ecs.phases import Phase
from engine.ecs.transform import Transform
from engine.physics.character import Character
from engine.physics.player import Player
from engine.physics.queries import Solids
from tests.physics.props import track
from tests.support import CORPUS, needs_corpus, refusal
from tests.terrain.grounds import FLAT, profile, ramp, rough, scene, simulate

LEDGE = profile([5] * 101 + [0] * 100, 20)  # a 5 m drop from z = 0 to 0.1


def spawn(terrain=FLAT, at="0, ground, 0", settings="", more="", **others):
    hero = (
        f"transform: {{position: [{at}]}}, character: {{walk_speed: 2, run_speed: 6, {settings}}}, player: {{}}, {more}"
    )
    sim = simulate(terrain, hero=hero, **others)
    return sim, sim["hero"][Character], sim["hero"][Transform]


@pytest.mark.parametrize(("run", "speed"), [(False, 2), (True, 6)])
@pytest.mark.parametrize("move", [(0, 1), (1, 1)])
def test_it_reaches_exactly_its_speed_and_stops_dead(run, speed, move):
    sim, hero, _ = spawn()
    assert hero.grounded
    sim.input.hold(move=move, run=run)
    speeds = track(sim, 20, lambda: np.linalg.norm(hero.velocity))
    assert speeds[0] < speed / 2
    assert speeds[10:] == pytest.approx(speed, abs=1e-9)
    sim.input.release()
    sim.step(20)
    assert not hero.velocity.any()


def test_half_a_stick_is_half_the_speed():
    sim, hero, _ = spawn()
    sim.input.hold(move=(0, 0.5))
    sim.step(20)
    assert np.allclose(hero.velocity, (0, 0, 1))


@pytest.mark.parametrize("degrees", [-45, -30, 20, 44, 45])
def test_it_keeps_its_speed_and_its_footing_along_slopes(degrees):
    sim, hero, _ = spawn(ramp(degrees))
    sim.input.hold(move=(0, 1), run=True)
    assert track(sim, 60, lambda: hero.grounded).all()
    assert np.allclose(
        hero.velocity, 6 * np.array([0, np.sin(np.radians(degrees)), np.cos(np.radians(degrees))]), atol=1e-5
    )


def test_it_stands_still_on_a_walkable_slope():
    sim, _, body = spawn(ramp(44))
    sim.step(60)
    assert np.allclose(body.position, 0)


def run_in_circles(sim, hero, body):
    for tick in range(400):
        sim.input.hold(move=(np.sin(tick / 40), np.cos(tick / 40)), run=True)
        sim.step()
        x, y, z = body.position
        assert hero.grounded
        assert y == pytest.approx(sim.world.resource(Solids).ground_height(x, z), abs=1e-9)
    assert np.linalg.norm(hero.velocity) > 4


@pytest.mark.parametrize("terrain", [rough(1, 0.6), rough(2, 0.25, 101, 22)], ids=["hummocks", "steep pebbles"])
def test_it_stays_on_bumpy_ground(terrain):
    run_in_circles(*spawn(terrain))


@needs_corpus
def test_it_stays_on_real_ground():
    run_in_circles(*spawn(f"{{heightmap: '{CORPUS}/heightmaps/usgs_grey8_512.png', size: [384, 384], height: 5}}"))


@pytest.mark.parametrize("degrees", [47, 60, 85])
@pytest.mark.parametrize("move", [(0, 1), (1, 0.3)])
def test_it_cannot_run_or_jump_up_what_is_too_steep(degrees, move):
    sim, _, body = spawn(profile([0, 0, 20 * np.tan(np.radians(degrees))], 40), "0, ground, -1")
    sim.input.hold(move=move, run=True)
    assert track(sim, 100, lambda: body.position[1]).max() < 0.35
    assert abs(body.position[0]) > 8 or not move[0]
    assert track(sim, 300, lambda: (sim.input.press("jump"), body.position[1])[1]).max() < 1.5


def test_a_higher_slope_limit_climbs_it():
    sim, _, body = spawn(ramp(60), settings="slope_limit: 65")
    sim.input.hold(move=(0, 1))
    sim.step(120)
    assert body.position[1] > 3


def test_it_slides_down_a_steep_slope_as_gravity_says_and_stands_at_the_bottom():
    sim, hero, body = spawn(profile([0, 0, 40 * np.tan(np.radians(60))], 80), "0, ground, 10")
    sim.step(31)
    assert hero.sliding
    assert not hero.grounded
    assert np.linalg.norm(hero.velocity) == pytest.approx(20 * np.sin(np.radians(60)) * 0.5, rel=0.05)
    sim.step(200)
    assert hero.grounded
    assert body.position[1] < 0.3


def test_a_jump_has_its_height_its_time_and_one_event_at_each_end():
    sim, hero, body = spawn(settings="jump_height: 1.25, gravity: 10")
    sim.input.hold(jump=True)
    y, jumped, grounded = track(sim, 120, lambda: (body.position[1], hero.record.jumped, hero.grounded)).T
    assert y.max() == pytest.approx(1.25)
    assert (grounded == 0).sum() in (59, 60)
    assert np.flatnonzero(jumped).tolist() == [0]
    assert (sim.events.counts["jumped"], sim.events.counts["landed"]) == (1, 1)


def test_landing_reports_its_speed():
    sim, hero, _ = spawn(at="0, 10, 0")
    assert not hero.grounded
    speeds = []
    sim.events.on("landed", lambda event: speeds.append(event.data["speed"]))
    sim.step(90)
    assert speeds == [pytest.approx(20, abs=0.4)]


@pytest.mark.parametrize(("early", "jumps"), [(4, 1), (15, 0)])
def test_a_jump_just_before_landing_is_buffered(early, jumps):
    sim, *_ = spawn(at="0, 10, 0")
    sim.step(60 - early)
    sim.input.press("jump")
    sim.step(30)
    assert sim.events.counts["jumped"] == jumps


@pytest.mark.parametrize(("late", "jumps"), [(4, 1), (12, 0)])
def test_a_jump_just_after_a_ledge_counts_once(late, jumps):
    sim, hero, _ = spawn(LEDGE, "0, ground, -1")
    sim.input.hold(move=(0, 1), run=True)
    while hero.grounded and sim.tick < 60:
        sim.step()
    sim.step(late)
    for _ in range(3):
        sim.input.press("jump")
        sim.step()
    assert sim.events.counts["jumped"] == jumps


def test_it_can_stand_at_the_lip_of_a_cliff_and_walk_back():
    sim, hero, body = spawn(LEDGE, "0, ground, -0.05")
    sim.step(10)
    sim.input.hold(move=(0, -1))
    assert track(sim, 60, lambda: hero.grounded).all()
    assert body.position[2] < -1.5


@pytest.mark.parametrize("speed", [6, 50])
def test_a_thin_wall_stops_it_at_any_speed(speed):
    sim, hero, body = spawn(profile([0] * 100 + [3, 3] + [0] * 99, 20), "0, ground, -8")
    hero.run_speed = speed
    sim.input.hold(move=(0, 1), run=True)
    sim.step(120)
    assert -0.8 < body.position[2] < -0.1


def test_the_edge_of_the_map_is_a_wall_that_it_slides_along():
    sim, hero, body = spawn("{size: [4, 10]}")
    sim.input.hold(move=(-1, 1), run=True)
    sim.step(300)
    assert hero.grounded
    assert np.allclose(body.position, (2, 0, 5), atol=0.1)
    assert (body.position <= (2, 0, 5)).all()


def test_it_crosses_to_a_neighbouring_terrain_and_walks_home_from_off_the_map():
    sim, hero, body = spawn(
        "{size: [4, 4]}", "0, ground, -5", next="transform: {position: [0, 0, 4]}, terrain: {size: [4, 4]}"
    )
    sim.input.hold(move=(0, 1), run=True)
    assert track(sim, 200, lambda: hero.grounded).all()
    assert body.position[2] == pytest.approx(6, abs=0.1)


def test_assigning_its_position_teleports_it_and_its_rotation_turns_it():
    sim, hero, body = spawn(ramp(10))
    body.position, body.rotation = (30, -50, 0), (0, 70, 0)
    sim.step()
    assert np.allclose(body.position, (30, 0, 0))
    assert np.allclose(hero.velocity, 0)
    assert body.rotation[1] == pytest.approx(70)
    for lift in (0.2, 20):
        body.position = (30, lift, 0)
        sim.step()
        assert not hero.grounded
        assert body.position[1] == pytest.approx(lift, abs=0.01)


def test_it_falls_when_there_is_no_ground_and_when_the_ground_goes():
    sim, hero, body = spawn()
    sim.world.delete(sim["land"])
    sim.step(61)
    assert not hero.grounded
    assert body.position[1] == pytest.approx(-10)


@pytest.mark.parametrize(("look_at", "forward"), [("9, 5, 0", (1, 0, 0)), ("0, 0, -3", (0, 0, -1))])
def test_it_moves_and_turns_relative_to_the_camera(look_at, forward):
    sim, hero, body = spawn(eye=f"transform: {{position: [0, 5, 0], look_at: [{look_at}]}}, camera: {{}}")
    for move, way in [((0, 1), forward), ((1, 0), np.cross(forward, (0, 1, 0)))]:
        sim.input.hold(move=move)
        sim.step(60)
        assert np.allclose(hero.velocity, np.multiply(way, 2))
        assert np.allclose(body.forward, way)


def test_with_no_camera_forward_is_the_way_it_first_faced():
    sim = simulate(hero="transform: {rotation: [0, 90, 0]}, character: {walk_speed: 1}, player: {}")
    sim.input.hold(move=(1, 0))
    sim.step(90)
    assert np.allclose(sim["hero"][Character].velocity, (0, 0, 1))


def test_game_code_steers_strafes_and_launches_it():
    sim, hero, body = spawn()
    hero.move((5, 0), run=True)
    hero.face((0, 0, -1))
    sim.step(60)
    assert np.allclose(hero.velocity, (6, 0, 0))
    assert np.allclose(body.forward, (0, 0, -1))
    hero.launch((0, 20, 0))
    sim.step(60)
    assert body.position[1] == pytest.approx(10)
    with pytest.raises(ValueError, match="finite"):
        hero.move((np.nan, 0))


def test_a_disabled_player_stops():
    sim, hero, _ = spawn()
    sim.input.hold(move=(0, 1))
    sim.step(20)
    sim["hero"][Player].enabled = False
    sim.step(20)
    assert not hero.velocity.any()


def test_root_motion_replaces_its_speed_and_still_collides():
    sim, hero, body = spawn("{size: [10, 10]}")

    def animate(_):
        hero.record.root_driven, hero.record.root_step, hero.record.root_turn = True, (0.05, 0, 0), np.pi / 120

    sim.world.add_system(Phase.GRAPH, animate)
    sim.step(60)
    assert np.allclose(body.position, (3, 0, 0))
    assert body.rotation[1] == pytest.approx(90)
    sim.step(60)
    assert body.position[0] == pytest.approx(5, abs=0.05)


def test_a_crowd_on_wild_ground_never_ends_under_it_or_off_it():
    crowd = {f"c{i}": f"transform: {{position: [{i - 15}, ground, 0]}}, character: {{}}" for i in range(30)}
    sim, random = simulate(rough(5, 4), **crowd), np.random.default_rng(5)
    for _ in range(40):
        for name in crowd:
            sim[name][Character].move(random.normal(size=2), run=True)
            if random.random() < 0.3:
                sim[name][Character].launch(random.normal(size=3) * 15)
        sim.step(15)
        x, y, z = np.array([sim[name][Transform].position for name in crowd]).T
        assert (y >= sim.world.resource(Solids).ground_height(x, z) - 1e-9).all()
        assert np.abs([x, z]).max() <= 20 + 1e-6


@pytest.mark.parametrize(("amount", "tilt"), [(1, 30), (0.5, 15)])
def test_align_to_ground_tilts_with_the_slope_and_keeps_the_heading(amount, tilt):
    sim, _, body = spawn(ramp(30), more=f"align_to_ground: {amount}")
    up = (0, np.cos(np.radians(tilt)), -np.sin(np.radians(tilt)))
    assert np.allclose(body.matrix[:3, 1], up, atol=1e-6)
    sim.input.hold(move=(-1, 1))
    sim.step(60)
    assert np.allclose(body.matrix[:3, 1], up, atol=1e-6)
    assert body.rotation[1] == pytest.approx(45)


@pytest.mark.parametrize(
    ("components", "words"),
    [
        ("player: {}", "needs the `character`"),
        ("character: {radius: 0}", "radius"),
        ("character: {run_speed: 1e9}", "1000"),
    ],
)
def test_bad_characters_are_refused(components, words):
    problem = refusal(scene(hero=components))
    assert words in problem.message
    assert problem.location.line == 2


@pytest.mark.parametrize(
    "terrain", [profile([9, 0, 1.5], 2), rough(7, 20), rough(3, 2, 161)], ids=["gully", "crags", "spikes"]
)
def test_every_slide_ends_on_its_feet_so_that_no_pit_is_a_trap(terrain):
    places = np.random.default_rng(0).uniform((-18, -0.9), (18, 0.9), (100, 2))
    crowd = {
        f"c{i}": f"transform: {{position: [{x}, ground+1, {z}]}}, character: {{}}" for i, (x, z) in enumerate(places)
    }
    sim = simulate(terrain, **crowd)
    sim.step(400)
    assert sum(sim[name][Character].grounded for name in crowd) == 100
