import json
import re

import numpy as np
import pytest

from engine import DataError, DivergedError, Phase, Recorder, Replay, Simulation, Transform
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
