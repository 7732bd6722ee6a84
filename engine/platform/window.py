"""The game's window."""

import contextlib
import ctypes

from engine.core.arrays import Pixels
from engine.platform.context import Context
from engine.platform.devices import key_labels
from engine.platform.gamepads import Gamepads
from engine.platform.sdl import pygame, sdl

TITLE_BAR = 32
"""In the window's units, for where SDL cannot measure its frame, as on macOS."""


class Window(Context):
    def __init__(self, title: str, size: tuple[int, int]) -> None:
        super().__init__(title, size, resizable=True, allow_high_dpi=True)
        self.closing = False
        self.minimised = False
        self.fullscreen = False
        self._mouse_captured = False
        self.key_labels = key_labels()
        self._gamepads = Gamepads()
        if sdl().SDL_GL_SetSwapInterval(-1):  # adaptive, where a late frame tears instead of waiting
            sdl().SDL_GL_SetSwapInterval(1)
        pygame.key.stop_text_input()  # or an input method would swallow the letter keys

    @property
    def can_draw(self) -> bool:
        return not self.minimised and min(self.drawable_size) > 0

    @property
    def refresh_rate(self) -> int:
        """Of the slowest screen, or 60 where none says."""
        with contextlib.suppress(pygame.error):
            return min((rate for rate in pygame.display.get_desktop_refresh_rates() if rate > 0), default=60)
        return 60

    def fit_to_screen(self) -> None:
        """Shrink and move until it and its frame are clear of the task bar. 1080p at 150% is 720 units high."""
        usable, frame = (ctypes.c_int * 4)(), [ctypes.c_int() for _ in range(4)]
        if sdl().SDL_GetDisplayUsableBounds(max(sdl().SDL_GetWindowDisplayIndex(self._window), 0), usable):
            return
        unknown = sdl().SDL_GetWindowBordersSize(self._window, *map(ctypes.byref, frame))
        top, left, bottom, right = (TITLE_BAR, 0, 0, 0) if unknown else (side.value for side in frame)
        room = pygame.Rect(usable[0] + left, usable[1] + top, usable[2] - left - right, usable[3] - top - bottom)
        place = pygame.Rect(self.window.position, self.window.size)
        if min(room.size) > 0 and not room.contains(place):
            place = place.fit(room) if place.w > room.w or place.h > room.h else place.clamp(room)
            self.window.size, self.window.position = place.size, place.topleft

    def set_icon(self, pixels: Pixels) -> None:
        self.window.set_icon(pygame.image.frombytes(pixels.tobytes(), pixels.shape[1::-1], "RGBA"))

    def to_pixels(self, point: tuple[float, float]) -> tuple[float, float]:
        """A mouse position as a place in the drawn picture, from its top left corner."""
        (width, height), (pixels_across, pixels_down) = self.window.size, self.drawable_size
        return point[0] * pixels_across / max(width, 1), point[1] * pixels_down / max(height, 1)

    def events(self) -> list[pygame.Event]:
        """All since the last call. Closing, minimising, F11, gamepads and layouts have been dealt with."""
        events = pygame.event.get()
        for event in events:
            match event.type:
                case pygame.QUIT | pygame.WINDOWCLOSE:
                    self.closing = True
                case pygame.WINDOWMINIMIZED | pygame.WINDOWRESTORED | pygame.WINDOWMAXIMIZED:
                    self.minimised = event.type == pygame.WINDOWMINIMIZED
                case pygame.KEYDOWN if event.scancode == pygame.KSCAN_F11:
                    self.set_fullscreen(not self.fullscreen)
                case pygame.CONTROLLERDEVICEADDED | pygame.CONTROLLERDEVICEREMOVED:
                    self._gamepads.update()
                case pygame.KEYMAPCHANGED:
                    self.key_labels = key_labels()
        return events

    def set_fullscreen(self, on: bool) -> None:
        with contextlib.suppress(pygame.error):  # the desktop may refuse
            self.window.set_fullscreen(desktop=True) if on else self.window.set_windowed()
            self.fullscreen = on

    def capture_mouse(self, on: bool) -> None:
        """Hide the pointer and let it move without end."""
        if on != self._mouse_captured:
            self._mouse_captured = on
            sdl().SDL_SetRelativeMouseMode(on)

    def show(self) -> None:
        self.window.flip()

    def close(self) -> None:
        self.capture_mouse(False)
        super().close()
