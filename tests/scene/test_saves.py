import json
import random
import subprocess
import sys
import warnings
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import pytest

from engine import (
    Air,
    Character,
    Cloth,
    Config,
    DataError,
    DataWarning,
    Emitter,
    Entity,
    Face,
    Light,
    Phase,
    Ragdoll,
    Replay,
    RigidBody,
    Simulation,
    SoftBody,
    Tags,
    Transform,
    UserSettings,
)
from tests.scene.snapshots import assert_alike
from tests.support import DATA, ROOT

FIXTURES = ROOT / "tests/scene/version1"


class Mood(Enum):
    CALM = 1
    CROSS = 2


@dataclass
class Item:
    weight: float


@dataclass
class Pack:
    size: int = 3
    mood: Mood = Mood.CALM
    items: list = field(default_factory=list)
    seen: dict = field(default_factory=dict)
    friend: Entity | None = None
    trail: np.ndarray = field(default_factory=lambda: np.zeros((50, 3), np.float32))


@dataclass(frozen=True)
class Burning:
    since: int


class Score:
    def __init__(self, world):
        self.points = 0

    def saved(self):
        return {"points": self.points}

    state = saved

    def restore(self, saved):
        self.points = saved.get("points", 0)


def count_presses(world):
    if world.input.pressed("jump"):
        world.resource(Score).points += 1


def plugin(registry):
    registry.component("pack", Config, lambda *_: Pack())
    registry.system(Phase.LOGIC, count_presses)


BUSY = """
prefabs:
  spark:
    particles: {rate: 40, life: 1, gravity: 3}
    children: {glow: {light: {}}}
    wiring: {on: start, after: 0.3, do: {delete: self}}
  walker: {character: {}, pack: {}, tags: walker}
entities:
  land: {terrain: {size: [100, 100]}}
  hero: {character: {}, player: {}, pack: {}, tags: [a, b]}
  camera: {camera: {}, follow: {target: hero}}
  cart: {children: {load: {}, wheel: {}}, particles: {rate: 30, prewarm: 1}}
  lamp: {light: {}, fog_volume: {sphere: 2, noise: 1}}
  pond: {water: {size: [4, 4]}}
wiring:
  - {on: start, do: {tween: lamp.transform.position, by: [0, 5, 0], seconds: 0.7, repeat: back_and_forth, then: turn}}
  - {on: start, do: {emit: beat}}
  - {on: beat, after: 0.1, do: [{emit: beat}, {spawn: spark, at: hero}]}
  - {on: turn, every: 2, once: true, do: {spawn: walker, position: [5, 0, 5]}}
"""


def assert_resumes(make, sim, ticks=40):
    """A new simulation that opens the save keeps in step with the one that never stopped."""
    sim.save("slot")
    other = make()
    other.restore("slot")
    if any(sim.world.query(kind) for kind in (RigidBody, SoftBody, Cloth, Ragdoll)):  # two restores go on alike
        assert_alike(sim, other)
        sim.restore("slot")
    for simulation in (sim, other):
        simulation.input.hold(move=(1, 0.5), jump=True)
    for _ in range(ticks):
        assert_alike(sim, other)
        sim.step()
        other.step()
    assert other.events.counts == sim.events.counts
    return other


def busy():
    return Simulation.from_yaml(BUSY, seed=4, plugins=[plugin])


def stirred():
    sim = busy()
    sim.input.hold(move=(0, 1), look=(0.3, 0), jump=False)
    sim.step(20)
    world = sim.world
    walkers = [world.spawn("walker", position=[n, 0, 3], parent=None) for n in range(4)]
    for walker in walkers:
        walker[Character].move((1, 0))
    sim["cart/load"][Transform].attach(walkers[3][Transform])
    for entity in (walkers[0], walkers[2], sim["cart"]):
        world.delete(entity)
    sim.step(3)
    world.spawn("walker", "cart", pack={}, light={"range": 3}).add(Burning(23))
    marker = world.create()
    marker.add(Transform(marker)).position = (1, 2, 3)
    pack = sim["hero"][Pack]
    pack.mood, pack.friend, pack.items, pack.trail[7] = Mood.CROSS, walkers[1], [Item(0.1), walkers[0]], 1 / 3
    pack.seen = {(1, 2): {"x"}, "$entity": float("inf")}
    sim["hero"][Tags].discard("a")
    sim["lamp"].remove(Light)
    world.resource(Air).set(density=0.02)
    world.carried["level"] = 2
    sim.input.hold(jump=True)
    sim.step(12)
    world.delete(sim["pond"])
    sim.input.release()
    return sim


