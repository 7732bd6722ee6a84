"""What each walk has to meet: the village's edge, crates, the mill, the raft, boulders, the bridge and mushrooms."""

import numpy as np
import pytest

from engine import Animator, Character, Dialogue, Material, Player, Ragdoll, RigidBody, SoftBody, Transform
from game import autopilot
from game.autopilot import Autopilot
from game.hero import Hero
from tests.game.staging import follow, put, set_out, tap, until


def at(sim, name):
    return sim[name][Transform].position


def apart(sim, first, second):
    return np.linalg.norm(at(sim, first) - at(sim, second))


def test_one_who_walks_past_the_keeper_is_led_back(load):
    sim = load()
    sim.input.hold(move=(0, 1), run=True)
    assert until(sim, "strayed", 6)
    sim.step(5)
    assert sim["keeper/call"][Dialogue].visible
    assert until(sim, "turned_back", 5)
    assert apart(sim, "fox", "keeper") < 3
    nearest = min((sim.step(), apart(sim, "hero", "keeper"))[1] for _ in range(420))  # the same key still held
    assert nearest < 2


def test_villagers_wander_are_solid_and_go_when_the_hero_does(load):
    sim = set_out(load())
    start = {each.name: each[Transform].position for each in sim.world.tagged("villager")}
    sim.step(300)
    assert sum(np.linalg.norm(at(sim, name) - place) > 1 for name, place in start.items()) >= 3
    assert set(sim["smith"][Animator].weights) - {"stand"}
    sim["smith"][Character].walk_speed = 0
    sim.step(40)
    put(sim, at(sim, "smith")[0], at(sim, "smith")[2] + 1.5)
    sim.input.hold(move=(0, 1))
    assert min((sim.step(), apart(sim, "hero", "smith"))[1] for _ in range(60)) == pytest.approx(0.6, abs=0.05)
    put(sim, -4, 30)
    sim.step(20)
    assert not sim.world.tagged("villager")


def test_crates_sleep_until_they_are_barged_and_the_fox_leads_up_the_mill(load):
    sim = set_out(load())
    assert all(body.sleeping for _, body in (*sim.world.query(RigidBody), *sim.world.query(SoftBody)))
    top = at(sim, "crate_9")[1]
    put(sim, -4.2, 47)
    follow(sim, Autopilot(sim).go([(-4.6, 40)]), 6)
    sim.step(40)
    assert min(at(sim, "crate_8")[1], at(sim, "crate_9")[1]) < top - 0.5

    sim["fox"][Transform].teleport((-9, 15.3, -8))
    put(sim, -10, -7)
    assert any((sim.step(30), apart(sim, "fox", "mill_deck") < 2)[1] for _ in range(40))

    put(sim, -10, -15.2, y=at(sim, "mill")[1] + 6.8)
    sim.events.emit("interact", sim["road_beacon"])
    assert not until(sim, "reached_for", 0.2)


def test_the_raft_carries_the_flame_dry_to_the_island(load):
    sim = set_out(load())
    put(sim, *autopilot.TO_THE_RAFT[-1], yaw=90)
    follow(sim, Autopilot(sim).sail(autopilot.OVER_THE_LAKE), 20)
    assert apart(sim, "hero", "lake_beacon") < 11
    assert (sim["hero"][Character].platform, sim["hero"][Hero].flame) == (sim["raft"], 1)
    assert not sim.events.counts["wading"]
    sim.step(2)
    assert sim["hero"][Player].enabled


def gets_up(sim):
    assert sim["hero"][Ragdoll].active
    assert until(sim, "ragdoll_recovered", 5)
    assert sim["hero"][Animator].state.startswith("rise")
    assert sim["hero"][Animator].joint_position("head")[1] - at(sim, "hero")[1] < 0.8
    sim.step(95)
    assert sim["hero"][Animator].joint_position("head")[1] - at(sim, "hero")[1] > 1.25
    return sim["hero"][Player].enabled


def test_boulders_roll_out_of_the_rockfall_and_fell_one_who_stands_in_the_gully(load):
    sim = set_out(load())
    put(sim, 62, -72)
    tap(sim, "interact")
    sim.step(200)
    assert [boulder[Transform].position[2] > -68 for boulder in sim.world.tagged("boulder")] == [True, True]
    put(sim, 60.8, -92)
    assert until(sim, "felled", 5)
    assert gets_up(sim)


def test_the_lanterns_light_stays_out_of_a_wall_that_the_lantern_is_in(load):
    sim = set_out(load())
    face = at(sim, "wall")[2]
    put(sim, -47, face + 2)
    sim.input.hold(move=(0, 1), aim=True)
    sim.step(120)
    assert at(sim, "lantern")[2] < face and at(sim, "lantern/glow")[2] == pytest.approx(face + 0.15, abs=0.01)
    put(sim, -47, face + 4)
    assert apart(sim, "lantern", "lantern/glow") < 0.3


def test_the_bridge_sways_and_a_mushroom_breaks_the_fall_that_the_ground_does_not(load):
    sim = set_out(load())
    put(sim, -66, -83, yaw=-90)
    follow(sim, Autopilot(sim).go([(-75.5, -83)]), 5)
    sideways = [(sim.step(), at(sim, "hero")[2])[1] for _ in range(180)]
    assert np.ptp(sideways[40:]) > 0.08
    assert sim["hero"][Character].platform.name.startswith("span")

    for aside in (-1.6, 1.6):  # a run at it that misses is turned onto it
        put(sim, -65, -83 + aside, yaw=-90)
        sim.input.hold(move=(0, 1), run=True)
        sim.step(110)
        sim.input.release()
        assert sim["hero"][Character].platform.name.startswith("span")

    put(sim, -86, -79.5, yaw=0, y=21)
    sim.input.hold(move=(0, 1))
    assert until(sim, "bounced", 3)
    sim.input.release()
    low = at(sim, "hero")[1]
    assert max((sim.step(), at(sim, "hero")[1])[1] for _ in range(40)) - low == pytest.approx(10**2 / 40, abs=0.3)
    assert not sim.events.counts["felled"]

    put(sim, -86, -86.5, y=21)
    sim.input.hold(move=(0, 1))
    assert until(sim, "felled", 4)
    sim.input.release()
    assert gets_up(sim)


def test_a_raised_lantern_dissolves_a_wisp_for_a_while(load):
    sim = set_out(load())
    put(sim, -86, -21, yaw=0)
    sim.input.hold(aim=True)
    assert until(sim, "scared", 8)
    sim.step(70)
    assert sim["wisp_1/core"][Material].uniforms["amount"] == 1
    sim.step(300)
    assert sim["wisp_1/core"][Material].uniforms["amount"] < 0.2
