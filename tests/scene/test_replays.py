import json
import re
import signal

import numpy as np
import pytest

from engine import DataError, DataWarning, DivergedError, Phase, Recorder, Replay, Simulation, Transform
from engine.scene import recorder as recording_module
from engine.scene import replay_file
from tools.cli.main import main

WALK = """
entities:
  land: {terrain: {size: [100, 100]}}
  hero: {character: {}, player: {}}
  camera: {camera: {}, follow: {target: hero}}
"""


@pytest.fixture
def scene(write):
    return write("data/walk.scene.yaml", WALK)


@pytest.fixture
def recording(scene, tmp_path):
    sim = Simulation.load(scene, seed=2**60 + 1, overrides={"entities.hero.character.walk_speed": 2.5})
    with Recorder(sim, tmp_path / "replays/walk.replay.yaml") as recorder:
        sim.input.hold(move=(0, 1))
        sim.step(70)
        sim.input.hold(move=(1, 0), run=True)
        sim.step(80)
    return recorder.path, sim


def test_a_replay_is_compact_and_ends_where_the_game_did(recording):
    path, original = recording
    assert Replay.load(path).play().state_hash() == original.state_hash()
    assert "- {ticks: 10, input: {move: [0, 1]}}" in path.read_text()
    assert path.read_text().count("ticks") == 4


def test_input_round_trips_exactly(scene, tmp_path):
    def logged(log):
        return [lambda registry: registry.system(Phase.LOGIC, lambda world: log.append(dict(world.input.command)))]

    played, replayed, random = [], [], np.random.default_rng(0)
    sim = Simulation.load(scene, plugins=logged(played))
    with Recorder(sim, tmp_path / "r.yaml"):
        for tick in range(100):
            sim.input.hold(look=random.normal(size=2), zoom=random.normal() * 10.0 ** random.integers(-300, 30))
            if tick % 5 < 3:
                sim.input.press("jump")
            sim.step()
    sim = Replay.load(tmp_path / "r.yaml").start(plugins=logged(replayed))
    sim.input.hold(run=True)
    sim.step(101)
    assert replayed == [*played, {"run": 1}]


def test_divergence_names_the_first_hash_that_differs(recording, capsys):
    path, _ = recording
    path.write_text(path.read_text().replace("ticks: 10, input: {move: [0, 1]}", "ticks: 10"))
    with pytest.raises(DivergedError, match="last agreed at tick 60") as caught:
        Replay.load(path).play()
    assert caught.value.tick == 120
    assert main(["run", "--replay", str(path)]) == 1
    assert "diverges at tick 120" in capsys.readouterr().err
    path.write_text(re.sub(r', hash: "\w+"', "", path.read_text()))
    assert Replay.load(path).play().tick == 150


@pytest.mark.parametrize(
    ("line", "instead", "other"),
    [
        ("build: .*", "build: x", "release"),
        ("machine: .*", "machine: x", "machine"),
        ("(build|machine): .*", "", "release"),
    ],
)
def test_hashes_from_elsewhere_give_one_notice_and_the_replay_plays_through(recording, line, instead, other):
    path, original = recording
    path.write_text(re.sub(line, instead, path.read_text()).replace('hash: "', 'hash: "0'))
    with pytest.warns(DataWarning, match=f"another {other}") as caught:
        assert Replay.load(path).play().state_hash() == original.state_hash()
    assert len(caught) == 1


def wander(sim, ticks):
    for _ in range(ticks):
        sim.input.hold(move=(np.sin(sim.tick), 0.3))
        sim.step()


def test_a_long_recording_is_parsed_as_it_plays(scene, tmp_path, monkeypatch):
    for name, size in {"CHUNK": 300, "LONG": 1000, "MAX_YAML_BYTES": 2000}.items():
        monkeypatch.setattr(replay_file, name, size)
    sim, path = Simulation.load(scene), tmp_path / "r.yaml"
    with Recorder(sim, path):
        wander(sim, 100)
    lines = path.read_text().splitlines()
    assert Replay.load(path).ticks == 100 and Replay.load(path).play().state_hash() == sim.state_hash()
    for slip, said in [("  - {ticks: 1, imput: {}}", "did you mean `input`"), ("  - ticks: 1", "laid out as")]:
        path.write_text("\n".join([*lines[:80], "# a note", slip, *lines[80:]]))
        with pytest.raises(DataError, match=f"(?s)r.yaml:82:.*{said}"):
            Replay.load(path).play()


