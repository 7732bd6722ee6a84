"""What each task asks of the hero, and what the cast does meanwhile."""

import numpy as np
import pytest

from engine import Animator, Emitter, Environment, Face, FogVolume, Marker, Text, Transform
from game.beacons import Beacon
from game.climbing import LIMBS, Climbable
from game.hero import Hero
from tests.game.staging import light, put, set_out, tap, until
from tools.art.valley import plan


def test_moving_starts_the_game_and_only_the_keeper_has_a_flame(load):
    sim = load()
    beacons = [entity[Transform].position[::2].tolist() for entity, _ in sim.world.query(Beacon)]
    assert beacons == [list(site.at) for site in plan.FIRES]
    sim.input.hold(move=(0, 1))
    sim.step(100)
    sim.input.release()
    assert sim["hero"][Transform].position[2] < 106

    put(sim, 60, 10)
    tap(sim, "interact")
    assert not until(sim, "reached_for", 0.2)

    put(sim, 1, 104)
    tap(sim, "interact")
    jaw = [(sim.step(), sim["keeper"][Face].weights["jawOpen"])[1] for _ in range(60)]
    assert np.ptp(jaw) > 0.1
    assert sim["keeper"][Face].weights["mouthFrownLeft"] > 0.5
    tap(sim, *["interact"] * 10)
    assert sim["hero"][Hero].flame == 1
    assert sim["road_beacon"][Marker].visible


def test_a_beacon_is_lit_by_hand_from_any_side_and_in_any_order(load):
    sim = set_out(load())
    mist = sim.world.setting(Environment).fog.height_density
    x, _, z = sim["lake_beacon"][Transform].position - 2.5 * sim["lake_beacon"][Transform].forward
    put(sim, x, z)
    tap(sim, "interact")
    assert until(sim, "lit", 8)
    wick = sim["lake_beacon/wick"][Transform].position
    assert np.linalg.norm(sim["hero"][Animator].joint_position("left_hand") - wick) < 0.2
    sim.step(300)
    assert sim["lake_beacon/fire"][Emitter].count > 10
    assert sim["lake_beacon/bank"][FogVolume].density == 0 < sim["road_beacon/bank"][FogVolume].density
    assert sim.world.setting(Environment).fog.height_density < mist
    assert sim["tally"][Text].text.startswith("1 of 5")
    assert sim["road_beacon"][Marker].visible


def test_deep_water_and_wisps_send_the_hero_back_unless_the_lantern_is_raised(load):
    sim = set_out(load())
    light(sim, "road_beacon")
    for x, z, seconds in (40, 10, 10), (-86, 18, 25):
        put(sim, x, z)
        assert until(sim, "flame_out", seconds)
        assert until(sim, "returned", 3)
        assert np.linalg.norm(sim["hero"][Transform].position - sim["road_beacon"][Transform].position) < 3
        assert sim["hero"][Hero].flame == 1
        sim.step(40)
    assert sim.events.counts["stung"] >= 3
    put(sim, 40, 10)
    sim.input.hold(aim=True, move=(0.3, 0))
    sim.step(120)
    assert sim["hero"][Hero].flame == 1
    assert sim["hero"][Animator].state == "strafe"
    assert sim["hero"][Animator].weights["walk_right"] > 0.2


def test_the_rockfall_and_the_wall_must_be_dug_and_climbed(load):
    sim = set_out(load())
    for x, z, limit in (60.3, -69, -75), (62, -69, -75), (63.2, -71, -75), (-50, -68, -71):
        put(sim, x, z)
        sim.input.hold(move=(0, 1), run=True)
        for _ in range(6):
            tap(sim, "jump")
            sim.step(37)
        assert sim["hero"][Transform].position[2] > limit
    sim.input.release()
    sim.step(60)

    tap(sim, "interact")
    sim.input.hold(move=(0, 1))
    sim.step(118)
    sim.input.release()
    sim.step(30)
    holds = np.array([hold.position for hold in sim["wall"][Transform].children if "hold" in hold.entity.name])
    for limb in LIMBS:
        assert np.linalg.norm(holds - sim["hero"][Animator].joint_position(limb), axis=1).min() < 0.24
    assert sim["hero"][Transform].position[1] == pytest.approx(12 + sim["wall"][Climbable].along, abs=0.05)
    assert sim["wall"][Climbable].along > 0.8
    tap(sim, "jump")
    assert until(sim, "landed", 2)


@pytest.mark.parametrize("move", [(1, 0), (-1, 0), (0, -1)])
def test_a_strafing_hero_looks_and_holds_the_lantern_ahead(load, move):
    sim = set_out(load())
    put(sim, 0, 98)
    sim.input.hold(move=move, aim=True)
    sim.step(40)
    hero, ahead = sim["hero"][Animator], sim["hero"][Transform].forward
    assert ahead == pytest.approx([0, 0, -1], abs=0.01)
    assert hero.joint_matrix("head")[:3, 2] @ ahead > 0.95
    assert (hero.joint_position("left_hand") - hero.joint_position("left_upper_arm")) @ ahead > 0.3
