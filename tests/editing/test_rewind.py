"""Going back in time, with no window."""

import itertools
import random
import runpy
import shutil
from dataclasses import dataclass

import pytest

from engine import Animator, Character, DataError, DivergedError, Phase, Replay, Rewind, Simulation, Transform
from engine.editing import rewind as rewinding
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
def _a_snapshot_whenever_one_is_allowed(monkeypatch):
    monkeypatch.setattr(rewinding, "SHARE", 1e9)


def play(sim, ticks, seed=0):
    """The hash of each tick."""
    chance, hashes = random.Random(seed), {sim.tick: sim.state_hash()}
    for _ in range(ticks):
        if chance.random() < 0.1:
            sim.input.hold(move=(chance.uniform(-0.2, 0.2), 1), run=chance.random() < 0.7)
        if chance.random() < 0.05:
            sim.input.press("jump")
        sim.step()
        hashes[sim.tick] = sim.state_hash()
    return hashes


@pytest.mark.parametrize(
    "scene", ["examples/door", "examples/sword_fight", pytest.param("main", marks=pytest.mark.slow)]
)
def test_rewinding_to_a_tick_gives_the_hash_that_it_had(scene):
    with Simulation.load(DATA / f"{scene}.scene.yaml") as sim, Rewind(sim) as rewind:
        hashes = play(sim, 170)
        for tick in (169, 0, 1, 30, 31, 95, 60, 170, 133):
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
    rewind = Rewind(sim, seconds=5, max_bytes=2000)
    hashes = play(sim, 900)
    assert 300 <= rewind.last - rewind.first < 600 and rewind.size <= 2000
    with pytest.raises(ValueError, match="not among those kept"):
        rewind.seek(rewind.first - 1)
    rewind.seek(600)
    assert sim.state_hash() == hashes[600]


def test_snapshots_take_their_share_of_the_time_however_slow_they_are(monkeypatch):
    sim, now, captures = Simulation.from_yaml(COUNTER), [0.0], itertools.count()
    capture = sim.capture

    def slowly():
        now[0] += 20
        next(captures)
        return capture()

    monkeypatch.undo()
    monkeypatch.setattr(rewinding, "perf_counter", lambda: now[0])
    monkeypatch.setattr(sim, "capture", slowly)
    sim.world.add_system(Phase.LOGIC, lambda _: now.__setitem__(0, now[0] + 1))
    Rewind(sim)
    sim.step(3000)
    assert next(captures) > 1 and now[0] < 3000 * 1.05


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


def test_a_world_that_can_no_longer_be_saved_ends_the_rewind_and_not_the_game():
    @dataclass
    class Bag:
        held: object = None

    sim = Simulation.from_yaml(COUNTER)
    rewind = Rewind(sim)
    sim["box"].add(Bag(iter(())))
    sim.step(100)
    assert "cannot be saved" in str(rewind.problem) and not sim.observers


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


def test_tumbling_bodies_are_rewound_exactly_although_no_snapshot_holds_their_contacts(tmp_path):
    (tmp_path / "pile.scene.yaml").write_text(PILE)
    with Simulation.load(tmp_path / "pile.scene.yaml") as sim, Rewind(sim, seconds=1) as rewind:
        hashes = play(sim, 150)
        rewind.seek(119, roughly=True)
        assert sim.state_hash() != hashes[119]
        for tick in (119, 140, 95, 150):
            rewind.seek(tick)
            assert sim.state_hash() == hashes[tick]
        Replay.load(rewind.write_replay(tmp_path / "a.replay.yaml", first=70)[0]).play().close()
        assert sim.state_hash() == hashes[150]
        sim.step(120)
        assert 60 <= rewind.last - rewind.first <= 120


def test_the_earliest_tick_on_offer_can_be_gone_to():
    with Simulation.from_yaml(COUNTER) as sim, Rewind(sim, seconds=0.75) as rewind:
        hashes = play(sim, 110)
        rewind.seek(first := rewind.first)
        assert 0 < first <= 65 and sim.state_hash() == hashes[first]