@pytest.mark.parametrize(("limit", "value"), [("MAX_TICKS", 70), ("MAX_BYTES", recording_module.ROOM_TO_END + 2000)])
def test_a_recording_ends_at_its_limit_and_still_plays(scene, tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(recording_module, limit, value)
    sim = Simulation.load(scene)
    with pytest.warns(DataWarning, match="recording ends") as caught, Recorder(sim, tmp_path / "r.yaml"):
        wander(sim, 130)
    assert len(caught) == 1 and f"at tick {Replay.load(tmp_path / 'r.yaml').play().tick}:" in str(caught[0].message)


@pytest.fixture
def room():
    """Sets the size past which no file can grow, or with None lifts that."""
    resource = pytest.importorskip("resource")
    usual, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    yield lambda size: resource.setrlimit(resource.RLIMIT_FSIZE, (size or usual[0], usual[1]))
    resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_loses_nothing_that_there_comes_to_be_room_for(scene, tmp_path, room):
    sim, path = Simulation.load(scene), tmp_path / "r.yaml"
    recorder = Recorder(sim, path)
    wander(sim, 5)
    with pytest.warns(DataWarning, match="cannot be written") as caught:
        room(1000)
        wander(sim, 100)
        room(None)
    assert len(caught) == 1 and 5 < Replay.load(path).play().tick < 30
    wander(sim, 15)
    assert Replay.load(path).play().state_hash() == sim.state_hash()
    with pytest.warns(DataWarning), pytest.raises(DataError, match="only 120 of 130 ticks"), recorder:
        room(path.stat().st_size + 10)
        wander(sim, 10)
    room(None)
    assert Replay.load(path).ticks == 120


def test_a_recording_that_is_cut_off_anywhere_in_its_last_line_plays_up_to_it(recording):
    path, _ = recording
    whole = path.read_text()
    last = whole.rindex("  - ")
    for end, zeros in [*((end, 0) for end in range(last + 3, len(whole) - 1)), (last, 99), (last + 9, 99)]:
        path.write_text(whole[:end] + "\0" * zeros)
        with pytest.warns(DataWarning, match="cut off"):
            assert Replay.load(path).ticks == 120


def test_run_plays_to_the_end_of_a_replay(recording, capsys):
    path, original = recording
    assert main(["run", "--replay", str(path), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["ticks"], report["state_hash"]) == (150, original.state_hash())


def test_a_replay_written_by_hand(scene, write):
    path = write("r.replay.yaml", "steps:\n- {ticks: 60, input: {move: [0, 1], run: no}}\n- {input: {jump: yes}}")
    sim = Replay.load(path).play(scene)
    assert sim["hero"][Transform].position[2] > 1
    assert sim.events.counts["jumped"] == 1


def test_the_file_is_whole_while_recording_and_after_an_interrupt(scene, tmp_path):
    def interrupt(world):
        if world.tick == 130:
            raise KeyboardInterrupt

    sim = Simulation.load(scene, plugins=[lambda registry: registry.system(Phase.POSE, interrupt)])
    with pytest.raises(KeyboardInterrupt), Recorder(sim, tmp_path / "r.yaml") as recorder:
        assert Replay.load(recorder.path).ticks == 0
        sim.input.hold(move=(1, 1))
        sim.step(125)
        assert Replay.load(recorder.path).play().tick == 120
        sim.step(100)
    assert Replay.load(recorder.path).play().tick == 131


def test_a_replay_holds_through_pauses_scene_changes_and_overridden_paths(write, tmp_path):
    write("data/walk.scene.yaml", WALK)
    write("data/red.material.yaml", "color: '#ff0000'")
    wiring = "wiring: [{on: start, do: {pause: true}}, {on_press: jump, do: {scene: walk.scene.yaml}}]"
    scene = write("data/menu.scene.yaml", f"entities: {{a: {{}}}}\n{wiring}")
    sim = Simulation.load(scene, overrides={"entities.a.material": "red.material.yaml"})
    with Recorder(sim, tmp_path / "r.yaml", hash_every=1):
        sim.step(5)
        sim.input.hold(jump=True, move=(0, 1))
        sim.step(20)
    assert Replay.load(tmp_path / "r.yaml").play()["hero"][Transform].position[2] > 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version: 2", "newer Fellwalk"),
        ("steps: [{input: {jmup: 1}}]", "did you mean `jump`"),
        ("steps: [{input: {move: 1}}]", r"takes \[x, y\]"),
        ("steps: [{input: {zoom: 1e999}}]", "expected a number"),
        ("steps: [{ticks: 5000000}, {ticks: 5000000}]", "limit"),
        ("overrides: {plugins: [anything]}", "may not choose `plugins`"),
        ("seed: many", "whole number"),
    ],
)
def test_refusals(scene, write, text, words):
    with pytest.raises(DataError, match=words) as caught:
        Replay.load(write("r.replay.yaml", text)).play(scene)
    assert caught.value.problems[0].location.line == 1
