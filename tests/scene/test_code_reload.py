"""Saving a plugin while its game plays."""

import sys
from types import SimpleNamespace

import pytest

from engine import DataError, Simulation
from engine.app.reloader import Reloader

RULES = """\
from dataclasses import dataclass

from engine import Component, Phase, Resource, state
from tally_steps import STEP


class Counter(Component):
    count: int = state(0)


class Total(Resource):
    ticks: int = state(0)


@dataclass
class Mark:
    seen: int


def count(world):
    world.resource(Total).ticks += 1
    for entity, counter in world.query(Counter):
        counter.count += STEP
        (entity.get(Mark) or entity.add(Mark(0))).seen += 1


def plugin(registry):
    registry.component("counter", Counter)
    registry.system(Phase.LOGIC, count)
"""


@pytest.fixture
def sim(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "tally").mkdir()
    (tmp_path / "tally" / "rules.py").write_text(RULES)
    (tmp_path / "tally_steps.py").write_text("STEP = 1\n")
    (tmp_path / "a.scene.yaml").write_text("plugins: tally.rules\nentities: {it: {counter: {}}}")
    with Simulation.load(tmp_path / "a.scene.yaml") as sim:
        sim.step(5)
        yield sim
    for name in [name for name in sys.modules if name.startswith("tally")]:
        del sys.modules[name]


def counts(sim):
    rules = sys.modules["tally.rules"]
    return sim["it"][rules.Counter].count, sim["it"][rules.Mark].seen, sim.world.resource(rules.Total).ticks


def test_new_code_runs_on_the_old_state(sim, tmp_path):
    (tmp_path / "tally_steps.py").write_text("STEP = 7\n")  # within the same second, and of the same size
    assert sim.edited_files() == {tmp_path / "tally_steps.py"}
    sim.reload()
    sim.step(2)
    assert counts(sim) == (19, 7, 7) and not sim.edited_files()
    (tmp_path / "tally/rules.py").write_text(RULES.replace("state(0)\n", "state(0)\n    best: int = state(3)\n", 1))
    sim.reload()
    assert counts(sim) == (19, 7, 7) and sim["it"][sys.modules["tally.rules"].Counter].best == 3


@pytest.mark.parametrize(("old", "new", "line"), [("def count", "dfe count", 20), ("Phase.LOGIC", "Phase.LOGIK", 29)])
def test_code_that_fails_to_load_shows_its_line_and_changes_nothing(sim, tmp_path, old, new, line):
    (tmp_path / "tally/rules.py").write_text(RULES.replace(old, new))
    with pytest.raises(DataError, match=f"rules.py:{line}"):
        sim.reload()
    sim.step()
    assert counts(sim) == (6, 6, 6) and not sim.edited_files()
    (tmp_path / "tally/rules.py").write_text(RULES.replace("+= STEP", "+= 10"))
    sim.reload()
    sim.step()
    assert counts(sim) == (16, 7, 7)


def test_code_that_fails_in_play_shows_its_line_and_the_last_good_code_goes_on(sim, tmp_path):
    shown = {}
    notices = SimpleNamespace(post=shown.__setitem__, clear=lambda topic: shown.pop(topic, None))
    reloader = Reloader(SimpleNamespace(shader_files={}, shader_faults={}), notices)

    def edit_and_play(text):
        (tmp_path / "tally/rules.py").write_text(text)
        while not reloader.update(sim, 1.0):
            pass
        for _ in range(3):
            with reloader.playing(sim):
                sim.step()

    edit_and_play(RULES.replace("    world.resource(Total)", "    1 / 0\n    world.resource(Total)"))
    (problem,) = shown["play"].problems
    assert (problem.location.path, problem.location.line) == (str(tmp_path / "tally/rules.py"), 21)
    assert counts(sim) == (7, 7, 7) and not reloader.is_halted and not sim.edited_files()
    edit_and_play(RULES.replace("+= STEP", "+= 10"))
    reloader.close()
    assert counts(sim) == (37, 10, 10) and "play" not in shown
