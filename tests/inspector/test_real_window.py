"""F1 in a real window on a private X server."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from tests.app.test_real_window import PATIENCE, SCENE, display  # noqa: F401
from tests.app.test_real_window import pytestmark as needs_a_window
from tests.inspector.support import needs_imgui
from tests.support import ROOT

pytestmark = [*needs_a_window, needs_imgui]

NAME_COLOR = (255, 189, 97)


def test_f1_opens_the_panels_a_click_selects_and_f1_closes_them(display, tmp_path):  # noqa: F811
    (tmp_path / "test.scene.yaml").write_text(SCENE.replace("player: {}, ", ""))
    env = {name: value for name, value in os.environ.items() if not name.startswith(("SDL_", "WAYLAND", "PYOPENGL"))}
    env |= {"DISPLAY": display, "SDL_AUDIODRIVER": "dummy"}

    def xdotool(words):
        return subprocess.check_output(["xdotool", *words.split()], env=env, text=True, timeout=PATIENCE)

    def wait_for(condition):
        deadline = time.monotonic() + PATIENCE
        while game.poll() is None and time.monotonic() < deadline:
            if condition(picture := np.asarray(ImageGrab.grab(xdisplay=display)).astype(int)):
                return picture
            time.sleep(0.1)
        game.kill()
        pytest.fail(f"that was never seen: {game.communicate()[1]}")

    def hero(picture):
        return np.argwhere((picture == (255, 0, 0)).all(axis=-1))

    def has_panel(picture):
        return picture[690, 150].max() < 60

    def has_selection(picture):
        return (np.abs(picture[290:320, :300] - NAME_COLOR).max(axis=-1) < 40).any()

    command = [sys.executable, "main.py", "play", tmp_path / "test.scene.yaml"]
    with subprocess.Popen(command, cwd=ROOT, env=env, stderr=subprocess.PIPE, text=True) as game:
        try:
            y, x = hero(first := wait_for(lambda picture: len(hero(picture)))).mean(axis=0).astype(int)
            assert not has_panel(first)
            window = int(xdotool("mousemove 500 200 getmouselocation").split("window:")[1])
            xdotool(f"windowfocus --sync {window} key F1")
            assert not has_selection(wait_for(has_panel))
            xdotool(f"mousemove {x} {y} click 1")
            wait_for(has_selection)
            xdotool("key F1")
            wait_for(lambda picture: not has_panel(picture))
            xdotool("key Escape")
            errors = game.communicate(timeout=PATIENCE)[1]
        finally:
            game.kill()
    assert game.returncode == 0 and "Traceback" not in errors
    assert not (ROOT / "imgui.ini").exists()
