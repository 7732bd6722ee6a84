"""Setting up on other people's machines, which are faked."""

import os
import platform
import signal
import subprocess
import sys
import tomllib
from unittest.mock import Mock

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tests.support import ROOT
from tools import bootstrap

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def pretend(monkeypatch, system, machine, python=(3, 12)):
    fake = Mock(wraps=sys, platform=system, version_info=python, version="3.x", prefix=str(bootstrap.VENV))
    monkeypatch.setattr(bootstrap, "sys", fake)
    monkeypatch.setattr(platform, "machine", lambda: machine)


@pytest.mark.parametrize(
    ("system", "machine", "newest"),
    [("darwin", "x86_64", "0.62.1"), ("darwin", "arm64", "0.68.1"), ("linux", "x86_64", "0.68.1")],
)
def test_numba_is_capped_as_pip_would_cap_it(monkeypatch, system, machine, newest):
    pretend(monkeypatch, system, machine)
    facts = {"sys_platform": system, "platform_machine": machine}
    declared, ours = map(Requirement, PROJECT["dependencies"]), bootstrap.requirements([])
    pips = [f"{each.name}{each.specifier}" for each in declared if not each.marker or each.marker.evaluate(facts)]
    assert list(map(Requirement, ours)) == list(map(Requirement, pips))
    accepted = []
    for version in ("0.61.2", "0.62.1", "0.68.1", "0.69.0"):
        monkeypatch.setattr(bootstrap.metadata, "version", lambda _, version=version: version)
        accepted += [version] * all(bootstrap.is_installed(each) for each in ours if each.startswith("numba"))
    assert (accepted[0], accepted[-1]) == ("0.62.1", newest)


def test_every_requirement_can_be_read_and_every_dependency_has_a_floor():
    for requirement in bootstrap.requirements(PROJECT["optional-dependencies"]):
        bootstrap.is_installed(requirement)
    pinned = {Requirement(each).name for each in bootstrap.lowest_versions()}
    assert pinned == {Requirement(each).name for each in PROJECT["dependencies"]}


@pytest.mark.parametrize("minor", range(10, 16))
def test_the_pythons_that_start_are_those_that_pip_allows(monkeypatch, minor):
    pretend(monkeypatch, "linux", "x86_64", (3, minor))
    bootstrap.sys.exit = Mock()
    bootstrap._check_python()
    assert (
        bootstrap.sys.exit.called
        == (f"3.{minor}" not in SpecifierSet(PROJECT["requires-python"]))
        == (minor in (10, 15))
    )


def test_an_intel_mac_is_told_which_python_has_a_numba(monkeypatch):
    pretend(monkeypatch, "darwin", "x86_64", (3, 14))
    with pytest.raises(SystemExit, match=r"3\.11 to 3\.13 on an Intel Mac"):
        bootstrap.run_where_installed([], [])


@pytest.mark.skipif(os.name == "nt", reason="it fakes a console's Ctrl-C with a POSIX process group")
def test_on_windows_ctrl_c_is_left_to_the_program_in_the_venv(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").symlink_to(sys.executable)
    (tmp_path / "bin/pip").touch()
    program = """if True:
        import time
        try:
            print("installing", flush=True)
            for _ in range(1000):  # a signal that comes just before a sleep is noticed only after it
                time.sleep(0.05)
        except KeyboardInterrupt:
            time.sleep(0.6)
            print("playing")
    """
    launcher = """if True:
        import pathlib, signal, sys, tools.bootstrap as b
        signal.signal(signal.SIGINT, signal.default_int_handler)
        b.VENV, b.is_installed, sys.platform = pathlib.Path(sys.argv[1]), lambda _: False, "win32"
        b.run_where_installed(["-c", sys.argv[2]], [])
    """
    command = [sys.executable, "-c", launcher, tmp_path, program]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        assert process.stdout.readline() == "installing\n"
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=60)[0] == "playing\n" and process.returncode == 0
