"""`main.py play` in a real window on a private X server, driven by real key presses."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from tests.graphics import needs_gl
from tests.support import ROOT

_MISSING = not (shutil.which("Xvfb") and shutil.which("xdotool"))
pytestmark = [needs_gl, pytest.mark.skipif(_MISSING and not os.environ.get("CI"), reason="needs Xvfb and xdotool")]

PATIENCE = 180
"""Seconds. Only a failure waits this long; a first start has to compile."""
SCENE = """
render: {tonemap: none, shadow_cascades: 0}
environment: {background: "#0000ff"}
entities:
  land: {terrain: {}, material: {color: "#00ff00", unlit: true}}
  hero: {character: {}, player: {}, shape: {box: 2}, material: {color: "#ff0000", unlit: true}}
  camera: {transform: {position: [0, 3, 30]}, camera: {}}
"""


@pytest.fixture
def display():
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        try:
            with os.fdopen(reading) as pipe:
                number = int(pipe.readline())
            yield f":{number}"
        finally:
            server.terminate()


def test_keys_move_the_hero_and_escape_quits(display, tmp_path):
    (tmp_path / "test.scene.yaml").write_text(SCENE)
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SDL_", "WAYLAND", "PYOPENGL"))}
    env |= {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}

    def xdotool(words):
        return subprocess.check_output(["xdotool", *words.split()], env=env, text=True, timeout=PATIENCE)

    def wait_for_hero(condition):
        """The column of the middle of the red box, once it meets `condition`."""
        deadline = time.monotonic() + PATIENCE
        while game.poll() is None and time.monotonic() < deadline:
            columns = np.nonzero((np.asarray(ImageGrab.grab(xdisplay=display)) == (255, 0, 0)).all(axis=-1))[1]
            if len(columns) and condition(columns.mean()):
                return columns.mean()
            time.sleep(0.05)
        game.kill()
        pytest.fail(f"the hero was not seen there: {game.communicate()[1]}")

    command = [sys.executable, "main.py", "play", tmp_path / "test.scene.yaml"]
    with subprocess.Popen(command, cwd=ROOT, env=env, stderr=subprocess.PIPE, text=True) as game:
        try:
            wait_for_hero(lambda column: abs(column - 640) < 5)
            window = int(xdotool("mousemove 200 200 getmouselocation").split("window:")[1])
            xdotool(f"windowfocus --sync {window} windowsize {window} 640 360")
            wait_for_hero(lambda column: abs(column - 320) < 5)
            xdotool("keydown d")
            wait_for_hero(lambda column: column > 328)
            xdotool("keyup d key Escape")
            errors = game.communicate(timeout=PATIENCE)[1]
        finally:
            game.kill()
    assert game.returncode == 0 and "Traceback" not in errors
