"""The window on other people's machines: SDL's virtual gamepads, a private X server, and fakes for the rest."""

import ctypes
import shutil
import subprocess
import sys
from unittest.mock import Mock

import pytest

from engine import Simulation
from engine.app.interface import Interface
from engine.ecs.bindings import InputSettings
from engine.platform import context, macos, window
from engine.platform.devices import Devices
from engine.platform.sdl import pygame, sdl
from tests.graphics import needs_gl
from tests.support import ROOT
from tests.windows import Windowed, display, needs_a_window  # noqa: F401

pytestmark = needs_gl


@pytest.fixture
def opened():
    sdl().SDL_SetHint(b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", b"1")
    made = window.Window("test", (64, 36))
    yield made
    made.close()


def test_replugging_one_gamepad_leaves_the_other_working(opened):
    sim, devices = Simulation.from_yaml("entities:"), Devices()
    sdl().SDL_JoystickFromInstanceID.restype = ctypes.c_void_p

    def tick():
        for event in opened.events():
            devices.handle(event)
        devices.drive(sim.input, sim.world.setting(InputSettings).bindings(), 1)
        sim.step()
        return sim.input.held("jump")

    def plug():
        number = sdl().SDL_JoystickGetDeviceInstanceID(sdl().SDL_JoystickAttachVirtual(1, 6, 15, 0))
        tick()
        return number

    def unplug(pad):
        ids = [sdl().SDL_JoystickGetDeviceInstanceID(index) for index in range(sdl().SDL_NumJoysticks())]
        sdl().SDL_JoystickDetachVirtual(ids.index(pad))
        return tick()

    def press(pad, down):
        held_open = sdl().SDL_JoystickFromInstanceID(pad)
        assert held_open and not sdl().SDL_JoystickSetVirtualButton(ctypes.c_void_p(held_open), 0, down)
        return tick()

    first, second = plug(), plug()
    assert press(second, True) and unplug(first)
    again = plug()
    assert [press(second, False), press(second, True), press(again, True)] == [False, True, True]
    assert [press(second, False), unplug(again), unplug(second)] == [True, False, False]


@pytest.mark.parametrize(
    ("size", "usable", "frame", "fitted"),
    [
        ((1280, 720), (0, 0, 1280, 672), (32, 0, 10, 0), (80, 32, 1120, 630)),  # 1080p at 150%, above a task bar
        ((1280, 720), (0, 25, 1280, 572), None, (160, 57, 960, 540)),  # macOS does not measure its frame
        ((1280, 720), (0, 0, 1920, 1040), (30, 0, 0, 0), (0, 30, 1280, 720)),  # only its title was off the screen
        ((1280, 720), (0, 0, 1280, 720), (0, 0, 0, 0), (0, 0, 1280, 720)),
    ],
)
def test_the_window_is_fitted_to_the_screen(opened, monkeypatch, size, usable, frame, fitted):
    def bounds(_, rectangle):
        rectangle[:] = usable

    def borders(_, *sides):
        for side, width in zip(sides, frame or (), strict=False):
            side._obj.value = width
        return 0 if frame else -1

    fake = Mock(wraps=sdl(), SDL_GetDisplayUsableBounds=bounds, SDL_GetWindowBordersSize=borders)
    with monkeypatch.context() as patch:
        patch.setattr(window, "sdl", lambda: fake)
        patch.setattr(opened, "window", Mock(position=(0, 0), size=size))
        opened.fit_to_screen()
        assert (*opened.window.position, *opened.window.size) == fitted


@needs_a_window[1]
@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
def test_a_french_keyboard_and_a_small_screen(display):  # noqa: F811
    subprocess.run(["setxkbmap", "-display", display, "fr"], check=True)
    script = """if True:
        from engine.platform.window import Window
        window = Window("test", (1600, 1200))
        window.fit_to_screen()
        window.events()
        assert (window.window.position, window.drawable_size) == ((160, 0), (960, 720)), window.drawable_size
        shown = [window.key_labels.get(key, key) for key in ("w", "a", "s", "semicolon", "m", "quote", "1", "space")]
        assert shown == ["Z", "Q", "s", "M", ",", "\\xd9", "1", "space"], shown
    """
    with Windowed(display, [sys.executable, "-c", script], ROOT) as process:
        process.finish()


def test_key_caps_follow_a_change_of_layout(opened, monkeypatch):
    from engine.render.hud.painter import Painter

    monkeypatch.setattr(window, "key_labels", lambda: {"w": "Z", "a": "Q"})
    pygame.event.post(pygame.Event(pygame.KEYMAPCHANGED))
    opened.events()
    with Simulation.from_yaml("entities:") as sim:
        Interface(opened).drive(sim.world)
        assert Painter.keys_of(Mock(frame=Mock(world=sim.world)), "move") == ("Z", "Q", "S", "D")


def test_on_macos_a_hidden_context_stays_in_the_background_until_a_window_opens(monkeypatch):
    hints, services = [], Mock()
    sdl().SDL_SetHint(macos.BACKGROUND_HINT, b"0")
    monkeypatch.setattr(macos, "sys", Mock(platform="darwin"))
    monkeypatch.setattr(macos, "ctypes", Mock(c_uint32=ctypes.c_uint32, CDLL=lambda _: services))
    monkeypatch.setattr(pygame.display, "get_init", lambda: False)
    monkeypatch.setattr(
        context, "start_video", lambda: hints.append(sdl().SDL_GetHintBoolean(macos.BACKGROUND_HINT, 0))
    )
    asked = []
    for hidden in (False, True, False):
        context.Context("test", (8, 8), hidden).close()
        asked.append(services.TransformProcessType.call_count)
    assert hints == [0, 1, 0] and asked == [0, 0, 1]
