"""Going back in time, with no window."""

import itertools
import random
import runpy
import shutil
from collections import Counter, deque
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import pytest

from engine import (
    Animator,
    Character,
    DataError,
    DataWarning,
    DivergedError,
    Phase,
    Replay,
    Rewind,
    RigidBody,
    Simulation,
    Transform,
)
from engine.app.offscreen import screenshot
from engine.editing import checkpoints
from engine.editing import rewind as rewinding
from engine.editing.checkpoints import Checkpoints
from tests.graphics import needs_gl
from tests.scene import mixed
from tests.support import DATA

COUNTER = """
input: {actions: {keep: f5, back: f9}}
entities:
  box: {}
wiring:
  - {on_press: jump, do: {set: box.transform.position, by: [1, 0, 0]}}
  - {on_press: keep, do: {save: quick}}
  - {on_press: back, do: {restore: quick}}
"""


@pytest.fixture(autouse=True)
def _a_checkpoint_whenever_one_is_allowed(monkeypatch):
    monkeypatch.setattr(rewinding, "SHARE", 1e9)
    monkeypatch.setattr(rewinding, "SEEKING_SHARE", 1e9)
    monkeypatch.setattr(rewinding, "MIN_INTERVAL", 30)


def play(sim, ticks, seed=0, only=None):
    """The hash of each tick, or of `only` those."""
    chance, hashes = random.Random(seed), {sim.tick: sim.state_hash()}
    for _ in range(ticks):
        if chance.random() < 0.1:
            sim.input.hold(move=(chance.uniform(-0.2, 0.2), 1), run=chance.random() < 0.7)
        if chance.random() < 0.05:
            sim.input.press("jump")
        sim.step()
        if only is None or sim.tick in only:
            hashes[sim.tick] = sim.state_hash()
    return hashes


@pytest.mark.parametrize(
    "scene", ["examples/door", "examples/sword_fight", pytest.param("main", marks=pytest.mark.slow)]
)
def test_rewinding_to_a_tick_gives_the_hash_that_it_had(scene):
    with Simulation.load(DATA / f"{scene}.scene.yaml") as sim, Rewind(sim) as rewind:
        hashes = play(sim, 170, only=(ticks := (169, 0, 1, 30, 31, 95, 60, 170, 133)))
        for tick in ticks:
            rewind.seek(tick)
            assert (sim.tick, sim.state_hash()) == (tick, hashes[tick])
        sim.input.release()
        sim.step(37)
        assert sim.state_hash() == hashes[170]


def test_why_tells_of_the_tick_that_was_gone_back_to():
    sim = Simulation.load(DATA / "examples/yard.scene.yaml")
    rewind = Rewind(sim)
    play(sim, 60)
    why = sim["hero"][Animator].why()
    sim.input.release()
    sim.step(40)
    assert sim["hero"][Animator].why() != why
    rewind.seek(60)
    assert sim["hero"][Animator].why() == why


def test_a_changed_value_runs_the_same_input_forward_until_the_player_takes_over():
    def walked(change_at):
        sim = Simulation.load(DATA / "examples/yard.scene.yaml")
        rewind = Rewind(sim)
        sim.input.hold(move=(0, 1))
        sim.step(change_at)
        return sim, rewind

    straight, _ = walked(40)
    straight["hero"][Character].walk_speed = 3
    straight.step(60)
    sim, rewind = walked(100)
    sim.input.release()
    rewind.seek(40)
    sim["hero"][Character].walk_speed = 3
    rewind.seek(100)
    assert sim.state_hash() == straight.state_hash()
    rewind.seek(39)
    assert sim["hero"][Character].walk_speed == 1.5
    rewind.seek(50)
    sim.step(10)
    assert sim.input.vector("move") == (0, 1) and sim["hero"][Character].walk_speed == 3
    rewind.take_over()
    sim.step()
    assert sim.input.vector("move") == (0, 0) and rewind.last == 61


