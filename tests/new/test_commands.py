"""Every documented command, run for real in a new project: from a checkout, and from an installed wheel."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import ROOT, documented
from tests.windows import PATIENCE, Windowed, display, needs_a_window  # noqa: F401

pytestmark = needs_a_window
slow = pytest.mark.slow

PROBE = """
import sys
from engine import Phase, Remember, Transform

def report(world):
    if "first" not in world.names and not world.carried:
        world.carried["told"] = True
        print("gathered at", world.find("hero")[Transform].position[2], world.setting(Remember).on, file=sys.stderr)
        world.save("proof")
        world.events.emit("quit")

def plugin(registry):
    registry.system(Phase.LOGIC, report)
"""


@dataclass
class Project:
    folder: Path
    command: list[str]
    """As `new` printed it."""
    environment: dict[str, str]

    def run(self, *words, program=None):
        options = {"cwd": self.folder, "env": self.environment, "capture_output": True, "timeout": PATIENCE}
        done = subprocess.run([*(program or self.command), *words], text=True, **options)
        assert done.returncode == 0 and "warning" not in done.stderr.lower(), done.stdout + done.stderr
        return done.stdout

    def open(self, on, *words):
        return Windowed(on, [*self.command, *words], self.folder, self.environment)

    def gather_a_light(self, on, *words):
        """With real keys. Returns whether the game was told to use the player's files."""
        with self.open(on, *words) as game:
            game.wait_for_a_scene()
            game.xdotool("keydown shift keydown w")
            reached, remembers = re.search(r"gathered at (\S+) (\w+)", game.finish()).groups()
            game.xdotool("keyup w keyup shift")
        assert 2.5 < float(reached) < 4
        return remembers == "True"


def install_wheel(folder):
    """Its dependencies are those of the running Python. Its program is not on the PATH, as in an inactive venv."""
    quiet = {"check": True, "capture_output": True}
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT], **quiet)
    install = ["install", "--no-deps", "--no-compile", "--target", folder / "site", *folder.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], **quiet)
    return [str(folder / "site/bin/fellwalk")], {"PYTHONPATH": str(folder / "site")}


@pytest.fixture(scope="module", params=["checkout", pytest.param("wheel", marks=slow)])
def project(request, tmp_path_factory):
    home = tmp_path_factory.mktemp(request.param)
    program, variables = install_wheel(home) if request.param == "wheel" else ([sys.executable, ROOT / "main.py"], {})
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    environment["FELLWALK_USER_DATA"] = str(home / "player")
    printed = Project(home, program, environment).run("new", "high moor")
    (cd, folder), command = map(shlex.split, printed.splitlines()[-2:])
    assert cd == "cd"
    (home / folder / "high_moor/probe.py").write_text(PROBE)
    scene = home / folder / "data/main.scene.yaml"
    scene.write_text(scene.read_text().replace("plugins: [", "plugins: [high_moor.probe, "))
    return Project(home / folder, command, environment)


def test_it_plays_by_the_command_that_new_prints_and_keys_move_its_hero(project, display):  # noqa: F811
    assert project.gather_a_light(display)
    assert (project.folder.parent / "player/high_moor/saves/proof.save.json").is_file()


@slow
def test_a_recording_plays_back_in_every_command(project, display):  # noqa: F811
    replay = ("--replay", "bug.replay.yaml")
    assert not project.gather_a_light(display, "play", "--record", replay[1], "--quality", "low")
    assert json.loads(project.run("run", *replay, "--json"))["events"]["collected"] == 1
    assert "run" in project.run("why", "data/main.scene.yaml", "hero", *replay)
    project.run("shot", *replay, "--out", "bug.png", "--size", "160x90")
    assert np.asarray(Image.open(project.folder / "bug.png")).std() > 10
    with project.open(display, "play", *replay) as game:
        assert "gathered at" in game.finish()


@slow
@pytest.mark.parametrize("words", [("view", "data/models/hero.glb"), ("data/main.scene.yaml", "--seed", "3")], ids=str)
def test_a_window_opens_and_escape_closes_it(project, display, words):  # noqa: F811
    with project.open(display, *words) as game:
        game.wait_for_a_scene()
        game.xdotool("key Escape")
        game.finish()


@slow
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("schema", "scene.schema.json"),
        ("run --set prefabs.light.pickup.reach=99 --ticks 1", "3 collected"),
        ("shot --out walk.gif --ticks 6 --size 64x36", "walk.gif"),
        ("inspect data/models/shepherd.glb", "left_foot"),
        ("view data/models/shepherd.glb --clips-from data/models/hero.glb --clip walk --out strip.png", "strip.png"),
        ("bench voxel_carve --json", "Carve"),
        ("doctor", "OpenGL"),
    ],
)
def test_a_command_with_no_window(project, line, said):
    assert said in project.run(*line.split())


@slow
def test_check_finds_no_problems(project, tmp_path):
    (tmp_path / "Downloads").mkdir()
    shutil.copy(project.folder / "data/models/shepherd.glb", tmp_path / "Downloads/knight.glb")
    for words in documented("testing", "fellwalk"):
        assert "no problems" in project.run(*(word.replace("~", str(tmp_path)) for word in words))


@slow
def test_its_own_tests_pass(project):
    assert "2 passed" in project.run("-m", "pytest", program=[sys.executable])


@slow
def test_outside_a_project_the_sample_game_plays(project, display):  # noqa: F811
    with Windowed(display, project.command, project.folder.parent, project.environment) as game:
        game.wait_for_a_scene()
        game.process.send_signal(signal.SIGINT)
        assert game.process.wait(PATIENCE) == 130 and "Traceback" not in game.process.stderr.read()