@pytest.mark.parametrize("more", [0, 9, 31, 66])
def test_saving_and_restoring_is_the_same_as_not_stopping(more):
    sim = stirred()
    sim.step(more)
    other = assert_resumes(busy, sim)
    assert_resumes(busy, other, ticks=10)  # a restored game saves as well as the first


def test_values_come_back_as_they_were():
    stirred().save()
    sim = busy()
    sim.restore()
    pack = sim["hero"][Pack]
    assert (pack.mood, pack.items[0], pack.friend) == (Mood.CROSS, Item(0.1), sim.world.tagged("walker")[0])
    assert not pack.items[1].alive
    assert pack.seen == {(1, 2): {"x"}, "$entity": float("inf")}
    assert (pack.trail.dtype, pack.trail[7, 0]) == (np.float32, np.float32(1 / 3))
    assert sim["cart"][Burning] == Burning(23)
    assert Emitter not in sim["cart"]
    assert "cart/wheel" not in sim
    assert "cart/load" in sim


@pytest.mark.parametrize("path", sorted(DATA.glob("examples/*.scene.yaml")), ids=lambda path: path.name)
def test_every_example_resumes(path):
    sim = Simulation.load(path)
    sim.input.hold(move=(0, 1))
    sim.step(45)
    sim.input.release()
    assert_resumes(lambda: Simulation.load(path), sim, ticks=6)


def test_an_animated_character_resumes_in_the_middle_of_a_fade():
    scene = """
prefabs:
  actor:
    model: models/hero.glb
    character: {}
    face: {blink: 0.2}
    children: {torch: {socket: {entity: parent, joint: right_hand}}}
    animator:
      graph:
        parameters: {speed: 0}
        root:
          states: {a: idle, b: walk}
          start: a
          transitions: [{from: a, to: b, when: speed > 0.1, fade: 1, mode: inertial}]
        ik: [{feet: auto}]
entities:
  land: {terrain: {heightmap: terrain/fell.png, size: [256, 256], height: 48}}
  hero: {prefab: actor, transform: {position: [0, ground, 0]}, player: {}}
"""
    sim = Simulation.from_yaml(scene, folder=DATA)
    first, second = (sim.world.spawn("actor", position=[x, "ground", 0]) for x in (2, 4))
    second[Character].move((0, 1))
    sim.world.delete(first)
    sim["hero"][Face].say("a long sentence, still under way")
    sim.input.hold(move=(0, 1))
    sim.step(20)
    assert_resumes(lambda: Simulation.from_yaml(scene, folder=DATA), sim)


def test_an_edit_to_the_scene_shows_wherever_play_changed_nothing(write):
    scene = write("a.scene.yaml", "entities: {a: {light: {range: 1}}, b: {light: {}}, c: {}, d: {}}")
    sim = Simulation.load(scene)
    sim["a"][Light].intensity = sim["b"][Light].intensity = 7
    sim["a"][Transform].position = sim["c"][Transform].position = (1, 2, 3)
    sim.world.delete(sim["d"])
    sim.step()
    sim.save()
    write("a.scene.yaml", "entities: {new: {light: {}}, d: {}, b: {}, a: {light: {range: 5}, transform: {scale: 2}}}")
    sim.restore()
    assert list(sim.world.names) == ["new", "b", "a"]
    assert (sim["a"][Light].intensity, sim["a"][Light].range, sim["new"][Light].intensity) == (7, 5, 4)
    assert [*sim["a"][Transform].position, *sim["a"][Transform].scale] == [1, 2, 3, 2, 2, 2]


def test_unknown_fields_are_passed_over_and_misfits_warned_of():
    sim = Simulation.from_yaml("entities: {a: {light: {}}}")
    path = sim.save()
    light, transform = {"range": 2, "flicker": 1, "transform": 999}, {"position": [1, 2]}
    entities = {"a": {"light": light, "transform": transform, "wings": {"span": 2}}}
    path.write_text(json.dumps({"version": 1, "scene": None, "tick": 5, "weather": "rain", "entities": entities}))
    with pytest.warns(DataWarning, match="`transform` of `a` no longer fits"):
        sim.restore()
    assert (sim.tick, sim["a"][Light].range, sim["a"][Light].record.transform) == (5, 2, 0)


