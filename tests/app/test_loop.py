"""The loop, in this process, on events that the test posts."""

import numpy as np
import pytest
from PIL import Image

from engine import DataError, Simulation, Transform
from engine.app.doctor import audio_report, graphics_report
from engine.app.loop import Closed, Loop
from engine.app.pictures import write_shot
from engine.app.windowed import play_in_window, walk_to_picture
from engine.platform.sdl import pygame
from engine.platform.window import Window
from engine.render.objects import Canvas, live_objects
from engine.testing import filmstrip, screenshot
from tests.graphics import needs_gl, scene, wall

pytestmark = needs_gl

ESCAPE = pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE, scancode=pygame.KSCAN_ESCAPE)


def marker():
    return scene({"marker": wall({"unlit": True}, size=(1, 1))}, {"quality": "low"})


def walker():
    hero = {"transform": {"position": [0, 0, -3]}, "character": {}, "player": {}, "shape": {"box": 1}}
    return scene(
        {"land": {"terrain": {}}, "hero": hero, "camera": {"transform": {"position": [0, 1, 0]}, "camera": {}}}
    )


@pytest.fixture
def loop(monkeypatch):
    window = Window("test", (64, 48))
    loop = Loop(window)
    loop.shown = []
    monkeypatch.setattr(window, "show", lambda: loop.shown.append(Canvas(window.drawable_size).read()))
    pygame.event.clear()
    yield loop
    window.make_current()
    loop.renderer.release()
    window.close()


def test_the_window_shows_what_a_screenshot_does(loop):
    loop.start(marker)
    loop.frame(0.1)
    assert loop.sim.tick == 2 + 6
    assert np.array_equal(loop.shown[-1], screenshot(loop.sim, loop.window.drawable_size))


def test_on_a_high_dpi_screen_picture_overlay_and_pointer_agree(loop, monkeypatch):
    width, height = loop.window.drawable_size
    monkeypatch.setattr(loop.window, "window", _HalfSize(loop.window.window, (width // 2, height // 2)))
    sizes = []
    loop.renderer.overlays.append(lambda frame, canvas: sizes.append((frame.size, canvas.size)))
    loop.start(marker)
    loop.frame(0)
    rows, columns = np.nonzero(loop.shown[-1][..., 0])
    assert sizes[-1] == ((width, height),) * 2
    assert loop.window.to_pixels((width / 4, height / 4)) == (columns.mean() + 0.5, rows.mean() + 0.5)


class _HalfSize:
    def __init__(self, window, size):
        self.size, self.destroy = size, window.destroy


def test_a_minimised_or_empty_window_waits(loop, monkeypatch):
    loop.start(marker)
    loop.shown.clear()
    pygame.event.post(pygame.Event(pygame.WINDOWMINIMIZED))
    loop.frame(0.1)
    pygame.event.post(pygame.Event(pygame.WINDOWRESTORED))
    with monkeypatch.context() as patch:
        patch.setattr(Window, "drawable_size", (0, 0))
        loop.frame(0.1)
    assert not loop.shown and loop.sim.tick == 2
    loop.frame(0.1)
    assert len(loop.shown) == 1 and loop.sim.tick == 8


def test_full_screen_and_back_leak_nothing(loop):
    loop.start(marker)
    before, states = +live_objects, []
    for _ in range(2):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_F11, scancode=pygame.KSCAN_F11))
        loop.frame(0)
        states.append(loop.window.fullscreen)
    loop.frame(0)
    assert states == [True, False] and +live_objects == before


@pytest.mark.parametrize(("actions", "quits"), [("{}", True), ("{pause: escape}", False)])
def test_escape_quits_unless_the_scene_binds_it(loop, actions, quits):
    loop.start(lambda: Simulation.from_yaml(f"input: {{actions: {actions}}}"))
    pygame.event.post(ESCAPE)
    loop.frame(0.02)
    assert loop.window.closing == quits and (quits or loop.sim.input.pressed("pause"))


def test_a_new_scene_brings_its_own_bindings(loop):
    loop.start(lambda: Simulation.from_yaml("input: {actions: {dig: e}}"))
    loop.frame(0.02)
    loop.sim = Simulation.from_yaml("input: {actions: {wave: e}}")
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_e, scancode=pygame.KSCAN_E))
    loop.frame(0.02)
    assert loop.sim.input.pressed("wave")


def test_loading_shows_a_bar_that_grows_and_can_be_cut_short(loop):
    def load():
        for _ in range(40):
            loop._on_compile("kernel")
        pygame.event.post(ESCAPE)
        loop._on_compile("kernel")

    with pytest.raises(Closed):
        loop.start(load)
    lit = [np.sum((picture[..., 0] == 255) & (picture[..., 2] < 128)) for picture in loop.shown]
    assert lit == sorted(lit) and lit[0] < lit[-1]


def test_closing_the_window_ends_play_and_frees_everything():
    def load():
        pygame.event.post(pygame.Event(pygame.QUIT))
        return marker()

    before = +live_objects
    play_in_window(load, size=(32, 32))
    assert +live_objects == before


def test_with_no_display_a_walk_is_drawn(tmp_path):
    sim = walker()
    walk_to_picture(sim, tmp_path / "walk.png", (32, 18))
    assert Image.open(tmp_path / "walk.png").size == (32, 18) and sim["hero"][Transform].position[2] < -5


def test_a_gif_and_a_filmstrip_show_the_motion(tmp_path):
    sim = walker()
    sim.input.hold(move=(1, 0), run=True)
    write_shot(sim, tmp_path / "new" / "walk.gif", ticks=18, size=(96, 54))
    with Image.open(tmp_path / "new" / "walk.gif") as gif:
        assert (gif.n_frames, gif.info["duration"], sim.tick) == (7, 50, 18)
    strip = filmstrip(sim, frames=3, every=5, size=(40, 20))
    assert strip.shape == (20, 120, 3) and sim.tick == 28 and (strip[:, :40] != strip[:, 40:80]).any()


@pytest.mark.parametrize(
    ("name", "ticks", "said"),
    [("a.pgn", 0, "`.png`"), ("a.gif", 10**9, "limit"), ("file/a.png", 0, "cannot be written")],
)
def test_a_picture_that_cannot_be_written_says_why(tmp_path, name, ticks, said):
    (tmp_path / "file").touch()
    with pytest.raises(DataError, match=said):
        write_shot(marker(), tmp_path / name, ticks, (8, 8))


def test_the_doctor_reports_graphics_and_sound():
    assert graphics_report()["OpenGL"][:3] >= "3.3" and audio_report()["audio"]