def test_an_edited_file_counts_from_the_tick_at_which_it_was_reloaded(tmp_path):
    (path := tmp_path / "a.scene.yaml").write_text(COUNTER)
    sim = Simulation.load(path)
    rewind = Rewind(sim)
    for _ in range(4):
        sim.input.press("jump")
        sim.step(20)
    rewind.seek(40)
    path.write_text(COUNTER.replace("[1, 0, 0]", "[10, 0, 0]"))
    sim.reload()
    rewind.seek(80)
    assert sim["box"][Transform].position[0] == 22


def test_memory_is_bounded_and_the_reach_is_kept():
    sim = Simulation.from_yaml(COUNTER)
    rewind = Rewind(sim, seconds=5, max_bytes=40_000)
    hashes = play(sim, 900, only=[600])
    assert 300 <= rewind.last - rewind.first < 600 and rewind.size <= 40_000 and len(rewind._keyframes) < 10
    with pytest.raises(ValueError, match="not among those kept"):
        rewind.seek(rewind.first - 1)
    rewind.seek(600)
    assert sim.state_hash() == hashes[600]


def test_checkpoints_take_their_share_of_the_time_however_slow_they_are(monkeypatch):
    sim, now, captures = Simulation.from_yaml(COUNTER), [0.0], itertools.count()
    take = Checkpoints.take

    def slowly(self):
        now[0] += 20
        next(captures)
        return take(self)

    monkeypatch.undo()
    monkeypatch.setattr(rewinding, "perf_counter", lambda: now[0])
    monkeypatch.setattr(Checkpoints, "take", slowly)
    sim.world.add_system(Phase.LOGIC, lambda _: now.__setitem__(0, now[0] + 1))
    Rewind(sim)
    sim.step(3000)
    assert next(captures) > 4 and now[0] < 3000 * 1.08


def test_seeking_writes_no_save_and_restoring_one_starts_afresh():
    sim = Simulation.from_yaml(COUNTER)
    rewind = Rewind(sim)
    for action in ("keep", "jump", "keep"):
        sim.input.press(action)
        sim.step(5)
    rewind.seek(3)
    rewind.seek(9)
    rewind.take_over()
    sim.input.press("back")
    sim.step(3)
    assert (sim["box"][Transform].position[0], rewind.first, rewind.last) == (1, 11, 13)


class Dice:
    """Its state is where no image reaches."""

    def __init__(self, world):
        self.restore({"last": 0})

    def saved(self):
        return {"last": self.last}

    def restore(self, saved):
        self.last, self.rolls = saved["last"], itertools.count(saved["last"] + 1)


@dataclass(slots=True)
class Bag:
    held: object = None


def test_all_that_a_games_own_code_keeps_goes_back():
    def plugin(registry):
        calls, chances = 0, (random.Random(1), np.random.default_rng(1), np.random.RandomState(1))
        grid, recent, tally, things = np.zeros((300, 300)).T[1:], deque(maxlen=3), Counter(), np.array([[], None], "O")
        bag = Bag(set())

        def system(world):
            nonlocal calls
            calls, dice = calls + 1, world.resource(Dice)
            dice.last = next(dice.rolls)
            grid[calls * 2, calls] = sum(chance.random() for chance in chances)
            recent.append(calls), tally.update([calls % 7]), things[0].append(calls)
            bag.held, things[1] = bag.held ^ {calls % 5}, (things[1] or 0) + calls
            world.carried["all"] = [calls, grid.sum(), list(recent), list(tally.items()), str(things), bag.held]

        registry.system(Phase.LOGIC, system)

    with Simulation.from_yaml(COUNTER, plugins=[plugin]) as sim, Rewind(sim) as rewind:
        hashes = play(sim, 100)
        for tick in (35, 5, 99, 64):
            rewind.seek(tick)
            assert sim.state_hash() == hashes[tick]


def test_what_cannot_go_back_is_warned_of():
    with Simulation.from_yaml(COUNTER) as sim, Rewind(sim):
        sim["box"].add(Bag(number for number in range(9)))
        with pytest.warns(DataWarning, match="the generator in a Bag cannot be rewound"):
            sim.step(40)


