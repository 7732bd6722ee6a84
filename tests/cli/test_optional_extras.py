"""Setting up extras that a start can do without. pip is a stand-in that records its calls."""

import subprocess
import sys

import pytest

from tools import bootstrap
from tools.bench import WITH_THE_EXTRA, WORKLOADS


@pytest.fixture
def pip(monkeypatch, tmp_path):
    """Running in a `.venv` that has everything but imgui-bundle."""

    def run(command, **options):
        run.calls.append(command)
        if run.failure:
            raise run.failure

    run.calls, run.failure = [], None
    monkeypatch.setattr(bootstrap, "VENV", tmp_path)
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    monkeypatch.setattr(bootstrap, "is_installed", lambda requirement: "imgui" not in requirement)
    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(subprocess, "call", lambda *_, **__: pytest.fail("made a venv, or installed the core"))
    monkeypatch.setattr("os.execv", lambda *_: pytest.fail("left for another Python"))
    monkeypatch.delenv("CI", raising=False)
    return run


def start():
    bootstrap.run_where_installed(["main.py"], *bootstrap.extras_for([]))


@pytest.mark.parametrize("words", [[], ["play"], ["a.scene.yaml"], ["--quality", "low"]])
def test_playing_asks_for_the_inspector(words):
    assert bootstrap.extras_for(words) == ([], ["inspector"])


@pytest.mark.parametrize("words", [["run"], ["check", "data"], ["--help"], ["play", "-h"]])
def test_nothing_else_does(words):
    assert bootstrap.extras_for(words) == ([], [])


@pytest.mark.parametrize("line", ["", "--json", "--shared there", "foxes", "voxel_carve soak"])
def test_a_benchmark_with_a_peer_asks_for_the_peers(line):
    assert bootstrap.extras_for(["bench", *line.split()]) == (["bench"], [])


@pytest.mark.parametrize("line", ["voxel_carve --json", "-h", "--against v1 foxes", "--against=v1"])
def test_one_with_none_does_not(line):
    assert bootstrap.extras_for(["bench", *line.split()]) == ([], [])


def test_the_workloads_that_need_the_extra_are_listed():
    sources = {name: (bootstrap.ROOT / f"tools/bench/{name}.py").read_text("utf-8") for name in WORKLOADS}
    assert {name for name, source in sources.items() if "run_peer(" in source or "psutil" in source} == WITH_THE_EXTRA


def test_only_a_wheel_of_what_is_missing_is_asked_for(pip):
    start()
    (command,) = pip.calls
    assert "--only-binary=:all:" in command and command[-1].startswith("imgui-bundle") and command[-2].startswith("-")


@pytest.mark.parametrize(
    "failure", [subprocess.CalledProcessError(1, "pip"), subprocess.TimeoutExpired("pip", 1), KeyboardInterrupt()]
)
def test_a_failure_is_one_line_and_is_not_tried_again(pip, capsys, tmp_path, failure):
    pip.failure = failure
    start()
    assert capsys.readouterr().err.splitlines()[1].startswith("Going on without the inspector")
    start()
    assert len(pip.calls) == 1 and not capsys.readouterr().err
    (tmp_path / "no-inspector").unlink()
    start()
    assert len(pip.calls) == 2


def test_a_python_that_has_the_core_is_left_alone(pip, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "their-own"))
    start()
    assert not pip.calls


def test_the_editor_cannot_do_without_the_inspectors_extra():
    assert bootstrap.extras_for(["edit"]) == (["inspector"], [])
