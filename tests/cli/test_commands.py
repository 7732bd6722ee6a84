import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.graphics import needs_gl
from tests.support import DATA, EXAMPLES, ROOT, needs_corpus
from tools.cli.main import main

WALK = str(DATA / "examples" / "ik.scene.yaml")
HERO = DATA / "models" / "hero.glb"


def command(*words, folder, **environment):
    """In a process of its own, with no display."""
    headless = {
        name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "SDL_VIDEODRIVER"
    }
    arguments = [sys.executable, ROOT / "main.py", *words]
    return subprocess.run(
        arguments, cwd=folder, env=headless | environment, capture_output=True, text=True, timeout=600
    )


def test_run_prints_a_hash_that_follows_the_scene(capsys):
    reports = []
    for extra in ([], [], ["--set", "entities.hero.transform.position=[1, ground, 0]"]):
        assert main(["run", WALK, "--ticks", "30", "--json", *extra]) == 0
        reports.append(json.loads(capsys.readouterr().out))
    assert reports[0] == reports[1] and reports[0]["state_hash"] != reports[2]["state_hash"]
    assert reports[0]["ticks"] == 30 and reports[0]["events"]["state_entered"] == 1


@pytest.mark.parametrize(
    ("scene", "said"),
    [
        (None, "bad.scene.yaml: no such file"),
        ("entities:\n  hero: {model: hreo.glb}", "bad.scene.yaml:2:17: no such file"),
        ("entities:\n  hero: {transfrom: {}}", "bad.scene.yaml:2:10: unknown key `transfrom`"),
        ("entities:\n  hero: {model: cut.glb}", "cut.glb: "),
    ],
)
def test_bad_data_gives_one_message_and_status_1(tmp_path, capsys, scene, said):
    (tmp_path / "cut.glb").write_bytes(HERO.read_bytes()[:5000])
    if scene:
        (tmp_path / "bad.scene.yaml").write_text(scene)
    assert main(["run", str(tmp_path / "bad.scene.yaml")]) == 1
    out, err = capsys.readouterr()
    messages = [line for line in err.splitlines() if not line.startswith(" ")]
    assert not out and len(messages) == 1 and said in messages[0]


@pytest.mark.parametrize(
    "words", [["rnu"], ["run", "--ticks", "-1"], ["shot"], ["shot", "--out", "a.png", "--size", "big"], ["--set", "x"]]
)
def test_bad_usage_gives_status_2(words, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(words)
    assert stopped.value.code == 2 and "error:" in capsys.readouterr().err


@needs_corpus
def test_why(capsys):
    assert main(["why", str(EXAMPLES / "walk.scene.yaml"), "hero", "--tick", "5"]) == 0
    assert (
        "move -> air did not fire: `not grounded` is false (grounded = true), walk.graph.yaml:14"
        in capsys.readouterr().out
    )
    assert main(["why", str(EXAMPLES / "walk.scene.yaml"), "herro"]) == 1
    assert "did you mean `hero`" in capsys.readouterr().err


def test_inspect(capsys):
    assert main(["inspect", str(HERO), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["roles"]["left_foot"] == "left_foot"
    assert main(["inspect", str(HERO)]) == 0
    assert "1.50 m/s" in capsys.readouterr().out


def test_bench_says_what_it_lacks(tmp_path, capsys):
    assert main(["bench", "foxes", "--shared", str(tmp_path), "--json"]) == 0
    assert "Fox.glb" in json.loads(capsys.readouterr().out)["skipped"]["foxes"]


@needs_gl
def test_shot_writes_stills_and_gifs(tmp_path):
    for name in ("still.png", "moving.gif"):
        assert main(["shot", WALK, "--out", str(tmp_path / name), "--ticks", "9", "--size", "96x54"]) == 0
    with Image.open(tmp_path / "still.png") as still, Image.open(tmp_path / "moving.gif") as moving:
        assert still.size == (96, 54) and np.asarray(still).std() > 10 and moving.n_frames == 4


@needs_gl
@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_with_no_display_play_says_so_and_draws_a_picture_beside_the_last(tmp_path):
    (tmp_path / "fellwalk.png").write_text("mine")
    done = command(WALK, folder=tmp_path)
    assert done.returncode == 0 and "no display" in done.stderr and (tmp_path / "fellwalk.png").read_text() == "mine"
    with Image.open(done.stdout.strip()) as picture:
        assert np.asarray(picture).std() > 10


@needs_gl
def test_doctor(capsys):
    assert main(["doctor"]) == 0
    assert "OpenGL" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform != "linux", reason="it hides EGL, which only Linux draws through")
def test_with_no_gl_it_says_what_to_install(tmp_path):
    done = command("shot", WALK, "--out", "a.png", folder=tmp_path, SDL_VIDEO_EGL_DRIVER="no-such-library")
    assert done.returncode == 1 and "needs OpenGL 3.3" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("file", "said"), [(HERO, "fellwalk view"), ("a.graph.yaml", "animator:"), ("a.replay.yaml", "--replay")]
)
def test_a_file_of_another_kind_is_not_read_as_a_scene(capsys, file, said):
    assert main(["run", str(file)]) == 1
    assert said in capsys.readouterr().err