@pytest.mark.parametrize("edit", ["", "plugins: []\n"], ids=["patched", "rebuilt"])
def test_ticks_before_an_edit_are_as_they_were_and_run_on_with_it(tmp_path, edit):
    (path := tmp_path / "a.scene.yaml").write_text(COUNTER)
    with Simulation.load(path) as sim, Rewind(sim) as rewind:
        hashes = {}
        for turn in range(4):
            if turn == 3:
                path.write_text(edit + COUNTER.replace("[1, 0, 0]", "[10, 0, 0]"))
                sim.reload()
            sim.input.press("jump")
            sim.step(20)
            hashes[sim.tick] = sim.state_hash()
        for tick in (40, 80, 20):
            rewind.seek(tick)
            assert sim.state_hash() == hashes[tick] and not sim.edited_files()
        sim.step(60)
        assert sim["box"][Transform].position[0] == 31


def test_ticks_before_an_edit_of_a_plugin_keep_their_code_until_they_run_on(tmp_path):
    code = """from engine import Phase
def plugin(registry):
    registry.system(Phase.LOGIC, lambda world: world.carried.update(sum=world.carried.get("sum", 0) + 1))
"""
    (tmp_path / "rewound_adder.py").write_text(code)
    (tmp_path / "a.scene.yaml").write_text("plugins: [rewound_adder]")
    with Simulation.load(tmp_path / "a.scene.yaml") as sim, Rewind(sim) as rewind:
        sim.step(20)
        (tmp_path / "rewound_adder.py").write_text(code.replace("+ 1", "+ 100"))
        sim.reload()
        sim.step(20)
        for tick, total in (10, 10), (30, 1020), (15, 15):
            rewind.seek(tick)
            assert sim.world.carried["sum"] == total
        sim.step(10)
        assert sim.world.carried["sum"] == 1015


def test_a_change_of_scene_can_be_gone_back_through(tmp_path):
    (tmp_path / "b.scene.yaml").write_text(PILE)
    (tmp_path / "a.scene.yaml").write_text(PILE + "wiring: [{on: start, after: 0.8, do: {scene: b.scene.yaml}}]")
    with Simulation.load(tmp_path / "a.scene.yaml") as sim, Rewind(sim) as rewind:
        hashes = play(sim, 100)
        for tick in (40, 90, 10):
            rewind.seek(tick)
            assert sim.state_hash() == hashes[tick]
        sim.step(90)
        assert sim.state_hash() == hashes[100] and sim.scene.path.name == "b.scene.yaml"


def test_a_seek_that_runs_out_of_time_goes_on_from_there():
    with Simulation.from_yaml(COUNTER) as sim, Rewind(sim) as rewind:
        hashes, ticks = play(sim, 70), []
        while sim.tick != 33:
            rewind.seek(33, within=0)
            ticks.append(sim.tick)
        assert ticks == [31, 32, 33] and sim.state_hash() == hashes[33]


def test_a_stretch_is_written_as_a_replay_with_a_test_that_plays_it(tmp_path, monkeypatch):
    (tmp_path / "a.scene.yaml").write_text(COUNTER)
    sim = Simulation.load(tmp_path / "a.scene.yaml")
    rewind = Rewind(sim)
    hashes = play(sim, 200)
    files = rewind.write_replay(tmp_path / "tests" / "fall.replay.yaml", 45, 190)
    assert [file.name for file in files] == ["fall.replay.yaml", "fall.save.json", "test_fall.py"]
    assert sim.state_hash() == hashes[200] and hashes[190] in files[0].read_text()
    with pytest.raises(DataError, match="there already"):
        rewind.write_replay(files[0])
    moved = shutil.copytree(tmp_path, tmp_path.with_name("moved"))
    test = runpy.run_path(moved / "tests" / "test_fall.py")["test_it_plays_as_it_was_recorded"]
    test(tmp_path, monkeypatch)
    (moved / "a.scene.yaml").write_text(COUNTER.replace("[1, 0, 0]", "[2, 0, 0]"))
    with pytest.raises(DivergedError, match="tick 105"):
        test(tmp_path, monkeypatch)


