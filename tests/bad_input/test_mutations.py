"""Spoilt scenes, graphs and replays end in success or `DataError`. FELLWALK_LONG_TESTS=1 tries every case."""

import os
import random
import re
from contextlib import suppress
from itertools import product

import pytest

from engine import DataError, Replay, Simulation
from tests.assets.test_mutations import damaged_bytes, damaged_words
from tests.bad_input.mutants import ENTITIES, ODD_VALUES, PARTS, REGISTRY, excerpt, mutant, places, play
from tests.support import DATA, refusal
from tools.check.checker import check_paths

pytestmark = pytest.mark.filterwarnings("ignore::engine.core.errors.DataWarning", "error::RuntimeWarning")

IS_LONG = os.environ.get("FELLWALK_LONG_TESTS") == "1"
REPLAY = """\
version: 1
scene: a.scene.yaml
seed: 3
overrides: {entities.hero.character.run_speed: 6}
steps:
- {ticks: 2, input: {move: [0.5, 1], run: 1, look: [1, 2]}}
- {ticks: 1, input: {jump: 2}}
"""
SCENE = f"""\
prefabs: {{stone: &stone {{shape: {{box: 1}}, material: {{color: "#808080"}}}}}}
entities:
  hero: {{character: {{}}, player: {{}}, children: {{hat: {{<<: *stone}}}}}}
  eye: {{camera: {{fov: 50}}, follow: hero}}
  wall: {{prefab: stone, without: material, transform: {{position: [1, 0, 1]}}}}
  dancer: {{model: {DATA / "models/hero.glb"}, animator: a.graph.yaml}}
"""
FILES = {"a.scene.yaml": SCENE, "a.replay.yaml": REPLAY, "a.graph.yaml": (DATA / "hero.graph.yaml").read_text()}


@pytest.fixture(autouse=True)
def user_data(tmp_path, monkeypatch):
    monkeypatch.setenv("FELLWALK_USER_DATA", str(tmp_path / "user"))


def test_the_scene_has_every_component():
    assert set(REGISTRY.components) <= {key for entity in ENTITIES.values() for key in entity} | {
        "level_motion"
    }  # from a level


@pytest.mark.parametrize("part", PARTS)
def test_any_value_anywhere(part):
    play(excerpt(part))
    cases = list(product(places(part), ODD_VALUES))
    tried, refused = cases if IS_LONG else random.Random(part).sample(cases, 20), 0
    for path, value in tried:
        try:
            play(mutant(part, path, value))
        except DataError:
            refused += 1
        except Exception as error:
            error.add_note(f"with {'.'.join(map(str, path))} = {value!r}")
            raise
    assert refused > 0


def replayed(folder, name=None, content=None):
    for file, text in FILES.items():
        (folder / file).write_bytes(content if file == name else text.encode())
    replay = Replay.load(folder / "a.replay.yaml")
    with replay.start() as sim:
        sim.step(min(replay.ticks, 5))
        return sim.state_hash()


def damaged_text(text, chance):
    return damaged_bytes(text.encode(), chance)


def with_another_digit(text, chance):
    at = chance.choice(list(re.finditer(r"\d", text))).start()
    return (text[:at] + chance.choice(("0", "7", "-1", "9" * 30)) + text[at + 1 :]).encode()


@pytest.mark.parametrize("name", FILES)
def test_damaged_text(tmp_path, name):
    count, played = 1000 if IS_LONG else 45, 0
    for seed in range(count):
        chance = random.Random(seed)
        content = (damaged_words, damaged_text, with_another_digit)[seed % 3](FILES[name], chance)
        with suppress(DataError):
            replayed(tmp_path, name, content)
            played += 1
        check_paths([tmp_path])
    assert 0 < played < count


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_as_windows_saves_it(tmp_path, name, encoding):
    (folder := tmp_path / "Spiel größe").mkdir()
    content = ("\n" + FILES[name] + "\n\n").replace("\n", " \r\n").encode(encoding)
    assert replayed(folder, name, content) == replayed(tmp_path)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [("```yaml\nentities:\n```\n", 1, "Markdown"), ("version:\u00a01\nentities:\n", 1, "no-break space")],
)
def test_as_pasted_from_a_web_page(text, line, words):
    problem = refusal(text)
    assert problem.location.line == line and words in problem.hint


@pytest.mark.parametrize("shape", ["box: 1e-300", "plane: [1e-300, 1]", "cone: {height: 1e-300}", "sphere: 1e-300"])
def test_a_vanishing_shape_can_be_scattered(shape):
    with suppress(DataError):
        Simulation.from_yaml(f"entities: {{a: {{terrain: }}, b: {{scatter: {{count: 2, shape: {{{shape}}}}}}}}}")
