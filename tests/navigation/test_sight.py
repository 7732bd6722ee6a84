import json

import numpy as np
import pytest

from engine import DataWarning, Sight, Simulation, Transform
from engine.ecs.tags import Tags
from tests.navigation.mazes import block
from tests.terrain.grounds import FLAT, profile, simulate

HERO = "transform: {position: [0, 0, 8]}, character: {}, player: {}"
GUARD = "character: {}, sight: {}"


def news(sim):
    told = []
    for name in ("spotted", "lost_sight"):
        sim.events.on(name, lambda event: told.append((event.name, event.data["other"].name, sim.tick)))
    return told


def test_range_cone_and_occlusion_agree_with_geometry():
    random, entities = np.random.default_rng(1), {}
    places, balls = random.uniform(-10, 10, (40, 3)), random.uniform(-10, 10, (25, 3))
    yaws, angles, ranges = random.uniform((0, 30, 5), (360, 360, 25), (40, 3)).T
    for i, place in enumerate(places.tolist()):
        sight = {"of": "spy", "angle": angles[i], "range": ranges[i]}
        entities[f"s{i}"] = {
            "transform": {"position": place, "rotation": [0, yaws[i], 0]},
            "tags": "spy",
            "sight": sight,
        }
    for i, ball in enumerate(balls.tolist()):
        entities[f"b{i}"] = {"transform": {"position": ball}, "collider": {"sphere": 1.5}}
    sim = Simulation.from_yaml(json.dumps({"entities": entities}))
    sim.step()
    outcomes = set()
    for i, j in np.argwhere(~np.eye(40, dtype=bool)):
        way, yaw = places[j] - places[i], np.radians(yaws[i])
        length = np.linalg.norm(way)
        nearest = places[i] + np.clip((balls - places[i]) @ way / length**2, 0, 1)[:, None] * way
        in_cone = np.degrees(np.arccos(way @ (np.sin(yaw), 0, np.cos(yaw)) / length)) < angles[i] / 2
        tests = length < ranges[i], in_cone, np.linalg.norm(nearest - balls, axis=1).min() > 1.5
        assert (sim[f"s{j}"] in sim[f"s{i}"][Sight].seen) == all(tests)
        outcomes.add(tests)
    assert len(outcomes) == 8


@pytest.mark.parametrize(
    ("terrain", "between", "sees"),
    [
        (FLAT, block(-2, 4, 2, 4.1), False),
        (FLAT, block(-2, 4, 2, 4.1, top=1.4), True),
        (FLAT, block(-2, 7, 2, 7.1, bottom=1.3), True),
        (FLAT, block(-2, 4, 2, 4.1, more="layer: glass"), True),
        (FLAT, "transform: {position: [0, 0, 4]}, character: {}", True),
        (FLAT, "transform: {position: [0, 0, 4]}, voxels: {cell: 0.5, steps: [{box: [4, 6, 1]}]}", False),
        (profile([0] * 7 + [3] + [0] * 3, 20), "", False),
    ],
)
def test_what_hides_a_character(terrain, between, sees):
    sim = simulate(terrain, hero=HERO, guard="character: {}, sight: {ignore: glass}", between=between)
    sim.step()
    assert sim["guard"][Sight].seen == [sim["hero"]] * sees


def test_neither_what_carries_the_eye_nor_the_target_itself_is_in_the_way():
    tower = "collider: {box: 3}, children: {eye: {transform: {position: [0, 1, 0]}, sight: crate}}"
    sim = simulate(tower=tower, crate=block(-1, 5, 1, 7))
    sim.step()
    assert sim["tower/eye"][Sight].seen == [sim["crate"]]


def test_it_forgets_after_its_memory_and_a_save_keeps_the_count(tmp_path):
    sim, loaded = (simulate(hero=HERO, guard=GUARD) for _ in range(2))
    told = news(sim)
    for z, ticks in ((8, 10), (-8, 20), (8, 10), (-8, 10)):
        sim["hero"][Transform].teleport((0, 0, z))
        sim.step(ticks)
    loaded.restore(sim.save(tmp_path / "game.save"))
    retold = news(loaded)
    sim.step(40)
    loaded.step(40)
    first = told[0][2]
    assert told == [("spotted", "hero", first), ("lost_sight", "hero", first + 40 + 29)]
    assert (retold, loaded.state_hash()) == (told[1:], sim.state_hash())


@pytest.mark.parametrize(
    "change",
    [
        lambda sim: sim.world.delete(sim["gem"]),
        lambda sim: sim["gem"][Tags].discard("loot"),
        lambda sim: setattr(sim["guard"][Sight], "enabled", False),
        lambda sim: setattr(sim["guard"][Sight], "of", "hero"),
    ],
)
def test_what_is_no_longer_looked_for_is_lost(change):
    sim = simulate(gem="transform: {position: [0, 0, 8]}, tags: loot", guard="character: {}, sight: loot")
    told = news(sim)
    sim.step(2)
    change(sim)
    sim.step(40)
    assert ([name for name, *_ in told], sim["guard"][Sight].seen) == (["spotted", "lost_sight"], [])


def test_wiring_hears_it():
    sim = simulate(hero=HERO, guard=GUARD + ", wiring: {on: spotted, do: {delete: $other}}")
    sim.step(3)
    assert "hero" not in sim.world.names


def test_a_misspelt_name_gets_a_warning():
    with pytest.warns(DataWarning, match="did you mean `hero`"):
        simulate(guard="sight: heroe", hero=HERO)
