"""pygame without its greeting, and the few SDL calls that it does not wrap."""

import ctypes
import os
import sys
from functools import cache

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
# SDL would turn Ctrl-C and SIGTERM into events, which a process that only takes pictures never reads.
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_SCALING", "1")

import pygame

__all__ = ["pygame", "sdl"]


@cache
def sdl() -> ctypes.CDLL:
    """The copy of SDL that pygame has loaded. Outside Windows, a module also answers for the libraries it links."""
    library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    library.SDL_GL_GetCurrentWindow.restype = library.SDL_GL_GetCurrentContext.restype = ctypes.c_void_p
    return library
