"""Exported for real, unpacked elsewhere, and run with an empty home folder and no Python on the path."""

import json
import os
import subprocess
import sys

import pytest

from engine.core.kernel_cache import cache_folder
from tests.support import ROOT, documented
from tests.windows import Windowed, display, needs_a_window  # noqa: F401
from tools.export.launcher import kernel_target

pytestmark = [pytest.mark.slow, *needs_a_window]
FELLWALK = [sys.executable, "-c", "import sys; from tools.cli.main import main; sys.exit(main())"]
PLAIN, WITH_A_FOLDER = documented("export", "fellwalk")


def output(command, folder, environment):
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=3000)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def kernels_in(folder):
    return {path.parts[-2:] for path in folder.rglob("*.nbc")}


@pytest.mark.parametrize(
    ("name", "words", "built"), [("moor", WITH_A_FOLDER, "built"), ("lanterns", PLAIN, "dist")], ids=["new", "sample"]
)
def test_an_exported_game_plays_and_compiles_nothing(tmp_path, display, name, words, built):  # noqa: F811
    source = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_BOUNDSCHECK": "0"}
    project = tmp_path
    if name == "moor":
        output([*FELLWALK, "new", name], tmp_path, source)
        project = tmp_path / name
    output([*FELLWALK, *(word.replace("~", str(tmp_path / "built")) for word in words)], project, source)
    subprocess.run(["unzip", "-q", tmp_path / f"{built}/{name}.zip", "-d", tmp_path / "a friend's games"], check=True)
    (tmp_path / built).rename(tmp_path / "gone")
    game, home = tmp_path / "a friend's games" / name, tmp_path / "home"
    home.mkdir()
    bare, run = {"HOME": str(home), "PATH": "/nowhere"}, ["run", "--ticks", "400", "--json"]
    target = kernel_target()
    target["FELLWALK_CACHE"] = str(cache_folder().with_name("export") / target["NUMBA_CPU_NAME"])
    wanted = json.loads(output([*FELLWALK, *run], project, source | target))
    assert json.loads(output([game / name, *run], home, bare)) == wanted

    with Windowed(display, [game / name], home, bare) as window:
        window.env["PATH"] = os.environ["PATH"]  # for xdotool
        window.wait_for_a_scene()
        before = window.screen().astype(int)
        window.xdotool("key F1 keydown w")
        window.wait_until(lambda: abs(window.screen() - before).mean() > 6, "a walk")
        window.xdotool("key space sleep 3 keyup w")
        assert window.process.poll() is None
    assert kernels_in(home) == kernels_in(game) != set()
    assert not [path for path in game.rglob("*") if "imgui" in path.name or path.name == "inspector"]
    assert {"numpy", "numba", "Python", "Fellwalk"} <= {path.name for path in (game / "licences").iterdir()}

    next(game.rglob("hero.glb")).unlink()
    failed = subprocess.run([game / name], cwd=home, env=bare, capture_output=True, text=True, timeout=600)
    log = next(home.rglob(f"{name}.log"))
    assert (failed.returncode, "hero.glb" in log.read_text(), str(log) in failed.stderr) == (1, True, True)
