"""Reading takes: what is trimmed and cached, what they cover, and what is refused."""

import shutil

import numpy as np
import pytest

from engine import Animator, DataError, DataWarning, Simulation
from engine.animation.matching import baking, database, takes
from engine.animation.matching.report import describe_takes
from engine.animation.matching.schema import TakesConfig
from tests.animation.matching.sticks import HERO, TAKES, matched
from tests.support import CORPUS, DATA, needs_corpus, refusal
from tools.art.figure.takes import TAKES as ROUTES

SCENE = """\
entities:
  hero:
    model: {model}
    {character}
    animator:
      graph:
        root:
          match: {takes}
"""


def refused(takes, model=HERO, character="character: {}"):
    problem = refusal(SCENE.format(takes=takes, model=model, character=character))
    assert problem.location.line == 8
    return problem.message


def test_inspect_finds_the_speeds_and_turns_that_were_planned():
    report = describe_takes(TAKES)
    assert {take["name"] for take in report["takes"]} == set(ROUTES)
    for take in report["takes"]:
        route = ROUTES[take["name"]]
        assert take["speed"][1] == pytest.approx(max(speed for _, speed in route.speeds), abs=0.15)
        assert take["turn"] == pytest.approx(route.turn[2], abs=8)
        if route.speeds[0][1] == 0 < route.speeds[-1][0]:
            assert take["starts"] and take["stops"] == (route.speeds[-1][1] == 0)
    assert [name for name, is_there in report["has"].items() if not is_there] == ["sideways", "backwards"]


def test_a_mirrored_take_turns_the_other_way():
    (node,) = matched()["hero"][Animator].rows.program.match_nodes.values()
    velocities = node.database.library.frames["velocity"]
    turns = {str(t): np.degrees(velocities[t.first : t.first + t.count, 1].sum() / 30) for t in node.database.takes}
    assert (turns["walk_turn"], turns["walk_turn mirrored"]) == pytest.approx((90, -90), abs=8)


@needs_corpus
def test_a_converters_t_pose_is_trimmed():
    file = baking.TakeFile.of(TakesConfig.parse({"file": CORPUS / "bvh"}), CORPUS / "bvh/cmu_02_01_walk.bvh")
    ((_, _, start, key_rate),) = file.excerpts()
    assert 0.5 < start * key_rate < 3


def test_takes_are_baked_once(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.core.disk_cache.derived_folder", lambda: tmp_path)
    file = baking.TakeFile.of(TakesConfig.parse({"file": TAKES}), TAKES / "turn.bvh")
    rig = file.open()[0]
    first = baking.bake_takes(file, rig)
    monkeypatch.setattr(baking, "retarget", None)
    again = baking.bake_takes(file, rig)
    assert len(again) == 2 and all(np.array_equal(a.keys, b.keys) for a, b in zip(first, again, strict=True))


def test_an_empty_folder_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("to be captured")
    assert "has no takes" in refused(tmp_path)
    with pytest.raises(DataError, match="has no takes"):
        describe_takes(tmp_path)


def test_a_take_that_is_no_humanoid_is_refused_by_name(tmp_path):
    shutil.copy(TAKES / "walk.bvh", tmp_path)
    shutil.copy(DATA / "models/fox.glb", tmp_path)
    assert refused(tmp_path) == "fox.glb is not a humanoid"
    assert describe_takes(tmp_path)["refused"] == [{"file": "fox.glb", "why": "fox.glb is not a humanoid"}]


def test_so_is_such_a_model():
    assert refused(TAKES, model=DATA / "models/fox.glb") == "fox.glb is not a humanoid"


def test_it_needs_a_character():
    assert "steered by a `character`" in refused(TAKES, character="")


def test_takes_that_are_too_short_are_refused():
    assert "no take is 0.4 s long" in refused({"file": str(TAKES / "walk.bvh"), "range": [1, 1.2]})


@pytest.mark.parametrize(
    ("module", "limit"), [(database, "MAX_SECONDS"), (database, "MAX_BAKED_BYTES"), (takes, "MAX_FILES")]
)
def test_a_database_past_a_limit_is_refused_before_it_is_baked(monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 10)
    monkeypatch.setattr(database, "_build", None)
    assert "past the limit" in refused(TAKES, character="character: {run_speed: 4.1}")


def test_a_tag_that_no_take_has_is_refused():
    with pytest.raises(DataError, match="no take has the tag `tried`"):
        matched([{"file": str(TAKES), "tags": "tired"}], tags={"tried": "true"})


@pytest.mark.parametrize(
    ("options", "lack"),
    [
        ({"character": {"run_speed": 9}}, "run_speed of 9 m/s"),
        ({"takes": [str(TAKES / "walk.bvh"), str(TAKES / "run.bvh")]}, "turns, and no take does"),
        ({"takes": [str(TAKES / "walk_turn.bvh"), str(TAKES / "walk_to_run.bvh")]}, "no take stands still"),
        ({"hero": {"player": {"strafe": True}}}, "no take moves (sideways|backwards)"),
    ],
)
def test_what_the_takes_lack_is_a_warning(options, lack):
    with pytest.warns(DataWarning, match=lack):
        matched(**options)


def test_the_examples_villagers_wander_on_takes():
    sim = Simulation.load(DATA / "examples/matching.scene.yaml")
    played = {name for _ in range(300) for name in sim.step() or sim["villager1"][Animator].weights}
    assert len(played) > 2 and {name.removesuffix(" mirrored") for name in played} <= set(ROUTES)
