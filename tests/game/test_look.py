"""Light, air and waymarks."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from engine import Emitter, Environment, Terrain, Transform, normalize
from game.beacons import Beacon
from game.climbing import LIMBS, Climbable
from game.weather import Mood
from tests.game.staging import put, set_out, tap
from tools.art.valley.waymarks import stations


def air(sim):
    environment = sim.world.setting(Environment)
    return np.array([*environment.sun.color, *environment.sky.horizon, *environment.fog.color])


def test_each_place_has_its_own_light_and_its_beacon_changes_it(load):
    sim, misty = set_out(load()), {}
    for place, _ in sim.world.query(Mood):
        put(sim, *place[Transform].position[::2] + 4)
        misty[place] = air(sim)
    assert len(misty) == 6
    assert min(np.linalg.norm(a - b) for a, b in combinations(misty.values(), 2)) > 0.15

    for _, beacon in sim.world.query(Beacon):
        beacon.lit = True  # and no event, as in a save from before places had moods
    sim.step(250)
    for place in (place for place in misty if place.name != "village_mood"):
        put(sim, *place[Transform].position[::2] + 4)
        assert np.linalg.norm(air(sim) - misty[place]) > 0.15
        assert place.find("lanterns")[Emitter].count > 3


def test_the_light_changes_gradually_on_a_walk_and_is_restored_with_a_save(load):
    sim, seen = set_out(load()), []
    put(sim, -62, -54, yaw=-40)
    sim.input.hold(move=(0, 1), run=True)
    for _ in range(100):
        sim.step(3)
        seen.append(air(sim))
    assert np.abs(np.diff(seen, axis=0)).max() < 0.03 < np.abs(seen[0] - seen[-1]).max() / 3
    sim.save("walk")
    sim.step(9)
    later = air(sim)
    sim.restore("walk")
    sim.step(9)
    assert air(sim) == pytest.approx(later)


def test_the_heros_shadow_stays_on_the_ground_through_a_jump(load):
    sim = set_out(load())
    put(sim, -1, 88)
    tap(sim, "jump")
    sim.step(15)
    (x, y, z), terrain, shadow = sim["hero"][Transform].position, sim["valley"][Terrain], sim["hero/shadow"][Transform]
    assert y > terrain.height_at(x, z) + 0.5
    assert shadow.position == pytest.approx((x, terrain.height_at(x, z), z), abs=0.05)
    assert normalize(shadow.matrix[:3, 1]) == pytest.approx(terrain.normal_at(x, z), abs=1e-3)


def test_every_limb_always_has_a_hold_near_it(load):
    wall = load()["wall"][Climbable]
    eases = np.array([wall.point(along) + at for along in np.arange(0, wall.length, 0.02) for at in LIMBS.values()])
    assert np.linalg.norm(eases[:, None] - wall.holds, axis=2).min(axis=1).max() < 0.45


def test_the_next_waymark_is_never_far():
    for marks in stations():
        assert all(np.hypot(*(b - a)[:3:2]) < 14 for a, b in pairwise(marks))
