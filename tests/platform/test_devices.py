import os
import subprocess
import sys

import pytest
from pytest import approx

from engine import Simulation
from engine.ecs.bindings import InputSettings
from engine.platform.devices import Devices
from engine.platform.sdl import pygame
from tests.support import ROOT


class Desk:
    def __init__(self):
        self.sim, self.devices = Simulation.from_yaml("entities:"), Devices()
        self.input = self.sim.input

    def send(self, kind, **details):
        self.devices.handle(pygame.Event(kind, details))

    def tick(self, ticks=1):
        self.devices.drive(self.input, self.sim.world.setting(InputSettings).bindings(), ticks)
        self.sim.step()


@pytest.fixture
def desk():
    return Desk()


def test_keys_hold_until_they_are_let_go_or_focus_is_lost(desk):
    for key in (pygame.KSCAN_W, pygame.KSCAN_A, pygame.KSCAN_LSHIFT):
        desk.send(pygame.KEYDOWN, scancode=key)
    desk.tick()
    desk.send(pygame.KEYUP, scancode=pygame.KSCAN_A)
    assert desk.input.vector("move") == (-1, 1) and desk.input.pressed("run")
    desk.tick()
    assert desk.input.vector("move") == (0, 1) and desk.input.held("run") and not desk.input.pressed("run")
    desk.send(pygame.WINDOWFOCUSLOST)
    desk.tick()
    assert desk.input.command == {}


def test_taps_between_ticks_each_count(desk):
    for _ in range(3):
        desk.send(pygame.KEYDOWN, scancode=pygame.KSCAN_SPACE)
        desk.send(pygame.KEYUP, scancode=pygame.KSCAN_SPACE)
        desk.tick()
        assert desk.input.pressed("jump")
    desk.tick()
    assert not desk.input.held("jump")


@pytest.mark.parametrize("ticks", [1, 4])
def test_mouse_motion_adds_up_to_the_same_at_any_frame_rate(desk, ticks):
    for _ in range(2):
        desk.send(pygame.MOUSEMOTION, rel=(24, -12))
    desk.send(pygame.MOUSEWHEEL, precise_y=-1)
    desk.tick(ticks)
    assert desk.input.vector("look") == approx((2 / ticks, 1 / ticks)) and desk.input.axis("zoom") == -6 / ticks
    desk.tick()
    assert desk.input.command == {}


@pytest.mark.parametrize(
    ("x", "y", "move"), [(0.1, 0.1, (0, 0)), (0.36, -0.48, (0.3, 0.4)), (-1, 1, (-0.7071, -0.7071))]
)
def test_a_stick_has_a_round_dead_zone(desk, x, y, move):
    desk.send(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTX, value=int(x * 32767))
    desk.send(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTY, value=int(y * 32767))
    desk.tick()
    assert desk.input.vector("move") == approx(move, abs=1e-3)


def test_an_unplugged_gamepad_lets_go(desk):
    desk.send(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_A)
    desk.send(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_TRIGGERRIGHT, value=32767)
    desk.tick()
    assert desk.input.held("jump") and desk.input.held("run")
    desk.send(pygame.CONTROLLERDEVICEREMOVED)
    desk.tick()
    assert desk.input.command == {}


@pytest.mark.skipif(sys.platform != "linux", reason="it hides the display and GL as only Linux allows")
def test_a_machine_with_no_display_and_no_gl_is_told_what_to_install(tmp_path):
    script = "from engine.platform.context import *; assert not has_display(); Context('', (8, 8))"
    hidden = dict.fromkeys(("SDL_VIDEO_EGL_DRIVER", "SDL_VIDEO_GL_DRIVER"), str(tmp_path / "none.so"))
    hidden["__EGL_VENDOR_LIBRARY_DIRS"] = hidden["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(tmp_path)
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "SDL" not in name}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env | hidden, capture_output=True, text=True)
    assert "GraphicsError: Fellwalk needs OpenGL 3.3" in done.stderr and "apt install" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it asks PyOpenGL for a library that cannot reach the context")
def test_a_missing_gl_library_says_what_to_install():
    command, env = (
        [sys.executable, "-c", "from engine.render.gl import Driver; Driver.current()"],
        os.environ | {"PYOPENGL_PLATFORM": "osmesa"},
    )
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert "GraphicsError: Fellwalk needs OpenGL 3.3" in done.stderr
