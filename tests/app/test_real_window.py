"""`main.py play` in a real window on a private X server, driven by real key presses."""

import sys

import numpy as np
import pytest

from tests.support import ROOT
from tests.windows import Windowed, display, needs_a_window  # noqa: F401

pytestmark = needs_a_window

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


class Game(Windowed):
    def columns_of(self, color):
        return np.nonzero((self.screen() == color).all(axis=-1))[1]

    def wait_for(self, color, condition=len):
        """Until the columns of the pixels of that colour meet `condition`."""
        self.wait_until(lambda: condition(self.columns_of(color)), color)

    def wait_for_hero(self, condition):
        self.wait_for(RED, lambda columns: len(columns) and condition(columns.mean()))

    def walk_right(self):
        """In a smaller window, with the key still down."""
        self.wait_for_hero(lambda column: abs(column - 640) < 5)
        self.xdotool(f"windowsize {self.focus()} 640 360")
        self.wait_for_hero(lambda column: abs(column - 320) < 5)
        self.xdotool("keydown d")
        self.wait_for_hero(lambda column: column > 328)

    def escape(self):
        """What it wrote to stderr."""
        self.xdotool("keyup d key Escape")
        return self.finish()


@pytest.fixture
def game(display, tmp_path):  # noqa: F811
    (tmp_path / "test.scene.yaml").write_text(SCENE)
    with Game(display, [sys.executable, "main.py", "play", tmp_path / "test.scene.yaml"], ROOT) as game:
        yield game


def test_engine_play_opens_a_window_in_which_keys_move_the_hero(display, tmp_path):  # noqa: F811
    (tmp_path / "test.scene.yaml").write_text(SCENE)
    script = (
        "import engine, sys\n"
        "assert not {'pygame', 'OpenGL'} & sys.modules.keys()\n"
        "sim = engine.play(sys.argv[1])\n"
        "assert sim['hero'][engine.Transform].position[0] > 0.5 and sim.world.setting(engine.Remember).on\n"
    )
    with Game(display, [sys.executable, "-c", script, tmp_path / "test.scene.yaml"], ROOT) as game:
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
