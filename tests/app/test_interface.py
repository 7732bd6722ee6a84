"""Menus in the window, on events that the test posts."""

import numpy as np
import pytest

from engine.app.loop import Loop
from engine.platform.sdl import pygame
from engine.platform.window import Window
from engine.render.objects import Canvas
from engine.ui.element import Hud
from engine.ui.menus.menu import Menu
from tests.graphics import needs_gl, scene

pytestmark = needs_gl

ITEMS = ["Stay", {"button": "Quit", "event": "quit"}]


@pytest.fixture
def loop(monkeypatch):
    window = Window("test", (400, 160))
    loop = Loop(window)
    monkeypatch.setattr(window, "show", lambda: setattr(loop, "shown", Canvas(window.drawable_size).read()))
    pygame.event.clear()
    yield loop
    window.make_current()
    loop.renderer.release()
    window.close()


def start(loop, **keys):
    menu = {"items": ITEMS, "anchor": "bottom_right", "fade": 0, **keys}
    loop.start(lambda: scene({"m": {"menu": menu}}, {"quality": "low"}))
    return loop.sim["m"][Menu]


def send(loop, *kinds, **details):
    for kind in kinds:
        pygame.event.post(pygame.Event(kind, details))
        loop.frame(0.05)


def escape(loop):
    send(loop, pygame.KEYDOWN, pygame.KEYUP, key=pygame.K_ESCAPE, scancode=pygame.KSCAN_ESCAPE)


def test_escape_opens_and_closes_a_pause_menu_and_not_the_window(loop):
    menu = start(loop, action="pause")
    for is_open in (True, False, True):
        escape(loop)
        assert menu.visible == is_open and not loop.window.closing


def test_escape_closes_the_window_if_no_menu_has_a_use_for_it(loop):
    start(loop, visible=True, closable=False)
    escape(loop)
    assert loop.window.closing


@pytest.mark.parametrize("density", [1, 2])
def test_a_click_lands_on_the_button_that_is_drawn_there(loop, monkeypatch, density):
    menu = start(loop, visible=True)
    monkeypatch.setattr(loop.window, "to_pixels", lambda point: (point[0] * density, point[1] * density))
    send(loop, pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP, button=pygame.CONTROLLER_BUTTON_DPAD_DOWN)
    assert menu.focus == 1 and loop.sim.world.resource(Hud).gamepad
    rows, columns = np.nonzero((loop.shown[..., 0] > 250) & (loop.shown[..., 2] < 110))  # the focus's colour
    menu.focus, place = 0, (columns.mean() / density, rows.mean() / density)
    send(loop, pygame.MOUSEMOTION, pos=place, rel=(30, 0))
    assert not loop.sim.input.held("look") and not loop.window.closing
    send(loop, pygame.MOUSEBUTTONDOWN, pos=place, button=1)
    assert loop.window.closing
