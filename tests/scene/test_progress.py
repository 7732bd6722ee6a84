"""Ways in which a player's progress could be lost, or paid out twice."""

import enum
import shutil
import threading
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest

from engine import Config, DataError, Light, Simulation, Sounds, Transform, UserSettings
from engine.core.arrays import record
from engine.ecs.rows import Column, RowHandle, Rows
from tests.support import DATA


class Power(enum.Flag):
    SWIM = 1
    FLY = 2


class Cell(NamedTuple):
    x: int
    z: int


@dataclass
class Box:
    content: Any = None


class Tanks(Rows):
    def __init__(self, world):
        super().__init__(record(alive=bool, fuel="f8"))


class Tank(RowHandle):
    """As a plugin of the first release would write it."""

    fuel = Column[float]()

    def __init__(self, entity, config):
        rows = entity.world.resource(Tanks)
        super().__init__(rows, rows.add(fuel=1.0))


class Triggers:
    """It has the name of one of the engine's."""

    def __init__(self, world):
        self.pulled = 0

    def saved(self):
        return {"pulled": self.pulled}

    def restore(self, saved):
        self.pulled = saved["pulled"]


def plugin(registry):
    registry.component("box", Config, lambda *_: Box())
    registry.component("tank", Config, Tank)


def holding():
    return Simulation.from_yaml("entities: {a: {box: {}, tank: {}, trigger: {sphere: 1}}}", plugins=[plugin])


VALUES = [
    *(1, 1.0, True, "1", b"1", (1,), [1], {1}, frozenset({1}), deque([1], 3), {1: 1}, {"1": 1}, {"$tuple": [1]}),
    *(0.0, -0.0, float("inf"), 2**70, np.float32(1), np.int16(1), np.ones(1), np.ones((1, 1)), np.ones(99, "u1")),
    *([[1], [2]], [[1, 2], []], Counter("aab"), OrderedDict(a=2, b=1), defaultdict(list, a=[1]), Path("a/b")),
    *(Power.SWIM, Power.SWIM | Power.FLY, Power(0), Cell(1, 2), (1, 2), Box(Box(1)), Box(Box(2))),
]


def test_each_value_has_a_hash_of_its_own_and_comes_back_with_its_type():
    sim, hashes = holding(), set()
    for value in VALUES:
        sim["a"][Box].content = value
        hashes.add(sim.state_hash())
        sim.restore(sim.save())
        assert repr(sim["a"][Box].content) == repr(value)
        assert type(sim["a"][Box].content) is type(value)
        assert sim.state_hash() in hashes
    assert len(hashes) == len(VALUES)


def test_a_value_that_no_save_can_hold_is_named_and_the_last_save_is_kept():
    sim = holding()
    before = sim.save().read_bytes()
    sim["a"][Box].content = {"door": threading.Lock()}
    with pytest.raises(DataError, match="`content` of the Box of `a` cannot be saved"):
        sim.save()
    sim.restore()
    assert sim.save().read_bytes() == before


def test_rows_and_resources_of_a_game_are_kept_apart_from_the_engines():
    sim = holding()
    first = sim.state_hash()
    sim["a"][Tank].fuel = 0.25
    assert sim.state_hash() != first
    sim.world.resource(Triggers).pulled = 3
    sim.step()
    sim.restore(sim.save())
    assert (sim["a"][Tank].fuel, sim.world.resource(Triggers).pulled) == (0.25, 3)


def test_a_number_as_a_name_or_a_key_spoils_no_file():
    sim = holding()
    sim.world.spawn(name=5, light={})
    sim.restore(sim.save())
    assert Light in sim["5"]
    settings = UserSettings("game")
    settings["music"] = 0.1
    settings.save()
    with pytest.raises(TypeError, match="text"):
        settings[3] = "best"
    settings.save()
    assert UserSettings("game")["music"] == 0.1


CHEST = "  - {on: trigger_entered, from: chest, once: true, do: {set: gold.light.intensity, by: 100}}\n"
CAVE = "  - {on: trigger_entered, from: cave, once: true, do: {set: gold.light.intensity, by: 1}}\n"
HOARD = """
entities:
  land: {terrain: {size: [50, 50]}}
  hero: {character: {}}
  fire: {particles: {rate: 5}}
  gold: {light: {intensity: 0}}
  chest: {transform: {position: [10, 0, 0]}, trigger: {sphere: 1}}
  cave: {transform: {position: [-10, 0, 0]}, trigger: {sphere: 1}}
wiring:
"""


def visit(sim, *places):
    for x in places:
        sim["hero"][Transform].teleport((x, 0, 0))
        sim.step(3)
    return sim["gold"][Light].intensity


@pytest.mark.parametrize("by", ["restore", "reload"])
@pytest.mark.parametrize(
    ("patched", "gold"),
    [(CAVE + CHEST, 101), (CHEST + CAVE, 101), (CAVE + CHEST.replace("100", "200"), 101), (CAVE, 101)],
    ids=["one above", "one below", "a new reward", "replaced"],
)
def test_a_wire_that_has_fired_once_stays_spent_through_a_patch(write, by, patched, gold):
    sim = Simulation.load(write("main.yaml", HOARD + CHEST))
    assert visit(sim, 10, 0) == 100
    sim.save()
    write("main.yaml", HOARD + patched + "\n")
    getattr(sim, by)()
    assert visit(sim, 10, -10, 10, -10) == gold


@pytest.mark.parametrize("by", ["restore", "reload"])
def test_whoever_is_inside_a_trigger_does_not_enter_it_again(write, by):
    sim = Simulation.load(write("main.yaml", HOARD + CHEST.replace("once: true, ", "")))
    assert visit(sim, 10) == 100
    sim.save()
    write("main.yaml", (HOARD + CHEST.replace("once: true, ", "")).replace("[50, 50]", "[60, 60.0]"))
    getattr(sim, by)()
    assert visit(sim, 10) == 100


def test_a_game_that_has_moved_keeps_its_music(write, tmp_path):
    write("here/main.yaml", "entities: {}")
    music = shutil.copy(DATA / "sounds/wind.wav", tmp_path / "here")
    sim = Simulation.load(tmp_path / "here/main.yaml")
    sim.world.resource(Sounds).play_music(music)
    sim.step(5)
    assert str(tmp_path) not in sim.save(tmp_path / "save.json").read_text(encoding="utf-8")
    sim = Simulation.load((tmp_path / "here").rename(tmp_path / "there") / "main.yaml")
    sim.restore(tmp_path / "save.json")
    sim.step()
    assert [heard.voice.path for heard in sim.world.resource(Sounds).mix()] == [tmp_path / "there/wind.wav"]
