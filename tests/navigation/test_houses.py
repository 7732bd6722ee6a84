"""The rule: a path exists where the character can walk, however the building lies against the lattice."""

import json

import numpy as np
import pytest

from engine.ecs.transform import Transform
from engine.navigation.agent import Agent
from engine.scene.simulation import Simulation
from tests.navigation.houses import SIDE, YARD, Flood, random_house
from tests.navigation.mazes import arrivals, find_path

TRIPS, WALKERS = 40, 6


def built(house, random, over_terrain, speed=2.5, **settings):
    boxes = list(house.boxes) + (
        [] if over_terrain else [np.array([(-YARD, -1, -YARD), (SIDE + YARD, 0, SIDE + YARD)])]
    )
    parts = {
        f"box{i}": {"collider": {"box": (high - low).tolist(), "offset": ((low + high) / 2).tolist()}}
        for i, (low, high) in enumerate(boxes)
    }
    x, y, z, yaw = random.uniform((-3, -20, -3, 0), (3, 20, 3, 360)).tolist()
    entities = {"house": {"transform": {"position": [x, y, z], "rotation": [0, yaw, 0]}, "children": parts}}
    if over_terrain:
        entities["land"] = {"transform": {"position": [0, y, 0]}, "terrain": {"size": [40, 40]}}
    for i in range(WALKERS):
        character = {"walk_speed": speed, "run_speed": 2 * speed, "ignore": "characters"}
        entities[f"a{i}"] = {"transform": {"position": [x, y + 50, z]}, "character": character, "agent": {"space": 0}}
    return Simulation.from_yaml(json.dumps({"entities": entities, "navigation": settings}))


def check_house(seed, speed=2.5, **settings):
    random = np.random.default_rng(seed)
    house = random_house(random)
    sim, flood = built(house, random, seed % 2, speed, **settings), Flood(house, radius=0.35)
    matrix, found, refused = sim["house"][Transform].matrix, [], 0
    for _ in range(TRIPS):
        (start, here), (goal, there) = (flood.random_place(random, [0, *house.floors]) for _ in range(2))
        ends = [matrix[:3] @ (*place, 1) for place in (start, goal)]
        path = find_path(sim, *ends)
        assert path.reached or here != there, f"no path from {start} to {goal}"
        refused += not path.reached
        found += [(abs(start[1] - goal[1]) + path.length / 100, *ends)] * path.reached
    trips, seen = sorted(found, key=lambda trip: -trip[0])[:WALKERS], arrivals(sim)
    for i, (_, start, goal) in enumerate(trips):
        sim[f"a{i}"][Transform].teleport(start)
        sim[f"a{i}"][Agent].go_to(goal, run=bool(i % 2))
    while len(seen) < len(trips) and sim.tick * speed < 9000:
        sim.step(30)
    assert sorted((name, reached) for name, *_, reached in seen) == [(f"a{i}", True) for i in range(len(trips))]
    for i, (_, _, goal) in enumerate(trips):
        np.testing.assert_allclose(sim[f"a{i}"][Transform].position, goal, atol=0.2)
    return len(found), refused


def test_every_path_is_walked_and_every_refusal_is_confirmed():
    found, refused = np.sum([check_house(seed) for seed in range(4)], axis=0)
    assert min(found, refused) > 10


def test_a_coarse_cell_loses_no_way_through_a_house():
    assert check_house(5, cell=4)[0] > 10


@pytest.mark.parametrize(("seed", "speed"), [(4, 1), (85, 0.7)])
def test_a_slow_walker_rounds_a_hairpin_at_the_head_of_the_stairs(seed, speed):
    check_house(seed, speed, cell=0.5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6, 30))
def test_more_houses(seed):
    check_house(seed, cell=(0.5, 0.5, 1)[seed % 3])
