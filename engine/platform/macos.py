"""Keeping a process that only takes pictures from becoming a macOS application, with a Dock icon and the focus."""

import ctypes
import sys

from engine.platform.sdl import sdl

BACKGROUND_HINT = b"SDL_MAC_BACKGROUND_APP"

_SERVICES = "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
_CURRENT_PROCESS, _FOREGROUND_APPLICATION = (0, 2), 1


def stay_in_background() -> None:
    """Call it before SDL's video starts, which is when SDL decides."""
    sdl().SDL_SetHint(BACKGROUND_HINT, b"1")


def come_to_foreground() -> None:
    """Undo `stay_in_background`, if that was called. SDL does not decide again, so the system has to be asked."""
    if sdl().SDL_GetHintBoolean(BACKGROUND_HINT, False):
        sdl().SDL_SetHint(BACKGROUND_HINT, b"0")
        if sys.platform == "darwin":
            process = (ctypes.c_uint32 * 2)(*_CURRENT_PROCESS)
            ctypes.CDLL(_SERVICES).TransformProcessType(process, _FOREGROUND_APPLICATION)
