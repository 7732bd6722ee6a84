"""A reload touches only what an edit reaches."""

from dataclasses import dataclass

import pytest

from engine import Config, DataError, Light, Name, Number, Simulation, Transform
from tests.scene.snapshots import assert_alike

SCENE = """
prefabs:
  post: {counted: {size: 1}, light: {range: 2}}
entities:
  first: {counted: {size: 5}, light: {range: 3}}
  second: {counted: {size: 6}}
  watcher: {counted: {like: second}}
  posts: {copies: {prefab: post, grid: [3, 1]}}
"""


class CountedConfig(Config):
    size: Number = 0.0
    like: Name | None = None


@dataclass
class Counted:
    size: float
    visits: int = 0


@pytest.fixture
def built():
    return []


@pytest.fixture
def load(write, built):
    def build(entity, config):
        built.append(entity.name)
        if config.size == 13:
            raise DataError("unlucky", config.where("size"))
        return Counted(entity.find(config.like)[Counted].size if config.like else config.size)

    path = write("main.yaml", SCENE)
    return lambda: Simulation.load(path, plugins=[lambda registry: registry.component("counted", CountedConfig, build)])


@pytest.fixture
def sim(load, built):
    sim = load()
    for _, counted in sim.world.query(Counted):
        counted.visits = 9
    sim.step(3)
    built.clear()
    return sim


@pytest.mark.parametrize(
    ("old", "new", "rebuilt"),
    [
        ("range: 3", "range: 3.5", []),
        ("range: 2", "range: 2.5", []),
        ("entities:", "# a comment\nentities:", []),
        ("size: 5", "size: 5.5", ["first"]),
        ("size: 6", "size: 6.5", ["second", "watcher"]),
        ("size: 1", "size: 1.5", ["posts/0", "posts/1", "posts/2"]),
        ("  second:", "  added: {counted: {}}\n  second:", ["added"]),
        ("  first: {counted: {size: 5}, light: {range: 3}}\n", "", []),
    ],
)
def test_only_what_an_edit_reaches_is_built_again(sim, load, built, write, old, new, rebuilt):
    world = sim.world
    write("main.yaml", SCENE.replace(old, new))
    sim.reload()
    assert (sim.world, built) == (world, rebuilt)
    fresh = load()
    for entity, counted in fresh.world.query(Counted):
        counted.visits = 0 if entity.name == "added" else 9
    fresh.step(3)
    assert_alike(sim, fresh)


def test_handles_last_through_a_patch(sim, write):
    light, place = sim["first"][Light], sim["first"][Transform]
    write("main.yaml", SCENE.replace("range: 3", "range: 4.5").replace("size: 5", "size: 7"))
    sim.reload()
    assert (light.range, place.position.tolist()) == (4.5, [0, 0, 0])


def test_a_patch_that_fails_half_way_changes_nothing(sim, write):
    before = sim.state_hash()
    edited = SCENE.replace("range: 2", "range: 8").replace("size: 5", "size: 2").replace("size: 6", "size: 13")
    write("main.yaml", edited.replace("  posts:", "  added: {light: {}}\n  posts:"))
    with pytest.raises(DataError, match="unlucky"):
        sim.reload()
    assert sim.state_hash() == before
