import pytest

from engine.core.errors import DataWarning
from engine.particles.config import EmitterConfig
from tests.particles.emitters import load
from tests.support import refusal


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("burst: 1000000000", "4000000"),
        ("rate: 1e9", "10000000"),
        ("rate: 5e6", "limit is 4,000,000"),
        ("burst_on: {step: 1e9}", "4000000"),
        ("prewarm: 1e9", "3600"),
        ("size: 1e9", "limits"),
        ("size: -1", "limits"),
        ("life: 0", "limits"),
        ("life: [1, 2]", "between"),
        ("life: {over_life: [1, 2]}", "fixed at a particle's birth"),
        ("size: {betwen: [1, 2]}", "did you mean `between`"),
        ("size: {between: [1]}", "a list of 2"),
        ("size: {over_life: []}", "from 1"),
        (f"size: {{over_life: {[1] * 17}}}", "limit of 16"),
        ("size: {}", "expected a value"),
        ("color: {over_life: [red]}", "a colour"),
        ("frames: [999, 1]", "64"),
        ("texture: nowhere.png", "no such file"),
        ("joint: hand", "has a `model`"),
    ],
)
def test_bad_values_are_refused_at_their_line(line, words):
    problem = refusal(f"entities:\n  a:\n    particles:\n      soft: 1\n      {line}\n")
    assert words in str(problem)
    assert problem.location.line == 5


@pytest.mark.parametrize("keys", ["sphere: 1, cone: 5", "space: local, on_terrain: die", "frames: [2, 2]"])
def test_keys_that_contradict_are_refused(keys):
    assert refusal(f"entities:\n  a:\n    particles: {{{keys}}}").location.line == 3


def test_the_limit_holds_for_all_emitters_together():
    problem = refusal("entities:\n  a: {particles: {rate: 3e6}}\n  b: {particles: {rate: 3e6}}")
    assert problem.location.line == 3


@pytest.mark.parametrize("keys", ["{wind: [1, 0, 0]}", "{burst_every: 1}"])
def test_keys_that_would_do_nothing_give_a_warning(keys):
    with pytest.warns(DataWarning):
        load(keys)


def test_an_emitter_may_be_a_file(tmp_path):
    (tmp_path / "puff.particles.yaml").write_text("version: 1\nburst: 7\n")
    assert load("puff.particles.yaml", folder=tmp_path)[1].count == 7


def test_settings_survive_being_written_out_and_read_back():
    config = EmitterConfig.parse({"size": {"between": [1, 2], "over_life": [0, 1]}, "life": 3, "cone": 10})
    assert EmitterConfig.parse(config.model_dump(mode="json")) == config
    assert "over_life" in str(EmitterConfig.model_json_schema()["properties"]["size"])
