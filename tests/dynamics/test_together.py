"""Bodies with characters, queries, triggers, cameras, feet and water."""

import math

import numpy as np
import pytest

from engine import Animator, Character, Simulation, Solids, Transform, Trigger
from tests.dynamics.yard import G, ball, body, crate, heard, place
from tests.physics.props import placed, track, walker
from tests.support import DATA
from tests.terrain.grounds import FLAT, scene, simulate

POND = "water: {size: [40, 40], wave_height: 0}"


@pytest.mark.parametrize("run", [False, True])
def test_a_character_pushes_a_light_crate_at_its_own_pace(run):
    sim, hero, at = walker(crate=crate((0, 0.4, 3), "mass: 8", (1.6, 0.8, 1.6)))
    hero.move((0, 1), run)
    sim.step(180)
    assert at.position[2] > 0.85 * 3 * (6 if run else 2)
    assert place(sim, "crate")[2] - at.position[2] == pytest.approx(1.1, abs=0.15)
    assert at.position[1] == 0


@pytest.mark.parametrize(
    ("mass", "settings", "moves"), [(60, "", True), (100, "", False), (100, "push_force: 900", True)]
)
def test_a_character_slides_only_what_its_force_can(mass, settings, moves):
    sim, hero, at = walker(settings=settings, crate=crate((0, 0.4, 2), f"mass: {mass}", (2, 0.8, 2)))
    hero.move((0, 1))
    sim.step(210)
    before = place(sim, "crate")[2]
    sim.step(90)
    assert place(sim, "crate")[2] - before > 0.5 if moves else place(sim, "crate")[2] - before < 0.005
    assert place(sim, "crate")[2] - at.position[2] == pytest.approx(1.3, abs=0.05)


def test_a_heavy_block_stops_a_runner():
    sim, hero, at = walker(block=crate((0, 1, 5), size=(2, 2, 2)))
    hero.move((0, 1), run=True)
    sim.step(120)
    assert (at.position[2], place(sim, "block")[2]) == pytest.approx((3.7, 5), abs=0.02)


@pytest.mark.parametrize("mass", [0.5, 10, 500])
def test_a_character_stands_still_on_a_crate_which_then_sleeps(mass):
    sim, hero, at = walker((0.2, 1.3, 0.1), crate=crate((0, 0.5, 0), f"mass: {mass}"))
    sim.step(180)
    assert at.position == pytest.approx((0.2, 1, 0.1), abs=0.03)
    assert hero.platform.name == "crate"
    assert body(sim, "crate").sleeping


def test_a_character_rides_a_sledge():
    sim, _, at = walker((0, 0.4, 0), sledge=crate((0, 0.2, 0), "friction: 0, velocity: [3, 0, 0]", (3, 0.4, 3)))
    sim.step(120)
    assert place(sim, "sledge")[0] == pytest.approx(6, abs=0.05)
    assert at.position == pytest.approx((6, 0.4, 0), abs=0.1)


def test_a_character_tips_a_seesaw():
    plank = f"{crate((0, 0.5, 0), 'mass: 30', (1, 0.1, 5))}, joint: {{hinge: world, axis: [1, 0, 0]}}"
    sim, hero, _ = walker((0, 0.56, 1.5), plank=plank)
    sim.step(120)
    assert sim["plank"][Transform].rotation[0] == pytest.approx(math.degrees(math.asin(0.45 / 2.5)), abs=0.5)
    assert hero.platform.name == "plank"


def test_a_thrown_ball_rebounds_from_a_character_and_a_boulder_shoves_it():
    sim, _, at = walker(ball=ball((0, 1.2, 3), "mass: 0.4, bounce: 0.8, velocity: [0, 1, -12]", 0.1))
    events = heard(sim)
    sim.step(20)
    assert body(sim, "ball").velocity[2] == pytest.approx((0.8 * 70 - 0.4) / 70.4 * 12, rel=0.05)
    assert [event.data["other"].name for event in events if event.entity.name == "hero"] == ["ball"]
    assert at.position == pytest.approx((0, 0, 0), abs=0.11)
    sim, _, at = walker(block=crate((0, 1, 3), "friction: 0, velocity: [0, 0, -3]", (2, 2, 2)))
    sim.step(90)
    assert at.position[2] < -2


def test_a_character_passes_through_a_layer_that_it_ignores():
    litter = f"{placed((0, 0.5, 2))}, collider: {{box: 1, layer: litter}}, rigid_body: {{mass: 1}}"
    sim, hero, at = walker(settings="ignore: litter", litter=litter)
    hero.move((0, 1))
    sim.step(120)
    assert at.position[2] > 3.5
    assert place(sim, "litter") == pytest.approx((0, 0.5, 2), abs=0.005)