PILE = "entities:\n  land: {terrain: {}}\n" + "".join(
    f"  box{at}: {{transform: {{position: [{0.3 * at}, {1 + 1.2 * at}, 0], rotation: [{20 * at}, 10, 0]}}, "
    "shape: {box: 1}, collider: {}, rigid_body: {}}\n"
    for at in range(6)
)


def test_tumbling_bodies_are_rewound_exactly_long_after_their_first_contacts(tmp_path, monkeypatch):
    (tmp_path / "pile.scene.yaml").write_text(PILE)
    with Simulation.load(tmp_path / "pile.scene.yaml") as sim, Rewind(sim, seconds=0.5) as rewind:
        hashes = play(sim, 170)
        assert rewind.first == 120 and not sim["box5"][RigidBody].sleeping
        for tick in (149, 165, 121, 170):
            rewind.seek(tick)
            assert sim.state_hash() == hashes[tick]
        files = rewind.write_replay(tmp_path / "a.replay.yaml", first=125)
        assert sim.state_hash() == hashes[170]
        runpy.run_path(files[2])["test_it_plays_as_it_was_recorded"](tmp_path, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [5, 6, 7])
@pytest.mark.filterwarnings("ignore::engine.DataWarning")
def test_a_mixed_scene_goes_on_from_every_checkpoint_as_if_it_had_never_stopped(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(rewinding, "MIN_INTERVAL", 7)
    (path := shutil.copytree(DATA, tmp_path / "data") / "mixed.scene.yaml").write_text(mixed.mixed_scene(seed))
    with mixed.load(path) as sim, Rewind(sim) as rewind:
        hashes = {}
        for _ in range(15):
            mixed.play(sim, 7)
            hashes[sim.tick] = sim.state_hash()
        for tick in random.Random(seed).sample(sorted(hashes), len(hashes)):
            rewind.seek(tick - 7, within=60)
            rewind._run_to(tick, keeps=False)  # by ticks, and not from the checkpoint that is there
            assert sim.state_hash() == hashes[tick], tick
        rewind.seek(14)
        sim.step(91)
        assert sim.state_hash() == hashes[105]
        Replay.load(rewind.write_replay(tmp_path / "a.replay.yaml", 60, 80)[0]).play(plugins=[mixed.plugin]).close()


def test_what_is_left_out_of_checkpoints_is_named_rightly():
    for name in (*checkpoints.OUTSIDE, *checkpoints.UNCHANGING):
        module, _, member = name.rpartition(".")
        assert hasattr(import_module(module), member) if member[0].isupper() else find_spec(name)


def test_the_earliest_tick_on_offer_can_be_gone_to():
    with Simulation.from_yaml(COUNTER) as sim, Rewind(sim, seconds=0.75) as rewind:
        hashes = play(sim, 110)
        rewind.seek(first := rewind.first)
        assert 0 < first <= 65 and sim.state_hash() == hashes[first]


@needs_gl
def test_the_picture_of_a_tick_is_as_it_was_although_the_renderer_has_seen_another_future():
    def plugin(registry):
        def spawn(world):
            if world.tick == 40:
                world.spawn(
                    position=[0, 0, -3], shape={"box": 1}, material={"color": world.carried["color"], "unlit": True}
                )

        registry.system(Phase.LOGIC, spawn)

    with Simulation.from_yaml("entities: {eye: {camera: {}}}", plugins=[plugin]) as sim, Rewind(sim) as rewind:
        sim.world.carried["color"] = "#ff0000"
        sim.step(50)
        red, green, _ = screenshot(sim, (9, 9))[4, 4].tolist()
        assert red > 200 > green
        rewind.seek(35)
        sim.world.carried["color"] = "#00ff00"
        rewind.seek(50)
        red, green, _ = screenshot(sim, (9, 9))[4, 4].tolist()
        assert green > 200 > red