def test_wiring_saves_and_restores_across_scenes(write, user_data):
    write("b.scene.yaml", "entities: {cave: {}}\nwiring: {on: start, do: {save: cave}}")
    scene = write("a.scene.yaml", "game: My Game\nwiring: {on_press: jump, do: {restore: cave}}")
    sim = Simulation.load(scene)
    sim.input.press("jump")
    with pytest.warns(DataWarning, match="no such file"):
        sim.step(2)
    assert sim.events.counts["restore_failed"] == 1
    sim.change_scene("b.scene.yaml")
    sim.step()
    assert sim.world.has_save("cave")
    assert (user_data / "My Game/saves/cave.save.json").exists()
    sim = Simulation.load(scene)
    sim.input.press("jump")
    sim.step()
    assert (list(sim.world.names), sim.tick) == (["cave"], 3)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"tick": 0', '"tick": 8'), "checksum"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer Fellwalk"),
    ],
)
def test_a_damaged_or_newer_save_is_refused_and_left_alone(spoil, words):
    sim = Simulation.from_yaml("entities: {a: {}}")
    path, world = sim.save(), sim.world
    path.write_text(spoiled := spoil(path.read_text()))
    for attempt in (sim.restore, sim.save):
        with pytest.raises(DataError, match=words):
            attempt()
    assert path.read_text() == spoiled
    assert sim.world is world


@pytest.mark.parametrize("slot", ["../x", "a/b", "", "x" * 101])
def test_a_slot_stays_in_its_folder(slot):
    with pytest.raises(DataError, match="name of a save"):
        Simulation.from_yaml("entities:").save(slot)


def places(value):
    for key, item in list(value.items() if isinstance(value, dict) else enumerate(value[:4])):
        yield value, key
        if isinstance(item, dict | list):
            yield from places(item)


def test_mutated_saves_open_or_are_refused():
    path, dice = stirred().save(), random.Random(1)
    text, sim = path.read_text(), busy()
    opened = 0
    for _ in range(30):
        data = json.loads(text)
        del data["checksum"]
        for holder, key in dice.sample(list(places(data)), 6):
            holder[key] = dice.choice([None, -1, 10**9, "x", [], {}, [[1]], float("nan"), {"$entity": "hero"}])
        path.write_text(json.dumps(data))
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            try:
                sim.restore()
            except DataError:
                continue
            sim.step(2)
            opened += 1
    assert 0 < opened < 30


KILLED = """
import os, sys
from engine import Simulation
sim = Simulation.from_yaml("entities: {a: {}}")
sim.world.carried["coins"] = 2
def die(descriptor):
    os.ftruncate(descriptor, 20)
    os._exit(9)
os.fsync = die
sim.save()
"""


def test_a_process_that_dies_while_saving_leaves_the_last_save_whole():
    sim = Simulation.from_yaml("entities: {a: {}}", folder=ROOT)
    sim.world.carried["coins"] = 1
    sim.save()
    assert subprocess.run([sys.executable, "-c", KILLED], cwd=ROOT, check=False).returncode == 9
    assert len(list(sim.save("other").parent.glob(".quick*"))) == 1
    sim.restore()
    assert sim.world.carried == {"coins": 1}


def test_settings_keep_choices_and_keys_that_they_do_not_know():
    settings = UserSettings("game", volume=1.0, invert=False)
    settings.update(volume=0.5, later=[1])
    settings.save()
    assert dict(UserSettings("game", invert=True)) == {"volume": 0.5, "invert": True, "later": [1]}
    settings.path.write_text("{")
    for attempt in (settings.save, lambda: UserSettings("game")):
        with pytest.raises(DataError, match="damaged"):
            attempt()
    assert settings.path.read_text() == "{"


def test_files_of_format_version_1_still_open(monkeypatch):
    monkeypatch.setenv("FELLWALK_USER_DATA", str(FIXTURES))
    played = Replay.load(FIXTURES / "yard.replay.yaml").play()
    restored = Simulation.load(FIXTURES / "yard.scene.yaml")
    restored.restore("first")
    for sim in (played, restored):
        sim.step(30)
        assert sim.tick == 90
        assert "crate" not in sim
        assert sim["gem/glow"][Light].range == 3
        assert sim["gate"][Transform].position[1] == pytest.approx(3)
        assert sim["hero"][Transform].position[2] > 1
    assert dict(UserSettings("yard")) == {"volume": 0.5, "name": "Åsa"}
