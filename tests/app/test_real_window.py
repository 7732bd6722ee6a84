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
RED, YELLOW, CYAN = (255, 0, 0), (255, 255, 0), (0, 255, 255)
ERROR_COLOR = (255, 92, 84)
"""Of the stripe on an error's card."""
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


class Game:
    """A process on the private display."""

    def __init__(self, display, scene):
        env = {key: value for key, value in os.environ.items() if not key.startswith(("SDL_", "WAYLAND", "PYOPENGL"))}
        self.display, self.env = display, env | {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}
        command = [sys.executable, "main.py", "play", scene]
        self.process = subprocess.Popen(command, cwd=ROOT, env=self.env, stderr=subprocess.PIPE, text=True)

    def xdotool(self, words):
        return subprocess.check_output(["xdotool", *words.split()], env=self.env, text=True, timeout=PATIENCE)

    def columns_of(self, color):
        return np.nonzero((np.asarray(ImageGrab.grab(xdisplay=self.display)) == color).all(axis=-1))[1]

    def wait_for(self, color, condition=len):
        """The columns of the pixels of that colour, once they meet `condition`."""
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and time.monotonic() < deadline:
            if condition(columns := self.columns_of(color)):
                return columns
            time.sleep(0.05)
        self.process.kill()
        pytest.fail(f"{color} was not seen as expected: {self.process.communicate()[1]}")

    def wait_for_hero(self, condition):
        self.wait_for(RED, lambda columns: len(columns) and condition(columns.mean()))

    def walk_right(self):
        """In a smaller window, with the key still down."""
        self.wait_for_hero(lambda column: abs(column - 640) < 5)
        window = int(self.xdotool("mousemove 200 200 getmouselocation").split("window:")[1])
        self.xdotool(f"windowfocus --sync {window} windowsize {window} 640 360")
        self.wait_for_hero(lambda column: abs(column - 320) < 5)
        self.xdotool("keydown d")
        self.wait_for_hero(lambda column: column > 328)

    def escape(self):
        """What it wrote to stderr."""
        self.xdotool("keyup d key Escape")
        errors = self.process.communicate(timeout=PATIENCE)[1]
        assert self.process.returncode == 0 and "Traceback" not in errors
        return errors


@pytest.fixture
def game(display, tmp_path):
    (tmp_path / "test.scene.yaml").write_text(SCENE)
    game = Game(display, tmp_path / "test.scene.yaml")
    with game.process:
        yield game
        game.process.kill()


def test_keys_move_the_hero_and_escape_quits(game):
    game.walk_right()
    game.escape()


def test_a_file_is_edited_broken_and_mended_as_the_game_runs(game, tmp_path):
    def save_by_renaming(text):
        (tmp_path / "swap").write_text(text)
        (tmp_path / "swap").replace(tmp_path / "test.scene.yaml")

    game.walk_right()
    game.xdotool("keyup d")
    save_by_renaming(SCENE.replace("#00ff00", "#ffff00"))
    game.wait_for(YELLOW)
    stood = game.columns_of(RED).mean()
    assert stood > 328 and not len(game.columns_of(ERROR_COLOR))

    (tmp_path / "test.scene.yaml").write_text(SCENE.replace("character:", "charcter:"))
    game.wait_for(ERROR_COLOR)
    assert len(game.columns_of(YELLOW))
    game.xdotool("keydown a")
    game.wait_for_hero(lambda column: column < stood - 4)
    game.xdotool("keyup a")

    save_by_renaming(SCENE.replace("#00ff00", "#00ffff"))
    game.wait_for(CYAN)
    assert not len(game.columns_of(ERROR_COLOR))
    assert "test.scene.yaml:6:10: unknown key `charcter`" in game.escape()