def test_queries_and_triggers_see_a_body_where_it_has_fallen():
    sim = simulate(crate=crate((0, 6, 0)), pit="trigger: {box: [3, 1, 3], layers: default}")
    sim.step(120)
    hit = sim.world.resource(Solids).raycast((0, 9, 0), (0, -1, 0))
    assert (hit.distance, hit.entity) == pytest.approx((8, sim["crate"].id), abs=0.01)
    assert [entity.name for entity in sim["pit"][Trigger].inside] == ["crate"]


def test_the_camera_comes_in_front_of_a_wall_that_falls_behind_the_hero():
    camera = "camera: {}, follow: {target: hero, distance: 6, yaw: 0}"
    sim = simulate(hero="character: {}", camera=camera)
    sim.step(30)
    behind = place(sim, "camera") * (0.5, 0, 0.5)
    sim.world.spawn(position=np.add(behind, (0, 9, 0)), collider={"box": [2, 6, 2]}, rigid_body={})
    sim.step(120)
    assert np.hypot(*place(sim, "camera")[::2]) < np.linalg.norm(behind) - 1


@pytest.mark.parametrize(("density", "size"), [(500, (1, 1, 1)), (500, (2, 1, 2)), (150, (2, 1, 2)), (850, (2, 1, 2))])
def test_a_box_floats_as_deep_as_archimedes_says(density, size):
    sim = simulate(None, pond=POND, raft=crate((0, 1.5, 0), f"density: {density}", size))
    sim.step(900)
    assert place(sim, "raft")[1] == pytest.approx(0.5 - density / 1000, abs=0.01)


def test_things_sink_right_themselves_or_miss_the_water():
    sim = simulate(
        None,
        pond=POND,
        stone=ball((5, 0, 0), "density: 2500", 0.2),
        plank=crate((0, 0, 5), "density: 400", (1, 0.2, 3), (0, 0, 60)),
        beach_ball=ball((-5, -2, 0), "density: 5", 0.3),
        aside=crate((21, 0, 0)),
    )
    sim.step(120)
    assert place(sim, "aside")[1] == pytest.approx(-2 * G, rel=0.01)
    assert -2 * G * 0.6 < place(sim, "stone")[1] < -5
    sim.step(480)
    assert abs(sim["plank"][Transform].matrix[1, 1]) > 0.999
    assert place(sim, "beach_ball")[1] == pytest.approx(0.28, abs=0.04)


def test_a_raft_sleeps_in_still_water_and_wakes_to_the_tide_and_to_a_passenger():
    sim = simulate(None, pond=POND, raft=crate((0, 0, 0), size=(2, 0.4, 2)))
    sim.step(300)
    assert body(sim, "raft").sleeping
    sim["pond"][Transform].position = (0, 0.3, 0)
    sim.step(400)
    assert place(sim, "raft")[1] == pytest.approx(0.3, abs=0.01)
    hero = sim.world.spawn(position=(0, 0.8, 0), character={"mass": 200})
    sim.step(400)
    assert place(sim, "raft")[1] == pytest.approx(0.3 - 0.2 / 4, abs=0.01)
    assert hero[Character].platform.name == "raft"


def test_a_float_bobs_on_waves():
    sim = Simulation.from_yaml(scene(None, sea="water: {wave_height: 0.6, wave_length: 15}", buoy=ball((0, 0, 0))))
    assert 0.25 < np.ptp(track(sim, 600, lambda: place(sim, "buoy")[1])[200:]) < 0.8


def test_a_raft_far_from_the_camera_sleeps_until_it_comes_near():
    sea = f"{placed((0, 5, 0))}, water: {{depth: 5, wave_height: 0.4}}"
    sim = simulate(FLAT, sea=sea, raft=crate((0, 5, 0), size=(2, 0.4, 2)), eye=f"{placed((200, 5, 0))}, camera: {{}}")
    sim.step(60)
    assert body(sim, "raft").sleeping and place(sim, "raft")[1] == pytest.approx(5, abs=0.005)
    sim["eye"][Transform].position = (20, 5, 0)
    assert np.ptp(track(sim, 120, lambda: place(sim, "raft")[1])) > 0.05


def test_feet_are_planted_on_a_crate_that_has_fallen_under_them():
    graph = "{root: idle, ik: [{feet: auto}]}"
    hero = f"model: {DATA / 'models/hero.glb'}, character: {{radius: 0.02}}, animator: {{graph: {graph}}}"
    heights = []
    for x in 0.22, 9:
        step = f"{placed((x, 0.2, 0))}, collider: {{box: [0.36, 0.1, 0.8]}}, rigid_body: {{mass: 500}}"
        sim = simulate(FLAT, hero=hero, step=step)
        sim.step(60)
        heights.append(sim["hero"][Animator].joint_position("left_foot")[1])
    assert heights[0] - heights[1] == pytest.approx(0.1, abs=0.02)
