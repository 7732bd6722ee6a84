"""OpenGL contexts, with or without a display."""

import ctypes
import os
import sys
from typing import Any

from engine.platform import macos
from engine.platform.sdl import pygame, sdl

INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")

_HINTS = {
    "linux": "install Mesa, which draws in software where there is no GPU: `sudo apt install libegl1 libgl1 "
    "libgl1-mesa-dri` on Debian and Ubuntu, or `sudo dnf install mesa-libEGL mesa-libGL mesa-dri-drivers` on Fedora",
    "win32": "install the driver from the maker of your graphics card; in a virtual machine, Mesa's opengl32.dll",
    "darwin": "run from a logged-in desktop session: macOS has OpenGL built in, but none over a bare SSH login",
}


class GraphicsError(RuntimeError):
    """There is no usable OpenGL. The message says what to install."""

    def __init__(self, cause: object) -> None:
        hint = _HINTS.get(sys.platform, _HINTS["linux"])
        super().__init__(f"Fellwalk needs OpenGL 3.3, and could not get it: {cause}\n    hint: {hint}")


def start_video() -> str:
    """Start SDL's video, offscreen if there is no display, and return the driver's name."""
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"))
    if not pygame.display.get_init() and sys.platform == "linux" and not named:
        _start_offscreen()  # left to search, SDL has the Wayland library print an error
    if not pygame.display.get_init():
        try:
            pygame.display.init()
        except pygame.error:
            _start_offscreen()
    if pygame.display.get_driver() == "dummy":  # it has no GL
        pygame.display.quit()
        _start_offscreen()
    return pygame.display.get_driver()


def has_display() -> bool:
    """Whether a window would be seen. With no display SDL may quietly choose a driver that shows nothing."""
    return start_video() not in INVISIBLE_DRIVERS


def _start_offscreen() -> None:
    asked = os.environ.get("SDL_VIDEODRIVER")
    os.environ["SDL_VIDEODRIVER"] = "offscreen"
    try:
        pygame.display.init()
    except pygame.error as error:
        raise GraphicsError(error) from None
    finally:
        del os.environ["SDL_VIDEODRIVER"]
        os.environ.update({} if asked is None else {"SDL_VIDEODRIVER": asked})


class Context:
    """A forward-compatible OpenGL 3.3 core context, and the window that it belongs to."""

    def __init__(self, title: str, size: tuple[int, int], hidden: bool = False, **window_options: Any) -> None:
        if hidden and not pygame.display.get_init():
            macos.stay_in_background()
        elif not hidden:
            macos.come_to_foreground()
        start_video()
        for attribute, value in {
            pygame.GL_CONTEXT_MAJOR_VERSION: 3,
            pygame.GL_CONTEXT_MINOR_VERSION: 3,
            pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
            pygame.GL_CONTEXT_FLAGS: pygame.GL_CONTEXT_FORWARD_COMPATIBLE_FLAG,
            pygame.GL_DEPTH_SIZE: 0,
            **dict.fromkeys((pygame.GL_RED_SIZE, pygame.GL_GREEN_SIZE, pygame.GL_BLUE_SIZE), 8),
        }.items():
            pygame.display.gl_set_attribute(attribute, value)
        try:
            self.window = pygame.Window(title, size, opengl=True, hidden=hidden, **window_options)
        except pygame.error as error:
            raise GraphicsError(error) from None
        self._window = ctypes.c_void_p(sdl().SDL_GL_GetCurrentWindow())
        self._context = ctypes.c_void_p(sdl().SDL_GL_GetCurrentContext())

    @property
    def drawable_size(self) -> tuple[int, int]:
        """In pixels, of which a high-DPI screen has more than the window's size says."""
        width, height = ctypes.c_int(), ctypes.c_int()
        sdl().SDL_GL_GetDrawableSize(self._window, ctypes.byref(width), ctypes.byref(height))
        return width.value, height.value

    def make_current(self) -> None:
        if sdl().SDL_GL_MakeCurrent(self._window, self._context):
            raise GraphicsError(pygame.get_error())

    def close(self) -> None:
        self.window.destroy()
